"""Claude Code sessions and their subagents."""

import re
from collections.abc import Iterator, Sequence

from wingroom.api.conversations import MessageRole
from wingroom.readers.transcripts.claude_prompts import INJECTED, read_prompt, summary_in
from wingroom.readers.transcripts.claude_queue import PromptQueue
from wingroom.readers.transcripts.conversation import Conversation
from wingroom.readers.transcripts.documents import Document
from wingroom.readers.transcripts.drafts import Draft, fingerprint, finish_session
from wingroom.readers.transcripts.fields import Fields, as_label
from wingroom.readers.transcripts.outcomes import answer_to
from wingroom.readers.transcripts.plans import plan_with_steps
from wingroom.readers.transcripts.records import Record, records
from wingroom.readers.transcripts.tool_calls import ToolCall
from wingroom.text.encodings import storable

VERSION = 2

_BOOKKEEPING = {
    *("summary", "system", "attachment", "progress", "file-history-snapshot", "queue-operation"),
    *("permission-mode", "last-prompt", "custom-title", "ai-title", "pr-link", "agent-name"),
    *("mode", "worktree-state", "atis-latch", "cost-state", "tools-used", "call-started"),
    *("api-request", "api-request-blob", "api-request-shape", "api-request-route"),
}
_OWN_KEYS = {"sessionId", "leafUuid", "parentUuid", "isSnapshotUpdate"}
# What a person types when refusing a tool, or answering its question, is stored as its result.
_REFUSAL = re.compile(r"The user doesn't want to .{0,400}?the user said:\s*(.+)", re.DOTALL)
_ANSWERED = re.compile(r"User has answered your question|Your questions have been answered")
_EARLY_ANSWER = re.compile(r'^- "(.+)"\n  Answer: (.+)', re.MULTILINE)
_CREATED_TASK = re.compile(r"Task #(\w+) created")


def recognises(head: Sequence[Fields]) -> bool:
    return any(_is_message(fields) or _is_bookkeeping(fields) for fields in head)


def _is_message(fields: Fields) -> bool:
    return fields.text("type") in ("user", "assistant") and "content" in fields.child("message")


def _is_bookkeeping(fields: Fields) -> bool:
    """Tells whether a record is one that Claude Code keeps for itself.

    `sessionId` beside a type as common as `system` is also what any application's log has.
    """
    kind, own = fields.text("type"), _OWN_KEYS & fields.keys()
    if "-" not in kind:
        own -= {"sessionId"}
    return kind in _BOOKKEEPING and bool(own)


def read(document: Document) -> Iterator[Conversation]:
    session = _Session(document)
    for record in records(document):
        session.add(record)
    if messages := finish_session(sorted(session.drafts, key=lambda draft: draft.line)):
        titles = session.titles
        yield Conversation(
            harness="claude",
            id=session.id,
            title=titles.get("custom-title") or titles.get("ai-title") or session.summary(),
            cwd=session.cwd,
            version=VERSION,
            messages=messages,
            branch=session.branch,
            parent_id=session.parent_id,
        )


class _Session:
    def __init__(self, document: Document) -> None:
        self.drafts: list[Draft] = []
        self.titles: dict[str, str | None] = {}
        self.id: str | None = None
        self.cwd: str | None = None
        self.branch: str | None = None
        self.parent_id: str | None = None
        self._document = document
        self._is_subagents_file = document.path.name.startswith("agent-")
        self._queue = PromptQueue()
        self._replies: dict[str, Draft] = {}
        self._calls: dict[str, ToolCall] = {}
        self._summaries: list[Fields] = []
        self._uuids: set[str] = set()

    def add(self, record: Record) -> None:
        fields, kind = record.fields, record.fields.text("type")
        self.cwd = self.cwd or storable(fields.text("cwd")) or None
        self._uuids.add(fields.text("uuid"))
        if fields.text("gitBranch") not in ("", "HEAD"):
            self.branch = fields.label("gitBranch")
        if kind in ("user", "assistant"):
            self._add_message(record)
        elif kind == "attachment":
            self._add_attachment(record, fields.child("attachment"))
        elif kind == "queue-operation":
            self._queue.apply(record)
        elif kind in ("custom-title", "ai-title"):
            self.titles[kind] = fields.label("customTitle", "aiTitle")
        elif kind == "summary":
            self._summaries.append(fields)
        elif kind not in _BOOKKEEPING:
            self._document.pass_over(kind)

    def summary(self) -> str | None:
        """Finds the session's summary.

        A summary may be about another file's session, so its leaf must be here.
        """
        own = [fields for fields in self._summaries if fields.text("leafUuid") in self._uuids]
        return own[-1].label("summary") if own else None

    def _add_message(self, record: Record) -> None:
        fields, message = record.fields, record.fields.child("message")
        if self.id is None:
            self._identify(fields)
        if not isinstance(message.get("content"), str | list | dict):
            self._document.report(record.line, "the message has no content")
        elif fields.get("isMeta") or message.text("model") == "<synthetic>":
            return
        elif fields.text("type") == "assistant":
            self._add_absorbed_prompts()
            self._add_reply(record, message)
        elif fields.get("isCompactSummary"):
            self._start("compaction", record).pieces.append(summary_in(message.prose("content")))
        elif not (fields.get("isSidechain") and message.prose("content") == "Warmup"):
            self._add_user_record(record, message)

    def _identify(self, fields: Fields) -> None:
        """A subagent's records carry its parent's session id."""
        session, stem = fields.label("sessionId"), self._document.path.name.partition(".")[0]
        if not (self._is_subagents_file or fields.get("isSidechain")):
            self.id = session
            return
        agent = fields.label("agentId") or as_label(stem.removeprefix("agent-"))
        self.id = f"{session}/{agent}" if session else agent
        self.parent_id = session

    def _add_reply(self, record: Record, message: Fields) -> None:
        draft = self._replies.get(message.text("id")) or self._start("assistant", record)
        if message.text("id"):
            self._replies[message.text("id")] = draft
        earlier = list(draft.pieces)
        for block in message.parts("content"):
            kind, call_id = block.text("type"), block.text("id")
            if kind == "text" and block.text("text") not in earlier:
                draft.pieces.append(block.text("text"))
            elif kind.endswith("tool_use") and not (call_id and call_id in self._calls):
                self._calls[call_id] = ToolCall.of(block.text("name"), block.get("input"))
                draft.pieces.append(self._calls[call_id])
        if len(draft.pieces) > len(earlier):
            draft.line_end = record.line_end

    def _add_user_record(self, record: Record, message: Fields) -> None:
        """Takes in a user's record: tools' results, a prompt, or what the harness has to say."""
        fields, blocks = record.fields, message.parts("content")
        for block in blocks:
            if block.text("type") == "tool_result":
                for words in self._settle(block, fields.child("toolUseResult")):
                    self._start("user", record).pieces.append(words)
        self._add_prompt(record, fields, blocks)

    def _add_prompt(self, record: Record, origin: Fields, blocks: list[Fields]) -> None:
        self._queue.note_delivery(blocks)
        is_subagents = bool(record.fields.get("isSidechain")) or self._is_subagents_file
        for said in read_prompt(origin, blocks, is_subagents=is_subagents):
            draft = self._start(said.role, record)
            draft.id = origin.label("source_uuid") or draft.id
            draft.name, draft.pieces = said.speaker, list(said.texts)

    def _add_attachment(self, record: Record, attachment: Fields) -> None:
        if attachment.text("type") != "queued_command":
            return
        mode = attachment.text("commandMode")
        if attachment.get("isMeta") or mode in ("task-notification", "bash"):
            self._queue.note_delivery(attachment.parts("prompt"))
        else:
            self._add_prompt(record, attachment, attachment.parts("prompt"))

    def _add_absorbed_prompts(self) -> None:
        """Adds the prompts that the agent took from the queue mid-turn, leaving no other record."""
        for record in self._queue.take_absorbed():
            blocks = record.fields.parts("content")
            for said in read_prompt(record.fields, blocks, is_subagents=False):
                draft = self._start(said.role, record)
                draft.name, draft.pieces = said.speaker, list(said.texts)
                draft.id = f"queued:{fingerprint(f'{draft.time}{draft.content}')}"

    def _settle(self, result: Fields, details: Fields) -> list[str]:
        """Notes on a call what came of it, and returns what the person said, if anything."""
        output = INJECTED.strip(result.prose("content"))
        call = self._calls.get(result.text("tool_use_id")) or ToolCall.of("", None)
        if result.get("is_error"):
            refused = output.startswith("The user doesn't want to ")
            call.fail("refused by the user" if refused else output)
            return _said_when_refusing(output)
        call.succeed(output, details.child("gitOperation").child("commit").text("sha"))
        if call.name == "ExitPlanMode":  # the person may have edited the plan before approving it
            call.body = plan_with_steps(details.text("plan") or call.body)
        elif call.name == "TaskCreate" and (created := _CREATED_TASK.match(output)):
            call.arguments["taskId"] = created[1]
        elif call.name == "AskUserQuestion" or _ANSWERED.match(output):
            return _answers(details, output)
        return []

    def _start(self, role: MessageRole, record: Record) -> Draft:
        time, uuid = record.fields.get("timestamp"), record.fields.label("uuid")
        draft = Draft(role, record.line, record.line_end, time, id=uuid, id_is_global=True)
        self.drafts.append(draft)
        return draft


def _said_when_refusing(output: str) -> list[str]:
    """Reads what a user said on refusing a tool.

    One who wants to talk about some questions first may have answered others.
    """
    refusal = _REFUSAL.match(output)
    if refusal is None:
        return []
    if refusal[1].startswith("The user wants to clarify these questions."):
        return [answer_to(*answered) for answered in _EARLY_ANSWER.findall(refusal[1])]
    return [refusal[1].partition("\n\nNote: The user's next message")[0]]


def _answers_told(output: str) -> Fields:
    """Reads `"QUESTION"="ANSWER", …` out of what the model was told, as in a subagent's file."""
    listed = output.partition('"')[2].rpartition('"')[0]
    answers, question = Fields(), None
    for piece in listed.split('", "'):
        if '"="' in piece:
            question, _, answer = piece.partition('"="')
            answers[question] = answer
        elif question is not None:  # the answer has quotes of its own
            answers[question] = f'{answers[question]}", "{piece}'
    return answers


def _answers(details: Fields, output: str) -> list[str]:
    """Reads the answers to `AskUserQuestion`, with any note that the person added to a choice."""
    answers = details.child("answers") or _answers_told(output)
    notes = details.child("annotations")
    return [
        answer_to(question, answer, notes.child(question).text("notes"))
        for question, answer in answers.items()
    ]
