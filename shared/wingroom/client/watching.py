"""Keeping a tree and its transcripts in step with the palace, for as long as it is watched."""

import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import watchfiles

from wingroom.api.captures import Capture, TouchedFile
from wingroom.api.history import MOST_FILES
from wingroom.api.taxonomy import InitRequest
from wingroom.api.watchers import BEAT_SECONDS, Heartbeat
from wingroom.client.client import Client
from wingroom.client.curating import capture_at
from wingroom.client.ingesting import ingest
from wingroom.client.report import IngestOptions
from wingroom.client.sweeping import agent_folders, sweep
from wingroom.client.wings import manifest_of
from wingroom.errors import BadInputError, WingroomError
from wingroom.identity import is_team_member
from wingroom.readers.checkout.repository import enclosing_tree
from wingroom.readers.checkout.walk import walk
from wingroom.readers.transcripts.side_files import SideFiles
from wingroom.settings import load_project_settings
from wingroom.text.encodings import storable
from wingroom.times import now

IDLE_SECONDS = 120.0  # without an edit, after which a burst is over
RETRY_SECONDS = 5
TICK_MS = 500
ERROR_CHARS = 700


class _Stamp(NamedTuple):
    inode: int
    size: int
    modified_ns: int


class Watch:
    """Events only wake it. What changed is found by looking, so a missed one loses nothing."""

    def __init__(
        self, client: Client, folder: Path, wing: str, tell: Callable[[str], None], *, share: bool
    ) -> None:
        self._client = client
        self._folder = folder
        self._tree = enclosing_tree(folder)
        self._wing = wing
        self._tell = tell
        self._share = share
        self._stored: Mapping[str, _Stamp] | None = None
        self._seen = self._captured = self._look()
        self._edited_at = time.monotonic()
        self._error: str | None = None
        self._told: set[str] = set()

    def run(self, stop: threading.Event, idle_seconds: float = IDLE_SECONDS) -> None:
        """Watches until told to stop.

        A failure is told, and tried again. Only one at the start ends the watch.
        """
        self._client.init(InitRequest(self._wing))
        self._beat()
        is_due, next_round = True, 0.0
        try:
            for has_changed in self._ticks(stop):
                is_round = time.monotonic() >= next_round
                is_due |= has_changed
                if is_round or (is_due and not self._error):
                    self._attempt(self._keep_up)
                    is_due = False
                if time.monotonic() - self._edited_at >= idle_seconds and not self._error:
                    self._attempt(self._capture)
                if is_round:
                    with suppress(WingroomError):
                        self._beat()
                    pause = RETRY_SECONDS if self._error else BEAT_SECONDS
                    next_round = time.monotonic() + pause
                elif self._error:
                    next_round = min(next_round, time.monotonic() + RETRY_SECONDS)
        finally:
            self._attempt(self._capture)
            with suppress(WingroomError):
                self._beat(stopped=True)

    def _ticks(self, stop: threading.Event) -> Iterator[bool]:
        folders = [self._folder, *filter(Path.is_dir, agent_folders())]
        try:
            for changes in watchfiles.watch(
                *folders,
                stop_event=stop,
                rust_timeout=TICK_MS,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                yield bool(changes)
        except (OSError, RuntimeError) as error:  # as when the system has no watches left
            self._tell(f"no file events ({error}); looking every {BEAT_SECONDS} seconds instead")
            while not stop.wait(TICK_MS / 1000):
                yield False

    def _attempt(self, work: Callable[[], None]) -> None:
        try:
            work()
            self._error = None
        except WingroomError as error:
            if str(error) != self._error:
                self._tell(f"waiting: {error}")
            self._error = str(error)

    def _keep_up(self) -> None:
        if (found := self._look()) != self._seen:
            self._seen, self._edited_at = found, time.monotonic()
        swept = sweep(self._client, None, IngestOptions(share=self._share, only_wing=self._wing))
        if swept.messages:
            self._tell(f"messages={swept.messages}")
        self._tell_once(swept.left_out())
        if found != self._stored:
            self._require_wing()
            report = ingest(self._client, [self._folder], IngestOptions(self._wing))
            self._stored = found  # a refusal, as of a side branch, would only be repeated
            changed = report.files - report.unchanged
            self._tell("; ".join(report.errors) or f"files={changed} retired={report.retired}")
            self._tell_once(report.left_out())

    def _require_wing(self) -> None:
        """Raise if the wing has gone. A write would make it anew, after someone has purged it."""
        self._client.taxonomy(self._wing)

    def _tell_once(self, lines: list[str]) -> None:
        for line in lines:
            if line not in self._told:
                self._told.add(line)
                self._tell(line)

    def _capture(self) -> None:
        """Captures the edits so far.

        Where there are other users it is private, as work that is not committed yet.
        """
        side_files = SideFiles()
        touched = [
            file
            for file in _touched(self._captured, self._seen)
            if not side_files.home_of(self._tree.folder / (file.path or ""))
        ]
        if files := touched[:MOST_FILES]:
            self._require_wing()
            capture = Capture(files=[*files], at=now().isoformat(), origin="watch")
            stored = manifest_of(self._client, self._tree, self._wing)
            private = stored.follows_default_branch or is_team_member(self._client.me().name)
            capture_at(self._client, self._tree, self._wing, [capture], private=private)
            self._tell(f"captured={len(files)}")
        self._captured = self._seen

    def _look(self) -> dict[str, _Stamp]:
        excludes = load_project_settings(self._tree.folder, self._client.settings).excludes
        if not self._folder.is_dir():
            raise BadInputError(f"{self._folder} is no folder; check the path")
        stamps = {}
        for path, file in walk(self._tree, self._folder, excludes).files.items():
            with suppress(OSError):
                stat = file.stat()
                stamps[path] = _Stamp(stat.st_ino, stat.st_size, stat.st_mtime_ns)
        return stamps

    def _beat(self, *, stopped: bool = False) -> None:
        folder, error = storable(str(self._folder)), self._error and self._error[:ERROR_CHARS]
        self._client.beat(Heartbeat(self._wing, socket.gethostname(), folder, stopped, error))


def _touched(before: Mapping[str, _Stamp], after: Mapping[str, _Stamp]) -> Iterator[TouchedFile]:
    """Lists the files that changed between two looks. A rename keeps a file's stamp."""
    gone = {path: before[path] for path in sorted(before.keys() - after.keys())}
    by_stamp = {stamp: path for path, stamp in gone.items()}
    for path, stamp in after.items():
        if path not in before and (old := by_stamp.pop(stamp, None)):
            del gone[old]
            yield TouchedFile(path, change="renamed", renamed_from=old)
        elif before.get(path) != stamp:
            yield TouchedFile(path, change="modified" if path in before else "added")
    yield from (TouchedFile(path, change="deleted") for path in gone)
