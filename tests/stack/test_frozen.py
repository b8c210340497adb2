"""A store or a client of the ledger that hangs holds nobody up for long."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from tests.described import assert_described
from tests.driver import eventually
from wingroom import identity
from wingroom.api.graph import GraphQuery, NewTriple
from wingroom.api.ingest import NoteRequest, Root, Source, SourcesRequest
from wingroom.api.memories import RememberRequest
from wingroom.api.search import SearchRequest
from wingroom.errors import BusyError, UnavailableError
from wingroom.ledger import wings
from wingroom.ledger.engines.postgres import PostgresLedger
from wingroom.ledger.pace import at_pace
from wingroom.settings import Deadlines

SHORT = Deadlines(silence_seconds=1, statement_seconds=0.5, lock_seconds=0.2, idle_seconds=0.3)


def stores(palace):
    return palace.http("GET", "/readyz").body["stores"]


def waiting_for_locks(stack):
    with psycopg.connect(stack.url("postgres")) as db:
        query = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
        return db.execute(query).fetchone()[0]


@pytest.fixture
def ledger(stack):
    with closing(PostgresLedger(stack.url("postgres"), SHORT)) as ledger:
        yield ledger


@pytest.mark.parametrize(("store", "leg"), [("opensearch", "keyword"), ("qdrant", "vector")])
def test_a_frozen_index_is_skipped_until_it_is_back(stack, palace, wing, store, leg):
    client, asked = palace.client, SearchRequest("tide", wing)
    client.add(NoteRequest("The tide turns at noon.", wing))
    palace.settle()
    with stack.frozen(store):
        found = client.search(asked)
        assert (found.count, [each.partition(":")[0] for each in found.degraded]) == (1, [leg])
        assert "does not answer" in found.degraded[0]
        client.add(NoteRequest("The tide is low at six.", wing))
        assert client.search(asked).count == 2
    eventually(lambda: not client.search(asked).degraded)
    palace.settle()


def test_the_client_restores_while_the_keyword_index_is_out(stack, palace, wing, monkeypatch):
    monkeypatch.setattr("wingroom.client.waiting.OUTAGE_SECONDS", 0)
    client = palace.client
    note = client.add("The tide turns at noon.", wing=wing)
    client.delete(note.drawer_id)
    palace.settle()
    with stack.frozen("opensearch"):
        assert client.job(client.restore(note.drawer_id).job_id).state != "done"
        assert palace.contents(wing) == ["The tide turns at noon."]
    palace.settle()


def test_the_graph_and_the_queue_may_freeze_together(stack, palace, wing):
    with stack.frozen("neo4j"), stack.frozen("redis"):
        palace.client.add_triple(NewTriple("harbour", "shelters", "boats", wing=wing))
        found = palace.client.triples(GraphQuery(wing=wing))
        assert (len(found.triples), found.degraded) == (1, True)
        assert [name for name, state in stores(palace).items() if state == "down"] == [
            "graph",
            "queue",
        ]
    eventually(lambda: set(stores(palace).values()) == {"up"})


def test_a_frozen_ledger_gives_503(stack, palace, wing):
    document = palace.http("GET", "/schema").body
    with stack.frozen("postgres"):
        with pytest.raises(UnavailableError, match="the ledger does not answer"):
            palace.client.add(NoteRequest("Never stored.", wing))
        for path in ("/readyz", "/api/status"):
            answer = palace.http("GET", path)
            assert answer.status == 503
            assert_described(document, "GET", path, answer)
        assert palace.http("GET", "/healthz").status == 200
    eventually(lambda: palace.http("GET", "/readyz").status == 200)


def test_only_long_work_may_outlast_a_statements_deadline(ledger):
    with at_pace("long"), ledger.read() as db:
        db.exec_driver_sql("SELECT pg_sleep(0.7)")
    with pytest.raises(UnavailableError, match="statement_seconds"), ledger.read() as db:
        db.exec_driver_sql("SELECT pg_sleep(0.7)")


def test_a_transaction_that_hangs_loses_its_locks(stack, ledger, palace, wing):
    palace.client.add(NoteRequest("The tide turns at noon.", wing))
    with pytest.raises(UnavailableError), ledger.write() as db:  # noqa: PT012  # it ends at commit
        wings.lock(db, identity.wing_id(wing))
        palace.client.remember(RememberRequest("Boats leave at dawn.", wing))
    assert "Boats leave at dawn." in palace.contents(wing)


def test_writes_that_wait_for_one_wing_hold_up_nothing_else(stack, ledger, palace, wing):
    palace.client.add(NoteRequest("The tide turns at noon.", wing))
    note = {"content": "Boats leave at dawn.", "wing": wing, "key": "boats"}
    with ThreadPoolExecutor(30) as pool:
        with psycopg.connect(stack.url("postgres")) as holder:
            lock = "SELECT 1 FROM wings WHERE id = %s FOR NO KEY UPDATE"
            holder.execute(lock, [identity.wing_id(wing)])
            with pytest.raises(BusyError), ledger.write() as db:
                wings.lock(db, identity.wing_id(wing))
            writes = [pool.submit(palace.http, "POST", "/api/ingest", note) for _ in range(30)]
            eventually(lambda: waiting_for_locks(stack) >= 6)
            assert palace.client.search(SearchRequest("tide", wing)).count == 1
            palace.client.add(NoteRequest("Another wing goes on.", f"other{wing}"))
            assert stores(palace)["ledger"] == "up"
            assert not any(write.done() for write in writes)
        assert {write.result().status for write in writes} == {201}


def test_a_chunk_step_holds_no_source_while_it_waits_for_another(stack, palace, wing):
    """A sweep locks sources as it meets them, so it may hold the last and then want the first."""
    files = [Source(f"{number}.md", f"Page {number} of the log.") for number in range(2)]
    lock = "SELECT 1 FROM sources WHERE key = %s FOR UPDATE NOWAIT"
    with psycopg.connect(stack.url("postgres")) as sweep:
        with stack.frozen("worker-1"), stack.frozen("worker-2"):
            palace.client.store(SourcesRequest(wing, files, Root(wing)))
            keys = "SELECT key FROM sources WHERE wing_id = %s ORDER BY key"
            first, last = sweep.execute(keys, [identity.wing_id(wing)]).fetchall()
            sweep.execute(lock, last)
        eventually(lambda: waiting_for_locks(stack))
        sweep.execute(lock, first)
    palace.settle()
    assert len(palace.contents(wing)) == 2
