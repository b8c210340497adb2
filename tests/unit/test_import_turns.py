"""An import lets its wing's other writers in between its records."""

from contextlib import closing
from types import SimpleNamespace

import msgspec

from wingroom.access.viewer import LOCAL
from wingroom.api.ingest import NoteRequest
from wingroom.api.transfer import SourceRecord
from wingroom.indexing.startup import prepare
from wingroom.ingest.notes import add_note
from wingroom.lifecycle.export import export_lines
from wingroom.profiles import open_palace
from wingroom.settings import Settings
from wingroom.transfer import importer


def source_records(palace):
    lines = b"".join(export_lines(palace, LOCAL, None, None)).splitlines()
    sources = [line for line in lines if msgspec.json.decode(line)["type"] == "source"]
    return [msgspec.json.decode(line, type=SourceRecord) for line in sources]


def test_a_write_gets_in_between_an_imports_transactions(tmp_path, monkeypatch):
    with (
        closing(open_palace(Settings(palace=str(tmp_path / "from")))) as origin,
        closing(open_palace(Settings(palace=str(tmp_path / "to")))) as palace,
    ):
        for each in (origin, palace):
            prepare(each)
        for number in range(3):
            add_note(origin, LOCAL, NoteRequest(f"Entry {number} of the log.", "harbour"))
        seen = []

        def write_meanwhile(seconds):
            add_note(palace, LOCAL, NoteRequest("Written meanwhile.", "harbour"))
            seen.append(len(source_records(palace)))

        monkeypatch.setattr(importer, "HOLD_SECONDS", 0)
        clock = SimpleNamespace(monotonic=importer.time.monotonic, sleep=write_meanwhile)
        monkeypatch.setattr(importer, "time", clock)
        imported = importer.import_records(palace, LOCAL, source_records(origin))
    assert seen == [2, 3]
    assert (imported.added, len(imported.job_ids)) == (3, 1)
