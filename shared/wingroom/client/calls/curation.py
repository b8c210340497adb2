"""Captures, memories, proposals and evidence."""

from typing import Literal

from msgspec.structs import replace

from wingroom.api.captures import CaptureReceipt, CaptureRequest, StoredCapture
from wingroom.api.evidence import Evidence, VerifyRequest
from wingroom.api.ingest import Root
from wingroom.api.memories import (
    Curated,
    CurateRequest,
    Edited,
    EditRequest,
    Facts,
    History,
    Memory,
    NewProposal,
    Proposal,
    ProposalState,
    Rejection,
    Remembered,
    RememberRequest,
    Verified,
)
from wingroom.client.calls.arguments import or_fields_of, request_from
from wingroom.client.calls.base import Calls, path_of


class CurationCalls(Calls):
    def capture(self, request: CaptureRequest) -> CaptureReceipt:
        from wingroom.text.cleanup import cleaned_throughout  # off the path of `search`

        cleaned = list(map(cleaned_throughout, request.captures))
        request = replace(request, captures=[capture for capture, _ in cleaned])
        receipt = self._call("POST", "/api/captures", CaptureReceipt, request)
        return replace(receipt, redacted=receipt.redacted + sum(found for _, found in cleaned))

    def get_capture(self, capture_id: str) -> StoredCapture:
        return self._call("GET", path_of("captures", capture_id), StoredCapture)

    @or_fields_of(CurateRequest)
    def curate(self, request: CurateRequest) -> Curated:
        return self._call("POST", "/api/curate", Curated, request)

    @or_fields_of(RememberRequest)
    def remember(self, request: RememberRequest) -> Remembered:
        from wingroom.text.private import count_private  # off the path of `search`

        content, secrets = self._clean(request.content)
        self._require_fields(request, "triples", "tags", "expires")
        triples, secrets_in_triples = _cleaned_triples(request.triples)
        secrets += secrets_in_triples
        tags = self._clean_tags(request.tags)
        clean = replace(request, content=content, triples=triples, tags=tags)
        done = self._call("POST", "/api/memories", Remembered, clean)
        dropped = done.private_dropped + count_private(request.content)
        return replace(done, redacted=done.redacted + secrets, private_dropped=dropped)

    def edit(
        self,
        drawer_id: str,
        request: EditRequest | str,
        *,
        triples: Facts | None = None,
        tags: list[str] | None = None,
        expires: str | None = None,
    ) -> Edited:
        """Writes a new version of a note or memory, from a request or from its fields."""
        from wingroom.text.private import count_private  # off the path of `search`

        fields = {"triples": triples, "tags": tags, "expires": expires}
        given = {name: value for name, value in fields.items() if value is not None}
        request = request_from(EditRequest, [request], given, "edit")
        self.require_release("0.2.0", "editing a note")
        content, secrets = self._clean(request.content)
        triples, secrets_in_triples = _cleaned_triples(request.triples)
        tags = request.tags and self._clean_tags(request.tags)
        clean = replace(request, content=content, triples=triples, tags=tags)
        done = self._call("POST", f"{path_of('drawers', drawer_id)}/edit", Edited, clean)
        dropped = done.private_dropped + count_private(request.content)
        redacted = done.redacted + secrets + secrets_in_triples
        return replace(done, redacted=redacted, private_dropped=dropped)

    def memories(
        self, wing: str | None = None, *, doubtful: bool = False, limit: int = 50
    ) -> list[Memory]:
        return self._call(
            "GET", "/api/memories", list[Memory], wing=wing, doubtful=int(doubtful), limit=limit
        )

    def history(self, drawer_id: str) -> History:
        return self._call("GET", f"{path_of('memories', drawer_id)}/history", History)

    def proposals(
        self,
        wing: str | None = None,
        state: ProposalState | Literal["all"] = "waiting",
        limit: int = 50,
    ) -> list[Proposal]:
        return self._call(
            "GET", "/api/proposals", list[Proposal], wing=wing, state=state, limit=limit
        )

    def proposal(self, proposal_id: str) -> Proposal:
        return self._call("GET", path_of("proposals", proposal_id), Proposal)

    def create_proposal(
        self, old_id: str, new_id: str, *, approve: bool = False, keep_both: bool = False
    ) -> Proposal:
        """Propose that one stored note or memory replace another, or say that both hold."""
        self.require_release("0.2.0", "a proposal between two stored memories")
        request = NewProposal(old_id, new_id, approve, keep_both)
        return self._call("POST", "/api/proposals", Proposal, request)

    def approve(self, proposal_id: str) -> Proposal:
        return self._call("POST", f"{path_of('proposals', proposal_id)}/approve", Proposal)

    def reject(self, proposal_id: str, *, keep_both: bool = False) -> Proposal:
        path = f"{path_of('proposals', proposal_id)}/reject"
        return self._call("POST", path, Proposal, Rejection(keep_both))

    def evidence(self, wing: str, root: Root) -> list[Evidence]:
        return self._call(
            "GET", "/api/evidence", list[Evidence], wing=wing, root=root.location, clone=root.clone
        )

    def record_findings(self, request: VerifyRequest) -> Verified:
        """Records what a checkout says of evidence. `curating.verify` makes the findings."""
        return self._call("POST", "/api/verify", Verified, request)


def _cleaned_triples(triples: list[list[str]]) -> tuple[list[list[str]], int]:
    from wingroom.text.triples import cleaned_facts  # off the path of `search`

    facts, secrets = cleaned_facts(triples)
    return [list(fact) for fact in facts], secrets
