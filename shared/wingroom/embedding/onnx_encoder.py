"""A transformer run by onnxruntime."""

import os
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import numpy as np

from wingroom.embedding.encoder import Encoder, Pin, Prefixes, Vectors, normalised
from wingroom.embedding.model_files import ModelFiles
from wingroom.embedding.pooling import pooled
from wingroom.embedding.sentence_config import read_config, read_config_as_0_1_0
from wingroom.embedding.sessions import QUANTISATION, Session, in_batches
from wingroom.embedding.vocabulary import Vocabulary
from wingroom.errors import ModelUnavailableError

BULK_NICENESS = 10  # searches and keyword indexing get the cores first
SHIPPED = "shipped"  # stands in a fingerprint for the model's own ONNX file


class OnnxEncoder(Encoder):
    def __init__(
        self,
        files: ModelFiles,
        threads: int,
        pin: Pin | None = None,
        prefixes: Prefixes = (None, None),
    ) -> None:
        """With a `pin`, the model is used as it was when that pin was made, rightly or not."""
        self._files = files
        self._vocabulary = Vocabulary(files)
        self._frame = self._vocabulary.tokenizer.frame()
        self._config = read_config_as_0_1_0(files, self._vocabulary.tokenizer)
        if not self._has_made(pin):
            self._config = read_config(files, self._vocabulary.tokenizer, prefixes)
        self._session = self._open_session(pin)
        self._pool = ThreadPoolExecutor(threads, "embed", _yield_the_cpu)
        if pin and self._has_made(pin):
            self.pin = pin
        else:
            self._require_all_modules()
            fingerprint = self._fingerprint(QUANTISATION if self._session.is_built else SHIPPED)
            self.pin = Pin(files.revision, fingerprint, len(self.embed_query("a")))
        self._misreading = self._find_misreading(prefixes)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Embeds passages.

        A text too long for the window is read in equal parts, and gets their mean.
        """
        prefix = self._config.passage_prefix
        windows = [
            (number, window)
            for number, text in enumerate(texts)
            for window in self._windows(prefix, text)
        ]
        windows.sort(key=lambda numbered: -len(numbered[1]))
        batches = list(in_batches([window for _, window in windows]))
        run = partial(self._run, prefix)
        # A single batch is a note, and must not queue behind an import.
        results = self._pool.map(run, batches) if batches[1:] else map(run, batches)
        sums = np.zeros((len(texts), self.pin.dimension), np.float32)
        rows = (row for result in results for row in result)
        for (number, _), row in zip(windows, rows, strict=True):
            sums[number] += row
        return normalised(sums)

    def embed_query(self, query: str) -> Vectors:
        prefix = self._config.query_prefix
        window = self._ids(prefix + query)[: self._config.window]
        return normalised(self._run(prefix, [window])[0])

    def familiarity(self, text: str) -> float:
        return self._vocabulary.familiarity(text)

    def check(self) -> str | None:
        return self._misreading

    def _find_misreading(self, prefixes: Prefixes) -> str | None:
        """Says what to do if the palace's vectors were not made as the model's files declare."""
        cause = (
            "an earlier release misread this model's files, so search is poorer than it could be"
        )
        try:
            self._require_all_modules()
            declared = read_config(self._files, self._vocabulary.tokenizer, prefixes)
        except ModelUnavailableError as error:
            return f"{cause}: {error}"
        return None if declared == self._config else f"{cause}; run `wingroom reindex --force`"

    def _fingerprint(self, arithmetic: str) -> str:
        return self._config.fingerprint(self._files.revision, arithmetic)

    def _has_made(self, pin: Pin | None) -> bool:
        """Our graph and the model's own agree to within rounding, so either serves the pin."""
        return bool(pin and pin.fingerprint in map(self._fingerprint, (QUANTISATION, SHIPPED)))

    def _open_session(self, pin: Pin | None) -> Session:
        first_only = self._config.pooling == ("cls",) and self._config.pools_prefix
        was_shipped = pin is not None and pin.fingerprint == self._fingerprint(SHIPPED)
        return Session(self._files, "first" if first_only else "tokens", prefer_shipped=was_shipped)

    def _require_all_modules(self) -> None:
        unknown = self._files.unknown_modules()
        if unknown and self._session.output != "sentence_embedding":
            raise ModelUnavailableError(
                f"{self._files.name} has a {unknown[0]} module, which is not supported; "
                "use an ONNX export that includes it, or choose another model"
            )

    def _ids(self, text: str) -> list[int]:
        return self._vocabulary.tokenizer.ids(text.lower() if self._config.lower_case else text)

    def _prefix_length(self, prefix: str) -> int:
        """Many tokenizers join the space that ends a prefix to the text's first word."""
        return len(self._ids(prefix.rstrip())) if prefix else 0

    def _windows(self, prefix: str, text: str) -> list[list[int]]:
        ids, start = self._ids(prefix + text), self._prefix_length(prefix)
        return [ids[:start] + part for part in _parts(ids[start:], self._config.window - start)]

    def _run(self, prefix: str, batch: list[list[int]]) -> Vectors:
        framed = [self._frame.before + ids + self._frame.after for ids in batch]
        states = self._session.run(framed)
        if states.ndim == 3:
            start = 0
            if prefix and not self._config.pools_prefix:
                start = len(self._frame.before) + self._prefix_length(prefix)
            texts = (own[start : len(ids)] for own, ids in zip(states, framed, strict=True))
            states = np.array([pooled(tokens, self._config.pooling) for tokens in texts])
        return states[:, : self._config.dimension]


def _parts(ids: list[int], most: int) -> list[list[int]]:
    count = max(1, -(-len(ids) // most))
    return [ids[len(ids) * part // count : len(ids) * (part + 1) // count] for part in range(count)]


def _yield_the_cpu() -> None:
    if sys.platform == "linux":  # elsewhere, priority belongs to the whole process
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), BULK_NICENESS)
