"""Reading, deleting and purging drawers."""

from datetime import datetime

from wingroom.api.base import Kind, Request, Result

GIT = "git"  # the harness of a commit, whose kind is `file` and which has no path
COMMIT = "commit"  # its form
SHORT_HASH = 10  # characters that cite a commit: enough for a million commits


_PAGE_UNITS = ("page", "slide", "sheet", "cell", "time")


class Placed(Result, frozen=True, kw_only=True):
    """Where a text stands in a document, which has no lines to cite.

    `place` reads like `slide 3`, `sheet Rota` or `section Refunds`. `page` is its number or name
    alone, if it is a page, slide, sheet, cell or time.
    """

    page: int | str | None = None
    place: str | None = None


def page_of(place: str | None) -> int | str | None:
    unit, _, value = (place or "").partition(" ")
    if unit not in _PAGE_UNITS:
        return None
    return int(value) if value.isdecimal() and unit != "sheet" else value


class Drawer(Placed, frozen=True):
    """A verbatim piece of a source, with its citation. What the source lacks is null."""

    drawer_id: str
    content: str
    wing: str
    room: str
    hall: str | None
    kind: Kind
    root: str | None
    source_file: str | None
    line_start: int | None
    line_end: int | None
    timestamp: datetime | None
    role: str | None
    speaker: str | None
    harness: str | None
    session_id: str | None
    commit: str | None
    author: str
    importance: int
    private: bool

    @property
    def is_commit(self) -> bool:
        """A commit's drawer holds its message. Its `speaker` is the commit's author."""
        return self.kind == "file" and self.harness == GIT

    @property
    def is_dated(self) -> bool:
        """Whether its time says when it was said. A file's is only that of its last change."""
        return self.kind != "file" or self.hall == "decisions" or self.is_commit

    @property
    def citation(self) -> str:
        """Its citation: `path:first-last`, which editors can open; a place; or a commit."""
        if self.is_commit:
            return f"commit {(self.commit or '')[:SHORT_HASH]}"
        if self.place:
            return f"{self.source_file}, {self.place}"
        first, last = self.line_start, self.line_end
        source = self.source_file or self.kind
        if first is None:
            return source
        if first == last:
            return f"{source}:{first}"
        return f"{source}:{first}-{last}"


class Related(Result, frozen=True):
    """A memory that is shown beside another statement, since it is on the same subject."""

    drawer_id: str
    content: str
    timestamp: datetime | None


class DrawerInContext(Drawer, frozen=True):
    """A drawer with its neighbours and its marks.

    `later` holds up to two later memories on its subject, any of which may overrule it.
    """

    before: list[Drawer]
    after: list[Drawer]
    stale: str | None = None
    replaced_by: str | None = None
    proposal_id: str | None = None
    confidence: float | None = None
    tags: list[str] = []
    expires_at: datetime | None = None
    later: list[Related] = []
    branch: str | None = None


class DrawerPage(Result, frozen=True):
    """A page of drawers. `next_cursor` asks for the following page, and is null on the last one."""

    drawers: list[Drawer]
    total: int
    next_cursor: str | None


class Deleted(Result, frozen=True):
    """What a deletion took.

    `drawer_ids` are all that went: a note goes whole, however many drawers it has.
    """

    drawer_id: str
    deleted: bool
    message: str
    drawer: Drawer
    drawer_ids: list[str] = []


class DeletedDrawer(Result, frozen=True):
    """A drawer that is deleted, and not yet purged.

    `removal_id` is set if it was forgotten with others, and restores them all.
    """

    drawer_id: str
    content: str
    wing: str
    room: str
    deleted_at: datetime | None
    deleted_by: str | None = None
    removal_id: str | None = None
    source_file: str | None = None


class Restored(Result, frozen=True):
    """What undoing a deletion brought back.

    `content` is the text of a drawer that its source no longer has a place for.
    """

    drawer_id: str
    restored: bool
    message: str
    job_id: str | None = None
    content: str | None = None
    drawer_ids: list[str] = []


class PurgeRequest(Request, frozen=True):
    """Which deleted drawers to purge. Without any field, all that the caller may."""

    before: str | None = None
    """Only what was deleted before this ISO date or time."""
    wing: str | None = None
    """Only this wing."""
    id: str | None = None
    """Only this removal, or this deleted drawer."""


class Purged(Result, frozen=True):
    """The indexes are clean of the purged text once the job is done.

    `wings` are the removed wings that go with it.
    `left` counts the shared drawers of the removal that was named, if those need an admin.
    `wings_left` hold other people's private drawers, and so need a palace admin.
    """

    purged: int
    job_id: str | None
    wings: list[str] = []
    left: int = 0
    wings_left: list[str] = []
