"""Noticing what a person lays down in a message: a rule, a decision, a correction or an answer.

A saying is always their own sentence. The prompt hook runs this, so it imports nothing heavy.
"""

import re
from typing import Literal, NamedTuple

from wingroom.text.conversations.fences import without_fenced_code
from wingroom.text.conversations.sayings import cues

Kind = Literal["rule", "decision", "correction", "answer"]

READ_CHARS = 4000  # beyond this, a message is something that was pasted
MOST_CHARS = 400  # of a sentence; a longer one is a line of a log
LEAST_WORDS = 3
MOST_ANSWER_CHARS = 200  # a longer reply has moved on to something else

_CUES: dict[Kind, re.Pattern[str]] = {
    "rule": cues.RULE,
    "decision": cues.DECISION,
    "correction": cues.CORRECTION,
}
_OTHERS_LINE = re.compile(r"^(?: {4}|\t| *(?:>|//|/\*|\||\$ |\d+[→:]|<\w)).*", re.MULTILINE)
_HEADING = re.compile(r"^#{1,4} \S", re.MULTILINE)
_QUOTED = re.compile(r"`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”|(?<!\w)'[^'\n]*'(?!\w)")
_SENTENCE = re.compile(
    rf"(?:{_QUOTED.pattern}|\b(?:e\.g|i\.e|vs|etc)\.|[.!?]+(?=\S)|[^.!?。！？\n])+[.!?。！？]*"
)
_NAME = re.compile(r"\b(?!(?:the|and|you|for|with|that|this)\b)\w{3,}")
_BULLET = re.compile(r"^(?:[-*•]|\d{1,2}\))\s+")
_WORD = re.compile(r"[\u4e00-\u9fff]|[^\s\u4e00-\u9fff]+")
# As a mail quotes what it answers. Transcripts' readers write a filled-in form so, too.
_QUOTED_QUESTION = re.compile(r"^> (.+[?？])\W*\n+([^>\s].*)", re.MULTILINE)


class Saying(NamedTuple):
    kind: Kind
    text: str
    question: str | None = None  # that an answer is to


def sayings_in(message: str, reply_before: str = "") -> list[Saying]:
    """Lists what a user's message lays down. `reply_before` is what the agent had just said."""
    message = message[:READ_CHARS]
    answers = _answers(message, reply_before)
    if answers:
        return answers
    found = []
    for sentence in _own_sentences(message):
        kind = _kind_of(sentence)
        if kind:
            found.append(Saying(kind, sentence))
    return found


def _answers(message: str, reply_before: str) -> list[Saying]:
    quoted = _QUOTED_QUESTION.findall(message)
    if quoted:
        return [Saying("answer", answer.strip(), question) for question, answer in quoted]
    answer = message.strip()
    if len(answer) > MOST_ANSWER_CHARS or cues.NO_ANSWER.search(answer):
        return []
    closing = _sentences(reply_before.strip().rpartition("\n")[2])[-1:]
    return [Saying("answer", answer, each) for each in closing if _is_answer(answer, each)]


def _is_answer(reply: str, question: str) -> bool:
    """Tells whether a reply settles a question that offers a choice.

    A reply to "this or that?" must name one of them, or it may be about something else.
    """
    if not cues.CHOICE.search(question):
        return False
    if " or " not in question:
        return True
    return bool(set(_NAME.findall(reply.lower())) & set(_NAME.findall(question.lower())))


def _own_sentences(message: str) -> list[str]:
    """Leaves out code and quotations, and all from the first heading on, which was pasted."""
    prose = _OTHERS_LINE.sub("", without_fenced_code(message))
    return _sentences(_HEADING.split(prose, maxsplit=1)[0])


def _sentences(text: str) -> list[str]:
    return [_BULLET.sub("", sentence.strip()) for sentence in _SENTENCE.findall(text)]


def _kind_of(sentence: str) -> Kind | None:
    if len(sentence) > MOST_CHARS or len(_WORD.findall(sentence)) < LEAST_WORDS:
        return None
    unquoted = _QUOTED.sub("x", sentence).replace("**", "")
    if cues.DOUBT.search(unquoted):
        return None
    return next((kind for kind, cue in _CUES.items() if cue.search(unquoted)), None)
