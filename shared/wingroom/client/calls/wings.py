"""Renaming, merging and removing wings."""

from wingroom.api.wings import MergeWings, RemoveWing, RenameWing, WingChange, WingSummary
from wingroom.client.calls.arguments import or_fields_of
from wingroom.client.calls.base import Calls


class WingCalls(Calls):
    def wing_summaries(self) -> list[WingSummary]:
        """Each wing with its size and former names, and then those that can be restored."""
        self.require_release("0.2.0", "listing wings with their sizes")
        return self._call("GET", "/api/wings/summaries", list[WingSummary])

    @or_fields_of(RenameWing)
    def rename_wing(self, request: RenameWing) -> WingChange:
        self.require_release("0.2.0", "renaming a wing")
        return self._call("POST", "/api/wings/rename", WingChange, request)

    @or_fields_of(MergeWings)
    def merge_wings(self, request: MergeWings) -> WingChange:
        """Moves one wing's content into another.

        The content has moved once the answer's job is done.
        """
        self.require_release("0.2.0", "merging wings")
        return self._call("POST", "/api/wings/merge", WingChange, request)

    @or_fields_of(RemoveWing)
    def remove_wing(self, request: RemoveWing) -> WingChange:
        """Removes a wing. `restore` takes the answer's `removal_id`."""
        self.require_release("0.2.0", "removing a wing")
        return self._call("POST", "/api/wings/remove", WingChange, request)
