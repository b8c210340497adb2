"""Which wing a folder on this machine means. Every command, hook and tool asks `Projects.of`.

It is decided here and not by the gateway, so that a team never hears of other projects.
"""

import re
import shlex
import socket
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Literal

from wingroom.api.ingest import Checkout, ManifestRequest, Root
from wingroom.api.roots import MOST_ALIASES, KnownCheckout, KnownRoot, RootReport
from wingroom.api.taxonomy import WingInfo
from wingroom.client.client import Client
from wingroom.client.roots import Candidate, Match, Recognition
from wingroom.identity import MAX_NAME_CHARS, checked_name, name_from_folder, name_key
from wingroom.readers.checkout.git import as_fork, checkout_of, first_commit, last_commit
from wingroom.readers.checkout.repository import Tree, parent_repository
from wingroom.settings import load_project_settings
from wingroom.text.encodings import storable

LABEL_CHARS = 800  # the most that the gateway takes of a host or a folder
_IF_ANOTHER = "If it is another project, run `wingroom init --wing NAME` in it"

# Of what is written from a tree. An ingest is `either`: files are shared, and conversations not.
Privacy = Literal["shared", "private", "either"]


@dataclass(frozen=True)
class Project:
    """A tree, and the wing that it means, which may not exist yet.

    `is_named` if the user or a setting chose the wing. `is_recognised` if the palace knows the
    tree or its parent, where otherwise only a name speaks for it. `match` is its root in this
    wing. `remark` explains a choice that the user may not expect.
    """

    tree: Tree
    wing: str
    existing: WingInfo | None
    is_named: bool = False
    is_recognised: bool = False
    is_submodule: bool = False
    match: Match | None = None
    remark: str | None = None

    @property
    def stored_root(self) -> Root:
        """The root as the gateway has it now, before a move is recorded."""
        if self.match is None:
            return self.tree.root
        return Root(self.match.root.location, self.tree.root.clone)

    def checkout(self, followed: str | None) -> Checkout | None:
        """Where the tree stands, against the default branch and the commit that its wing has."""
        checkout = checkout_of(self.tree, followed)
        if checkout and self.match and self.match.relation == "fork":
            return as_fork(self.tree, checkout, self.match.root.location, followed)
        return checkout


class Projects:
    """The wings that the user can see, as they were when this was made or last recorded a root."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self.wings = client.wings()

    def of(self, tree: Tree, wing: str | None = None) -> Project:
        """The wing given; else the settings'; else the one that has the tree; else by its name."""
        if wing is None:
            wing = load_project_settings(tree.folder, self._client.settings).wing
        if wing is not None:
            return self._named(tree, checked_name(wing, "wing"))
        return self.of_unnamed(tree)

    def of_unnamed(self, tree: Tree) -> Project:
        """The project of a tree for which nobody has named a wing."""
        as_submodule = self._as_submodule(tree)
        if as_submodule and as_submodule.match:
            return as_submodule
        recognition = self._among_independent_roots(tree)
        if match := recognition.match():
            existing, remark = self.named(match.wing), _remark_on(tree, match)
            return Project(
                tree, match.wing, existing, is_recognised=True, match=match, remark=remark
            )
        return as_submodule or self._by_name(tree, recognition)

    def named(self, name: str) -> WingInfo | None:
        """The wing that has this name, or had it."""
        for wing in self.wings:
            if name_key(name) in map(name_key, (wing.name, *wing.former_names)):
                return wing
        return None

    def current_name(self, name: str) -> str:
        existing = self.named(name)
        return existing.name if existing else name

    def to_write(self, tree: Tree, wing: str | None) -> Project:
        """Finds the project to write to. A 0.1.0 gateway is asked too, since it lists no clones."""
        project = self.of(tree, wing)
        is_older = any(each.known_roots is None for each in self.wings)
        if not is_older or project.is_named or project.is_recognised:
            return project
        wing = self._client.manifest(ManifestRequest(tree.root, project.wing)).wing
        return replace(project, wing=wing, existing=self.named(wing))

    def record(self, project: Project, privacy: Privacy) -> None:
        """Tell the gateway what is new about a tree whose wing exists and may be written to."""
        wing = project.existing
        if wing is None or wing.role == "reader" or wing.known_roots is None:
            return
        if project.match is None or _has_news(project.tree, project.match, privacy):
            self._client.record_root(_report(project, privacy))
            self.wings = self._client.wings()

    def record_new(self, project: Project, privacy: Privacy) -> None:
        """Record a tree after the write that may have created its wing."""
        if project.existing is None:
            self.wings = self._client.wings()
            self.record(replace(project, existing=self.named(project.wing)), privacy)

    def _named(self, tree: Tree, wing: str) -> Project:
        existing = self.named(wing)
        wing = self.current_name(wing)
        match = self._match_in(tree, existing)
        independent = self._among_independent_roots(tree).match()
        outer = self._as_submodule(tree)
        is_in_parents_wing = outer is not None and name_key(outer.wing) == name_key(wing)
        return Project(
            tree,
            wing,
            existing,
            is_named=True,
            is_recognised=bool(match or independent or (outer and outer.is_recognised)),
            is_submodule=is_in_parents_wing and (match is None or match.root.submodule),
            match=match,
        )

    def _as_submodule(self, tree: Tree) -> Project | None:
        """A submodule in its parent's wing."""
        parent = parent_repository(tree)
        if parent is None:
            return None
        outer = self.of(parent)
        match = self._match_in(tree, outer.existing)
        return replace(outer, tree=tree, is_submodule=True, match=match, remark=None)

    def _by_name(self, tree: Tree, recognition: Recognition) -> Project:
        """A tree that is new takes its name, unless that is the wing of another repository."""
        location, namesake = tree.root.location, self.repository_of(tree.name)
        if tree.git_folder and namesake:
            wing = self._free_name(tree)
            why = f"{tree.name} is the wing of another repository, {namesake.location}"
            return Project(tree, wing, self.named(wing), remark=_apart(tree, wing, why, tree.name))
        if existing := self.named(tree.name):
            remark = None
            if tree.git_folder or namesake:
                remark = f"{location} joins the wing {existing.name}, by its name. {_IF_ANOTHER}"
            return Project(tree, existing.name, existing, remark=remark)
        if relative := recognition.relative():
            why = f"its history starts as that of {relative.root.location} does"
            return Project(
                tree, tree.name, None, remark=_apart(tree, tree.name, why, relative.wing)
            )
        return Project(tree, tree.name, None)

    def _free_name(self, tree: Tree) -> str:
        """The tree's name after that of its owner or folder, such as globex-api."""
        owner = re.split(r"[/\\]", f"/{tree.root.location}")[-2]
        stem = name_from_folder(f"{owner}-{tree.name}".strip("-")[-MAX_NAME_CHARS + 8 :])
        names = chain([stem], (f"{stem}-{number}" for number in count(2)))
        return next(name for name in names if not self.repository_of(name))

    def repository_of(self, name: str) -> KnownRoot | None:
        """The repository that a wing is there for, if it has one."""
        wing = self.named(name)
        known = wing.known_roots if wing else None
        return next((r for r in known or () if r.is_repository and not r.submodule), None)

    def _among_independent_roots(self, tree: Tree) -> Recognition:
        """Recognises a tree among the roots that are no submodules.

        A submodule's place in its parent's wing is not for a clone that stands alone.
        """
        known = [each for wing in self.wings for each in _roots_of(wing)]
        independent = [each for each in known if not each.root.submodule]
        return Recognition(tree, independent, wing_is_named=False)

    def _match_in(self, tree: Tree, wing: WingInfo | None) -> Match | None:
        if wing is None:
            return None
        return Recognition(tree, _roots_of(wing), wing_is_named=True).match()


def _apart(tree: Tree, wing: str, why: str, other_wing: str) -> str:
    return (
        f"{tree.root.location} gets a wing of its own, {wing}: {why}. "
        f"If they are one project, run `wingroom init --wing {shlex.quote(other_wing)}` in it"
    )


def _remark_on(tree: Tree, match: Match) -> str | None:
    """Say, the first time, that a tree is taken for a root at another location."""
    location = tree.root.location
    is_recorded = any(checkout.location == location for checkout in match.root.checkouts)
    if match.relation == "same" or is_recorded:
        return None
    what = "a fork of" if match.relation == "fork" else "the new place of"
    return (
        f"{location} is taken for {what} {match.root.location}, so its wing is {match.wing}. "
        f"{_IF_ANOTHER}"
    )


def _roots_of(wing: WingInfo) -> list[Candidate]:
    known = wing.known_roots
    if known is None:  # a gateway of release 0.1.0 tells only their locations
        known = [KnownRoot("", location, wing.created_at) for location in wing.roots]
    return [Candidate(wing.name, root) for root in known]


def _has_news(tree: Tree, match: Match, privacy: Privacy) -> bool:
    """Whether the gateway would learn anything. A fork or a private write adds only a checkout."""
    known = match.root
    here = KnownCheckout(socket.gethostname()[:LABEL_CHARS], _folder(tree), tree.root.location)
    if here not in known.checkouts or tree.root.clone not in (None, *known.clones):
        return True
    if privacy == "private" or match.relation == "fork":
        return False
    if privacy == "shared" and not known.shared:
        return True
    locations = {tree.root.location, *tree.aliases}
    lacks_history = tree.git_folder is not None and not known.last_commit
    return lacks_history or not locations <= {known.location, *known.aliases}


def _report(project: Project, privacy: Privacy) -> RootReport:
    tree, match = project.tree, project.match
    return RootReport(
        wing=project.wing,
        root=tree.root,
        host=socket.gethostname()[:LABEL_CHARS],
        folder=_folder(tree),
        known_as=match.root.id if match else None,
        relation=match.relation if match else "same",
        aliases=list(tree.aliases[:MOST_ALIASES]),
        first_commit=(match and match.root.first_commit) or first_commit(tree),
        last_commit=last_commit(tree),
        submodule=project.is_submodule,
        share=privacy == "shared",
        private=privacy == "private",
    )


def _folder(tree: Tree) -> str:
    return storable(str(tree.folder))[:LABEL_CHARS]
