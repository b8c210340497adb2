"""Exporting a palace to a file, and importing one: ours, or another tool's."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec.structs import replace

from wingroom.api.transfer import Content, Curation, End, ImportRequest, SourceRecord, TripleRecord
from wingroom.atomic_write import OWNER_ONLY, atomic_write
from wingroom.client.batching import batches
from wingroom.client.client import Client
from wingroom.errors import BadInputError, UnavailableError
from wingroom.readers.exports import read_export
from wingroom.readers.stores import open_store
from wingroom.readers.stores.records import records_of_store
from wingroom.text.cleanup import cleaned_throughout
from wingroom.text.redaction import redact
from wingroom.text.triples import cleaned_fact

_TAIL_BYTES = 200
_NO_PLACE = "glossary entries, tunnels or triples that have no place here"


@dataclass
class ImportReport:
    """What an import brought in.

    `left` counts what the other tool's store has and this palace has no place for.
    """

    tool: str = "wingroom"
    counts: Counter[str] = field(default_factory=Counter)
    left: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    job_ids: list[str] = field(default_factory=list)
    created_wings: list[str] = field(default_factory=list)


def export_to(client: Client, file: Path, wing: str | None = None) -> int:
    """Returns the number of records. An earlier file is replaced only by a whole export."""
    try:
        with atomic_write(file, OWNER_ONLY) as stream:
            return export_into(client, stream.write, wing)
    except OSError as error:
        raise BadInputError(f"cannot write {file}: {error.strerror}; check the path") from error


def export_into(client: Client, write: Callable[[bytes], object], wing: str | None = None) -> int:
    tail = b""
    for chunk in client.export(wing):
        write(chunk)
        tail = (tail + chunk)[-_TAIL_BYTES:]
    try:
        return msgspec.json.decode(tail.rstrip().rpartition(b"\n")[2], type=End).records
    except msgspec.DecodeError as error:
        raise UnavailableError("the export was cut short; run it again") from error


def import_from(client: Client, path: Path) -> ImportReport:
    """Imports an export, or another tool's store.

    Running it again adds nothing, so an import that was interrupted is simply repeated.
    """
    report = ImportReport()
    try:
        path.stat()
        if store := open_store(path):
            with store:
                _send(client, records_of_store(store, client.me().name), report)
            report.tool, report.warnings = store.tool, store.warnings
            report.left += store.left
        else:
            for _ in read_export(path):  # a damaged file is refused before any of it is stored
                pass
            _send(client, read_export(path), report)
    except OSError as error:
        raise BadInputError(f"cannot read {path}: {error.strerror}; check the path") from error
    return report


def _send(client: Client, records: Iterable[Content], report: ImportReport) -> None:
    cleaned = _redacted(records, report)
    for batch in batches(cleaned, lambda r: len(msgspec.json.encode(r)), client.settings.limits):
        done = client.import_records(ImportRequest(batch))
        report.counts.update(
            added=done.added,
            kept=done.kept,
            withheld=done.withheld,
            redacted=done.redacted,
            triples=done.triples,
            memories=done.memories,
        )
        report.left += Counter({_NO_PLACE: done.left})
        report.job_ids += done.job_ids
        report.created_wings += done.created_wings


def _redacted(records: Iterable[Content], report: ImportReport) -> Iterator[Content]:
    for record in records:
        if isinstance(record, SourceRecord):
            texts = [redact(drawer.text) for drawer in record.drawers]
            report.counts["redacted"] += sum(secrets for _, secrets in texts)
            drawers = [replace(d, text=t.text) for d, t in zip(record.drawers, texts, strict=True)]
            yield replace(record, drawers=drawers)
        elif isinstance(record, TripleRecord):
            try:
                fact, secrets = cleaned_fact(record.subject, record.predicate, record.object)
            except BadInputError:
                report.left["triples with a part that is empty or too long"] += 1
            else:
                report.counts["redacted"] += secrets
                yield replace(record, **fact._asdict())
        elif isinstance(record, Curation):
            clean, secrets = cleaned_throughout(record)
            report.counts["redacted"] += secrets
            yield replace(clean, wing=record.wing)
        else:
            yield record
