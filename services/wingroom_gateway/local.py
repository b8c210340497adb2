"""An embedded palace's one gateway: in the foreground, or in the background until it is idle."""

import os
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

import structlog
import uvicorn
from filelock import FileLock, Timeout

from wingroom import __version__
from wingroom.auth.tokens import new_secret
from wingroom.busy_files import when_free
from wingroom.client.address import Address, address_file, read_address, running_lock, write_address
from wingroom.client.launching import READY, starting, stop_background
from wingroom.errors import BadInputError, ConflictError, UnavailableError, WingroomError
from wingroom.health.readiness import is_busy, is_repairing
from wingroom.indexing.startup import prepare
from wingroom.logs import configure_logs
from wingroom.network import is_loopback, url_of
from wingroom.palace import Palace
from wingroom.profiles import is_team, open_palace, start_jobs
from wingroom.settings import Settings, load_settings
from wingroom_gateway.app import create_app
from wingroom_gateway.auth import Authenticator
from wingroom_gateway.http_server import server_for
from wingroom_gateway.last_run import listen_as_before, record_run

LOCK_SECONDS = 10
REPAIR_SECONDS = 10  # how long a start waits for a lost index, before it answers without


def serve_in_foreground(
    settings: Settings, listener: socket.socket, *, require_token: bool
) -> None:
    """Takes over from the background gateway, and serves the palace's clients in its place."""
    with ExitStack() as startup:
        startup.enter_context(starting(settings))
        stop_background(settings)
        _run(settings, listener, startup.close, background=False, is_open=not require_token)


def serve_in_background(palace: str) -> None:
    """Serves a palace until it is idle.

    Tells the client that started it, on stdout, that it is ready or why it failed.
    """
    configure_logs()
    try:
        settings = load_settings(palace)
        if is_team(settings):
            raise BadInputError("these are a team's settings; set WINGROOM_URL and WINGROOM_TOKEN")
        os.chdir(settings.folder)  # holds on to no one's working folder
        _run(settings, listen_as_before(settings), _tell_ready, background=True, is_open=False)
    except WingroomError as error:
        _tell(str(error))
        sys.exit(1)
    except OSError as error:  # on a full disk, the log could not tell
        _tell(f"the gateway did not start ({error}); check the disk of {palace}")
        raise
    # Threads may still be embedding or downloading. All that matters is in the ledger.
    os._exit(0)


def _run(
    settings: Settings,
    listener: socket.socket,
    on_ready: Callable[[], None],
    *,
    background: bool,
    is_open: bool,
) -> None:
    # Beside a url, a token is some team's, and must not become this gateway's too.
    token = settings.token
    if settings.url or not token:
        token = new_secret()
    with _sole_gateway(settings), closing(open_palace(settings)) as palace:
        prepare(palace)
        record_run(palace, listener, background=background)
        start_jobs(palace)
        authenticator = Authenticator(palace, token, is_loopback(listener), is_open)
        stopping = threading.Event()
        app = create_app(palace, authenticator, stopping.set if background else None)
        server = server_for(app, settings)
        _await_repair(palace)
        address = Address(url_of(listener), token, os.getpid(), __version__, background)
        write_address(settings, address)
        if background:
            watched = (palace, authenticator, address, server, stopping)
            threading.Thread(target=_exit_when_unwanted, args=watched, daemon=True).start()
        else:
            sys.stderr.write(f"Serving {settings.folder} at {address.url}\n")
        structlog.get_logger().info("gateway_started", url=address.url, version=__version__)
        on_ready()
        try:
            server.run([listener])
        finally:
            if read_address(settings) == address:
                when_free(lambda: address_file(settings).unlink(missing_ok=True))


def _exit_when_unwanted(
    palace: Palace,
    authenticator: Authenticator,
    address: Address,
    server: uvicorn.Server,
    stopping: threading.Event,
) -> None:
    """Ends the server when told to, when idle with no jobs left, or when its palace is removed."""
    while not stopping.wait(1) and read_address(palace.settings) == address:
        with suppress(UnavailableError):
            is_idle = authenticator.idle_seconds > palace.settings.gateway.idle_seconds
            if is_idle and not is_busy(palace):
                break
    server.should_exit = True


@contextmanager
def _sole_gateway(settings: Settings) -> Iterator[None]:
    lock = FileLock(running_lock(settings))
    try:
        lock.acquire(LOCK_SECONDS)
    except Timeout as error:
        raise ConflictError(f"another gateway holds {settings.database_file}; stop it") from error
    try:
        yield
    finally:
        lock.release()


def _await_repair(palace: Palace) -> None:
    deadline = time.monotonic() + REPAIR_SECONDS
    while is_repairing(palace) and time.monotonic() < deadline:
        time.sleep(0.05)


def _tell(refusal: str) -> None:
    sys.stdout.buffer.write(refusal.encode(errors="replace"))  # in UTF-8, whatever the locale


def _tell_ready() -> None:
    with suppress(OSError):  # the client was interrupted
        os.write(sys.stdout.fileno(), READY)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
