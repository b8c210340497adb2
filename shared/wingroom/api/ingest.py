"""Writing notes and files."""

from typing import Annotated

from msgspec import Meta

from wingroom.api.base import Count, Hall, Importance, Label, Request, Result, Tags, WingReceipt
from wingroom.api.branches import Branch
from wingroom.api.conversations import Message, Outline
from wingroom.api.drawers import Related


class NoteRequest(Request, frozen=True):
    """A note to store. One that states a decision becomes a memory."""

    content: str
    """The text, which is stored as it is, less secrets and `<private>` passages."""
    wing: str
    """The wing, which is created if it is new."""
    room: str | None = None
    """The room. By default the wing's taxonomy keywords choose it."""
    source: str | None = None
    """The path or address that the note cites."""
    hall: Hall | None = None
    """What sort of statement it is. By default its wording decides."""
    importance: Importance | None = None
    """From 0 to 5. An important note ranks higher, and comes first at wake-up."""
    private: bool = False
    """Only the caller sees it."""
    dry_run: bool = False
    """Tell what would happen, and store nothing."""
    tags: Tags = []
    """Words that a search can filter by."""
    expires: str | None = None
    """When it goes stale: an ISO date or time, a span such as `7d`, or `never`."""
    key: str | None = None
    """It replaces the earlier note with this key, wing and privacy."""
    branch: Branch | None = None
    """The side branch that a decision holds on, until that is merged."""


class DuplicateWarning(Result, frozen=True):
    similar_drawer_id: str
    similarity: float
    preview: str


class NoteReceipt(WingReceipt, frozen=True):
    """Where a note was stored.

    `indexed` is false while the indexes catch up. Search finds the note either way.
    """

    drawer_id: str
    drawer_ids: list[str]
    indexed: bool
    wing: str
    room: str
    redacted: int
    dry_run: bool
    wing_created: bool = False
    duplicate_warning: DuplicateWarning | None = None
    proposal_ids: list[str] = []
    private_dropped: int = 0  # passages in `<private>` tags
    replaced: str | None = None  # the earlier note with its key
    related: list[Related] = []  # for a decision, up to three current memories on its subject


class Checkout(Request, frozen=True):
    """Where a clone stands."""

    commit: Label
    """The commit that is checked out."""
    on_default_branch: bool
    """Whether that is on the repository's default branch."""
    branch: Label | None = None
    """The name of the branch that is checked out."""
    contains: Label | None = None
    """Repeats the manifest's commit, if that is an ancestor of this one."""


class Root(Request, frozen=True):
    """A repository or folder that file paths are relative to."""

    location: Label
    """The repository's remote, else the folder."""
    clone: Label | None = None
    """Stands for one clone on one disk, by which it is known after its remote has changed."""
    checkout: Checkout | None = None
    """Where the clone stands. A team's files follow only the default branch."""


class Part(Request, frozen=True):
    """A stretch of a document that no drawer crosses."""

    text: str
    """Markdown. Its headings, and each table's first row, are the context of what follows."""
    place: str | None = None
    """How a hit cites it: `page 3`, `slide 2`, `sheet Rota`, `cell 4` or `time 00:12:05`."""
    heading: str = ""
    """Context that the text does not show."""
    speaker: str | None = None
    """Who said it."""


class Source(Request, frozen=True):
    """A file, with `text`; a document, with `parts`; or a conversation, with `messages`."""

    source_file: str
    """The path that hits cite. A file replaces the stored one of its path and root."""
    text: str | None = None
    """A file's whole text."""
    room: str | None = None
    """The room. By default the taxonomy and the folder choose it."""
    timestamp: str | None = None
    """An ISO date or time. Without it, a file has the date in its front matter or name."""
    commit: Label | None = None
    """The commit that the file is as of."""
    named: bool = False
    """Marks a file that the ignore rules would skip, so that later walks keep it."""
    messages: list[Message] | None = None
    """Messages to add to those that the conversation has."""
    session_id: Label | None = None
    """The agent's own id for the conversation."""
    harness: Label | None = None
    """The program that the conversation was held in, such as `claude`."""
    title: str | None = None
    """The conversation's title."""
    reader_version: Count = 0
    """A higher one than is stored starts the conversation afresh."""
    branch: Label | None = None
    """The git branch that the conversation was last on."""
    parent_session_id: Label | None = None
    """For a subagent's conversation, the id of the one that started it."""
    parts: list[Part] | None = None
    """A document's extracted text, in order."""
    fingerprint: Label | None = None
    """Any string that changes with the document. The manifest's digest derives from it."""
    dated: bool = False
    """The timestamp is the file's own or its last commit's, so no better one is asked for."""
    tags: Tags = []
    """A document's tags. Those of a text are read from its front matter."""


class SourcesRequest(Request, frozen=True):
    """Files, documents and conversations to store."""

    wing: str
    """The wing, which is created if it is new."""
    sources: Annotated[list[Source], Meta(max_length=10_000)]
    """What to store. One that has not changed is passed over."""
    root: Root | None = None
    """What their paths are relative to."""
    share: bool = False
    """Let the wing's readers see the conversations. They always see files."""
    dry_run: bool = False
    """Tell what would happen, and store nothing."""
    force: bool = False
    """Change a team's files from any branch or commit."""
    dates: Annotated[dict[str, str], Meta(max_length=10_000)] = {}
    """ISO times, by path, for the files that the manifest lists as `undated`."""


class SkippedUpload(Result, frozen=True):
    """An uploaded file, or a member of one, that gave no text."""

    path: str
    reason: str


class SourcesReceipt(WingReceipt, frozen=True):
    """A dry run has no job, and lists the drawers that it would add."""

    job_id: str | None
    stored: int
    unchanged: int
    redacted: int
    drawer_ids: list[str] = []
    wing_created: bool = False
    skipped: list[SkippedUpload] = []


class MessagesRequest(Request, frozen=True):
    """Conversations of which to learn what a wing lacks."""

    wing: str
    """The wing that they would go to."""
    conversations: Annotated[list[Outline], Meta(max_length=10_000)]
    """Each one's outline."""
    root: Root | None = None
    """The repository or folder that they belong to."""
    share: bool = False
    """Whether they would be shared with the wing."""


class ManifestRequest(Request, frozen=True):
    """A root whose stored files to list."""

    root: Root
    """The repository or folder."""
    fallback_wing: str
    """The wing to ask about if `wing` is not given and none owns the root."""
    wing: str | None = None
    """The wing to ask about. The default is the one that owns the root."""


class StoredFile(Result, frozen=True):
    """What the palace has of a file.

    `digest` is empty when the file has to be sent again, whatever it holds.
    """

    digest: str
    named: bool


class Manifest(Result, frozen=True):
    """The files that a wing holds from a root, by path, and the commit that they follow.

    `documents` are listed apart, or a client that cannot read them would retire them. A gateway
    that takes none leaves the field out. `undated` files bear only a modification time.
    """

    wing: str
    files: dict[str, StoredFile]
    follows_default_branch: bool = False
    commit: str | None = None
    documents: dict[str, StoredFile] | None = None
    undated: list[str] | None = None


class RetireRequest(Request, frozen=True):
    """Files that are gone from their root."""

    wing: str
    """The wing that holds them."""
    root: Root
    """The repository or folder."""
    paths: list[str]
    """Their paths, as the manifest lists them."""
    confirmed: bool = False
    """Retire them even if they are most of a large root."""
    dry_run: bool = False
    """Tell what would happen, and change nothing."""
    force: bool = False
    """Change a team's files from any branch or commit."""


class Retired(Result, frozen=True):
    job_id: str | None
    files: int
