"""Sending requests to a model's API."""

import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx2
import msgspec

from wingroom.embedding.proxies import cause_of, proxy_advice
from wingroom.errors import ModelUnavailableError
from wingroom.network import names_this_machine
from wingroom.times import now

ANSWER_BYTES = 20_000_000  # several times a batch of the longest vectors


class Answer(NamedTuple):
    status: int
    retry_after: float | None  # the seconds for which the server asks to be left alone
    body: bytes


class Api:
    def __init__(self, url: str, setting: str) -> None:
        """`setting` is the one that holds the address, which advice names."""
        self.host = urlsplit(url).hostname
        self._url = url
        self._setting = setting

    def post(self, body: object, headers: Mapping[str, str], timeout: float) -> Answer:
        """Follows no redirect, which could take the key to another host."""
        deadline = time.monotonic() + timeout
        try:
            with self._client.stream(
                "POST",
                self._url,
                content=msgspec.json.encode(body),
                headers={"Content-Type": "application/json", **headers},
                timeout=timeout,
            ) as response:
                wait = _seconds(response.headers.get("Retry-After", ""))
                return Answer(response.status_code, wait, _read(response, deadline))
        except Exception as error:  # httpx passes on those of a SOCKS proxy, and of a bad address
            advice = proxy_advice(self._url) or f"check {self._setting}"
            # The words of this one quote the header, and so the key.
            is_bad_key = isinstance(error, httpx2.LocalProtocolError)
            cause = "the key is not valid in a header" if is_bad_key else cause_of(error)
            raise ModelUnavailableError(
                f"no answer from the API at {self.host} ({cause}); {advice}"
            ) from error

    @cached_property
    def _client(self) -> httpx2.Client:
        """Goes through the environment's proxy, unless the server is on this machine."""
        if names_this_machine(self._url):
            return httpx2.Client(transport=httpx2.HTTPTransport())
        return httpx2.Client()


def _read(response: httpx2.Response, deadline: float) -> bytes:
    """Reads an answer's body by a deadline.

    The client's own timeout is for each part, so an answer that trickles would never end.
    """
    body = bytearray()
    for part in response.iter_bytes():
        body += part
        if len(body) > ANSWER_BYTES:
            raise ValueError("its answer is too long")
        if time.monotonic() > deadline:
            raise TimeoutError("its answer is too slow")
    return bytes(body)


def _seconds(retry_after: str) -> float | None:
    """Reads a Retry-After header, which is a number of seconds or a date."""
    try:
        return float(retry_after)
    except ValueError:
        pass
    try:
        return parsedate_to_datetime(retry_after).timestamp() - now().timestamp()
    except ValueError:
        return None
