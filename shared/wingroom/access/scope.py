"""A scope: which drawers a call may and wants to see, in a form that every store can apply."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, Self, get_args

from wingroom.access.viewer import Role, Viewer
from wingroom.times import EARLIEST, LATEST, to_micros

Facet = Literal["wing_id", "owner", "room", "hall", "kind", "form", "role", "harness", "source_key"]
FACETS: tuple[Facet, ...] = get_args(Facet)


@dataclass(frozen=True)
class Scope:
    """A drawer is inside if each facet named has one of its values, and its time is in range.

    `drawer_keys` leaves only those drawers, for a filter on something that no index holds.
    `without_form` leaves out one form. Code has none, so no list of the others could.
    `standing` is the viewer's: it leaves nothing out, and tells which memories hold for them.
    """

    any_of: Mapping[Facet, frozenset[str]]
    since: datetime | None = None
    until: datetime | None = None
    drawer_keys: frozenset[int] | None = None
    standing: frozenset[str] = frozenset()
    without_form: str | None = None

    @classmethod
    def of(cls, viewer: Viewer, role: Role = Role.READER) -> Self:
        own = cls({"owner": viewer.owners}, standing=viewer.standing)
        return own.narrow("wing_id", viewer.wings(role))

    @classmethod
    def exactly(cls, wing_id: str, owner: str) -> Self:
        return cls({"wing_id": frozenset([wing_id]), "owner": frozenset([owner])})

    def narrow(self, facet: Facet, values: Iterable[str] | None) -> Self:
        """Keeps only these values of a facet.

        A scope can only shrink, and None leaves it as it is.
        """
        if values is None:
            return self
        wanted = frozenset(values)
        return replace(self, any_of={**self.any_of, facet: wanted & self.any_of.get(facet, wanted)})

    def between(self, since: datetime, until: datetime) -> Self:
        """Narrows the range of times."""
        return replace(
            self, since=max(since, self.since or since), until=min(until, self.until or until)
        )

    @property
    def access(self) -> Self:
        """The scope of its wings and owners alone, for tables that have no other facet."""
        return type(self)({f: v for f, v in self.any_of.items() if f in ("wing_id", "owner")})

    @property
    def wings(self) -> Self:
        """The scope of its wings alone, for tables whose rows are all shared."""
        return type(self)({f: v for f, v in self.any_of.items() if f == "wing_id"})

    @property
    def micros(self) -> tuple[int, int] | None:
        """The half-open range of times, as the indexes hold them; None if time does not matter."""
        if not (self.since or self.until):
            return None
        since, until = self.since or EARLIEST, self.until or LATEST
        return to_micros(since), to_micros(until)

    @property
    def is_empty(self) -> bool:
        if self.since and self.until and self.until <= self.since:
            return True
        if self.any_of.get("form") == frozenset([self.without_form]):
            return True
        return self.drawer_keys == frozenset() or not all(self.any_of.values())
