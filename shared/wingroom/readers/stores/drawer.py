"""A drawer from another tool, and the making of its fields from values of any type."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from wingroom.api.base import Hall, Kind
from wingroom.api.transfer import TripleRecord, TripleVersion, TunnelRecord
from wingroom.identity import DEFAULT_ROOM, digest, name_from_folder
from wingroom.text.encodings import storable
from wingroom.text.redaction import redact


@dataclass(frozen=True, slots=True)
class ForeignDrawer:
    """A drawer of another tool's store.

    `id` is the other tool's own, which its triples and notes cite. What a row lacks is None.
    """

    id: str
    text: str
    wing: str
    room: str
    kind: Kind
    hall: Hall | None = None
    source_file: str | None = None
    importance: int = 0
    timestamp: datetime | None = None
    role: Literal["user", "assistant"] | None = None
    session_id: str | None = None
    line_start: int | None = None
    line_end: int | None = None
    deleted_at: datetime | None = None
    statement: str | None = None  # the claim that the text explains, if the text does not hold it


def statement_id(drawer_id: str) -> str:
    """The id of the drawer that holds another's statement."""
    return f"{drawer_id}_statement"


def as_text(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return "" if value is None else storable(str(value))


def as_name(value: object, default: str) -> str:
    return name_from_folder(as_text(value).strip() or default)


def as_tunnel(
    tool: str, from_wing: object, from_room: object, to_wing: object, to_room: object, label: object
) -> TunnelRecord:
    start = as_name(from_wing, tool), as_name(from_room, DEFAULT_ROOM)
    end = as_name(to_wing, tool), as_name(to_room, DEFAULT_ROOM)
    return TunnelRecord(*start, *end, redact(as_text(label)).text or None)


def as_triple(tool: str, row: Mapping[str, object], source_drawer: object) -> TripleRecord:
    """Makes a record of another tool's triple.

    Neither tool refuses an end before the start, and the end is what makes a fact stale.
    """
    start, end = as_time(row["valid_from"]), as_time(row["valid_to"])
    confidence, source = row.get("confidence"), as_text(source_drawer)
    version = TripleVersion(
        recorded_at=as_time(row.get("extracted_at")),
        valid_from=None if start and end and end < start else start,
        valid_to=end,
        confidence=min(max(confidence, 0), 1) if isinstance(confidence, int | float) else 1.0,
        source_drawer=source if re.fullmatch(r"[^/]{1,600}", source) else None,
    )
    subject, predicate, object_ = (
        as_text(row[part]) for part in ("subject", "predicate", "object")
    )
    id_ = f"triple_{digest(tool, as_text(row['id']), subject, predicate, object_)[:20]}"
    return TripleRecord(id_, subject, predicate, object_, [version])


def as_integer(value: object) -> int | None:
    return value if isinstance(value, int) else None


def as_importance(value: object) -> int:
    try:
        return max(0, min(5, round(float(as_text(value)))))
    except (ValueError, OverflowError):
        return 0


def as_time(value: object, *, local: bool = False) -> datetime | None:
    """Reads epoch seconds or ISO. Without a zone it is UTC, or this machine's time if `local`."""
    spelled = as_text(value).strip()
    try:
        if partial := re.fullmatch(r"[12]\d{3}(-\d\d)?", spelled):  # a year, or a month
            spelled += "-01" if partial[1] else "-01-01"
        if re.fullmatch(r"\d+(\.\d+)?", spelled):
            return datetime.fromtimestamp(float(spelled), UTC)
        time = datetime.fromisoformat(spelled)
        return time.astimezone(UTC) if time.tzinfo or local else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError, OSError):
        return None
