"""Handoffs: short notes from one agent to its partner, in one repository."""

from datetime import datetime
from typing import TYPE_CHECKING, Literal

from wingroom.api.base import Label, Request, Result
from wingroom.coding_agents.registry import PARTNERS

# The name of an agent that takes handoffs. A type checker cannot read the names from the entries.
if TYPE_CHECKING:
    Agent = str
else:
    Agent = Literal[*PARTNERS]


class Push(Request, frozen=True):
    """A note for another agent."""

    repository: Label
    """The location of the root that both agents work in."""
    sender: Agent
    """The agent that writes."""
    target: Agent
    """The agent that is to read it."""
    content: str
    """The note."""
    id: Label | None = None
    """A push that repeats the id of one that still waits adds nothing."""


class Pushed(Result, frozen=True):
    """The receipt for a handoff.

    `inbox_path` names the inbox, and `inbox_size_after` is in bytes.
    """

    target_tool: Agent
    inbox_path: str
    pushed_at: datetime
    inbox_size_after: int


class Drain(Request, frozen=True):
    """An inbox to empty."""

    repository: Label
    """The location of the root that the agent works in."""
    target: Agent
    """The agent whose inbox it is."""


class Handoff(Result, frozen=True):
    sender: Agent
    content: str
    pushed_at: datetime


class Inbox(Result, frozen=True):
    target: Agent
    inbox_path: str
    size_bytes: int
    messages: list[Handoff]
