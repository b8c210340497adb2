"""Finding a doc's sections and fields, alike in Markdown, reStructuredText, AsciiDoc and Org."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wingroom.text.chunker.front_matter import read_front_matter

MOST_LINE_CHARS = 1000  # that are read of a line; no field is longer, and patterns stay quick
MOST_VALUE_LINES = 10

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FENCE = re.compile(r"\s*(?:```|~~~(?!~))")
_HEADING = re.compile(r"(?:#{1,6}|={1,6})\s+(.*)")
_ORG_HEADING = re.compile(r"\*{1,6}\s+(.*)")
_RULE = re.compile(r"""([-=~#*^"'+`])\1{2,}""")
_TABLE_RULE = re.compile(r"[-=+|: ]+")
_BULLET = re.compile(r"^(?:\s*(?:>|[-*+]\s|#\+))*\s*")
_EMPHASIS = re.compile(r"\*+|\b_+|_+\b|</?(?:b|strong|em|i|br ?/?)>|~~.*?~~")
_FIELD = re.compile(r"[^\w\[]{0,4}([A-Za-z][A-Za-z _-]{1,24}?)\s*(?::+|=|：|\s[-–—]\s|$)\s*(.*)")
_BETWEEN_FIELDS = re.compile(r"\s[|·•]\s(?=[A-Za-z ]+:)")


class Section(NamedTuple):
    title: str
    lines: list[str]

    @property
    def name(self) -> str:
        """The title in lower case, without its number or signs."""
        return " ".join(re.findall(r"[^\W\d_]+", self.title.lower()))


class Layout(NamedTuple):
    """The parts of a decision record.

    `head` is the title and what stands before the next heading. Code is left out.
    """

    front_matter: list[str]
    head: Section
    sections: list[Section]


class Field(NamedTuple):
    name: str  # in lower case, with spaces between its words
    value: str


def read_layout(text: str, suffix: str) -> Layout:
    lines = [line[:MOST_LINE_CHARS].rstrip() for line in _COMMENT.sub("", text).split("\n")]
    _, length = read_front_matter(lines)
    untitled, *sections = _sections(_outside_code(lines[length:], suffix), suffix)
    head = untitled
    # A doc whose title is in its front matter, or nowhere, begins with an ordinary section.
    if sections and not re.fullmatch(r"status|context.*|decision|date", sections[0].name):
        first = sections.pop(0)
        head = Section(first.title, untitled.lines + first.lines)
    return Layout(lines[:length], head, sections)


def plain(line: str) -> str:
    """Takes the bullet, the quote mark, the emphasis and struck-out words from a line."""
    return _EMPHASIS.sub("", _BULLET.sub("", line)).strip()


def fields_in(lines: Sequence[str]) -> Iterator[Field]:
    """Reads `Name: value` in its many spellings, and the rows or columns of a small table."""
    rows = [_cells(line) for line in lines if _is_table_row(line)]
    yield from _fields_of_table(rows)
    for number, line in enumerate(lines):
        if _is_table_row(line):
            continue
        for part in _BETWEEN_FIELDS.split(plain(line)):
            field = _FIELD.fullmatch(part)
            if field:
                following = lines[number + 1 : number + 1 + MOST_VALUE_LINES]
                yield Field(_field_name(field[1]), field[2] or _value_below(line, following))


def _outside_code(lines: list[str], suffix: str) -> list[str]:
    kept = []
    in_code = False
    for line in lines:
        is_listing_mark = suffix == ".adoc" and line in ("----", "....", "////")
        if is_listing_mark or (suffix != ".rst" and _FENCE.match(line)):
            in_code = not in_code
        elif not in_code:
            kept.append(line)
    return kept


def _sections(lines: list[str], suffix: str) -> list[Section]:
    """Cuts lines at their headings. The first section is what precedes them all."""
    heading = _ORG_HEADING if suffix == ".org" else _HEADING
    sections = [Section("", [])]
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        marked = heading.match(line)
        if _RULE.fullmatch(line):
            continue
        if marked and not _TABLE_RULE.fullmatch(line):
            sections.append(Section(plain(marked[1]), []))
        elif _is_underlined(line, following):
            sections.append(Section(plain(line), []))
        else:
            sections[-1].lines.append(line)
    return sections


def _is_underlined(line: str, following: str) -> bool:
    """Tells a title from a field that happens to stand over a horizontal rule."""
    if not line.strip() or not _RULE.fullmatch(following):
        return False
    return following != "---" or ":" not in line


def _is_table_row(line: str) -> bool:
    return line.lstrip().startswith("|") and not _TABLE_RULE.fullmatch(line)


def _cells(line: str) -> list[str]:
    return [plain(cell) for cell in line.strip().strip("|").split("|")]


def _fields_of_table(rows: list[list[str]]) -> Iterator[Field]:
    """Reads names down the first column; or across the top, if one row of values follows."""
    for cells, following in zip(rows, [*rows[1:], []], strict=False):
        if len(cells) == 2:
            yield Field(_field_name(cells[0]), cells[1])
        elif len(cells) == len(following) == 1:  # AsciiDoc may give each cell a line
            yield Field(_field_name(cells[0]), following[0])
    if len(rows) == 2 and "title" not in map(_field_name, rows[0]):  # that would be an index
        for name, value in zip(*rows, strict=False):
            yield Field(_field_name(name), value)


def _field_name(written: str) -> str:
    return " ".join(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])By\b", " by", written).lower()))


def _value_below(line: str, following: Sequence[str]) -> str:
    """Reads a value that stands under its name: a list, or a paragraph that is not a field."""
    value: list[str] = []
    for below in following:
        text = plain(below)
        is_next_field = re.match(r":?[\w -]+:(?:\s|$)", text) or _RULE.fullmatch(below)
        is_next_item = line.startswith(("* ", "- ")) and below.startswith(line[:2])
        if is_next_field or is_next_item or (value and not text):
            break
        if text:
            value.append(text)
    return ", ".join(value)
