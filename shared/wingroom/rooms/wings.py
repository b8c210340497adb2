"""Listing wings with their roots, and recording what a checkout says of its root."""

from collections import defaultdict

from msgspec.structs import replace
from sqlalchemy import Connection

from wingroom import identity
from wingroom.access.scope import Scope
from wingroom.access.viewer import Role, Viewer
from wingroom.api.roots import MOST_ALIASES, KnownCheckout, KnownRoot, RootReport
from wingroom.api.taxonomy import WingInfo
from wingroom.auth.roots import clones_of, is_usable, moved_to, new_root, root_in, visible_roots
from wingroom.auth.wing_roles import find_wing, wing_to_write
from wingroom.errors import NotFoundError
from wingroom.ledger import counts, roots, taxonomy, wings
from wingroom.ledger.roots import CheckoutRow, RootRow
from wingroom.palace import Palace


def list_wings(palace: Palace, viewer: Viewer) -> list[WingInfo]:
    locations, known = defaultdict(set), defaultdict(list)
    with palace.ledger.read() as db:
        every, former = wings.in_states(db, "open"), wings.former_names_of(db)
        roles = {wing.id: Role.ADMIN for wing in every} if viewer.is_admin else viewer.roles
        checkouts = roots.checkouts_of(db, viewer.name)
        wing_ids = None if viewer.is_admin else list(roles)
        for row in visible_roots(db, viewer, wing_ids):
            locations[row.wing_id].add(row.location)
            if not checkouts[row.id]:  # a client of 0.1.0 records none, and reads only these
                locations[row.wing_id].update(row.aliases)
            if row.clone or is_usable(db, viewer, row):
                known[row.wing_id].append(_known(row, checkouts[row.id]))
    return [
        WingInfo(name, roles[id_].spelled, sorted(locations[id_]), at, known[id_], former[id_])
        for id_, name, _, at, *_ in every
        if id_ in roles
    ]


def under_every_name(listed: list[WingInfo]) -> list[WingInfo]:
    """List each wing again under each former name, for a client that knows nothing of them."""
    return listed + [
        WingInfo(name, wing.role, [], wing.created_at, [])
        for wing in listed
        for name in wing.former_names
    ]


def rooms_of(palace: Palace, viewer: Viewer, name: str) -> tuple[str, dict[str, int]]:
    """Gives a wing's name as it is spelled, and the drawers in each of its rooms, if any."""
    with palace.ledger.read() as db:
        wing = find_wing(db, viewer, name)
        rooms = {entry.room: 0 for entry in taxonomy.entries(db, [wing.id])}
        for each in counts.drawers_by_room(db, Scope.of(viewer).narrow("wing_id", [wing.id])):
            rooms[each.room] = each.drawer_count
    return wing.name, dict(sorted(rooms.items()))


def record_root(palace: Palace, viewer: Viewer, report: RootReport) -> KnownRoot:
    """Learn a root's history and locations from one of its checkouts. It creates no wing."""
    with palace.ledger.write() as db:
        wing_to_write(db, viewer, report.wing)  # which refuses the diary's wing
        wing = find_wing(db, viewer, report.wing, Role.WRITER)
        wings.lock(db, wing.id)
        stored = _reported_root(db, viewer, wing.id, report)
        roots.add(db, stored)
        row = replace(
            stored,
            first_commit=stored.first_commit or report.first_commit,
            seen_commit=stored.seen_commit or report.last_commit,
        )
        if report.relation != "fork" and not (report.private and stored.shared):
            row = _updated(db, row, report)
        roots.change(db, stored, row)
        place = report.host, report.folder, report.root.clone, report.root.location
        roots.put_checkout(db, CheckoutRow(row.id, viewer.name, *place))
        return _known(row, roots.checkouts_of(db, viewer.name)[row.id])


def _reported_root(db: Connection, viewer: Viewer, wing_id: str, report: RootReport) -> RootRow:
    if report.known_as:
        for row in visible_roots(db, viewer, [wing_id]):
            if row.id == report.known_as:
                return row
        raise NotFoundError(f"no such root: {report.known_as[:64]!r}; /api/wings lists them")
    root = report.root
    row = root_in(db, viewer, wing_id, root)
    histories = {row.first_commit, report.first_commit} - {None}
    is_own = row.id in roots.checkouts_of(db, viewer.name)
    is_same_remote = row.location == root.location and not identity.is_folder(root.location)
    if len(histories) < 2 or is_same_remote or (is_own and row.location == root.location):
        return row
    # An unrelated repository, at another user's path or at an address that this root has left.
    holder = viewer.name if row.location == root.location else ""
    return new_root(db, wing_id, root.location, holder)


def _updated(db: Connection, row: RootRow, report: RootReport) -> RootRow:
    location = report.root.location
    taken = {each.location for each in roots.of_wings(db, [row.wing_id])}
    if report.relation == "moved" and location not in taken:
        row = replace(moved_to(row, location), holder="")
    aliases = dict.fromkeys([location, *report.aliases, *row.aliases])
    return replace(
        row,
        aliases=sorted([each for each in aliases if each != row.location][:MOST_ALIASES]),
        clone=report.root.clone or row.clone,
        first_commit=report.first_commit or row.first_commit,
        seen_commit=report.last_commit or row.seen_commit,
        submodule=report.submodule,
        shared=row.shared or report.share,
    )


def _known(row: RootRow, checkouts: list[CheckoutRow]) -> KnownRoot:
    last_commit = row.commit or row.seen_commit
    return KnownRoot(
        id=row.id,
        location=row.location,
        created_at=row.created_at,
        shared=row.shared,
        is_repository=bool(row.clone or last_commit) or not identity.is_folder(row.location),
        submodule=row.submodule,
        aliases=row.aliases,
        first_commit=row.first_commit,
        last_commit=last_commit,
        clones=clones_of(row, checkouts),
        checkouts=[
            KnownCheckout(each.host, each.folder, each.location)
            for each in checkouts
            if each.folder
        ],
    )
