"""Running a model's graph on batches of token ids."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from wingroom.embedding.disk_cache import built_once
from wingroom.embedding.encoder import Vectors
from wingroom.embedding.graphs import Output
from wingroom.embedding.model_files import SAFETENSORS, ModelFiles

QUANTISATION = "int7-1"  # part of the fingerprint: change it with how `graphs` rounds weights
GRAPH_VERSION = 4  # names the cached graph: raise it whenever `graphs` changes
BATCH_TOKENS = 512  # larger batches fall out of the CPU's cache, and get slower
_GRAPH = "graph.onnx"
_UNWANTED_OPTIMISERS = ["SkipLayerNormFusion"]  # the fused operator is slower than its parts


class Session:
    """A model in onnxruntime. It runs on one core: batches side by side beat a shared batch."""

    def __init__(self, files: ModelFiles, output: Output, *, prefer_shipped: bool = False) -> None:
        """`output` shapes a graph that is built here. A shipped one answers as it does."""
        weights = files.weights(prefer_shipped=prefer_shipped)
        self.is_built = weights.name == SAFETENSORS
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            str(_built_graph(files, output) if self.is_built else weights),
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=_UNWANTED_OPTIMISERS if self.is_built else [],
        )
        self._inputs = {
            node.name: np.int32 if "int32" in node.type else np.int64
            for node in self._session.get_inputs()
        }
        outputs = [node.name for node in self._session.get_outputs()]
        self.output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]

    def run(self, batch: Sequence[list[int]], second_from: int | None = None) -> Vectors:
        """Runs the model on a batch of token ids.

        In a pair of texts, `second_from` is the place of the second's first token.
        """
        longest = max(map(len, batch))
        feed = {
            name: np.array(
                [_input(name, ids, second_from) + [0] * (longest - len(ids)) for ids in batch], kind
            )
            for name, kind in self._inputs.items()
        }
        states: Vectors = self._session.run([self.output], feed)[0]
        return states


def in_batches(longest_first: list[list[int]]) -> Iterator[list[list[int]]]:
    """Neighbours in length share a batch, so that little of it is padding."""
    start = 0
    while start < len(longest_first):
        size = max(1, BATCH_TOKENS // max(8, len(longest_first[start])))
        yield longest_first[start : start + size]
        start += size


def _input(name: str, ids: list[int], second_from: int | None) -> list[int]:
    match name:
        case "input_ids":
            return ids
        case "attention_mask":
            return [1] * len(ids)
        case "position_ids":
            return list(range(len(ids)))
        case "token_type_ids" if second_from:
            return [int(place >= second_from) for place in range(len(ids))]
    return [0] * len(ids)


def _built_graph(files: ModelFiles, output: Output) -> Path:
    def write(folder: Path) -> None:
        from wingroom.embedding.graphs.write import write_graph  # `onnx` is slow to import

        write_graph(files, output, folder / _GRAPH)

    return built_once(f"graphs/{files.revision}-{GRAPH_VERSION}-{output}", write) / _GRAPH
