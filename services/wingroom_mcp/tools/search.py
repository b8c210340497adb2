"""`search`: hits in brief, within a budget of tokens."""

from datetime import datetime
from typing import Annotated, Any

import msgspec
from msgspec import Meta
from msgspec.structs import asdict, replace

from wingroom.api.base import Request
from wingroom.api.drawers import Related
from wingroom.api.recall import ROOM_TOKENS
from wingroom.api.search import FILTERS, WEAK_NOTICE, Hit, Mode, Route, SearchRequest, SearchResults
from wingroom.api.signals import Signals
from wingroom.client import Client
from wingroom.client.address import is_older
from wingroom.errors import WingroomError
from wingroom.text.size import clipped, estimate_tokens
from wingroom_mcp.projects import own_wing
from wingroom_mcp.related import in_brief
from wingroom_mcp.tool import Brief, Caller, tool

MAX_TOKENS = 5000  # about ten whole drawers with their citations
MOST_HINTS = 5  # a room such as `docs` is in nearly every wing; the `tunnels` tool has them all
LEAST_TEXT = 15  # tokens; a hit cut shorter than this says nothing
LEAST_RECALL = 80  # tokens; with fewer, a room's recall is little but its heading
CUT = "cut to fit max_tokens; raise it, or use get"
PREFERS_SINCE = "0.2.0"  # an older gateway searches all wings alike
_NO_SIGNALS = Signals([], [], [], [], 0)


def _query_and_filters() -> type[msgspec.Struct]:
    """Makes the tool's first arguments, from the filters that `SearchRequest` declares."""
    filters: list[tuple[str, Any, None]] = []
    for name, declared in FILTERS.items():
        filters.append((name, Annotated[str, Meta(description=declared.tool_help)] | None, None))
    wing, room, *others = filters
    top_k = ("top_k", Annotated[int, Meta(ge=1)], 10)
    fields: list[Any] = [("query", str), wing, room, top_k, *others]  # the most used come first
    return msgspec.defstruct("QueryAndFilters", fields, bases=(Request,), frozen=True)


class SearchArguments(_query_and_filters(), frozen=True):  # type: ignore[misc, call-arg]
    mode: Mode = "hybrid"
    diverse: bool = False
    recency: bool = False
    rerank: Annotated[bool, Meta(description="Slower, and a better order.")] = False
    max_tokens: Annotated[int, Meta(ge=50, description="For the whole result.")] = MAX_TOKENS
    min_relevance: Annotated[float, Meta(ge=0, le=1, description="From 0.5, likely relevant.")] = (
        0.0
    )


class BriefHit(Brief, frozen=True):
    drawer_id: str
    content: str
    wing: str
    room: str
    source_file: str | None
    similarity: float
    route: Route
    entities: list[str]
    topics: list[str]
    flags: list[str]
    emotions: list[str]
    importance_stars: int
    author: str
    hall: str | None = None
    line_start: int | None = None
    line_end: int | None = None
    timestamp: datetime | None = None
    role: str | None = None
    speaker: str | None = None
    tunnel_hints: list[str] = []
    stale: str | None = None
    replaced_by: str | None = None
    proposal_id: str | None = None
    truncated: bool = False
    relevance: float | None = None
    form: str | None = None
    symbol: str | None = None
    later: list[Related] = []
    branch: str | None = None
    tags: list[str] = []
    expires_at: datetime | None = None
    commit: str | None = None
    page: int | str | None = None
    place: str | None = None


class Found(Brief, frozen=True):
    """A search's answer to an agent. `omitted` counts the hits that did not fit."""

    results: list[BriefHit]
    degraded: list[str] = []
    room_recall: str | None = None
    omitted: int = 0
    note: str | None = None
    weak: bool = False
    hints: list[str] = []


@tool("reads")
def search(caller: Caller, asked: SearchArguments) -> Found:
    """Search the team's memory of decisions, code, documents and past conversations, by meaning
    and by keyword. Use it before you state a fact about the project, and when asked why or when.
    Without `wing`, this project's hits are preferred. Cite a hit's drawer_id and source_file. Its
    `later` may overrule it. Filters are strict, and commas in one mean `or`."""
    answer, _ = ask(caller, asked, signals=True)
    budget = asked.max_tokens
    hints = answer.hints
    if answer.weak and answer.results:
        hints = [WEAK_NOTICE, *hints]
    hits = [_brief(hit) for hit in answer.results]
    found = _fitted(Found(hits, answer.degraded, weak=answer.weak, hints=hints), budget)
    if found.results and not found.note:
        return _with_recall(found, caller.client, budget)
    return found


def ask(
    caller: Caller, asked: SearchArguments, *, signals: bool
) -> tuple[SearchResults, str | None]:
    """Searches, preferring the caller's project. Also gives the wing that the caller means."""
    arguments = asdict(asked)
    del arguments["max_tokens"]
    request = SearchRequest(**arguments, signals=signals)
    wing = request.wing or own_wing(caller)
    if wing and not request.wing and not is_older(caller.client.gateway_version(), PREFERS_SINCE):
        request = replace(request, prefer_wing=wing)
    return caller.client.search(request), wing


def _brief(hit: Hit) -> BriefHit:
    known = asdict(hit) | asdict(hit.signals or _NO_SIGNALS)
    known["similarity"] = round(hit.similarity, 3)
    if hit.relevance is not None:
        known["relevance"] = round(hit.relevance, 2)
    known["tunnel_hints"] = hit.tunnel_hints[:MOST_HINTS]
    known["later"] = in_brief(hit.later)
    known["route"] = replace(hit.route, confidence=round(hit.route.confidence, 2))
    return BriefHit(**{name: known[name] for name in BriefHit.__struct_fields__ if name in known})


def _fitted(found: Found, budget: int) -> Found:
    """Fits a result to a budget: the best hits whole, then as much of the next one as fits."""
    if _tokens(found) <= budget:
        return found
    kept: list[BriefHit] = []
    left = budget - _tokens(replace(found, results=[], omitted=len(found.results), note=CUT))
    for hit in found.results:
        size = _tokens(hit) + 1  # one more for the comma
        if size > left:
            short = _shortened(hit, left - 1)
            if short:
                kept.append(short)
            break
        kept.append(hit)
        left -= size
    return replace(found, results=kept, omitted=len(found.results) - len(kept), note=CUT)


def _shortened(hit: BriefHit, budget: int) -> BriefHit | None:
    """Cuts a hit to fit: its text, and what it can do without. A later memory always stays."""
    later = in_brief(hit.later[:1], LEAST_TEXT)
    hit = replace(hit, later=later, relevance=None, form=None, symbol=None)
    allowed = budget - _tokens(replace(hit, content="", truncated=True))
    while allowed >= LEAST_TEXT:
        short = replace(hit, content=clipped(hit.content, allowed), truncated=True)
        excess = _tokens(short) - budget
        if excess <= 0:
            return short
        allowed -= max(1, excess // 3)  # JSON's escapes can triple a text's size
    return None


def _with_recall(found: Found, client: Client, budget: int) -> Found:
    """Adds the essentials of the room that the query points to, if they fit and tell more."""
    route = found.results[0].route
    left = budget - _tokens(replace(found, room_recall=""))
    names_one_room = route.room and "," not in f"{route.wing}{route.room}"
    if not names_one_room or left < LEAST_RECALL:
        return found
    try:
        recall = client.essentials(route.wing, route.room, "plain", min(ROOM_TOKENS, left * 3 // 4))
    except WingroomError as error:  # the hits are still worth having
        fuller = replace(found, degraded=[*found.degraded, f"room recall: {error}"])
    else:
        is_news = set(recall.drawer_ids) - {hit.drawer_id for hit in found.results}
        fuller = replace(found, room_recall=recall.text if is_news else None)
    return fuller if _tokens(fuller) <= budget else found


def _tokens(value: Brief) -> int:
    """Estimates the size of a value as JSON, which is what the agent reads."""
    return estimate_tokens(msgspec.json.encode(value).decode())
