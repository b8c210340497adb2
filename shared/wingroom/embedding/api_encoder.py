"""A model behind an API: its batches, the texts that it refuses, and whether it answers."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from wingroom.breaker import COSTLY_DOUBT_SECONDS, Breaker
from wingroom.embedding.embedding_api import EmbeddingApi, InputRefusedError
from wingroom.embedding.encoder import (
    Encoder,
    ModelBusyError,
    ModelOutageError,
    ModelSpec,
    Pin,
    TextRefusedError,
    Vectors,
    normalised,
)
from wingroom.errors import ModelUnavailableError, WingroomError
from wingroom.identity import digest
from wingroom.settings import USUAL_DEADLINES, Deadlines

BATCH_TEXTS = 32
BATCH_TIMEOUT_SECONDS = 120  # a local server may have to load its model first
# A refused text is tried in so many parts, in turn: whole first, as a server may fail by chance.
PART_COUNTS = (1, 2, 4, 8, 16)
# How long `check` trusts the last request's outcome. Asking again after a success costs a token.
SUCCESS_SECONDS, FAILURE_SECONDS = 30, 1
CHECK_WAIT_SECONDS = 2  # how long `status` waits for an answer
_PROBE = ["a"]


class ApiEncoder(Encoder):
    def __init__(
        self, model: ModelSpec, pin: Pin | None, deadlines: Deadlines = USUAL_DEADLINES
    ) -> None:
        self._model = model
        self._api = EmbeddingApi(model)
        self._failure: ModelUnavailableError | None = None  # of the last request
        self._known_until = 0.0
        self._checking = threading.Lock()
        self._query_seconds = deadlines.call_seconds
        self._breaker = Breaker(
            "the embedding API",
            lambda: self._ask(_PROBE, self._query_seconds),
            deadlines,
            doubt_seconds=COSTLY_DOUBT_SECONDS,
            error=ModelOutageError,
        )
        dimension = pin.dimension if pin else self._ask(_PROBE, BATCH_TIMEOUT_SECONDS).shape[1]
        # The prefix of queries is left out, since changing it outdates no stored vector.
        parts = filter(None, ("api", model.name, str(dimension), model.passage_prefix))
        self.pin = Pin("api", digest(*parts), dimension)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Is for texts that someone waits for, so it has the deadline of a query."""
        made: dict[str, Vectors] = {}
        try:
            for batch in self._breaker.call(lambda: list(self.embed_in_batches(texts))):
                made |= batch
        except WingroomError as error:  # a search or a new memory goes on by words alone
            raise ModelUnavailableError(str(error)) from error
        return np.stack([made[text] for text in texts])

    def embed_in_batches(self, texts: Sequence[str]) -> Iterator[dict[str, Vectors]]:
        """Embeds texts, and yields each batch's vectors.

        A refused batch is halved until the text at fault is alone, and that is read in parts.
        """
        waiting = [texts[at : at + BATCH_TEXTS] for at in range(0, len(texts), BATCH_TEXTS)]
        takes_other_texts = False
        has_refused = False
        while waiting:
            batch = waiting.pop(0)
            try:
                yield dict(zip(batch, self._passages(batch), strict=True))
                continue
            except InputRefusedError:
                if not takes_other_texts:
                    self._require_any_text_taken()
                    takes_other_texts = True
            if len(batch) > 1:
                waiting += batch[: len(batch) // 2], batch[len(batch) // 2 :]
                continue
            try:
                yield {batch[0]: self._in_parts(batch[0])}
            except InputRefusedError:
                has_refused = True
        if has_refused:
            raise TextRefusedError(
                "the embedding API refuses its text, whole and in parts; "
                "keywords still find it, and deleting it lets the job finish"
            )

    def embed_query(self, query: str) -> Vectors:
        text = (self._model.query_prefix or "") + query
        return np.asarray(self._breaker.call(lambda: self._checked([text], self._query_seconds))[0])

    def familiarity(self, text: str) -> float:
        """Takes any text for familiar: an API shows no vocabulary, and most are multilingual."""
        return 1.0

    def check(self) -> str | None:
        """Asks the API if no request has lately: in a team, it is the workers that send most."""
        self._breaker.require_heard()
        if time.monotonic() > self._known_until and self._checking.acquire(blocking=False):
            threading.Thread(target=self._probe, daemon=True).start()
        if not self._checking.acquire(timeout=CHECK_WAIT_SECONDS):
            raise ModelOutageError("the embedding API is slow to answer; check the server")
        self._checking.release()
        if isinstance(self._failure, ModelBusyError):
            return str(self._failure)
        if self._failure:
            raise ModelOutageError(str(self._failure))
        return None

    def _probe(self) -> None:
        try:
            with suppress(ModelUnavailableError):
                self._checked(_PROBE, self._query_seconds)
        finally:
            self._checking.release()

    def _require_any_text_taken(self) -> None:
        """Tells a refused text from an API that refuses all, where halving would be in vain."""
        try:
            self._checked(_PROBE, self._query_seconds)
        except InputRefusedError as error:
            if error.is_server_fault:
                raise
            raise WingroomError(str(error)) from error  # waiting does not mend a wrong setting

    def _in_parts(self, text: str) -> Vectors:
        """Gives a text the mean of its parts' vectors, as a local model does past its window."""
        for count in PART_COUNTS[:-1]:
            with suppress(InputRefusedError):
                return self._mean(text, count)
        return self._mean(text, PART_COUNTS[-1])

    def _mean(self, text: str, count: int) -> Vectors:
        size = len(text) // count + 1
        parts = [text[at : at + size] for at in range(0, len(text), size)]
        return normalised(self._passages([p for p in parts if p.strip()] or _PROBE).sum(axis=0))

    def _passages(self, texts: Sequence[str]) -> Vectors:
        prefix = self._model.passage_prefix or ""
        return self._checked([prefix + text for text in texts], BATCH_TIMEOUT_SECONDS)

    def _checked(self, texts: Sequence[str], timeout: float) -> Vectors:
        vectors = self._ask(texts, timeout)
        if vectors.shape[1] != self.pin.dimension:
            self._failure = ModelUnavailableError(
                f"{self._model.name} changed its vector size; run `wingroom reindex --force`"
            )
            raise self._failure
        return vectors

    def _ask(self, texts: Sequence[str], timeout: float) -> Vectors:
        """Sends one request, and keeps its outcome for `check`."""
        try:
            vectors = self._api.embed(texts, timeout)
        except ModelBusyError as error:
            # A probe would use up the first request that the API allows again.
            self._failure = error
            self._known_until = time.monotonic() + error.seconds + SUCCESS_SECONDS
            raise
        except ModelUnavailableError as error:
            self._failure = error
            # Only a probe tells whether it is the API that is at fault.
            self._known_until = time.monotonic() + FAILURE_SECONDS if texts is _PROBE else 0.0
            raise
        self._failure, self._known_until = None, time.monotonic() + SUCCESS_SECONDS
        return vectors
