"""Codex CLI rollouts, with or without the envelope."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from wingroom.api.conversations import MessageRole
from wingroom.readers.transcripts.codex_prompts import (
    METADATA,
    attribute,
    payload_in,
    summary_in,
    typed,
    typed_parts,
)
from wingroom.readers.transcripts.codex_scripts import Script, call_that_ran
from wingroom.readers.transcripts.conversation import Conversation
from wingroom.readers.transcripts.documents import Document
from wingroom.readers.transcripts.drafts import Draft, fingerprint, finish_session
from wingroom.readers.transcripts.fields import Fields
from wingroom.readers.transcripts.outcomes import answer_to
from wingroom.readers.transcripts.records import Record, records
from wingroom.readers.transcripts.tool_calls import ToolCall, unwrap
from wingroom.text.encodings import storable

VERSION = 2

_ENVELOPES = {"session_meta", "turn_context", "response_item", "event_msg", "compacted"}
_BOOKKEEPING = {
    *("world_state", "inter_agent_communication_metadata", "reasoning", "ghost_snapshot"),
    *("token_usage_record", "additional_tools", "compaction"),
}
_EVENT_ROLES: dict[str, MessageRole] = {
    "user_message": "user",
    "UserMessage": "user",
    "agent_message": "assistant",
    "AgentMessage": "assistant",
}
_EXIT = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d{1,9})$", re.MULTILINE)
_UUID_CHARS = 32  # a shorter id is a counter, which other sessions use too


def recognises(head: Sequence[Fields]) -> bool:
    if any(fields.text("type") in _ENVELOPES and fields.child("payload") for fields in head):
        return True
    first = head[0]
    bare = any("record_type" in f or (f.text("type") == "message" and "role" in f) for f in head)
    return _is_bare_header(first) and (bare or (len(head) == 1 and "instructions" in first))


def _is_bare_header(fields: Fields) -> bool:
    return {"id", "timestamp"} <= fields.keys() <= {"id", "timestamp", "instructions", "git", "cwd"}


def read(document: Document) -> Iterator[Conversation]:
    rollout = _Rollout(document)
    for record in records(document):
        rollout.add(record)
    if messages := finish_session(rollout.drafts()):
        yield Conversation(
            harness="codex",
            id=rollout.header.label("id"),
            title=rollout.title,
            cwd=storable(rollout.cwd) or None,
            version=VERSION,
            messages=messages,
            branch=rollout.header.child("git").label("branch"),
            parent_id=_parent_of(rollout.header),
        )


class _Rollout:
    def __init__(self, document: Document) -> None:
        self.header = Fields()
        self.title: str | None = None
        self.cwd = ""
        self._document = document
        self._items: list[Draft] = []
        self._events: list[Draft] = []
        self._has_message_items = False
        self._calls: dict[str, ToolCall] = {}
        self._scripts: dict[str, tuple[Script, Draft]] = {}
        self._repeats: Counter[tuple[bool, str]] = Counter()
        self._scope = ""  # the latest turn or session id, which a fork's copy keeps

    def drafts(self) -> list[Draft]:
        """Events repeat the messages, so they count only where there is nothing else."""
        for script, draft in self._scripts.values():
            draft.pieces = list(script.calls)
        events = [] if self._has_message_items else self._events
        return sorted(self._items + events, key=lambda draft: draft.line)

    def add(self, record: Record) -> None:
        fields = record.fields
        kind, payload = fields.text("type"), fields.child("payload")
        self._enter(payload.label("turn_id") or payload.child(METADATA).label("turn_id"))
        if kind == "session_meta" or _is_bare_header(fields):
            self._add_header(payload or fields)
        elif self._is_inherited(fields):
            return
        elif kind == "turn_context":
            self.cwd = self.cwd or payload.text("cwd")
        elif kind == "event_msg":
            self._add_event(record, payload)
        elif kind == "compacted":
            draft = self._draft("compaction", record, payload.text("message"))
            draft.pieces = [summary_in(payload.text("message"))]
            self._items.append(draft)
        elif kind == "response_item":
            self._add_item(record, payload)
        elif "record_type" not in fields:
            self._add_item(record, fields)

    def _add_header(self, header: Fields) -> None:
        """A second header opens a copy of the session that this one was forked from."""
        self.header = self.header or header
        self.cwd = self.cwd or header.text("cwd")
        self._enter(header.label("id"))

    def _is_inherited(self, fields: Fields) -> bool:
        """Whether a record is of the history that a subagent was given, which is its parent's."""
        start, ordinal = self.header.get("subagent_history_start_ordinal"), fields.get("ordinal")
        if isinstance(start, int) and isinstance(ordinal, int):
            return ordinal < start
        return bool(fields.child("metadata").get("inherited_user_message"))

    def _enter(self, scope: str | None) -> None:
        if scope and len(scope) >= _UUID_CHARS:
            self._scope = scope

    def _add_event(self, record: Record, event: Fields) -> None:
        if event.text("type") == "thread_name_updated":
            self.title = event.label("thread_name")
        event = event.child("item") if event.text("type") == "item_completed" else event
        if role := _EVENT_ROLES.get(event.text("type")):
            text = event.text("message") or event.prose("content")
            text = typed(text) if role == "user" else text
            self._events.append(self._draft(role, record, text, is_event=True))
        elif event.text("source") != "user_shell" and (ran := call_that_ran(event)):
            self._add_outcome(event.text("call_id", "id"), ran)

    def _add_outcome(self, call_id: str, ran: ToolCall) -> None:
        """Gives a call its outcome.

        What ran without a call of its own was run by the latest script.
        """
        if call := self._calls.get(call_id):
            call.failure, call.commits = call.failure or ran.failure, ran.commits
        elif self._scripts:
            script, _ = next(reversed(self._scripts.values()))
            script.saw(ran)

    def _add_item(self, record: Record, item: Fields) -> None:
        kind = item.text("type")
        if not kind and "role" in item:
            kind = "message"
        if kind == "message":
            self._add_message(record, item)
        elif kind == "agent_message":
            draft = self._draft("assistant", record, item.prose("content"))
            draft.name, draft.pieces = item.label("author"), [payload_in(item.prose("content"))]
            self._items.append(draft)
        elif kind.endswith("_call"):
            self._add_call(record, item)
        elif kind.endswith("_output"):
            self._add_output(record, item)
        elif kind not in _BOOKKEEPING:
            self._document.pass_over(kind)

    def _add_call(self, record: Record, item: Fields) -> None:
        given = (item.get(key) for key in ("arguments", "input", "action", "summary"))
        name = item.text("name") or item.text("type").removesuffix("_call")
        call = ToolCall.of(name, next(filter(None, given), ""))
        draft = self._draft("assistant", record, call.line)
        draft.pieces = [call]
        self._items.append(draft)
        if name == "exec" and not call.arguments:
            self._scripts[item.text("call_id")] = Script(item.text("input")), draft
        else:
            self._calls[item.text("call_id")] = call

    def _add_output(self, record: Record, item: Fields) -> None:
        call_id = item.text("call_id")
        if call_id in self._scripts:
            script, _ = self._scripts[call_id]
            script.settle(item.parts("output"))
        elif call := self._calls.get(call_id):
            output = unwrap(item.get("output"))
            result = Fields(output) if isinstance(output, dict) else Fields()
            if failure := _failure(item):
                call.fail(failure)
            elif call.name == "request_user_input":
                for answer in _answers(call.arguments, result):
                    self._items.append(self._draft("user", record, answer))
            elif not call.commits:
                call.succeed(result.text("output") or item.prose("output"))

    def _add_message(self, record: Record, item: Fields) -> None:
        if record.fields.child("metadata").get("compaction_output"):
            return  # the record of the compaction repeats it
        if item.text("role") == "assistant":
            draft = self._draft("assistant", record, item.prose("content"))
        elif item.text("role") == "user":
            if not self.cwd and (cwd := re.search("<cwd>([^<]+)</cwd>", item.prose("content"))):
                self.cwd = cwd[1]
            draft = self._draft("user", record, "\n\n".join(filter(None, typed_parts(item))))
        else:
            return
        self._has_message_items |= bool(draft.content)
        self._items.append(draft)

    def _draft(
        self, role: MessageRole, record: Record, text: str, *, is_event: bool = False
    ) -> Draft:
        """Starts a message, with an id that a fork's copy shares.

        A fork's copy has new times and often no ids, but the same turn and the same text.
        """
        draft = Draft(role, record.line, record.line_end, record.fields.get("timestamp"), [text])
        if self._scope:
            key = f"{self._scope}:{fingerprint(role + draft.content)}"
            self._repeats[is_event, key] += 1
            draft.id, draft.id_is_global = f"{key}:{self._repeats[is_event, key]}", True
        if role == "user":
            attribute(draft, is_subagents=_is_subagent(self.header))
        return draft


def _is_subagent(header: Fields) -> bool:
    return "subagent" in header.child("source") or header.text("thread_source") == "subagent"


def _parent_of(header: Fields) -> str | None:
    """An old subagent that records no parent names itself, to be known as a subagent still."""
    if not _is_subagent(header):
        return None
    spawn = header.child("source").child("subagent").child("thread_spawn")
    return spawn.label("parent_thread_id") or header.label("parent_thread_id", "session_id", "id")


def _answers(asked: Fields, result: Fields) -> Iterator[str]:
    questions = {each.text("id"): each.text("question") for each in asked.parts("questions")}
    answers = result.child("answers")
    for question_id in answers:
        choices = [part.text("text") for part in answers.child(question_id).parts("answers")]
        choices = [choice.removeprefix("user_note: ") for choice in choices]
        yield answer_to(questions.get(question_id, ""), choices)


def _failure(item: Fields) -> str | None:
    """The output of a call that failed. Each version of Codex says so in its own way."""
    output = unwrap(item.get("output"))
    if isinstance(output, dict) and "text" not in output:
        result = Fields(output)
        code = result.child("metadata").get("exit_code")
        failed = result.get("success") is False or (isinstance(code, int) and code != 0)
        return (result.text("output", "content") or "no output") if failed else None
    header, _, body = item.prose("output").partition("\nOutput:")
    if status := _EXIT.search(header[:500]):
        return f"exit code {status[1]}\n{body}" if int(status[1]) else None
    return header if header.startswith(("apply_patch verification failed", "failed ")) else None
