"""What git says has happened to files since some commits, up to the index."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from wingroom.readers.checkout.git import git
from wingroom.readers.checkout.git_objects import FileChange, changes_in, staged_changes
from wingroom.readers.checkout.repository import Tree

MAX_COMMITS = 20_000  # the newest: more follows older renames, and takes longer


class _Step(NamedTuple):
    order: int
    behind: int  # a bit for each of the asked commits that already has this change
    change: FileChange


class Trail:
    """One pass over the history serves every commit. With no commit, all of it counts as later."""

    def __init__(self, tree: Tree, head: str | None, commits: Iterable[str | None]) -> None:
        self._bits = {commit: 1 << place for place, commit in enumerate(set(commits))}
        self._arrivals: dict[str, list[_Step]] = defaultdict(list)
        self._departures: dict[str, list[_Step]] = defaultdict(list)
        self._in_head: set[str] = set()
        history = self._history(tree, head) if head else []
        changes = changes_in(tree, [commit for commit, _ in history or ()])
        self.is_known = history is not None and changes is not None
        steps = [(behind, (changes or {}).get(commit, [])) for commit, behind in history or ()]
        for order, (behind, own) in enumerate([*steps, (0, staged_changes(tree))]):
            for change in own:
                self._add(_Step(order, behind, change))

    def renamed(self, path: str, since: str | None) -> list[str]:
        """Each name that a file has had since, the latest last."""
        names, order = [path], -1
        while True:
            later = self._since(self._departures, names[-1], since)
            step = next((s for s in later if s.order > order and s.change.renamed_from), None)
            if step is None:
                return names[1:]
            names.append(step.change.path)
            order = step.order

    @property
    def written(self) -> list[str]:
        """Every file that may have been given something since one of the commits."""
        return list(self._arrivals)

    def was_written(self, path: str, since: str | None) -> bool:
        return bool(self._since(self._arrivals, path, since))

    def was_created(self, path: str, since: str | None) -> bool:
        return any(s.change.change != "modified" for s in self._since(self._arrivals, path, since))

    def is_on_another_branch(self, path: str, commit: str | None) -> bool:
        """Tells whether a missing file is another branch's.

        HEAD lacks the commit, and has not removed such a file either.
        """
        if commit is None or commit in self._in_head:
            return False
        return not self._since(self._departures, path, commit)

    def _since(self, steps: dict[str, list[_Step]], path: str, commit: str | None) -> list[_Step]:
        return [step for step in steps.get(path, ()) if not step.behind & self._bits[commit]]

    def _add(self, step: _Step) -> None:
        change, path, renamed_from = step.change
        if change == "deleted":
            self._departures[path].append(step)
        else:
            self._arrivals[path].append(step)
        if renamed_from:
            self._departures[renamed_from].append(step)

    def _history(self, tree: Tree, head: str) -> list[tuple[str, int]] | None:
        """HEAD's commits that one of the asked ones lacks, the oldest first."""
        tips = [head, *filter(None, self._bits)]
        listed = git(tree, "rev-list", "--topo-order", "--parents", "--stdin", given=tips)
        if listed is None:
            return None
        behind: dict[str, int] = defaultdict(int)
        everyone, history = sum(self._bits.values()), []
        self._in_head.add(head)
        for commit, *parents in map(str.split, listed.split("\n")):  # children come first
            own = behind.pop(commit, 0) | self._bits.get(commit, 0)
            for parent in parents:
                behind[parent] |= own
            if commit in self._in_head:
                self._in_head.update(parents)
                is_merge = len(parents) > 1
                if own != everyone and not is_merge:
                    history.append((commit, own))
        return history[:MAX_COMMITS][::-1]
