"""Undoing a removal: at once as far as one step goes, and then as a job."""

from collections.abc import Sequence

from sqlalchemy import Connection

from wingroom.access.viewer import Role, Viewer
from wingroom.api.access import User
from wingroom.api.drawers import Restored
from wingroom.api.removals import FORGET_PREFIX
from wingroom.drawers import deletion
from wingroom.errors import ConflictError
from wingroom.identity import SHARED
from wingroom.ledger import (
    audit,
    captures,
    drawers,
    jobs,
    kept_out,
    removals,
    removed_triples,
    steps,
    users,
)
from wingroom.ledger.drawers import DrawerRow
from wingroom.ledger.removals import Part
from wingroom.ledger.steps import Step
from wingroom.palace import Palace
from wingroom.removals.deleting import STEP_DRAWERS
from wingroom.removals.lookup import find_removal, may


def restore(palace: Palace, viewer: Viewer, id_: str) -> Restored:
    """Undoes a removal, or the deletion of one drawer, whichever the id names."""
    if not id_.startswith(FORGET_PREFIX):
        return deletion.restore(palace, viewer, id_)
    with palace.queueing() as db:
        visible = find_removal(db, viewer, id_)
        allowed = [part for part in visible if may(viewer, Role.WRITER, part)]
        if not allowed:
            viewer.require(Role.WRITER, visible[0].wing_id)
        parts = [part for part in allowed if part.state != "restored"]
        if not parts:
            return Restored(id_, False, "it is restored already")
        job_id = _create_job(db, viewer, parts)
        _bring_back_user(db, viewer, parts[0])
        removals.amend(db, parts, state="restored", job_id=job_id)
        keys = removals.drawer_keys(db, parts)
        back = _restore(db, job_id, parts, keys[:STEP_DRAWERS], urgent=True)
        steps.add(db, job_id, "restore", "keywords", keys[STEP_DRAWERS:], batch=STEP_DRAWERS)
        for part in parts:
            kept_out.remove(db, part.key)
            if part.state == "purged":
                captures.remove_hidden(db, part.key)
            else:
                captures.show(db, part.key)
            removed_triples.put_back(db, part)
            audit.record(db, viewer, "unforget", part.wing_id, part.owner, removal_id=id_)
    if all(part.state == "purged" for part in parts):
        message = (
            "it was purged; the next ingest, scan or sweep that finds the text stores it again"
        )
        return Restored(id_, False, message, job_id)
    message = _outcome(parts, len(keys), len(back))
    ids = [row.id for row in back if row.owner in viewer.owners]
    return Restored(id_, True, message, job_id, drawer_ids=ids)


def restore_step(palace: Palace, step: Step) -> None:
    """Restores some more of a removal's drawers."""
    with palace.queueing() as db:
        _restore(db, step.job_id, removals.of_job(db, step.job_id), step.items, urgent=False)


def _restore(
    db: Connection, job_id: str, parts: Sequence[Part], keys: Sequence[int], *, urgent: bool
) -> list[DrawerRow]:
    """Restores those of the drawers that these parts still hold, and returns the live ones."""
    part_keys = {part.key for part in parts}
    rows = [row for row in drawers.lock_with_sources(db, keys) if row.removal_key in part_keys]
    changed = deletion.as_restored(db, rows)
    deletion.store_changed(db, job_id, changed, urgent=urgent)
    if not removals.drawer_keys(db, parts, most=1):  # it was the last step
        for wing_id in sorted({part.wing_id for part in parts}):
            deletion.ask_for_withheld(db, wing_id)
    return [row for row in changed if row.state == "live"]


def _create_job(db: Connection, viewer: Viewer, parts: Sequence[Part]) -> str:
    """Creates a restore's job. One that counts private drawers is the viewer's alone."""
    if parts[0].removed_user:
        return jobs.create(db, "restore", viewer.name, None, viewer.name)
    owner = SHARED if all(part.owner == SHARED for part in parts) else viewer.name
    return jobs.create(db, "restore", viewer.name, parts[0].wing_id, owner)


def _bring_back_user(db: Connection, viewer: Viewer, part: Part) -> None:
    """Adds a removed user again, with no token and no role."""
    if part.removed_user is None:
        return
    if part.state == "purged":
        raise ConflictError(
            f"{part.removed_user}'s drawers were purged; `wingroom admin user add` makes a new user"
        )
    users.add(db, User(part.removed_user, admin=False))
    audit.record(db, viewer, "user", None, user=part.removed_user, removal_id=part.id)


def _outcome(parts: Sequence[Part], deleted: int, back_at_once: int) -> str:
    if deleted > STEP_DRAWERS:
        message = f"restoring {deleted:,} drawers"
    else:
        noun = "drawer" if back_at_once == 1 else "drawers"
        message = f"restored {back_at_once} {noun}"
        if back_at_once < deleted:
            message += f"; {deleted - back_at_once} were purged, or their sources have lost them"
    if parts[0].removed_user:
        message += f"; {parts[0].removed_user} is a user again, and needs a token and roles"
    return message
