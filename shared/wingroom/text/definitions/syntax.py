"""Definitions as a tree-sitter grammar reads them.

A language's query, in `queries/`, says what they are with these captures:

    @type, @function, @value, @extension, @declaration    a definition of that kind
    @name, @owner    its name, and the type that it is said to belong to
    @scope           a body without a name, whose variables are local
    @embedded        brackets that hold more code, which the grammar leaves unparsed
    @comment, @attribute    what belongs to the definition under it

Where several patterns match one name, the first counts.
"""

import re
import time
from bisect import bisect_left
from collections import Counter
from functools import cache
from importlib import import_module, resources
from operator import itemgetter
from typing import NamedTuple, get_args

from tree_sitter import Language, Node, Parser, Point, Query, QueryCursor, Range, Tree

from wingroom.text.definitions.definition import MAX_NAME_CHARS, Definition, Kind, qualify
from wingroom.text.definitions.languages import Grammar

# The CPU time after which a parse is given up. Real code takes a tenth of it, but some broken
# code takes minutes.
PARSE_SECONDS = 1.0
PARSE_SECONDS_PER_MB = 4.0
MAX_CHARS = 2_000_000  # a syntax tree takes up to 100 times its text; a larger file is generated
MAX_MARGINS = 300  # different indentations; Python's grammar crashes on about 400 nested ones
MAX_OPEN_COMMENTS = 200  # Swift's grammar takes half a minute over ten times as many
READ_BYTES = 4096  # the parser asks for this much at a time, and each time the clock is read
MAX_ON_A_LINE = 50  # a line with more definitions is minified, and the rest of them are dropped
MAX_DEPTH = 100  # of the nodes that are searched; deeper ones are slow to search, and generated

Captures = dict[str, list[Node]]

_KINDS: tuple[Kind, ...] = get_args(Kind)
_UNNAMED_OWNERS = ("prototype", "this")  # as in `Cart.prototype.total = function`
_MARGIN = re.compile(rb"[ \t]{0,200}")
_LINE_END = re.compile(rb"[ \t]*(?:\n|//|#(?!\[))")
# Each `<` may open type arguments, and a grammar takes gigabytes to try thousands of them at once.
_UNCLOSED_ANGLES = re.compile(r"<(?:[^<>;]++<){200}")
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>|\[[^\[\]]+\]")


class _Match(NamedTuple):
    node: Node
    kind: Kind | None  # a scope has none
    name: Node
    owner: Node | None


class Parsed(NamedTuple):
    definitions: list[Definition]
    has_errors: bool


def read(text: str, grammar: Grammar) -> Parsed | None:
    """The definitions of a text, or None if it is more than a parser can take."""
    if len(text) > MAX_CHARS or _is_too_nested(text):
        return None
    language, query = _load(grammar)
    source = grammar.prepare(text.encode(errors="replace"))
    deadline = time.thread_time() + PARSE_SECONDS + PARSE_SECONDS_PER_MB * len(source) / 1e6
    matches: list[Captures] = []
    parts: list[list[Range]] = [[]]  # no range is the whole file
    has_errors = False
    while parts:
        tree = _parse(source, Parser(language, included_ranges=parts.pop()), deadline)
        if time.thread_time() > deadline:
            return None
        has_errors |= tree.root_node.has_error
        found = _search(tree, query)
        parts += [[_inside(each["embedded"][0])] for each in found if "embedded" in each]
        matches += found
    return Parsed(_Reader(source, matches).definitions(), has_errors)


def _is_too_nested(text: str) -> bool:
    margins = set(re.findall(r"\n[ \t]+", text))
    if len(margins) > MAX_MARGINS or _UNCLOSED_ANGLES.search(text):
        return True
    open_comments = 0
    for mark in re.findall(r"/\*|\*/", text):
        if mark == "/*":
            open_comments += 1
        elif open_comments:
            open_comments -= 1
        if open_comments > MAX_OPEN_COMMENTS:
            return True
    return False


@cache
def _load(grammar: Grammar) -> tuple[Language, Query]:
    language = Language(getattr(import_module(grammar.module), grammar.function)())
    folder = resources.files(__package__) / "queries"
    patterns = [(folder / f"{name}.scm").read_text("utf-8") for name in grammar.queries]
    return language, Query(language, "\n".join(patterns))


def _parse(source: bytes, parser: Parser, deadline: float) -> Tree:
    def next_bytes(offset: int, _: Point) -> bytes:
        if time.thread_time() > deadline:
            return b""  # the parser takes this for the end of the file
        return source[offset : offset + READ_BYTES]

    return parser.parse(next_bytes)


def _search(tree: Tree, query: Query) -> list[Captures]:
    """The matches, in the order of their patterns."""
    cursor = QueryCursor(query)
    cursor.set_max_start_depth(MAX_DEPTH)
    return [captures for _, captures in sorted(cursor.matches(tree.root_node), key=itemgetter(0))]


def _inside(brackets: Node) -> Range:
    opening, closing = brackets.children[0], brackets.children[-1]
    return Range(opening.end_point, closing.start_point, opening.end_byte, closing.start_byte)


class _Reader:
    """Turns a query's matches into definitions."""

    def __init__(self, source: bytes, matches: list[Captures]) -> None:
        self._source = source
        self._matches = matches
        self._breaks = [found.start() for found in re.finditer(b"\n", source)]
        self._comments = self._preambles("comment")
        self._attributes = self._preambles("attribute")

    def definitions(self) -> list[Definition]:
        found = []
        on_line: Counter[int] = Counter()
        stack: list[tuple[_Match, str]] = []  # what is open, each with its qualified name
        for match in self._in_order():
            while stack and not _holds(stack[-1][0], match):
                stack.pop()
            outer, outer_name = stack[-1] if stack else (None, "")
            is_local = outer is not None and outer.kind in (None, "function")
            if match.kind is None:
                stack.append((match, outer_name))
            elif is_local and match.kind in ("value", "declaration"):
                continue
            elif definition := self._definition(match, match.kind, outer, outer_name):
                on_line[definition.line] += 1
                if on_line[definition.line] <= MAX_ON_A_LINE:
                    found.append(definition)
                stack.append((match, definition.qualified))
        return found

    def _in_order(self) -> list[_Match]:
        """One match for each name, and the scopes, each before what it holds."""
        by_name: dict[int, _Match] = {}
        scopes = []
        for captures in self._matches:
            if "scope" in captures:
                scopes.append(_Match(captures["scope"][0], None, captures["scope"][0], None))
            elif "name" in captures:
                match = _named(captures)
                by_name.setdefault(match.name.end_byte, match)
        matches = [*by_name.values(), *scopes]
        return sorted(matches, key=lambda match: (match.node.start_byte, -match.node.end_byte))

    def _definition(
        self, match: _Match, kind: Kind, outer: _Match | None, outer_name: str
    ) -> Definition | None:
        names = self._names(match.name)
        line = self._line(match.name.start_byte)
        if not names or self._line(match.name.end_byte) > line + 1:
            return None  # the parser made it up, to get past an error
        owners = self._names(match.owner) if match.owner else []
        line_start = code_start = self._line(match.node.start_byte)
        # What stands above a line belongs to the outermost thing that starts on it.
        if outer is None or self._line(outer.node.start_byte) < line_start or outer.kind is None:
            line_start, code_start = self._with_preamble(line_start)
        return Definition(
            name=names[-1],
            qualified=qualify(outer_name, *owners, *names),
            kind=kind,
            line=line,
            line_start=line_start,
            line_end=self._line(self._end(match.node) - 1),
            code_start=code_start,
        )

    def _with_preamble(self, line: int) -> tuple[int, int]:
        """Where a definition starts with its comments and attributes, and with only the latter."""
        code_start = line
        while line - 1 in self._attributes or line - 1 in self._comments:
            if line - 1 in self._attributes:
                line = code_start = self._attributes[line - 1]
            else:
                line = self._comments[line - 1]
        return line, code_start

    def _names(self, node: Node) -> list[str]:
        """The parts of a name: `Box<T>::get` gives `Box` and `get`."""
        end = min(node.end_byte, node.start_byte + MAX_NAME_CHARS)
        name = self._source[node.start_byte : end].decode(errors="replace")
        if name.isidentifier():
            return [name]
        count = 1
        while count:
            name, count = _TYPE_ARGUMENTS.subn("", name)
        parts = (" ".join(part.split()).strip("`'\":") for part in re.split(r"::|[.\\]", name))
        return [part for part in parts if part and part not in _UNNAMED_OWNERS]

    def _preambles(self, capture: str) -> dict[int, int]:
        """The first line of each comment or attribute that has its lines to itself, by its last."""
        first_lines = {}
        for captures in self._matches:
            for node in captures.get(capture, ()):
                end = self._end(node)
                first, last = self._line(node.start_byte), self._line(end - 1)
                if capture == "comment":
                    is_alone = self._starts_line(node.start_byte, first)
                else:
                    is_alone = bool(_LINE_END.match(self._source, end))
                if is_alone:
                    first_lines[last] = first
        return first_lines

    def _starts_line(self, offset: int, line: int) -> bool:
        line_offset = self._breaks[line - 2] + 1 if line > 1 else 0
        return bool(_MARGIN.fullmatch(self._source, line_offset, offset))

    def _end(self, node: Node) -> int:
        """Where a node ends, without the line breaks that some grammars count in."""
        start, end = node.start_byte, node.end_byte
        while end > start + 1 and self._source[end - 1 : end].isspace():
            end -= 1
        return end

    def _line(self, offset: int) -> int:
        return bisect_left(self._breaks, offset) + 1


def _holds(outer: _Match, later: _Match) -> bool:
    """Tells whether a definition holds a later one.

    In `const a, b = 1, 2` and in `typedef struct a {} b`, neither name is inside the other.
    """
    if outer.node.end_byte <= later.node.start_byte:
        return False
    if outer.kind is None or later.kind is None:
        return True
    is_aliased = later.kind == "type" and later.name.end_byte <= outer.name.start_byte
    return outer.node != later.node and not is_aliased


def _named(captures: Captures) -> _Match:
    """A match with its bare name. C wraps one in declarators, as in `*(*name)(int)`."""
    kind = next(kind for kind in _KINDS if kind in captures)
    node, name = captures[kind][0], captures["name"][0]
    wrapper = None
    while name.type.endswith("_declarator") and name.named_child_count:
        wrapper = name.type
        name = name.child_by_field_name("declarator") or name.named_children[-1]
    if kind == "value" and wrapper == "function_declarator":
        kind = "declaration"
    owners = captures.get("owner")
    return _Match(node, kind, name, owners[0] if owners else None)
