"""Which files belong to a chat export or to an agent's transcript folder.

They quote the conversations, or name their owner, so they are never stored as shared files.
Each layout below takes a folder, and returns the names of the entries that belong to it.
"""

import os
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from wingroom.readers.transcripts.conversation import DATABASE_NAME
from wingroom.settings import PROJECT_FILE

START_BYTES = 100_000  # of a file, in which the keys of its format are looked for


def _names(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE | re.IGNORECASE)


_UUID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_PROJECT_MARKS = {".git", ".obsidian", PROJECT_FILE}
_EXPORTED_FILE = _names(
    r"\..* | Thumbs\.db | .*\.(jsonl?|html|zip|gz|zst|dat|png|jpe?g|webp|gif|wav|mp[34]|pdf)"
)

_CONVERSATIONS = _names(r"conversations([-_ ]?\(?\d+\)?)?\.json(\.gz|\.zst)? | chat\.html")
_CHAT_KEYS = r'"(mapping|chat_messages)"\s*:'
_EMPTY_LIST = r"\A\W{0,3}\[\s*\]\s*\Z"  # after a byte order mark, if there is one
_CHAT_EXPORT_PARTS = _names(
    rf"""(message_feedback|model_comparisons|shared_conversations|group_chats|shopping|sora
        |export_manifest|user_settings|library_files|conversation_asset_file_names)\.json
    | file[-_](?-i:(?=[a-z]*[A-Z\d]))[a-z\d]{{6,}}([-.].*)? | user-(?=[a-z]*\d)[a-z\d]{{8,}}
    | dalle-generations | textdocs | design_chats | {_UUID}"""
)
# Any project may have files of these names, so in one they must hold these words too.
_CHAT_EXPORT_WORDS = {
    "chat.html": r"jsonData|ChatGPT|\"mapping\"",
    "user.json": r'"(chatgpt_plus_user|birth_year|phone_number)"|"id":\s*"user-',
    "users.json": r'"(verified_phone_number|email_address)"',
    "projects.json": r'"(prompt_template|is_starter_project|docs)"\s*:',
    "memories.json": r'"(conversations_memory|project_memories|account_uuid)"',
}
_CHAT_EXPORT_FOLDERS = {"attachments", "projects", "memories", "files"}

_SLACK_LISTS = _names(
    r"""(channels|groups|dms|mpims|users|org_users|integration_logs|canvases|lists
        |file_conversations|huddle_transcripts|content_flags)\.json"""
)
_SLACK_FILES = _names(r"__uploads | FC[:_]F.*")
_SLACK_DAY = _names(r"\d{4}-\d\d-\d\d\.json")
_GOOGLE_CHATS = _names(r".*\b(Gemini|Bard|Google\ Chat|Hangouts|NotebookLM)\b.*")

_LOG = _names(r".*\.jsonl(\.gz|\.zst)?")
_CLAUDE_PROJECT = _names(r"(-|[a-z]--)[\w-]*")  # a working directory, with dashes for slashes
_CLAUDE_SESSION_PARTS = {"tool-results", "subagents", "session-memory"}
_PI_PROJECT = _names(r"--.*--")
_GEMINI_SESSION = _names(r"session.*\.jsonl?")
_GEMINI_PARTS = _names(r"checkpoint-.*\.json | shell_history | tool[-_]outputs?")
_CLINE_PARTS = _names(
    r"""(ui_messages|claude_messages|api_conversation_history|context_history|task_metadata
        |history_item)\.json | focus_chain_.*\.md | conversation_history_.*"""
)
_AGENT_HOMES = {".claude", ".codex", ".gemini", ".pi"}
_AGENT_HOME_MARKS = {"history.jsonl", "session_index.jsonl", "auth.json", "shell-snapshots"}
_AGENT_INSTRUCTIONS = _names(
    r"(CLAUDE|AGENTS|GEMINI|README)\.md | skills | commands | agents | prompts | rules | hooks"
)


class SideFiles:
    """Looks at each folder once, so make a new one for each walk."""

    def __init__(self) -> None:
        self._parts: dict[Path, set[str]] = {}
        self._homes: dict[Path, Path | None] = {}

    def home_of(self, file: Path) -> Path | None:
        """The export or transcript folder that a file belongs to, however far above it."""
        folder = file.parent
        if folder not in self._homes:
            self._look_down_to(folder)
        if self._homes[folder]:
            return self._homes[folder]
        return folder if file.name in self._parts[folder] else None

    def _look_down_to(self, folder: Path) -> None:
        for path in reversed([folder, *folder.parents]):
            if path in self._homes:
                continue
            listed = _Folder(path)
            # A repository's files are its own, wherever it was cloned.
            is_top = path == path.parent or ".git" in listed.names
            self._homes[path] = None if is_top else self.home_of(path)
            self._parts[path] = {name for layout in _LAYOUTS for name in layout(listed)}


class _Folder:
    """A folder that cannot be read, or is not there, is empty."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def names(self) -> set[str]:
        with suppress(OSError), os.scandir(self.path) as entries:
            return {entry.name for entry in entries}
        return set()

    def __truediv__(self, name: str) -> "_Folder":
        return _Folder(self.path / name)

    def matching(self, pattern: re.Pattern[str]) -> set[str]:
        return set(filter(pattern.fullmatch, self.names))

    def says(self, name: str, words: str) -> bool:
        """Whether there is such a file, with these words near its start."""
        file = self.path / name
        with suppress(OSError):
            if name in self.names and file.is_file():
                with file.open("rb") as opened:
                    start = opened.read(START_BYTES).replace(b"\0", b"")  # as in UTF-16
                return re.search(words.encode(), start) is not None
        return False

    def has_own_files(self, parts: set[str]) -> bool:
        """Whether someone keeps a project or notes here, among which these parts merely lie."""
        if self.names & _PROJECT_MARKS:
            return True
        others = self.names - parts - self.matching(_EXPORTED_FILE)
        return any(os.path.isfile(self.path / name) for name in others)  # noqa: PTH113  # Path's own can raise


def _chat_export(folder: _Folder) -> set[str]:
    """Names the side files of an export from ChatGPT or Claude.ai."""
    conversations = folder.matching(_CONVERSATIONS)
    has_chats = any(folder.says(name, _CHAT_KEYS) for name in conversations)
    if not has_chats and not any(folder.says(name, _EMPTY_LIST) for name in conversations):
        return set()
    parts = folder.matching(_CHAT_EXPORT_PARTS) | (conversations - {"chat.html"})
    accounts = {name for name, words in _CHAT_EXPORT_WORDS.items() if folder.says(name, words)}
    if not has_chats and not accounts:  # an empty list alone is no sign of an export
        return set()
    if not folder.has_own_files(parts):
        return folder.names if accounts or _is_mostly(folder, parts) else parts
    if accounts and not folder.names & _PROJECT_MARKS:
        parts |= folder.names & _CHAT_EXPORT_FOLDERS
    return parts | accounts


def _is_mostly(folder: _Folder, parts: set[str]) -> bool:
    """Whether an export's usual names account for more than half of a folder."""
    usual = parts | (folder.names & {*_CHAT_EXPORT_WORDS, *_CHAT_EXPORT_FOLDERS})
    return 2 * len(usual) > len(folder.names)


def _slack_export(folder: _Folder) -> set[str]:
    lists = folder.matching(_SLACK_LISTS)
    if not lists:
        return set()
    channels = {name for name in folder.names if _is_slack_channel(folder / name)}
    if not channels:
        return set()
    parts = channels | folder.matching(_SLACK_FILES)
    if not folder.has_own_files(parts):
        return folder.names
    return parts | {name for name in lists if folder.says(name, r'"(user_)?id":\s*"[CDFGUW]\w+"')}


def _is_slack_channel(folder: _Folder) -> bool:
    return any(folder.says(day, r'"ts":\s*"\d+\.\d+"') for day in folder.matching(_SLACK_DAY))


def _google_takeout(folder: _Folder) -> set[str]:
    """Names a Takeout's chat products. Its other folders, such as Drive, hold a person's files."""
    if folder.path.name.startswith("Takeout") or folder.path.parent.name.startswith("Takeout"):
        chats = set() if folder.path.name == "Drive" else folder.matching(_GOOGLE_CHATS)
        return chats | (folder.names & {"archive_browser.html"})
    activity = folder.names & {"MyActivity.json", "MyActivity.html"}
    if not activity:
        return set()
    if _GOOGLE_CHATS.fullmatch(folder.path.name):
        return folder.names
    return {name for name in activity if folder.says(name, r"Gemini|Bard")}


def _claude_project(folder: _Folder) -> set[str]:
    """The sessions of one working directory, a folder beside each, and the agent's memory."""
    if _is_claude_project(folder):
        return folder.names
    logs = folder.matching(_LOG)
    sessions = folder.names & {log.partition(".jsonl")[0] for log in logs}
    parts = {name for name in sessions if (folder / name).names & _CLAUDE_SESSION_PARTS}
    if re.fullmatch(_UUID, folder.path.name):  # a session's folder outlives its transcript
        parts |= folder.names & _CLAUDE_SESSION_PARTS
    beside = folder.names & {"memory", "sessions-index.json", *_CLAUDE_SESSION_PARTS}
    if beside and _has_claude_session(folder) and not folder.has_own_files(parts):
        parts |= beside
    return parts


def _is_claude_project(folder: _Folder) -> bool:
    if not _CLAUDE_PROJECT.fullmatch(folder.path.name) or folder.names & _PROJECT_MARKS:
        return False
    return folder.path.parent.name == "projects" or _has_claude_session(folder)


def _has_claude_session(folder: _Folder) -> bool:
    return any(folder.says(log, r'"(sessionId|parentUuid)"') for log in folder.matching(_LOG))


def _codex_sessions(folder: _Folder) -> set[str]:
    if folder.path.name not in ("sessions", "archived_sessions"):
        return set()
    for pattern in ("rollout-*.jsonl*", "[0-9]*/[0-9]*/[0-9]*/rollout-*.jsonl*"):
        if any(folder.path.glob(pattern)) and not folder.has_own_files(set()):
            return folder.names
    return set()


def _pi_project(folder: _Folder) -> set[str]:
    if _PI_PROJECT.fullmatch(folder.path.name) and folder.matching(_LOG):
        return folder.names
    return set()


def _gemini_project(folder: _Folder) -> set[str]:
    if "chats" not in folder.names:
        return set()
    chats = folder / "chats"
    if not any(chats.says(name, r'"projectHash"') for name in chats.matching(_GEMINI_SESSION)):
        return set()
    parts = folder.matching(_GEMINI_PARTS)
    is_geminis = folder.names & {".project_root", "logs.json"}
    if is_geminis and not folder.names & _PROJECT_MARKS:
        return folder.names
    return parts if chats.has_own_files(set()) else parts | {"chats"}


def _copilot_session(folder: _Folder) -> set[str]:
    """Names the plan, checkpoints and files that lie beside a Copilot session's log."""
    if "workspace.yaml" not in folder.names or folder.names & _PROJECT_MARKS:
        return set()
    return folder.names if folder.says("events.jsonl", r'"session\.start"') else set()


def _cursor_project(folder: _Folder) -> set[str]:
    """Names the terminals and tools' output that lie beside Cursor's transcripts."""
    if folder.path.parent.name == "projects" and not folder.names & _PROJECT_MARKS:
        return folder.names if "agent-transcripts" in folder.names else set()
    return set()


def _opencode_data(folder: _Folder) -> set[str]:
    """Names the logins, snapshots and tools' output that lie beside OpenCode's database."""
    if folder.path.name == "opencode" and not folder.names & _PROJECT_MARKS:
        return folder.names if folder.matching(DATABASE_NAME) else set()
    return set()


def _cline_task(folder: _Folder) -> set[str]:
    """Names the side files of one task of Cline, or of its forks Roo Code and Kilo Code."""
    if not folder.says("ui_messages.json", r'"type"\s*:\s*"(say|ask)"'):
        return set()
    parts = folder.matching(_CLINE_PARTS)
    if folder.path.parent.name == "tasks" and not folder.has_own_files(parts):
        return folder.names
    return parts


def _specstory(folder: _Folder) -> set[str]:
    """The chats that SpecStory saves into a project, as Markdown."""
    if folder.path.name != ".specstory":
        return set()
    return folder.names & {"history"}


def _agent_home(folder: _Folder) -> set[str]:
    """All that an agent keeps beside its sessions, but for the instructions that a person wrote."""
    is_named_so = folder.path.name in _AGENT_HOMES or folder.path.parent.name == ".pi"
    is_marked = folder.names & _AGENT_HOME_MARKS and not folder.names & _PROJECT_MARKS
    if not is_named_so and not is_marked:
        return set()
    homes = [
        (folder / "projects", _claude_project),
        (folder / "sessions", _pi_project),
        (folder / "tmp", _gemini_project),
    ]
    has_sessions = _codex_sessions(folder / "sessions") or any(
        layout(home / name) for home, layout in homes for name in home.names
    )
    return folder.names - folder.matching(_AGENT_INSTRUCTIONS) if has_sessions else set()


_LAYOUTS = (
    _chat_export,
    _slack_export,
    _google_takeout,
    _claude_project,
    _codex_sessions,
    _pi_project,
    _gemini_project,
    _copilot_session,
    _cursor_project,
    _opencode_data,
    _cline_task,
    _specstory,
    _agent_home,
)
