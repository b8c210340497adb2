"""What happened, checkpoints, and watchers."""

from msgspec.structs import replace

from wingroom.api.activity import Checkpoint, Dream, Event, NewCheckpoint, Resume
from wingroom.api.watchers import Heartbeat, Watcher
from wingroom.client.calls.arguments import or_fields_of
from wingroom.client.calls.base import Calls


class ActivityCalls(Calls):
    def activity(self, wing: str | None = None, before: int = 0, limit: int = 50) -> list[Event]:
        return self._call(
            "GET", "/api/activity", list[Event], wing=wing, before=before, limit=limit
        )

    @or_fields_of(NewCheckpoint)
    def checkpoint(self, new: NewCheckpoint) -> Checkpoint:
        note, plan = (text and self._clean(text)[0] for text in (new.note, new.plan))
        return self._call(
            "POST", "/api/checkpoints", Checkpoint, replace(new, note=note, plan=plan)
        )

    def resume(self, wing: str) -> Resume:
        """Tells what has happened in a wing since the caller's checkpoint.

        `resuming.resume_at` adds what only a checkout knows.
        """
        return self._call("GET", "/api/resume", Resume, wing=wing)

    def dream(self, wing: str | None = None, limit: int = 20) -> Dream:
        return self._call("GET", "/api/dream", Dream, wing=wing, limit=limit)

    def beat(self, heartbeat: Heartbeat) -> Watcher:
        return self._call("POST", "/api/watchers", Watcher, heartbeat)

    def watchers(self, wing: str | None = None) -> list[Watcher]:
        return self._call("GET", "/api/watchers", list[Watcher], wing=wing)
