"""Merging an export's sources, with their drawers and messages, into a wing."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from msgspec.structs import asdict, replace
from sqlalchemy import Connection

from wingroom import identity
from wingroom.access.viewer import Viewer
from wingroom.api.transfer import (
    DrawerRecord,
    SourceRecord,
)
from wingroom.errors import BadInputError
from wingroom.indexing.queue import queue_indexing
from wingroom.ingest.chunks import queue_chunking
from wingroom.ingest.tombstones import tombstone_of, withholds
from wingroom.ledger import (
    audit,
    drawers,
    jobs,
    labels,
    messages,
    sources,
    users,
)
from wingroom.ledger.drawers import DrawerRow
from wingroom.ledger.messages import MessageRow
from wingroom.ledger.sources import SourceRow
from wingroom.ledger.wings import Wing
from wingroom.text.encodings import storable
from wingroom.text.labels import cleaned_tags, usable_tags
from wingroom.text.redaction import redact
from wingroom.transfer.commits import import_commit
from wingroom.transfer.roots import import_root_of


class SourceImport:
    """The sources of one transaction. It adds to the `counts`, and to the `job_ids` by owner."""

    def __init__(
        self,
        db: Connection,
        viewer: Viewer,
        wing: Wing,
        counts: Counter[str],
        job_ids: dict[str, str],
    ) -> None:
        self._db = db
        self._viewer = viewer
        self._wing = wing
        self._counts = counts
        self._removed = {row.trace: row for row in drawers.with_tombstones(db, wing.id)}
        self._jobs = job_ids
        self._live: dict[str, list[int]] = defaultdict(list)

    def take(self, record: SourceRecord) -> None:
        """Adds what is new of a source, unless another version of it is stored."""
        db, source = self._db, self._source(record)
        stored = sources.lock(db, [source.key]).get(source.key)
        if stored and not _may_extend(stored, source):
            self._counts["kept"] += len(record.drawers)
            return
        known = self._known_messages(source, record)
        rows = self._new_drawers(source, record, known)
        marks = {mark[0]: MessageRow(source.key, *mark) for mark in record.messages}
        new_marks = [row for key, row in marks.items() if key not in known]
        is_repeated = source.kind == "conversation" and not (rows or new_marks or record.unchunked)
        if stored is None and not (is_repeated and self._others_copies(source)):
            sources.put(db, [(source, None)])
            self._label(source, record, rows)
            if record.history and source.root_id and source.owner == identity.SHARED:
                import_commit(db, source, record.history)
        if rows:
            sources.touch(db, source.key)
            drawers.add(db, [row for row in rows if row.state != "live"])
            self._live[source.owner] += drawers.add(
                db, [row for row in rows if row.state == "live"]
            )
        messages.put(db, new_marks)
        if record.unchunked and not sources.unchunked(db, [source.key]):
            body = [
                replace(p, text=self._clean(p.text), heading=self._clean(p.heading))
                for p in record.unchunked
            ]
            queue_chunking(db, self._job(source.owner), source.wing_id, [(stored or source, body)])

    def queue_indexing(self) -> None:
        """Queues the indexing of the drawers that were added."""
        for owner, keys in self._live.items():
            queue_indexing(self._db, self._job(owner), keys, [], urgent=False)
            jobs.tally(self._db, self._job(owner), added=len(keys), retired=0, withheld=0)

    def _label(self, source: SourceRow, record: SourceRecord, rows: Sequence[DrawerRow]) -> None:
        """Give a new note or document its labels, unless none of its text came in."""
        if source.kind == "note" and any(row.text for row in rows):
            note_key = record.note_key and self._clean(record.note_key)
            given = labels.Labels(cleaned_tags(record.tags), note_key, record.expires_at)
            labels.put(self._db, source, given)
        elif source.extracted and any(row.text for row in rows):
            labels.put(self._db, source, labels.Labels(usable_tags(record.tags)))

    def _source(self, record: SourceRecord) -> SourceRow:
        """A private source becomes the importer's. Only a palace admin may name another author."""
        owner = self._viewer.name if record.private else identity.SHARED
        path = None if record.path is None else identity.checked_path(record.path)
        if path and record.kind == "note":
            path = self._clean(path)
        origin, root_id = record.origin, None
        if record.root is not None:
            root_id = import_root_of(self._db, self._viewer, self._wing.id, record)
            origin = _origin(record, root_id, path or "")
        author = record.author if self._viewer.is_admin else self._viewer.name
        if record.kind == "conversation":
            key = sources.conversation_key(self._db, self._wing.id, owner, origin, author)
        else:
            key = identity.source_key(self._wing.id, owner, origin)
        shared = {k: v for k, v in asdict(record).items() if k in SourceRow.__struct_fields__}
        return replace(
            SourceRow(key=key, wing_id=self._wing.id, **shared),
            origin=origin,
            owner=owner,
            root_id=root_id,
            path=path,
            room=identity.checked_name(record.room, "room"),
            author=author,
            parent_session_id=record.parent_session_id
            or identity.implied_parent(record.harness, record.session_id),
        )

    def _known_messages(self, source: SourceRow, record: SourceRecord) -> set[str]:
        keys = {key for key, *_ in record.messages}
        keys |= {drawer.message for drawer in record.drawers if drawer.message}
        return {
            row.key
            for owner in {identity.SHARED, source.owner}
            for row in messages.copies(self._db, source.wing_id, owner, source.origin, keys)
        }

    def _others_copies(self, source: SourceRow) -> list[str]:
        """The keys of the same conversation as other users have shared it."""
        if source.kind != "conversation" or source.owner != identity.SHARED:
            return []
        copies = sources.shared_copies(self._db, source.wing_id, source.origin)
        return [key for key in copies.values() if key != source.key]

    def _new_drawers(
        self, source: SourceRow, record: SourceRecord, known: set[str]
    ) -> list[DrawerRow]:
        rows = [self._drawer(source, each) for each in record.drawers]
        hashes = {row.text_hash for row in rows}
        held = [
            row
            for key in (source.key, *self._others_copies(source))
            for row in drawers.of_messages(self._db, key, [], hashes)
        ]
        present = {(row.text_hash, row.occurrence) for row in held}
        new = []
        for row in rows:
            removed = self._removed.get(tombstone_of(row.text) or "")
            if (row.text_hash, row.occurrence) in present or (
                row.state == "live" and row.message in known
            ):
                self._counts["kept"] += 1
            elif (
                removed
                and withholds(removed, source)
                and (row.state == "live" or removed.state == "purged")
            ):
                self._counts["withheld"] += 1
            else:
                new.append(row)
                present.add((row.text_hash, row.occurrence))
        self._counts["added"] += len(new)
        return self._with_own_ids(record, new)

    def _with_own_ids(self, record: SourceRecord, rows: list[DrawerRow]) -> list[DrawerRow]:
        """Drawers keep their ids, unless those are in use, or are another user's private ones."""
        db = self._db
        is_anothers = (
            record.private
            and record.author != self._viewer.name
            and users.exists(db, record.author)
        )
        taken = drawers.ids_among(db, [row.id for row in rows])
        if is_anothers:
            taken |= {row.id for row in rows}
        new = []
        for row in rows:
            id_ = row.id
            while id_ in taken:
                id_ = identity.spare_drawer_id(id_, row.wing_id, row.owner)
                taken |= drawers.ids_among(db, [id_])
            taken.add(id_)
            new.append(replace(row, id=id_))
        return new

    def _drawer(self, source: SourceRow, record: DrawerRecord) -> DrawerRow:
        live = record.state == "live"
        text = "" if record.state == "purged" else self._clean(record.text)
        text_hash = identity.digest(text) if text.strip() else record.text_hash
        if text_hash is None or (record.state != "purged" and not text.strip()):
            raise BadInputError(f"the drawer {record.id} has no text; correct the export")
        own: dict[str, Any] = {
            "text": text,
            "text_hash": text_hash,
            "heading": self._clean(record.heading),
            "place": record.place and self._clean(record.place),
            "room": identity.checked_name(record.room, "room"),
            "position": record.position,
            "deleted_at": None,
            "deleted_by": None,
            "trace": None,
        }
        if live:
            own["position"] = record.position or 0
        else:
            own.update(deleted_at=record.deleted_at, deleted_by=self._viewer.name)
            if record.deleted_at:
                own["trace"] = record.trace or tombstone_of(text)
        return DrawerRow(
            **asdict(record) | own,
            source_key=source.key,
            wing_id=source.wing_id,
            owner=source.owner,
            kind=source.kind,
            form=source.form,
            harness=source.harness,
            keywords_pending=live,
            vector_pending=live,
        )

    def _clean(self, text: str) -> str:
        text, secrets = redact(storable(text))
        self._counts["redacted"] += secrets
        return text

    def _job(self, owner: str) -> str:
        if owner not in self._jobs:
            job_id = jobs.create(self._db, "import", self._viewer.name, self._wing.id, owner)
            audit.record(self._db, self._viewer, "import", self._wing.id, owner, job_id=job_id)
            self._jobs[owner] = job_id
        return self._jobs[owner]


def _origin(record: SourceRecord, root_id: str, path: str) -> str:
    if record.history:
        return identity.commit_origin(root_id, record.history.commit.hash)
    if record.kind == "file":
        return identity.file_origin(root_id, path)
    return identity.conversation_origin(record.harness, record.session_id, root_id, path)


def _may_extend(stored: SourceRow, imported: SourceRow) -> bool:
    """An import adds to a stored source only if it is that very one, by the same author."""
    is_same_version = stored.kind != "file" or stored.digest == imported.digest
    is_same_author = stored.owner != identity.SHARED or stored.author == imported.author
    return stored.kind == imported.kind and is_same_version and is_same_author
