"""Meeting transcripts and captions (WebVTT, SubRip, SubViewer), as turns of their speakers."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from wingroom.readers.documents.document import Document, DocumentFile, Part, UnreadableError
from wingroom.text.encodings import decode

# A long turn is cut so that its time stays near its words: at a sentence's end, else anywhere.
TURN_CHARS = 500
MOST_TURN_CHARS = 800
PAUSE_SECONDS = 60  # between the starts of two cues, after which a speaker begins a new turn

_TIMING = re.compile(
    r"^[ \t]*(?:(\d+):)?(\d+):(\d+)(?:[.,]\d+)?(?:[ \t]*-->[ \t]*|,)\d+:\d+.*$", re.MULTILINE
)
_IDENTIFIER = re.compile(r"\n[ \t]*\n[^\n]+\n\Z|\n[ \t]*\d+[ \t]*\n\Z")  # of the next cue
_COMMENT = re.compile(r"\n\n(?:NOTE|STYLE|REGION)(?=\s)(?:\n?[^\n]+)*+")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]+)>")
_TAG = re.compile(r"</?(?:[biuvc]|font|lang|ruby|rt)(?:[.\s][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}")
_LABEL = re.compile(
    r"""(?:>>\s*|-\s*)?
    (?: \[(?P<bracketed>[^\[\]\n]{1,60})\]:?\s+ | \((?P<enclosed>[^()\n]{1,60})\)\n
      | (?P<plain>[^\W_][^:：\n?!]{0,59})(?::\s+|：) )(?=\S)""",
    re.VERBOSE,
)
_SENTENCE_ENDS = tuple(".!?。！？")


class _Cue(NamedTuple):
    seconds: int
    speaker: str | None
    text: str


def read(file: DocumentFile) -> Iterator[Document]:
    text = decode(file.stream.read())
    cues = list(_cues(text))
    if not cues and text.strip() and not text.lstrip().startswith("WEBVTT"):
        raise UnreadableError.damaged()
    if not any(cue.speaker for cue in cues):
        cues = _with_labelled_speakers(_unrolled(cues))
    yield Document([_part(turn) for turn in _turns(cues)])


def _cues(text: str) -> Iterator[_Cue]:
    timings = list(_TIMING.finditer(text))
    for timing, following in zip(timings, [*timings[1:], None], strict=False):
        hours, minutes, seconds = (int(number or 0) for number in timing.groups())
        start = 3600 * hours + 60 * minutes + seconds
        if following:
            body = _IDENTIFIER.sub("", text[timing.end() : following.start()])
        else:
            body = text[timing.end() :]
        unvoiced, *voiced = _VOICE.split(_COMMENT.sub("", body))
        for voice, said in [("", unvoiced), *zip(voiced[::2], voiced[1::2], strict=True)]:
            lines = [" ".join(line.split()) for line in _plain(said).split("\n")]
            if any(lines):
                yield _Cue(start, _plain(voice).strip() or None, "\n".join(filter(None, lines)))


def _plain(text: str) -> str:
    return html.unescape(_TAG.sub("", text))


def _unrolled(cues: list[_Cue]) -> list[_Cue]:
    """Say once what rolling captions repeat from cue to cue. In others, a repeat was spoken."""
    fresh = [
        cue._replace(text=_after_overlap(before.text, cue.text)) for before, cue in pairwise(cues)
    ]
    repeats = sum(new != cue for new, cue in zip(fresh, cues[1:], strict=True))
    if repeats < max(2, len(cues) / 3):
        return cues
    return [cue for cue in [cues[0], *fresh] if cue.text]


def _after_overlap(before: str, text: str) -> str:
    """A cue's text, less the lines or several words with which the one before it ended."""
    ending = " " + before.replace("\n", " ")
    for gap in reversed(list(re.finditer(r"\s|\Z", text[: len(before) + 1]))):
        start = text[: gap.start()].replace("\n", " ")
        is_enough = " " in start or start == before.rpartition("\n")[2]
        if is_enough and ending.endswith(f" {start}"):
            return text[gap.end() :]
    return text


def _with_labelled_speakers(cues: list[_Cue]) -> list[_Cue]:
    """Take speakers from labels such as `Name:`. A label stands until the next one.

    If few cues have one, it must recur or open the file, and have a name's capitals.
    """
    labels = [_LABEL.match(cue.text) for cue in cues]
    is_usual = 2 * sum(map(bool, labels)) > len(cues)
    counts = Counter(label["plain"] for label in labels if label)
    speaker = None
    spoken: list[_Cue] = []
    for cue, label in zip(cues, labels, strict=True):
        text = cue.text
        if label:
            name = label["plain"] or label["bracketed"] or label["enclosed"]
            is_name = bool(label["plain"]) and (name.istitle() or name.isupper())
            is_known = is_name and (counts[name] > 1 or speaker is not None or not spoken)
            if is_usual or is_known:
                speaker, text = name.strip(), text[label.end() :]
        spoken.append(_Cue(cue.seconds, speaker, text))
    return spoken


def _turns(cues: Sequence[_Cue]) -> Iterator[list[_Cue]]:
    turn: list[_Cue] = []
    for cue in cues:
        if turn and _ends_before(turn, cue):
            yield turn
            turn = []
        turn.append(cue)
    if turn:
        yield turn


def _ends_before(turn: Sequence[_Cue], cue: _Cue) -> bool:
    last = turn[-1]
    if cue.speaker != last.speaker or cue.seconds - last.seconds > PAUSE_SECONDS:
        return True
    enough = TURN_CHARS if last.text.endswith(_SENTENCE_ENDS) else MOST_TURN_CHARS
    return sum(len(each.text) for each in turn) >= enough


def _part(turn: Sequence[_Cue]) -> Part:
    minutes, seconds = divmod(turn[0].seconds, 60)
    place = f"time {minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    text = " ".join(cue.text for cue in turn).replace("\n", " ")
    return Part(text, place, speaker=turn[0].speaker)
