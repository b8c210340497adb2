"""`about`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import click

from wingroom.api.about import (
    USUAL_COMMITS,
    About,
    Author,
    CitingMemory,
    Companion,
    EditingSession,
    Meaning,
    PastCommit,
)
from wingroom.client import Client
from wingroom.client.about import about_at
from wingroom_cli.options import PAGE_SIZE, wing_option, with_client
from wingroom_cli.output import QUOTE_INDENT, show, show_one
from wingroom_cli.wings import wing_to_read

_T = TypeVar("_T")


@click.command()
@click.argument("target")
@wing_option
@click.option(
    "--limit",
    type=PAGE_SIZE,
    default=USUAL_COMMITS,
    show_default=True,
    help="How many commits. The other lists get half as many.",
)
@with_client
def about(client: Client, target: str, wing: str | None, limit: int, as_json: bool) -> None:
    """Tell of a file, folder, symbol, commit or '#123': its memories, history and sessions."""
    found = about_at(client, Path.cwd(), target, wing_to_read(client, wing), limit)
    show_one(found, _show_about, as_json)


def _show_about(found: About) -> None:
    if found.name:
        show((found.name, "bold"), (f"  {found.kind} in {found.wing}", "dim"))
    if found.note:
        show((found.note, "yellow"))
    if found.others:
        others = ", ".join(_as_typed(other, found.wing) for other in found.others)
        show((f"Or did you mean {others}?", "dim"))
    commits = list(found.commits)
    title = "Commits"
    if found.first_commit:
        commits.append(found.first_commit)
        title = f"Commits: the last {len(found.commits)} of {found.commit_count}, and the first"
    is_work = found.kind in ("commit", "reference")
    _show_section("Memories", found.memories, _show_memory)
    _show_section(title, commits, _show_commit)
    _show_section("Who knows it", found.authors, _show_author)
    _show_section("Files" if is_work else "Changes with", found.changes_with, _show_companion)
    _show_section("Sessions", found.sessions, _show_session)


def _as_typed(meaning: Meaning, wing: str | None) -> str:
    if meaning.wing == wing:
        return meaning.target
    return f"{meaning.target} --wing {meaning.wing}"


def _show_section(title: str, items: Sequence[_T], show_item: Callable[[_T], None]) -> None:
    if items:
        show()
        show((title, "bold"))
    for item in items:
        show_item(item)


def _show_memory(memory: CitingMemory) -> None:
    show(QUOTE_INDENT, (f"{memory.timestamp:%Y-%m-%d}  {memory.drawer_id}", "dim"))
    if memory.stale:
        show(QUOTE_INDENT, (f"STALE: {memory.stale}", "yellow"))
    if memory.branch:
        show(QUOTE_INDENT, (f"Only on the branch {memory.branch}", "yellow"))
    show(QUOTE_INDENT * 2, memory.content)
    for later in memory.later:
        show(QUOTE_INDENT, (f"Later, on {later.timestamp:%Y-%m-%d}: {later.content}", "yellow"))


def _show_commit(commit: PastCommit) -> None:
    branch = f" (on {commit.branch})" if commit.branch else ""
    show(
        QUOTE_INDENT,
        (commit.commit[:10], "cyan"),
        (f"  {commit.timestamp:%Y-%m-%d}  {commit.author}{branch}  ", "dim"),
        commit.subject,
    )


def _show_author(author: Author) -> None:
    last = f"  last on {author.last:%Y-%m-%d}"
    show(QUOTE_INDENT, f"{author.commits:>4}  {author.name}", (last, "dim"))


def _show_companion(companion: Companion) -> None:
    show(QUOTE_INDENT, f"{companion.commits:>4}  {companion.path}")


def _show_session(session: EditingSession) -> None:
    day = f"{session.timestamp:%Y-%m-%d}" if session.timestamp else None
    facts = (day, session.harness, session.session_id, session.drawer_id)
    show(QUOTE_INDENT, ("  ".join(fact for fact in facts if fact), "dim"))
    if session.asked:
        show(QUOTE_INDENT * 2, session.asked)
