"""Merging exported records into a palace. What is here already stays as it is."""

import time
from collections import Counter, defaultdict, deque
from collections.abc import Sequence

from msgspec.structs import asdict, replace
from sqlalchemy import Connection

from wingroom import identity
from wingroom.access.scope import Scope
from wingroom.access.viewer import Role, Viewer
from wingroom.api.glossary import Synonyms
from wingroom.api.taxonomy import TaxonomyEntry
from wingroom.api.transfer import (
    CaptureRecord,
    Content,
    Curation,
    GlossaryRecord,
    Imported,
    MemoryRecord,
    RoomRecord,
    SourceRecord,
    TripleRecord,
    TunnelRecord,
    WingRecord,
)
from wingroom.api.tunnels import NewTunnel
from wingroom.auth.wing_roles import open_wing, refreshed
from wingroom.curation.merged_statements import recover_in_wing
from wingroom.errors import BadInputError, ForbiddenError, NotFoundError
from wingroom.ledger import (
    taxonomy,
    tunnels,
    wings,
)
from wingroom.ledger.pace import at_pace
from wingroom.ledger.wings import Wing
from wingroom.palace import Palace
from wingroom.rooms.glossary import merge_entries
from wingroom.rooms.tunnels import tunnel_row
from wingroom.text.encodings import storable
from wingroom.transfer.curation import CurationImport
from wingroom.transfer.roots import import_root
from wingroom.transfer.source_import import SourceImport
from wingroom.transfer.triples import import_triples

HOLD_SECONDS = 0.2  # a wing's other writers wait about this long; less makes more commits
PAUSE_SECONDS = 0.005  # between two transactions, in which a writer that waited gets its turn


@at_pace("long")
def import_records(palace: Palace, viewer: Viewer, records: Sequence[Content]) -> Imported:
    """Import in short transactions. If that is cut short, the same records again finish it."""
    by_wing: dict[str | None, list[Content]] = defaultdict(list)
    triples = [record for record in records if isinstance(record, TripleRecord)]
    by_wing |= {record.wing: [] for record in triples}  # their wings are opened like any other
    for record in records:
        if isinstance(record, WingRecord):
            by_wing[record.name].append(record)
        elif not isinstance(record, TunnelRecord | TripleRecord):
            by_wing[record.wing].append(record)
    counts: Counter[str] = Counter()
    job_ids, created = [], []
    names = sorted((name for name in by_wing if name is not None), key=identity.name_key)
    with palace.queueing() as db:
        if (common := by_wing.pop(None, [])) and viewer.is_admin:
            merge_entries(db, None, _synonyms(common))
        elif common:
            counts["left"] += len(common)
        for name in names:  # first, so that nothing is stored if one of them is refused
            wing, is_new = open_wing(db, viewer, name, notes=True)
            if is_new:
                created.append(wing.name)
        viewer = refreshed(db, viewer)  # who may just have become the admin of these wings
    for name in names:
        job_ids += _import_wing(palace, viewer, name, by_wing[name], counts)
    with palace.queueing() as db:
        _keep_former_names(db, viewer, records)
        counts["left"] += _join(db, viewer, records)
        counts.update(import_triples(db, viewer, triples))
    return Imported(**counts, job_ids=job_ids, created_wings=created)


def _import_wing(
    palace: Palace, viewer: Viewer, name: str, records: Sequence[Content], counts: Counter[str]
) -> list[str]:
    """Import one wing's records, and return the jobs that index what was added."""
    waiting = deque(records)
    has_curation = any(isinstance(r, MemoryRecord | CaptureRecord) for r in records)
    jobs_by_wing: dict[str, dict[str, str]] = defaultdict(dict)  # it may be merged meanwhile
    while waiting:
        with palace.queueing() as db:
            wing, _ = open_wing(db, viewer, name, notes=True)
            _WingImport(db, viewer, wing, counts, jobs_by_wing[wing.id]).take_some(waiting)
            if has_curation and not waiting and wing.id != identity.DIARY_WING_ID:
                recover_in_wing(db, wing, Scope({"owner": viewer.owners}))
        if waiting:
            time.sleep(PAUSE_SECONDS)
    return [job_id for by_owner in jobs_by_wing.values() for job_id in by_owner.values()]


def _keep_former_names(db: Connection, viewer: Viewer, records: Sequence[Content]) -> None:
    """Let wings' former names lead to them here too, unless another wing has the name."""
    for record in records:
        if not isinstance(record, WingRecord):
            continue
        wing = wings.named(db, record.name)
        if wing and wing.id != identity.DIARY_WING_ID and viewer.has(Role.ADMIN, wing.id):
            for given in record.former_names:
                name = identity.checked_name(given, "wing")
                if not wings.named(db, name) and identity.wing_id(name) != identity.DIARY_WING_ID:
                    wings.add_former_name(db, wing.id, name)


def _join(db: Connection, viewer: Viewer, records: Sequence[Content]) -> int:
    """Make the tunnels. Returns how many could not be made, as when one end has no wing."""
    left = 0
    for record in records:
        if isinstance(record, TunnelRecord):
            try:
                tunnels.put(
                    db, tunnel_row(db, viewer, NewTunnel(**asdict(record))), replacing=False
                )
            except (BadInputError, ForbiddenError, NotFoundError):
                left += 1
    return left


class _WingImport:
    """One transaction of an import. It adds to the `counts`, and to the `job_ids` by owner."""

    def __init__(
        self,
        db: Connection,
        viewer: Viewer,
        wing: Wing,
        counts: Counter[str],
        job_ids: dict[str, str],
    ) -> None:
        wings.lock(db, wing.id)
        self._db = db
        self._viewer = viewer
        self._wing = wing
        self._counts = counts
        self._sources = SourceImport(db, viewer, wing, counts, job_ids)

    def take_some(self, waiting: deque[Content]) -> None:
        """Take records from the front, for as long as the wing's lock may be held."""
        db = self._db
        deadline = time.monotonic() + HOLD_SECONDS
        taken: list[Content] = []
        while waiting and (not taken or time.monotonic() < deadline):
            taken.append(waiting.popleft())
            self._take(taken[-1])
        synonyms = _synonyms(taken)
        if synonyms and self._wing.id != identity.DIARY_WING_ID:
            merge_entries(db, self._wing, synonyms)
        self._sources.queue_indexing()

    def _take(self, record: Content) -> None:
        db, wing = self._db, self._wing
        if wing.id == identity.DIARY_WING_ID:  # it holds nothing but private notes
            if isinstance(record, SourceRecord) and record.kind == "note":
                self._sources.take(replace(record, private=True, root=None))
        elif isinstance(record, WingRecord):
            for location in record.roots:
                import_root(db, self._viewer, wing.id, location)
        elif isinstance(record, RoomRecord):
            taxonomy.put(db, wing.id, _room(wing, record), replacing=False)
        elif isinstance(record, SourceRecord):
            self._sources.take(record)
        elif isinstance(record, Curation):
            self._counts["memories"] += CurationImport(db, self._viewer, wing.id).take(record)


def _synonyms(records: Sequence[Content]) -> list[Synonyms]:
    return [Synonyms(r.term, r.synonyms) for r in records if isinstance(r, GlossaryRecord)]


def _room(wing: Wing, record: RoomRecord) -> TaxonomyEntry:
    room, shown = (
        identity.checked_name(name, "room") for name in (record.room, record.display_name)
    )
    return TaxonomyEntry(wing.name, room, shown, [storable(word) for word in record.keywords])
