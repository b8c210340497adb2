"""The graph of BERT, RoBERTa and XLM-R, which differ only in their positions and their heads."""

from collections.abc import Mapping
from typing import Any

from wingroom.embedding.graphs import Output
from wingroom.embedding.graphs.builder import IDS, MASK, TYPES, GraphBuilder


class Bert:
    inputs = (IDS, TYPES, MASK)

    def __init__(self, graph: GraphBuilder, config: Mapping[str, Any]) -> None:
        self._graph = graph
        self._config = config
        self._is_roberta = config["model_type"] != "bert"
        self._lengths = graph.lengths()

    def build(self, output: Output) -> str:
        hidden = self._roberta_embeddings() if self._is_roberta else self._bert_embeddings()
        *layers, last = (f"encoder.layer.{n}" for n in range(self._config["num_hidden_layers"]))
        for name in layers:
            hidden = self._layer(name, hidden, hidden)
        if output == "tokens":
            return self._layer(last, hidden, hidden)
        # Nothing reads the other tokens' last states, and leaving them out saves most of a layer.
        first = self._layer(last, self._graph.first_token(hidden), hidden)
        first = self._graph.node("Flatten", first)
        return self._logits(first) if output == "logits" else first

    def _bert_embeddings(self) -> str:
        tables = [f"{kind}_embeddings.weight" for kind in ("word", "position", "token_type")]
        names = [*tables, "LayerNorm.weight", "LayerNorm.bias"]
        weights = [self._graph.constant(self._graph.weight(f"embeddings.{n}")) for n in names]
        embedded, _ = self._graph.outputs(
            2, "EmbedLayerNormalization", IDS, TYPES, *weights, epsilon=self._graph.epsilon
        )
        return embedded

    def _roberta_embeddings(self) -> str:
        """Adds RoBERTa's embeddings, node by node.

        The fused operator would need XLM-R's 250,000 words in fp32, at twice the size.
        """
        graph = self._graph
        first = self._config.get("pad_token_id", 1) + 1  # positions count from after the padding's
        table = graph.weight("embeddings.position_embeddings.weight")[first:]
        positions = graph.node(
            "Slice", graph.constant(table), graph.integers([0]), graph.token_count()
        )
        summed = graph.node("Add", graph.look_up("embeddings.word_embeddings", IDS), positions)
        summed = graph.node("Add", summed, graph.look_up("embeddings.token_type_embeddings", TYPES))
        return graph.norm(summed, "embeddings.LayerNorm")

    def _layer(self, name: str, wanted: str, hidden: str) -> str:
        """Gives the next states of the `wanted` tokens, which attend to all of `hidden`."""
        graph = self._graph
        attended = graph.node(
            "MultiHeadAttention",
            graph.linear(wanted, f"{name}.attention.self.query"),
            graph.linear(hidden, f"{name}.attention.self.key"),
            graph.linear(hidden, f"{name}.attention.self.value"),
            "",
            self._lengths,
            num_heads=self._config["num_attention_heads"],
        )
        attended = graph.linear(attended, f"{name}.attention.output.dense")
        wanted = self._added(attended, wanted, f"{name}.attention.output.LayerNorm")
        return self._added(self._feed_forward(wanted, name), wanted, f"{name}.output.LayerNorm")

    def _feed_forward(self, values: str, name: str) -> str:
        """Each family gets the fastest arithmetic that keeps a cosine of 0.99 to exact vectors."""
        graph = self._graph
        first, second = f"{name}.intermediate.dense", f"{name}.output.dense"
        if self._is_roberta:
            widened = graph.smoothed_linear(values, first, f"{name}.attention.output.LayerNorm")
        else:
            widened = graph.linear(values, first)
        activated = graph.node("FastGelu", widened)
        if self._config["model_type"] == "roberta":
            return graph.blockwise_linear(activated, second)
        return graph.linear(activated, second)

    def _added(self, values: str, residual: str, norm: str) -> str:
        # Apart, these two take a quarter of the time that SkipLayerNormalization takes for both.
        return self._graph.norm(self._graph.node("Add", values, residual), norm)

    def _logits(self, first: str) -> str:
        dense, classifier = "pooler.dense", "classifier"
        if self._is_roberta:
            dense, classifier = "classifier.dense", "classifier.out_proj"
        pooled = self._graph.node("Tanh", self._graph.exact_linear(first, dense))
        return self._graph.exact_linear(pooled, classifier)
