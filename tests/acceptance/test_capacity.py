"""Slow clients and slow work cannot take a gateway from everyone else."""

import http.client
import json
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest

from tests.described import assert_described
from tests.driver import Answer, Driver
from wingroom.api.activity import NewCheckpoint
from wingroom.api.ingest import NoteRequest
from wingroom.api.search import SearchRequest
from wingroom.client import Client
from wingroom.errors import BusyError

BODY_BYTES = 200_000
SETTINGS = f"""
gateway = {{ threads = 4, queue = 4 }}
deadlines = {{ client_seconds = 1.5 }}
limits = {{ body_bytes = {BODY_BYTES} }}
"""


@pytest.fixture(scope="module")
def own_palace(tmp_path_factory):
    """Each sort of work has one thread, and one place in the queue."""
    with Driver(tmp_path_factory.mktemp("small") / "palace") as palace:
        palace.configure(SETTINGS)
        for wing in ("harbour", "lighthouse"):
            palace.client.add(NoteRequest("The tide turns at noon.", wing))
        yield palace


def connect(palace, sent):
    connection = socket.create_connection(("127.0.0.1", urlsplit(palace.address.url).port), 60)
    connection.sendall(sent)
    return connection


def half_sent(palace):
    head = (
        f"POST /api/ingest HTTP/1.1\r\nHost: localhost\r\nContent-Length: {BODY_BYTES}\r\n"
        f"Content-Type: application/json\r\nAuthorization: Bearer {palace.address.token}\r\n\r\n"
    )
    return connect(palace, head.encode() + b" " * (BODY_BYTES - 1))


def answer_on(connection):
    with closing(http.client.HTTPResponse(connection)) as response:
        response.begin()
        return Answer(response.status, json.load(response), response.headers)


def test_stalled_clients_are_dropped_and_their_bodies_share_a_limit(own_palace):
    with ExitStack() as held:
        starts = b"", b"GET /healthz HTTP/1.1\r\nHost: loc"
        heads = [held.enter_context(connect(own_palace, sent)) for sent in starts]
        bodies = [held.enter_context(half_sent(own_palace)) for _ in range(5)]
        assert own_palace.client.search(SearchRequest("tide", "harbour")).count == 1
        answers = [answer_on(each) for each in bodies]
        statuses = [answer.status for answer in answers]
        assert set(statuses) == {408, 503}
        assert statuses.count(408) <= 3
        assert [each.recv(1) for each in heads] == [b"", b""]
    assert own_palace.client.add(NoteRequest("A long log. " * 8000, "log")).drawer_ids
    document = own_palace.http("GET", "/schema").body
    for answer in answers:
        assert_described(document, "POST", "/api/ingest", answer)


def test_past_its_share_a_wing_is_told_to_come_back_and_the_rest_goes_on(own_palace):
    palace, new = own_palace, NewCheckpoint("harbour", note="Moored")

    def checkpoint(timeout):
        with Client(palace.folder, timeout=timeout) as client:
            return client.checkpoint(new)

    with ThreadPoolExecutor(4) as pool:
        with closing(sqlite3.connect(palace.folder / "palace.db", timeout=30)) as holder:
            holder.execute("BEGIN IMMEDIATE")
            sending = "POST", "/api/checkpoints", {"wing": "harbour"}
            writes = [pool.submit(palace.http, *sending) for _ in range(3)]
            refused = next(as_completed(writes)).result()
            assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
            patient = pool.submit(checkpoint, 60)
            with pytest.raises(BusyError):
                checkpoint(1)  # it has no time to wait
            for wing in ("harbour", "lighthouse"):
                assert palace.client.search(SearchRequest("tide", wing)).count == 1
            assert palace.http("GET", "/readyz").status == 200
        assert sorted(write.result().status for write in writes) == [201, 201, 503]
        assert patient.result().note == "Moored"
