"""The part of curation that needs the checkout: anchoring evidence, scanning, and verifying."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from wingroom.api.branches import Branch
from wingroom.api.captures import Capture, CaptureReceipt, CaptureRequest, TouchedFile
from wingroom.api.evidence import VerifyRequest
from wingroom.api.ingest import Checkout
from wingroom.api.memories import Curated, CurateRequest, Remembered, RememberRequest, Verified
from wingroom.client.batching import batches
from wingroom.client.branches import branch_to_write, settle
from wingroom.client.client import Client
from wingroom.client.wing_choice import Project, Projects
from wingroom.client.wings import manifest_of, writing_to
from wingroom.errors import BadInputError, ForbiddenError
from wingroom.identity import digest
from wingroom.readers.branches.clone import Clone
from wingroom.readers.checkout.history import commits
from wingroom.readers.checkout.repository import Tree, enclosing_tree
from wingroom.readers.evidence import anchored, check, parse_link

USUAL_COMMITS = 500
DRY_RUN_CAPTURES = 1000
FINDINGS_A_REQUEST = 2000


def remember_at(
    client: Client,
    folder: Path,
    request: RememberRequest,
    evidence: Sequence[str],
    *,
    approve: bool = False,
    everywhere: bool = False,
) -> Remembered:
    """Store a memory with its evidence. With `approve`, what it proposes is approved at once.

    `evidence` is as typed, with paths relative to `folder`. What is not there is refused.
    On a side branch the memory holds only there, unless it is for `everywhere`.
    """
    client.stand_in(folder)
    if not everywhere:
        branch = branch_to_write(client, enclosing_tree(folder), request.wing, cited=bool(evidence))
        request = replace(request, branch=branch)
    done = _remember(client, folder, request, evidence)
    if not approve or not done.proposals:
        return done
    approved = [client.approve(proposal.id) for proposal in done.proposals]
    return replace(done, proposals=approved, memory=approved[-1].new)


def _remember(
    client: Client, folder: Path, request: RememberRequest, evidence: Sequence[str]
) -> Remembered:
    if not evidence:
        return client.remember(request)
    tree = enclosing_tree(folder)
    links = [anchored(tree, parse_link(spec), folder) for spec in evidence]
    with writing_to(client, tree, request.wing, "private" if request.private else "shared"):
        return client.remember(replace(request, evidence=links, root=tree.root))


def capture_at(
    client: Client, tree: Tree | None, wing: str, captures: Iterable[Capture], *, private: bool
) -> CaptureReceipt:
    """Sends captures of work that was done in a tree.

    A capture is not judged, so a file that the tree lacks is stored as it was named.
    """
    if tree is None:
        return _send(client, None, wing, [(captures, None)], private=private)
    with writing_to(client, tree, wing, "private" if private else "shared"):
        given = (_with_anchors(tree, each) for each in captures)
        branch = branch_to_write(client, tree, wing, cited=True)
        return _send(client, tree, wing, [(given, branch)], private=private)


def scan(
    client: Client, tree: Tree, wing: str, since: str | None, limit: int = USUAL_COMMITS
) -> CaptureReceipt:
    """Capture each commit once, however often it is scanned. A side branch's are tied to it."""
    found = list(commits(tree, since=since, limit=limit))
    with writing_to(client, tree, wing, "shared") as project:
        settle(client, project)
        branch = branch_to_write(client, tree, wing, cited=True)
        own = set()
        if branch and not Clone(tree).has_landed(branch.tip):
            own = set(Clone(tree).own_commits(branch.tip))
        shared = [each for each in found if each.commit not in own]
        tied = [each for each in found if each.commit in own]
        return _send(client, tree, wing, [(shared, None), (tied, branch)], private=False)


def curate_all(client: Client, wing: str, *, dry_run: bool) -> Iterator[Curated]:
    """Curates all of a wing's waiting captures.

    Its calls are short enough to show progress. A dry run takes nothing, so it is one call.
    """
    if dry_run:
        yield client.curate(CurateRequest(wing, dry_run, DRY_RUN_CAPTURES))
        return
    while True:
        yield (done := client.curate(CurateRequest(wing)))
        if not done.remaining:
            return


def verify(client: Client, tree: Tree, wing: str, *, force: bool = False) -> Verified:
    """Settle the memories of side branches, and then check evidence against the checkout."""
    project = Projects(client).of(tree, wing)
    settled = settle(client, project)
    root = replace(project.stored_root, checkout=_checkout(project, _followed(client, tree, wing)))
    findings, counts = check(tree, client.evidence(wing, root)), Counter[str]()
    for start in range(0, len(findings) or 1, FINDINGS_A_REQUEST):
        part = findings[start : start + FINDINGS_A_REQUEST]
        done = client.record_findings(VerifyRequest(wing, root, part, force))
        counts.update(done.counts)
    return replace(done, counts=dict(counts), settled=settled)


def _checkout(project: Project, followed: str | None) -> Checkout | None:
    """Tell where a checkout stands, with a side branch named as its memories' ties name it."""
    checkout = project.checkout(followed)
    side = Clone(project.tree).side_branch()
    if checkout and side:
        return replace(checkout, on_default_branch=False, branch=side.name)
    return checkout


def _followed(client: Client, tree: Tree, wing: str) -> str | None:
    try:
        return manifest_of(client, tree, wing).commit
    except ForbiddenError:  # a reader changes nothing shared, from any commit
        return None


def _send(
    client: Client,
    tree: Tree | None,
    wing: str,
    by_branch: Iterable[tuple[Iterable[Capture], Branch | None]],
    *,
    private: bool,
) -> CaptureReceipt:
    requests = (
        CaptureRequest(wing, batch, tree.root if tree else None, private, branch)
        for captures, branch in by_branch
        for batch in batches(
            captures, lambda c: len(msgspec.json.encode(c)), client.settings.limits
        )
    )
    total = CaptureReceipt([], 0, 0)
    for part in map(client.capture, requests):
        total = CaptureReceipt(
            total.capture_ids + part.capture_ids,
            total.stored + part.stored,
            total.redacted + part.redacted,
            total.wing_created or part.wing_created,
        )
    return total


def _with_anchors(tree: Tree, capture: Capture) -> Capture:
    """Anchors a capture's files in the checkout.

    Its key is fixed first: the same payload is one capture, though its files have changed.
    """
    key = capture.idempotency_key or digest(msgspec.json.encode(capture).decode())
    files = [_anchored(tree, file) for file in capture.files]
    return replace(capture, files=files, idempotency_key=key)


def _anchored(tree: Tree, file: str | TouchedFile) -> str | TouchedFile:
    try:
        if isinstance(file, str):
            link = TouchedFile(**msgspec.structs.asdict(parse_link(file)))
            return anchored(tree, link, tree.folder) if link.path else file
        return file if file.anchor else anchored(tree, file, tree.folder)
    except BadInputError:
        return file
