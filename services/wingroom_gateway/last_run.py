"""What a palace's gateway leaves for the next, so that the console's saved addresses still open."""

import socket
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from wingroom.atomic_write import OWNER_ONLY, atomic_write
from wingroom.auth.sessions import end_owners_sessions
from wingroom.errors import UnavailableError
from wingroom.network import listen
from wingroom.palace import Palace
from wingroom.settings import Settings


class LastRun(Struct, frozen=True):
    """How the palace's gateway last ran.

    `port` is that of the last background gateway, and 0 if there was none.
    """

    port: Annotated[int, Meta(ge=0, le=65535)] = 0
    background: bool = False


def listen_as_before(settings: Settings) -> socket.socket:
    """Listens on the background gateway's last port or, if something else has that, on any."""
    with suppress(UnavailableError):
        return listen("127.0.0.1", _read(settings).port)
    return listen("127.0.0.1", 0)


def record_run(palace: Palace, listener: socket.socket, *, background: bool) -> None:
    """Notes this run, and signs the owner out unless one background gateway follows another.

    `serve` may let anyone in as the owner, which must not outlast it, and may face a network.
    """
    last = _read(palace.settings)
    if not (background and last.background):
        end_owners_sessions(palace)
    run = LastRun(listener.getsockname()[1] if background else last.port, background)
    if run != last:
        with atomic_write(_file(palace.settings), OWNER_ONLY) as stream:
            stream.write(msgspec.json.encode(run))


def _read(settings: Settings) -> LastRun:
    try:
        return msgspec.json.decode(_file(settings).read_bytes(), type=LastRun)
    except (OSError, msgspec.DecodeError):
        return LastRun()


def _file(settings: Settings) -> Path:
    return settings.folder / "last-run.json"
