"""A tool call as one short line, with what came of it."""

import json
import re
from dataclasses import dataclass, field

from wingroom.readers.transcripts.fields import Fields
from wingroom.readers.transcripts.outcomes import commits_made, printed_commits
from wingroom.text.conversations.own_calls import before_own_command, is_own_call
from wingroom.text.conversations.tool_lines import PATCHING_TOOLS, MadeCommit
from wingroom.text.encodings import storable
from wingroom.text.private import drop_at_every_tag
from wingroom.text.redaction import redact

# Enough to tell what was done and why it failed, without drowning what was said.
TARGET_CHARS, FAILURE_LINES, FAILURE_LINE_CHARS = 200, 3, 200
PATCH_CHARS = 2000  # the line of a patch names every file that it changed
_READ_CHARS = 8000
_TARGETS = (
    *("command", "cmd", "file_path", "path", "absolute_path", "notebook_path", "dir_path"),
    *("filePath", "target_file"),
)
_TARGETS_OF_SEARCH = ("pattern", "query", "url")
_TARGETS_IN_WORDS = ("description", "title", "subject", "summary", "skill", "prompt")
_MESSAGING_TOOLS = {"SendMessage", "send_message", "send_input", "spawn_agent", "followup_task"}
_PLANNING_TOOLS = {"ExitPlanMode", "exit_plan_mode", "CreatePlan"}
_ENCRYPTED = re.compile(r"[\w+/=-]{80,}")
_PATCHED = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)", re.MULTILINE)
_NOISE = re.compile(r"\x1b\[[\d;]*[A-Za-z]|</?tool_use_error>")
_BASE64 = re.compile(r"(?<![\w+/])(?=[\w+/]*\d)[A-Za-z\d+/]{160,}=*")


@dataclass
class ToolCall:
    """An agent's call to a tool.

    It is written as `text.tool_lines` reads it. A call to Wingroom is written as nothing.
    """

    name: str
    arguments: Fields
    target: str  # whole; `line` has its start
    failure: str | None = None
    commits: list[MadeCommit] = field(default_factory=list)
    body: str = ""  # what the agent wrote for others to read: a plan, or a message
    steps: list[str] | None = None  # the todo list, as this call left it

    @classmethod
    def of(cls, name: str, arguments: object) -> "ToolCall":
        arguments = unwrap(arguments)
        fields = Fields(arguments) if isinstance(arguments, dict) else Fields()
        call = cls(name, fields, _target(arguments))
        if name in _MESSAGING_TOOLS and not _ENCRYPTED.fullmatch(fields.text("message")):
            call.body = fields.text("message", "content")
        elif name in _PLANNING_TOOLS:
            call.body = fields.text("plan", "summary")
        return call

    @property
    def line(self) -> str:
        return self._line_for(self.target)

    def succeed(self, output: str, commit: str = "") -> None:
        """Notes what the call achieved. `commit` is a hash that the agent itself recorded."""
        self.commits = commits_made(self.target, _NOISE.sub("", output), commit)

    def fail(self, output: str) -> None:
        self.commits = printed_commits(self.target, _NOISE.sub("", output))
        lines = [line.strip() for line in _safe(output).split("\n") if line.strip()]
        self.failure = "\n".join(_shorten(x, FAILURE_LINE_CHARS) for x in lines[:FAILURE_LINES])

    def __str__(self) -> str:
        if is_own_call(self.name, self.target[:_READ_CHARS]):
            return ""
        lines = [self._line_for(before_own_command(self.target[:_READ_CHARS]))]
        for commit in self.commits:
            made = f"committed: {commit.hash} {_safe(commit.subject)}"
            lines.append(_shorten(made.strip(), TARGET_CHARS))
        if self.failure is not None:
            lines.append(f"failed: {self.failure}" if self.failure else "failed")
        elif self.body or self.steps:
            lines += filter(None, [self.body, *(self.steps or ())])
        return "\n".join(lines)

    def _line_for(self, target: str) -> str:
        line = " ".join(f"[{self.name[:TARGET_CHARS] or 'tool'}] {_safe(target)}".split())
        is_patch = self.name.lower() in PATCHING_TOOLS
        return _shorten(line, PATCH_CHARS if is_patch else TARGET_CHARS)


def unwrap(value: object) -> object:
    """Parses a value that is JSON inside a string, as some tools send it."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            return value
    return value


def _target(arguments: object) -> str:
    arguments = unwrap(arguments)
    if isinstance(arguments, str):
        return " ".join(_PATCHED.findall(arguments)) or arguments
    if not isinstance(arguments, dict):
        return ""
    patch = Fields(arguments).text("patchText", "patch", "input")
    if patched := _PATCHED.findall(patch):
        return " ".join(patched)
    exact = [_words(arguments.get(key)) for key in (*_TARGETS_OF_SEARCH, *_TARGETS)]
    described = (_words(arguments.get(key)) for key in _TARGETS_IN_WORDS)
    return " ".join(filter(None, exact)) or next(filter(None, described), "")


def _words(value: object) -> str:
    words = value if isinstance(value, list) else [value]
    return " ".join(word for word in words if isinstance(word, str))


def _safe(text: str) -> str:
    """Hide secrets before cutting: half a key, or half a private span, would not be recognised.

    A mention of the tag goes too. Cut off from its closing quote, it would hide the whole reply.
    """
    start = storable(_NOISE.sub("", text[:_READ_CHARS]))
    return _BASE64.sub("…", redact(drop_at_every_tag(start)).text)


def _shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
