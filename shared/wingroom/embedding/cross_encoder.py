"""A cross-encoder: it reads a query and a passage together, and scores the pair."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from wingroom.embedding.encoder import Vectors
from wingroom.embedding.model_files import ModelFiles
from wingroom.embedding.sentence_config import read_window
from wingroom.embedding.sessions import Session, in_batches
from wingroom.embedding.vocabulary import Vocabulary
from wingroom.errors import ModelUnavailableError

QUERY_TOKENS, PAIR_TOKENS = 64, 384  # a drawer and the end of the turn before it fit


class CrossEncoder:
    def __init__(self, files: ModelFiles, threads: int) -> None:
        self._vocabulary = Vocabulary(files)
        self._frame = self._vocabulary.tokenizer.pair_frame()
        self._window = min(PAIR_TOKENS, read_window(files)) - len(self._frame.after)
        self._session = Session(files, "logits")
        self._pool = ThreadPoolExecutor(threads, "rerank")
        if self._session.run([self._frame.before + self._frame.after]).ndim != 2:
            raise ModelUnavailableError(f"{files.name} scores no pairs; choose a cross-encoder")

    def scores(self, query: str, passages: Sequence[str]) -> list[float]:
        asked, *texts = self._vocabulary.ids([query, *passages])
        asked = asked[: min(QUERY_TOKENS, self._window // 2)]
        first = self._frame.before + asked + self._frame.between
        pairs = [first + ids[: self._window - len(first)] + self._frame.after for ids in texts]
        order = sorted(range(len(pairs)), key=lambda place: -len(pairs[place]))
        batches = in_batches([pairs[place] for place in order])
        results = self._pool.map(lambda batch: self._logits(batch, len(first)), batches)
        found = dict(zip(order, (float(each) for part in results for each in part), strict=True))
        return [found[place] for place in range(len(pairs))]

    def _logits(self, batch: list[list[int]], second_from: int) -> Vectors:
        """RoBERTa has one token type for both texts, and BERT one for each."""
        second_type_from = second_from if self._frame.second_type else None
        return self._session.run(batch, second_type_from)[:, -1]
