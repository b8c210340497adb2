"""Making messages fit to be stored. The client does this, and the gateway does it again."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from wingroom.api.conversations import Mark, Message
from wingroom.identity import digest
from wingroom.text.embedded_data import MARK, without_data_or_secrets
from wingroom.text.encodings import tidy
from wingroom.text.private import count_private, drop_at_every_tag, drop_private
from wingroom.text.redaction import redact
from wingroom.times import parse_time

# Raise it when the same message would be stored differently, and sweeps read every file again.
PREPARATION_VERSION = 3

_HALF = 16


class Cleaned(NamedTuple):
    """A message that is fit to be stored, or None if nothing is left of it, and what it lost."""

    message: Message | None
    secrets: int
    private_passages: int


def clean_messages(messages: Iterable[Message]) -> Iterator[Cleaned]:
    """Each message without secrets or private text, with an id and its time in one spelling.

    One with no id of its own is known by what it says, and by how often that was said before.
    """
    said: Counter[str] = Counter()
    for message in messages:
        written = tidy(message.content)
        public = drop_private(written)
        content, secrets = without_data_or_secrets(public)
        private_passages = count_private(written)
        if not content.strip():
            yield Cleaned(None, secrets, private_passages)
            continue
        time = message.timestamp and parse_time(message.timestamp, "a message's time").isoformat()
        id_ = message.id
        if id_ is None:
            # A copy that was stored with its embedded data, or cut short at a mention of the tag,
            # has this id, and is replaced.
            cut = drop_at_every_tag(written)
            known_by = content if cut == public and MARK not in content else redact(cut).text
            words = digest(message.role, message.name or "", time or "", known_by)
            said[words] += 1
            id_ = f"{words}-{said[words]}"
        clean = replace(message, content=content, timestamp=time or None, id=id_)
        yield Cleaned(clean, secrets, private_passages)


def prepared(messages: Iterable[Message]) -> Iterator[tuple[Message, int]]:
    """The messages of which something is left once cleaned, each with its count of secrets."""
    for cleaned in clean_messages(messages):
        if cleaned.message:
            yield cleaned.message, cleaned.secrets


def mark_of(message: Message, source_file: str, room: str | None) -> Mark:
    """Makes the mark by which the gateway knows a message.

    Its digest changes exactly when the message has to be stored again.
    """
    facts = (
        message.role,
        message.name,
        message.timestamp,
        message.line,
        message.line_end,
        message.turn,
    )
    whole = digest(message.content, source_file, room or "", *map(str, facts))
    halves = digest(message.content)[:_HALF] + whole[_HALF:]
    return Mark(message.id or "", message.id_is_global, halves)


def say_the_same(one_digest: str, other_digest: str) -> bool:
    """A digest's first half covers the text alone, wherever it stands."""
    return one_digest[:_HALF] == other_digest[:_HALF]
