"""Checking that the stores agree with the ledger, and making them agree."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from wingroom.access.scope import Scope
from wingroom.access.viewer import Viewer
from wingroom.api.status import Check, Diagnosis
from wingroom.backends.sql_graph import SqlGraph
from wingroom.errors import IndexLostError, UnavailableError
from wingroom.health.readiness import readiness
from wingroom.health.status import model_state
from wingroom.health.stored_secrets import count_secrets, scrub_secrets
from wingroom.indexing.queue import queue_indexing
from wingroom.indexing.rebuild import begin_rebuild
from wingroom.indexing.strays import drop_strays, find_strays
from wingroom.ledger import audit, drawers, generations, jobs, steps
from wingroom.ledger.pace import at_pace
from wingroom.palace import Palace
from wingroom.times import now

Index = Literal["keywords", "vectors"]

STRAYS = "stray indexes"
SECRETS = "secrets"
MOST_RETRIED = 1000  # failed jobs that a repair names, for a client to wait on; it retries all


class _Repairable(Check, frozen=True):
    """A failed check that a repair mends. It is sent as any other check."""


class _Expected(NamedTuple):
    live: set[int]
    under_way: set[int]
    forgotten: set[int]  # pending, with no step to index them


@at_pace("long")
def diagnose(palace: Palace, viewer: Viewer, *, repair: bool) -> Diagnosis:
    """Checks the stores, and repairs them if asked to.

    Counts span all wings, so only a palace admin gets more than each store's state.
    """
    if repair:
        viewer.require_admin()
    stores = readiness(palace).stores
    checks = {name: _answers(name, state) for name, state in stores.items()}
    if stores["ledger"] == "down":
        return Diagnosis(list(checks.values()))
    deeper = [_model(palace), _jobs(palace, viewer)]
    if viewer.is_admin:
        deeper += _agreement(palace)
    checks |= {check.name: check for check in deeper}
    is_sound = checks["ledger"].state == "ok"  # writing to a damaged one could lose more
    job_ids = []
    if repair and is_sound:
        job_ids = _repair(palace, viewer, checks)
        if isinstance(checks[STRAYS], _Repairable):
            drop_strays(palace)
            checks[STRAYS] = _strays(palace)  # no job tells a client to ask again
    return Diagnosis(list(checks.values()), job_ids)


def _repairable(name: str, cause: str) -> Check:
    return _Repairable(name, "failed", f"{cause}; run `wingroom doctor --repair`")


def _answers(name: str, state: str) -> Check:
    if state == "up":
        return Check(name, "ok", "it answers")
    return Check(name, "failed", "it does not answer; check that it is running")


def _model(palace: Palace) -> Check:
    model = model_state(palace)
    if model.state == "unavailable":
        return Check("model", "failed", model.detail or model.name)
    if model.detail:
        return Check("model", "warning", model.detail)
    return Check(
        "model",
        "warning" if model.state == "downloading" else "ok",
        f"{model.name} is {model.state}",
    )


def _jobs(palace: Palace, viewer: Viewer) -> Check:
    with palace.ledger.read() as db:
        failed = jobs.count_failed(db, viewer)
    if failed:
        return Check(
            "jobs", "failed", f"{failed:,} have failed; `wingroom jobs` says why, and retries"
        )
    return Check("jobs", "ok", "none has failed")


def _agreement(palace: Palace) -> Iterator[Check]:
    if damage := palace.ledger.damage():
        yield Check("ledger", "failed", f"it is damaged ({damage}); restore it from a backup")
        return
    examinations: dict[str, Callable[[], Check]] = {
        "keywords": lambda: _index(palace, "keywords"),
        "vectors": lambda: _index(palace, "vectors"),
        "graph": lambda: _graph(palace),
        STRAYS: lambda: _strays(palace),
    }
    for name, examine in examinations.items():
        try:
            first = examine()
            yield examine() if first.state == "failed" else first  # a write may have raced it
        except IndexLostError:
            yield _repairable(name, "it is missing or damaged")
        except UnavailableError as error:
            yield Check(name, "failed", str(error))
    yield _secrets(palace)


def _index(palace: Palace, name: Index) -> Check:
    """Compares an index with the ledger.

    The ledger is read before and after, and a drawer that changed between counts for nothing.
    """
    with palace.ledger.read() as db:
        active = generations.active(db)
    before = _expected(palace, name)
    index = palace.keywords if name == "keywords" else palace.vectors
    held = index.keys(active) if name == "keywords" or active.pin else []
    after = _expected(palace, name)
    under_way, distinct = before.under_way | after.under_way, set(held)
    missing = (before.live & after.live) - distinct - under_way
    missing |= before.forgotten & after.forgotten
    held_twice = len(held) - len(distinct)
    surplus = len(distinct - before.live - after.live - under_way) + held_twice
    if missing or surplus:
        return _repairable(name, f"{len(missing):,} drawers missing, {surplus:,} too many")
    waiting = f"; {len(after.under_way):,} are on their way" if after.under_way else ""
    return Check(name, "ok", f"its {len(held):,} drawers agree with the ledger{waiting}")


def _expected(palace: Palace, name: Index) -> _Expected:
    with palace.ledger.read() as db:
        pending = drawers.pending_keys(
            db, "keywords_pending" if name == "keywords" else "vector_pending"
        )
        under_way = steps.unfinished_keys(db, name)
        return _Expected(set(drawers.live_keys(db)), under_way, pending - under_way)


def _graph(palace: Palace) -> Check:
    palace.graph.catch_up()  # which refills a copy that is not whole
    at = now()
    held = palace.graph.count(Scope({}), at)
    recorded = SqlGraph(palace.ledger).count(Scope({}), at)
    if held != recorded:
        return Check(
            "graph", "failed", "it differs from the ledger; empty Neo4j, which then refills"
        )
    return Check("graph", "ok", f"its {held.total:,} triples agree with the ledger")


def _strays(palace: Palace) -> Check:
    strays = find_strays(palace)
    own = sorted({stray.stored.name for stray in strays if stray.owner == "this palace"})
    doubtful = sorted({stray.stored.name for stray in strays if stray.owner == "unknown"})
    if own:
        cause = f"the ledger no longer knows {', '.join(own)}, which may hold purged text"
        return _repairable(STRAYS, cause)
    if doubtful:
        names = ", ".join(f"wingroom-{name}*" for name in doubtful)
        advice = "if no other palace uses them, delete them in OpenSearch and Qdrant"
        return Check(STRAYS, "warning", f"{names} may be this palace's or another's; {advice}")
    return Check(STRAYS, "ok", "there are none")


def _secrets(palace: Palace) -> Check:
    in_drawers, elsewhere = count_secrets(palace)
    if not (in_drawers or elsewhere):
        return Check(SECRETS, "ok", "nothing is stored that would be redacted today")
    places = f"{in_drawers:,} drawer(s) and {elsewhere:,} other record(s)"
    return _repairable(SECRETS, f"{places} hold what would be redacted today")


def _repair(palace: Palace, viewer: Viewer, checks: dict[str, Check]) -> list[str]:
    """Starts the jobs that mend what the checks found, and gives their ids.

    A rebuild embeds nothing, and also mends an entry that is there but out of date.
    """
    scrub_ids = [scrub_secrets(palace, viewer)] if checks[SECRETS].state == "failed" else []
    forgotten = _expected(palace, "keywords").forgotten | _expected(palace, "vectors").forgotten
    with palace.queueing() as db:
        failed = jobs.find(db, viewer, failed=True, most=MOST_RETRIED)
        job_ids = scrub_ids + [job.id for job in failed]
        steps.retry(db)
        if any(isinstance(checks[name], _Repairable) for name in ("keywords", "vectors", SECRETS)):
            job_ids.append(jobs.create(db, "rebuild", viewer.name))
            queue_indexing(db, job_ids[-1], sorted(forgotten), [], urgent=False)
            begin_rebuild(db, job_ids[-1])
        audit.record(db, viewer, "repair", None, jobs=len(job_ids))
    return job_ids
