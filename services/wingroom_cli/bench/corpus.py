"""What every data set is read into: the sources of one wing, and the questions put to it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from wingroom.api.conversations import MessageRole
from wingroom.api.drawers import Drawer
from wingroom.identity import digest

_LETTERS = str.maketrans("0123456789", "bcfghjkmnp")


@dataclass(frozen=True)
class Question:
    """A benchmark's question.

    `gold` holds the labels of what answers it. `asked_at` is the moment of asking.
    """

    id: str
    type: str
    text: str
    gold: frozenset[str]
    asked_at: datetime | None = None


@dataclass(frozen=True)
class Turn:
    """A label is what a hit on this counts as. No label ever reaches the palace."""

    label: str
    role: MessageRole
    text: str
    name: str | None = None


@dataclass(frozen=True)
class Session:
    time: datetime
    turns: Sequence[Turn]

    def as_log(self) -> str:
        """Writes it as a plain message log, in which a turn's line is its number."""
        time = self.time.isoformat()
        messages = (
            {"role": turn.role, "name": turn.name, "timestamp": time, "content": turn.text}
            for turn in self.turns
        )
        return "".join(f"{json.dumps(message)}\n" for message in messages)


@dataclass(frozen=True)
class Document:
    label: str
    text: str
    suffix: str


@dataclass(frozen=True)
class Exam:
    """All that asking and scoring need of a corpus, so that its text need not stay in memory."""

    wing: str
    questions: Sequence[Question]
    labels: Mapping[tuple[str | None, int | None], str]  # by path, and a message's line
    drawers_per_item: int

    def ranking(self, question: Question, hits: Iterable[Drawer]) -> list[str]:
        """What the hits count as, each in the place of its first hit."""
        return list(dict.fromkeys(map(self._label, hits)))

    def _label(self, hit: Drawer) -> str:
        line = hit.line_start if hit.kind == "conversation" else None
        if hit.wing == self.wing:
            return self.labels[hit.source_file, line]
        return f"{hit.wing}/{hit.source_file}:{line}"  # a miss, in a search over several wings


@dataclass(frozen=True)
class Corpus:
    """The texts that one wing is filled with, and the questions asked of them.

    `drawers_per_item` is about how many hits it takes to meet one more label.
    """

    name: str
    questions: Sequence[Question]
    sessions: Sequence[Session] = ()
    documents: Sequence[Document] = ()
    rooms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    drawers_per_item: int = 1

    @cached_property
    def wing(self) -> str:
        """Named after all that it holds, so that nothing left by another run can be in it."""
        held = digest(
            *(session.as_log() for session in self.sessions),
            *(json.dumps((document.suffix, document.text)) for document in self.documents),
            json.dumps(self.rooms),
        )
        return f"{self.name}-{held[:16]}"

    def exam(self) -> Exam:
        labels: dict[tuple[str | None, int | None], str] = {
            (document_path(place, document), None): document.label
            for place, document in enumerate(self.documents)
        }
        for place, session in enumerate(self.sessions):
            path = f"{ARCHIVE}!{neutral_name(place)}"
            labels |= {(path, line): turn.label for line, turn in enumerate(session.turns, 1)}
        return Exam(self.wing, self.questions, labels, self.drawers_per_item)


ARCHIVE = "qxz"  # a wing's sessions are sent as the members of one export


def neutral_name(place: int) -> str:
    """Paths are searched too, so this has no word or number that a question could share."""
    return f"qx{str(place).translate(_LETTERS)}"


def document_path(place: int, document: Document) -> str:
    return neutral_name(place) + document.suffix
