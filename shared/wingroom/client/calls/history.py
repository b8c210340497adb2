"""A repository's commits."""

from msgspec.structs import replace

from wingroom.api.history import (
    CommitFates,
    CommitsReceipt,
    CommitsRequest,
    KnownCommit,
    KnownCommitsRequest,
    RetiredCommits,
)
from wingroom.client.calls.base import Calls

HISTORY_RELEASE = "0.2.0"


class HistoryCalls(Calls):
    """The calls that store a repository's commits. `history.scan` makes them from a checkout."""

    def known_commits(self, request: KnownCommitsRequest) -> list[KnownCommit]:
        self.require_release(HISTORY_RELEASE, "storing commits")
        return self._call("POST", "/api/commits/known", list[KnownCommit], request)

    def store_commits(self, request: CommitsRequest) -> CommitsReceipt:
        """Secrets and e-mail addresses are taken out before the commits leave this process."""
        from wingroom.text.cleanup import cleaned_text  # off the path of `search`
        from wingroom.text.commits.messages import name_without_address, without_addresses

        self.require_release(HISTORY_RELEASE, "storing commits")
        cleaned, secrets = [], 0
        for commit in request.commits:
            message, found = cleaned_text(without_addresses(commit.message))
            author = name_without_address(commit.author)
            cleaned.append(replace(commit, message=message, author=author))
            secrets += found
        request = replace(request, commits=cleaned)
        receipt = self._call("POST", "/api/commits", CommitsReceipt, request)
        return replace(receipt, redacted=receipt.redacted + secrets)

    def settle_commits(self, request: CommitFates) -> RetiredCommits:
        self.require_release(HISTORY_RELEASE, "storing commits")
        return self._call("POST", "/api/commits/settle", RetiredCommits, request)
