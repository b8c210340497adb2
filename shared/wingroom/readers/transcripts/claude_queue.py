"""The prompts that a person types while Claude Code is busy."""

import re
from dataclasses import dataclass

from wingroom.readers.transcripts.fields import Fields
from wingroom.readers.transcripts.records import Record

_COMMAND = re.compile(r"/[\w:-]+")  # such as `/exit`, which is for the harness


@dataclass
class _Queued:
    record: Record
    text: str
    is_delivered: bool = False


class PromptQueue:
    """Finds the queued prompts of which the queue's own log is the only record.

    One that is dequeued starts a turn, and is recorded as a message. One that is removed was given
    to the agent in mid-turn, and only some versions record that, as an attachment.
    """

    def __init__(self) -> None:
        self._waiting: list[_Queued] = []
        self._removed: list[_Queued] = []

    def apply(self, record: Record) -> None:
        operation, text = record.fields.text("operation"), record.fields.prose("content").strip()
        if operation == "enqueue":
            self._waiting.append(_Queued(record, text))
        elif operation == "popAll":  # the person took them back to edit them
            self._waiting.clear()
        elif self._waiting:
            place = next((n for n, each in enumerate(self._waiting) if each.text == text), 0)
            taken = self._waiting.pop(place)
            if operation == "remove" and not _COMMAND.fullmatch(taken.text):
                self._removed.append(taken)

    def note_delivery(self, blocks: list[Fields]) -> None:
        """Notes that a message or an attachment holds this prompt."""
        text = Fields(content=blocks).prose("content").strip()
        for queued in self._removed + self._waiting:
            if not queued.is_delivered and queued.text == text:
                queued.is_delivered = True
                return

    def take_absorbed(self) -> list[Record]:
        """Takes the prompts that left the queue without being delivered.

        Call it at each reply: by then, any other record of a removed prompt has been written.
        """
        removed, self._removed = self._removed, []
        return [queued.record for queued in removed if not queued.is_delivered]
