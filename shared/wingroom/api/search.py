"""Asking a question."""

from datetime import datetime
from typing import Annotated, Literal, get_args, get_type_hints

from msgspec import Meta, Struct

from wingroom.api.base import HALLS, Kind, Request, Result
from wingroom.api.drawers import Drawer, Placed, Related
from wingroom.api.signals import Signals

# The relevance from which a hit is more likely than not to bear on its query.
RELEVANCE_FLOOR = 0.5
ANY_RELEVANCE = 0.0
# What every surface says of a weak result.
WEAK_NOTICE = "no hit is likely to bear on the query"

Mode = Literal["hybrid", "semantic", "vector", "keyword", "recent"]

# The steps of ranking, which a request can leave out to see what each is worth.
Step = Literal[
    "parts",
    "trust",
    "characters",
    "unspaced",
    "neighbours",
    "closet",
    "speaker",
    "date_words",
    "date_window",
    "definition",
    "file_name",
    "source_first",
    "whole_file",
    "same_file",
    "why",
    "exact",
    "importance",
    "duplicates",
]


class _Filter(Struct, frozen=True):
    """Marks a field of `SearchRequest` as a filter, and says how it is offered to users.

    The routes, the tool, the command and the console's page all offer what is marked.
    `search/query/filters.py` says what each filter does.
    """

    label: str  # on the console's page
    metavar: str  # the command's word for its value; the page picks a TIME from a calendar
    help: str  # the command's
    tool_help: str | None = None  # only where the name is not enough: it costs every agent tokens
    choices: tuple[str, ...] = ()  # if its values are a closed set
    other_flags: tuple[str, ...] = ()


class SearchRequest(Request, frozen=True):
    """A search. In a filter, commas mean `or`."""

    # A new field goes last, since programs may give these by position.
    query: str
    """A question, some words, or a name from the code."""
    wing: Annotated[
        str | None,
        _Filter(
            "Wing",
            "NAMES",
            "Only these wings; commas mean or.",
            tool_help="A name from status, or none.",
            other_flags=("--project",),
        ),
    ] = None
    """Only these wings. The default is all that the caller may read."""
    room: Annotated[str | None, _Filter("Room", "NAMES", "Only these rooms.")] = None
    """Only these rooms."""
    hall: Annotated[str | None, _Filter("Hall", "NAMES", "Only these halls.", choices=HALLS)] = None
    """Only these halls, such as `decisions`."""
    kind: Annotated[
        str | None,
        _Filter(
            "Kind",
            "KINDS",
            "Only file, note or conversation; or code, doc, memory or commit.",
            tool_help="file, note, conversation, code, doc, memory or commit",
            choices=(*get_args(Kind), "code", "doc", "memory", "commit"),
        ),
    ] = None
    """Only `file`, `note` or `conversation`; or `code`, `doc`, `memory` or `commit`."""
    role: Annotated[
        str | None,
        _Filter(
            "Role",
            "ROLES",
            "Only user, assistant or compaction.",
            tool_help="user, assistant or compaction",
            choices=("user", "assistant", "compaction"),
        ),
    ] = None
    """Only the messages of `user`, `assistant` or `compaction`."""
    source: Annotated[
        str | None,
        _Filter(
            "Source",
            "HARNESSES",
            "Only conversations with these agents, such as claude. For files, see --path.",
            tool_help="A harness, such as claude or codex.",
            other_flags=("--harness",),
        ),
    ] = None
    """Only conversations from these harnesses, such as `claude` or `codex`."""
    date_from: Annotated[
        str | None, _Filter("From", "TIME", "From this time on.", tool_help="ISO date, inclusive.")
    ] = None
    """Only what is dated from this ISO date or time on."""
    date_to: Annotated[
        str | None,
        _Filter(
            "Before",
            "TIME",
            "Before this time. The same day as --date-from means that day.",
            tool_help="ISO date, exclusive.",
        ),
    ] = None
    """Only what is dated before this. The same day as `date_from` means all of that day."""
    session_file: Annotated[str | None, _Filter("File", "PATH", "Only this source file.")] = None
    """Only the source with this path."""
    session_file_contains: Annotated[
        str | None, _Filter("Path contains", "TEXT", "Only paths with this in them.")
    ] = None
    """Only sources with this in their path."""
    top_k: Annotated[int, Meta(ge=1)] = 10
    """The most hits to return, up to `limits.top_k`."""
    mode: Mode = "hybrid"
    """`hybrid`, or `semantic`, fuses `keyword` and `vector`. `recent` lists by date alone."""
    context: Annotated[int, Meta(ge=0, le=50)] = 0
    """How many neighbouring drawers to give on each side of a hit."""
    explain: bool = False
    """List the query's terms that each hit has, in its `match`."""
    diverse: bool = False
    """Prefer hits that differ from each other."""
    recency: bool = False
    """Prefer recent hits, a little."""
    signals: bool = False
    """Give each hit the entities, topics and flags that AAAK reads in it."""
    rerank: bool = False
    """Let a slower, better model order the best hits."""
    now: str | None = None
    """The ISO date or time that words such as "last week" count from."""
    without: str | None = None
    """Steps of ranking to leave out, with commas between them."""
    min_relevance: Annotated[float, Meta(ge=0, le=1)] = ANY_RELEVANCE
    """Leave out hits of less `relevance`. From 0.5, a hit likely bears on the query."""
    path: Annotated[
        str | None,
        _Filter(
            "Path",
            "GLOB",
            "Only paths that match, as in .gitignore: *.py, src/api, !tests.",
            tool_help="A glob, as in .gitignore.",
        ),
    ] = None
    """Only paths that match, as in .gitignore: `*.py`, `src/api`, `!tests`."""
    author: Annotated[
        str | None,
        _Filter(
            "Author",
            "NAMES",
            "Only what these said or stored.",
            tool_help="A speaker, or who stored it.",
        ),
    ] = None
    """Only what these people said or stored."""
    tag: Annotated[
        str | None, _Filter("Tag", "TAGS", "Only notes and docs with one of these tags.")
    ] = None
    """Only notes and docs with one of these tags."""
    branch: Annotated[
        str | None, _Filter("Branch", "NAMES", "Only the memories of these side branches.")
    ] = None
    """Only the memories of these side branches."""
    prefer_wing: str | None = None
    """This wing's hits come first, unless another's are clearly more relevant."""

    @property
    def is_filtered(self) -> bool:
        """Whether a filter says where to look. `kind` says only what to look for."""
        return any(getattr(self, name) for name in FILTERS if name != "kind")


# Each filter's declaration, by the name of its field.
FILTERS = {
    name: mark
    for name, hint in get_type_hints(SearchRequest, include_extras=True).items()
    for mark in get_args(hint)
    if isinstance(mark, _Filter)
}


class Route(Result, frozen=True):
    """Where the query pointed: by its own filters, by taxonomy keywords, or nowhere."""

    wing: str | None
    room: str | None
    confidence: float
    reason: str


class Vote(Result, frozen=True, gc=False):
    """One leg's part in a score. `score` is on the leg's own scale: BM25, or cosine.

    `steps` moved its rank in the leg: `neighbours` by adding to its share of the best score, and
    the others by multiplying that.
    """

    rank: int
    score: float
    weight: float
    steps: dict[str, float] = {}


class Match(Result, frozen=True):
    """Why a hit stands where it does. `terms` is filled by `explain`."""

    legs: dict[str, Vote]
    boosts: dict[str, float]
    terms: list[str] = []


class Hit(Drawer, frozen=True):
    """A drawer that a search found, with its ranking and its marks.

    `score` gives the order. `similarity` is the cosine, and 0 without a vector.

    `relevance`, from 0 to 1, is how likely the hit is to bear on the query, and can be compared
    between queries. `form` is `code`, `doc`, `message`, `note`, `memory` or `commit`, and later
    releases may add others. `symbol` is the definition that the hit lies in. A 0.1.0 gateway sends
    none of them.
    """

    score: float
    similarity: float
    route: Route
    match: Match
    tunnel_hints: list[str] = []
    stale: str | None = None
    replaced_by: str | None = None
    proposal_id: str | None = None
    confidence: float | None = None
    before: list[Drawer] = []
    after: list[Drawer] = []
    signals: Signals | None = None
    relevance: float | None = None
    form: str | None = None
    symbol: str | None = None
    tags: list[str] = []
    expires_at: datetime | None = None
    later: list[Related] = []  # up to two later memories on its subject
    branch: str | None = None  # the side branch that it holds on, until that is merged


class SearchResults(Result, frozen=True):
    """A search's hits, and how they were found.

    `degraded` says, for each leg that could not answer, why not.

    `weak` is true when no hit's relevance reaches `RELEVANCE_FLOOR`. `hints` say why a search found
    nothing, such as a misspelt room.
    """

    query: str
    expanded: str | None
    fallback: bool
    degraded: list[str]
    pending: int
    count: int
    results: list[Hit]
    timings_ms: dict[str, float]
    weak: bool = False
    hints: list[str] = []


class Snippet(Placed, frozen=True):
    """A hit in brief. `project` is its wing, and `source` its harness, or `md` for a doc."""

    project: str
    role: str | None
    source: str | None
    score: float
    file: str | None
    line: int | None
    timestamp: datetime | None
    text: str
    drawer_id: str
    stale: str | None = None
    relevance: float | None = None
    later: list[Related] = []
    branch: str | None = None


class Snippets(Result, frozen=True):
    query: str
    expanded: str | None
    fallback: bool
    count: int
    results: list[Snippet]
    degraded: list[str]
    weak: bool = False
    hints: list[str] = []
