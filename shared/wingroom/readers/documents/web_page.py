"""Saved web pages, and the pages that Confluence and Notion export."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

from bs4 import BeautifulSoup

from wingroom.readers.documents import html_text
from wingroom.readers.documents.charsets import decode_declared
from wingroom.readers.documents.document import Document, DocumentFile
from wingroom.readers.documents.markdown import sections
from wingroom.readers.documents.page_or_code import is_page

_CHARSET = re.compile(rb"""(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_CONTENT = "main, article, [role=main], #main-content"
_NAVIGATION = """nav, dialog, [role=navigation], [role=search], [role=dialog], [role=menu],
    button:not(h1 *, h2 *, h3 *, h4 *, [aria-expanded]), .headerlink, .hash-link, .mw-editsection,
    #breadcrumb-section, #title-heading img, .page-header-icon, a[class*=skip i][href^="#"],
    .toc-macro, .table_of_contents, .table-of-contents"""
# These are dropped only if they do not hold the page's content, since a name may mislead.
_SURROUNDINGS = """[role=banner], [role=contentinfo], [aria-hidden=true], .sr-only, #toc,
    #nav, .nav, .navbar, #navigation, .navigation, .breadcrumb, .breadcrumbs, #breadcrumbs,
    [id*=cookie-banner], [class*=cookie-banner], [id*=cookie-consent], [class*=cookie-consent],
    [class*=cookie-notice], #onetrust-consent-sdk"""
# Inside the content, these are its title, its notes and its folded sections.
_SURROUNDINGS_IF_OUTSIDE = """header, footer, aside, #header, #footer, .footer, #sidebar, .sidebar,
    #menu, .menu, [hidden], [style*="display:none"], [style*="display: none"]"""
CONTENT_CHARS = 1000  # an element with so much text, and most of the page's, is its content
_DATES = ("article:modified_time", "article:published_time", "dcterms.modified", "dc.date", "date")
_CONFLUENCE_DATE = re.compile(r"[A-Z][a-z]{2} \d\d?, \d{4}")


def recognises(file: DocumentFile) -> bool:
    return is_page(file)


def read(file: DocumentFile) -> Iterator[Document]:
    yield document_of(file.stream.read(), None)


def document_of(data: bytes, charset: str | None) -> Document:
    """Read a page. `charset` is the one that came with it, if any did."""
    declared = _CHARSET.search(data[:4096])
    page = html_text.parse(decode_declared(data, charset or (declared and declared[1].decode())))
    title = page.select_one("title:not(svg *)")
    date = _date(page)
    _drop_surroundings(page)
    _spell_out_wiki_marks(page)
    parts = sections(html_text.to_markdown(page))
    return Document(parts, title.get_text() if title else None, date)


def _drop_surroundings(page: BeautifulSoup) -> None:
    for element in page.select(_NAVIGATION):
        element.extract()
    inside = {id(each) for content in page.select(_CONTENT) for each in content.descendants}
    outside = [each for each in page.select(_SURROUNDINGS_IF_OUTSIDE) if id(each) not in inside]
    most_chars = max(CONTENT_CHARS, len(page.get_text(strip=True)) / 2)
    for element in page.select(_SURROUNDINGS) + outside:
        is_content = element.name in ("html", "body") or element.css.match(_CONTENT)
        if is_content or element.select_one(_CONTENT) or element.parent is None:
            continue
        if not inside and len(element.get_text(strip=True)) > most_chars:
            continue
        title = element.find("h1")
        if title is None:
            element.extract()
        elif element.name == "header" or element.get("id") == "header":
            element.replace_with(title)


def _spell_out_wiki_marks(page: BeautifulSoup) -> None:
    """Write what Confluence and Notion show by style alone."""
    for done in page.select(".checkbox-on, .inline-task-list > li.checked"):
        done.insert(0, "[x] ")
    for still_open in page.select(".checkbox-off, .inline-task-list > li:not(.checked)"):
        still_open.insert(0, "[ ] ")
    for box in page.select(".checkbox-on, .checkbox-off"):
        box.name = "span"
    for choice in page.select(".selected-value + .selected-value"):
        choice.insert_before(", ")


def _date(page: BeautifulSoup) -> datetime | None:
    written = {
        str(meta.get("property") or meta.get("name")).lower(): str(meta.get("content"))
        for meta in page.find_all("meta")
    }
    for name in _DATES:
        with suppress(KeyError, ValueError):
            date = datetime.fromisoformat(written[name])
            return date if date.tzinfo else date.replace(tzinfo=UTC)
    byline = page.select_one(".page-metadata")
    if byline is None:
        return None
    with suppress(IndexError, ValueError):
        last = _CONFLUENCE_DATE.findall(byline.get_text())[-1]
        return datetime.strptime(last, "%b %d, %Y").replace(tzinfo=UTC)
    return None
