"""Finding a PDF's headings: by its bookmarks or, if it has none, by the size of their type."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

import pypdfium2

from wingroom.readers.documents.document import Part

HEADING_SCALE = 1.08  # of the body's type; lower finds more headings, and more that are none
HEADING_CHARS = 120
OPENING_LINES = 2  # so few lines before a heading are a running title, or the heading above it


class Line(NamedTuple):
    text: str
    size: float  # of its first letter, in points


class Heading(NamedTuple):
    level: float  # a lower one stands above a higher one
    title: str
    line: int  # its index on its page


Headings = dict[int, list[Heading]]  # by the index of their page


def bookmarked(pdf: pypdfium2.PdfDocument, pages: Sequence[Sequence[Line]]) -> Headings:
    """The table of contents. An entry whose title is not on its page starts where the last did."""
    headings: Headings = defaultdict(list)
    for entry in pdf.get_toc():
        destination = entry.get_dest()
        index = destination.get_index() if destination else None
        if index is None or index >= len(pages):
            continue
        with suppress(UnicodeError):
            title = entry.get_title()
            start = headings[index][-1].line if headings[index] else 0
            headings[index].append(
                Heading(entry.level, title, _line_of(title, pages[index], start))
            )
    return headings


def in_large_type(pages: Sequence[Sequence[Line]]) -> Headings:
    """Short runs of lines that are set larger than most of the text."""
    chars_by_size: Counter[float] = Counter()
    for lines in pages:
        for line in lines:
            chars_by_size[line.size] += len(line.text)
    least = max(chars_by_size, key=lambda size: chars_by_size[size]) * HEADING_SCALE
    headings: Headings = defaultdict(list)
    for index, lines in enumerate(pages):
        start = 0
        for size, run in groupby(lines, lambda line: line.size):
            texts = [line.text for line in run]
            title = " ".join(texts)
            if size > least and len(title) <= HEADING_CHARS and len(_letters(title)) > 1:
                headings[index].append(Heading(-size, title, start))
            start += len(texts)
    return headings


def parts_under(headings: Headings, pages: Sequence[Sequence[Line]]) -> Iterator[Part]:
    """Cut each page at its headings. A heading holds until the next, over any number of pages."""
    trail: list[Heading] = []
    for index, lines in enumerate(pages):
        start = 0
        for heading in headings.get(index, ()):
            outer = [above for above in trail if above.level < heading.level]
            is_only_opening = start == 0 or len(outer) == len(trail)
            too_few_lines = OPENING_LINES if is_only_opening else 1
            if heading.line - start > too_few_lines:
                yield _part(lines[start : heading.line], index, trail)
                start = heading.line
            trail = [*outer, heading]
        yield _part(lines[start:], index, trail)


def _part(lines: Sequence[Line], index: int, trail: Sequence[Heading]) -> Part:
    text = "\n".join(line.text for line in lines)
    return Part(text, f"page {index + 1}", "\n".join(heading.title for heading in trail))


def _line_of(title: str, lines: Sequence[Line], start: int) -> int:
    """The first line from `start` on that is the title, perhaps with a number; else `start`."""
    letters = _letters(title)
    later = range(start, len(lines))
    return next((number for number in later if _letters(lines[number].text) == letters), start)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text)).casefold()
