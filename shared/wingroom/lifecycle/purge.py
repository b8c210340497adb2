"""Purging deleted drawers: their text goes for good, from every store."""

import time
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace
from sqlalchemy import Connection

from wingroom.access.scope import Scope
from wingroom.access.viewer import Viewer
from wingroom.api.captures import Capture
from wingroom.api.drawers import Purged, PurgeRequest
from wingroom.api.wings import REMOVAL_PREFIX
from wingroom.errors import BadInputError
from wingroom.identity import SHARED
from wingroom.indexing.queue import queue_new_context
from wingroom.indexing.rewrite import queue_rewrite
from wingroom.indexing.strays import drop_strays
from wingroom.ingest.tombstones import PURGED, without_context_from
from wingroom.ledger import audit, captures, drawers, jobs, removals, removed_triples, sources
from wingroom.ledger.drawers import WITHOUT_TEXT, DrawerRow
from wingroom.ledger.pace import at_pace
from wingroom.ledger.removals import Part
from wingroom.lifecycle.purge_steps import Purge
from wingroom.lifecycle.purgeable import find_purgeable
from wingroom.lifecycle.tables import TABLES
from wingroom.palace import Palace
from wingroom.times import parse_optional_time
from wingroom.wings.purge import purge_removed_wings
from wingroom.wings.removal import name_of_removed

# Drawers in one transaction. Each holds up other writers, and each reads the wing's captures.
BATCH = 5000
PAUSE_SECONDS = 0.1  # between two, in which the writers that waited get their turn


@at_pace("long")
def purge_deleted(palace: Palace, viewer: Viewer, request: PurgeRequest) -> Purged:
    """Purge the removed wings and the deleted drawers that the viewer may, or what an id names."""
    before = parse_optional_time(request.before, "before")
    wing = request.wing
    if request.id is not None:
        if before:
            raise BadInputError("an id says what to purge; give it or a time before, not both")
        if not request.id.startswith(REMOVAL_PREFIX):
            return _purge_drawers(palace, viewer, request)
        wing = name_of_removed(palace, viewer, request.id)
    wings = purge_removed_wings(palace, viewer, wing, before)
    if request.id or (wing and wings.names):
        return Purged(wings.drawers, wings.job_id, wings.names)
    own = _purge_drawers(palace, viewer, request, wings.job_id)
    job_id = wings.job_id or own.job_id
    return Purged(own.purged + wings.drawers, job_id, wings.names, wings_left=wings.left)


def _purge_drawers(
    palace: Palace, viewer: Viewer, request: PurgeRequest, wings_job_id: str | None = None
) -> Purged:
    """Purge drawers in batches. If that is cut short, the next purge finishes it.

    An index keeps a removed entry's terms on disk, so this ends by having them rewritten. If wings
    are purged too, their job is given that work, so that there is one to wait for.
    """
    palace.recall_log.flush()
    with palace.ledger.read() as db:
        keys, parts, left = find_purgeable(db, viewer, request)
    purged = 0
    wing_id = None  # the job names none in which only a removed user had anything
    for start in range(0, max(len(keys), 1), BATCH):
        if start:
            time.sleep(PAUSE_SECONDS)
        is_last = start + BATCH >= len(keys)
        with palace.queueing() as db:
            ended = _end_removals(db, viewer, parts) if is_last else []
            rows = _blank(db, viewer, keys[start : start + BATCH])
            _scrub_tables(db, viewer, rows, ended)
            purged += len(rows)
            wing_id = next((row.wing_id for row in rows if row.owner in viewer.owners), wing_id)
            job_id = None
            if purged and is_last:
                job_id = wings_job_id or jobs.create(
                    db, "purge", viewer.name, wing_id, owner=viewer.name
                )
                queue_rewrite(db, job_id)
            elif viewer.is_admin and is_last:  # an earlier purge may still be worth waiting for
                job_id = jobs.last_awaiting_rewrite(db) or jobs.rebuild_under_way(db)
    if purged or parts or viewer.is_admin:  # an admin's second try finishes a scrub cut short
        palace.ledger.scrub()
    if viewer.is_admin and job_id is None:  # otherwise the rebuild ends with this
        drop_strays(palace)
    return Purged(purged, job_id, left=left)


def _end_removals(db: Connection, viewer: Viewer, chosen: Sequence[Part]) -> list[Part]:
    """Mark removals as purged, but for those that were restored meanwhile, and return them."""
    keys = {part.key for part in chosen}
    locked = [part for id_ in sorted({p.id for p in chosen}) for part in removals.with_id(db, id_)]
    parts = [part for part in locked if part.key in keys and part.state == "deleted"]
    removals.amend(db, parts, state="purged", filters={})
    for part in parts:
        if part.removed_user:
            audit.record(db, viewer, "purge", None, removal_id=part.id, user=part.removed_user)
        else:
            audit.record(db, viewer, "purge", part.wing_id, part.owner, removal_id=part.id)
    return parts


def _blank(db: Connection, viewer: Viewer, keys: Sequence[int]) -> list[DrawerRow]:
    """Empty those of the drawers that are still deleted, and return them as they were."""
    rows = [row for row in drawers.lock_with_sources(db, keys) if row.state == "deleted"]
    on_way_back = removals.restored_among(db, {row.removal_key for row in rows if row.removal_key})
    rows = [row for row in rows if row.removal_key not in on_way_back]
    drawers.update(db, [row.changed(state="purged", speaker=None, **WITHOUT_TEXT) for row in rows])
    for row in rows:
        if row.removal_key is None:
            audit.record(db, viewer, "purge", row.wing_id, row.owner, drawer_id=row.id)
    return rows


def _scrub_tables(
    db: Connection, viewer: Viewer, rows: Sequence[DrawerRow], ended: Sequence[Part]
) -> None:
    """Take the text out of every table.

    A removed user's drawers are purged as if by that user, and so change nothing of the admin's.
    """
    if rows:
        _cut_from_context(db, viewer, rows)
    by_user = defaultdict(list)
    for row in rows:
        user = viewer.name if row.owner == SHARED else row.owner
        by_user[user].append(row)
    for user, own in by_user.items():
        purge = Purge(user, own)
        for stored in TABLES:
            if callable(stored.purge):
                stored.purge(db, purge)
    for part in ended:
        captures.blank_hidden(db, part.key, Capture(summary=PURGED))
        removed_triples.drop(db, part)
        if part.removed_user:  # someone else may now be given that name
            sources.blank_names(db, Scope.exactly(part.wing_id, part.owner))


def _cut_from_context(db: Connection, viewer: Viewer, purged: Sequence[DrawerRow]) -> None:
    """Take purged words out of the headings of the drawers beside them, and so of their vectors."""
    outdated = []
    texts = defaultdict(list)
    for row in purged:
        texts[row.source_key].append(row.text)
    for source_key, rows in drawers.of_sources(db, texts).items():
        text = "\0".join(texts[source_key])
        cleared = [without_context_from(text, row) for row in rows]
        cut = [after for before, after in zip(rows, cleared, strict=True) if after != before]
        drawers.amend(db, cut, ["heading", "place"])
        outdated += [row.key for row in cut if row.state == "live"]
        # The rebuild reads them again, from the text that is left.
        unread = [replace(row, symbol=None, defines=None) for row in rows]
        drawers.amend(db, unread, ["symbol", "defines"])
    if outdated:  # a job of its own, since a purge must finish even without a model
        job_id = jobs.create(db, "reindex", viewer.name, purged[0].wing_id, owner=viewer.name)
        queue_new_context(db, job_id, outdated, urgent=True)
