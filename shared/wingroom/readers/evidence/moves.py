"""Looking for the file or the symbol that is no longer where its evidence says."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from wingroom.readers.evidence.anchors import ALIKE, Anchor, Document, Sketch, mark
from wingroom.readers.evidence.cited_symbols import cited
from wingroom.readers.evidence.disk import Disk, UnreadableError
from wingroom.readers.evidence.git_changes import Trail
from wingroom.readers.evidence.new_anchors import MAX_PATH_CHARS

FEWEST_LINES = 4  # a shorter text is too like any other to be followed through an edit
_EMPTY = Document("", b"").whole.digest


class Lost(NamedTuple):
    path: str
    commit: str | None
    symbol: str | None
    anchor: Anchor | None


class Tracer:
    """Finds where a cited file or symbol has moved.

    Only files written since are suspected, so that an old copy never passes for a move.
    """

    def __init__(self, disk: Disk, head: str | None, lost: Sequence[Lost]) -> None:
        self._disk = disk
        self._lost = lost
        self.trail = Trail(disk.tree, head, (each.commit for each in lost))

    def file(self, lost: Lost) -> Document | None:
        """Where git says that it went; else a new file that is the same, or much like it."""
        for path in reversed(self.trail.renamed(lost.path, lost.commit)):
            if self._disk.is_left_out(path):
                raise UnreadableError(f"went to {path[:300]}, which this checkout leaves out")
            if len(path) <= MAX_PATH_CHARS and (document := self._disk.read(path)):
                return document
        if lost.anchor is None:
            return None
        sketch = lost.anchor.file

        def is_new(path: str) -> bool:
            return path in self._untracked or self.trail.was_created(path, lost.commit)

        def likeness(document: Document) -> float:
            is_namesake = PurePosixPath(document.path).name == PurePosixPath(lost.path).name
            if sketch.digest == _EMPTY and not is_namesake:
                return 0
            return _likeness(sketch, document.whole, document.marks())

        return self._best(lost, sketch, is_new, likeness)

    def symbol(self, lost: Lost) -> Document | None:
        """Another file that now defines it, the same or much the same."""
        if not (lost.symbol and lost.anchor and lost.anchor.symbol):
            return None
        name, anchor, sketch = lost.symbol, lost.anchor, lost.anchor.symbol

        def is_written(path: str) -> bool:
            return path in self._uncommitted or self.trail.was_written(path, lost.commit)

        def likeness(document: Document) -> float:
            spans = [(s.start, s.end) for s in cited(document, name, anchor, loosely=True)]
            scores = (_likeness(sketch, document.sketch(s), document.marks(s)) for s in spans)
            return max(scores, default=0)

        return self._best(lost, sketch, is_written, likeness)

    def _best(
        self,
        lost: Lost,
        sketch: Sketch,
        is_suspect: Callable[[str], bool],
        likeness: Callable[[Document], float],
    ) -> Document | None:
        shared = Counter(path for each in sketch.sample for path in self._holders.get(each, ()))
        likely = [path for path, count in shared.items() if count >= ALIKE * len(sketch.sample)]
        likely += self._holders.get(sketch.digest, ())
        paths = [*self._origin(lost), *filter(is_suspect, likely)]
        own = PurePosixPath(lost.path)
        ranked = (
            (likeness(document), PurePosixPath(document.path).name == own.name, document)
            for document in self._documents(dict.fromkeys(paths))
            if document.path != lost.path
        )
        best = max(ranked, key=lambda entry: entry[:2], default=None)
        return best[2] if best and best[0] >= ALIKE else None

    def _origin(self, lost: Lost) -> list[str]:
        """Where it was anchored, in case a move has been undone."""
        origin = self._by_mark.get(lost.anchor.origin) if lost.anchor else None
        return [origin] if origin else []

    @cached_property
    def _by_mark(self) -> dict[int, str]:
        return {mark(path): path for path in self._disk.tracked}

    @cached_property
    def _untracked(self) -> set[str]:
        return set(self._disk.untracked)

    @cached_property
    def _uncommitted(self) -> set[str]:
        return self._untracked.union(self._disk.edited)

    @cached_property
    def _holders(self) -> dict[int | str, list[str]]:
        """The suspects that hold each sampled line, or have each digest. Each is read once."""
        anchors = [each.anchor for each in self._lost if each.anchor]
        sketches = [sketch for a in anchors for sketch in (a.file, a.symbol) if sketch]
        wanted = frozenset(each for sketch in sketches for each in sketch.sample)
        holders: dict[int | str, list[str]] = defaultdict(list)
        for document in self._documents(sorted(self._uncommitted.union(self.trail.written))):
            keys: list[int | str] = [document.whole.digest, *(wanted & document.marks())]
            for key in keys:
                holders[key].append(document.path)
        return holders

    def _documents(self, paths: Iterable[str]) -> Iterator[Document]:
        for path in paths:
            with suppress(UnreadableError):
                if len(path) <= MAX_PATH_CHARS and (document := self._disk.read(path)):
                    yield document


def _likeness(old: Sketch, new: Sketch, marks: frozenset[int]) -> float:
    if old.digest == new.digest:
        return 2
    return old.likeness(marks) if old.size >= FEWEST_LINES else 0
