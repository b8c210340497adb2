"""Reading what the partner agent is saying now, from its transcript. Nothing is stored."""

import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

from wingroom.api.base import Result
from wingroom.api.conversations import Message
from wingroom.api.handoffs import Agent
from wingroom.coding_agents.registry import TRANSCRIPTS
from wingroom.errors import BadInputError
from wingroom.readers.checkout.repository import enclosing_tree
from wingroom.readers.transcripts import Findings, read_transcript
from wingroom.text.cleanup import cleaned_text
from wingroom.text.encodings import storable
from wingroom.text.size import clipped
from wingroom.times import now, parse_optional_time

ACTIVE = timedelta(minutes=30)
MESSAGE_TOKENS = 400  # enough for the gist; one pasted log must not fill the reader's context
_HEAD_BYTES = 64 * 1024
_CWD = re.compile(rb'"cwd":\s*("(?:[^"\\]|\\.)*")')


class Said(Result, frozen=True):
    role: str
    at: datetime | None
    text: str


class Peek(Result, frozen=True):
    """The end of another agent's conversation.

    `truncated` means that earlier messages were left out, or that a long one was cut.
    """

    partner_tool: Agent
    session_path: str | None
    session_mtime: datetime | None
    partner_active: bool
    messages: list[Said]
    truncated: bool


def peek(partner: Agent, folder: Path, limit: int, since: datetime | None = None) -> Peek:
    """Read the end of the partner's newest conversation in the repository around `folder`."""
    repository = enclosing_tree(folder.resolve()).root.location
    is_ours = cache(lambda cwd: _repository_at(cwd) == repository)
    for changed, file in _newest_first(partner):
        with suppress(OSError):  # its tool has just deleted it
            messages = _messages(file, is_ours)
            if messages is not None:
                latest, truncated = _latest(messages, limit, since)
                is_active = now() - changed <= ACTIVE
                return Peek(partner, storable(str(file)), changed, is_active, latest, truncated)
    return Peek(partner, None, None, partner_active=False, messages=[], truncated=False)


def _newest_first(partner: Agent) -> list[tuple[datetime, Path]]:
    """List the partner's session files, each with the time that it last changed."""
    if partner not in TRANSCRIPTS:
        return []
    dated = []
    for file in TRANSCRIPTS[partner].sessions():
        if file.is_file():
            with suppress(OSError):
                dated.append((datetime.fromtimestamp(file.stat().st_mtime, UTC), file))
    return sorted(dated, reverse=True)


def _messages(file: Path, is_ours: Callable[[str], bool]) -> list[Message] | None:
    """Read a transcript's messages, or give None if it is another repository's."""
    # Most transcripts are other projects', and their heads say so without a whole reading.
    with file.open("rb") as opened, suppress(ValueError):
        cwd = _CWD.search(opened.read(_HEAD_BYTES))
        if cwd and not is_ours(json.loads(cwd[1])):
            return None
    for conversation in read_transcript(file, Findings()) or ():
        if conversation.parent_id:  # the partner is who started it
            return None
        if conversation.cwd and is_ours(conversation.cwd):
            return list(conversation.messages)
    return None


def _repository_at(cwd: str) -> str | None:
    with suppress(OSError, ValueError):
        if Path(cwd).is_absolute() and Path(cwd).is_dir():
            return enclosing_tree(Path(cwd).resolve()).root.location
    return None


def _latest(
    messages: Iterable[Message], limit: int, since: datetime | None
) -> tuple[list[Said], bool]:
    """Take the last messages, redacted and clipped, and say whether anything was left out."""
    said = [Said(message.role, _time_of(message), message.content) for message in messages]
    said = [each for each in said if since is None or (each.at and each.at > since)]
    truncated = len(said) > limit
    latest = []
    for each in said[-limit:]:
        whole = cleaned_text(each.text).text  # first: a cut could split a secret
        text = clipped(whole, MESSAGE_TOKENS)
        if text != whole:
            truncated = True
        latest.append(Said(each.role, each.at, text))
    return latest, truncated


def _time_of(message: Message) -> datetime | None:
    with suppress(BadInputError):
        return parse_optional_time(message.timestamp, "a message's time")
    return None
