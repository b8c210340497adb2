"""Following jobs until their drawers can be found."""

import time
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import Literal

from wingroom.api.jobs import Job, Progress
from wingroom.client.client import Client
from wingroom.errors import RateLimitError, UnavailableError, WingroomError

Goal = Literal["keywords", "vectors", "done"]

FIRST_POLL_SECONDS = 0.02
LONGEST_POLL_SECONDS = 0.5
JOBS_A_POLL = 8  # more would keep the progress fresher, and take time from the work itself
OUTAGE_SECONDS = 20  # how long a store may hold a job back before the caller is told

_IN_LEDGER = ("chunk", "delete", "restore", "rooms")  # each queues the indexing of what it did
_STAGES = {
    "keywords": (*_IN_LEDGER, "keywords"),
    "vectors": (*_IN_LEDGER, "keywords", "vectors", "pointers"),
}


def wait_for(
    client: Client,
    job_ids: Iterable[str],
    goal: Goal = "done",
    on_progress: Callable[[Collection[Job]], None] = lambda jobs: None,
) -> list[Job]:
    """Waits until some jobs have reached a goal, and returns them.

    Raises if a job fails, or an outage keeps it from the goal. The job itself carries on.
    """
    jobs = {job_id: client.job(job_id) for job_id in job_ids}
    started = unhindered = time.monotonic()
    polled_at = dict.fromkeys(jobs, started)
    while waiting := [job for job in jobs.values() if _unmet(job, goal)]:
        on_progress(jobs.values())
        if all(job.state == "failed" for job in waiting):
            raise WingroomError(
                f"{waiting[0].id} failed: {waiting[0].error}; "
                f"`wingroom jobs {waiting[0].id} --retry` tries again"
            )
        _require_model(client, [job for job in waiting if "vectors" in _unmet(job, goal)])
        outages = [s.waiting for job in waiting for s in _unmet(job, goal).values() if s.waiting]
        if not outages or client.model().state == "downloading":
            unhindered = time.monotonic()
        elif time.monotonic() - unhindered > OUTAGE_SECONDS:
            raise UnavailableError(f"all is stored, but indexing waits: {outages[0]}")
        waited = time.monotonic() - started
        time.sleep(min(FIRST_POLL_SECONDS + waited / 50, LONGEST_POLL_SECONDS))
        # In turns, since the oldest jobs may stand still until the others have their vectors.
        running = [job.id for job in waiting if job.state != "failed"]
        with suppress(RateLimitError):
            for job_id in sorted(running, key=polled_at.__getitem__)[:JOBS_A_POLL]:
                jobs[job_id] = client.job(job_id)
                polled_at[job_id] = time.monotonic()
    return list(jobs.values())


def unfinished_ingests(client: Client, wings: Iterable[str]) -> list[str]:
    """The ids of the ingest jobs under way in some wings, the oldest first.

    They hold files that a later ingest counts as unchanged, so wait for them with its own.
    """
    existing = {wing.name for wing in client.wings()}
    return [
        job.id
        for wing in wings
        if wing in existing
        for job in reversed(client.jobs(wing, unfinished=True, limit=1000))
        if job.kind == "ingest" and job.state != "failed"
    ]


def total(jobs: Iterable[Job], stage: str) -> Progress:
    stages = [job.stages.get(stage, Progress()) for job in jobs]
    return Progress(sum(each.done for each in stages), sum(each.total for each in stages))


def _unmet(job: Job, goal: Goal) -> dict[str, Progress]:
    return {
        name: stage
        for name, stage in job.stages.items()
        if stage.done < stage.total and (goal == "done" or name in _STAGES[goal])
    }


def _require_model(client: Client, embedding: Collection[Job]) -> None:
    """Refuses to wait for a model that cannot be had, once the rest is done."""
    stuck = embedding and all(
        job.stages["vectors"].waiting and not _unmet(job, "keywords") for job in embedding
    )
    if not stuck:
        return
    model = client.model()
    if model.state == "unavailable" and not model.may_recover:
        raise UnavailableError(f"keyword search works, but vectors wait: {model.detail}")
