"""The outline of Markdown, Org, reStructuredText, AsciiDoc and plain text."""

import re

from wingroom.text.chunker.front_matter import read_front_matter
from wingroom.text.chunker.outline import NEVER, SECTION, Outline

SUFFIXES = frozenset({".md", ".markdown", ".mdx", ".org", ".rst", ".adoc", ".txt", ".text", ""})
SMALLEST_SECTION = 12  # about a heading alone, which says nothing without its text

_PARAGRAPH, _INDENTED_BLOCK, _LIST_ITEM, _SENTENCE, _FENCED_GAP, _LINE = range(1, 7)

_MARKED = {
    ".org": re.compile(r"(\*+)\s+(\S.*)"),
    ".adoc": re.compile(r"(={1,6})\s+(\S.*)"),
}
_HASHES = re.compile(r"(#{1,6})\s+(\S.*)")
_UNDERLINE = re.compile(r"([=~^*+-])\1{2,}\s*$")
_FENCE = re.compile(r"\s{0,8}(`{3,}+(?!.*`)|~{3,}|#\+begin_)", re.IGNORECASE)
_ITEM = re.compile(r"(?:[-*+]|\d{1,4}[.)])\s")
_TABLE_RULE = re.compile(r"\|(?: *:?-+:? *\|)+\s*$")
_TABLE_DEPTH = 100  # deeper than any heading
_SENTENCE_ENDS = tuple(".!?。！？")


def outline(lines: list[str], suffix: str) -> Outline:
    labels, body = read_front_matter(lines)
    found = Outline([_LINE] * len(lines), SMALLEST_SECTION, labels, body)
    underlines: list[str] = []  # their order of first use gives their depth
    closing: str | None = None
    for number in range(body, len(lines)):
        line, above = lines[number], lines[number - 1] if number else ""
        if not line.strip():
            found.ranks[number] = NEVER
            found.enter(number, _TABLE_DEPTH, None)
        elif closing:
            found.ranks[number] = _LINE if above.strip() else _FENCED_GAP
            closing = None if line.lstrip().lower().startswith(closing) else closing
        elif number > body and _underlines(line, above, suffix):
            if line[0] not in underlines:
                underlines.append(line[0])
            _open_section(found, number - 1, underlines.index(line[0]) + 1, above)
            found.ranks[number] = NEVER
        elif above.startswith("|") and _TABLE_RULE.match(line):
            found.enter(number, _TABLE_DEPTH, above.strip("| "))  # its header, over each row
            found.ranks[number] = _rank(line, above)
        elif marked := _MARKED.get(suffix, _HASHES).match(line):
            _open_section(found, number, len(marked[1]), marked[2])
        else:
            found.ranks[number] = _rank(line, above)
            closing = _closing_fence(line)
    first = next((number for number in range(body, len(lines)) if lines[number].strip()), None)
    if labels and first:  # front matter stays with the text that it opens
        found.ranks[first] = _PARAGRAPH
    return found


def _open_section(found: Outline, number: int, depth: int, title: str) -> None:
    found.enter(number, depth, title.strip(" \t#"))
    found.ranks[number] = SECTION


def _underlines(line: str, above: str, suffix: str) -> bool:
    if not _UNDERLINE.match(line) or not above[:1].strip() or _UNDERLINE.match(above):
        return False
    return suffix == ".rst" or (line[0] in "=-" and not _HASHES.match(above))


def _closing_fence(line: str) -> str | None:
    fence = _FENCE.match(line)
    if fence is None:
        return None
    is_org_block = fence[1].startswith("#")
    return "#+end_" if is_org_block else fence[1]


def _rank(line: str, above: str) -> int:
    if not above.strip():
        return _INDENTED_BLOCK if line[0].isspace() else _PARAGRAPH
    if _ITEM.match(line):
        return _LIST_ITEM
    return _SENTENCE if above.rstrip().endswith(_SENTENCE_ENDS) else _LINE
