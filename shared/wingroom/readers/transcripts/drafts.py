"""A message while its pieces are still being gathered."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from wingroom.api.conversations import Message, MessageRole
from wingroom.readers.transcripts.plans import TodoList, is_same_list
from wingroom.readers.transcripts.timestamps import normalise
from wingroom.readers.transcripts.tool_calls import ToolCall
from wingroom.text.encodings import tidy

PARENT_AGENT = "parent agent"  # the speaker of a subagent's task, which no person wrote
_INLINE_DATA = re.compile(r"(data:[\w.+/-]{1,80});base64,[A-Za-z\d+/=]{64,}")


@dataclass
class Draft:
    role: MessageRole
    line: int  # 0 for a row of a database
    line_end: int
    time: object = None
    pieces: list[str | ToolCall] = field(default_factory=list)
    id: str | None = None
    id_is_global: bool = False
    name: str | None = None

    @property
    def content(self) -> str:
        texts = (str(piece).strip("\r\n").rstrip() for piece in self.pieces)
        return tidy(_INLINE_DATA.sub(r"\1", "\n\n".join(filter(None, texts))))


def finish_session(drafts: list[Draft]) -> list[Message]:
    """Finishes a coding agent's messages, with its todo list below the calls that wrote it."""
    _write_todo_lists(drafts)
    return list(finish(drafts))


def _write_todo_lists(drafts: list[Draft]) -> None:
    """Puts each todo list below the call that wrote it.

    An agent writes its list again at every step, so a turn keeps only the last of each list.
    """
    todo_list = TodoList()
    previous: ToolCall | None = None
    for draft in drafts:
        if draft.role == "user" and any(isinstance(each, str) and each for each in draft.pieces):
            previous = None
        for call in draft.pieces:
            if not isinstance(call, ToolCall) or call.failure is not None:
                continue
            call.steps = todo_list.after(call.name, call.arguments)
            if call.steps is None:
                continue
            if previous and is_same_list(previous.steps or [], call.steps):
                previous.steps = None
            previous = call


def finish(drafts: Iterable[Draft]) -> Iterator[Message]:
    """Drop what is empty or written twice. Different texts under one id are both kept."""
    seen: dict[str, set[str]] = {}
    for draft in drafts:
        if not (content := draft.content):
            continue
        if identity := draft.id:
            texts = seen.setdefault(identity, set())
            if content in texts:
                continue
            if texts:
                identity += f"#{fingerprint(content)}"
            texts.add(content)
        yield Message(
            role=draft.role,
            content=content,
            timestamp=normalise(draft.time),
            name=draft.name,
            id=identity,
            id_is_global=draft.id_is_global and identity is not None,
            line=draft.line or None,
            line_end=draft.line_end or None,
        )


def fingerprint(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
