"""What a palace holds, and what was done to it."""

from datetime import datetime
from typing import Literal

from wingroom.api.base import Request, Result


class ModelState(Result, frozen=True):
    name: str
    state: Literal["loading", "downloading", "ready", "unavailable"]
    detail: str | None = None
    downloaded_bytes: int = 0
    total_bytes: int = 0
    may_recover: bool = False  # it is unavailable only while its API does not answer


class RoomCount(Result, frozen=True):
    wing: str
    room: str
    drawer_count: int


class Status(Result, frozen=True):
    """What a palace holds.

    `pending` counts drawers without a vector. `scopes` and `taxonomy_entries` repeat `wings` and
    `taxonomy_count`, under the names that mempal's command line uses. By kind, a commit counts as a
    `file`, and a memory as a `note`.
    """

    schema_version: int
    drawer_count: int
    deleted_drawers: int
    taxonomy_count: int
    taxonomy_entries: int
    triples: int
    db_size_bytes: int
    pending: int
    failed_jobs: int
    rebuilding: bool
    model: ModelState
    sources_by_kind: dict[str, int]
    drawers_by_kind: dict[str, int]
    wings: list[RoomCount]
    scopes: list[RoomCount]
    advice: list[str] = []  # what the palace's owner could do to make it better


class AuditEntry(Result, frozen=True):
    """An entry of the audit log. `detail` holds ids and counts, never stored text."""

    id: int
    at: datetime
    author: str
    action: str
    wing: str | None
    detail: dict[str, str | int | bool | None]


class Health(Result, frozen=True):
    version: str


class Readiness(Result, frozen=True):
    """Ready means that the ledger answers: writes need nothing else."""

    ready: bool
    stores: dict[str, Literal["up", "down"]]


class Check(Result, frozen=True):
    """A `warning` passes by itself, or is no fault of the palace's. `detail` says what to do."""

    name: str
    state: Literal["ok", "warning", "failed"]
    detail: str


class DoctorRequest(Request, frozen=True):
    """How to examine a palace."""

    repair: bool = False
    """Also retry failed jobs, rebuild what differs, and scrub stored secrets."""


class Diagnosis(Result, frozen=True):
    """The checks are of the palace before any repair, which is done once `job_ids` are."""

    checks: list[Check]
    job_ids: list[str] = []
