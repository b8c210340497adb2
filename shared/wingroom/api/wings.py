"""Renaming, merging and removing wings."""

from datetime import datetime
from typing import Literal

from wingroom.api.access import RoleName
from wingroom.api.base import Request, Result

REMOVAL_PREFIX = "wing_removal_"  # starts the id by which `restore` brings a wing back


class WingContents(Result, frozen=True):
    """What the caller can see of a wing. Other people's private drawers are never counted."""

    drawers: int = 0
    files: int = 0
    commits: int = 0
    conversations: int = 0
    notes: int = 0
    memories: int = 0
    triples: int = 0
    rooms: int = 0
    tunnels: int = 0
    glossary: int = 0


class Removal(Result, frozen=True):
    """A wing's removal. `restore` takes its `id`, until a purge."""

    id: str
    at: datetime
    by: str


class WingSummary(Result, frozen=True):
    """A wing, with its size.

    `former_names` still lead to the wing. One with a `removal` is hidden from all else.
    """

    name: str
    role: RoleName
    drawers: int
    roots: list[str]
    former_names: list[str]
    created_at: datetime
    removal: Removal | None = None


class RenameWing(Request, frozen=True):
    """A wing to rename."""

    wing: str
    """Its name now."""
    to: str
    """Its new name."""
    dry_run: bool = False
    """Tell what would happen, and change nothing."""


class MergeWings(Request, frozen=True):
    """A wing to merge into another."""

    wing: str
    """The wing whose content moves."""
    into: str
    """The wing that takes it."""
    dry_run: bool = False
    """Tell what would happen, and change nothing."""
    confirmed: bool = False
    """Merge them even if that gives someone more access."""


class RemoveWing(Request, frozen=True):
    """A wing to remove."""

    wing: str
    """Its name."""
    confirmed: bool = False
    """Remove it. Without this the answer only shows what would go."""


class AccessGain(Result, frozen=True):
    """Access that a merge would give.

    After a merge, `user` has `role` over what `wing` holds now, where they `had` less.
    """

    user: str
    wing: str
    role: RoleName
    had: RoleName | None


class WingChange(Result, frozen=True):
    """What a rename, merge or removal does, or would do if it is not `done`.

    `effects` says in words what else follows. A merge goes on in its job, and a removal is undone
    by giving `restore` its `removal_id`.
    """

    action: Literal["rename", "merge", "remove"]
    wing: str
    to: str | None
    done: bool
    message: str
    contents: WingContents
    effects: list[str] = []
    gains: list[AccessGain] = []
    job_id: str | None = None
    removal_id: str | None = None
