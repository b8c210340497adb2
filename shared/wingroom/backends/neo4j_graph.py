"""The graph of a team: Cypher, over a copy of the ledger's triples in Neo4j."""

import threading
from datetime import datetime

import structlog
from neo4j import Record

from wingroom.access.scope import Scope
from wingroom.backends.graph_port import Counts, Pattern, View
from wingroom.backends.neo4j_copy import Neo4jCopy
from wingroom.backends.neo4j_server import CONNECT_SECONDS, Neo4jServer, row_of
from wingroom.breaker import Breaker
from wingroom.errors import UnavailableError
from wingroom.ledger.database import Ledger
from wingroom.ledger.triples import TripleRow
from wingroom.settings import USUAL_DEADLINES, Deadlines
from wingroom.times import EARLIEST

FOLLOW_SECONDS = 2  # how long purged words, or an emptied Neo4j, can wait while nobody asks
READER_BATCHES = 2  # a query replays this much; further behind, the ledger answers it sooner

_HOLDING = (
    "(t.valid_from IS NULL OR t.valid_from <= $as_of)"
    " AND (t.valid_to IS NULL OR t.valid_to > $as_of)"
)
_KNOWN = "t.known_from <= $known_at AND (t.known_to IS NULL OR t.known_to > $known_at)"
# Takes rows of `key`, `name`, `t` and `place`, which orders the mentions of one moment.
_COMMONEST = """
    WITH key, count(*) AS uses, min([t.recorded_at, place, name]) AS first
    RETURN first[2], uses ORDER BY uses DESC, first LIMIT $most
"""

_log = structlog.get_logger()


class Neo4jGraph:
    def __init__(
        self, server: Neo4jServer, ledger: Ledger, deadlines: Deadlines = USUAL_DEADLINES
    ) -> None:
        self._server = server
        self._breaker = Breaker("Neo4j", server.ping, deadlines)
        self._copy = Neo4jCopy(server, ledger)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._follow, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def catch_up(self) -> None:
        if not self._breaker.call(lambda: self._copy.advance(READER_BATCHES)):
            raise UnavailableError("Neo4j is being filled from the ledger; try again shortly")

    def find(self, view: View, pattern: Pattern, most: int) -> list[TripleRow]:
        parts = {
            "s.key IN $subjects": pattern.subjects,
            "t.predicate_key = $predicate": pattern.predicate,
            "o.key IN $objects": pattern.objects,
        }
        records = self._ask(
            view,
            "".join(f" AND {test}" for test, value in parts.items() if value is not None)
            + " WITH t ORDER BY coalesce(t.valid_from, $earliest) DESC, t.key DESC LIMIT $most"
            " RETURN properties(t)",
            subjects=list(pattern.subjects or ()),
            predicate=pattern.predicate,
            objects=list(pattern.objects or ()),
            earliest=EARLIEST,
            most=most,
        )
        return [row_of(properties) for (properties,) in records if properties]

    def count(self, scope: Scope, now: datetime) -> Counts:
        (record,) = self._ask(
            View(scope),
            f"""
            UNWIND [s, o] AS e
            RETURN count(DISTINCT t), count(DISTINCT CASE WHEN {_HOLDING} THEN t END),
                count(DISTINCT CASE WHEN t.valid_to <= $as_of THEN t END), count(DISTINCT e)
            """,
            as_of=now,
        )
        return Counts(*record)

    def predicates(self, view: View, most: int) -> list[tuple[str, int]]:
        mentions = " WITH t, t.predicate_key AS key, t.predicate AS name, t.key AS place"
        return [(name, uses) for name, uses in self._ask(view, mentions + _COMMONEST, most=most)]

    def entities(self, view: View, containing: str, most: int) -> list[tuple[str, int]]:
        mentions = """
            UNWIND [0, 1] AS side
            WITH t, [s.key, o.key][side] AS key, [t.subject, t.object][side] AS name,
                t.key * 2 + side AS place
            WHERE key CONTAINS $containing
        """
        records = self._ask(view, mentions + _COMMONEST, containing=containing, most=most)
        return [(name, uses) for name, uses in records]

    def close(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(CONNECT_SECONDS)
        self._server.close()

    def _ask(self, view: View, rest: str, **values: object) -> list[Record]:
        """Match each triple `t` in the view, from `s` to `o`, and go on with `rest`."""
        wing_ids, owners = view.scope.any_of.get("wing_id"), view.scope.any_of.get("owner")
        tests = [_KNOWN if view.known_at else "t.known_to IS NULL"]
        if view.as_of:
            tests.append(_HOLDING)
        if wing_ids is not None:
            tests.append("t.wing_id IN $wing_ids")
        if owners is not None:
            tests.append("t.owner IN $owners")
        values = {
            "as_of": view.as_of,
            "known_at": view.known_at,
            "wing_ids": list(wing_ids or ()),
            "owners": list(owners or ()),
        } | values
        match = f"MATCH (s:@Entity)-[t:@Triple]->(o:@Entity) WHERE {' AND '.join(tests)}"

        def run() -> list[Record]:
            with self._server.transaction() as cypher:
                return cypher(match + rest, **values)

        return self._breaker.call(run)

    def _follow(self) -> None:
        outage = None
        while not self._stopping.is_set():
            try:
                is_behind, outage = not self._copy.advance(1), None
            except UnavailableError as error:
                if str(error) != outage:
                    _log.warning("graph_waits", cause=str(error))
                is_behind, outage = False, str(error)
            self._stopping.wait(0 if is_behind else FOLLOW_SECONDS)
