"""The vector index in Qdrant: a collection for each generation."""

import json
import math
import ssl
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from uuid import UUID

import httpx
from qdrant_client import QdrantClient, models
from qdrant_client.common.client_exceptions import ResourceExhaustedResponse
from qdrant_client.http.exceptions import ResponseHandlingException, UnexpectedResponse

from wingroom.access.scope import FACETS, Scope
from wingroom.backends.index_ports import Entry, Scored, StoredIndex, stored_among, token
from wingroom.backends.tls import private_ca
from wingroom.breaker import Breaker
from wingroom.embedding.encoder import Vectors
from wingroom.errors import IndexLostError, UnavailableError
from wingroom.ledger.generations import Generation
from wingroom.network import names_this_machine
from wingroom.settings import USUAL_DEADLINES, Deadlines, IndexSettings
from wingroom.times import to_micros

BATCH_POINTS = 256  # keeps a request of the widest vectors under the server's limit of 32 MiB
SEARCH_BREADTH = 128  # HNSW candidates: more finds the true nearest more often, and takes longer
# A filter that leaves less than this share of the points is searched with ACORN, which finds more
# of the true nearest and takes several times as long. Qdrant's own default is 0.4.
ACORN_SHARE = 0.8
OVERSAMPLING = 2.0  # quantised candidates for each hit; more reads more full vectors to rank them
TIMEOUT_SECONDS = 30  # for all but a search, which has `deadlines.call_seconds`
PAGE_POINTS = 2000

_PREFIX = "wingroom-"
_PAYLOAD_INDEXES = dict.fromkeys(FACETS, models.PayloadSchemaType.KEYWORD) | {
    "timestamp": models.PayloadSchemaType.INTEGER
}
_ONE_BYTE_EACH = models.ScalarQuantization(
    scalar=models.ScalarQuantizationConfig(type=models.ScalarType.INT8, always_ram=True)
)


def connect(url: str, api_key: str | None) -> QdrantClient:
    """Makes a client for a Qdrant server.

    Only a remote https server is reached through a proxy: a plain one is on the same network.
    """
    is_proxied = url.startswith("https://") and not names_this_machine(url)
    authority = private_ca(url)
    if authority:
        verification = ssl.create_default_context(cafile=authority)
    else:
        verification = httpx.create_ssl_context()  # which follows $SSL_CERT_FILE, proxied or not
    return QdrantClient(
        url,
        port=None,
        api_key=api_key,
        timeout=TIMEOUT_SECONDS,
        check_compatibility=False,  # it calls the server, and a gateway must start while it is down
        trust_env=is_proxied,
        verify=verification,
    )


class QdrantVectorIndex:
    def __init__(
        self, client: QdrantClient, settings: IndexSettings, deadlines: Deadlines = USUAL_DEADLINES
    ) -> None:
        self._client = client
        self._settings = settings
        self._query_seconds = math.ceil(deadlines.call_seconds)
        self._breaker = Breaker("Qdrant", client.get_collections, deadlines)

    def create(self, generation: Generation) -> None:
        assert generation.pin
        name = _collection(generation)
        with self._using(generation):
            try:
                if not self._breaker.call(partial(self._client.collection_exists, name)):
                    self._client.create_collection(
                        name,
                        models.VectorParams(
                            size=generation.pin.dimension,
                            distance=models.Distance.COSINE,
                            on_disk=self._settings.on_disk,
                        ),
                        quantization_config=_ONE_BYTE_EACH if self._settings.quantize else None,
                        shard_number=self._settings.shards,
                        replication_factor=self._settings.replicas + 1,
                    )
            except UnexpectedResponse:
                if not self._client.collection_exists(name):  # else another worker was first
                    raise
            # Before any point: the graph takes filters into account only for indexed fields.
            for field, kind in _PAYLOAD_INDEXES.items():
                self._client.create_payload_index(name, field, kind, wait=True)

    def write(
        self,
        generation: Generation,
        entries: Sequence[tuple[Entry, Vectors]],
        removed: Collection[int],
    ) -> None:
        name = _collection(generation)
        with self._using(generation):
            if removed:
                ids = models.PointIdsList(points=[_point_id(key) for key in removed])
                self._client.delete(name, ids, wait=True)
            for start in range(0, len(entries), BATCH_POINTS):
                points = [_point(*pair) for pair in entries[start : start + BATCH_POINTS]]
                self._client.upsert(name, points, wait=True)

    def search(
        self, generation: Generation, vector: Vectors, scope: Scope, most: int
    ) -> list[Scored]:
        query = partial(
            self._client.query_points,
            _collection(generation),
            vector.tolist(),
            query_filter=_filter(scope),
            search_params=_search_params(most),
            limit=most,
            with_payload=False,
            timeout=self._query_seconds,
        )
        with self._using(generation):
            found = self._breaker.call(query)
        return [Scored(UUID(str(point.id)).int, point.score) for point in found.points]

    def count(self, generation: Generation) -> int:
        count = partial(self._client.count, _collection(generation), exact=False)
        with self._using(generation):
            return self._breaker.call(count).count

    def keys(self, generation: Generation) -> list[int]:
        found: list[int] = []
        offset = None
        with self._using(generation):
            while True:
                points, offset = self._client.scroll(
                    _collection(generation), limit=PAGE_POINTS, offset=offset, with_payload=False
                )
                found += (UUID(str(point.id)).int for point in points)
                if offset is None:
                    return found

    def stored(self) -> list[StoredIndex]:
        with _faults():
            collections = self._breaker.call(self._client.get_collections).collections
        return stored_among((collection.name for collection in collections), _PREFIX)

    def was_filled_from(self, index: StoredIndex, witnesses: Sequence[Entry]) -> bool:
        expected = {_point_id(entry.key): _payload(entry) for entry in witnesses}
        if not expected:
            return False
        try:
            with self._using(index):
                points = self._client.retrieve(_collection(index), list(expected))
        except IndexLostError:  # dropped meanwhile
            return False
        return any(
            expected[str(point.id)].items() <= (point.payload or {}).items() for point in points
        )

    def drop(self, generation: Generation | StoredIndex) -> None:
        with _faults():
            if self._breaker.call(partial(self._client.collection_exists, _collection(generation))):
                self._client.delete_collection(_collection(generation))

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _using(self, generation: Generation | StoredIndex) -> Iterator[None]:
        """Translates faults, and reports the collection lost once Qdrant says that it has none.

        A 404 alone does not show that: a proxy answers so while it has no route to the server.
        """
        self._breaker.require_heard()
        with _faults():
            try:
                yield
            except ResponseHandlingException:
                self._breaker.doubt()
                raise
            except UnexpectedResponse as error:
                is_not_found = error.status_code == HTTPStatus.NOT_FOUND
                if is_not_found and not self._client.collection_exists(_collection(generation)):
                    raise IndexLostError(
                        "the vector index is missing; it is being rebuilt"
                    ) from error
                raise


@contextmanager
def _faults() -> Iterator[None]:
    down = "Qdrant does not answer; check that it is running"
    misrouted = "Qdrant's address does not lead to it; check qdrant_url and any proxy in between"
    try:
        yield
    except (ResponseHandlingException, ResourceExhaustedResponse) as error:
        raise UnavailableError(down) from error
    except json.JSONDecodeError as error:  # a proxy's own page
        raise UnavailableError(misrouted) from error
    except UnexpectedResponse as error:
        if error.status_code == HTTPStatus.NOT_FOUND:
            raise UnavailableError(misrouted) from error
        if error.status_code in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY):
            raise
        raise UnavailableError(f"Qdrant answered {error.status_code}; check its log") from error


def _collection(generation: Generation | StoredIndex) -> str:
    return _PREFIX + generation.name


def _point_id(key: int) -> str:
    return str(UUID(int=key))


def _point(entry: Entry, vector: Vectors) -> models.PointStruct:
    return models.PointStruct(
        id=_point_id(entry.key), vector=vector.tolist(), payload=_payload(entry)
    )


def _payload(entry: Entry) -> dict[str, str | int]:
    payload: dict[str, str | int] = {facet: token(value) for facet, value in entry.facets.items()}
    if entry.timestamp:
        payload["timestamp"] = to_micros(entry.timestamp)
    return payload


def _search_params(most: int) -> models.SearchParams:
    """The same for every collection: one that is not quantised ignores what is said of that."""
    return models.SearchParams(
        hnsw_ef=max(SEARCH_BREADTH, most),
        # A filter cuts the graph into islands. ACORN steps over the points that it leaves out.
        acorn=models.AcornSearchParams(enable=True, max_selectivity=ACORN_SHARE),
        quantization=models.QuantizationSearchParams(rescore=True, oversampling=OVERSAMPLING),
    )


def _filter(scope: Scope) -> models.Filter:
    must: list[models.Condition] = [
        models.FieldCondition(key=facet, match=models.MatchAny(any=sorted(map(token, values))))
        for facet, values in scope.any_of.items()
    ]
    if scope.drawer_keys is not None:
        must.append(models.HasIdCondition(has_id=list(map(_point_id, scope.drawer_keys))))
    if scope.micros:
        since, until = scope.micros
        must.append(models.FieldCondition(key="timestamp", range=models.Range(gte=since, lt=until)))
    if scope.without_form:
        unwanted = models.MatchValue(value=token(scope.without_form))
        must.append(models.Filter(must_not=[models.FieldCondition(key="form", match=unwanted)]))
    return models.Filter(must=must)
