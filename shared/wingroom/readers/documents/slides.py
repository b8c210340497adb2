"""PowerPoint and OpenDocument presentations, a slide at a time, with their speaker's notes.

The parser runs the slides together. So each first gets a text box that marks where it starts.
"""

import re
from collections.abc import Iterator

from anydoc import Block

from wingroom.readers.documents.blocks import markdown, parse, sections
from wingroom.readers.documents.document import Document, DocumentFile, Part, check_limit
from wingroom.readers.documents.packages import described, open_package, without_media

_MARK = "5f0c1f6e-start-of-slide"
_POWERPOINT_SLIDE = re.compile(rb"<(\w+:|)sld[\s>].*?<\1spTree\b[^>]*(?<!/)>", re.DOTALL)
_POWERPOINT_BOX = (
    rb'\g<0><\1sp><\1txBody><p xmlns="http://schemas.openxmlformats.org/drawingml/2006/main">'
    rb"<r><t>%b</t></r></p></\1txBody></\1sp>" % _MARK.encode()
)
_OPEN_SLIDE = re.compile(rb"(<draw:page(?:\s[^>]*?)?)(/?)>")
_OPEN_BOX = (
    b'<draw:frame xmlns:show="urn:oasis:names:tc:opendocument:xmlns:presentation:1.0" '
    b'show:class="title"><draw:text-box><p xmlns="urn:oasis:names:tc:opendocument:xmlns:text:1.0">'
    b"%b</p></draw:text-box></draw:frame>" % _MARK.encode()
)


def read(file: DocumentFile) -> Iterator[Document]:
    package = open_package(file)
    file.stream.seek(0)
    parsed = parse(without_media(package, _marked) if package else file.stream.read())
    slides: list[list[Block]] = [[]]  # the first is whatever no mark precedes
    for block in parsed.blocks:
        if _MARK in markdown([block]):
            slides.append([])
        else:
            slides[-1].append(block)
    unmarked, *slides = slides
    check_limit(file.limits, "document_pages", len(slides))
    if not slides:  # an older format under a newer name
        yield described(sections(parsed), package)
        return
    parts = [Part(markdown(slide), f"slide {number}") for number, slide in enumerate(slides, 1)]
    yield described([Part(markdown(unmarked)), *parts], package)


def _marked(xml: bytes) -> bytes:
    xml = _POWERPOINT_SLIDE.sub(_POWERPOINT_BOX, xml, count=1)
    return _OPEN_SLIDE.sub(_opened_with_box, xml)


def _opened_with_box(tag: re.Match[bytes]) -> bytes:
    opening, is_empty = tag.groups()
    closing = b"</draw:page>" if is_empty else b""
    return opening + b">" + _OPEN_BOX + closing
