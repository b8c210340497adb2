"""`capture`, `scan` and `curate`."""

import sys
from collections import Counter
from functools import partial
from pathlib import Path
from typing import BinaryIO

import click

from wingroom.api.captures import CaptureReceipt
from wingroom.api.memories import Curated, Judged
from wingroom.client import Client, curating, history
from wingroom.client.branches import settle
from wingroom.client.wing_choice import Projects
from wingroom.client.wings import tree_of_wing
from wingroom.errors import BadInputError, LimitError
from wingroom.readers.capture_file import read_captures
from wingroom.readers.checkout.repository import enclosing_tree
from wingroom.text.size import one_line
from wingroom_cli.facts_report import show_facts
from wingroom_cli.options import dry_run_option, folder_argument, wing_option, with_client
from wingroom_cli.output import say, show, show_fields, show_json
from wingroom_cli.progress import Bars
from wingroom_cli.wings import required_wing, tell_of_new_wing, tell_why_apart, wing_to_write

PREVIEW_CHARS = 80


@click.command()
@click.argument("file")
@wing_option
@click.option("--private", is_flag=True, help="In a team, only you will see it and its memories.")
@with_client
def capture(client: Client, file: str, wing: str | None, private: bool, as_json: bool) -> None:
    """Store JSON about finished work, without judging it. With - it is read from stdin."""
    captures = read_captures(_bytes_of(client, file), "stdin" if file == "-" else file)
    with wing_to_write(client, wing, private=private) as here:
        tree = (
            enclosing_tree(Path.cwd()) if wing is None else tree_of_wing(client, here, Path.cwd())
        )
        receipt = curating.capture_at(client, tree, here, captures, private=private)
    _report(client, here, receipt, as_json)


@click.command()
@folder_argument
@wing_option
@click.option("--since", metavar="TIME|REVISION", help="Only later commits.")
@click.option("--limit", type=click.IntRange(1), help="Only the newest commits.  [default: all]")
@with_client
def scan(
    client: Client,
    folder: Path,
    wing: str | None,
    since: str | None,
    limit: int | None,
    as_json: bool,
) -> None:
    """Store a repository's commits, fill the graph from them, and capture the newest for curate."""
    project = Projects(client).to_write(enclosing_tree(folder), wing)
    tell_why_apart(project)
    with Bars(client) as bars:
        reading = partial(bars.update, "reading")
        done = history.scan(
            client, folder, project.wing, since=since, limit=limit, on_commit=reading
        )
        bars.follow(done.job_ids, "keywords")
    if done.remark:
        say(done.remark)
    _report(client, project.wing, done, as_json, commits=done.commits, retired=done.retired)
    if done.graph and not as_json:
        show_facts(done.graph)


@click.command()
@wing_option
@dry_run_option
@click.option("-v", "--verbose", is_flag=True, help="Also tell what was dropped, and why.")
@with_client
def curate(client: Client, wing: str | None, dry_run: bool, verbose: bool, as_json: bool) -> None:
    """Turn captures into memories: drop noise, merge repeats, and propose replacements."""
    total = Curated(dry_run, 0, 0, [])
    wing = required_wing(client, wing)
    with Bars(client) as bars:
        for part in curating.curate_all(client, wing, dry_run=dry_run):
            count = total.captures + part.captures
            total = Curated(dry_run, count, part.remaining, total.judged + part.judged)
            bars.update("curating", count, count + part.remaining)
    if total.captures and not dry_run:  # a capture's branch may have ended while it waited
        settle(client, Projects(client).of(enclosing_tree(Path.cwd()), wing))
    if as_json:
        show_json(total)
        return
    for judged in total.judged:
        if verbose or judged.outcome != "noise":
            _show_judged(judged)
    outcomes = Counter(judged.outcome for judged in total.judged)
    show_fields(
        dry_run=dry_run,
        captures=total.captures,
        memories=outcomes["memory"],
        merged=outcomes["merged"],
        noise=outcomes["noise"],
        proposals=sum(len(each.proposal_ids or each.conflicts_with) for each in total.judged),
    )
    if total.remaining:
        say(f"{total.remaining} later captures were not looked at")


def _opened(file: str) -> BinaryIO:
    return sys.stdin.buffer if file == "-" else Path(file).expanduser().open("rb")


def _bytes_of(client: Client, file: str) -> bytes:
    limit = client.settings.limits.body_bytes
    try:
        with _opened(file) as stream:
            data = stream.read(limit + 1)
    except OSError as error:
        raise BadInputError(f"cannot read {file}: {error.strerror}; check the path") from error
    if len(data) > limit:
        raise LimitError(
            f"{file} is past the limit of {limit:,} bytes; split it, or raise limits.body_bytes"
        )
    return data


def _report(client: Client, wing: str, receipt: CaptureReceipt, as_json: bool, **more: int) -> None:
    if receipt.wing_created:
        tell_of_new_wing(client, wing)
    if as_json:
        show_json(receipt)
        return
    known = len(receipt.capture_ids) - receipt.stored
    show_fields(captured=receipt.stored, known=known, redacted=receipt.redacted, **more)
    if receipt.stored:
        say("`wingroom curate` turns them into memories")


def _show_judged(judged: Judged) -> None:
    label = judged.hall if judged.outcome == "memory" else judged.outcome
    notes = (
        judged.reason,
        judged.drawer_id,
        *(judged.proposal_ids or map("conflicts with {}".format, judged.conflicts_with)),
    )
    show(
        (f"{label}: ", "cyan"),
        one_line(judged.text, PREVIEW_CHARS) or judged.capture_id,
        (f"  {'  '.join(filter(None, notes))}".rstrip(), "dim"),
    )
