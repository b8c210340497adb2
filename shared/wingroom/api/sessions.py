"""Past conversations with agents, each digested by quoting it."""

from datetime import datetime

from wingroom.api.base import Result

USUAL_SESSIONS = 10
MOST_SESSIONS = 200


class Quoted(Result, frozen=True):
    """Someone's own words, and the drawer that holds them. A long text ends in an ellipsis."""

    text: str
    drawer_id: str
    timestamp: datetime | None
    role: str | None


class OpenStep(Quoted, frozen=True):
    """Work that a session left. `later` are words of a later one that may have finished it."""

    later: Quoted | None = None


class SessionCommit(Quoted, frozen=True):
    """A commit that was made in a conversation.

    `text` is the commit's subject. `commit` is null if the transcript lacks its hash.
    """

    commit: str | None = None


class Said(Quoted, frozen=True):
    """What a person laid down: a `rule`, a `decision`, a `correction`, or an `answer`."""

    kind: str
    question: str | None = None  # that an answer is to


class Session(Result, frozen=True):
    """A conversation, with its subagents' files and commits.

    `id` is the agent's own, if it gave one. `last_asked` is null if only one thing was asked. A
    session is `interrupted` if it stops before the agent's answer, and `closing` is then the last
    that the agent said on the way. The texts of `files` are their paths.
    """

    id: str
    agent: str | None
    wing: str
    branch: str | None
    author: str
    private: bool
    source_file: str | None
    started_at: datetime | None
    ended_at: datetime | None
    messages: int
    subagents: int
    first_asked: Quoted | None
    last_asked: Quoted | None
    closing: Quoted | None
    interrupted: bool
    open_steps: list[OpenStep]
    files: list[Quoted]
    commits: list[SessionCommit]
