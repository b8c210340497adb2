"""Typed calls to a gateway: the one named by the settings, else the palace's own."""

from collections.abc import Iterator, Mapping
from typing import TypeVar
from urllib.parse import urlencode

import msgspec

from wingroom.client.address import read_address
from wingroom.client.connection import ANSWER_SECONDS, Connection, UnreachableError, new_key
from wingroom.errors import LimitError, UnauthenticatedError, WingroomError
from wingroom.settings import Settings

LOCAL_TRIES = 3  # a local gateway can go idle, or be replaced, between two calls

_T = TypeVar("_T")


class Transport:
    def __init__(self, settings: Settings, timeout: float | None = None) -> None:
        self._timeout = timeout or ANSWER_SECONDS
        self._settings = settings
        self._connection: Connection | None = None
        self.headers: dict[str, str] = {}  # sent with every call

    def call(
        self,
        method: str,
        path: str,
        returns: type[_T],
        body: msgspec.Struct | None = None,
        **parameters: str | int | None,
    ) -> _T:
        encoded = None if body is None else msgspec.json.encode(body)
        limit = self._settings.limits.body_bytes
        LimitError.check("the request's size in bytes", len(encoded or b""), "body_bytes", limit)
        answer = self._request(method, _target(path, parameters), encoded)
        try:
            return msgspec.json.decode(answer, type=returns)
        except msgspec.DecodeError as error:
            raise WingroomError(
                f"the answer to {path} makes no sense ({error}); check the gateway's address"
            ) from error

    def stream(self, path: str, **parameters: str | int | None) -> Iterator[bytes]:
        return self._connected(verified=False).stream(_target(path, parameters))

    @property
    def url(self) -> str:
        """The address of the gateway that answered last."""
        address = None if self._settings.url else read_address(self._settings)
        return address.url if address else self._settings.url or ""

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _request(self, method: str, target: str, body: bytes | None) -> bytes:
        """A call that was cut off is sent again with the same key, so that it is done once."""
        key = new_key()
        retries = 0 if self._settings.url else LOCAL_TRIES - 1
        for tried in range(retries):
            try:
                return self._connected(verified=tried > 0).request(method, target, body, key)
            except (UnreachableError, UnauthenticatedError):
                self.close()
        return self._connected(verified=True).request(method, target, body, key)

    def _connected(self, *, verified: bool) -> Connection:
        if self._connection is None:
            if self._settings.url:
                self._connection = Connection(
                    self._settings.url, self._settings.token, self._timeout
                )
            else:
                address = None if verified else read_address(self._settings)
                if address is None or address.is_outdated or not address.is_alive:
                    from wingroom.client.launching import ensure_gateway  # slow to import

                    address = ensure_gateway(self._settings)
                self._connection = Connection(address.url, address.token, self._timeout)
        self._connection.headers |= self.headers
        return self._connection


def _target(path: str, parameters: Mapping[str, object]) -> str:
    given = {name: value for name, value in parameters.items() if value is not None}
    return f"{path}?{urlencode(given)}" if given else path
