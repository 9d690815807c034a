"""Writes a BERT cross-encoder for onnxruntime, from its safetensors checkpoint."""

import json
import sys
from pathlib import Path

import numpy as np
from onnx import TensorProto

from harken.daemon.models.graph import Transformer
from harken.daemon.models.safetensors import STORED_AS, tensors_in


class Bert(Transformer):
    """From the `word`, `position` and `token_type` of each token of one pair of texts, to its `score`."""

    def __init__(self, checkpoint: Path) -> None:
        config = json.loads(checkpoint.with_name("config.json").read_bytes())
        super().__init__(config["hidden_size"], config["num_attention_heads"])
        self._weights = {
            tensor.name.removeprefix("bert."): tensor.rows(0, tensor.shape[0])
            for tensor in tensors_in(checkpoint)
            if tensor.dtype in STORED_AS
        }
        x = self._norm(self.op("Sum", *map(self._embed, ("word", "position", "token_type"))), "embeddings")
        *earlier, last = (f"encoder.layer.{index}" for index in range(config["num_hidden_layers"]))
        for layer in earlier:
            x = self._layer(layer, x, x)
        x = self._layer(last, self.op("Gather", x, [0], axis=1), x)  # Only the first token is scored.
        self.output("score", self._dense(self.op("Tanh", self._dense(x, "pooler.dense")), "classifier"))

    def _embed(self, kind: str) -> str:
        table = self._weights[f"embeddings.{kind}_embeddings.weight"].astype(np.float16)
        rows = self.op("Gather", table, self.input(kind, TensorProto.INT64))
        return self.op("Cast", rows, to=TensorProto.FLOAT)

    def _layer(self, name: str, x: str, context: str) -> str:
        own = f"{name}.attention.self"
        keys, values = (self.by_head(self._dense(context, f"{own}.{part}")) for part in ("key", "value"))
        x = self._update(x, self.attend(self._dense(x, f"{own}.query"), keys, values), f"{name}.attention")
        return self._update(x, self.op("Gelu", self._dense(x, f"{name}.intermediate.dense")), name)

    def _update(self, x: str, update: str, block: str) -> str:
        return self._norm(self.op("Add", x, self._dense(update, f"{block}.output.dense")), f"{block}.output")

    def _dense(self, x: str, name: str) -> str:
        return self.linear(x, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])

    def _norm(self, x: str, name: str) -> str:
        gamma, beta = (self._weights[f"{name}.LayerNorm.{each}"] for each in ("weight", "bias"))
        return self.op("LayerNormalization", x, gamma, beta, epsilon=1e-12)


if __name__ == "__main__":
    Bert(Path(sys.argv[1])).save(Path(sys.argv[2], "ranker.onnx"))
