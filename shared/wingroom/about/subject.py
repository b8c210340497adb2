"""The subject: the one thing in one wing that a target was taken for."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["file", "folder", "symbol", "commit", "reference"]


@dataclass(frozen=True)
class Subject:
    """What `about` is asked about.

    `key` is a path, a whole hash or a reference. A symbol has its file's path.

    The folder with the empty path is the whole project.
    """

    kind: Kind
    wing_id: str
    key: str
    symbol: str | None = None
    lines: tuple[int, int] | None = None

    @property
    def name(self) -> str:
        """Writes it as a target that means nothing else."""
        if self.kind == "folder":
            return f"{self.key or '.'}/"
        if self.symbol:
            return f"{self.key}#{self.symbol}"
        if self.lines:
            return f"{self.key}:{self.lines[0]}-{self.lines[1]}"
        return self.key

    @property
    def has_path(self) -> bool:
        return self.kind in ("file", "folder", "symbol")

    def covers(self, path: str) -> bool:
        """Tells whether a file is the subject, holds it, or lies in it."""
        if self.kind == "folder":
            return not self.key or path.startswith(f"{self.key}/")
        return self.has_path and path == self.key
