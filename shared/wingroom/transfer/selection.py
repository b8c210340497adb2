"""What one export covers."""

from collections.abc import Mapping
from dataclasses import dataclass

from wingroom.access.scope import Scope
from wingroom.access.viewer import Viewer


@dataclass(frozen=True)
class Selection:
    """What an export takes.

    `names` has the name of each wing to export, by id. `asked_for` is None if that is all.
    """

    viewer: Viewer
    names: Mapping[str, str]
    asked_for: list[str] | None

    @property
    def scope(self) -> Scope:
        return Scope.of(self.viewer).narrow("wing_id", self.names)
