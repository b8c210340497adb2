"""`jobs` and `reindex`."""

from typing import get_args

import click
from msgspec.structs import replace

from wingroom.api.jobs import Job, ReindexRequest
from wingroom.client import Client
from wingroom.settings import Backend
from wingroom_cli.options import PAGE_SIZE, wings_option, with_client
from wingroom_cli.output import show, show_fields, show_json
from wingroom_cli.progress import Bars


@click.command()
@click.argument("job_id", metavar="[ID]", required=False)
@click.option("--retry", is_flag=True, help="Try this job, or every failed one, again.")
@wings_option
@click.option("--limit", type=PAGE_SIZE, default=20, show_default=True, help="At most this many.")
@with_client
def jobs(
    client: Client, job_id: str | None, retry: bool, wing: str | None, limit: int, as_json: bool
) -> None:
    """Show background work, the newest first."""
    if job_id is not None:
        found = [client.retry(job_id) if retry else client.job(job_id)]
    elif retry:
        found = client.retry_failed(wing)
    else:
        found = client.jobs(wing, limit=limit)
    if as_json:
        show_json(found[0] if job_id else found)
        return
    for job in found:
        _show(job)


@click.command()
@click.option("--force", is_flag=True, help="Rebuild both indexes from the ledger.")
@click.option("--model", help="Move to this preset, Hugging Face id or folder.")
@click.option("--backend", type=click.Choice(get_args(Backend)), help="Move to this back end.")
@click.option("--yes", is_flag=True, help="Go ahead with a rebuild through a paid API.")
@with_client
def reindex(
    client: Client,
    force: bool,
    model: str | None,
    backend: Backend | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Index what is pending; or rebuild beside the old indexes, while search goes on."""
    begun = client.reindex(ReindexRequest(force, backend, model, yes))
    with Bars(client) as bars:
        bars.follow([begun.job_id] if begun.job_id else [])
        if not force:  # a forced rebuild has done its work, whatever still waits for a model
            bars.follow(job.id for job in client.jobs(unfinished=True, limit=1000)[::-1])
    done = replace(begun, pending=client.status().pending)
    if as_json:
        show_json(done)
    else:
        counts = {"drawers": done.drawers, "indexed": max(0, begun.pending - done.pending)}
        show_fields(**counts, pending=done.pending, rebuilt=bool(done.job_id), model=done.model)


def _show(job: Job) -> None:
    stages = " ".join(f"{name}={each.done}/{each.total}" for name, each in job.stages.items())
    facts = f"{job.created_at:%Y-%m-%dT%H:%M:%SZ}  {job.kind}  {job.wing or '-'}  {stages}"
    show(job.id, "  ", (job.state.ljust(7), "bold"), "  ", facts)
    for cause in sorted({each.waiting for each in job.stages.values() if each.waiting}):
        show(f"    waiting: {cause}")
    if job.error:
        show(f"    error: {job.error}")
