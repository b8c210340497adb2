"""What is known about a file, a folder, a symbol, a commit or an issue."""

from datetime import datetime

from wingroom.api.base import Result
from wingroom.api.drawers import Related

USUAL_COMMITS = 10
MOST_GIVEN_COMMITS = 150  # their short hashes must fit in an address


class CitingMemory(Result, frozen=True, omit_defaults=True):
    """A memory that has not been replaced. `content` may be only its start."""

    drawer_id: str
    content: str
    timestamp: datetime | None
    stale: str | None = None
    branch: str | None = None
    later: list[Related] = []


class PastCommit(Result, frozen=True, omit_defaults=True):
    """The drawer holds the whole message. `branch` is set until the default branch has it."""

    commit: str
    author: str
    timestamp: datetime
    subject: str
    drawer_id: str
    branch: str | None = None


class Author(Result, frozen=True):
    name: str
    commits: int
    last: datetime


class Companion(Result, frozen=True):
    """A file, by today's name, and in how many of the target's commits it changed."""

    path: str
    commits: int


class EditingSession(Result, frozen=True):
    """A conversation in which the subject was edited.

    `asked` is what the user had last said, and the drawer holds the edit.
    """

    session_id: str | None
    harness: str | None
    timestamp: datetime | None
    asked: str | None
    drawer_id: str


class Meaning(Result, frozen=True):
    """Another target to ask for, and the wing to ask in."""

    target: str
    wing: str | None


class About(Result, frozen=True):
    """What is known of one part of a project.

    `kind` is `file`, `folder`, `symbol`, `commit`, `reference` or `unknown`; an open string.

    `name` is what the target was taken for, and `others` are what else it could have meant.
    `commit_count` counts all its commits, of which `commits` are the newest. `note` says what a
    reader could otherwise get wrong, such as that the file is gone.
    """

    target: str
    kind: str
    wing: str | None = None
    name: str | None = None
    others: list[Meaning] = []
    note: str | None = None
    memories: list[CitingMemory] = []
    commit_count: int = 0
    commits: list[PastCommit] = []
    first_commit: PastCommit | None = None
    authors: list[Author] = []
    changes_with: list[Companion] = []
    sessions: list[EditingSession] = []
