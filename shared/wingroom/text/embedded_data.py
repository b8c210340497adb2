"""Taking embedded data, such as a pasted image, out of a text.

A mark stands where the data was, with the data's line ends after it, so line numbers survive.
Doing it again changes nothing.
"""

import re
import string
from collections.abc import Iterator, Sequence

from wingroom.text.redaction import Redacted, redact

MARK = "[embedded data]"

# Lower values take out more, but reach what people look up: ids, checksums and lists of them.
URI_CHARS = 64  # after `data:...,`
RUN_CHARS = 256  # with no break; twice a SHA-512
LINE_CHARS = 48  # of each line of a wrapped blob; more than a commit's hash
WRAPPED_CHARS = 512
WRAPPED_HEX_CHARS = 2048  # since a list of checksums looks the same
LISTED_BYTES = 128

_BREAK = r"(?:\s|&\#1[03];|&\#x[AaDd];|\\[rn])++"
_DATA_URI = re.compile(
    rf"""(?P<opening>data:[\w.+/-]{{0,100}}(?:;[\w=.-]{{1,60}}){{0,4}},)
    (?P<data>
        (?<=;base64,) (?:{_BREAK}(?=[A-Za-z0-9+/]{{{LINE_CHARS}}}))? (?:[A-Za-z0-9+/=%_-]++|\\/)++
        (?: (?:{_BREAK}[A-Za-z0-9+/]{{{LINE_CHARS},}}+=*)++
            (?:{_BREAK}[A-Za-z0-9+/]++(?:=+|(?=["')>])))? )?
      | (?:<|%3[Cc]) (?:(?!data:).)*? (?:/|%2[Ff])svg(?:>|%3[Ee])
      | (?=[\w.+-]*+%[0-9A-Fa-f]{{2}}) [A-Za-z0-9%._~+/=-]++
    )""",
    re.VERBOSE,
)
_ALPHABET = f"{string.ascii_letters}{string.digits}+/_-\\"
_RUN_SHAPE = bytes(ord("x" if chr(code) in _ALPHABET else " ") for code in range(256))
_RUN = re.compile(rf"(?<![A-Za-z0-9+/_-])(?:[A-Za-z0-9+/_-]|\\/){{{LINE_CHARS},}}+={{0,2}}")
# What stands between the lines of a blob in a string, a comment or a quotation.
_GAP = re.compile(r"""(?:[\s"'`,+.>#]|\\[rn](?![A-Za-z0-9+/])|\\|&#\w{2,3};|b(?=["'])){1,120}""")
_LAST_LINE = re.compile(
    rf"{_GAP.pattern}([A-Za-z0-9+/]++={{0,2}})(?=[\"'`<\\]|[ \t]*$)", re.MULTILINE
)
_HEX = re.compile(r"(?:0x|x|n)?[0-9A-Fa-f]+")
_BYTE = r"[0\\]x[0-9A-Fa-f]{2}(?![0-9A-Fa-f])"
_BYTE_LIST = re.compile(rf"""{_BYTE}(?:(?:[\s,"'+b]|\\\n)*+{_BYTE}){{{LISTED_BYTES - 1},}}+""")
_SVG_PATH = re.compile(
    rf"""(?P<opening>d=["'])(?P<data>[Mm][\d\s.,eEMLHVCSQTAZmlhvcsqtaz+-]{{{RUN_CHARS},}}+)"""
)


def without_data_or_secrets(text: str) -> Redacted:
    """Take out a text's embedded data, and redact it.

    Secrets go before bare blobs do, or the rest of a long key would no longer be recognised.
    """
    redacted, secrets = redact(drop_data_uris(text))
    plain = drop_blobs(redacted)
    if plain == redacted:
        return Redacted(plain, secrets)
    plain, uncovered = redact(plain)
    return Redacted(plain, secrets + uncovered)


def drop_data_uris(text: str) -> str:
    return _DATA_URI.sub(_without_payload, text)


def drop_blobs(text: str) -> str:
    """Take out long base64 and hex, whether wrapped or not, lists of bytes, and SVG outlines."""
    text = _SVG_PATH.sub(_without_payload, text)
    if "0x" in text or "\\x" in text:
        text = _BYTE_LIST.sub(lambda found: _mark_for(found[0]), text)
    # Few texts have a long run, and this tells many times faster than the pattern does.
    if b"x" * LINE_CHARS not in text.encode("ascii", "replace").translate(_RUN_SHAPE):
        return text
    pieces, done = [], 0
    for start, end in _blobs(text):
        pieces += [text[done:start], _mark_for(text[start:end])]
        done = end
    return "".join(pieces) + text[done:]


def _without_payload(found: re.Match[str]) -> str:
    if len(found["data"]) < URI_CHARS:
        return found[0]
    return found["opening"] + _mark_for(found["data"])


def _mark_for(data: str) -> str:
    return MARK + "\n" * data.count("\n")


def _blobs(text: str) -> Iterator[tuple[int, int]]:
    for lines in _wrapped_runs(text):
        data = "".join(line[0] for line in lines)
        is_hex = all(_HEX.fullmatch(line[0]) for line in lines)
        least_chars = WRAPPED_HEX_CHARS if is_hex else WRAPPED_CHARS
        if len(lines) > 1 and len(data) >= least_chars:
            if is_hex or _is_data(data):
                yield lines[0].start(), _end_of_wrapped(text, lines)
            continue
        yield from (
            line.span() for line in lines if len(line[0]) >= RUN_CHARS and _is_data(line[0])
        )


def _wrapped_runs(text: str) -> Iterator[list[re.Match[str]]]:
    """Group the long runs that could be the lines of one blob."""
    lines: list[re.Match[str]] = []
    for run in _RUN.finditer(text):
        if lines and not _continues(text, lines, run):
            yield lines
            lines = []
        lines.append(run)
    if lines:
        yield lines


def _continues(text: str, lines: Sequence[re.Match[str]], run: re.Match[str]) -> bool:
    """Tells whether a run is the next line of a blob.

    A blob's lines are of one width, but for its first and last, and only its end is padded.
    """
    last = lines[-1]
    if last[0].endswith("=") or not _GAP.fullmatch(text, last.end(), run.start()):
        return False
    return all(len(line[0]) == len(last[0]) for line in lines[1:2])


def _end_of_wrapped(text: str, lines: Sequence[re.Match[str]]) -> int:
    """Where a wrapped blob ends. Its last line may be short, but must not be a word."""
    last = lines[-1]
    rest = _LAST_LINE.match(text, last.end())
    if rest is None or last[0].endswith("=") or len(rest[1]) >= LINE_CHARS:
        return last.end()
    if text.count("\n", last.end(), rest.end()) > 1:
        return last.end()
    is_no_word = re.search(r"=$|[0-9+/].*[0-9+/]|[a-z][A-Z]{2}|[A-Z]{2}[a-z].*[0-9+/]", rest[1])
    return rest.end() if is_no_word else last.end()


def _is_data(run: str) -> bool:
    """Whether a run is hex or base64, and not a long path, name, number or ruler."""
    if _HEX.fullmatch(run):
        return not run.isdigit() and not run.isalpha()
    capitals = sum(map(run.count, string.ascii_uppercase))
    joiners = run.count("_") + run.count("-")
    return not run.isupper() and capitals >= len(run) / 5 and joiners <= len(run) / 10
