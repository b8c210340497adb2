"""The keyword index in OpenSearch: an index for each generation."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from typing import Any

from opensearchpy import ConnectionTimeout, NotFoundError, OpenSearch, RequestError, TransportError
from opensearchpy.helpers import ScanError, scan

from wingroom.access.scope import FACETS, Scope
from wingroom.backends.index_ports import Entry, Scored, StoredIndex, stored_among, token
from wingroom.backends.tls import private_ca
from wingroom.breaker import Breaker
from wingroom.errors import IndexLostError, UnavailableError, WingroomError
from wingroom.ledger.generations import Generation
from wingroom.settings import USUAL_DEADLINES, Deadlines, IndexSettings
from wingroom.times import to_micros

WRITE_SECONDS = 60
CONNECTIONS = 32

_MAPPINGS = {
    "dynamic": "strict",
    "_source": {"enabled": False},  # the ledger has the text
    "properties": {
        "terms": {"type": "text", "analyzer": "whitespace", "index_options": "freqs"},
        "timestamp": {"type": "long"},
        **{str(facet): {"type": "keyword", "doc_values": False} for facet in FACETS},
    },
}
_PREFIX, _SUFFIX = "wingroom-", "-terms"
_NO_INDEX = "index_not_found_exception"
_LOST = "the keyword index is missing; it is being rebuilt"


class OpenSearchKeywordIndex:
    """Writes go through an alias, which is the one way to forbid a write to create its index."""

    def __init__(
        self, url: str, settings: IndexSettings, deadlines: Deadlines = USUAL_DEADLINES
    ) -> None:
        self._client = OpenSearch(
            url,
            ca_certs=private_ca(url),
            timeout=WRITE_SECONDS,
            max_retries=1,
            pool_maxsize=CONNECTIONS,
        )
        self._settings = settings
        self._query_seconds = deadlines.call_seconds
        probe = partial(self._client.info, request_timeout=deadlines.call_seconds)
        self._breaker = Breaker("OpenSearch", probe, deadlines)

    def create(self, generation: Generation) -> None:
        settings = {
            "number_of_shards": self._settings.shards,
            "number_of_replicas": self._settings.replicas,
            "max_result_window": 100_000,
            "max_terms_count": 1_000_000,  # a filter by path names every source that it matches
        }
        body = {"settings": settings, "mappings": _MAPPINGS, "aliases": {_alias(generation): {}}}
        create = partial(self._client.indices.create, index=_index(generation), body=body)
        with _faults():
            try:
                self._breaker.call(create, WRITE_SECONDS)
            except RequestError as error:
                if error.error != "resource_already_exists_exception":
                    raise

    def write(
        self,
        generation: Generation,
        entries: Sequence[tuple[Entry, Sequence[str]]],
        removed: Collection[int],
    ) -> None:
        actions: list[object] = [{"delete": {"_id": str(key)}} for key in removed]
        for entry, terms in entries:
            actions += [{"index": {"_id": str(entry.key)}}, _document(entry, terms)]
        if not actions:
            return
        with self._outwaiting():
            answer = self._client.bulk(
                body=actions, index=_alias(generation), require_alias=True, refresh=True
            )
        # A bulk call answers 200, and fails item by item.
        for item in answer["items"]:
            (result,) = item.values()
            if "error" in result:
                raise _item_fault(result["status"], result["error"]["type"])

    def search(
        self, generation: Generation, terms: Sequence[str], scope: Scope, most: int
    ) -> list[Scored]:
        if not terms:
            return []
        should = [{"term": {"terms": term}} for term in terms]
        query = {"bool": {"should": should, "minimum_should_match": 1, "filter": _filters(scope)}}
        answer = self._search(generation, {"query": query, "size": most})
        # Lucene leaves BM25's constant factor, k1 + 1, out of its scores.
        hits = (Scored(int(hit["_id"]), hit["_score"] * 2.2) for hit in answer["hits"]["hits"])
        return sorted(hits, key=lambda hit: (-hit.score, hit.key))

    def frequencies(self, generation: Generation, terms: Sequence[str]) -> dict[str, int]:
        counts = dict.fromkeys(terms, 0)
        # A shard counts only its own entries. The settings may name another number of shards.
        for shard in range(self._search(generation, {"size": 0})["_shards"]["total"]):
            answer = self._query(
                self._client.termvectors,
                index=_alias(generation),
                body={"doc": {"terms": " ".join(terms)}, "term_statistics": True},
                preference=f"_shards:{shard}",
            )
            known = answer.get("term_vectors", {}).get("terms", {}).get("terms", {})
            for term in counts:
                counts[term] += known.get(term, {}).get("doc_freq", 0)
        return counts

    def count(self, generation: Generation) -> int:
        answer = self._search(generation, {"size": 0, "track_total_hits": True})
        return int(answer["hits"]["total"]["value"])

    def keys(self, generation: Generation) -> list[int]:
        with self._outwaiting():
            try:
                return [int(hit["_id"]) for hit in scan(self._client, index=_alias(generation))]
            except ScanError as error:
                raise UnavailableError("a shard of OpenSearch failed; check its log") from error

    def stored(self) -> list[StoredIndex]:
        names = self._query(
            self._client.indices.get_alias, index=f"{_PREFIX}*", expand_wildcards="all"
        )
        return stored_among(names, _PREFIX, _SUFFIX)

    def was_filled_from(self, index: StoredIndex, witnesses: Sequence[Entry]) -> bool:
        if not witnesses:
            return False
        query = {"bool": {"should": [_exactly(entry) for entry in witnesses]}}
        try:
            answer = self._query(self._client.count, index=_index(index), body={"query": query})
        except (IndexLostError, RequestError):  # dropped meanwhile, or closed by its operator
            return False
        return bool(answer["count"])

    def drop(self, generation: Generation | StoredIndex) -> None:
        with self._outwaiting():
            self._client.indices.delete(index=_index(generation), ignore_unavailable=True)

    def close(self) -> None:
        self._client.close()

    def _search(self, generation: Generation, body: dict[str, object]) -> Any:  # noqa: ANN401
        # Shards score by their own statistics unless they first compare notes.
        kind = "dfs_query_then_fetch" if self._settings.shards > 1 else "query_then_fetch"
        return self._query(
            self._client.search,
            index=_alias(generation),
            body={"track_total_hits": False} | body,
            search_type=kind,
            allow_partial_search_results=False,
        )

    def _query(self, method: Callable[..., Any], **arguments: object) -> Any:  # noqa: ANN401
        """Makes a call that is given up on once the server is silent."""
        call = partial(method, request_timeout=self._query_seconds, **arguments)
        with _faults():
            return self._breaker.call(call)

    @contextmanager
    def _outwaiting(self) -> Iterator[None]:
        """Surrounds a call that waits for its whole timeout: a write may land however late."""
        self._breaker.require_heard()
        with _faults():
            try:
                yield
            except ConnectionTimeout:
                self._breaker.doubt()
                raise


@contextmanager
def _faults() -> Iterator[None]:
    try:
        yield
    except NotFoundError as error:
        if error.error != _NO_INDEX:  # a proxy's 404, or a scroll that has expired
            raise UnavailableError(
                "OpenSearch answered 404; check opensearch_url and any proxy in between"
            ) from error
        raise IndexLostError(_LOST) from error
    except RequestError:
        raise
    except TransportError as error:
        if isinstance(error.status_code, int):  # a full disk or heap, or a refused login
            raise UnavailableError(
                f"OpenSearch answered {error.status_code}; check its disk and log"
            ) from error
        raise UnavailableError("OpenSearch does not answer; check that it is running") from error


def _item_fault(status: int, kind: str) -> WingroomError:
    """Makes the error for an item that a bulk call refused.

    The item's reason is left out, since it may quote the text.
    """
    if kind == _NO_INDEX:
        return IndexLostError(_LOST)
    fault = WingroomError if status == HTTPStatus.BAD_REQUEST else UnavailableError
    return fault(f"OpenSearch refused a write ({status} {kind}); check its disk and log")


def _alias(generation: Generation | StoredIndex) -> str:
    return _PREFIX + generation.name


def _index(generation: Generation | StoredIndex) -> str:
    return _alias(generation) + _SUFFIX


def _document(entry: Entry, terms: Sequence[str]) -> dict[str, object]:
    facets: dict[str, object] = {facet: token(value) for facet, value in entry.facets.items()}
    return facets | {
        "terms": " ".join(terms),
        "timestamp": entry.timestamp and to_micros(entry.timestamp),
    }


def _exactly(entry: Entry) -> dict[str, object]:
    fields = _document(entry, []) | {"_id": str(entry.key)}
    del fields["terms"]
    return {"bool": {"filter": [{"term": {name: value}} for name, value in fields.items()]}}


def _filters(scope: Scope) -> list[object]:
    filters: list[object] = [
        {"terms": {facet: sorted(map(token, values))}} for facet, values in scope.any_of.items()
    ]
    if scope.drawer_keys is not None:
        filters.append({"ids": {"values": list(map(str, scope.drawer_keys))}})
    if scope.without_form:
        filters.append({"bool": {"must_not": {"term": {"form": token(scope.without_form)}}}})
    if scope.micros:
        since, until = scope.micros
        filters.append({"range": {"timestamp": {"gte": since, "lt": until}}})
    return filters
