"""Writes Whisper's two networks for onnxruntime, from the weights of a CTranslate2 model.

CTranslate2's own search cannot be steered, and its library is as large in memory as the model. These graphs
run on the onnxruntime that is loaded anyway, and decode one step at a time.

The decoder holds every path of a search in one sequence. A mask shows each new token only its own ancestors,
so the paths share the sound, the prompt and their common start, and no cache is ever copied or reordered.
"""

import struct
import sys
from itertools import count, takewhile
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from harken.daemon.models.graph import Transformer

Weights = dict[str, NDArray[Any]]

TYPES = (np.float32, np.int8, np.int16)


def read_weights(file: Path) -> Weights:
    """Each matrix `x/weight` is in 8 bits, to be divided by the `x/weight_scale` of its row."""
    weights: Weights = {}
    with file.open("rb") as stream:
        _version, _architecture, _revision = _unpack(stream, "I"), _text(stream), _unpack(stream, "I")
        for _ in range(*_unpack(stream, "I")):
            name, [rank] = _text(stream), _unpack(stream, "B")
            *shape, kind, size = _unpack(stream, f"{rank}IBI")
            weights[name] = np.frombuffer(stream.read(size), TYPES[kind]).reshape(shape)
    return weights


def _unpack(stream: BinaryIO, layout: str) -> tuple[Any, ...]:
    return struct.unpack(f"<{layout}", stream.read(struct.calcsize(f"<{layout}")))


def _text(stream: BinaryIO) -> str:
    return stream.read(*_unpack(stream, "H")).decode().rstrip("\0")


class Network(Transformer):
    """One of Whisper's networks, whose parts are found by name among its weights."""

    def __init__(self, weights: Weights) -> None:
        super().__init__(weights["decoder/embeddings/weight"].shape[1], int(weights["decoder/num_heads"]))
        self._weights = weights

    def layers(self, side: str) -> list[str]:
        names = (f"{side}/layer_{index}" for index in count())
        return list(takewhile(lambda name: f"{name}/ffn/linear_0/weight" in self._weights, names))

    def dense(self, x: str, name: str) -> str:
        weight = self._weights[f"{name}/weight"] / self._weights[f"{name}/weight_scale"][:, None]
        return self.linear(x, weight, self._weights.get(f"{name}/bias"))

    def norm(self, x: str, name: str) -> str:
        gamma, beta = (self._weights[f"{name}/layer_norm/{each}"] for each in ("gamma", "beta"))
        return self.op("LayerNormalization", x, gamma, beta)

    def into(self, x: str, block: str) -> str:
        return self.dense(self.norm(x, block), f"{block}/linear_0")

    def feed_forward(self, x: str, layer: str) -> str:
        hidden = self.op("Gelu", self.into(x, f"{layer}/ffn"))
        return self.op("Add", x, self.dense(hidden, f"{layer}/ffn/linear_1"))


def encoder(weights: Weights) -> Network:
    """From `mel` to the keys and values that each layer of the decoder attends to.

    It reads only some `rows` of the sound, each at one of the `positions`. A row that stands for many has
    the logarithm of their number as its `emphasis`, and so draws as much attention as they would together.
    """
    graph = Network(weights)
    x = graph.input("mel")
    for name, stride in (("encoder/conv1", 1), ("encoder/conv2", 2)):
        kernel = weights[f"{name}/weight"] / weights[f"{name}/weight_scale"][:, None, None]
        x = graph.op("Conv", x, kernel, weights[f"{name}/bias"], pads=[1, 1], strides=[stride])
        x = graph.op("Gelu", x)
    rows, positions = (graph.input(name, TensorProto.INT64) for name in ("rows", "positions"))
    x = graph.op("Gather", graph.op("Transpose", x, perm=[0, 2, 1]), rows, axis=1)
    x = graph.op("Add", x, graph.op("Gather", weights["encoder/position_encodings/encodings"], positions))
    emphasis = graph.input("emphasis")
    for layer in graph.layers("encoder"):
        queries, keys, values = graph.split(graph.into(x, f"{layer}/self_attention"), 3)
        attended = graph.attend(queries, graph.by_head(keys), graph.by_head(values), emphasis)
        x = graph.op("Add", x, graph.dense(attended, f"{layer}/self_attention/linear_1"))
        x = graph.feed_forward(x, layer)
    x = graph.norm(x, "encoder")
    for layer in graph.layers("decoder"):
        keys, values = graph.split(graph.dense(x, f"{layer}/attention/linear_1"), 2)
        graph.output(f"sound/{layer}/keys", graph.by_head(keys))
        graph.output(f"sound/{layer}/values", graph.by_head(values))
    return graph


def decoder(weights: Weights) -> Network:
    """From new `tokens` and each `past/...` to `present/...`, and last the `logits` of some `rows`."""
    graph = Network(weights)
    tokens, positions, rows = (
        graph.input(name, TensorProto.INT64) for name in ("tokens", "positions", "rows")
    )
    mask, emphasis = graph.input("mask"), graph.input("emphasis")
    x = graph.op(
        "Cast", graph.op("Gather", weights["decoder/embeddings/weight"], tokens), to=TensorProto.FLOAT
    )
    x = graph.op("Div", x, graph.op("Gather", weights["decoder/embeddings/weight_scale"][:, None], tokens))
    x = graph.op("Add", x, graph.op("Gather", weights["decoder/position_encodings/encodings"], positions))
    for layer in graph.layers("decoder"):
        queries, *new = graph.split(graph.into(x, f"{layer}/self_attention"), 3)
        cache, sound = [], []
        for part, value in zip((f"{layer}/keys", f"{layer}/values"), new, strict=True):
            cache.append(graph.op("Concat", graph.input(f"past/{part}"), graph.by_head(value), axis=2))
            graph.output(f"present/{part}", cache[-1])
            sound.append(graph.input(f"sound/{part}"))
        attended = graph.attend(queries, cache[0], cache[1], mask)
        x = graph.op("Add", x, graph.dense(attended, f"{layer}/self_attention/linear_1"))
        attended = graph.attend(graph.into(x, f"{layer}/attention"), sound[0], sound[1], emphasis)
        x = graph.op("Add", x, graph.dense(attended, f"{layer}/attention/linear_2"))
        x = graph.feed_forward(x, layer)
    x = graph.norm(graph.op("Gather", x, rows, axis=1), "decoder")
    graph.output("logits", graph.dense(x, "decoder/embeddings"))
    return graph


if __name__ == "__main__":
    source, folder = map(Path, sys.argv[1:])
    for network in (encoder, decoder):
        network(read_weights(source)).save(folder / f"{network.__name__}.onnx")
