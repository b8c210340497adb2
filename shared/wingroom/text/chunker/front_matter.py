"""A note's title, tags and dates, from YAML or TOML front matter or from Org keywords."""

import re
from itertools import takewhile

from wingroom.text.chunker.outline import MAX_HEADING_CHARS

MAX_LINES = 200
MAX_LABELS = 32

_FIELD = re.compile(r"(?:#\+)?(title|tags?|filetags|keywords|aliases)\s*[:=](.*)", re.IGNORECASE)
_TAGS_FIELD = re.compile(r"(?:#\+)?(?:tags?|filetags)\s*[:=](.*)", re.IGNORECASE)
_DATE_FIELD = re.compile(r"(?:#\+|:)?([a-z][a-z _-]{2,20}?)\s*[:=](.+)", re.IGNORECASE)
_DATE_NAMES = (  # without their spaces and dashes, the most telling first
    *("date", "created", "createdat", "createdon", "datecreated", "createddate", "creationdate"),
    *("published", "publishedat", "pubdate", "publishdate", "datepublished"),
    *("updated", "updatedat", "lastupdated", "modified", "datemodified", "lastmod", "lastmodified"),
)
_TAGS_GO_ON = re.compile(r"\s*- |\s+\S")
_LIST_ENTRY = re.compile(r"\s*- (.*)")


def read_front_matter(lines: list[str]) -> tuple[tuple[str, ...], int]:
    """The title and tags, and how many lines the front matter takes.

    It is read leniently: a note whose YAML does not parse still has a title.
    """
    length = _length(lines[:MAX_LINES])
    labels: list[str] = []
    in_list = False
    for line in lines[:length]:
        if field := _FIELD.match(line):
            in_list = True
            name, value = field[1], field[2]
            if name.lower() == "title":
                labels.append(value)
            else:
                labels += re.split("[,:]", value)
        elif in_list and (entry := _LIST_ENTRY.match(line)):
            labels.append(entry[1])
        else:
            in_list = False
    bare = (label.strip(" \t\"'[]#")[:MAX_HEADING_CHARS] for label in labels)
    return tuple(filter(None, bare))[:MAX_LABELS], length


def read_tags(text: str) -> list[str]:
    """Lists the tags in a text's front matter, without its title or aliases."""
    lines = text.split("\n", MAX_LINES)[:MAX_LINES]
    written: list[str] = []
    in_tags = False
    for line in lines[: _length(lines)]:
        field = _TAGS_FIELD.match(line)
        if field:
            in_tags = True
            written += re.split(r"[,:\s]" if line.startswith("#+") else r",|\s(?=#\w)", field[1])
        elif in_tags and _TAGS_GO_ON.match(line):
            written += line.strip().removeprefix("- ").split(",")
        else:
            in_tags = False
    bare = (tag.partition(" # ")[0].strip(" \t\"'[]#") for tag in written)
    return [tag[:MAX_HEADING_CHARS] for tag in bare if tag and tag.isprintable()]


def read_dates(text: str) -> list[str]:
    """Lists the dates in a text's front matter as they are written, the most telling first."""
    lines = text.split("\n", MAX_LINES)[:MAX_LINES]
    fields = filter(None, map(_DATE_FIELD.match, lines[: _length(lines)]))
    values = {re.sub("[ _-]", "", field[1]).lower(): field[2] for field in fields}
    written = (values[name] for name in _DATE_NAMES if name in values)
    return [each.partition(" # ")[0].strip(" \t\r\"'[]<>")[:MAX_HEADING_CHARS] for each in written]


def _length(lines: list[str]) -> int:
    marks = [line.strip() for line in lines]
    start = next((number for number, mark in enumerate(marks) if mark), 0)
    if marks[start] in ("---", "+++") and marks[start] in marks[start + 1 :]:
        return marks.index(marks[start], start + 1) + 1
    keywords = takewhile(lambda mark: re.match(r"$|#\+\w+:|:\w+:", mark), marks)
    return len(list(keywords))
