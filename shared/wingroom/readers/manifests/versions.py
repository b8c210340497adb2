"""The versions that some files have had on one branch, as its first parents tell it."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from wingroom.errors import BadInputError
from wingroom.readers.checkout.git import git, git_bytes
from wingroom.readers.checkout.git_objects import BATCH, objects, spelled
from wingroom.readers.checkout.repository import Tree
from wingroom.times import now

CLOCK_SKEW = timedelta(days=1)  # a commit from further in the future is misdated
_FILE_MODES = ("100644", "100755")  # not a link or a submodule


class Step(NamedTuple):
    """A commit, with the blob that each changed file became. A deleted one has None."""

    commit: str
    at: datetime
    blobs: dict[str, str | None]


class Versions(NamedTuple):
    """The versions of a repository's manifests.

    `steps` run from the oldest to the tip. `is_cut_off` if the clone lacks earlier ones.
    """

    steps: list[Step]
    is_cut_off: bool


def versions_of(tree: Tree, tip: str, wanted: Callable[[str], bool]) -> Versions:
    """Lists the commits that changed wanted files. A merge brings its branch's changes at once."""
    listed = git(tree, "rev-list", "--first-parent", "--reverse", "--timestamp", tip, "--")
    if listed is None:
        raise BadInputError(f"git cannot read the history of {tree.folder}; try `git fsck`")
    times = {commit: int(seconds) for seconds, commit in map(str.split, listed.splitlines())}
    commits = list(times)
    changed = _changes(tree, commits, wanted)
    if changed is None or not _has_blobs(tree, changed):  # a partial clone has only the newest
        return Versions([Step(tip, _time(times[tip], 0), _files(tree, tip, wanted))], True)
    steps = []
    seconds = 0
    for commit in commits:
        if commit in changed or commit in (commits[0], tip):
            at = _time(times[commit], seconds)
            seconds = int(at.timestamp())
            steps.append(Step(commit, at, changed.get(commit, {})))
    first = next(objects(tree, "commit", commits[:1])) or b""
    return Versions(steps, b"\nparent " in first.partition(b"\n\n")[0])


def _time(seconds: int, before: int) -> datetime:
    """Dates a commit by its committer's time, but never before the step that it follows."""
    if seconds > (now() + CLOCK_SKEW).timestamp():
        seconds = before
    return datetime.fromtimestamp(max(seconds, before), UTC)


def _changes(
    tree: Tree, commits: list[str], wanted: Callable[[str], bool]
) -> dict[str, dict[str, str | None]] | None:
    pairs = [f"{commit} {parent}" for commit, parent in zip(commits[1:], commits, strict=False)]
    changed = {commits[0]: _files(tree, commits[0], wanted)}
    for start in range(0, len(pairs), BATCH):
        batch = pairs[start : start + BATCH]
        output = git_bytes(tree, "diff-tree", "--stdin", "-r", "-z", "--no-renames", given=batch)
        if output is None:
            return None
        for commit, path, blob in _entries(map(spelled, output.split(b"\0"))):
            if wanted(path):
                changed.setdefault(commit, {})[path] = blob
    return changed


def _entries(fields: Iterator[str]) -> Iterator[tuple[str, str, str | None]]:
    commit = ""
    for field in fields:
        if field.startswith(":"):
            _, mode, _, blob, _ = field.split()
            yield commit, next(fields), blob if mode in _FILE_MODES else None
        else:
            commit = field


def _files(tree: Tree, commit: str, wanted: Callable[[str], bool]) -> dict[str, str | None]:
    listed = git_bytes(tree, "ls-tree", "-r", "-z", commit)
    files: dict[str, str | None] = {}
    for entry in map(spelled, (listed or b"").split(b"\0")[:-1]):
        description, _, path = entry.partition("\t")
        mode, _, blob = description.split()
        if mode in _FILE_MODES and wanted(path):
            files[path] = blob
    return files


def _has_blobs(tree: Tree, changed: dict[str, dict[str, str | None]]) -> bool:
    blobs = {blob for files in changed.values() for blob in files.values() if blob}
    answers = git(tree, "cat-file", "--batch-check", given=blobs)
    return answers is not None and " missing" not in answers
