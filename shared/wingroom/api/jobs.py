"""Following background work."""

from datetime import datetime
from typing import Literal

from wingroom.api.base import Request, Result
from wingroom.settings import Backend

JobState = Literal["queued", "running", "done", "failed"]


class Progress(Result, frozen=True):
    """How far a stage of a job has come.

    `waiting` says which outage holds the stage back, if one does.
    """

    done: int = 0
    total: int = 0
    waiting: str | None = None


class Job(Result, frozen=True):
    """A piece of background work.

    `stages` counts sources for `chunk`, and drawers for `keywords` and `vectors`.
    """

    id: str
    kind: str
    state: JobState
    wing: str | None
    author: str
    created_at: datetime
    stages: dict[str, Progress]
    added: int
    retired: int
    withheld: int
    error: str | None


class ReindexRequest(Request, frozen=True):
    """What to index. Without any field, only what is pending."""

    force: bool = False
    """Rebuild both indexes from the ledger."""
    backend: Backend | None = None
    """Move to this back end for embeddings."""
    model: str | None = None
    """Move to this preset, Hugging Face id or folder."""
    confirmed: bool = False
    """Go ahead with a rebuild through a paid API."""


class Reindexing(Result, frozen=True):
    """What a call to reindex started.

    `job_id` is the rebuild's, if there is one. `retried` counts the steps taken up again.
    """

    job_id: str | None
    model: str
    drawers: int
    pending: int
    retried: int
