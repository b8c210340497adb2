"""What is known about one thing."""

from collections.abc import Sequence

from wingroom.api.about import USUAL_COMMITS, About
from wingroom.client.calls.base import Calls


class AboutCalls(Calls):
    def about(
        self,
        target: str,
        wing: str | None = None,
        limit: int = USUAL_COMMITS,
        commits: Sequence[str] = (),
    ) -> About:
        """Tells what is known of a file, folder, symbol, commit or issue.

        `about.about_at` adds what only a checkout knows: the `commits` of a part of a file.
        """
        self.require_release("0.2.0", "`about`")
        given = ",".join(commits) or None
        return self._call(
            "GET", "/api/about", About, target=target, wing=wing, limit=limit, commits=given
        )
