"""Working out what a removal takes: drawers, and what was derived from them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import Connection

from wingroom.access.scope import Scope
from wingroom.api.drawers import COMMIT
from wingroom.api.removals import KINDS, ForgetRequest
from wingroom.errors import BadInputError, NotFoundError
from wingroom.identity import SHARED, name_key, names_in
from wingroom.ingest.tombstones import DISTINCTIVE_CHARS
from wingroom.ledger import (
    captures,
    conversations,
    copied_messages,
    evidence,
    labels,
    matching,
    triples,
)
from wingroom.ledger.captures import CaptureRow
from wingroom.ledger.matching import LiveDrawer
from wingroom.ledger.memories import FROM_COMMIT
from wingroom.ledger.sources import SourceRow
from wingroom.ledger.triples import TripleRow
from wingroom.text.encodings import storable
from wingroom.text.labels import tag_key
from wingroom.text.paths.globs import Globs
from wingroom.times import parse_optional_time

FILTER_NAMES = ("path", "session", "author", "tag", "kind", "before")


@dataclass(frozen=True)
class Filters:
    """A request's filters, checked. With none, everything matches."""

    globs: Globs | None = None
    session: str | None = None
    tags: frozenset[str] = frozenset()
    kinds: frozenset[str] = frozenset()
    authors: frozenset[str] = frozenset()
    before: datetime | None = None

    @property
    def names_sources(self) -> bool:
        return bool(self.globs or self.session or self.tags or self.kinds)

    @property
    def takes_whole_sources(self) -> bool:
        return not (self.authors or self.before)

    @property
    def takes_everything(self) -> bool:
        return self.takes_whole_sources and not self.names_sources

    def accepts(self, author: str, at: datetime | None) -> bool:
        """Applies the author and the time. What has no time is before none."""
        if self.before and (at is None or at >= self.before):
            return False
        return not self.authors or name_key(author) in self.authors


@dataclass(frozen=True)
class Matches:
    """All that a removal takes.

    `whole` are the files and conversations that are to stay out, whatever they come to say.
    """

    sources: dict[str, SourceRow]  # all in the scope, by key
    drawers: list[LiveDrawer]
    whole: list[SourceRow]
    captures: list[CaptureRow]
    triples: list[TripleRow]

    @property
    def places(self) -> set[tuple[str, str]]:
        """The wings and owners that have any of it."""
        things: list[LiveDrawer | SourceRow | CaptureRow | TripleRow]
        things = [*self.drawers, *self.whole, *self.captures, *self.triples]
        return {(each.wing_id, each.owner) for each in things}

    def within(self, wing_id: str, owner: str) -> "Matches":
        place = (wing_id, owner)
        return replace(
            self,
            drawers=[row for row in self.drawers if (row.wing_id, row.owner) == place],
            whole=[row for row in self.whole if (row.wing_id, row.owner) == place],
            captures=[row for row in self.captures if (row.wing_id, row.owner) == place],
            triples=[row for row in self.triples if (row.wing_id, row.owner) == place],
        )


def given_filters(request: ForgetRequest) -> dict[str, str]:
    """Gives the filters as typed. An empty one is refused, since ignoring it would take more."""
    typed = {name: getattr(request, name) for name in FILTER_NAMES}
    given = {name: storable(value).strip() for name, value in typed.items() if value is not None}
    for name, value in given.items():
        if not names_in(value):
            raise BadInputError(f"the {name} is empty; give one, or leave that filter out")
    if not given:
        raise BadInputError(
            "forgetting needs a filter; give a path, session, author, tag, kind or time before"
        )
    return given


def read_filters(given: dict[str, str]) -> Filters:
    kinds = frozenset(map(name_key, names_in(given.get("kind")) or ()))
    unknown = sorted(kinds.difference(KINDS))
    if unknown:
        raise BadInputError(f"there is no kind {unknown[0][:60]!r}; use {', '.join(KINDS)}")
    return Filters(
        kinds=kinds,
        globs=Globs(given["path"]) if "path" in given else None,
        session=given.get("session"),
        tags=frozenset(map(tag_key, names_in(given.get("tag")) or ())),
        authors=frozenset(map(name_key, names_in(given.get("author")) or ())),
        before=parse_optional_time(given.get("before"), "before"),
    )


def kind_of(source: SourceRow) -> str:
    """Tells which of `KINDS` a source is."""
    if source.form in (COMMIT, "memory"):
        return source.form
    return source.kind


def find_matches(db: Connection, scope: Scope, filters: Filters) -> Matches:
    sources = matching.sources_in(db, scope)
    named = _named_sources(db, scope, filters, sources)
    live = matching.live_drawers(db, scope)
    chosen = {
        row.key
        for row in live
        if row.source_key in named
        and filters.accepts(row.speaker or sources[row.source_key].author, row.timestamp)
    }
    if filters.session:
        chosen |= _copies_in_forks(live, chosen, sources)
        for row in _stored_by_forks(db, live, [sources[key] for key in named], sources):
            if filters.accepts(row.speaker or sources[row.source_key].author, row.timestamp):
                chosen.add(row.key)
    commits = _commits_among(sources[row.source_key] for row in live if row.key in chosen)
    chosen |= {row.key for row in live if _is_memory_of(sources[row.source_key], commits)}

    drawers = [row for row in live if row.key in chosen]
    whole = []
    if filters.takes_whole_sources:
        can_change = (key for key in named if kind_of(sources[key]) in ("file", "conversation"))
        whole = [sources[key] for key in can_change if not sources[key].retired]
    return Matches(
        sources,
        drawers,
        whole,
        _captures(db, scope, filters, drawers, commits),
        _triples(db, scope, filters, drawers, whole),
    )


def _named_sources(
    db: Connection, scope: Scope, filters: Filters, sources: dict[str, SourceRow]
) -> set[str]:
    """Applies the filters on sources. A commit has no path, whatever it changed."""
    keys = set(sources)
    if filters.globs:
        paths = {key: source.path for key, source in sources.items()}
        keys = {key for key, path in paths.items() if path and filters.globs.match(path)}
    if filters.kinds:
        keys = {key for key in keys if kind_of(sources[key]) in filters.kinds}
    if filters.tags:
        tagged = labels.tags_by_source(db, scope)
        keys &= {key for key, tags in tagged.items() if filters.tags & set(map(tag_key, tags))}
    if filters.session:
        keys &= _session_keys(db, scope, filters.session)
    return keys


def _session_keys(db: Connection, scope: Scope, id_: str) -> set[str]:
    """Finds a session by its id or the start of that, with its subagents."""
    named = conversations.named(db, scope, id_)
    exact = [each for each in named if each.id == id_]
    named = exact or [each for each in named if not each.is_subagent]
    ids = sorted({each.id for each in named})
    if not ids:
        raise NotFoundError(f"no session {id_!r} in this wing; `wingroom sessions` lists them")
    if len(ids) > 1:
        raise BadInputError(f"{id_!r} starts several ids; give one such as {ids[0]} or {ids[1]}")
    subagents = [child for each in named for child in conversations.subagents(db, scope, each)]
    return {each.key for each in named + subagents}


def _copies_in_forks(
    live: list[LiveDrawer], chosen: set[int], sources: dict[str, SourceRow]
) -> set[int]:
    """Finds the same words, said at the same instant, in their sender's other conversations."""

    def saying(row: LiveDrawer) -> tuple[object, ...]:
        return row.text_hash, row.timestamp, sources[row.source_key].author

    messages = [
        row
        for row in live
        if sources[row.source_key].kind == "conversation"
        and row.timestamp
        and row.chars >= DISTINCTIVE_CHARS
    ]
    said = {saying(row) for row in messages if row.key in chosen}
    return {row.key for row in messages if saying(row) in said}


def _stored_by_forks(
    db: Connection, live: list[LiveDrawer], named: list[SourceRow], sources: dict[str, SourceRow]
) -> list[LiveDrawer]:
    """Finds the messages of some conversations that a fork came in with first.

    What a subagent has in common with its parent is the parent's.
    """
    senders = {(each.origin, each.author) for each in named if not each.parent_session_id}
    copied = copied_messages.of_origins(db, {origin for origin, _ in senders})
    wanted = {(row.sender, row.key) for row in copied if (row.origin, row.sender) in senders}
    return [row for row in live if (sources[row.source_key].author, row.message) in wanted]


def _commits_among(sources: Iterable[SourceRow]) -> set[str]:
    return {source.commit for source in sources if source.form == COMMIT and source.commit}


def _is_memory_of(source: SourceRow, commits: set[str]) -> bool:
    return source.curated and source.harness == FROM_COMMIT and source.commit in commits


def _captures(
    db: Connection, scope: Scope, filters: Filters, drawers: list[LiveDrawer], commits: set[str]
) -> list[CaptureRow]:
    """Finds the captures of the commits and the memories, and those that match by themselves."""
    origins: dict[str, set[str | None]] = defaultdict(set)  # by the memory's owner
    owners = {row.id: row.owner for row in drawers if row.form == "memory"}
    for memory_id, pieces in evidence.of_memories(db, owners).items():
        origins[owners[memory_id]] |= {piece.capture_id for piece in pieces}
    found = []
    for row in captures.every(db, scope):
        if row.capture.origin == "git":  # its author only ran the scan
            matches = row.capture.commit in commits
        else:
            matches = not filters.names_sources and filters.accepts(row.author, row.at)
        if matches or filters.takes_everything or row.id in origins[row.owner]:
            found.append(row)
    return found


def _triples(
    db: Connection,
    scope: Scope,
    filters: Filters,
    drawers: list[LiveDrawer],
    whole: list[SourceRow],
) -> list[TripleRow]:
    """Finds the triples of the drawers and the files, and those that match by themselves."""
    owners = {row.id: row.owner for row in drawers}
    files = {source.path for source in whole if source.kind == "file"}
    # A scan also reads files that were never ingested, or are long gone.
    globs = filters.globs if filters == Filters(filters.globs) else None
    found = []
    for row in triples.every(db, scope):
        if row.source_file:
            matches = row.source_file in files or bool(globs and globs.match(row.source_file))
        elif row.source_drawer in owners:  # what is private takes nothing shared with it
            matches = owners[row.source_drawer] in (SHARED, row.owner)
        else:
            matches = not filters.names_sources and filters.accepts(row.author, row.recorded_at)
        if matches:
            found.append(row)
    return found
