"""The three panes: search, review and jobs."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace
from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import DataTable, Input, OptionList, Static, TabPane

from wingroom.api.memories import Proposal
from wingroom.api.search import Hit, SearchRequest
from wingroom.client import Client
from wingroom.errors import ConflictError, WingroomError
from wingroom_cli.memories import decision_of
from wingroom_cli.tui import texts

PAUSE_SECONDS = 0.15  # between keys, after which what is typed is searched
HITS = 20
CONTEXT = 3
JOBS_SECONDS = 1

_T = TypeVar("_T")


class Pane(TabPane):
    def __init__(self, title: str, palace: str | None, wing: str | None) -> None:
        super().__init__(title, id=title.lower())
        self.palace, self.wing = palace, wing

    def enter(self) -> None:
        """Called when the pane comes to the front."""

    async def ask(self, question: Callable[[Client], _T]) -> _T | None:
        """Asks the palace on a thread, with its own client. A refusal is shown, and gives None."""

        def run() -> _T:
            with Client(self.palace) as client:
                client.stand_in(Path())
                return question(client)

        try:
            return await asyncio.to_thread(run)
        except WingroomError as error:
            self.app.clear_notifications()
            self.notify(texts.plain(str(error)).plain, severity="error", markup=False)
            return None


class SearchPane(Pane):
    BINDINGS = [Binding("down", "browse", "Hits"), Binding("escape,slash", "type", "Search box")]
    hits: list[Hit] = []

    def compose(self) -> ComposeResult:
        yield Input(placeholder="Search code, docs, conversations and decisions")
        yield Static(id="notice")
        with Horizontal():
            yield OptionList(id="hits")
            with VerticalScroll(classes="detail"):
                yield from (Static(id=part) for part in ("heading", "before", "drawer", "after"))

    def enter(self) -> None:
        self.action_type()

    def action_type(self) -> None:
        self.query_one(Input).focus()

    @on(Input.Submitted)
    def action_browse(self) -> None:
        self.query_one(OptionList).focus()

    @on(Input.Changed)
    @work(exclusive=True, group="search")
    async def search(self, typed: Input.Changed) -> None:
        await asyncio.sleep(PAUSE_SECONDS)
        asked = SearchRequest(typed.value, self.wing, top_k=HITS, explain=True)
        asked = asked if typed.value.strip() else replace(asked, mode="recent")
        if found := await self.ask(lambda client: client.search(asked)):
            self.hits, listing = found.results, self.query_one(OptionList)
            listing.set_options(map(texts.hit_row, self.hits))
            listing.highlighted = 0 if self.hits else None
            notice = self.query_one("#notice", Static)
            notice.update(texts.notice(found))
            notice.display = found.weak or bool(found.hints)
            if not self.hits:
                self._show(heading=texts.plain("Nothing was found.", "dim"))

    @on(OptionList.OptionHighlighted)
    @work(exclusive=True, group="read")
    async def read(self, chosen: OptionList.OptionHighlighted) -> None:
        for hit in self.hits[chosen.option_index :][:1]:
            if drawer := await self.ask(
                partial(Client.get, drawer_id=hit.drawer_id, context=CONTEXT)
            ):
                self._show(
                    heading=texts.heading(drawer),
                    before=texts.passage(drawer.before, style="dim"),
                    drawer=texts.passage([drawer], hit.match.terms),
                    after=texts.passage(drawer.after, style="dim"),
                )
                self.call_after_refresh(self.query_one("#drawer").scroll_visible, animate=False)

    def _show(self, **parts: Text) -> None:
        for part in self.query(".detail Static").results(Static):
            part.update(text := parts.get(part.id or "", Text()))
            part.display = bool(text)


def _decide(client: Client, proposal_id: str, decision: str) -> Proposal:
    """Decide a proposal, unless that has been done since the list was read."""
    proposal = client.proposal(proposal_id)
    if proposal.state != "waiting":
        raise ConflictError(f"it is decided already: {decision_of(proposal)}")
    if decision == "approve":
        return client.approve(proposal_id)
    return client.reject(proposal_id, keep_both=decision == "both")


class ReviewPane(Pane):
    BINDINGS = [
        Binding("a", "decide('approve')", "Approve"),
        Binding("r", "decide('reject')", "Reject"),
        Binding("b", "decide('both')", "Keep both"),
    ]
    proposals: list[Proposal] = []

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield OptionList(id="proposals")
            yield VerticalScroll(Static(id="proposal"), classes="detail")

    def enter(self) -> None:
        self.query_one(OptionList).focus()
        self.run_worker(self._load(), exclusive=True)

    @on(OptionList.OptionHighlighted)
    def read(self, chosen: OptionList.OptionHighlighted) -> None:
        for proposal in self.proposals[chosen.option_index :][:1]:
            self.query_one("#proposal", Static).update(texts.side_by_side(proposal))

    async def action_decide(self, decision: str) -> None:
        if (place := self.query_one(OptionList).highlighted) is None:
            return
        proposal_id = self.proposals[place].id
        if done := await self.ask(partial(_decide, proposal_id=proposal_id, decision=decision)):
            self.notify(f"Decided: {decision_of(done)}.")
        await self._load()

    async def _load(self) -> None:
        self.proposals = await self.ask(lambda client: client.proposals(self.wing)) or []
        listing = self.query_one(OptionList).set_options(map(texts.proposal_row, self.proposals))
        self.query_one("#proposal", Static).update(texts.plain("Nothing waits for review.", "dim"))
        listing.highlighted = 0 if self.proposals else None


class JobsPane(Pane):
    BINDINGS = [Binding("r", "retry", "Retry")]
    job_ids: list[str] = []

    def compose(self) -> ComposeResult:
        yield DataTable[Text](cursor_type="row")

    def on_mount(self) -> None:
        self.query_one(DataTable).add_columns("Started (UTC)", "Kind", "Wing", "State", "Progress")
        self.set_interval(JOBS_SECONDS, self._load)

    def enter(self) -> None:
        self.query_one(DataTable).focus()

    async def action_retry(self) -> None:
        for job_id in self.job_ids[self.query_one(DataTable).cursor_row :][:1]:
            await self.ask(partial(Client.retry, job_id=job_id))

    async def _load(self) -> None:
        if self.has_focus_within and (
            jobs := await self.ask(lambda c: c.jobs(self.wing, limit=50))
        ):
            table = self.query_one(DataTable)
            row, self.job_ids = table.cursor_row, [job.id for job in jobs]
            table.clear().add_rows(map(texts.job_cells, jobs))
            table.move_cursor(row=row)
