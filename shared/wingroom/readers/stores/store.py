"""What every other tool's store offers: its drawers in order, its rooms, and what was left."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from typing import Self

from msgspec import msgpack

from wingroom.api.taxonomy import TaxonomyEntry
from wingroom.api.transfer import TripleRecord, TunnelRecord
from wingroom.readers.stores.drawer import ForeignDrawer
from wingroom.readers.stores.snapshot import Snapshot, reading

Placed = tuple[ForeignDrawer, int | None]  # with its position in its source

_SORTING = """
    CREATE TEMP TABLE sorted (wing, kind, source_file, session_id, position, drawer);
    CREATE INDEX temp.in_order ON sorted (wing, kind, source_file, session_id, position);
"""


class Store(ABC):
    """Another tool's store, open for reading.

    `left` counts what is not taken. It and `warnings` are complete once `drawers` has ended.
    """

    tool: str

    def __init__(self, snapshot: Snapshot) -> None:
        self.left: Counter[str] = Counter()
        self.warnings: list[str] = []
        self._snapshot = snapshot
        self._sorted = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._snapshot.close()

    def drawers(self) -> Iterator[ForeignDrawer]:
        """Reads the drawers by wing, kind, source file and session, and then by position."""
        with reading(self._snapshot.file):
            if not self._sorted:
                self._sort()
            for row in self._snapshot.db.execute(
                "SELECT drawer FROM sorted"
                " ORDER BY wing, kind, source_file, session_id, position, rowid"
            ):
                yield msgpack.decode(row["drawer"], type=ForeignDrawer)

    def rooms(self) -> Iterator[TaxonomyEntry]:
        """The rooms that the tool keeps keywords for. A drawer may name a room that is not here."""
        return iter(())

    @abstractmethod
    def tunnels(self) -> list[TunnelRecord]:
        """The hand-made ones."""

    @abstractmethod
    def triples(self) -> Iterator[TripleRecord]:
        """Reads the triples, which name no wing."""

    def _sort(self) -> None:
        """Sorts the drawers.

        On disk, so memory stays flat, and damage shows before the first drawer is handed on.
        """
        db = self._snapshot.db
        db.executescript(_SORTING)
        for drawer, position in self._read():
            if not drawer.text.strip():
                self.left["empty drawers"] += 1
                continue
            source = (drawer.wing, drawer.kind, drawer.source_file, drawer.session_id)
            db.execute(
                "INSERT INTO sorted VALUES (?, ?, ?, ?, ?, ?)",
                (*source, position, msgpack.encode(drawer)),
            )
        self.left.update(+self._beside_drawers())
        self._sorted = True

    @staticmethod
    @abstractmethod
    def wrote(snapshot: Snapshot) -> bool:
        """Whether the database is this tool's."""

    @abstractmethod
    def _read(self) -> Iterator[Placed]:
        """The drawers in any order. Those at one position of a source keep the order given."""

    @abstractmethod
    def _beside_drawers(self) -> Counter[str]:
        """How much the store holds of everything else."""
