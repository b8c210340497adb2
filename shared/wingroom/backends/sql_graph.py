"""The graph as SQL over the ledger: an embedded palace's, and a team's while Neo4j is out."""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Select, Subquery, func, select, union, union_all

from wingroom.access.scope import Scope
from wingroom.backends.graph_port import Counts, Pattern, View
from wingroom.ledger.database import Ledger
from wingroom.ledger.schema.graph import triples
from wingroom.ledger.triples import IS_LATEST, TripleRow, holding, inside


class SqlGraph:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def start(self) -> None:
        """Does nothing, since there is no copy to keep up."""

    def catch_up(self) -> None:
        """Does nothing, since it is never behind."""

    def find(self, view: View, pattern: Pattern, most: int) -> list[TripleRow]:
        query = select(triples).where(*_in(view))
        if pattern.subjects is not None:
            query = query.where(triples.c.subject_key.in_(pattern.subjects))
        if pattern.objects is not None:
            query = query.where(triples.c.object_key.in_(pattern.objects))
        if pattern.predicate is not None:
            query = query.where(triples.c.predicate_key == pattern.predicate)
        order = triples.c.valid_from.desc().nulls_last(), triples.c.key.desc()
        with self._ledger.read() as db:
            return [TripleRow(**r._mapping) for r in db.execute(query.order_by(*order).limit(most))]

    def count(self, scope: Scope, now: datetime) -> Counts:
        seen = _in(View(scope))
        ends = union(
            select(triples.c.subject_key).where(*seen), select(triples.c.object_key).where(*seen)
        )
        query = select(
            func.count(),
            func.count().filter(holding(now)),
            func.count().filter(triples.c.valid_to <= now),
            select(func.count()).select_from(ends.subquery()).scalar_subquery(),
        )
        with self._ledger.read() as db:
            return Counts(*db.execute(query.where(*seen)).one())

    def predicates(self, view: View, most: int) -> list[tuple[str, int]]:
        return self._commonest(_mentions(view, "predicate").subquery(), most)

    def entities(self, view: View, containing: str, most: int) -> list[tuple[str, int]]:
        ends = (
            _mentions(view, part).where(
                triples.c[f"{part}_key"].contains(containing, autoescape=True)
            )
            for part in ("subject", "object")
        )
        return self._commonest(union_all(*ends).subquery(), most)

    def close(self) -> None:
        """Does nothing, since the ledger is its palace's to close."""

    def _commonest(self, mentions: Subquery, most: int) -> list[tuple[str, int]]:
        age = mentions.c.recorded_at, mentions.c.place
        counted = select(
            mentions,
            func.count().over(partition_by=mentions.c.key).label("uses"),
            func.row_number().over(partition_by=mentions.c.key, order_by=age).label("nth"),
        ).subquery()
        query = (
            select(counted.c.name, counted.c.uses)
            .where(counted.c.nth == 1)
            .order_by(counted.c.uses.desc(), counted.c.recorded_at, counted.c.place)
        )
        with self._ledger.read() as db:
            return [(name, uses) for name, uses in db.execute(query.limit(most))]


def _mentions(view: View, part: str) -> Select[*tuple[Any, ...]]:
    """Selects each triple's subject or object, as a mention of an entity.

    `place` orders the mentions of one moment: by triple, and a subject before its object.
    """
    return select(
        triples.c[f"{part}_key"].label("key"),
        triples.c[part].label("name"),
        triples.c.recorded_at,
        (triples.c.key * 2 + int(part == "object")).label("place"),
    ).where(*_in(view))


def _in(view: View) -> list[ColumnElement[bool]]:
    known: ColumnElement[bool] = IS_LATEST
    if at := view.known_at:
        known = (triples.c.known_from <= at) & (IS_LATEST | (triples.c.known_to > at))
    tests = [known, *inside(view.scope)]
    if view.as_of:
        tests.append(holding(view.as_of))
    return tests
