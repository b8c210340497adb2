"""Making a wing for a project on this machine, as `wingroom init` and `wingroom setup` do."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from wingroom.api.taxonomy import Initialised, InitRequest
from wingroom.client.client import Client
from wingroom.client.wing_choice import Project, Projects
from wingroom.client.wings import writing_to
from wingroom.errors import BadInputError
from wingroom.identity import DIARY_WING, checked_name
from wingroom.readers.checkout.folder_rooms import room_of_path
from wingroom.readers.checkout.repository import Tree, enclosing_tree
from wingroom.readers.checkout.walk import walk
from wingroom.settings import PROJECT_FILE, load_project_settings
from wingroom.settings_file import edit_settings


class Linked(NamedTuple):
    """A folder that was linked to a wing.

    `former_wing` is the one that the project has been stored in so far, if that is another.
    """

    wing: str
    folder: Path
    former_wing: str | None


def init_project(
    client: Client,
    folder: Path,
    wing: str | None = None,
    *,
    dry_run: bool = False,
    on_remark: Callable[[str], None] = lambda remark: None,
) -> Initialised:
    """Make a wing with a room for each folder, and name the wing in the project's settings.

    `on_remark` is told why, if the project gets a wing apart from one of the same name.
    """
    if not folder.is_dir():
        raise BadInputError(f"{folder} is not a folder; give a project's folder")
    start = folder.resolve()
    tree = enclosing_tree(start)
    found = walk(tree, start, load_project_settings(tree.folder, client.settings).excludes)
    with writing_to(client, tree, wing, "shared", dry_run=dry_run) as project:
        if project.remark:
            on_remark(project.remark)
        former_names = project.existing.former_names if project.existing else []
        rooms = {room_of_path(project.wing, path, former_names) for path in found.files}
        names = sorted(room for room in rooms if room)
        done = client.init(InitRequest(project.wing, names, project.tree.root, dry_run))
    if not dry_run:
        edit_settings(tree.folder / PROJECT_FILE, {"wing": done.wing})
    return done


def link_project(client: Client, folder: Path, wing: str) -> Linked:
    """Tie the project around a folder to a wing that exists. Nothing of it is sent or moved."""
    tree, projects = enclosing_tree(folder.resolve()), Projects(client)
    client.taxonomy(checked_name(wing, "wing"))  # the gateway says what is wrong with the name
    before, project = projects.of(tree), projects.of(tree, wing)
    if project.wing == DIARY_WING:
        raise BadInputError(f"{DIARY_WING} holds only diaries; name another wing")
    edit_settings(tree.folder / PROJECT_FILE, {"wing": project.wing})
    projects.record(project, "either")
    has_moved = before.match is not None and before.wing != project.wing
    return Linked(project.wing, tree.folder, before.wing if has_moved else None)


def adopt_project(client: Client, tree: Tree) -> Project:
    """Give a project a wing that `refresh` will fill, and change none of the project's files."""
    with writing_to(client, tree, None, "shared") as project:
        client.init(InitRequest(project.wing, [], project.tree.root))
    return project
