"""What a memory rests on, and whether it is still there."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from wingroom.api.base import Label, Request
from wingroom.api.conversations import Line
from wingroom.api.ingest import Root

EvidenceKind = Literal["file", "commit", "test", "output", "statement"]
# `flagged`: a refactor touched it, and it has not been verified since.
EvidenceStatus = Literal[
    "unchecked", "verified", "changed", "moved", "flagged", "missing_file", "missing_symbol"
]
GONE: tuple[EvidenceStatus, ...] = ("missing_file", "missing_symbol")
Anchor = Annotated[str, Meta(max_length=4096, pattern=r"^[ -~]*$")]


class Link(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A file, with lines or a symbol in it; or, with no `path`, a commit."""

    path: Label | None = None
    """The file's path from its root."""
    line_start: Line | None = None
    """The first line, counted from 1."""
    line_end: Line | None = None
    """The last line."""
    symbol: Label | None = None
    """The name of a definition in the file."""
    commit: Label | None = None
    """The commit that is cited. For a file, the one that renames are followed from."""
    anchor: Anchor | None = None
    """Hashes of what stood there, never text. Without it, the first `verify` makes one."""


class Evidence(Link, frozen=True, kw_only=True, forbid_unknown_fields=False):
    """Something that a memory rests on, and what was last found of it."""

    id: Label
    """Its own id."""
    memory_id: Label
    """The id of the memory's drawer."""
    kind: EvidenceKind
    """What sort of evidence it is."""
    status: EvidenceStatus
    """What the last check found. `flagged` means that a refactor has touched it since."""
    root: Label | None = None
    """The repository or folder that its path is in."""
    text: str | None = None
    """A test's name, a command with the end of its output, or what someone said."""
    capture_id: Label | None = None
    """The capture that it came from."""
    detail: str | None = None
    """More about its status. For a statement, who said it, and how."""
    checked_at: Annotated[datetime, Meta(tz=True)] | None = None
    """When it was last checked."""

    @property
    def cited(self) -> str:
        """The evidence in one line, for people."""
        if self.kind == "file":
            return self._place_in_file()
        if self.kind == "commit":
            return f"commit {(self.commit or '')[:10]}"
        if self.kind == "statement":
            return f"said by {self.detail}"
        first_line = next(iter((self.text or "").splitlines()), "")
        return f"{self.kind} {first_line[:100]}"

    def _place_in_file(self) -> str:
        place = str(self.path)
        first, last = self.line_start or self.line_end, self.line_end
        if first:
            place += f":{first}"
        if last and last != first:
            place += f"-{last}"
        if self.symbol:
            place += f" ({self.symbol})"
        return place


class Finding(Request, frozen=True):
    """What a checkout says of one piece of evidence."""

    evidence_id: Label
    """The evidence's id."""
    status: EvidenceStatus
    """What was found."""
    link: Link
    """Where it stands now."""
    detail: Label | None = None
    """More about what was found, for people."""


class VerifyRequest(Request, frozen=True):
    """What a checkout says of a wing's evidence."""

    wing: str
    """The memories' wing."""
    root: Root
    """The repository or folder that was checked."""
    findings: Annotated[list[Finding], Meta(max_length=10_000)]
    """One for each piece of evidence that was checked."""
    force: bool = False
    """Mark the project's memories from any branch or commit."""
