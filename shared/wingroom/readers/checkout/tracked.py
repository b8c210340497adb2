"""What git tracks in a checkout, and what its attributes say of those files."""

from contextlib import suppress
from functools import cached_property

from wingroom.readers.checkout.generated import head_of
from wingroom.readers.checkout.git import git_bytes
from wingroom.readers.checkout.git_ignores import composed, folders_above, list_files
from wingroom.readers.checkout.repository import Tree
from wingroom.readers.checkout.vendored import copyright_holders, is_on_shelf

SAMPLED_FILES = 200  # that are read to learn whose copyright the repository's own files bear

_ATTRIBUTES = {"linguist-generated": "generated", "linguist-vendored": "vendored"}


class Tracked:
    """Paths are relative to the checkout, and a folder's ends in `/`."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._files = sorted(list_files(tree, "--cached"))
        self._paths = {path.lower() for path in self._files}
        self._paths |= {folder for path in self._paths for folder in folders_above(path)}
        self._marks: dict[str, str] = {}
        self._vouched: set[str] = set()
        self._read_attributes()

    def has(self, path: str) -> bool:
        """Whether git tracks a file, or any file in a folder."""
        return composed(path).lower() in self._paths

    def mark(self, path: str) -> str | None:
        """Gives `generated` or `vendored`, if an attribute says so of a file or a whole folder."""
        return self._marks.get(composed(path))

    def vouches_for(self, path: str) -> bool:
        """Whether an attribute denies that a file, or any in a folder, is generated or vendored."""
        return composed(path) in self._vouched

    @cached_property
    def own_holders(self) -> set[str]:
        """Those whom the copyright lines of the repository's own files name."""
        own = [path for path in self._files if not is_on_shelf(path)]
        at_root = [path for path in own if "/" not in path]
        holders = set()
        for path in at_root[:SAMPLED_FILES] + own[:: len(own) // SAMPLED_FILES + 1]:
            file = self._tree.folder / path
            with suppress(OSError):
                if file.is_file() and not file.is_symlink():
                    holders |= copyright_holders(head_of(file))
        return holders

    def _read_attributes(self) -> None:
        asked = ("check-attr", "-z", "--stdin", *_ATTRIBUTES)
        output = git_bytes(self._tree, *asked, given=self._files, separator="\0") or b""
        fields = output.decode(errors="backslashreplace").split("\0")
        for path, attribute, value in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
            if value in ("unset", "false"):
                self._vouched.update([path, *folders_above(path)])
            elif value != "unspecified":
                self._marks[path] = _ATTRIBUTES[attribute]
        if not self._marks:
            return
        unmarked = (path for path in self._files if path not in self._marks)
        mixed = {folder for path in unmarked for folder in folders_above(path)}
        for path, mark in list(self._marks.items()):
            self._marks.update({each: mark for each in folders_above(path) if each not in mixed})
