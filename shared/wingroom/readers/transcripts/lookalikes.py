"""Telling JSON that holds a conversation in no known format from a project's ordinary JSON."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from wingroom.readers.transcripts.conversation import AIDER_HISTORIES, Findings
from wingroom.readers.transcripts.documents import Document
from wingroom.readers.transcripts.fields import Fields
from wingroom.readers.transcripts.records import records

SAMPLED = 50  # records of a document, and items of a list
# Levels of objects and lists above the messages. More would reach an API schema's examples.
DEPTH = 4

_PEOPLE = {"user", "human"}
_AGENTS = {"assistant", "ai", "model", "bot", "agent", "gpt", "gemini", "claude", "copilot"}
_SPEAKER_KEYS = ("role", "sender", "author", "speaker", "from", "type", "kind", "source", "who")
_TEXT_KEYS = {"content", "parts", "text", "message", "value", "body", "msg", "utterance"}
_TEXT_KEYS |= {"said", "says", "say", "speech", "reply"}
_WRAPPERS = ("message", "data", "info", "payload", "author", "kwargs")
_EXCHANGES = (
    {"prompt", "response"},
    {"user", "assistant"},
    {"human", "assistant"},
    {"human", "ai"},
)
_SENDER_KEYS = {"from", "sender", "sender_name", "author", "creator"}
_TIME_KEYS = {"date", "timestamp", "timestamp_ms", "created_date", "createdDateTime"}
_SCHEMA_KEYS = {"$schema", "openapi", "swagger", "asyncapi"}
_LOG_KEYS = {"level", "severity", "levelname"}

# One comment or code fence may come first. More would take in prose that quotes a message.
_OPENS_AS_JSON = re.compile(r'(?:(?://|#|```).*\n)?[\[\s]*\{\s*"')
# A document is parsed only if its start has one of these, which most data files lack.
_HINT = re.compile(
    rf'"(?:{"|".join(_PEOPLE | _AGENTS)}|prompt|messages|chat_messages|mapping|ts'
    r'|responderUsername)(?:[._]?message)?"',
    re.IGNORECASE,
)
_BROKEN_MESSAGE = re.compile(
    r'"(?:role|sender)"\s*:\s*"(?:user|human|assistant)"|"chat_messages"\s*:\s*\['
    r'|"mapping"\s*:\s*\{\s*"[^"]*"\s*:\s*\{\s*"(?:id|message|parent)"'
    r'|"parentUuid"|"ts"\s*:\s*"\d{10}\.\d{6}"'
)
_SCHEMA = re.compile(r'"(?:\$schema|openapi|swagger|asyncapi)"\s*:')


def resembles_conversation(document: Document) -> bool:
    if document.path.name in AIDER_HISTORIES:
        return True
    document = document.reporting_to(Findings())
    start = next(document.text(), "").lstrip("\ufeff\0 \t\n")
    if not _OPENS_AS_JSON.match(start) or not _HINT.search(start):
        return False
    head = [record.fields for record in islice(records(document, patience=SAMPLED), SAMPLED)]
    if not head:  # the very first record is broken, so only its spelling is left to go by
        return bool(_BROKEN_MESSAGE.search(start)) and not _SCHEMA.search(start)
    if head[0].keys() & _SCHEMA_KEYS:
        return False
    if "responderUsername" in head[0]:  # Copilot Chat, whose turns name no speaker
        return True
    if {"ts", "say"} <= head[0].keys() and head[0].text("type") == "say":  # nor do Cline's
        return True
    is_log = len(head) > 1 or start.startswith("[")
    if _has_turns(head) or (is_log and _has_exchanges(head)):
        return True
    return any(
        _has_turns(items) or _has_exchanges(items) or (key == "messages" and _has_posts(items))
        for fields in head
        for key, items in _lists(fields, DEPTH)
    )


def _lists(fields: Fields, depth: int) -> Iterator[tuple[str, list[Fields]]]:
    """The lists of objects in an object, at some depth, each with its key."""
    if depth <= 0:
        return
    for key, value in islice(fields.items(), SAMPLED):
        if isinstance(value, dict):
            yield from _lists(Fields(value), depth - 1)
        elif isinstance(value, list):
            items = [Fields(item) for item in value[:SAMPLED] if isinstance(item, dict)]
            yield key, items
            for item in items:
                yield from _lists(item, depth - 2)


def _has_turns(items: Sequence[Fields]) -> bool:
    """Whether one item is plainly a chat message, or a person and an agent both say something."""
    speakers = set()
    for item in items:
        layers = [item, *(item.child(key) for key in _WRAPPERS)]
        keys = {key for layer in layers for key in layer}
        if keys & _LOG_KEYS or not keys & _TEXT_KEYS:
            continue
        roles = {layer.text("role").lower() for layer in layers}
        if roles & {*_PEOPLE, "assistant"} and keys & {"content", "parts"}:
            return True
        for layer in layers:
            speakers |= {_speaker(layer.text(key)) for key in _SPEAKER_KEYS}
    return bool(speakers & _PEOPLE and speakers & _AGENTS)


def _speaker(label: str) -> str:
    """Gives the speaker in a label: `user`, for `User`, `user.message` or `user_message`."""
    return label.lower().removesuffix("message").rstrip("._")


def _has_exchanges(items: Sequence[Fields]) -> bool:
    """Whether an item holds both what was asked and what was answered."""
    return any(all(map(item.text, keys)) for item in items for keys in _EXCHANGES)


def _has_posts(items: Sequence[Fields]) -> bool:
    """Whether people write to each other, as in the export of a messenger."""
    return any(
        item.keys() & _SENDER_KEYS and item.keys() & _TIME_KEYS and item.keys() & _TEXT_KEYS
        for item in items
    )
