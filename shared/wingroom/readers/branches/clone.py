"""A clone's branches, against its default branch."""

import time
from functools import cache, cached_property, partial

from wingroom.api.branches import Branch
from wingroom.readers.branches.changes import has_work
from wingroom.readers.branches.head import checked_out, clone_of
from wingroom.readers.branches.reflog import Entry, branch_logs
from wingroom.readers.checkout.git import (
    commit_of,
    default_branch,
    git,
    has_one_branch,
    is_ancestor,
)
from wingroom.readers.checkout.repository import Tree
from wingroom.text.encodings import storable

_LOCAL = "refs/heads/"
_REMOTE = "refs/remotes/"
_TRUSTED_PLACES = (_LOCAL, f"{_REMOTE}origin/", f"{_REMOTE}upstream/")  # of the default branch


class Clone:
    """What git says of a checkout's repository now. Each thing is asked once."""

    def __init__(self, tree: Tree, root: str | None = None) -> None:
        """`root` is the location by which a palace knows the repository, if not the tree's."""
        self.tree = tree
        self.id = clone_of(tree)
        self._root = root or tree.root.location
        self.has_work = cache(partial(has_work, tree))
        self.is_ancestor = cache(partial(is_ancestor, tree))
        self._list_refs = cache(partial(_list_refs, tree))

    def side_branch(self) -> Branch | None:
        """Describe the side branch that is checked out. None means the project's own line."""
        if self.head is None or not self.knows_side_branches:
            return None
        name = checked_out(self.tree) or self._detached_name(self.head)
        if name is None or name == self.default:
            return None
        has_own_work = not self._is_untouched(name, self.head) and not self.has_landed(self.head)
        return self.branch(name, self.head, self.head if has_own_work else None)

    def branch(self, name: str, tip: str, work: str | None) -> Branch:
        return Branch(name, self._root, self.id, tip, int(time.time()), work)

    @cached_property
    def head(self) -> str | None:
        return commit_of(self.tree, "HEAD")

    @cached_property
    def local(self) -> dict[str, str]:
        """The tip of each local branch, by name."""
        refs = self._refs.items()
        return {ref.removeprefix(_LOCAL): tip for ref, tip in refs if ref.startswith(_LOCAL)}

    @cached_property
    def logs(self) -> dict[str, list[Entry]]:
        return branch_logs(self.tree)

    def remote_tips(self, name: str) -> list[str]:
        refs = self._refs.items()
        return [tip for ref, tip in refs if ref.startswith(_REMOTE) and _name_of(ref) == name]

    def sides_with(self, commit: str, test: str = "--contains") -> list[tuple[str, str]]:
        """List the name and tip of each side branch that has a commit, the local ones first."""
        named = [(_name_of(ref), tip) for ref, tip in self._list_refs(test, commit).items()]
        return [(name, tip) for name, tip in named if name not in (self.default, "HEAD")]

    @cached_property
    def default(self) -> str | None:
        """The default branch: the remote's, one with a usual name, or else the first there was."""
        named = default_branch(self.tree)
        if named:
            return named
        begun_at = {}
        for name in self.local:
            log = self.logs[name]
            if log and log[0].message.startswith("commit (initial)"):
                begun_at[name] = log[0].at
        return min(begun_at, key=begun_at.__getitem__, default=None)

    @cached_property
    def default_tips(self) -> set[str]:
        refs = (f"{place}{self.default}" for place in _TRUSTED_PLACES)
        return {self._refs[ref] for ref in refs if ref in self._refs}

    @property
    def knows_side_branches(self) -> bool:
        """Tells whether side branches can be told from the default one.

        With no known default, any branch may be it, unless the clone has left others out.
        """
        return self.default is not None or has_one_branch(self.tree)

    def is_in_default(self, commit: str) -> bool:
        return any(self.is_ancestor(commit, tip) for tip in self.default_tips)

    def has_landed(self, tip: str, least_share: float = 1.0) -> bool:
        """Tell whether the work up to a commit has reached the default branch, in any way."""
        return any(self.has_work(target, tip, least_share) for target in self.default_tips)

    def own_commits(self, tip: str) -> list[str]:
        """List the commits up to a tip that the default branch lacks."""
        excluded = [f"^{each}" for each in self.default_tips]
        return (git(self.tree, "rev-list", tip, *excluded, "--") or "").split()

    @cached_property
    def _refs(self) -> dict[str, str]:
        return self._list_refs()

    def _detached_name(self, head: str) -> str | None:
        """Name a detached HEAD after a branch that is there. The default's history has no name."""
        if not self.default_tips or self.is_in_default(head):
            return None
        for name, _ in self.sides_with(head, "--points-at"):
            return name
        return f"detached-{head[:7]}"

    def _is_untouched(self, name: str, tip: str) -> bool:
        """Tell whether a branch still stands where it was cut from another side branch."""
        if [entry.commit for entry in self.logs[name]] != [tip]:
            return False
        return tip not in self.remote_tips(name) and any(
            other != name for other, _ in self.sides_with(tip)
        )


def _list_refs(tree: Tree, *options: str) -> dict[str, str]:
    """Give the tip of each local and remote branch, by its full name."""
    form = "--format=%(refname) %(objectname)"
    listed = git(tree, "for-each-ref", form, *options, _LOCAL, _REMOTE) or ""
    return dict(line.rsplit(" ", 1) for line in storable(listed).split("\n") if line)


def _name_of(ref: str) -> str:
    """Name a branch, without its remote."""
    if ref.startswith(_LOCAL):
        return ref.removeprefix(_LOCAL)
    return ref.removeprefix(_REMOTE).partition("/")[2]
