"""Triples: facts with the time that they held, and the time that they were recorded."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta

from wingroom.api.base import Label, Request, Result, WingReceipt
from wingroom.api.ingest import Root
from wingroom.times import require_range

MOST_HOPS = 5  # further out, nearly everything is linked to everything
MOST_TRIPLES = 1000
USUAL_TRIPLES = 200
USUAL_ENTITIES = 50

CommitId = Annotated[str, Meta(pattern=r"^[0-9a-f]{40,64}$")]
Confidence = Annotated[float, Meta(ge=0, le=1)]
Direction = Literal["outgoing", "incoming", "both"]
Hops = Annotated[int, Meta(ge=1, le=MOST_HOPS)]
Limit = Annotated[int, Meta(ge=1, le=MOST_TRIPLES)]


class Citation(Result, frozen=True, kw_only=True):
    """The file and the commit that first stated a scanned triple, and the commit that ended it."""

    source_file: str | None = None
    commit: str | None = None
    end_commit: str | None = None


class Triple(Citation, frozen=True):
    """A fact, with the time that it held.

    It holds from `valid_from` until just before `valid_to`. A null start is unknown.

    `revised_at` is when it last changed, and `replaced_by` is the triple that superseded it.
    """

    id: str
    subject: str
    predicate: str
    object: str
    valid_from: datetime | None
    valid_to: datetime | None
    confidence: float
    source_drawer: str | None
    current: bool
    replaced_by: str | None
    wing: str
    private: bool
    author: str
    recorded_at: datetime
    revised_at: datetime | None


class NewTriple(Request, frozen=True):
    """A fact to record."""

    subject: str
    """What the fact is about, such as `billing`."""
    predicate: str
    """The relation, such as `uses`."""
    object: str
    """What it relates to, such as `PostgreSQL`."""
    source_drawer: str | None = None
    """The id of the drawer that says so. The triple goes where that drawer is."""
    valid_from: str | None = None
    """When it started to hold, as an ISO date or time. The default is now."""
    valid_to: str | None = None
    """When it ended, or will."""
    confidence: Confidence | None = None
    """How sure it is. The default is 1."""
    wing: str | None = None
    """Its wing, if it has no source drawer. The default is its writer's personal wing."""


class TripleReceipt(Triple, frozen=True):
    created: bool
    redacted: int
    wing_created: bool
    wing_warning: str | None = None  # as in `WingReceipt`

    @property
    def triple(self) -> Triple:
        return Triple(**{name: getattr(self, name) for name in Triple.__struct_fields__})


class Invalidation(Request, frozen=True):
    """A triple to end, named by its id or by its three parts."""

    triple_id: str | None = None
    """The triple's id."""
    subject: str | None = None
    """Its subject."""
    predicate: str | None = None
    """Its predicate."""
    object: str | None = None
    """Its object."""
    ended: str | None = None
    """When it stopped holding, as an ISO date or time. The default is now."""
    wing: str | None = None
    """Its wing, which is needed if several have the fact."""


class Supersession(Request, frozen=True):
    """A fact whose object has changed."""

    subject: str
    """The subject of both triples."""
    predicate: str
    """The predicate of both triples."""
    old_object: str
    """The object of the triple that ends."""
    new_object: str
    """The object of the triple that starts."""
    at: str | None = None
    """When it changed, as an ISO date or time. The default is now."""
    source_drawer: str | None = None
    """The id of the drawer that states the new triple."""
    confidence: Confidence | None = None
    """How sure the new triple is."""
    wing: str | None = None
    """The old triple's wing, which is needed if several have the fact."""


class Revised(Result, frozen=True):
    """The triples that were named, then any that replace them."""

    triples: list[Triple]
    changed: bool


class GraphQuery(Request, frozen=True):
    """Triples to find: by any of their three parts, or outward from an entity."""

    subject: str | None = None
    """Only triples with this subject."""
    predicate: str | None = None
    """Only triples with this predicate. From an `entity`, only these are followed."""
    object: str | None = None
    """Only triples with this object."""
    entity: str | None = None
    """A subject or an object to start from."""
    direction: Direction = "both"
    """Which of the entity's triples to follow: `outgoing` ones have it as subject."""
    hops: Hops = 1
    """How many triples away from the entity to go."""
    as_of: str | None = None
    """Find what held at this ISO date or time. The default is `known_at`."""
    known_at: str | None = None
    """Answer as was believed at this ISO date or time. The default is now."""
    all: bool = False
    """Without `as_of`, also find the triples that have ended or are yet to start."""
    wing: str | None = None
    """Only these wings, with commas between them."""
    limit: Limit = USUAL_TRIPLES
    """The most triples to return."""


class Triples(Result, frozen=True):
    """The triples that a query found.

    `degraded` means that the ledger answered in Neo4j's place. The answer is the same.
    """

    triples: list[Triple]
    truncated: bool
    degraded: bool


class PredicateCount(Result, frozen=True):
    predicate: str
    count: int


class GraphStats(Result, frozen=True):
    """A triple that has yet to start is neither `active` nor `expired`."""

    total: int
    active: int
    expired: int
    entities: int
    top_predicates: list[PredicateCount]
    degraded: bool


class Entity(Result, frozen=True):
    name: str
    links: int


class Entities(Result, frozen=True):
    entities: list[Entity]
    degraded: bool


class Moment(Request, frozen=True):
    """A commit of the default branch, and when that branch got it."""

    commit: CommitId
    """The commit's full hash."""
    at: Annotated[datetime, Meta(tz=True)]
    """When the default branch got it."""

    def __post_init__(self) -> None:
        require_range(self.at)


class Window(Request, frozen=True):
    """A fact that a repository stated from one commit until another, or still does."""

    subject: str
    """The fact's subject."""
    predicate: str
    """Its predicate."""
    object: str
    """Its object."""
    source_file: str
    """The file that states it."""
    start: Moment
    """When the file began to state it."""
    end: Moment | None = None
    """When it ceased to, or null if it still does."""

    def __post_init__(self) -> None:
        if self.end and self.end.at < self.start.at:
            raise ValueError("a window ends before it starts")


class FactScan(Request, frozen=True):
    """All that a repository has stated. It replaces what earlier scans read."""

    wing: str
    """The repository's wing."""
    root: Root
    """The repository."""
    tip: Moment
    """The newest commit that was read."""
    windows: list[Window]
    """Each fact, with the time that it held."""
    horizon: Moment | None = None
    """Where a shallow clone begins."""
    contains: Label | None = None
    """Repeats an answer's `behind`, if that commit is an ancestor of the tip."""


class SkippedFile(Result, frozen=True):
    """The last version of a file that did not parse. `is_current` if it is still like that."""

    path: str
    commit: str
    why: str
    is_current: bool


class FactsScanned(WingReceipt, frozen=True):
    """What a scan of a repository did to the graph.

    `holding` counts the repository's triples that hold now, by predicate.

    Nothing changes if the clone is `behind` a commit that was scanned, or if it was left `unread`
    for that reason. The client fills in `unread` and `skipped`.
    """

    holding: dict[str, int] = {}
    added: int = 0
    ended: int = 0
    corrected: int = 0
    withdrawn: int = 0
    horizon: Moment | None = None
    behind: str | None = None
    unread: str | None = None
    skipped: list[SkippedFile] = []
