"""What reading a transcript gives: conversations, and what was passed over on the way."""

import errno
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from wingroom.api.conversations import Message

LOOKALIKE = "looks like a conversation, but is damaged or in no known format"
# Aider writes these into the project itself, as prose that only the name tells from a document.
AIDER_HISTORIES = {".aider.chat.history.md", ".aider.input.history", ".aider.llm.history"}
DATABASE_NAME = re.compile(r"opencode(-[\w.-]+)?\.db")  # one for each of its release channels


class BrokenZipError(OSError):
    """A zip file lacks its list of members, as when its download stopped early."""

    def __init__(self) -> None:
        super().__init__(errno.EINVAL, "a zip file that is cut short or corrupt; download it again")


@dataclass(frozen=True, kw_only=True)
class Conversation:
    """A conversation, as a reader found it.

    `messages` may be lazy: consume it once, before asking for the next conversation.
    """

    harness: str | None = None
    id: str | None = None
    member: str | None = None  # its path inside an archive
    title: str | None = None
    cwd: str | None = None
    version: int = 1  # of its reader; a higher one may read the same file differently
    messages: Iterable[Message] = ()
    branch: str | None = None  # the git branch that it was last on
    parent_id: str | None = None  # of the conversation that started it, if it is a subagent's


class Problem(NamedTuple):
    member: str | None
    line: int | None
    reason: str  # never quotes the file, which may hold secrets


@dataclass
class Findings:
    """Complete once every conversation and its messages have been consumed."""

    unknown: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)
