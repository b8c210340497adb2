"""The steps that turn fused scores into the final order. Nothing here touches a store.

To add a step, write its function and list it in `STEPS`. If its name is also in `api.search.Step`,
a request can leave it out, and the benchmarks measure what it is worth.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta

from msgspec.structs import replace

from wingroom.api.drawers import COMMIT
from wingroom.api.search import Vote
from wingroom.search.candidates import Candidate, Fused, Loaded, by_score
from wingroom.search.code_order import WHY_FACTOR
from wingroom.search.fusion import coverage
from wingroom.search.query import Query
from wingroom.text.likeness.overlap import word_overlap

ROOM_BOOST = 0.4  # at one keyword, about one place near the top: it settles only close calls
EXACT_BOOST = 4.0  # for a query that is one identifier; one among many words gets its share
STAR_BOOST = 0.04  # five stars are about one place near the top
HALF_LIFE = timedelta(days=30)  # shorter tells days apart, and longer tells months apart
OLDEST_FACTOR = 0.8  # age costs at most a few places, so a good old answer is never buried
STALE_FACTOR = 0.6  # some four places from the top: below what holds, and still in sight
DISPUTED_FACTOR = 0.99  # just below its rival: nobody has yet said that it no longer holds
OTHER_BRANCH_FACTOR = 0.7  # below what holds here, and above what holds nowhere
MOST_OF_A_DOC = 3  # passages that keep their place; fewer cuts an answer that takes a page
SAME_DOC_FACTOR = 0.5  # of its others
EXTRA_COMMIT_FACTOR = 0.9  # of the last hit that is no commit
DUPLICATE_WORDS = 0.9  # the overlap of duplicates; lower would sink texts that differ in substance
MOST_DUPLICATES = 2  # that keep their place: so a repeat shows, and cannot fill the results
DUPLICATE_FACTOR = 0.25  # below nearly every other hit, and still found if there is none


@dataclass(frozen=True)
class Boost:
    """A step that judges each hit alone. Its function gives a factor, or 1 to leave the hit be."""

    name: str
    factor_of: Callable[[Candidate, Query], float]

    def apply(self, hits: list[Candidate], query: Query) -> list[Candidate]:
        boosted = []
        for hit in hits:
            factor = self.factor_of(hit, query)
            if factor == 1:
                boosted.append(hit)
            else:
                boosted.append(hit.boosted(self.name, factor))
        return boosted


@dataclass(frozen=True)
class Reorder:
    """A step that judges hits against each other. It gets them unsorted, and may add or drop."""

    name: str
    apply: Callable[[list[Candidate], Query], list[Candidate]]


def in_routed_room(hit: Candidate, query: Query) -> float:
    """Lifts the room that the query's keywords point to."""
    drawer, route = hit.cited.drawer, query.route
    is_by_keywords = route.confidence < 1  # a room filter has left no other room to outrank
    if is_by_keywords and (drawer.wing, drawer.room) == (route.wing, route.room):
        return 1 + ROOM_BOOST * route.confidence
    return 1


def exact_spelling(hit: Candidate, query: Query) -> float:
    """Lifts a drawer that has the query's identifiers or paths as they are spelled."""
    if not query.identifiers.patterns:
        return 1
    held = query.identifiers.count_in(hit.cited)
    if not held:
        return 1
    return round(1 + EXACT_BOOST * held / query.identifiers.word_count, 3)


def importance(hit: Candidate, query: Query) -> float:
    """Lifts a drawer a little for each of its stars."""
    return 1 + STAR_BOOST * hit.cited.drawer.importance


def recency(hit: Candidate, query: Query) -> float:
    """Sinks a drawer a little as it ages, if the request prefers recent hits."""
    if not query.request.recency:
        return 1
    timestamp = hit.cited.drawer.timestamp
    if timestamp is None:
        return OLDEST_FACTOR
    age = max(query.now - timestamp, timedelta())
    freshness: float = 0.5 ** (age / HALF_LIFE)
    return round(OLDEST_FACTOR + (1 - OLDEST_FACTOR) * freshness, 4)


def on_other_branch(hit: Candidate, query: Query) -> float:
    """Sinks a memory of a side branch that the searcher is not on, unless they asked for it."""
    if hit.validity.is_elsewhere and not query.request.branch:
        return OTHER_BRANCH_FACTOR
    return 1


def sink_unrelated_with_code(hits: list[Candidate], query: Query) -> list[Candidate]:
    """Where code was sunk for a query that asks why, also sinks what no word of it has found.

    Otherwise any commit or note would pass the comment that gives the reason.
    """
    has_matching_code = any(_is_code(hit) and "keyword" in hit.votes for hit in hits)
    if not (query.code.asks_why and has_matching_code):
        return hits
    ranked = []
    for hit in hits:
        if hit.votes.keys() == {"vector"} and not _is_code(hit):
            ranked.append(hit.boosted("why", WHY_FACTOR))
        else:
            ranked.append(hit)
    return ranked


def notes_keep_their_lead(hits: list[Candidate], query: Query) -> list[Candidate]:
    """Lifts a note as far as code was lifted for its name, if the note has more of the query.

    So `invoices.py` does not pass the memory that says which lock the invoice job takes.
    """
    code = [hit for hit in hits if _is_code(hit)]
    if not code or not any(hit.cited.drawer.kind == "note" for hit in hits):
        return hits
    best = by_score(code)[0]
    lead = best.score / max(hit.score / math.prod(hit.boosts.values()) for hit in code)
    if lead <= 1:
        return hits
    to_beat = coverage(query, best.cited)
    ranked = []
    for hit in hits:
        if hit.cited.drawer.kind == "note" and coverage(query, hit.cited) > to_beat:
            ranked.append(hit.boosted("fuller", lead))
        else:
            ranked.append(hit)
    return ranked


def _is_code(hit: Candidate) -> bool:
    return "among_code" in hit.boosts


def current_first(hits: list[Candidate], query: Query) -> list[Candidate]:
    """Sinks a stale drawer, and lets what replaced it stand at least where it would have."""
    by_key = {hit.cited.key: hit for hit in hits}
    stale = [hit for hit in hits if hit.validity.stale]
    for hit in stale:
        by_key[hit.cited.key] = hit.boosted("stale", STALE_FACTOR)
    for hit in stale:
        if hit.successor is None or hit.successor.cited.key == hit.cited.key:
            continue
        successor = by_key.get(hit.successor.cited.key, hit.successor)
        score = hit.score
        if successor.validity.stale:  # as when the searcher's branch has replaced it in turn
            score *= STALE_FACTOR
        if successor.score < score:
            votes = successor.votes | {"replaces": Vote(1, round(score, 6), 1.0)}
            by_key[successor.cited.key] = replace(successor, score=score, votes=votes)
    return list(by_key.values())


def newer_first(hits: list[Candidate], query: Query) -> list[Candidate]:
    """Puts the newer of two memories in dispute just before the older."""
    by_key = {hit.cited.key: hit for hit in hits}
    for hit in hits:
        if hit.validity.stale or not hit.successor or not hit.successor.cited.follows(hit.cited):
            continue
        older = by_key[hit.cited.key]
        newer = by_key.get(hit.successor.cited.key, hit.successor)
        if newer.score <= older.score and not newer.validity.stale:
            votes = newer.votes | {"disputes": Vote(1, round(older.score, 6), 1.0)}
            by_key[newer.cited.key] = replace(newer, score=older.score, votes=votes)
            by_key[older.cited.key] = older.boosted("disputed", DISPUTED_FACTOR)
    return list(by_key.values())


def vary_docs(hits: list[Candidate], query: Query) -> list[Candidate]:
    """Sinks a doc's further passages once a few are shown. Code has its own rule, earlier."""
    ranked = []
    shown: Counter[str] = Counter()
    for hit in by_score(hits):
        shown[hit.cited.source_key] += 1
        is_one_more = shown[hit.cited.source_key] > MOST_OF_A_DOC
        if hit.cited.form == "doc" and is_one_more:
            ranked.append(hit.boosted("same_file", SAME_DOC_FACTOR))
        else:
            ranked.append(hit)
    return ranked


def few_commits(hits: list[Candidate], query: Query) -> list[Candidate]:
    """Puts the commits after all other hits, but for the best few and those that are asked for."""
    commits = [hit for hit in by_score(hits) if hit.cited.form == COMMIT]
    others = [hit for hit in hits if hit.cited.form != COMMIT]
    if query.most_commits is None or not others:
        return hits
    asked_for = [hit for hit in commits if _is_asked_for(hit)]
    unasked = [hit for hit in commits if not _is_asked_for(hit)]
    kept, extra = unasked[: query.most_commits], unasked[query.most_commits :]
    if not extra:
        return hits
    least = min(hit.score for hit in others)
    factor = EXTRA_COMMIT_FACTOR * min(least / extra[0].score, 1)
    return others + asked_for + kept + [hit.boosted("commits", factor) for hit in extra]


def _is_asked_for(hit: Candidate) -> bool:
    """Tells whether a hit is a commit that the query names or describes, whatever its words."""
    return "named" in hit.votes or "history" in hit.votes


def sink_duplicates(hits: list[Candidate], query: Query) -> list[Candidate]:
    """Sinks a hit if enough that are nearly the same stand before it."""
    ranked = []
    kept: list[set[str]] = []
    for hit in by_score(hits):
        words = set(hit.cited.drawer.content.lower().split())
        if not _is_asked_for(hit) and _count_duplicates(words, kept) >= MOST_DUPLICATES:
            ranked.append(hit.boosted("duplicates", DUPLICATE_FACTOR))
        else:
            ranked.append(hit)
            kept.append(words)
    return ranked


def _count_duplicates(words: set[str], others: list[set[str]]) -> int:
    # Texts of unlike sizes cannot overlap enough, and sizes are far quicker to compare.
    least, most = len(words) * DUPLICATE_WORDS, len(words) / DUPLICATE_WORDS
    count = 0
    for other in others:
        if not least <= len(other) <= most:
            continue
        if other == words or word_overlap(words, other, of_larger=True) >= DUPLICATE_WORDS:
            count += 1
    return count


STEPS: list[Boost | Reorder] = [
    Reorder("fuller", notes_keep_their_lead),
    Boost("room", in_routed_room),
    Boost("exact", exact_spelling),
    Boost("importance", importance),
    Boost("recency", recency),
    Boost("branch", on_other_branch),
    Reorder("why", sink_unrelated_with_code),
    Reorder("stale", current_first),
    Reorder("disputed", newer_first),
    Reorder("same_file", vary_docs),
    Reorder("duplicates", sink_duplicates),
    Reorder("commits", few_commits),
]


def rank(query: Query, fused: Mapping[int, Fused], loaded: Loaded) -> list[Candidate]:
    """Takes the loaded drawers through each step in turn, and returns them best first."""
    hits = loaded.candidates(fused)
    for step in STEPS:
        if step.name not in query.without:
            hits = step.apply(hits, query)
    return by_score(hits)
