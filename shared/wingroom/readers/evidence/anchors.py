"""Anchors: hashes by which some lines, a symbol or a file are recognised later."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from typing import Literal
from zlib import crc32

import msgspec
from msgspec import Struct

from wingroom.identity import digest
from wingroom.readers.evidence.symbols import Symbol, suffix_of, symbols_in
from wingroom.text.definitions import indentation
from wingroom.text.encodings import BinaryError, decode
from wingroom.text.redaction import redact

TEXT_BYTES = 16 * 1024 * 1024  # a larger file is known only by this much of its bytes
SAMPLE_LINES = 24  # more judges likeness better, and makes every anchor longer
ALIKE = 0.5  # git's own bar for a rename: lower follows more rewrites, and more strangers
CONTEXT_LINES = 2  # more tells repeated lines apart better, and is upset by more nearby edits

Span = tuple[int, int]  # the first and last line, from 1


class Sketch(Struct, frozen=True, array_like=True):
    """A text's hash, how many different lines it has, and the lowest of their hashes."""

    digest: str
    size: int
    sample: list[int]

    def likeness(self, marks: frozenset[int]) -> float:
        """About the share of lines that this text and another have in common."""
        if not self.sample:
            return 0
        kept = len(marks.intersection(self.sample)) / len(self.sample)
        return kept * self.size / max(self.size, len(marks), 1)


class Block(Struct, frozen=True, array_like=True):
    """Some lines. `copies` is how often they stood in the file, or in their symbol."""

    digest: str
    first: int
    length: int
    before: int
    after: int
    copies: int


class Anchor(Struct, frozen=True, array_like=True):
    """What evidence cites, in a form that can be found again after edits.

    With `lines` it is of those; else with `symbol`, of that; else of the whole file.

    Wingroom 0.1.0 reads only version 1, and leaves the rest unchecked. So version 2 is kept for the
    symbols that it would name or measure differently, and then call changed or gone.
    """

    version: Literal[1, 2]
    origin: int  # the path's hash, by which a file that was moved back is found
    file: Sketch
    symbol: Sketch | None = None
    lines: Block | None = None
    is_parsed: bool = False  # else indentation gave the symbol its lines, as it did in 0.1.0

    def spelled(self) -> str:
        return msgspec.json.encode(self).decode()


def read_anchor(spelled: str) -> Anchor | None:
    try:
        return msgspec.json.decode(spelled, type=Anchor)
    except (msgspec.DecodeError, UnicodeError):
        return None


def mark(text: str) -> int:
    return crc32(text.strip().encode())


class Document:
    """A file as it is compared: blank lines, line ends and the encoding count for nothing.

    Secrets are redacted first, since a password could be guessed from the hash of its line.
    """

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.lines: list[str] = []
        self._binary: str | None = None
        try:
            if len(data) >= TEXT_BYTES:
                raise BinaryError
            text = redact(decode(data)).text.removesuffix("\n")
            self.lines = [line.rstrip() for line in text.split("\n")]
        except BinaryError:
            self._binary = sha256(data[:TEXT_BYTES]).hexdigest()[:32]
        self._filled = [number for number, line in enumerate(self.lines, 1) if line]

    @cached_property
    def symbols(self) -> list[Symbol]:
        return symbols_in(self.lines, self.path) if self.lines else []

    @cached_property
    def layout(self) -> indentation.Layout:
        return indentation.Layout("\n".join(self.lines), suffix_of(self.lines or [""], self.path))

    @cached_property
    def indented_symbols(self) -> list[Symbol]:
        """The symbols, with the lines that their indentation gives them."""
        return [self._indented(symbol) for symbol in self.symbols]

    def _indented(self, symbol: Symbol) -> Symbol:
        if symbol.kind == "label":
            return symbol
        start, end = self.layout.extent(symbol.line)
        return symbol._replace(start=start, end=end)

    @cached_property
    def whole(self) -> Sketch:
        return Sketch(self._binary, 0, []) if self._binary else self.sketch((1, len(self.lines)))

    def sketch(self, span: Span) -> Sketch:
        marks = self.marks(span)
        return Sketch(self._digest(self.filled(span)), len(marks), sorted(marks)[:SAMPLE_LINES])

    def marks(self, span: Span | None = None) -> frozenset[int]:
        numbers = self.filled(span) if span else self._filled
        return frozenset(self._marks[number - 1] for number in numbers)

    def filled(self, span: Span) -> list[int]:
        """The numbers of the lines that are not blank."""
        return [n for n in range(span[0], min(span[1], len(self.lines)) + 1) if self.lines[n - 1]]

    def anchor(self, symbol: Symbol | None, lines: Span | None) -> Anchor:
        within = (symbol.start, symbol.end) if symbol else None
        block = None
        if lines:
            numbers = self.filled(lines)
            marks = self._digest(numbers), self._marks[numbers[0] - 1], len(numbers)
            copies = self._copies(*marks, within)
            block = Block(*marks, *self._context(lines), len(copies))
        sketch = within and self.sketch(within)
        version: Literal[1, 2] = 1 if symbol is None or self._is_plain(symbol) else 2
        return Anchor(version, mark(self.path), self.whole, sketch, block, is_parsed=True)

    def _is_plain(self, symbol: Symbol) -> bool:
        """Whether a reader with no grammar gives it the same name and lines."""
        place = (symbol.name, symbol.start, symbol.end)
        return symbol.kind == "label" or place in self._plain_places

    @cached_property
    def _plain_places(self) -> set[tuple[str, int, int]]:
        found = indentation.read("\n".join(self.lines), suffix_of(self.lines, self.path))
        return {(each.qualified, each.code_start, each.line_end) for each in found}

    def find(self, block: Block, within: Span | None, near: int) -> Span | None:
        """Where some lines stand now. Their neighbours tell them from a copy."""
        copies = self._copies(block.digest, block.first, block.length, within)

        def shared_sides(span: Span) -> int:
            before, after = self._context(span)
            return [before == block.before, after == block.after].count(True)

        best = max(copies, key=lambda s: (shared_sides(s), -abs(s[0] - near)), default=None)
        if best and len(copies) < block.copies and shared_sides(best) < 2:
            return None  # the one that was meant is the one that went
        return best

    @cached_property
    def _marks(self) -> list[int]:
        return list(map(mark, self.lines))

    @cached_property
    def _places(self) -> dict[int, list[int]]:
        places: dict[int, list[int]] = {}
        for place, number in enumerate(self._filled):
            places.setdefault(self._marks[number - 1], []).append(place)
        return places

    def _copies(self, digest: str, first: int, length: int, within: Span | None) -> list[Span]:
        start, end = within or (1, len(self.lines))
        runs = (self._filled[place : place + length] for place in self._places.get(first, ()))
        inside = (run for run in runs if run and start <= run[0] and run[-1] <= end)
        return [(run[0], run[-1]) for run in inside if self._digest(run) == digest]

    def _context(self, span: Span) -> tuple[int, int]:
        first, last = bisect_left(self._filled, span[0]), bisect_right(self._filled, span[1])
        sides = (
            self._filled[max(0, first - CONTEXT_LINES) : first],
            self._filled[last : last + CONTEXT_LINES],
        )
        before, after = (mark("".join(self.lines[n - 1].strip() for n in side)) for side in sides)
        return before, after

    def _digest(self, numbers: Sequence[int]) -> str:
        """Lines that were all indented alike are the same lines."""
        lines = [self.lines[number - 1] for number in numbers]
        margin = min((len(line) - len(line.lstrip()) for line in lines), default=0)
        return digest("\n".join(line[margin:] for line in lines))
