"""The wing that a command means, and what to say of a new one."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from wingroom.client import Client
from wingroom.client.wing_choice import Privacy, Project
from wingroom.client.wings import existing_wing, noting_in
from wingroom.errors import NotFoundError
from wingroom.identity import is_team_member
from wingroom.readers.checkout.repository import enclosing_tree
from wingroom.text.likeness.near_names import near_miss_warning
from wingroom_cli.output import say


def tell_of_new_wing(client: Client, wing: str, *, may_be_typed: bool = True) -> None:
    if may_be_typed:
        warn_of_wing(near_miss_warning(wing, [each.name for each in client.wings()]))
    if is_team_member(client.me().name):
        say(
            f"you are the admin of the new wing {wing}; "
            f"`wingroom admin grant everyone {shlex.quote(wing)} reader` opens it to the team"
        )


def warn_of_wing(warning: str | None) -> None:
    if warning:
        say(f"warning: {warning}")


def tell_why_apart(project: Project) -> None:
    if project.remark:
        say(project.remark)


@contextmanager
def wing_if_any(
    client: Client, given: str | None, *, private: bool = False, dry_run: bool = False
) -> Iterator[str | None]:
    """The wing that was given, or else the current folder's, around a write to it."""
    if given is not None:
        yield given
        return
    privacy: Privacy = "private" if private else "shared"
    with noting_in(client, Path.cwd(), privacy, dry_run=dry_run) as project:
        if project:
            tell_why_apart(project)
        yield project.wing if project else None


@contextmanager
def wing_to_write(
    client: Client, given: str | None, *, private: bool, dry_run: bool = False
) -> Iterator[str]:
    """Yields the wing to write to, as `wing_if_any` does, but refuses to do without one."""
    with wing_if_any(client, given, private=private, dry_run=dry_run) as wing:
        if wing is None:
            raise click.UsageError("this folder is in no repository, so --wing is needed")
        yield wing


def wing_to_read(client: Client, given: str | None) -> str | None:
    """Finds the wing that a read means. Outside any project it is None, which means all."""
    tree = enclosing_tree(Path.cwd())
    wing = given or existing_wing(client, tree)
    if wing is None and tree.git_folder:
        raise NotFoundError(
            "this repository has no wing yet; run `wingroom init .`, or give --wing"
        )
    return wing


def required_wing(client: Client, given: str | None) -> str:
    if (wing := wing_to_read(client, given)) is None:
        raise click.UsageError("this folder is in no repository, so --wing is needed")
    return wing
