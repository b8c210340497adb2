"""Past conversations."""

from wingroom.api.sessions import USUAL_SESSIONS, Session
from wingroom.client.calls.base import Calls, path_of


class SessionCalls(Calls):
    def sessions(
        self, wing: str | None = None, limit: int = USUAL_SESSIONS, before: str | None = None
    ) -> list[Session]:
        """The newest first. For the next page, give the last one's `ended_at` as `before`."""
        self.require_release("0.2.0", "`sessions`")
        return self._call(
            "GET", "/api/sessions", list[Session], wing=wing, limit=limit, before=before
        )

    def session(self, id_: str, wing: str | None = None) -> Session:
        """Digests one conversation.

        The start of an id is enough, if no other has it. A subagent's gives its parent.
        """
        self.require_release("0.2.0", "`sessions show`")
        return self._call("GET", path_of("sessions", id_.partition("/")[0]), Session, wing=wing)
