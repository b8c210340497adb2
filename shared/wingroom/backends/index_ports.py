"""What the core asks of an index. `tests/contract` holds each implementation to it.

An index raises `IndexLostError` when it does not exist or is damaged, and `UnavailableError`
when it cannot be reached. It never creates itself: that would hide a loss.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple, Protocol

from wingroom.access.scope import Facet, Scope
from wingroom.embedding.encoder import Vectors
from wingroom.ledger.generations import NAME, Generation


class Entry(NamedTuple):
    """What an index knows of a drawer, besides its terms or vector."""

    key: int
    facets: Mapping[Facet, str]
    timestamp: datetime | None


class Scored(NamedTuple):
    key: int
    score: float


class StoredIndex(NamedTuple):
    """An index that was found in a store, known only by its generation's name."""

    name: str


def stored_among(names: Iterable[str], prefix: str = "", suffix: str = "") -> list[StoredIndex]:
    """Picks out the generations' indexes from the names of all that a store holds."""
    found = []
    for name in sorted(names):
        inner = name.removeprefix(prefix).removesuffix(suffix)
        if name == prefix + inner + suffix and NAME.fullmatch(inner):
            found.append(StoredIndex(inner))
    return found


def token(value: str) -> str:
    """A facet's value as an engine gets it. A shared drawer's empty owner must be a term too."""
    return f"={value}"


class KeywordIndex(Protocol):
    def create(self, generation: Generation) -> None:
        """Make the generation's index, unless it exists."""

    def write(
        self,
        generation: Generation,
        entries: Sequence[tuple[Entry, Sequence[str]]],
        removed: Collection[int],
    ) -> None:
        """Add or replace entries, and remove keys. The next search sees the result."""

    def search(
        self, generation: Generation, terms: Sequence[str], scope: Scope, most: int
    ) -> list[Scored]:
        """The entries that hold any of the terms, by falling BM25 score."""

    def frequencies(self, generation: Generation, terms: Sequence[str]) -> dict[str, int]:
        """How many entries hold each term. Removed ones may still be counted."""

    def count(self, generation: Generation) -> int: ...

    def keys(self, generation: Generation) -> list[int]:
        """Lists every entry's key. This reads the whole index, and finds what damage it can."""

    def stored(self) -> list[StoredIndex]:
        """List the index of every generation in the store, whichever palace made it."""

    def was_filled_from(self, index: StoredIndex, witnesses: Sequence[Entry]) -> bool:
        """Tell whether the index came from the ledger that the witnesses are from.

        A store that palaces can share looks for one of them, with the same key, facets and time.
        """

    def drop(self, generation: Generation | StoredIndex) -> None:
        """Remove the generation's index, if it exists."""

    def close(self) -> None: ...


class VectorIndex(Protocol):
    """Every method but `drop` takes only a generation that is pinned to a model."""

    def create(self, generation: Generation) -> None: ...

    def write(
        self,
        generation: Generation,
        entries: Sequence[tuple[Entry, Vectors]],
        removed: Collection[int],
    ) -> None: ...

    def search(
        self, generation: Generation, vector: Vectors, scope: Scope, most: int
    ) -> list[Scored]:
        """The nearest entries, by falling cosine."""

    def count(self, generation: Generation) -> int:
        """About how many entries it holds. Cheap enough for a probe; `keys` is exact."""

    def keys(self, generation: Generation) -> list[int]: ...

    def stored(self) -> list[StoredIndex]: ...

    def was_filled_from(self, index: StoredIndex, witnesses: Sequence[Entry]) -> bool: ...

    def drop(self, generation: Generation | StoredIndex) -> None: ...

    def close(self) -> None: ...
