"""What answers questions about triples. Writes go to the ledger, and never through here."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Protocol

from wingroom.access.scope import Scope
from wingroom.ledger.triples import TripleRow


@dataclass(frozen=True)
class View:
    """The triples in a scope that hold `as_of` a time, as they were `known_at` another.

    With no `as_of`, it does not matter when they held. With no `known_at`, they are the latest.
    """

    scope: Scope
    as_of: datetime | None = None
    known_at: datetime | None = None


@dataclass(frozen=True)
class Pattern:
    """Made of keys. None matches anything."""

    subjects: Collection[str] | None = None
    predicate: str | None = None
    objects: Collection[str] | None = None


class Counts(NamedTuple):
    total: int
    active: int
    expired: int
    entities: int


class Graph(Protocol):
    """The store that answers questions about triples. Any call may raise `UnavailableError`."""

    def start(self) -> None:
        """Follow the ledger from now on, whether or not anyone asks anything."""

    def catch_up(self) -> None:
        """Once this returns, answers show all that the ledger had committed when it was called."""

    def find(self, view: View, pattern: Pattern, most: int) -> list[TripleRow]:
        """The last to start come first, and of those the last to be written."""

    def count(self, scope: Scope, now: datetime) -> Counts: ...

    def predicates(self, view: View, most: int) -> list[tuple[str, int]]:
        """The most used first, and then the oldest. Each is spelled as it first was in the view."""

    def entities(self, view: View, containing: str, most: int) -> list[tuple[str, int]]:
        """Those whose key has `containing` in it, ordered and spelled as predicates are."""

    def close(self) -> None: ...
