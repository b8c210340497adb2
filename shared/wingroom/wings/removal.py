"""Removing a wing, and bringing it back. Until a purge it is only hidden, whole and unchanged."""

import secrets
from pathlib import PurePath

from msgspec.structs import replace
from sqlalchemy import Connection

from wingroom.access.viewer import Role, Viewer
from wingroom.api.drawers import Restored
from wingroom.api.wings import REMOVAL_PREFIX, RemoveWing, WingChange, WingContents
from wingroom.auth.wing_roles import role_in
from wingroom.errors import ConflictError, NotFoundError
from wingroom.identity import name_from_folder
from wingroom.ledger import audit, roots, wing_rows, wing_tombstones, wings
from wingroom.ledger.wing_tombstones import name_mark
from wingroom.ledger.wings import Wing, WingRow
from wingroom.palace import Palace
from wingroom.readers.checkout.repository import name_at
from wingroom.text.encodings import storable
from wingroom.times import now
from wingroom.wings.administered import (
    find_wings,
    is_former_name,
    lock_wings,
    refuse_while_merging,
)
from wingroom.wings.overview import contents_of

_EFFECTS = [
    "it is hidden from everyone, with their private drawers in it, and sweeps pass it by",
    "its name takes no writes until it is restored, or purged for good",
]


def remove_wing(palace: Palace, viewer: Viewer, request: RemoveWing) -> WingChange:
    """Hide a wing. Given one of its former names, free that name and leave the wing alone."""
    with palace.ledger.read() as db:
        if done_before := _removed_already(db, viewer, request.wing):
            return done_before
        (wing,) = find_wings(db, viewer, request.wing)
        contents = contents_of(db, viewer, wing.id)
    if is_former_name(request.wing, wing):
        return _free_name(palace, viewer, request, wing)
    message = f"would remove {wing.name}"
    change = WingChange("remove", wing.name, None, False, message, contents, _EFFECTS)
    if not request.confirmed:
        return change
    removal_id = f"{REMOVAL_PREFIX}{secrets.token_hex(8)}"
    with palace.ledger.write_alone() as db:
        if done_before := _removed_already(db, viewer, request.wing):
            return done_before
        if lock_wings(db, viewer, wing.name) != [wing]:
            raise NotFoundError(f"{wing.name} has just been renamed or merged; look again")
        refuse_while_merging(db, wing)
        removal = {"removal_id": removal_id, "removed_at": now(), "removed_by": viewer.name}
        wings.change(db, wing.id, state="removed", **removal)
        wing_tombstones.add(db, removal_id, _marks(db, wing))
        audit.record(db, viewer, "remove_wing", wing.id, name=wing.name, removal_id=removal_id)
    message = (
        f"removed {wing.name}; `wingroom restore {removal_id}` undoes it, "
        f"and `wingroom purge {removal_id}` makes it final"
    )
    return replace(change, done=True, message=message, removal_id=removal_id)


def name_of_removed(palace: Palace, viewer: Viewer, removal_id: str) -> str:
    """The name of the wing that a removal hides."""
    with palace.ledger.read() as db:
        row = _of_removal(db, viewer, removal_id)
    if row.state != "removed":
        raise ConflictError(f"the wing {row.name} was restored, so there is nothing to purge")
    return row.name


def restore_wing(palace: Palace, viewer: Viewer, removal_id: str) -> Restored:
    with palace.ledger.write_alone() as db:
        row = _of_removal(db, viewer, removal_id)
        if row.state != "removed":
            return Restored(removal_id, False, f"the wing {row.name} is not removed")
        wings.change(db, row.id, state="open", removed_at=None, removed_by=None)
        wing_tombstones.remove(db, [removal_id])
        audit.record(db, viewer, "restore_wing", row.id, removal_id=removal_id)
    return Restored(removal_id, True, f"restored the wing {row.name}")


def _of_removal(db: Connection, viewer: Viewer, removal_id: str) -> WingRow:
    row = wings.by_removal(db, storable(removal_id))
    if row is None or row.state == "purging" or role_in(db, viewer, row.id) != Role.ADMIN:
        raise NotFoundError(
            f"no such removal, or it was purged: {removal_id[:64]!r}; "
            "`wingroom wings list` shows those that you can undo"
        )
    return row


def _removed_already(db: Connection, viewer: Viewer, name: str) -> WingChange | None:
    wing = wings.named(db, name)
    row = wing and wings.by_id(db, wing.id)
    if not row or row.state != "removed" or role_in(db, viewer, row.id) != Role.ADMIN:
        return None
    message = f"{row.name} is removed already; `wingroom restore {row.removal_id}` undoes it"
    return WingChange(
        "remove", row.name, None, True, message, WingContents(), removal_id=row.removal_id
    )


def _free_name(palace: Palace, viewer: Viewer, request: RemoveWing, wing: Wing) -> WingChange:
    name = request.wing.strip()
    effects = [
        f"{name} is only a former name of {wing.name}, which stays as it is",
        f"whatever still writes to {name} will make a new wing",
    ]
    if request.confirmed:
        with palace.ledger.write_alone() as db:
            lock_wings(db, viewer, name)
            wings.drop_former_name(db, name)
            audit.record(db, viewer, "free_name", wing.id, former_name=name)
    verb = "freed" if request.confirmed else "would free"
    message = f"{verb} the name {name}"
    return WingChange("remove", name, None, request.confirmed, message, WingContents(), effects)


def _marks(db: Connection, wing: Wing) -> set[str]:
    """The tombstones of a wing's names, of its projects' names, and of its conversations."""
    marks = {name_mark("name", name) for name in (wing.name, *wings.former_names_of(db)[wing.id])}
    for root in roots.of_wings(db, [wing.id]):
        folders = [PurePath(each.folder).name for each in roots.checkouts_at(db, root.id)]
        for name in filter(None, (*map(name_at, root.locations), *folders)):
            marks.add(name_mark("project", name_from_folder(name)))
    return marks | wing_rows.conversation_origins(db, wing.id)
