"""What the core asks of a job runner."""

from collections.abc import Callable
from typing import Protocol


class JobRunner(Protocol):
    """Sees that each due step in the ledger is performed, at least once."""

    def start(self, perform: Callable[[int], None]) -> None:
        """Starts to run steps.

        `perform` takes a step's id. A runner whose workers live elsewhere does not call it.
        """

    def wake(self) -> None:
        """Steps were queued. This only saves time: a runner finds them regardless."""

    def check(self) -> None:
        """Raises `UnavailableError` if steps cannot reach workers."""

    def stop(self) -> None: ...
