"""Cursor's agent transcripts. They hold no ids and no tool results, and only prompts have times."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from wingroom.readers.transcripts.conversation import Conversation
from wingroom.readers.transcripts.documents import Document
from wingroom.readers.transcripts.drafts import PARENT_AGENT, Draft, fingerprint, finish_session
from wingroom.readers.transcripts.fields import Fields, as_label
from wingroom.readers.transcripts.injected import Wrappers
from wingroom.readers.transcripts.records import records
from wingroom.readers.transcripts.tool_calls import ToolCall
from wingroom.text.encodings import storable

VERSION = 1

_FOLDER = "agent-transcripts"
_QUERY = Wrappers("user_query")
_INJECTED = Wrappers(
    *("timestamp", "user_info", "system_reminder", "system_notification", "git_status", "rules"),
    *("attached_files", "open_and_recently_viewed_files", "agent_skills", "hooks_context"),
)
_FOLLOW_UP = (
    "Briefly inform the user about the task result",
    "The beginning of the above subagent",
)
_TIME = re.compile(r"<timestamp>([^<(]{1,80}) \(UTC(?:([+-])(\d\d?)(:\d\d)?)?\)</timestamp>")
_HIDDEN_REASONING = re.compile(r"(?:\A|\n\n)\[REDACTED\]\s*\Z")


def recognises(head: Sequence[Fields]) -> bool:
    return any(
        fields.text("role") in ("user", "assistant")
        and "type" not in fields
        and isinstance(fields.child("message").get("content"), list)
        for fields in head
    )


def read(document: Document) -> Iterator[Conversation]:
    """Reads a Cursor transcript.

    Its path is `SLUG/agent-transcripts/ID/ID.jsonl`, or `…/ID/subagents/ID.jsonl`.
    """
    path = document.path
    parent = as_label(path.parent.parent.name) if path.parent.name == "subagents" else None
    project = next((each.parent for each in path.parents if each.name == _FOLDER), None)
    if messages := finish_session(list(_drafts(document, is_subagents=parent is not None))):
        yield Conversation(
            harness="cursor",
            id=as_label(path.name.partition(".")[0]) if project else None,
            cwd=_workspace(Path(path.anchor or "/"), _slug(project.name)) if project else None,
            version=VERSION,
            messages=messages,
            parent_id=parent,
        )


def _drafts(document: Document, *, is_subagents: bool) -> Iterator[Draft]:
    """Reads the messages.

    A message is known by its record, and by how often the same came before it.
    """
    time = None
    repeats: Counter[str] = Counter()
    for fields, line, line_end, _ in records(document):
        role, message = fields.text("role"), fields.child("message")
        if role == "user":
            text = message.prose("content")
            time = _time_in(text) or time
            draft = Draft("user", line, line_end, time, [_typed(text)])
            if is_subagents:
                draft.role, draft.name = "assistant", PARENT_AGENT
        elif role == "assistant":
            draft = Draft("assistant", line, line_end, time, list(_reply(message)))
        else:
            if fields.text("type") != "turn_ended":
                document.pass_over(role or fields.text("type"))
            continue
        key = fingerprint(f"{role}{message}")
        repeats[key] += 1
        draft.id = f"{key}:{repeats[key]}"
        yield draft


def _typed(text: str) -> str:
    queries = [span.text for span in _QUERY.spans(text)] or [_INJECTED.strip(text)]
    return "\n\n".join(query for query in queries if not query.startswith(_FOLLOW_UP))


def _time_in(prompt: str) -> str | None:
    """Respells `Friday, May 8, 2026, 4:16 PM (UTC+5:30)` as `timestamps` reads it."""
    found = _TIME.search(prompt)
    if found is None:
        return None
    local, sign, hours, minutes = found.groups()
    return f"{local} {sign or '+'}{int(hours or 0):02}{minutes or ':00'}"


def _reply(message: Fields) -> Iterator[str | ToolCall]:
    for block in message.parts("content"):
        name, given = block.text("name"), block.child("input")
        if block.text("type") == "text":
            yield _HIDDEN_REASONING.sub("", block.text("text"))
        elif given.text("toolName"):  # every MCP tool is called through one of Cursor's own
            name = f"mcp__{given.text('server', 'namespace')}__{given.text('toolName')}"
            yield ToolCall.of(name, given.get("arguments"))
        elif block.text("type") in ("tool_use", "tool_call"):
            yield ToolCall.of(name, block.get("input"))


def _workspace(folder: Path, slug: str) -> str | None:
    """Finds the folder whose path gives this slug. Cursor records the workspace nowhere else."""
    slug = slug.removeprefix(f"{_slug(folder.drive)}-") if folder == folder.parent else slug
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in sorted(entries, key=lambda each: each.name.startswith(".")):
            name = _slug(entry.name)
            if name == slug and entry.is_dir():
                return storable(entry.path)
            if name and slug.startswith(f"{name}-"):
                found = _workspace(Path(entry.path), slug.removeprefix(f"{name}-"))
                if found:
                    return found
    return None


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")
