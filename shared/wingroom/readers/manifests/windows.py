"""Replaying a branch's history, to find from which commit to which each fact was stated."""

import configparser
from collections.abc import Mapping
from functools import cache
from typing import Any, Generic, NamedTuple, Protocol, TypeVar
from xml.etree.ElementTree import ParseError

from msgspec.structs import replace

from wingroom.api.graph import Moment, SkippedFile, Window
from wingroom.errors import BadInputError
from wingroom.readers.checkout.git_objects import objects
from wingroom.readers.checkout.repository import Tree
from wingroom.readers.manifests.decisions import Decisions
from wingroom.readers.manifests.dependencies import Dependencies
from wingroom.readers.manifests.owners import Owners
from wingroom.readers.manifests.versions import versions_of
from wingroom.text.encodings import decode
from wingroom.text.redaction import redact
from wingroom.text.size import one_line
from wingroom.text.triples import Fact

WHY_CHARS = 160
_UNREADABLE = (ValueError, BadInputError, ParseError, configparser.Error, RecursionError)

_Read = TypeVar("_Read")


class Reader(Protocol[_Read]):
    """One kind of fact, and the files that state it."""

    def takes(self, path: str) -> bool: ...

    def read(self, path: str, text: str) -> _Read:
        """Reads one version of a file, or raises one of `_UNREADABLE`."""

    def facts(self, files: Mapping[str, _Read]) -> dict[Fact, str]:
        """Gives what the files state together, each fact with the path to cite."""


class Stated(NamedTuple):
    """What a repository's manifests stated, and when.

    `horizon` is the first commit that could be read, if there were others before it.
    """

    tip: Moment
    horizon: Moment | None
    windows: list[Window]
    skipped: list[SkippedFile]


def read_windows(tree: Tree, tip: str) -> Stated:
    readers: list[Reader[Any]] = [Dependencies(), Owners(tree, tip), Decisions(tree, tip)]
    replays = [_Replay(reader) for reader in readers]

    @cache
    def replay_of(path: str) -> _Replay[Any] | None:
        return next((replay for replay in replays if replay.reader.takes(path)), None)

    steps, is_cut_off = versions_of(tree, tip, lambda path: replay_of(path) is not None)
    blobs = [blob for step in steps for blob in step.blobs.values() if blob]
    contents = objects(tree, "blob", blobs)
    for step in steps:
        changes: dict[_Replay[Any] | None, dict[str, bytes | None]] = {}
        for path, blob in step.blobs.items():
            content = next(contents) if blob else None
            if blob and content is None:
                raise BadInputError(f"this clone lacks {path} of {step.commit[:12]}; fetch it")
            changes.setdefault(replay_of(path), {})[path] = content
        for replay in replays:
            if replay in changes:
                replay.advance(Moment(step.commit, step.at), changes[replay])
    return Stated(
        Moment(tip, steps[-1].at),
        Moment(steps[0].commit, steps[0].at) if is_cut_off else None,
        [window for replay in replays for window in replay.windows()],
        [each for replay in replays for each in replay.skipped.values()],
    )


class _Replay(Generic[_Read]):
    """One reader's files and facts, as they are after each commit."""

    def __init__(self, reader: Reader[_Read]) -> None:
        self.reader = reader
        self.skipped: dict[str, SkippedFile] = {}
        self._files: dict[str, _Read] = {}
        self._deleted: set[str] = set()  # files that still count, as what replaces them is broken
        self._open: dict[Fact, Window] = {}
        self._ended: list[Window] = []

    def advance(self, moment: Moment, changes: Mapping[str, bytes | None]) -> None:
        """Takes a commit's changes. A file that does not parse states what it stated before."""
        for path, content in changes.items():
            if path in self.skipped:
                self.skipped[path] = replace(self.skipped[path], is_current=False)
            if content is None:
                self._deleted.add(path)
                continue
            self._deleted.discard(path)
            try:
                self._files[path] = self.reader.read(path, decode(content))
            except _UNREADABLE as error:
                why = one_line(redact(str(error)).text, WHY_CHARS)  # it may quote the file
                self.skipped[path] = SkippedFile(path, moment.commit, why, is_current=True)
        self._drop_deleted(changes)
        facts = self.reader.facts(self._files)
        for fact in sorted(self._open.keys() - facts.keys()):
            self._ended.append(replace(self._open.pop(fact), end=moment))
        for fact in sorted(facts.keys() - self._open.keys()):
            self._open[fact] = Window(*fact, facts[fact], moment)

    def windows(self) -> list[Window]:
        return [*self._ended, *self._open.values()]

    def _drop_deleted(self, changes: Mapping[str, bytes | None]) -> None:
        """Forgets deleted files, unless they may have moved into one that cannot be read yet."""
        broken = {path for path, each in self.skipped.items() if each.is_current}
        waiting = set()
        if broken:
            waiting = self._deleted - changes.keys()
        if broken & changes.keys():
            waiting = self._deleted
        for path in self._deleted - waiting:
            self._files.pop(path, None)
        self._deleted = waiting
