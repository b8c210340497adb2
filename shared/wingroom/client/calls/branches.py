"""The memories of side branches."""

from pathlib import Path

from wingroom.api.branches import BRANCH_HEADER, ReviveRequest, Settled, SettleRequest, Tie
from wingroom.client.calls.arguments import or_fields_of
from wingroom.client.calls.base import Calls

BRANCHES_RELEASE = "0.2.0"


class BranchCalls(Calls):
    def stand_in(self, folder: Path) -> None:
        """Read from now on as one who is on the branch that a folder has checked out."""
        from wingroom.readers.branches.head import standing_keys  # most hooks need not pay for it

        self._transport.headers[BRANCH_HEADER] = ",".join(standing_keys(folder))

    def branch_ties(self, wing: str | None = None) -> list[Tie]:
        self.require_release(BRANCHES_RELEASE, "memories of branches")
        return self._call("GET", "/api/branches", list[Tie], wing=wing)

    def settle_branches(self, request: SettleRequest) -> Settled:
        """Records what became of side branches, for the memories that hold on them.

        `branches.settle` makes the request from a checkout.
        """
        self.require_release(BRANCHES_RELEASE, "memories of branches")
        return self._call("POST", "/api/branches/settle", Settled, request)

    @or_fields_of(ReviveRequest)
    def revive(self, request: ReviveRequest) -> Settled:
        self.require_release(BRANCHES_RELEASE, "memories of branches")
        return self._call("POST", "/api/branches/revive", Settled, request)
