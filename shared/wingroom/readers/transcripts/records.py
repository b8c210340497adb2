"""Streaming the objects of a JSON Lines file, array or document, each with its lines."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from wingroom.readers.transcripts.documents import Document
from wingroom.readers.transcripts.fields import Fields

# A record is parsed whole, so this bounds memory. A conversation in an export is one record.
RECORD_CHARS = 64_000_000
_TOKEN_CHARS = 16  # an error this near the end of the buffer may be only a token cut in two
_BROKEN = "the JSON is cut short or broken; what came before is kept"
_DECODER = json.JSONDecoder(strict=False)
_UNPARSABLE = (ValueError, RecursionError)
_BLANK = re.compile(r"[\s\ufeff\0]*")
_BETWEEN = re.compile(r"[\s\ufeff,:]*")
_STRUCTURE = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)
_OPEN_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+\\?\Z', re.DOTALL)  # one that the buffer ends in
_OPENS_DOCUMENT = re.compile(r'\[\s*[{\]]|\{[ \t]*\n\s*"|\{[^\n]*[,\[{][ \t]*\n(?:\s+["{]|")')


class Record(NamedTuple):
    fields: Fields
    line: int
    line_end: int
    spelling: str = ""  # its JSON, kept only if that spans lines

    def children(self, key: str) -> dict[str | int, "Record"]:
        """The objects in the array or object under `key`, by index or name."""
        value = self.fields.get(key)
        if not isinstance(value, dict | list):
            return {}
        lines = self._lines_under(key) if self.spelling else {}
        children = value.items() if isinstance(value, dict) else enumerate(value)
        return {
            name: Record(Fields(child), *lines.get(name, (self.line, self.line_end)))
            for name, child in children
            if isinstance(child, dict)
        }

    def _lines_under(self, key: str) -> dict[str | int, tuple[int, int]]:
        text, line, position, lines = self.spelling, self.line, 0, {}
        with suppress(RecursionError):  # it parsed once, but from a shallower stack
            opening = {name: start for name, start, _ in _items(text, 0)}[key]
            for name, start, end in _items(text, opening):
                line += text.count("\n", position, start)
                lines[name] = (line, line + text.count("\n", start, end))
                position = start
        return lines


def records(document: Document, patience: int | None = None) -> Iterator[Record]:
    """Give up after `patience` lines that are no record, if that is set."""
    buffer = _Buffer(document.text())
    buffer.skip(_BLANK)
    if _OPENS_DOCUMENT.match(buffer.text, buffer.position):
        values = _values(buffer, document)
    else:
        values = _lines(buffer, document)
    for record in values:
        if record:
            yield record
        elif patience is not None and (patience := patience - 1) < 0:
            return


class _Buffer:
    """A window on the text that knows which line it is at."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces = pieces
        self.text, self.position, self.line = "", 0, 1

    @property
    def held(self) -> int:
        return len(self.text) - self.position

    def grow(self) -> bool:
        """Double what is held, so that parsing a long record again and again stays linear."""
        pieces, added = [self.text[self.position :]], 0
        for piece in self._pieces:
            pieces.append(piece)
            if (added := added + len(piece)) > min(self.held, RECORD_CHARS - self.held):
                break
        if added:
            self.text, self.position = "".join(pieces), 0
        return added > 0

    def advance(self, end: int) -> None:
        self.line += self.text.count("\n", self.position, end)
        self.position = end

    def skip(self, pattern: re.Pattern[str]) -> str:
        """The next character that the pattern does not match, or "" at the end."""
        while True:
            self.advance(_past(pattern, self.text, self.position))
            if self.held or not self.grow():
                return self.text[self.position : self.position + 1]

    def take_line(self) -> str | None:
        """The line with its newline if it has one, or None if it is too long to hold."""
        fits = True
        while (end := self.text.find("\n", self.position)) < 0:
            if self.held > RECORD_CHARS:
                fits, self.position = False, len(self.text)
            if not self.grow():
                end = len(self.text) - 1
                break
        line = self.text[self.position : end + 1]
        self.advance(end + 1)
        return line if fits else None

    def parse(self) -> tuple[object, int]:
        while True:
            try:
                return _DECODER.raw_decode(self.text, self.position)
            except json.JSONDecodeError as error:
                is_near_end = error.pos + _TOKEN_CHARS > len(self.text)
                cut = is_near_end or _OPEN_STRING.match(self.text, error.pos)
                if not cut or self.held > RECORD_CHARS or not self.grow():
                    raise


def _lines(buffer: _Buffer, document: Document) -> Iterator[Record | None]:
    first = True
    while buffer.skip(_BLANK):
        number, line = buffer.line, buffer.take_line()
        if line is None:
            document.report(number, f"the line is longer than {RECORD_CHARS:,} characters")
            yield None
            continue
        found, whole = _objects_in(line)
        yield from (Record(Fields(value), number, number) for value in found)
        if not whole and first and (rest := _salvage(line, number)):
            document.report(number, _BROKEN)
            yield rest
        elif not whole and line.endswith("\n"):  # without one, it may still be being written
            document.report(number, "the line is not a JSON object")
            yield None
        first = False


def _objects_in(line: str) -> tuple[list[dict[str, object]], bool]:
    """Parses a line's objects, as joining two logs can leave several. Also says if that was all."""
    found, position = [], 0
    with suppress(*_UNPARSABLE):
        while line.startswith("{", position):
            value, end = _DECODER.raw_decode(line, position)
            found.append(value)
            position = _past(_BETWEEN, line, end)
    return found, position == len(line)


def _values(buffer: _Buffer, document: Document) -> Iterator[Record | None]:
    """The elements of top-level arrays, and top-level objects."""
    in_array = False
    while character := buffer.skip(_BETWEEN):
        bracket = "]" if in_array else "["
        if character == bracket:
            in_array = not in_array
            buffer.advance(buffer.position + 1)
            continue
        line = buffer.line
        try:
            value, end = buffer.parse()
        except _UNPARSABLE as error:
            yield from _give_up(buffer, document, error)
            if not (in_array and _next_row(buffer)):
                return
            continue
        start = buffer.position
        buffer.advance(end)
        if isinstance(value, dict):
            spelling = buffer.text[start:end] if buffer.line > line else ""
            yield Record(Fields(value), line, buffer.line, spelling)
        else:
            document.report(line, "the value is not a JSON object")
            yield None
    if in_array:
        document.report(buffer.line, "the JSON array is cut short; what came before is kept")


def _give_up(buffer: _Buffer, document: Document, error: Exception) -> Iterator[Record | None]:
    end = error.pos if isinstance(error, json.JSONDecodeError) else buffer.position
    too_long = buffer.held > RECORD_CHARS
    reason = f"a record is longer than {RECORD_CHARS:,} characters" if too_long else None
    line = buffer.line + buffer.text.count("\n", buffer.position, end)
    document.report(line, reason or _BROKEN)
    yield None if too_long else _salvage(buffer.text[buffer.position : end], buffer.line)


def _next_row(buffer: _Buffer) -> bool:
    """Move past a broken element to the next that opens a line at the same indent, if any."""
    indent = buffer.text[buffer.text.rfind("\n", 0, buffer.position) + 1 : buffer.position]
    if indent.strip(" \t["):
        return False
    opening = "\n" + indent.replace("[", " ") + "{"
    while (found := buffer.text.find(opening, buffer.position)) < 0:
        buffer.advance(max(buffer.position, len(buffer.text) - len(opening)))
        if not buffer.grow():
            return False
    buffer.advance(found + 1)
    return True


def _salvage(text: str, line: int) -> Record | None:
    """A conversation that stops short, closed after its last whole message."""
    closers: list[str] = []
    end, closing = 0, ""
    for token in _STRUCTURE.finditer(text):
        if token[0] in "[{":
            closers.append("]" if token[0] == "[" else "}")
        elif token[0] in "]}" and closers:
            closers.pop()
            if len(closers) == 2:
                end, closing = token.end(), "".join(reversed(closers))
    spelling = text[:end] + closing
    found, _ = _objects_in(spelling)
    if not found or not found[0].keys() & {"messages", "chat_messages", "mapping"}:
        return None
    return Record(Fields(found[0]), line, line + spelling.count("\n"), spelling)


def _items(text: str, opening: int) -> Iterator[tuple[str | int, int, int]]:
    """The name or index, start and end of each value in a valid JSON object or array."""
    index, position = 0, _past(_BETWEEN, text, opening + 1)
    while text[position] not in "]}":
        name: str | int = index
        if text[opening] == "{":
            name, position = _DECODER.raw_decode(text, position)
            position = _past(_BETWEEN, text, position)
        _, end = _DECODER.raw_decode(text, position)
        yield name, position, end
        index, position = index + 1, _past(_BETWEEN, text, end)


def _past(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
