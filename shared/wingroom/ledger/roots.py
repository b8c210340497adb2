"""The repositories and folders that belong to wings, and where each user has had them."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import ColumnElement, Connection, Select, select

from wingroom.ledger.database import insert
from wingroom.ledger.schema import checkouts, roots
from wingroom.times import now

# Of one root, for one user. Agents make a worktree for each task, and every hook reads them all.
MOST_CHECKOUTS = 50


class RootRow(Struct, frozen=True):
    id: str
    wing_id: str
    location: str
    created_at: datetime
    holder: str = ""
    shared: bool = True
    submodule: bool = False
    aliases: list[str] = []
    clone: str | None = None
    first_commit: str | None = None
    seen_commit: str | None = None
    commit: str | None = None

    @property
    def locations(self) -> list[str]:
        return [self.location, *self.aliases]


class CheckoutRow(Struct, frozen=True):
    """Where a user has a root checked out.

    With no host and folder, it only says that its owner has stored something from the root.
    """

    root_id: str
    owner: str
    host: str = ""
    folder: str = ""
    clone: str | None = None
    location: str | None = None


_ROOTS = select(*(roots.c[name] for name in RootRow.__struct_fields__))
_CHECKOUTS = select(*(checkouts.c[name] for name in CheckoutRow.__struct_fields__))


def of_wings(db: Connection, wing_ids: Collection[str] | None) -> list[RootRow]:
    """The roots of these wings, or of all, the oldest first."""
    query = _ROOTS.order_by(roots.c.created_at)
    if wing_ids is not None:
        query = query.where(roots.c.wing_id.in_(wing_ids))
    return [RootRow(*row) for row in db.execute(query)]


def by_id(db: Connection, id_: str) -> RootRow:
    return RootRow(*db.execute(_ROOTS.where(roots.c.id == id_)).one())


def add(db: Connection, row: RootRow) -> None:
    db.execute(insert(db, roots).values(asdict(row)).on_conflict_do_nothing())


def change(db: Connection, before: RootRow, after: RootRow) -> None:
    """Write only the fields that differ, so that a racing change of another field stands."""
    old = asdict(before)
    changes = {name: value for name, value in asdict(after).items() if value != old[name]}
    if changes:
        db.execute(roots.update().where(roots.c.id == before.id).values(changes))


def lock_commit(db: Connection, id_: str) -> str | None:
    """The commit that a root follows. It cannot move until this transaction ends."""
    query: Select[str | None] = select(roots.c.commit).where(roots.c.id == id_)
    return db.scalar(query.with_for_update(key_share=True))


def set_commit(db: Connection, id_: str, commit: str | None) -> None:
    db.execute(roots.update().where(roots.c.id == id_).values(commit=commit))


def checkouts_of(db: Connection, owner: str) -> dict[str, list[CheckoutRow]]:
    """A user's checkouts, by root id."""
    found = defaultdict(list)
    for row in db.execute(_CHECKOUTS.where(checkouts.c.owner == owner)):
        found[row.root_id].append(CheckoutRow(*row))
    return found


def checkouts_at(db: Connection, root_id: str) -> list[CheckoutRow]:
    """Everyone's checkouts of a root."""
    return [
        CheckoutRow(*row) for row in db.execute(_CHECKOUTS.where(checkouts.c.root_id == root_id))
    ]


def put_checkout(db: Connection, row: CheckoutRow) -> None:
    """Record a checkout, and forget the user's oldest ones past `MOST_CHECKOUTS`."""
    seen = {"clone": row.clone, "location": row.location, "seen_at": now()}
    statement = insert(db, checkouts).values(asdict(row) | seen)
    key = ["root_id", "owner", "host", "folder"]
    db.execute(statement.on_conflict_do_update(index_elements=key, set_=seen))
    own: ColumnElement[bool] = (checkouts.c.root_id == row.root_id) & (
        checkouts.c.owner == row.owner
    )
    newest_first = select(checkouts.c.seen_at).where(own).order_by(checkouts.c.seen_at.desc())
    oldest_kept = db.scalar(newest_first.offset(MOST_CHECKOUTS - 1).limit(1))
    if oldest_kept:
        db.execute(checkouts.delete().where(own, checkouts.c.seen_at < oldest_kept))
