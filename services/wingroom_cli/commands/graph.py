"""`kg`."""

from datetime import datetime, time
from pathlib import Path
from typing import Any, get_args

import click

from wingroom.api.drawers import SHORT_HASH
from wingroom.api.graph import (
    MOST_HOPS,
    MOST_TRIPLES,
    USUAL_ENTITIES,
    USUAL_TRIPLES,
    Direction,
    GraphQuery,
    Invalidation,
    NewTriple,
    Revised,
    Supersession,
    Triple,
    Triples,
)
from wingroom.client import Client
from wingroom.client.wings import existing_wing
from wingroom.readers.checkout.repository import enclosing_tree
from wingroom_cli.options import wings_option, with_client
from wingroom_cli.output import say, show, show_each, show_json, show_one
from wingroom_cli.wings import tell_of_new_wing, wing_if_any

_its_wing = click.option("--wing", help="The triple's wing.  [default: this repository's]")
_source = click.option("--source-drawer", metavar="ID", help="The drawer that says so.")
_confidence = click.option("--confidence", type=click.FloatRange(0, 1), help="[default: 1]")
_LIMIT = click.IntRange(1, MOST_TRIPLES)


@click.group()
def kg() -> None:
    """Record facts with the time that they held, and ask what held when."""


@kg.command()
@click.argument("subject")
@click.argument("predicate")
@click.argument("object")
@_source
@click.option("--from", "valid_from", metavar="TIME", help="When it started.  [default: now]")
@click.option("--to", "valid_to", metavar="TIME", help="When it ended, or will.")
@_confidence
@click.option(
    "--wing", help="With no source drawer.  [default: this repository's, else your personal one]"
)
@with_client
def add(client: Client, wing: str | None, as_json: bool, **given: Any) -> None:
    """Record a triple, and print it."""
    if given["source_drawer"]:
        receipt = client.add_triple(NewTriple(wing=wing, **given))
    else:
        with wing_if_any(client, wing) as wing:
            receipt = client.add_triple(NewTriple(wing=wing, **given))
    show_one(receipt, _show, as_json)
    if not receipt.created and receipt.current:
        say("it was recorded already")
    elif not receipt.created:
        say("it was recorded already, and does not hold now")
    if receipt.redacted:
        say(f"secrets redacted: {receipt.redacted}")
    if receipt.wing_created:
        tell_of_new_wing(client, receipt.wing)


@kg.command()
@click.option("--subject", help="Only triples with this subject.")
@click.option("--predicate", help="Only triples with this predicate.")
@click.option("--object", help="Only triples with this object.")
@click.option("--entity", help="A subject or an object, to start from.")
@click.option(
    "--direction",
    type=click.Choice(get_args(Direction)),
    default="both",
    help="Which of --entity's links to follow.",
)
@click.option("--hops", type=click.IntRange(1, MOST_HOPS), default=1, help="How far from --entity.")
@click.option("--as-of", metavar="TIME", help="What held then.")
@click.option("--known-at", metavar="TIME", help="What was believed then.")
@click.option("--all", is_flag=True, help="Also those that have ended, or are yet to start.")
@wings_option
@click.option("--limit", type=_LIMIT, default=USUAL_TRIPLES, help="At most this many.")
@with_client
def query(client: Client, as_json: bool, **asked: Any) -> None:
    """Print the triples that hold now, or that held or were believed at a time."""
    _show_found(client.triples(GraphQuery(**asked)), as_json)


@kg.command()
@click.argument("names", nargs=-1, metavar="(ID | SUBJECT PREDICATE OBJECT)")
@click.option("--ended", metavar="TIME", help="When it stopped holding.  [default: now]")
@_its_wing
@with_client
def invalidate(
    client: Client, names: tuple[str, ...], ended: str | None, wing: str | None, as_json: bool
) -> None:
    """End a triple. Its history stays."""
    match names:
        case (triple_id,):
            asked = Invalidation(triple_id, ended=ended)
        case (subject, predicate, object_):
            asked = Invalidation(None, subject, predicate, object_, ended, wing or _here(client))
        case _:
            raise click.UsageError("Give an id, or a subject, a predicate and an object.")
    _show_revised(client.invalidate(asked), as_json)


@kg.command()
@click.argument("subject")
@click.argument("predicate")
@click.argument("old_object", metavar="OLD")
@click.argument("new_object", metavar="NEW")
@click.option("--at", metavar="TIME", help="When it changed.  [default: now]")
@_source
@_confidence
@_its_wing
@with_client
def supersede(client: Client, wing: str | None, as_json: bool, **given: Any) -> None:
    """End a triple, and start its replacement at the same moment."""
    if wing is None and not given["source_drawer"]:
        wing = _here(client)
    _show_revised(client.supersede(Supersession(wing=wing, **given)), as_json)


@kg.command()
@click.argument("entity")
@wings_option
@click.option("--limit", type=_LIMIT, default=USUAL_TRIPLES, help="At most this many.")
@with_client
def timeline(client: Client, entity: str, wing: str | None, limit: int, as_json: bool) -> None:
    """Print all of an entity's triples, the earliest first."""
    _show_found(client.timeline(entity, wing, limit), as_json)


@kg.command()
@wings_option
@with_client
def stats(client: Client, wing: str | None, as_json: bool) -> None:
    """Count triples, entities and predicates."""
    found = client.graph_stats(wing)
    _tell_if_degraded(found.degraded)
    if as_json:
        show_json(found)
        return
    for name in ("total", "active", "expired", "entities"):
        show(f"{name}: {getattr(found, name)}")
    show("top_predicates:")
    for each in found.top_predicates:
        show(f"- {each.predicate}: {each.count}")


@kg.command()
@click.argument("containing", metavar="[TEXT]", required=False)
@wings_option
@click.option("--limit", type=_LIMIT, default=USUAL_ENTITIES, help="At most this many.")
@with_client
def entities(
    client: Client, containing: str | None, wing: str | None, limit: int, as_json: bool
) -> None:
    """List entities, or those with TEXT in their name, the most linked first."""
    found = client.entities(wing, containing, limit)
    _tell_if_degraded(found.degraded)
    show_each(found.entities, lambda each: show((each.name, "cyan"), f": {each.links}"), as_json)


def _here(client: Client) -> str | None:
    return existing_wing(client, enclosing_tree(Path.cwd()))


def _show_found(found: Triples, as_json: bool) -> None:
    show_each(found.triples, _show, as_json)
    _tell_if_degraded(found.degraded)
    if found.truncated:
        say(f"there are more than {len(found.triples)}; ask more narrowly, or raise --limit")
    elif not found.triples and not as_json:
        say("no triples")


def _show_revised(revised: Revised, as_json: bool) -> None:
    show_each(revised.triples, _show, as_json)
    if not revised.changed:
        say("it had ended by then, so nothing changed")


def _tell_if_degraded(degraded: bool) -> None:
    if degraded:
        say("degraded: Neo4j is down or being refilled, so the ledger answered")


def _show(triple: Triple) -> None:
    span = [("from", triple.valid_from), ("until", triple.valid_to)]
    notes = [
        " ".join(f"{word} {_spelled(at)}" for word, at in span if at),
        f"confidence {triple.confidence:g}" if triple.confidence < 1 else "",
        f"{triple.wing} (private)" if triple.private else triple.wing,
    ]
    cited = f" from {triple.source_drawer}" if triple.source_drawer else ""
    if triple.commit:
        cited += f" from {triple.source_file} at {triple.commit[:SHORT_HASH]}"
    if triple.end_commit:
        cited += f", ended by {triple.end_commit[:SHORT_HASH]}"
    show(
        (triple.subject, "cyan"),
        f" {triple.predicate} ",
        (triple.object, "cyan"),
        f"  [{'; '.join(filter(None, notes))}]",
        (f"  {triple.id}{cited}", "dim"),
    )


def _spelled(at: datetime) -> str:
    exact = at.isoformat(timespec="seconds").replace("+00:00", "Z")
    return at.date().isoformat() if at.time() == time() else exact
