"""Telling a page that someone saved from HTML that is a program's source."""

import re

from wingroom.readers.documents.document import DocumentFile

SAMPLED_BYTES = 1024 * 1024
SHELL_WORDS = 40  # a page with fewer, and with a script or a form, is an application's frame

_WIKI_MARK = re.compile(
    r"""<body[^<>]{0,200}aui-theme-default | <div[^<>]{0,200}class="wiki-content
    | <p>Document\ generated\ by\ Confluence
    | <article[^<>]{0,200}class="page\ (?:sans|serif|mono)""",
    re.VERBOSE,
)
_SAVED_MARK = re.compile(r"<!--\s*(?:saved from url=|Page saved with SingleFile)")
_SAVED_FILES = re.compile(r"""(?:src|href)="[^"<>:]{1,300}_files/""")
_NOT_PROSE = re.compile(
    r"<(script|style|pre|code|textarea)\b.*?(?:</\1|\Z)|<!--.*?(?:-->|\Z)",
    re.DOTALL | re.IGNORECASE,
)
_WHOLE_PAGE = re.compile(r"<(?:!doctype\s+html|html|body)\b", re.IGNORECASE)
_TEMPLATE = re.compile(
    r"""\{\{(?!\}) | \{% | <% | <\?php | <\?= | \$\{ | <\#\w
    | @(?:model|Model|RenderBody)\b | %PUBLIC_URL%
    | \s(?:th:\w+|v-(?:if|for|model)|ng-(?:app|if|repeat|model)|\*ng\w+|x-data|hx-\w+)=""",
    re.VERBOSE,
)
_SOURCE_FOLDER = re.compile(
    r"(?:^|/)_?(?:src|app|templates?|views|layouts?|partials|includes|components|static|public"
    r"|assets|www|wwwroot|webapp|fixtures|testdata)/"
)
_GENERATOR = re.compile(r"""<meta[^<>]{0,200}name=["']?generator""", re.IGNORECASE)
_INTERACTIVE = re.compile(r"<(?:script|form)\b", re.IGNORECASE)


def is_page(file: DocumentFile) -> bool:
    """A browser's or a wiki's mark decides. Else a page is whole, has prose, and is no template."""
    html = _sample(file.stream.read(SAMPLED_BYTES))
    if _SAVED_MARK.search(html):
        return True
    markup = _NOT_PROSE.sub(" ", html)
    is_whole = _WHOLE_PAGE.search(markup) is not None
    if is_whole and "{%" not in markup and (_WIKI_MARK.search(html) or _SAVED_FILES.search(html)):
        return True
    if not is_whole or _is_template(markup) or _SOURCE_FOLDER.search(file.name):
        return False
    text = re.sub(r"<[^<>]*>", " ", markup)
    if len(html) > SAMPLED_BYTES / 2:  # nobody typed it, and its prose may come later
        return True
    words = max(len(text.split()), len("".join(text.split())) // 6)  # not all scripts have spaces
    return words >= SHELL_WORDS if _INTERACTIVE.search(html) else words > 1


def _is_template(markup: str) -> bool:
    """A page that a site's generator made may speak of templates, but has none in its head."""
    head = markup.partition("</head>")[0]
    searched = head if _GENERATOR.search(head) else markup
    return _TEMPLATE.search(searched) is not None


def is_wiki_page(start: bytes) -> bool:
    return _WIKI_MARK.search(_sample(start)) is not None


def _sample(data: bytes) -> str:
    """The markup's ASCII, in whatever encoding the page is."""
    return data.replace(b"\0", b"").decode("latin-1")
