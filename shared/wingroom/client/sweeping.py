"""Sweeping agents' transcript folders for what is new."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from stat import S_ISREG

from wingroom.client.client import Client
from wingroom.client.conversations import ConversationSender
from wingroom.client.placing import Placing
from wingroom.client.report import IngestOptions, IngestReport, OnFile
from wingroom.client.stamps import Stamps
from wingroom.coding_agents.registry import TRANSCRIPTS
from wingroom.errors import BadInputError
from wingroom.readers.checkout.files import Lookalike, Skipped, unreadable
from wingroom.readers.checkout.repository import enclosing_tree, git_text, worktree_folder
from wingroom.readers.transcripts import (
    DATABASE_NAME,
    LOOKALIKE,
    SUFFIXES,
    Conversation,
    Findings,
    is_lookalike,
    read_transcript,
)
from wingroom.readers.transcripts.side_files import SideFiles
from wingroom.text.encodings import storable

_ON_BRANCH = "ref: refs/heads/"


def agent_folders() -> list[Path]:
    """List the folders in which the coding agents keep their transcripts."""
    return [folder for transcripts in TRANSCRIPTS.values() for folder in transcripts.folders()]


def sweep(
    client: Client,
    folder: Path | None = None,
    options: IngestOptions | None = None,
    on_file: OnFile = lambda done, total: None,
) -> IngestReport:
    """Sends what is new in agents' transcripts.

    One sweep runs at a time. A file is marked as done only once all of it is acknowledged.
    """
    if folder and not folder.exists():
        raise BadInputError(f"cannot read {folder}: no such folder; check the path")
    run = _Sweep(client, options or IngestOptions(), folder)
    run.take(_transcripts([folder] if folder else agent_folders()), on_file)
    if folder:
        _count_side_files(folder.resolve(), run.report)
    return run.report


def sweep_session(client: Client, transcript: Path, session_id: str | None = None) -> IngestReport:
    """Sweep a session that is going on, or has just ended, together with its subagents."""
    subagents = [transcript.with_suffix("") / "subagents"]  # Claude Code's
    if transcript.stem == transcript.parent.name:  # Cursor's
        subagents.append(transcript.parent / "subagents")
    if session_id and transcript.parent.name == "chats":  # Gemini CLI's
        subagents += [each for each in transcript.parent.iterdir() if each.name == session_id]
    run = _Sweep(client, IngestOptions(), transcript, is_live=True, session_id=session_id)
    run.take(_transcripts([transcript, *subagents]))
    return run.report


def sweep_again(client: Client) -> IngestReport:
    """Sweep what swept transcripts have gained since, as when an agent was killed in mid-turn."""
    options = IngestOptions()
    with Stamps(client, options) as stamps:
        logs = [file for file in stamps.changed() if file.suffix != ".db"]  # too large to reread
    if not logs:
        return IngestReport()
    folders = [folder.resolve() for folder in agent_folders()]
    run = _Sweep(client, options, None)
    run.take(_transcripts([log for log in logs if any(map(log.is_relative_to, folders))]))
    return run.report


class _Sweep:
    def __init__(
        self,
        client: Client,
        options: IngestOptions,
        named: Path | None,
        *,
        is_live: bool = False,
        session_id: str | None = None,
    ) -> None:
        self.report = IngestReport()
        self._client = client
        self._options = options
        self._named = named
        self._is_live = is_live
        self._session_id = session_id
        self._placing = Placing(client, options, named_outright=named is not None)
        self._sender = ConversationSender(client, options, self.report)

    def take(self, files: Sequence[Path], on_file: OnFile = lambda done, total: None) -> None:
        with Stamps(self._client, self._options) as stamps:
            for done, file in enumerate(files, 1):
                on_file(done, len(files))
                try:
                    stamp = stamps.of(file)  # before reading, since the file may still be growing
                    if stamps.is_done(file, stamp):
                        self.report.files += 1
                        self.report.unchanged += 1
                    elif self._take_file(file):
                        stamps.mark(file, stamp)
                except OSError as error:
                    self.report.skipped.append(unreadable(str(file), error))

    def _take_file(self, file: Path) -> bool:
        """Sends a file.

        True if nothing of it is left to send, now or once a setting has changed.
        """
        report, findings = self.report, Findings()
        conversations = read_transcript(file, findings, session_id=self._session_id)
        if conversations is None:
            if is_lookalike(file):
                report.skipped.append(Lookalike(str(file), LOOKALIKE))
            else:
                report.skipped.append(Skipped(str(file), "not a transcript"))
            return False
        kept_out_before = report.kept_out.total()
        sent, held = self._send(file, self._sender.allowed(file, conversations))
        self._placing.record_sent(report)
        self._sender.note(file, findings)
        if held:
            report.held_back.append(str(file))
        if held or report.kept_out.total() > kept_out_before:
            report.files += sent
            return False
        report.files += 1
        report.unchanged += not sent
        return not (self._session_id and file.suffix == ".db")  # it has other sessions too

    def _send(self, file: Path, conversations: Iterable[Conversation]) -> tuple[bool, bool]:
        """Says whether anything was sent, and whether anything was held back from a team."""
        tree = enclosing_tree(self._named.resolve() if self._named else file)
        if self._is_live:
            conversations = map(_with_branch, conversations)
        sent = held = False
        placed = groupby(conversations, lambda each: (self._placing.wing_of(each), bool(each.id)))
        for (wing, has_id), own in placed:
            if wing is None:
                held = self._placing.may_place_later
            elif has_id:
                sent |= self._sender.send(wing, None, str(file), own)
            else:  # it is known by its root and path, as `ingest` knows it
                path = file.relative_to(tree.folder).as_posix()
                sent |= self._sender.send(wing, tree.root, path, own)
        return sent, held


def _with_branch(conversation: Conversation) -> Conversation:
    """Gives a conversation its branch.

    Some agents record no branch. A session that is going on is on its checkout's.
    """
    if conversation.branch or not conversation.cwd:
        return conversation
    with suppress(OSError, ValueError):
        checkout = enclosing_tree(Path(conversation.cwd)).folder
        head = git_text(worktree_folder(checkout) / "HEAD").strip()
        if head.startswith(_ON_BRANCH):
            return replace(conversation, branch=head.removeprefix(_ON_BRANCH))
    return conversation


def _count_side_files(folder: Path, report: IngestReport) -> None:
    """A sweep stores no file, but whoever names an export should hear what of it was left out."""
    side_files, skipped = SideFiles(), {skip.path for skip in report.skipped}
    for file in _files_under(folder):
        was_swept = _is_swept(file.name) and str(file) not in skipped
        if not was_swept and (home := side_files.home_of(file)):
            report.side_files[storable(str(home))] += 1


def _files_under(top: Path) -> Iterator[Path]:
    """Lists a folder's files. `os.walk` before Python 3.12 cannot go a thousand folders deep."""
    folders = [top]
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    folders.append(Path(entry.path))
                else:
                    yield Path(entry.path)


def _is_swept(name: str) -> bool:
    return name.lower().endswith(SUFFIXES) or DATABASE_NAME.fullmatch(name) is not None


def _transcripts(folders: Sequence[Path]) -> list[Path]:
    """The oldest first, so that a conversation gets its messages before a fork of it does."""

    def files() -> Iterator[Path]:
        for folder in map(Path.resolve, folders):
            yield from [folder] if folder.is_file() else ()
            yield from (file for file in _files_under(folder) if _is_swept(file.name))

    aged = []
    for file in files():
        with suppress(FileNotFoundError):  # its tool has just deleted it
            if S_ISREG((stat := file.lstat()).st_mode):
                aged.append((stat.st_mtime_ns, file))
    return [file for _, file in sorted(aged)]
