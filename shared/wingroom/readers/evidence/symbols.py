"""The named parts of a file: definitions in code, keys in settings and headings in prose."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from wingroom.text.chunker import prose
from wingroom.text.chunker.outline import SECTION
from wingroom.text.definitions import indentation, is_code, read_definitions
from wingroom.text.definitions.definition import Kind, qualify

LINE_CHARS = 400  # a key is recognised by this much, which keeps minified files quick


class Symbol(NamedTuple):
    parts: tuple[str, ...]
    kind: Kind | Literal["label"]  # a label is a heading or a key
    start: int  # with decorators, but without comments, which can change while the code holds
    end: int
    line: int  # of the name

    @property
    def name(self) -> str:
        return qualify(*self.parts)


_KEY = re.compile(r"""(?:- +|export +)?(?P<q>["']?)(?P<name>[\w$@./-]+)(?P=q) *[:=]""")
_TABLE = re.compile(r"\[+([^\[\],]+)\]+\s*(?:#.*)?$")
_SETTINGS = (".json", ".jsonc", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".properties", ".mk")


def symbols_in(lines: list[str], path: str) -> list[Symbol]:
    suffix = suffix_of(lines, path)
    if suffix in _SETTINGS or PurePosixPath(path).name.lower() == "makefile":
        return list(_keys(lines))
    if suffix in prose.SUFFIXES:
        return list(_headings(lines, suffix))
    text = "\n".join(lines)
    if is_code(path):
        found = read_definitions(text, path, declarations=True)
    else:  # a script without an ending, or a page or a template with code in it
        found = indentation.read(text, suffix)
    return [
        Symbol(tuple(d.qualified.split(".")), d.kind, d.code_start, d.line_end, d.line)
        for d in found
    ]


def suffix_of(lines: list[str], path: str) -> str:
    suffix = PurePosixPath(path).suffix.lower()
    if not suffix and lines[0].startswith("#!"):
        return ".sh"
    return suffix


def named(symbols: Sequence[Symbol], name: str, *, loosely: bool = False) -> list[Symbol]:
    """The symbols that a name means, definitions first. `loosely`, it may start with a module."""
    parts, slug = name_parts(name), _slug(name)
    meanings = (
        (s for s in symbols if s.name == name or s.parts == parts),
        (s for s in symbols if s.parts[-len(parts) :] == parts),
        (s for s in symbols if s.parts[-len(parts) :] == tuple(p.lstrip("$") for p in parts)),
        (s for s in symbols if s.kind == "label" and slug in (_slug(s.parts[-1]), _slug(s.name))),
        (s for s in symbols if loosely and parts[-len(s.parts) :] == s.parts),
    )
    found = next(filter(None, map(list, meanings)), [])
    return sorted(found, key=lambda symbol: symbol.kind in ("declaration", "extension"))


def enclosing(symbols: Sequence[Symbol], start: int, end: int) -> Symbol | None:
    """The innermost definition around some lines."""
    around = [s for s in symbols if s.start <= start and end <= s.end and s.kind != "label"]
    return around[-1] if around else None


def name_parts(name: str) -> tuple[str, ...]:
    return tuple(re.split(r"::?|[.#]|->", re.sub(r"[(\[].*", "", name.strip())))


def _slug(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def _keys(lines: list[str]) -> Iterator[Symbol]:
    """A table of TOML or INI stands further out than any key."""
    filled = [(n, line) for n, line in enumerate(lines, 1) if line.strip()[:1] not in ("", "#")]
    open_: list[tuple[int, tuple[str, ...], int]] = []
    found, last = [], 0
    for number, line in [*filled, (0, "[end]")]:
        table, key = _TABLE.match(line[:LINE_CHARS]), _KEY.match(line.lstrip()[:LINE_CHARS])
        goes_on = line.lstrip().startswith(("- ", "]", "}"))
        depth = -1 if table else 2 * indentation.indent(line) + goes_on
        while open_ and open_[-1][0] >= depth:
            _, parts, start = open_.pop()
            found.append(Symbol(parts, "label", start, last, start))
        if name := (table and table[1].strip()) or (key and key["name"]):
            outer_parts = open_[-1][1] if open_ else ()
            open_.append((depth, (*outer_parts, *name.split(".")), number))
        last = number
    return iter(sorted(found, key=lambda symbol: symbol.start))


def _headings(lines: list[str], suffix: str) -> Iterator[Symbol]:
    outline = prose.outline(lines, suffix)
    outline.labels = ()
    starts = [index for index, rank in enumerate(outline.ranks) if rank == SECTION]
    trails = [outline.heading(index).split("\n") for index in starts]
    for place, (start, trail) in enumerate(zip(starts, trails, strict=True)):
        later = range(place + 1, len(starts))
        end = next((starts[each] for each in later if len(trails[each]) <= len(trail)), len(lines))
        while not lines[end - 1].strip():
            end -= 1
        yield Symbol((trail[-1],), "label", start + 1, end, start + 1)
