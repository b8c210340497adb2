"""What a tool is, and what it knows of its caller."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import getdoc
from typing import Any, Literal, TypeVar, get_type_hints

from msgspec import Struct

from wingroom.client import Client
from wingroom.errors import BadInputError

Effect = Literal["reads", "adds", "destroys"]
_T = TypeVar("_T")


class Brief(Struct, frozen=True, omit_defaults=True):
    """A result that leaves out what is unset, to spare the agent's context."""


@dataclass(frozen=True)
class Caller:
    """The agent that calls a tool.

    `name` is the one that the MCP client gives itself. `client` acts with its rights.
    """

    client: Client
    name: str | None
    over_stdio: bool
    on_this_machine: bool


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    effect: Effect
    takes: type[Struct]
    returns: type[Struct]
    run: Callable[[Caller, Any], Struct]


def tool(effect: Effect) -> Callable[[Callable[[Caller, Any], Struct]], Tool]:
    """Makes a tool of a function.

    The function's name, docstring and types are what agents are shown.
    """

    def describe(run: Callable[[Caller, Any], Struct]) -> Tool:
        hints = get_type_hints(run)
        description = " ".join((getdoc(run) or "").split())
        return Tool(run.__name__, description, effect, hints["asked"], hints["return"], run)

    return describe


def needed(value: _T | None, name: str, action: str) -> _T:
    """An argument that only some of a tool's actions require."""
    if value is None:
        raise BadInputError(f"the action {action} needs `{name}`; call again with it")
    return value
