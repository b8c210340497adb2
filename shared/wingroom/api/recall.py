"""Waking up, AAAK, diaries and the recall log."""

from datetime import datetime
from typing import Literal

from wingroom.api.base import Request, Result

WAKE_TOKENS = 800
ROOM_TOKENS = 400

WakeFormat = Literal["plain", "aaak", "protocol"]


class WakeUp(Result, frozen=True):
    """The text that a conversation starts with.

    `tokens` is an estimate, and `drawer_ids` are those that the text quotes.
    """

    text: str
    tokens: int
    drawer_ids: list[str] = []


class Guide(Result, frozen=True):
    """What an agent is told about using the memory."""

    memory_protocol: str
    aaak_spec: str


class CompressRequest(Request, frozen=True):
    """A text to write in AAAK."""

    text: str
    """The text."""


class Compressed(Result, frozen=True):
    aaak: str


class DiaryWrite(Request, frozen=True):
    """An entry for an agent's diary."""

    agent: str
    """The name of the agent whose diary it is."""
    content: str
    """The entry, which may start with OBSERVATION, LESSON or PATTERN."""


class DiaryEntry(Result, frozen=True):
    """An entry of an agent's diary.

    `prefix` is OBSERVATION, LESSON or PATTERN, if the entry starts with one.
    """

    drawer_id: str
    agent: str
    content: str
    prefix: str | None
    timestamp: datetime | None


class Diarist(Result, frozen=True):
    agent: str
    drawer_count: int


class Recall(Result, frozen=True):
    """One search. `count` includes private hits, whose ids only their searcher sees."""

    id: int
    at: datetime
    author: str
    query: str
    wing: str | None
    count: int
    drawer_ids: list[str]
