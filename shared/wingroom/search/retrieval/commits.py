"""Finding the commits that a query names or describes, which their messages may not show.

A query names a commit by its hash or by an issue. It describes some by their files, their author
and their time.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from wingroom.access.scope import Scope
from wingroom.api.drawers import COMMIT
from wingroom.api.search import Vote
from wingroom.ledger import commit_search, facets
from wingroom.ledger.outlines import Outline
from wingroom.search.query import MOST_COMMITS, Query
from wingroom.search.retrieval.dated import of_its_time
from wingroom.search.retrieval.legs import Indexes
from wingroom.search.retrieval.speakers import named_speakers
from wingroom.text.analyser import query_terms
from wingroom.text.dates import without_dates

# Against a trusted leg's 1.
HASH_WEIGHT = 100.0  # the commit itself comes before whatever quotes its hash
REFERENCE_WEIGHT = 10.0  # and before whatever has the bare number
LISTED_WEIGHT = 40.0  # with no subject, words and meaning would only disturb the order of time
DESCRIBED_WEIGHT = 5.0
MENTIONED_WEIGHT = 1.5  # where history was not asked for, a file comes before its commits

# What people ask of commits when they want all of them.
_ANY_CHANGE = frozenset(
    query_terms(
        """commit history log change touch modify edit work wrote write made make happen done
        last latest recent recently newest show list all file folder author"""
    )
)

CommitVotes = dict[int, Vote]  # by drawer key


def named_commits(indexes: Indexes) -> CommitVotes:
    """Votes for the commits with a hash in the query, and those that refer to an issue in it."""
    db, query = indexes.db, indexes.query
    asked, scope = query.commits, _only_commits(query)
    votes: CommitVotes = {}
    if scope is None:
        return votes
    if asked.references:
        keys = commit_search.referring_to(db, scope, asked.references, query.wanted)
        votes |= _votes(keys, REFERENCE_WEIGHT)
    if asked.hashes:
        votes |= _votes(commit_search.by_hashes(db, scope, asked.hashes, query.wanted), HASH_WEIGHT)
    return votes


def described_commits(indexes: Indexes, found: Iterable[Outline]) -> CommitVotes:
    """Votes for the commits of the query's files, authors and time, by the rest of its words.

    With no other words, the newest is first. The authors are looked for among those `found`.
    """
    db, query = indexes.db, indexes.query
    scope = _only_commits(query)
    if scope is None or query.commits.asks_where:
        return {}
    paths = query.commits.paths
    authors = named_speakers(query, [hit for hit in found if hit.is_commit]).names
    is_only_a_name = bool(authors) and not _other_terms(query, authors)
    is_wanted = query.wants_commits or is_only_a_name
    is_only_a_path = bool(paths) and not _other_terms(query, paths)
    if not (is_wanted or is_only_a_path):
        return {}

    described = scope
    touching = paths and commit_search.touching(db, scope, lambda path: _is_among(path, paths))
    if touching:  # otherwise it was no path, as `app.run` is not
        described = described.narrow("source_key", touching)
    if authors:
        keys = facets.keys_by_authors(db, described, authors)
        described = replace(described, drawer_keys=frozenset(keys))
    described = of_its_time(query, described)

    used = [*authors, *paths] if touching else [*authors]
    terms = _other_terms(query, used)
    if described.is_empty or (terms and described == scope):
        return {}
    if not is_wanted:
        return _votes(commit_search.newest(db, described, MOST_COMMITS), MENTIONED_WEIGHT)
    if not terms:
        return _votes(commit_search.newest(db, described, query.wanted), LISTED_WEIGHT)
    leg = replace(indexes, query=replace(query, scope=described, terms=terms)).keyword_leg()
    return _votes([hit.key for hit in leg.hits[: query.wanted]], DESCRIBED_WEIGHT)


def _only_commits(query: Query) -> Scope | None:
    """Narrows the query's scope. All this goes by spelling, which a search by vector does not."""
    scope = query.scope.narrow("form", [COMMIT])
    if scope.is_empty or "keyword" not in query.legs:
        return None
    return scope


def _other_terms(query: Query, names: Iterable[str]) -> list[str]:
    """Lists the query's terms, less these names, its dates, and the words for any change."""
    # With a word that is sure to be kept, the stop words are left out.
    terms = query_terms(f"commit {without_dates(query.request.query, query.now)}")
    known = _ANY_CHANGE.union(*map(query_terms, names))
    return [term for term in terms if term not in known]


def _is_among(path: str, named: Sequence[str]) -> bool:
    """Tells whether a file, or a folder that it is in, is named in full or by its end."""
    return any(f"/{name.removeprefix('./').strip('/')}/" in f"/{path}/" for name in named)


def _votes(keys: Sequence[int], weight: float) -> CommitVotes:
    return {key: Vote(rank, 1.0, weight) for rank, key in enumerate(keys, 1)}
