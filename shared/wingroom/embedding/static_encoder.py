"""A model2vec model: a text's vector is the mean of its tokens' vectors.

The files are read directly, since the `model2vec` package does not run on tokenizers 1.0.
"""

from collections.abc import Sequence

import numpy as np
from safetensors.numpy import load_file

from wingroom.embedding.encoder import Encoder, Pin, Vectors, normalised
from wingroom.embedding.model_files import ModelFiles
from wingroom.embedding.vocabulary import Vocabulary
from wingroom.errors import ModelUnavailableError
from wingroom.identity import digest


class StaticEncoder(Encoder):
    def __init__(self, files: ModelFiles) -> None:
        tensors = load_file(files.weights(static=True))
        if "embeddings" not in tensors:
            raise ModelUnavailableError(
                f"{files.name} is not a model2vec model; choose one, or another back end"
            )
        self._table = tensors["embeddings"]
        # A model with a quantised vocabulary maps each token to a shared row, with its own weight.
        self._mapping = tensors.get("mapping")
        self._weights = tensors.get("weights")
        self._vocabulary = Vocabulary(files)
        self._unknown = self._vocabulary.tokenizer.unknown_id
        self.pin = Pin(files.revision, digest(files.revision, "static"), self._table.shape[1])

    def embed(self, texts: Sequence[str]) -> Vectors:
        return normalised(np.stack([self._sum(ids) for ids in self._vocabulary.ids(texts)]))

    def embed_query(self, query: str) -> Vectors:
        return normalised(self._sum(self._vocabulary.ids([query])[0]))

    def familiarity(self, text: str) -> float:
        return self._vocabulary.familiarity(text)

    def _sum(self, ids: list[int]) -> Vectors:
        known = np.array([id_ for id_ in ids if id_ != self._unknown], np.int64)
        places = known if self._mapping is None else self._mapping[known]
        rows = self._table[places]
        weights = np.ones(len(known)) if self._weights is None else self._weights[known]
        return np.asarray(weights.astype(np.float32) @ rows.astype(np.float32))
