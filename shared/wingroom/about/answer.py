"""Answering `about`: find the subject, then gather its commits, memories and conversations."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from wingroom.about import history
from wingroom.about.memories import memories_about
from wingroom.about.renames import Renames
from wingroom.about.sessions import sessions_about
from wingroom.about.subject import Subject
from wingroom.about.targets import meanings, near_misses
from wingroom.access.scope import Scope
from wingroom.access.viewer import Viewer
from wingroom.api.about import About, Meaning
from wingroom.auth.wing_roles import scope_of
from wingroom.errors import BadInputError
from wingroom.ledger import file_history, wings
from wingroom.palace import Palace
from wingroom.times import LATEST

MOST_OTHERS = 5


def about(
    palace: Palace,
    viewer: Viewer,
    target: str,
    wing: str | None,
    limit: int,
    given_commits: Collection[str] = (),
) -> About:
    """Tells what is known of a target: up to `limit` commits, and half as many of all else.

    The ledger knows which files a commit changed, but not which lines. So for a part of a file,
    a client that has the checkout gives the commits that touched that part.
    """
    target = target.strip()
    if not target:
        raise BadInputError("the target is empty; name a file, folder, symbol, commit or issue")
    with palace.ledger.read() as db:
        scope = scope_of(db, viewer, wing)
        subjects = meanings(db, scope, target)
        if not subjects:
            others = [Meaning(path, wing) for path in near_misses(db, scope, target)]
            note = "No stored file, symbol, commit or issue has this name."
            return About(target, "unknown", wing, others=others, note=note)
        scope = scope.narrow("wing_id", [subjects[0].wing_id])
        return _gather(db, scope, target, subjects, limit, given_commits)


def _gather(
    db: Connection,
    scope: Scope,
    target: str,
    subjects: Sequence[Subject],
    limit: int,
    given_commits: Collection[str],
) -> About:
    renames = Renames(file_history.renames(db, subjects[0].wing_id))
    subject = _by_todays_name(subjects[0], renames)
    commits = history.commits_of(db, subject, renames, given_commits)
    companions = history.companions_of(db, subject, commits, renames)
    few = (limit + 1) // 2
    first_commit = None
    if len(commits) > limit:  # or it is listed with the others
        (first_commit,) = history.as_past_commits(db, commits[-1:])
    most_companions = few if subject.has_path else 2 * limit
    return About(
        target=target,
        kind=subject.kind,
        wing=wings.name_of(db, subject.wing_id),
        name=subject.name,
        others=_other_meanings(db, subject, subjects[1:], renames),
        note=_caution(db, subject, subjects[0], bool(given_commits)),
        memories=memories_about(db, scope, subject, renames, commits, few),
        commit_count=len(commits),
        commits=history.as_past_commits(db, commits[:limit]),
        first_commit=first_commit,
        authors=history.authors_of(commits)[:few],
        changes_with=companions[:most_companions],
        sessions=sessions_about(db, scope, subject, renames, few),
    )


def _by_todays_name(subject: Subject, renames: Renames) -> Subject:
    if subject.kind in ("file", "symbol"):
        return replace(subject, key=renames.name_today(subject.key, LATEST))
    return subject


def _other_meanings(
    db: Connection, subject: Subject, others: Sequence[Subject], renames: Renames
) -> list[Meaning]:
    """Lists the other meanings, those in the same wing first, but for files that are gone."""
    here = [_by_todays_name(other, renames) for other in others if other.wing_id == subject.wing_id]
    gone = file_history.deleted_among(db, subject.wing_id, [other.key for other in here])
    here = [other for other in here if other != subject and other.key not in gone]
    elsewhere = [other for other in others if other.wing_id != subject.wing_id]
    shown = list(dict.fromkeys(here + elsewhere))[:MOST_OTHERS]
    return [Meaning(other.name, wings.name_of(db, other.wing_id)) for other in shown]


def _caution(db: Connection, subject: Subject, asked: Subject, has_own_commits: bool) -> str | None:
    """Says what a reader of the lists could get wrong."""
    if not file_history.has_commits(db, subject.wing_id):
        return "This wing has no commits yet; `wingroom scan` reads them."
    deleted_at = file_history.deleted_among(db, subject.wing_id, [subject.key]).get(subject.key)
    if deleted_at:
        return f"{subject.key} was deleted on {deleted_at:%Y-%m-%d}."
    if asked.key != subject.key:
        return f"{asked.key} is now {subject.key}."
    if (subject.symbol or subject.lines) and not has_own_commits:
        return "The commits are those of the whole file; in a checkout, they are this part's."
    return None
