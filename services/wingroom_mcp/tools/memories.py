"""`remember`, `supersede` and `resume`."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from wingroom.api.base import Hall, Importance, Request, Tags
from wingroom.api.drawers import Related
from wingroom.api.memories import Facts, Remembered, RememberRequest
from wingroom.client.wings import tree_of_wing
from wingroom.errors import BadInputError
from wingroom_mcp.projects import NO_WING, own_wing, wing_to_write
from wingroom_mcp.related import in_brief, request_to_judge
from wingroom_mcp.tool import Brief, Caller, tool

RESUME_LINES = 10


class RememberArguments(Request, frozen=True):
    content: str
    wing: str | None = None
    room: str | None = None
    hall: Hall | None = None
    importance: Importance | None = None
    evidence: Annotated[
        list[str], Meta(max_length=200, description="PATH, PATH:10-20, PATH#symbol or commit:SHA")
    ] = []
    supersedes: Annotated[str, Meta(description="The drawer id that it replaces.")] | None = None
    private: bool = False
    triples: Annotated[Facts, Meta(description="[subject, predicate, object] each")] = []
    tags: Tags = []
    expires: Annotated[str, Meta(description="A date, or a span such as 7d.")] | None = None
    everywhere: Annotated[bool, Meta(description="Not only on this git branch.")] = False


class Conflict(Brief, frozen=True):
    proposal_id: str
    reason: str
    old_drawer_id: str
    old_content: str


class Kept(Brief, frozen=True):
    """The memory that holds a statement.

    If `merged`, it was known already, and that memory gained the evidence.
    """

    drawer_id: str
    wing: str
    hall: str | None
    confidence: float
    merged: bool = False
    stale: str | None = None
    redacted: int = 0
    proposals: list[Conflict] = []
    private_dropped: int = 0
    related: list[Related] = []
    note: str | None = None
    branch: str | None = None
    wing_created: bool = False
    wing_warning: str | None = None


class SupersedeArguments(Request, frozen=True):
    old_id: str
    new_id: str


class Proposed(Brief, frozen=True):
    proposal_id: str
    state: str


class ResumeArguments(Request, frozen=True):
    wing: str | None = None


class Resumed(Brief, frozen=True):
    wing: str
    text: str
    open_steps: list[str]
    proposal_ids: list[str]
    stale_drawer_ids: list[str]


@tool("adds")
def remember(caller: Caller, asked: RememberArguments) -> Kept:
    """Save a decision, convention or finding as a memory, with the files or commits that show
    it. If it conflicts with a memory, or you name one that it supersedes, a proposal waits for a
    person's review: tell the user."""
    with wing_to_write(caller, asked.wing, private=asked.private) as wing:
        done = _store(caller, asked, wing)
    memory = done.memory
    judged = {asked.supersedes, *(proposal.old.drawer_id for proposal in done.proposals)}
    related = [each for each in done.related if each.drawer_id not in judged]
    return Kept(
        memory.drawer_id,
        memory.wing,
        memory.hall,
        memory.confidence,
        done.merged,
        memory.stale,
        done.redacted,
        [Conflict(p.id, p.reason, p.old.drawer_id, p.old.content) for p in done.proposals],
        done.private_dropped,
        in_brief(related),
        request_to_judge(memory.drawer_id, related),
        branch=memory.branch,
        wing_created=done.wing_created,
        wing_warning=done.wing_warning,
    )


def _store(caller: Caller, asked: RememberArguments, wing: str) -> Remembered:
    # Slow to import, so not before the tools are listed.
    from wingroom.client.curating import remember_at
    from wingroom.readers.evidence import parse_link

    request = RememberRequest(
        asked.content,
        wing,
        asked.room,
        asked.hall,
        asked.importance,
        asked.private,
        asked.supersedes,
        triples=asked.triples,
        tags=asked.tags,
        expires=asked.expires,
    )
    if caller.over_stdio:
        return remember_at(
            caller.client, Path.cwd(), request, asked.evidence, everywhere=asked.everywhere
        )
    # This machine's files are not the caller's, so the first `verify` anchors them.
    links = list(map(parse_link, asked.evidence))
    return caller.client.remember(replace(request, evidence=links))


@tool("adds")
def supersede(caller: Caller, asked: SupersedeArguments) -> Proposed:
    """Propose that a saved memory replace an older one. A person reviews it: tell the user."""
    proposal = caller.client.create_proposal(asked.old_id, asked.new_id)
    return Proposed(proposal.id, proposal.state)


@tool("reads")
def resume(caller: Caller, asked: ResumeArguments) -> Resumed:
    """What happened in a project since the user's last checkpoint: open steps, commits, new and
    changed memories, waiting proposals and stale evidence. For picking work up again."""
    from wingroom.client.resuming import briefing, resume_at  # slow to import

    wing = asked.wing or own_wing(caller)
    if wing is None:
        raise BadInputError(NO_WING)
    tree = tree_of_wing(caller.client, wing, Path.cwd()) if caller.over_stdio else None
    found = resume_at(caller.client, wing, tree)
    return Resumed(
        found.wing,
        briefing(found, RESUME_LINES) or "Nothing new.",
        found.open_steps,
        [proposal.id for proposal in found.proposals],
        [memory.drawer_id for memory in found.stale],
    )
