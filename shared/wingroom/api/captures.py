"""Raw context from finished work."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta

from wingroom.api.base import Label, Request, Result, WingReceipt
from wingroom.api.branches import Branch
from wingroom.api.evidence import Link
from wingroom.api.ingest import Root

Change = Literal["added", "modified", "deleted", "renamed"]


class TouchedFile(Link, frozen=True):
    """A file that some work changed."""

    change: Change = "modified"
    """What the work did to it."""
    renamed_from: Label | None = None
    """Its earlier path, if it was renamed."""


class TestRun(Request, frozen=True):
    """One run of some tests."""

    __test__ = False  # or pytest takes it for a test

    command: str
    """The command that ran them."""
    status: Literal["passed", "failed", "skipped"] = "passed"
    """How the run ended."""
    output: str | None = None
    """What it printed."""


class Capture(Request, frozen=True):
    """What a piece of finished work left behind."""

    task: str | None = None
    """What the work was."""
    prompt: str | None = None
    """What the agent was asked."""
    summary: str | None = None
    """What was done, and why."""
    notes: Annotated[list[str], Meta(max_length=200)] = []
    """Things learnt or decided on the way."""
    files: Annotated[list[Label | TouchedFile], Meta(max_length=1000)] = []
    """The files that it touched. A string is a path."""
    commit: Label | None = None
    """The commit that holds it."""
    tests: Annotated[list[str | TestRun], Meta(max_length=200)] = []
    """The tests that were run. A string is a command that passed."""
    command_output: str | None = None
    """What a command printed."""
    idempotency_key: Label | None = None
    """The same key is stored once. Without one, the same payload is."""
    at: str | None = None
    """When the work was done, as an ISO date or time. The default is now."""
    origin: Literal["work", "git", "watch"] = "work"
    """Whether it was reported, read from a commit, or seen by a watcher."""


class CaptureRequest(Request, frozen=True):
    """Captures to store."""

    wing: str
    """The wing, which is created if it is new."""
    captures: Annotated[list[Capture], Meta(min_length=1, max_length=1000)]
    """The captures, which wait to be curated."""
    root: Root | None = None
    """What their paths are relative to."""
    private: bool = False
    """Only the caller sees them, and the memories made of them."""
    branch: Branch | None = None
    """The side branch that their memories hold on, until it is merged."""


class CaptureReceipt(WingReceipt, frozen=True):
    """What became of the captures that were sent.

    `capture_ids` has an id for each capture, whether it was `stored` now or before.
    """

    capture_ids: list[str]
    stored: int
    redacted: int
    wing_created: bool = False


class StoredCapture(Result, frozen=True):
    id: str
    wing: str
    author: str
    at: datetime
    recorded_at: datetime
    curated: bool
    private: bool
    root: str | None
    capture: Capture
