"""A request to Ollama's embedding API or an OpenAI-compatible one, and what its failures mean."""

import os
import time
from collections.abc import Sequence
from urllib.parse import urlsplit

import msgspec
import numpy as np
from msgspec import Struct

from wingroom.embedding.api_calls import Answer, Api
from wingroom.embedding.encoder import ModelBusyError, ModelSpec, Vectors, normalised
from wingroom.errors import ModelUnavailableError

USUAL_PAUSE_SECONDS = 1  # after a 429 that names no time; a step that meets it again waits longer
LONGEST_PAUSE_SECONDS = 3600  # so that one absurd header does not stop embedding for good
_OLLAMA_PORT = 11434
# What servers answer to a text that is too long. For llama.cpp's and older Ollamas it is 500.
_INPUT_REFUSED = (400, 413, 422, 500)
_ADVICE = {
    401: "check the key, in the variable that embed.api_key_env names",
    402: "check the account's credit",
    403: "check that the key may use this model",
}


class InputRefusedError(ModelUnavailableError):
    """The API refused a request in a way that its texts may be to blame for."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.is_server_fault = status >= 500


class _Item(Struct):
    embedding: list[float]
    index: int = 0


class _Embeddings(Struct):
    data: list[_Item] = []  # OpenAI
    embeddings: list[list[float]] = []  # Ollama


class EmbeddingApi:
    def __init__(self, model: ModelSpec) -> None:
        self._model = model
        self._api = Api(_embeddings_url(model.api_endpoint or ""), "embed.api_endpoint")
        self._paused_until = 0.0

    def embed(self, texts: Sequence[str], timeout: float) -> Vectors:
        """Sends nothing while the API has asked for a pause."""
        self._require_no_pause()
        answer = self._api.post({"model": self._model.name, "input": texts}, self._key(), timeout)
        if answer.status == 200:
            return self._vectors(answer.body, len(texts))
        self._note_pause(answer)
        self._require_no_pause()
        raise self._failure(answer.status)

    def _note_pause(self, answer: Answer) -> None:
        seconds = 0.0
        if answer.status == 429:
            seconds = USUAL_PAUSE_SECONDS
        if answer.status in (429, 503) and answer.retry_after:
            seconds = min(max(seconds, answer.retry_after), LONGEST_PAUSE_SECONDS)
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def _require_no_pause(self) -> None:
        left = self._paused_until - time.monotonic()
        if left > 0:
            raise ModelBusyError(
                f"the embedding API at {self._api.host} is busy, or over its rate limit or quota; "
                "vectors follow when it allows",
                left,
            )

    def _failure(self, status: int) -> ModelUnavailableError:
        """Makes the error for a refusal by the API.

        The body is left out: it may quote the text, and errors are kept in the ledger.
        """
        advice = _ADVICE.get(status, "check embed.api_model and embed.api_endpoint")
        if status >= 500:
            advice = "check the server"
        message = f"the embedding API at {self._api.host} answered {status}; {advice}"
        if status in _INPUT_REFUSED:
            return InputRefusedError(message, status)
        return ModelUnavailableError(message)

    def _vectors(self, body: bytes, count: int) -> Vectors:
        try:
            answer = msgspec.json.decode(body, type=_Embeddings)
            ordered = sorted(answer.data, key=lambda item: item.index)
            rows = answer.embeddings or [item.embedding for item in ordered]
            if len(rows) != count or not rows[0]:
                raise ValueError(f"{len(rows)} vectors came back for {count} texts")
            return normalised(np.array(rows, np.float32))
        except (ValueError, msgspec.DecodeError) as error:
            raise ModelUnavailableError(
                f"no vectors from the embedding API at {self._api.host} ({error}); "
                "check embed.api_endpoint"
            ) from error

    def _key(self) -> dict[str, str]:
        variable = self._model.api_key_env
        if not variable:
            return {}
        if not os.environ.get(variable):
            raise ModelUnavailableError(
                f"${variable} is not set for the gateway; set it, and run `wingroom stop`"
            )
        return {"Authorization": f"Bearer {os.environ[variable].strip()}"}


def _embeddings_url(endpoint: str) -> str:
    """Gives the address to post texts to.

    The endpoint may be a server's address, its `/v1`, or the whole route.
    """
    endpoint = endpoint.rstrip("/")
    parts = urlsplit(endpoint)
    if parts.scheme not in ("http", "https"):
        raise ModelUnavailableError("embed.api_endpoint is not an http(s) address; correct it")
    if parts.path.endswith("/api/embeddings"):  # Ollama's older route takes one text at a time
        return endpoint.removesuffix("dings")
    if parts.path.endswith(("/embeddings", "/api/embed")):
        return endpoint
    if parts.path:
        return f"{endpoint}/embeddings"
    if parts.port == _OLLAMA_PORT:
        return f"{endpoint}/api/embed"
    return f"{endpoint}/v1/embeddings"
