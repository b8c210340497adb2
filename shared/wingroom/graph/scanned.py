"""The triples that a scan reads from a repository's history.

Each scan sends all of them, and the repository's stored ones are made to agree with it. Those that
people wrote are never read here, and an end that a person gave is kept.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime

from msgspec.structs import replace
from sqlalchemy import Connection

from wingroom import identity
from wingroom.access.viewer import Viewer
from wingroom.api.graph import FactScan, FactsScanned, Moment, Window
from wingroom.auth.near_misses import warns_of_near_miss
from wingroom.auth.roots import attach_root, root_in
from wingroom.auth.wing_roles import open_wing
from wingroom.graph.add import Place, drafted
from wingroom.ledger import audit, graph_scans, kept_out, triple_changes, triples
from wingroom.ledger.graph_scans import ScanRow
from wingroom.ledger.triples import TripleRow
from wingroom.palace import Palace
from wingroom.text.triples import DEPENDS_ON, cleaned_fact
from wingroom.times import now

# A stored triple, and what it should be. One of them is None for a new or a withdrawn triple.
_Change = tuple[TripleRow | None, TripleRow | None]


@warns_of_near_miss
def record_scan(palace: Palace, viewer: Viewer, scan: FactScan) -> FactsScanned:
    """Records a scan, unless a later commit of its repository has been scanned."""
    with palace.ledger.write() as db:
        wing, _ = open_wing(db, viewer, scan.wing)
        root_id = attach_root(db, viewer, wing.id, scan.root)
        root = root_in(db, viewer, wing.id, scan.root)
        triple_changes.lock(db)
        scanner = identity.digest(viewer.name, scan.root.clone or "")
        last = graph_scans.of_root(db, root_id)
        if last and _is_behind(scan, scanner, last):
            return FactsScanned(behind=last.tip)
        if last is None or last.tip != scan.tip.commit:
            graph_scans.put(db, ScanRow(root_id, scan.tip.commit, scan.tip.at, scanner))

        at = now()
        place = Place(wing.id, identity.SHARED)
        stored = triples.scanned_from(db, place.scope, root.locations)
        read = [_drafted(viewer, place, wing.name, root.location, w, at) for w in scan.windows]
        stored, read = _unforgotten(db, wing.id, stored), _unforgotten(db, wing.id, read)
        changes = list(_changes(stored, read, scan.horizon, last))
        counts = _store(db, changes, at)
        if counts:
            audit.record(db, viewer, "kg_scan", wing.id, identity.SHARED, **counts)
    holding = Counter(new.predicate for _, new in changes if new and new.holds(now()))
    return replace(FactsScanned(dict(holding), horizon=scan.horizon), **counts)


def _unforgotten(db: Connection, wing_id: str, rows: list[TripleRow]) -> list[TripleRow]:
    """Leaves out the triples that were forgotten, and those of forgotten files."""
    marks = [kept_out.marks_of_scanned(row) for row in rows]
    forgotten = kept_out.among(db, wing_id, set().union(*marks))
    return [row for row, own in zip(rows, marks, strict=True) if own.isdisjoint(forgotten)]


def _is_behind(scan: FactScan, scanner: str, last: ScanRow) -> bool:
    """The clone that scanned last may go back, as after a reset. Another must be newer."""
    has_it = last.tip in (scan.tip.commit, scan.contains)
    return not has_it and scanner != last.scanner and scan.tip.at <= last.tip_at


def _drafted(
    viewer: Viewer, place: Place, wing: str, root: str, window: Window, at: datetime
) -> TripleRow:
    subject = wing if window.predicate == DEPENDS_ON else window.subject
    fact, _ = cleaned_fact(subject, window.predicate, window.object)
    row = replace(
        drafted(viewer, place, fact, at, valid_from=window.start.at),
        source_root=root,
        source_file=identity.checked_path(window.source_file),
        commit=window.start.commit,
    )
    return _ended(row, window.end) if window.end else row


def _ended(row: TripleRow, end: Moment) -> TripleRow:
    return replace(row, valid_to=end.at, end_commit=end.commit)


def _changes(
    stored: list[TripleRow], read: list[TripleRow], horizon: Moment | None, last: ScanRow | None
) -> Iterator[_Change]:
    by_fact: dict[tuple[str, ...], tuple[list[TripleRow], list[TripleRow]]]
    by_fact = defaultdict(lambda: ([], []))
    for side, rows in enumerate((stored, read)):
        for row in sorted(rows, key=lambda row: (row.start, row.end)):
            # The subject of a dependency is the wing, whose name may have changed.
            key = row.keys[1:] if row.predicate == DEPENDS_ON else row.keys
            by_fact[key][side].append(row)
    for olds, news in by_fact.values():
        for old, new in _paired(olds, news, horizon):
            if horizon:
                new = _past_horizon(old, new, horizon, last)
            yield old, _revised(old, new) if old else new


def _paired(
    olds: list[TripleRow], news: list[TripleRow], horizon: Moment | None
) -> Iterator[_Change]:
    """Pairs one fact's stored windows with those now read, by the surest sign first."""

    def is_in_sight(old: TripleRow) -> bool:
        return horizon is None or old.end > horizon.at

    signs: list[Callable[[TripleRow, TripleRow], bool]] = [
        lambda old, new: old.commit == new.commit,
        lambda old, new: max(old.start, new.start) < min(old.end, new.end),
        # A rewrite may move every date, and a shallow clone may begin after a person's end.
        lambda old, _: is_in_sight(old) or (old is latest and old.was_ended_by_person),
    ]
    latest = olds[-1] if olds else None
    olds, news = olds.copy(), news.copy()
    for is_same in signs:
        for new in news.copy():
            old = next((old for old in olds if is_same(old, new)), None)
            if old:
                olds.remove(old)
                news.remove(new)
                yield old, new
    yield from ((old, None) for old in olds)
    yield from ((None, new) for new in news)


def _past_horizon(
    old: TripleRow | None, new: TripleRow | None, horizon: Moment, last: ScanRow | None
) -> TripleRow | None:
    """Completes what a shallow clone read with what was known of the time before it begins."""
    if new and new.commit != horizon.commit:
        return new
    if old is None or old.start > horizon.at:
        was_absent_before = last is not None and last.tip_at < horizon.at
        if new is None or was_absent_before:
            return new
        return replace(new, valid_from=None)
    if new:
        return replace(
            new, valid_from=old.valid_from, commit=old.commit, source_file=old.source_file
        )
    return _ended(old, horizon) if old.end > horizon.at else old


def _revised(old: TripleRow, new: TripleRow | None) -> TripleRow | None:
    """Gives a stored triple's next version, or None if the history no longer has it."""
    if old.was_ended_by_person and (new is None or old.end <= new.end):
        return old
    if new is None:
        return None
    return replace(
        new,
        id=old.id,
        key=old.key,
        author=old.author,
        replaced_by=old.replaced_by,
        recorded_at=old.recorded_at,
        known_from=old.known_from,
    )


def _store(db: Connection, changes: list[_Change], at: datetime) -> Counter[str]:
    """Writes the changes, and counts them by the fields of `FactsScanned`."""
    added = [new for old, new in changes if new and old is None]
    triples.add(db, added)
    counts = Counter(added=len(added))
    for old, new in changes:
        if old is None or old == new:
            continue
        if new is None:
            triples.withdraw(db, old, at)
            counts["withdrawn"] += 1
        else:
            triples.put_version(db, new, at)
            if new.valid_to and not old.valid_to:
                counts["ended"] += 1
            else:
                counts["corrected"] += 1
    return +counts
