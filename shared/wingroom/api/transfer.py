"""The export format: JSON Lines of these records, between a `Header` and an `End`."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from wingroom.api.base import Count, Hall, Importance, Kind, Label, Request, Result, Tags
from wingroom.api.branches import Branch
from wingroom.api.captures import Capture
from wingroom.api.conversations import Line, MessageRole, Passage
from wingroom.api.evidence import Evidence
from wingroom.api.graph import Confidence
from wingroom.api.history import GitCommit
from wingroom.api.memories import ProposalState
from wingroom.times import require_range

FORMAT_VERSION = 1

Time = Annotated[datetime, Meta(tz=True)]
Hash = Annotated[str, Meta(pattern=r"^g?[0-9a-f]{32}$")]
DrawerId = Annotated[str, Meta(pattern=r"^[^/\x00]{1,600}$")]
TripleId = Annotated[str, Meta(pattern=r"^triple_[0-9a-f]{20}$")]


class Record(Struct, frozen=True, omit_defaults=True, tag_field="type"):
    pass


class Header(Record, frozen=True, tag="wingroom-export"):
    version: int


class End(Record, frozen=True, tag="end"):
    """The last line of an export.

    Without it the file was cut short. `records` counts those between it and the header.
    """

    records: int


class WingRecord(Record, frozen=True, tag="wing"):
    """A wing."""

    name: str
    """Its name."""
    roots: list[Label] = []
    """The locations of its repositories and folders."""
    former_names: list[Label] = []
    """Earlier names that still lead to it."""


class RoomRecord(Record, frozen=True, tag="room"):
    """A room."""

    wing: str
    """Its wing."""
    room: str
    """Its name."""
    display_name: str
    """The name to show people."""
    keywords: list[str]
    """Its routing keywords."""


class GlossaryRecord(Record, frozen=True, tag="glossary"):
    """An entry of a glossary."""

    term: str
    """A word or phrase that queries use."""
    synonyms: list[str]
    """What such a query is also searched by."""
    wing: str | None = None
    """Its wing, or null if it is the whole palace's."""


class TunnelRecord(Record, frozen=True, tag="tunnel"):
    """A hand-made tunnel."""

    from_wing: str
    """The wing at one end."""
    from_room: str
    """The room at that end."""
    to_wing: str
    """The wing at the other end."""
    to_room: str
    """The room at the other end."""
    label: str | None = None
    """What the two rooms have to do with each other."""


class DrawerRecord(Struct, frozen=True, omit_defaults=True):
    """A drawer of a source."""

    id: DrawerId
    """Its id."""
    room: str
    """Its room."""
    text: str = ""
    """Its text. A purged drawer has none."""
    text_hash: Hash | None = None
    """The hash of a purged drawer's text."""
    occurrence: Count = 1
    """Which one it is of its source's drawers with the same text."""
    state: Literal["live", "deleted", "purged"] = "live"
    """Whether it can be found, can be restored, or is gone for good."""
    hall: Hall | None = None
    """What sort of statement it is."""
    role: MessageRole | None = None
    """Who wrote its message."""
    importance: Importance = 0
    """From 0 to 5."""
    timestamp: Time | None = None
    """When it was written."""
    position: Annotated[int, Meta(ge=0, lt=2**53)] | None = None
    """Its order in its source, or null once that no longer holds it."""
    line_start: Line | None = None
    """Its first line."""
    line_end: Line | None = None
    """Its last line."""
    heading: str = ""
    """The headings that it stands under."""
    speaker: Label | None = None
    """The speaker's name."""
    message: Hash | None = None
    """The key of its message."""
    deleted_at: Time | None = None
    """When it was deleted."""
    trace: Annotated[str, Meta(pattern=r"^[0-9]{1,7}:[0-9]{1,9}:[0-9a-f]{32}$")] | None = None
    """Its tombstone, by which a later ingest recognises the deleted text."""
    place: Label | None = None
    """Where it stands in a document, such as `page 3`."""

    def __post_init__(self) -> None:
        require_range(self.timestamp, self.deleted_at)


class CommitRecord(Struct, frozen=True, omit_defaults=True):
    """What is known of a commit besides its message, which is in its source's drawers."""

    commit: GitCommit
    """The commit."""
    references: list[Label] = []
    """The issues that it names, such as `#123` or `PROJ-12`."""


class SourceRecord(Record, frozen=True, tag="source"):
    """A source with some of its drawers. A large one is repeated, each time with others."""

    wing: str
    """Its wing."""
    origin: Hash
    """A hash that says what it is, whichever wing it is in."""
    kind: Kind
    """What sort of source it is. A commit is a `file`."""
    room: str
    """Its room."""
    author: Label
    """The user who stored it."""
    private: bool = False
    """Whether only its author sees it."""
    root: Label | None = None
    """The location of the repository or folder that it is from."""
    path: str | None = None
    """The path that its drawers cite."""
    hall: Hall | None = None
    """What sort of statement a note is."""
    importance: Importance = 0
    """From 0 to 5."""
    timestamp: Time | None = None
    """When it was written."""
    harness: Label | None = None
    """The program that a conversation was held in, or `git` for a commit."""
    session_id: Label | None = None
    """The agent's own id for a conversation."""
    commit: Label | None = None
    """The commit that it is, or that a file is as of."""
    named: bool = False
    """Whether it was taken in spite of the ignore rules."""
    digest: Label = ""
    """A hash that changes when it has to be stored again."""
    retired: bool = False
    """Whether it is gone from its root."""
    reader_version: Count = 0
    """The version of the code that read a conversation."""
    curated: bool = False
    """Whether it is a memory's note."""
    drawers: list[DrawerRecord] = []
    """Some or all of its drawers."""
    messages: list[tuple[Hash, Hash, Count]] = []
    """The key, digest and turn of each of a conversation's messages."""
    unchunked: list[Passage] | None = None
    """Text that is stored but not yet cut into drawers."""
    root_holder: Label | None = None
    """The user whose plain folder `root` is."""
    tags: Tags = []
    """A note's or a document's tags."""
    note_key: Label | None = None
    """A later note with the same key replaces this one."""
    expires_at: Time | None = None
    """When a note goes stale."""
    history: CommitRecord | None = None
    """What else is known of a commit."""
    branch: Label | None = None
    """The git branch that a conversation was last on."""
    parent_session_id: Label | None = None
    """For a subagent's conversation, the id of the one that started it."""
    extracted: bool = False
    """Whether its text was extracted from a document."""

    def __post_init__(self) -> None:
        require_range(self.expires_at)
        require_range(self.timestamp, *(passage.timestamp for passage in self.unchunked or ()))


class TripleVersion(Struct, frozen=True, omit_defaults=True):
    """What was believed of a triple, until its next version."""

    recorded_at: Time | None = None
    """From when this was believed."""
    valid_from: Time | None = None
    """When the fact started to hold."""
    valid_to: Time | None = None
    """When it ended."""
    confidence: Confidence = 1.0
    """How sure it is."""
    source_drawer: DrawerId | None = None
    """The id of the drawer that says so."""
    replaced_by: TripleId | None = None
    """The id of the triple that superseded it."""
    source_root: Label | None = None
    """The repository that a scan read it from."""
    source_file: Annotated[str, Meta(max_length=4096, pattern=r"^[^\x00]*$")] | None = None
    """The file that stated it there."""
    commit: Label | None = None
    """The commit that first stated it."""
    end_commit: Label | None = None
    """The commit that ended it."""

    def __post_init__(self) -> None:
        require_range(self.recorded_at, self.valid_from, self.valid_to)
        if self.valid_from and self.valid_to and self.valid_to < self.valid_from:
            raise ValueError("a triple ends before it starts")


class TripleRecord(Record, frozen=True, tag="triple"):
    """A triple, with its history."""

    id: TripleId
    """Its id."""
    subject: str
    """Its subject."""
    predicate: str
    """Its predicate."""
    object: str
    """Its object."""
    versions: Annotated[list[TripleVersion], Meta(min_length=1)]
    """All that was believed of it, the oldest first."""
    wing: str | None = None
    """Without one it goes where its source drawer is, or to the importer's personal wing."""
    private: bool = False
    """Whether only its author sees it."""
    author: Label | None = None
    """The user who recorded it."""


class TieRecord(Struct, frozen=True, omit_defaults=True):
    """A memory's tie to a side branch."""

    user: Label
    """The user whose clone has the branch."""
    branch: Branch
    """The branch."""
    abandoned_at: Time | None = None
    """When the branch was found deleted unmerged."""

    def __post_init__(self) -> None:
        require_range(self.abandoned_at)


class MemoryRecord(Record, frozen=True, tag="memory"):
    """A version of a memory. Its text is in the source of the same origin."""

    wing: str
    """Its wing."""
    origin: Hash
    """Its note's origin. A drawer's id may be in use where it is imported."""
    recorded_at: Time
    """When it was stored."""
    changed_at: Time
    """When it last changed."""
    private: bool = False
    """Whether only its author sees it."""
    state: Literal["current", "superseded", "rejected", "repeat"] = "current"
    """Whether it holds. A `repeat` says again what its successor says."""
    version: Count = 1
    """Which version it is."""
    successor: Hash | None = None
    """The origin of the memory that replaced it, stood against it, or that it repeats."""
    evidence: list[Evidence] = []
    """What it rests on."""
    triples: list[TripleId] = []
    """The ids of the triples that end with it."""
    ties: list[TieRecord] = []
    """The side branches that it holds on."""

    def __post_init__(self) -> None:
        require_range(self.recorded_at, self.changed_at, *(e.checked_at for e in self.evidence))


class ProposalRecord(Record, frozen=True, tag="proposal"):
    """A proposal that one memory replace another."""

    wing: str
    """Its wing."""
    old: Hash
    """The origin of the memory that would be replaced."""
    new: Hash
    """The origin of the memory that would replace it."""
    reason: str
    """Why it was made."""
    author: Label
    """The user who made it."""
    created_at: Time
    """When it was made."""
    private: bool = False
    """Whether only its author sees it."""
    state: ProposalState = "waiting"
    """Where it stands."""
    decided_by: Label | None = None
    """The user who decided it."""
    decided_at: Time | None = None
    """When they did."""
    outcome: Label | None = None
    """`approved`, `rejected`, `kept_both` or `obsolete`. Release 0.1.0 wrote none."""
    again: bool = False
    """Whether the pair had a proposal before."""

    def __post_init__(self) -> None:
        require_range(self.created_at, self.decided_at)


class CaptureRecord(Record, frozen=True, tag="capture"):
    """A stored capture."""

    wing: str
    """Its wing."""
    id: Annotated[str, Meta(pattern=r"^capture_[0-9a-f]{20}$")]
    """Its id."""
    author: Label
    """The user who stored it."""
    at: Time
    """When the work was done."""
    recorded_at: Time
    """When it was stored."""
    capture: Capture
    """What was captured."""
    private: bool = False
    """Whether only its author sees it."""
    curated: bool = False
    """Whether memories have been made of it."""
    root: Label | None = None
    """The location of the repository or folder that its paths are in."""
    branch: Branch | None = None
    """The side branch that its memories hold on."""

    def __post_init__(self) -> None:
        require_range(self.at, self.recorded_at)


class CheckpointRecord(Record, frozen=True, tag="checkpoint"):
    """One of the exporter's checkpoints."""

    wing: str
    """Its wing."""
    at: Time
    """When it was made."""
    note: str | None = None
    """Where the work stood."""
    plan: str | None = None
    """A plan in Markdown."""
    plan_file: Label | None = None
    """Where the plan lies in the repository."""
    commit: Label | None = None
    """The commit that was checked out."""

    def __post_init__(self) -> None:
        require_range(self.at)


Curation = MemoryRecord | ProposalRecord | CaptureRecord | CheckpointRecord
Content = (
    WingRecord | RoomRecord | GlossaryRecord | SourceRecord | TunnelRecord | TripleRecord | Curation
)


class ImportRequest(Request, frozen=True):
    """Some records of an export. Unknown fields in a record are ignored."""

    records: list[Content]
    """The records between the export's first line and its last, in their order."""


class Imported(Result, frozen=True):
    """Counts of drawers: `kept` were here already, and `withheld` were deleted here.

    `triples` and `memories` count those added; a triple of a purged drawer is `withheld` too.
    `left` counts the glossary entries, tunnels and triples that the importer could not have made.
    """

    added: int = 0
    kept: int = 0
    withheld: int = 0
    redacted: int = 0
    triples: int = 0
    memories: int = 0
    left: int = 0
    job_ids: list[str] = []
    created_wings: list[str] = []
