"""Sources, and the text that they hold until it is chunked."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, func, select

from wingroom.access.scope import Scope
from wingroom.api.base import Kind
from wingroom.api.conversations import Passage
from wingroom.api.drawers import COMMIT, GIT
from wingroom.api.ingest import StoredFile
from wingroom.identity import SHARED, digest, source_key
from wingroom.ledger.database import insert
from wingroom.ledger.drawers import REMOVED
from wingroom.ledger.schema import drawers, sources
from wingroom.ledger.sql.lists import one_of
from wingroom.ledger.sql.scopes import within
from wingroom.text.chunker import is_doc
from wingroom.text.definitions import is_code


class SourceRow(Struct, frozen=True):
    key: str
    origin: str
    wing_id: str
    kind: Kind
    room: str
    author: str
    owner: str = SHARED
    root_id: str | None = None
    path: str | None = None
    hall: str | None = None
    importance: int = 0
    timestamp: datetime | None = None
    harness: str | None = None
    session_id: str | None = None
    commit: str | None = None
    named: bool = False
    digest: str = ""
    version: int = 1
    retired: bool = False
    reader_version: int = 0
    curated: bool = False
    branch: str | None = None
    parent_session_id: str | None = None
    extracted: bool = False  # whether its text was read out of a document
    dated: bool = False  # whether its timestamp is the file's own, or its last commit's

    @property
    def form(self) -> str | None:
        if self.curated:
            return "memory"
        if self.kind == "file" and self.harness == GIT:
            return COMMIT
        if self.kind == "file" and (self.extracted or is_doc(self.path or "")):
            return "doc"
        return None


_ROWS = select(*(sources.c[name] for name in SourceRow.__struct_fields__))
_BODY = msgspec.json.Decoder(list[Passage])


def put(db: Connection, rows: Sequence[tuple[SourceRow, list[Passage] | None]]) -> None:
    """Store a new version of each source, with its text if that has yet to be chunked."""
    statement = insert(db, sources)
    replaced = {column.name: column for column in statement.excluded if column.name != "key"}
    upsert = statement.on_conflict_do_update(
        index_elements=["key"], set_=replaced | {"version": sources.c.version + 1}
    )
    values = []
    # Two transactions that lock sources in the order of their keys cannot deadlock.
    for row, body in sorted(rows, key=lambda pair: pair[0].key):
        encoded = None if body is None else msgspec.json.encode(body)
        values.append(msgspec.structs.asdict(row) | {"body": encoded})
    if values:
        db.execute(upsert, values)


def by_keys(db: Connection, keys: Collection[str]) -> dict[str, SourceRow]:
    return {row.key: SourceRow(*row) for row in db.execute(_ROWS.where(sources.c.key.in_(keys)))}


def shared_copies(db: Connection, wing_id: str, origin: str) -> dict[str, str]:
    """The keys of a wing's shared sources of one origin, by their author."""
    query = select(sources.c.author, sources.c.key).where(
        sources.c.origin == origin, sources.c.wing_id == wing_id, sources.c.owner == SHARED
    )
    return dict(db.execute(query).all())


def conversation_key(db: Connection, wing_id: str, owner: str, origin: str, author: str) -> str:
    """The key under which `author` stores a conversation.

    Only its sender changes a shared conversation. Whoever sends it after them gets another key.
    """
    sent = shared_copies(db, wing_id, origin) if owner == SHARED else {}
    if not sent:
        return source_key(wing_id, owner, origin)
    return sent.get(author) or source_key(wing_id, owner, digest(origin, author))


def lock(db: Connection, keys: Collection[str]) -> dict[str, SourceRow]:
    """Locks sources, and loads them.

    Whoever changes a source's drawers holds this lock until they commit.
    """
    query = _ROWS.where(sources.c.key.in_(keys)).order_by(sources.c.key).with_for_update()
    return {row.key: SourceRow(*row) for row in db.execute(query)}


def lock_free(db: Connection, keys: Collection[str]) -> dict[str, SourceRow]:
    """Locks sources without waiting, and leaves out those that another transaction holds."""
    query = _ROWS.where(sources.c.key.in_(keys)).with_for_update(skip_locked=True)
    return {row.key: SourceRow(*row) for row in db.execute(query)}


def touch(db: Connection, key: str) -> None:
    """Lock a source, and make any chunking of it that is under way start again."""
    db.execute(sources.update().where(sources.c.key == key).values(version=sources.c.version + 1))


def touch_all(db: Connection, keys: Collection[str]) -> dict[str, int]:
    """Does what `touch` does, for many sources. Returns the version that each had."""
    chosen = one_of(sources.c.key, keys)
    query = select(sources.c.key, sources.c.version).where(chosen).order_by(sources.c.key)
    versions = dict(db.execute(query.with_for_update()).all())
    db.execute(sources.update().where(chosen).values(version=sources.c.version + 1))
    return versions


def set_path(db: Connection, key: str, path: str | None) -> None:
    db.execute(sources.update().where(sources.c.key == key).values(path=path))


def set_date(db: Connection, key: str, timestamp: datetime) -> None:
    """Date a source for good, and make any chunking of it that is under way start again."""
    change = {"timestamp": timestamp, "dated": True, "version": sources.c.version + 1}
    db.execute(sources.update().where(sources.c.key == key).values(change))


def blank_names(db: Connection, scope: Scope) -> None:
    """Removes the paths, sessions and branches by which some sources were known."""
    blank = dict.fromkeys(("path", "session_id", "parent_session_id", "branch"))
    db.execute(sources.update().where(*within(sources, scope)).values(blank))


def set_room(db: Connection, key: str, room: str) -> None:
    change = {"room": room, "version": sources.c.version + 1}
    db.execute(sources.update().where(sources.c.key == key).values(change))


def unchunked(db: Connection, keys: Collection[str]) -> list[tuple[SourceRow, list[Passage]]]:
    query = _ROWS.add_columns(sources.c.body).where(
        sources.c.key.in_(keys), sources.c.body.is_not(None)
    )
    return [(SourceRow(*row[:-1]), _BODY.decode(row.body)) for row in db.execute(query)]


def chunked_digests(db: Connection, keys: Collection[str]) -> dict[str, tuple[str, bool]]:
    """The digest, and the `named` mark, of each source whose drawers are up to date."""
    query = select(sources.c.key, sources.c.digest, sources.c.named).where(
        sources.c.key.in_(keys), sources.c.body.is_(None)
    )
    return {row.key: (row.digest, row.named) for row in db.execute(query)}


def unchunked_keys(db: Connection, wing_id: str) -> list[str]:
    query = select(sources.c.key).where(sources.c.wing_id == wing_id, sources.c.body.is_not(None))
    return list(db.scalars(query))


def mark_chunked(db: Connection, keys: Collection[str]) -> None:
    change = {"body": None, "version": sources.c.version + 1}
    db.execute(sources.update().where(sources.c.key.in_(keys)).values(change))


def retire(db: Connection, keys: Collection[str]) -> None:
    change = {"retired": True, "body": None, "digest": "", "version": sources.c.version + 1}
    db.execute(sources.update().where(sources.c.key.in_(keys)).values(change))


def forget_digests(db: Connection, wing_id: str) -> None:
    """Have the next ingest read a wing's files as if they had changed."""
    db.execute(sources.update().where(sources.c.wing_id == wing_id).values(digest=""))


def files_under(db: Connection, root_id: str) -> dict[str, StoredFile]:
    """A file that is not chunked yet shows no digest: sending it again is what finishes it."""
    query = select(sources.c.path, sources.c.digest, sources.c.named, sources.c.body.is_(None))
    is_file = (sources.c.kind == "file") & sources.c.path.is_not(None)
    rows = db.execute(query.where(sources.c.root_id == root_id, is_file, ~sources.c.retired))
    return {
        path: StoredFile(stored if chunked else "", named) for path, stored, named, chunked in rows
    }


def documents_under(db: Connection, root_id: str) -> set[str]:
    """The paths of the files whose text was read out of a document."""
    query = select(sources.c.path).where(sources.c.root_id == root_id, sources.c.extracted)
    return set(db.scalars(query))


def undated_under(db: Connection, root_id: str) -> set[str]:
    """The paths of the sources that bear neither their own date nor their last commit's."""
    query = select(sources.c.path).where(sources.c.root_id == root_id, ~sources.c.dated)
    return set(db.scalars(query))


def uncommitted_by_others(db: Connection, root_id: str, author: str) -> set[str]:
    """The paths of files that stand in no commit, and that someone else ingested."""
    query = select(sources.c.path).where(
        sources.c.root_id == root_id, sources.c.commit.is_(None), sources.c.author != author
    )
    return set(db.scalars(query))


def keys_where(
    db: Connection, scope: Scope, conditions: Sequence[ColumnElement[bool]]
) -> list[str]:
    """Lists the keys of the sources that meet every condition."""
    return list(db.scalars(select(sources.c.key).where(*conditions, *within(sources, scope))))


def subagents_of(db: Connection, scope: Scope, session_ids: Sequence[str]) -> list[str]:
    """Lists the session ids of the conversations that these ones started."""
    query = select(sources.c.session_id).where(sources.c.parent_session_id.in_(session_ids))
    return list(db.scalars(query.where(*within(sources, scope))))


def paths_by_key(db: Connection, scope: Scope) -> dict[str, str]:
    """Gives the path of each source that has one."""
    query = select(sources.c.key, sources.c.path).where(sources.c.path.is_not(None))
    return dict(db.execute(query.where(*within(sources, scope))).all())


def kinds_by_key(db: Connection, scope: Scope) -> dict[str, set[str]]:
    """Gives each source's kind, with `code`, `doc` or `memory` if it is one of those too.

    A commit is only a `commit`.
    """
    columns = ("key", "kind", "path", "curated", "harness", "extracted")
    query = select(*(sources.c[name] for name in columns)).where(*within(sources, scope))
    found = {}
    for key, kind, path, curated, harness, extracted in db.execute(query):
        found[key] = {kind}
        if curated:
            found[key].add("memory")
        elif kind == "file" and harness == GIT:
            found[key] = {COMMIT}
        elif kind == "file" and (extracted or is_doc(path or "")):
            found[key].add("doc")
        elif kind == "file" and is_code(path or ""):
            found[key].add("code")
    return found


def is_at(path: str) -> ColumnElement[bool]:
    """The condition that a source is at `path`.

    Either path may have more folders in front, since some are cited in full and some from a root.
    """
    own = sources.c.path
    tails = [path]
    if path.startswith("/"):
        tails = [path.split("/", n)[-1] for n in range(path.count("/") + 1)]
    longer = own.startswith("/") & (func.substr(own, func.length(own) - len(path)) == f"/{path}")
    return own.in_(tails) | longer


def has_in_path(part: str) -> ColumnElement[bool]:
    """The condition that a source's path contains `part`, in the same case."""
    return func.replace(sources.c.path, part, "") != sources.c.path


def page(db: Connection, after: str, most: int) -> list[SourceRow]:
    """Lists the next of all the palace's sources, by key."""
    query = _ROWS.where(sources.c.key > after).order_by(sources.c.key).limit(most)
    return [SourceRow(*row) for row in db.execute(query)]


def has_removed_drawer() -> ColumnElement[bool]:
    """The condition that a source has a deleted or purged drawer."""
    return sources.c.key.in_(select(drawers.c.source_key).where(drawers.c.state.in_(REMOVED)))


def count_live_by_form(db: Connection, scope: Scope) -> Counter[str]:
    """Counts the sources that have a live drawer, by kind. Memories and commits count apart."""
    sort = drawers.c.kind, drawers.c.form
    query = select(*sort, func.count(drawers.c.source_key.distinct())).group_by(*sort)
    counts: Counter[str] = Counter()
    for kind, form, count in db.execute(
        query.where(drawers.c.state == "live", *within(drawers, scope))
    ):
        shown_kind = form if form in ("memory", COMMIT) else kind
        counts[shown_kind] += count
    return counts
