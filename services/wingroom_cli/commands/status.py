"""`status` and `audit`."""

import click

from wingroom.client import Client
from wingroom_cli.options import wings_option, with_client
from wingroom_cli.output import show, show_json

_COUNTS = (
    "schema_version",
    "drawer_count",
    "deleted_drawers",
    "taxonomy_entries",
    "triples",
    "db_size_bytes",
    "pending",
    "failed_jobs",
)


@click.command()
@with_client
def status(client: Client, as_json: bool) -> None:
    """Count what the palace holds."""
    found = client.status()
    if as_json:
        show_json(found)
        return
    for name in _COUNTS:
        show(f"{name}: {getattr(found, name)}")
    model = found.model
    state = f"{model.state}: {model.detail}" if model.detail else model.state
    show(f"model: {model.name} ({state})")
    if found.rebuilding:
        show("rebuilding: true")
    for name, counts in (("sources", found.sources_by_kind), ("drawers", found.drawers_by_kind)):
        show(f"{name}: ", " ".join(f"{kind}={n}" for kind, n in sorted(counts.items())) or "none")
    show("scopes:")
    for scope in found.scopes:
        show(f"- {scope.wing}/{scope.room}: {scope.drawer_count}")
    for advice in found.advice:
        show(f"advice: {advice}")


@click.command()
@wings_option
@click.option("--after", type=click.IntRange(0), default=0, help="Only entries after this id.")
@with_client
def audit(client: Client, wing: str | None, after: int, as_json: bool) -> None:
    """Print the audit log, always as JSON Lines."""
    while entries := client.audit(wing, after):
        for entry in entries:
            show_json(entry)
        after = entries[-1].id
