"""Removing many things at once: forgetting, and removing a user or a room."""

from datetime import datetime
from typing import Literal

from wingroom.api.access import Grant
from wingroom.api.base import Label, Request, Result

FORGET_PREFIX = "forget_"  # starts the id that `restore` and `purge` take

KINDS = ("file", "conversation", "commit", "note", "memory")  # of the sources to forget

RemovalState = Literal["deleted", "restored", "purged"]


class ForgetRequest(Request, frozen=True):
    """What to forget. A drawer must pass every filter that is given."""

    wing: str
    """The wing to forget it in."""
    path: Label | None = None
    """Only files that match these patterns, as in .gitignore."""
    session: Label | None = None
    """Only the conversation with this id, and its subagents."""
    author: Label | None = None
    """Only what these people said, committed or stored."""
    tag: Label | None = None
    """Only notes, memories and docs with one of these tags."""
    before: Label | None = None
    """Only what is dated before this ISO date or time."""
    confirmed: bool = False
    """Delete what matches. Without this the answer only shows it."""
    idempotency_key: Label | None = None
    """Sending the same key again deletes no more, and answers with the same id."""
    kind: Label | None = None
    """Only these of `file`, `conversation`, `commit`, `note` and `memory`."""


class MatchedSource(Result, frozen=True):
    """A file, conversation, commit, note or memory, with the first of its drawers that match."""

    kind: str
    name: str
    drawers: int
    private: bool
    drawer_id: str
    excerpt: str


class Forgotten(Result, frozen=True):
    """What matches. `id` is null unless it was deleted, which is complete when the job is.

    `kinds` counts the matching sources, and `sources` lists the largest of them. `beyond_role`
    counts the shared drawers that match and stay, since the caller may only read them.
    """

    id: str | None
    wing: str
    drawers: int
    private: int
    captures: int
    triples: int
    kinds: dict[str, int] = {}
    sources: list[MatchedSource] = []
    beyond_role: int = 0
    job_id: str | None = None


class Forgetting(Result, frozen=True):
    """One forgetting, or the removal of `user`, as far as the caller may know of it."""

    id: str
    state: RemovalState
    wing: str | None
    user: str | None
    filters: dict[str, str]
    author: str
    at: datetime
    drawers: int
    captures: int
    triples: int
    job_id: str


class UserRemovalRequest(Request, frozen=True):
    """A user to remove."""

    name: str
    """The user's name."""
    dry_run: bool = False
    """Tell what would happen, and change nothing."""


class UserRemoved(Result, frozen=True):
    """What went with a user.

    `drawers` counts their private ones. `unadministered` are wings that had no other admin.
    """

    id: str | None
    user: str
    tokens: int
    roles: list[Grant]
    drawers: int
    unadministered: list[str]
    job_id: str | None = None


class RoomRemovalRequest(Request, frozen=True):
    """A room to remove."""

    wing: str
    """The room's wing."""
    room: str
    """The room's name."""
    dry_run: bool = False
    """Tell what would happen, and change nothing."""


class RoomRemoved(Result, frozen=True):
    """What removing a room does.

    `moves` counts drawers by their new room. The other rules leave `staying` where they are.
    """

    dry_run: bool
    wing: str
    room: str
    keywords: list[str]
    moves: dict[str, int]
    staying: int
    job_id: str | None = None
