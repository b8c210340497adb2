"""Waking up, diaries, handoffs and the recall log."""

import os

from msgspec.structs import replace

from wingroom.api.handoffs import Drain, Handoff, Inbox, Push, Pushed
from wingroom.api.ingest import (
    NoteReceipt,
)
from wingroom.api.recall import (
    Compressed,
    CompressRequest,
    Diarist,
    DiaryEntry,
    DiaryWrite,
    Guide,
    Recall,
    WakeFormat,
    WakeUp,
)
from wingroom.client.calls.arguments import or_fields_of
from wingroom.client.calls.base import Calls


class RecallCalls(Calls):
    def essentials(
        self,
        wing: str | None,
        room: str | None,
        form: WakeFormat,
        budget: int | None,
        session: str | None = None,
    ) -> WakeUp:
        """Gives the wake-up text, without this machine's identity, which `waking.wake_up` adds."""
        return self._call(
            "GET",
            "/api/wake-up",
            WakeUp,
            wing=wing,
            room=room,
            format=form,
            budget=budget,
            session=session,
        )

    def guide(self) -> Guide:
        return self._call("GET", "/api/guide", Guide)

    def compress(self, text: str) -> Compressed:
        return self._call(
            "POST", "/api/compress", Compressed, CompressRequest(self._clean(text)[0])
        )

    def write_diary(self, agent: str, content: str) -> NoteReceipt:
        return self._call(
            "POST", "/api/diary", NoteReceipt, DiaryWrite(agent, self._clean(content)[0])
        )

    def read_diary(self, agent: str, limit: int = 10) -> list[DiaryEntry]:
        return self._call("GET", "/api/diary", list[DiaryEntry], agent=agent, limit=limit)

    def diarists(self) -> list[Diarist]:
        return self._call("GET", "/api/diary/agents", list[Diarist])

    @or_fields_of(Push)
    def push(self, push: Push) -> Pushed:
        """Given an id, so that sending it again after a lost answer does not double it."""
        push = replace(
            push, content=self._clean(push.content)[0], id=push.id or os.urandom(8).hex()
        )
        return self._call("POST", "/api/handoffs", Pushed, push)

    @or_fields_of(Drain)
    def drain(self, drain: Drain) -> list[Handoff]:
        return self._call("POST", "/api/handoffs/drain", list[Handoff], drain)

    def inboxes(self, repository: str) -> list[Inbox]:
        return self._call("GET", "/api/handoffs", list[Inbox], repository=repository)

    def recalls(self, after: int = 0, limit: int = 1000) -> list[Recall]:
        return self._call("GET", "/api/recalls", list[Recall], after=after, limit=limit)
