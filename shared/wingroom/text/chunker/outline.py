"""What a chunker needs to know of a text's structure."""

from bisect import bisect_right
from dataclasses import dataclass, field

SECTION = 0  # the rank of a cut that is made even when the text would fit without it
NEVER = 1000  # the rank of a cut that is made only when nothing else helps
MAX_HEADING_CHARS = 200


@dataclass
class Outline:
    """The structure of a text, by which it is cut.

    `ranks[i]` says how good a cut before line `i` is: the lower, the better.
    """

    ranks: list[int]
    smallest_section: int  # in tokens; a smaller one is joined to the next
    labels: tuple[str, ...] = ()  # a title and tags, which stand over the whole text
    front_matter: int = 0  # in lines, which say as little as a heading does without its text
    parts_blocks: bool = False  # whether a block that must be cut starts a chunk of its own
    _starts: list[int] = field(default_factory=list)
    _trails: list[tuple[tuple[int, str], ...]] = field(default_factory=list)

    def enter(self, line: int, depth: int, name: str | None) -> None:
        """From `line` on, leave all that is at `depth` or deeper, and stand under `name`."""
        before = self._trails[-1] if self._trails else ()
        trail = tuple(entry for entry in before if entry[0] < depth)
        if name:
            trail = (*trail, (depth, name[:MAX_HEADING_CHARS]))
        if trail != before:
            self._starts.append(max(line, self._starts[-1]) if self._starts else line)
            self._trails.append(trail)

    def heading(self, line: int) -> str:
        index = bisect_right(self._starts, line)
        names = [name for _, name in self._trails[index - 1]] if index else []
        return "\n".join(dict.fromkeys([*self.labels, *names]))
