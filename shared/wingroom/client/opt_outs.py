"""Which conversations their owner keeps out of the palace."""

import os
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from wingroom.errors import BadInputError
from wingroom.readers.checkout.repository import enclosing_tree
from wingroom.readers.checkout.worktrees import repository_of_removed
from wingroom.settings import CONFIG_FILE, PROJECT_FILE, Settings, read_project_file


class OptOuts:
    """Reads `sweep_excludes`, and `sweep = false` in a project's file. Make one for each sweep."""

    def __init__(self, settings: Settings) -> None:
        self._excluded = {
            spelling for entry in settings.sweep_excludes for spelling in _spellings(entry)
        }
        self._reasons: dict[str, str | None] = {}

    def reason(self, cwd: str | None) -> str | None:
        """Says why a conversation that took place in this folder is kept out, if it is."""
        if not cwd or "\0" in cwd:
            return None
        if cwd not in self._reasons:
            folders = list(_folders_over(Path(cwd)))
            reasons = [*map(self.exclusion, folders), *map(_project_refusal, folders)]
            self._reasons[cwd] = next(filter(None, reasons), None)
        return self._reasons[cwd]

    def exclusion(self, path: Path) -> str | None:
        """Says which entry of `sweep_excludes` covers a path, if one does."""
        for each in map(str, (path, *path.parents)):
            for excluded in self._excluded:
                if each == excluded or fnmatch(each, excluded):
                    return f"`sweep_excludes` lists {excluded}"
        return None


def _spellings(entry: str) -> set[str]:
    """An entry as it is written and with its links followed, since an agent may record either."""
    path = Path(os.path.expanduser(entry.strip()))  # noqa: PTH111  # Path's own can raise
    if not path.is_absolute() or "\0" in entry:
        raise BadInputError(
            f"{CONFIG_FILE}: `sweep_excludes` has {entry[:60]!r}, which is no whole path; "
            "start it with / or ~"
        )
    return {str(path), os.path.realpath(path)}


def _folders_over(cwd: Path) -> Iterator[Path]:
    """A working directory, the main checkout if it is a worktree, and every folder above them."""
    if not cwd.is_absolute():  # it is another system's
        return
    real = Path(os.path.realpath(cwd))
    starts = [cwd, real]
    with suppress(OSError, ValueError):
        tree = enclosing_tree(real)
        if not (real.exists() or tree.git_folder):
            tree = repository_of_removed(real, by_name_alone=True) or tree
        if tree.git_folder:
            starts.append(tree.git_folder)
    yield from dict.fromkeys(folder for start in starts for folder in (start, *start.parents))


def _project_refusal(folder: Path) -> str | None:
    """A file that cannot be understood keeps conversations out if it might have meant to."""
    file = folder / PROJECT_FILE
    with suppress(OSError):
        try:
            return None if read_project_file(folder).sweep else f"{file} says `sweep = false`"
        except BadInputError as error:
            return str(error) if b"sweep" in file.read_bytes().replace(b"\0", b"") else None
    return None
