"""Ingesting paths on this machine: send what changed, then retire what is gone."""

import dataclasses
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path, PurePosixPath

import msgspec
from msgspec.structs import replace

from wingroom import identity
from wingroom.api.ingest import (
    Manifest,
    ManifestRequest,
    RetireRequest,
    Source,
    SourcesRequest,
    StoredFile,
)
from wingroom.client.batching import batches
from wingroom.client.branches import settle, summary
from wingroom.client.client import Client
from wingroom.client.documents import DocumentSources, TreeFile, is_document, stored_by_file
from wingroom.client.file_dates import FileDates
from wingroom.client.report import IngestOptions, IngestReport, OnFile
from wingroom.client.tree_transcripts import TreeTranscripts
from wingroom.client.wing_choice import Project
from wingroom.client.wings import writing_to
from wingroom.errors import BadInputError, ConflictError
from wingroom.readers.checkout.commit_dates import CommitDates
from wingroom.readers.checkout.files import (
    Binary,
    IgnoredByGit,
    Skipped,
    TooLarge,
    UnreadDocument,
    read_file,
)
from wingroom.readers.checkout.git import commits_by_path
from wingroom.readers.checkout.repository import enclosing_tree
from wingroom.readers.checkout.walk import Walk, is_under, walk
from wingroom.readers.documents.isolation import IsolatedReader
from wingroom.readers.own_dates import own_date
from wingroom.readers.transcripts import opens_like_transcript
from wingroom.settings import load_project_settings
from wingroom.text.chunker import is_prose
from wingroom.text.encodings import BinaryError, decode
from wingroom.text.languages.foreign import is_foreign


def ingest(
    client: Client,
    paths: Sequence[Path],
    options: IngestOptions | None = None,
    on_file: OnFile = lambda done, total: None,
) -> IngestReport:
    """Returns once everything is stored. `waiting.wait_for` follows the report's jobs."""
    report = IngestReport()
    refusals: list[str] = []
    waiting = [(path, options or IngestOptions()) for path in paths]
    while waiting:
        path, options = waiting.pop(0)
        try:
            start = path.expanduser().resolve(strict=True)
            tree = enclosing_tree(start)
            with writing_to(client, tree, options.wing, "either", dry_run=options.dry_run) as own:
                if not options.dry_run:
                    report.add_remark(summary(settle(client, own)))
                tree_ingest = _TreeIngest(client, own, options, report)
                waiting += tree_ingest.run(start, on_file)
            if tree_ingest.refusal:
                refusals.append(tree_ingest.refusal)
            report.add_remark(own.remark)
        except (OSError, RuntimeError, BinaryError) as error:  # RuntimeError: a loop of links
            cause = getattr(error, "strerror", None) or error
            report.errors.append(f"cannot read {path}: {cause}; check the path")
        except ConflictError as error:
            report.errors.append(str(error))
    if not report.files:  # beside files that were read, these are only skipped
        report.errors += refusals
    return report


class _TreeIngest:
    def __init__(
        self, client: Client, project: Project, options: IngestOptions, report: IngestReport
    ) -> None:
        self._client = client
        self._tree = project.tree
        self._root = project.tree.root
        self._project = project
        self._options = options
        self._report = report
        self._present: set[str] = set()
        self._commits: dict[str, str] = {}
        self._transcripts = TreeTranscripts(client, self._root, options, report)
        self._stored: dict[str, dict[str, StoredFile]] = {}  # by the file on disk
        self._gone_members: set[str] = set()  # of archives that are still there
        self.refusal: str | None = None  # why the path gives no text, if it names a file

    def run(self, start: Path, on_file: OnFile) -> list[tuple[Path, IngestOptions]]:
        """Returns the repositories found inside, each a root of its own, with their options."""
        project = load_project_settings(self._tree.folder, self._client.settings)
        excludes = self._options.excludes + project.excludes
        with ThreadPoolExecutor(3) as pool:
            walking = pool.submit(walk, self._tree, start, excludes)
            asking_git = pool.submit(commits_by_path, self._tree)
            pool.submit(decode, b"first")  # loads the decoder while the gateway starts
            stored = self._client.manifest(
                ManifestRequest(self._root, self._tree.name, self._project.wing)
            )
        try:
            found, self._commits = walking.result(), asking_git.result()
        except BadInputError as error:  # the other paths are still taken
            self._report.errors.append(str(error))
            return []
        self._stored = stored_by_file(stored)
        self._pass_over_uncommitted(found)
        self._transcripts.send(found, stored.wing, on_file)
        if found.files or any(map(found.covers, self._stored)):
            checkout = self._project.checkout(stored.commit)
            self._root = replace(self._root, checkout=checkout)
            has_moved = checkout and (
                checkout.commit != stored.commit or not checkout.on_default_branch
            )
            if has_moved and stored.follows_default_branch:
                self._send(stored.wing, [])  # the gateway refuses the checkout, or records it
        self._send_changed(found, stored, on_file)
        self._report.skipped += found.skipped
        if self._present or self._stored:
            self._report.add_wing(stored.wing)
        unread = [skip for skip in found.skipped if skip.unreadable]
        own = next((skip for skip in found.skipped if skip.path == found.prefix), None)
        if isinstance(own, Binary | TooLarge | UnreadDocument):
            self.refusal = f"{start} is {own.reason}"
        elif own and own.unreadable:
            self._report.errors.append(f"{start} is {own.reason}; check its permissions")
        elif start.is_file() and any(isinstance(skip, UnreadDocument) for skip in found.skipped):
            self.refusal = f"{start} holds nothing that can be read"
        self._retire(found, stored, [skip.path for skip in unread])
        if not self._options.nested:
            return []
        anywhere = tuple(pattern for pattern in excludes if "/" not in pattern.rstrip("/"))
        inherited = dataclasses.replace(
            self._options, wing=self._options.wing or project.wing, excludes=anywhere
        )
        return [(repository.folder, inherited) for repository in found.repositories]

    def _pass_over_uncommitted(self, found: Walk) -> None:
        """Take new and edited files out of a walk, if only committed ones are wanted."""
        if self._options.committed_only and self._tree.git_folder:
            for path in found.files.keys() - self._commits.keys():
                del found.files[path]
                self._present.add(path)

    def _send_changed(self, found: Walk, stored: Manifest, on_file: OnFile) -> None:
        limits = self._client.settings.limits
        with closing(CommitDates(self._tree, found.prefix)) as commit_dates:
            dates = FileDates(commit_dates, self._commits, stored)
            changed = self._changed(found, stored, dates, on_file)
            for batch in batches(changed, lambda source: len(msgspec.json.encode(source)), limits):
                self._send(stored.wing, batch)
        for better in dates.improved():
            self._send(stored.wing, [], better)

    def _changed(
        self, found: Walk, stored: Manifest, dates: FileDates, on_file: OnFile
    ) -> Iterator[Source]:
        kept = self._named_before(found, stored)
        files, limits = found.files | kept, self._client.settings.limits
        found.skipped = [skip for skip in found.skipped if skip.path not in kept]
        with IsolatedReader(limits) as reader:
            documents = DocumentSources(reader, limits, stored, dates, self._report)
            for done, (path, file) in enumerate(files.items(), 1):
                on_file(done, len(files))
                named = found.named or path in kept
                given = TreeFile(path, file, self._options.room, self._commits.get(path), named)
                if is_document(path, file, limits):
                    yield from documents.changed(given)
                elif source := self._changed_text(given, found, stored, dates):
                    yield source
        found.skipped += documents.skipped
        self._present |= documents.present
        self._gone_members = documents.gone

    def _changed_text(
        self, given: TreeFile, found: Walk, stored: Manifest, dates: FileDates
    ) -> Source | None:
        path, file, report = given.path, given.file, self._report
        read = read_file(file, path, self._client.settings.limits.file_bytes)
        if isinstance(read, Skipped):
            found.skipped.append(read)
            return None
        if opens_like_transcript(read.text) and self._transcripts.take_misnamed(
            path, file, found, stored.wing
        ):
            return None
        self._present.add(path)
        report.files += 1
        digest = identity.file_digest(read.text, given.room)
        if stored.files.get(path) == StoredFile(digest, given.named):
            report.unchanged += 1
            if dates.is_undated(path):
                dates.improve(path, own_date(path, read.text))
            return None
        report.redacted += read.secrets
        report.sent_chars += len(read.text)
        report.foreign_chars += len(read.text) * is_foreign(read.text, prose=is_prose(path))
        time, dated = dates.of(path, own_date(path, read.text), read.modified)
        return Source(path, read.text, given.room, time, given.commit, given.named, dated=dated)

    def _named_before(self, found: Walk, stored: Manifest) -> dict[str, Path]:
        """Ignored files that were once named outright. A walk keeps them up to date."""
        named = {
            path: self._tree.folder / path
            for path, entries in self._stored.items()
            if found.covers(path) and any(entry.named for entry in entries.values())
            if path not in found.files and path not in self._transcripts.withdrawn
        }
        inside = {path: file for path, file in named.items() if _is_inside(file, self._tree.folder)}
        shareable = self._transcripts.shareable(inside, found)
        # The paths are the gateway's word. Neither another machine nor another user may choose
        # what is sent from here.
        is_remote = self._client.settings.url is not None
        if is_remote or stored.follows_default_branch:
            existing = {path for path, file in named.items() if file.exists()}
            self._present |= existing - self._transcripts.withdrawn
            return {}
        return shareable

    def _send(self, wing: str, batch: list[Source], dates: dict[str, str] | None = None) -> None:
        request = SourcesRequest(
            wing,
            batch,
            self._root,
            dry_run=self._options.dry_run,
            force=self._options.force,
            dates=dates or {},
        )
        self._report.add_receipt(wing, self._client.store(request))

    def _retire(self, found: Walk, stored: Manifest, unread: Sequence[str]) -> None:
        absent = self._stored.keys() - self._present
        # Git says that these are unchanged, so a sparse checkout has left them out.
        sparse = {
            p for p in absent & self._commits.keys() if not os.path.lexists(self._tree.folder / p)
        }
        gone = [
            path
            for path in absent - sparse
            if found.covers(path) and not any(is_under(path, each) for each in unread)
        ]
        # What must not be shared goes unasked, however much of the root it is.
        ignored = {skip.path for skip in found.skipped if isinstance(skip, IgnoredByGit)}
        private = {
            path for path in gone if path in self._transcripts.withdrawn or _lies_in(path, ignored)
        }
        unasked = [each for path in private for each in self._stored[path]]
        self._send_retired(stored.wing, sorted([*unasked, *self._gone_members]), confirmed=True)
        others = [each for path in gone if path not in private for each in self._stored[path]]
        self._send_retired(stored.wing, others, confirmed=self._options.confirmed)

    def _send_retired(self, wing: str, paths: list[str], *, confirmed: bool) -> None:
        if paths:
            options = self._options
            retired = self._client.retire(
                RetireRequest(wing, self._root, paths, confirmed, options.dry_run, options.force)
            )
            self._report.retired += retired.files
            if retired.job_id:
                self._report.job_ids.append(retired.job_id)


def _lies_in(path: str, places: set[str]) -> bool:
    return path in places or any(str(folder) in places for folder in PurePosixPath(path).parents)


def _is_inside(file: Path, folder: Path) -> bool:
    return file.is_file() and file.resolve() == file and file.is_relative_to(folder)
