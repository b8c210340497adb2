"""What happened: the timeline, checkpoints, resuming, and the consolidation report."""

from datetime import datetime

from wingroom.api.base import Label, Request, Result, WingReceipt
from wingroom.api.drawers import Drawer
from wingroom.api.graph import Triple
from wingroom.api.memories import Memory, Proposal
from wingroom.api.sessions import Said, Session

RESUME_ITEMS = 50
DREAM_DIARY = "dream"  # the agent whose diary names the sessions that a pass has distilled


class Event(Result, frozen=True):
    """Something that happened in a wing.

    `subject` is the id of the memory, proposal, triple or capture that it concerns.
    """

    id: int
    at: datetime
    author: str
    wing: str
    action: str
    summary: str
    subject: str | None


class NewCheckpoint(Request, frozen=True):
    """A point for the caller's next resume to start from."""

    wing: str
    """The wing that the work is in."""
    note: str | None = None
    """Where the work stands."""
    plan: str | None = None
    """A plan in Markdown, whose open steps a resume lists."""
    plan_file: Label | None = None
    """Where the plan lies in the repository."""
    commit: Label | None = None
    """The commit that is checked out."""


class Checkpoint(WingReceipt, frozen=True, omit_defaults=True):
    id: str
    wing: str
    at: datetime
    note: str | None
    plan_file: str | None
    commit: str | None
    open_steps: list[str]


class Commit(Result, frozen=True):
    commit: str
    at: datetime
    summary: str


class Resume(Result, frozen=True):
    """Each list has the newest first, and is cut short. Without a checkpoint it spans a week.

    `proposals` and `stale` are all that still want attention, however old. `sessions` are the
    caller's own in that time, or else their last.
    """

    wing: str
    since: datetime
    checkpoint: Checkpoint | None
    open_steps: list[str]
    commits: list[Commit]
    new_memories: list[Memory]
    changed_memories: list[Memory]
    proposals: list[Proposal]
    stale: list[Memory]
    waiting_captures: int
    sessions: list[Session] = []


class Recalled(Result, frozen=True):
    drawer: Drawer
    recalls: int
    is_memory: bool


class Alike(Result, frozen=True):
    first: Drawer
    second: Drawer
    shared_words: float


class Unanswered(Result, frozen=True):
    query: str
    times: int


class Undistilled(Result, frozen=True):
    session: Session
    sayings: list[Said]


class Dream(Result, frozen=True):
    """What could be consolidated.

    `unanswered` are searches in which no hit had a word of the query.

    `sessions` are the caller's own that nobody has made memories of, the newest first.
    """

    often_recalled: list[Recalled]
    near_duplicates: list[Alike]
    stale: list[Memory]
    expired: list[Triple]
    unanswered: list[Unanswered]
    proposals: list[Proposal]
    sessions: list[Undistilled] = []
