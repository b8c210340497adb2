"""A connection to PostgreSQL, with deadlines on both of its ends."""

import math
import time
from collections.abc import Generator
from typing import Any, TypeVar

import psycopg

from wingroom.breaker import Breaker
from wingroom.errors import UnavailableError
from wingroom.ledger.pace import Pace, current_pace
from wingroom.settings import Deadlines

LONG_IDLE_TIMES = 6  # long work computes for so many times longer between two statements
GRACE_SECONDS = 5  # past a statement's deadline, for the server's own report of it to arrive
_MOST_MILLISECONDS = 2**31 - 1
_HAS_TRANSACTION_TIMEOUT = 170000  # the first server version that does

_T = TypeVar("_T")


class WatchedConnection(psycopg.Connection[Any]):
    """The server's own deadlines are no help when it is the server that hangs."""

    breaker: Breaker
    deadlines: Deadlines
    pace: Pace | None = None

    def keep_pace(self, pace: Pace) -> None:
        """Gives the session the deadlines of a pace. Call it outside a transaction."""
        if pace == self.pace:
            return
        timeouts = _server_timeouts(self.deadlines, pace)
        if self.info.server_version < _HAS_TRANSACTION_TIMEOUT:
            del timeouts["transaction_timeout"]
        statements = [
            f"SET {name} = {min(math.ceil(seconds * 1000), _MOST_MILLISECONDS)}"
            for name, seconds in timeouts.items()
        ]
        self.execute("; ".join(statements).encode(), prepare=False)
        self.pace = pace

    def wait(self, gen: Generator[Any, Any, _T], *args: Any, **kwargs: Any) -> _T:
        return super().wait(self._watched(gen), *args, **kwargs)

    def _watched(self, exchange: Generator[Any, Any, _T]) -> Generator[Any, Any, _T]:
        """Passes on the driver's exchange, which it resumes ten times a second while it waits."""
        heard_at = time.monotonic()
        try:
            wanted = next(exchange)
            while True:
                is_ready = yield wanted
                if is_ready:
                    heard_at = time.monotonic()
                else:
                    self._go_on_waiting(time.monotonic() - heard_at)
                wanted = exchange.send(is_ready)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]

    def _go_on_waiting(self, waited: float) -> None:
        """Long work outwaits a silent server, since nobody is kept waiting and it would be lost."""
        if current_pace() == "request":
            try:
                self.breaker.watch(waited)
            except UnavailableError as error:
                raise self._abandoned("PostgreSQL does not answer") from error
        deadline = _server_timeouts(self.deadlines, current_pace())["statement_timeout"]
        if deadline and waited > deadline + GRACE_SECONDS:
            raise self._abandoned(f"no answer in {waited:.0f} s")

    def _abandoned(self, cause: str) -> psycopg.OperationalError:
        self.pgconn.finish()
        return psycopg.OperationalError(cause)


def _server_timeouts(deadlines: Deadlines, pace: Pace) -> dict[str, float]:
    """Gives the server's timeouts for a pace, in seconds, of which 0 is no limit."""
    statement = lock = idle = 0.0
    if pace == "request":
        statement, lock = deadlines.statement_seconds, deadlines.lock_seconds
        idle = deadlines.idle_seconds
    elif pace == "long":
        statement = lock = deadlines.long_seconds
        idle = deadlines.idle_seconds * LONG_IDLE_TIMES
    return {
        "statement_timeout": statement,
        "lock_timeout": lock,
        # These three free the locks of a client that hangs: between two statements, while it is
        # sent rows, and while it sends a batch of statements.
        "idle_in_transaction_session_timeout": idle,
        "tcp_user_timeout": idle,
        "transaction_timeout": 2 * statement,
    }
