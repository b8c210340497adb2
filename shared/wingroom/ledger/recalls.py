"""The recall log: what was searched for, and what it found."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from wingroom.access.viewer import Viewer
from wingroom.api.recall import Recall
from wingroom.identity import name_key, names_in
from wingroom.ledger.schema import drawers, recalls
from wingroom.text.cleanup import cleaned_text

COUNTED_HITS = 3  # only a search's best hits count as recalled


class Searched(NamedTuple):
    at: datetime
    author: str
    query: str
    wing: str | None
    drawer_ids: list[str]
    private_ids: list[str]
    unanswered: bool


def entries(db: Connection, viewer: Viewer, after_id: int, most: int) -> list[Recall]:
    query = select(recalls).where(recalls.c.id > after_id).order_by(recalls.c.id).limit(most)
    if not viewer.is_admin:
        query = query.where(recalls.c.author == viewer.name)
    found = []
    for row in db.execute(query):
        hidden = () if row.author == viewer.name else row.private_ids
        ids = [id_ for id_ in row.drawer_ids if id_ not in hidden]
        found.append(
            Recall(row.id, row.at, row.author, row.query, row.wing, len(row.drawer_ids), ids)
        )
    return found


def unanswered(db: Connection, viewer: Viewer, most: int) -> list[tuple[str, str | None, int]]:
    """Lists searches that found nothing, as (query, wing filter, times), the commonest first."""
    times, asked = func.count(), (recalls.c.query, recalls.c.wing)
    query = select(*asked, times).where(recalls.c.unanswered).group_by(*asked)
    query = query if viewer.is_admin else query.where(recalls.c.author == viewer.name)
    order = (times.desc(), func.max(recalls.c.id).desc())
    return [(text, wing, n) for text, wing, n in db.execute(query.order_by(*order).limit(most))]


def forget_finding(db: Connection, drawer_ids: Collection[str]) -> None:
    """A query that found a purged drawer may well quote it."""
    rows = db.execute(select(recalls.c.id, recalls.c.drawer_ids)).all()
    if found := [{"of": id_} for id_, ids in rows if any(each in drawer_ids for each in ids)]:
        db.execute(recalls.delete().where(recalls.c.id == bindparam("of")), found)


def forget_in_wings(db: Connection, names: Collection[str]) -> None:
    """Remove the searches that asked for a wing by one of these names."""
    keys = set(map(name_key, names))
    for wing in db.scalars(select(recalls.c.wing).distinct()).all():
        if any(name_key(name) in keys for name in names_in(wing) or ()):
            db.execute(recalls.delete().where(recalls.c.wing == wing))


def drop_before(db: Connection, time: datetime, most: int) -> int:
    """Delete some of the searches from before a time. Returns how many."""
    old = select(recalls.c.id).where(recalls.c.at < time).limit(most)
    ids = db.scalars(old.with_for_update(skip_locked=True)).all()
    return db.execute(recalls.delete().where(recalls.c.id.in_(ids))).rowcount


def add(db: Connection, batch: Sequence[Searched]) -> None:
    cleaned = (each._replace(query=cleaned_text(each.query).text) for each in batch)
    db.execute(recalls.insert(), [each._asdict() for each in cleaned])
    counts = Counter(id_ for each in batch for id_ in each.drawer_ids[:COUNTED_HITS])
    # A count is not worth waiting for a row, or a deadlock with whoever holds it.
    free = (
        select(drawers.c.key)
        .where(drawers.c.id == bindparam("of"))
        .with_for_update(skip_locked=True)
    )
    counted = drawers.update().where(drawers.c.key.in_(free))
    if counts:
        rows = [{"of": id_, "more": count} for id_, count in counts.items()]
        db.execute(counted.values(recalls=drawers.c.recalls + bindparam("more")), rows)
