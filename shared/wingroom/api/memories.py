"""Memories, their versions, and the proposals to replace them."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, field

from wingroom.api.base import Hall, Importance, Request, Result, Tags, WingReceipt
from wingroom.api.branches import Branch, Settled
from wingroom.api.drawers import Related
from wingroom.api.evidence import Evidence, Link
from wingroom.api.ingest import Root

# `proposed` waits to replace another. A `repeat` says again what its `successor` says.
MemoryState = Literal["current", "proposed", "superseded", "rejected", "repeat"]
# `obsolete`: one of its two memories was replaced or rejected through another proposal.
ProposalState = Literal["waiting", "approved", "rejected", "obsolete"]
# Each is a subject, a predicate and an object.
Facts = Annotated[list[Annotated[list[str], Meta(min_length=3, max_length=3)]], Meta(max_length=50)]


class Memory(Result, frozen=True):
    """A version of a memory, with its evidence.

    `timestamp` is from when it held. `content` is empty once its drawer is removed.
    """

    drawer_id: str
    content: str
    wing: str
    room: str
    hall: str | None
    author: str
    private: bool
    timestamp: datetime
    recorded_at: datetime
    changed_at: datetime
    version: int
    state: MemoryState
    confidence: float
    stale: str | None
    replaced_by: str | None
    proposal_id: str | None
    evidence: list[Evidence]
    tags: list[str] = []
    expires_at: datetime | None = None
    branch: str | None = None  # the side branch that it holds on


class Proposal(Result, frozen=True):
    """A proposal that one memory replace another.

    `outcome` is what was decided: `approved`, `rejected`, `kept_both` or `obsolete`.

    Keeping both has the `state` `rejected`, which is all that earlier clients can read.
    """

    id: str
    wing: str
    state: ProposalState
    reason: str
    author: str
    created_at: datetime
    decided_by: str | None
    decided_at: datetime | None
    old: Memory
    new: Memory
    outcome: str | None = None

    @property
    def status(self) -> str:
        """Where it stands, in words for a reader."""
        return (self.outcome or self.state).replace("_", " ")


class NewProposal(Request, frozen=True):
    """A proposal that one stored note or memory replace another."""

    old_id: str
    """The drawer id of the one that would be replaced."""
    new_id: str
    """The drawer id of the one that would replace it."""
    approve: bool = False
    """Approve it at once."""
    keep_both: bool = False
    """Say instead that both hold."""


class RememberRequest(Request, frozen=True):
    """A memory to store."""

    content: str
    """The statement, which is stored as it is, less secrets and `<private>` passages."""
    wing: str
    """The wing, which is created if it is new."""
    room: str | None = None
    """The room. By default the wing's taxonomy keywords choose it."""
    hall: Hall | None = None
    """What sort of statement it is. By default its wording decides."""
    importance: Importance | None = None
    """From 0 to 5. An important memory ranks higher, and comes first at wake-up."""
    private: bool = False
    """Only the caller sees it."""
    supersedes: str | None = None
    """The drawer id of a memory to replace. It makes a proposal, as a conflict does."""
    evidence: Annotated[list[Link], Meta(max_length=200)] = []
    """The files and commits that it rests on."""
    root: Root | None = None
    """What the evidence's paths are relative to."""
    at: str | None = None
    """From when it held, as an ISO date or time. The default is now."""
    triples: Facts = []
    """Facts for the graph, each a subject, a predicate and an object. They end with it."""
    tags: Tags = []
    """Words that a search can filter by."""
    expires: str | None = None
    """When it goes stale: an ISO date or time, a span such as `7d`, or `never`."""
    branch: Branch | None = None
    """The side branch that it holds on, until that is merged."""


class Remembered(WingReceipt, frozen=True):
    """The memory that holds a statement, and those on its subject.

    If `merged`, the palace knew it already, and that memory gained the evidence.
    """

    drawer_id: str
    merged: bool
    memory: Memory
    proposals: list[Proposal]
    redacted: int = 0
    wing_created: bool = False
    private_dropped: int = 0  # passages in `<private>` tags
    related: list[Related] = []  # up to three current memories on its subject


class EditRequest(Request, frozen=True):
    """A new version of a note or memory."""

    content: str
    """The whole new text."""
    triples: Facts = []
    """Facts for the graph, each a subject, a predicate and an object. They end with it."""
    tags: Tags | None = None
    """In place of the tags that it had. Without this it keeps them."""
    expires: str | None = None
    """An ISO date or time, a span such as `7d`, or `never`. Without this its expiry stays."""


class Edited(Result, frozen=True):
    """The new version of a note or memory.

    `replaced` is the earlier version, and null if the text was the same.
    """

    drawer_id: str
    replaced: str | None
    memory: Memory
    redacted: int = 0
    private_dropped: int = 0  # passages in `<private>` tags


class Rejection(Request, frozen=True):
    """How to reject a proposal."""

    keep_both: bool = False
    """The two do not conflict. Without this the new one is marked stale."""


class History(Result, frozen=True):
    """All versions of a memory, the oldest first, and the proposals that concern them."""

    versions: list[Memory]
    proposals: list[Proposal]


class CurateRequest(Request, frozen=True):
    """Waiting captures to turn into memories."""

    wing: str
    """The captures' wing."""
    dry_run: bool = False
    """Tell what would happen, and change nothing."""
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50
    """The most captures to take in this call."""


class Judged(Result, frozen=True):
    """What became of one statement of a capture. `reason` says why it was noise."""

    capture_id: str
    outcome: Literal["memory", "merged", "noise"]
    text: str
    hall: str | None = None
    drawer_id: str | None = None
    conflicts_with: list[str] = []
    proposal_ids: list[str] = []
    reason: str | None = None


class Curated(Result, frozen=True):
    """What was made of each capture that was judged.

    `remaining` counts the captures past the limit, for the next call.
    """

    dry_run: bool
    captures: int
    remaining: int
    judged: list[Judged]


class Verified(Result, frozen=True):
    """What a check of the memories' evidence found.

    `refused` says why nothing shared was recorded. `flagged` are the memories to look at.
    """

    counts: dict[str, int]
    flagged: list[Memory]
    refused: str | None = None
    branch: str | None = None  # the side branch, whose memories alone were checked
    settled: Settled = field(default_factory=Settled)
