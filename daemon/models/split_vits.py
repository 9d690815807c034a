"""Cuts a Piper voice in two, so that a sentence's start can sound before its end has been made.

The front turns phonemes into frames of about 12 ms, and tells how many each has. The back, which is most of
the work, turns any run of frames into sound. Both are kept in the cache, already optimised.
"""

import sys
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from harken.daemon.models.derived import derive

if TYPE_CHECKING:
    import onnx

FIRST_WEIGHTS_OF_BACK = ("dec.conv_pre.weight", "dec.cond.weight")
"""Their inputs are the frames and, in a voice with several speakers, who is speaking."""
LEAST_WEIGHTS = 50_000
"""A smaller convolution gains nothing from being done in integers."""


class SplitVoice(NamedTuple):
    """The files of a voice's two networks."""

    front: Path
    back: Path


def split(voice: Path) -> SplitVoice | None:
    """The voice's two networks, made when first wanted. None if the voice or the cache does not allow it."""
    folder = derive(voice, __name__, f"voice-halves/{voice.name}")
    return _within(folder) if folder else None


def _within(folder: Path) -> SplitVoice:
    return SplitVoice(folder / "front.onnx", folder / "back.onnx")


def _cut(voice: Path, parts: SplitVoice) -> None:
    import onnx

    from harken.daemon.models.onnx import save_optimised

    model = onnx.load(voice)
    graph = model.graph
    readers = {name: node for node in graph.node for name in node.input}
    joints = [readers[name].input[0] for name in FIRST_WEIGHTS_OF_BACK if name in readers]
    lengths = [node.output[0] for node in graph.node if node.op_type == "Ceil"]
    if not joints or len(lengths) != 1:
        sys.exit("This voice is built in another way.")
    graph.value_info.extend(
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [None] * 3)
        for name in lengths + joints
    )
    extract = onnx.utils.Extractor(model).extract_model
    front = extract([each.name for each in graph.input], lengths + joints)
    _in_integers(front, *lengths)
    save_optimised(front.SerializeToString(), parts.front)
    save_optimised(extract(joints, [graph.output[0].name]).SerializeToString(), parts.back)


def _in_integers(model: "onnx.ModelProto", lengths: str) -> None:
    """Makes the large convolutions over frames into products of integer matrices, which take half the time.

    Those over phonemes, which come before the `lengths`, stay exact. Rounding there would change the rhythm.
    """
    import onnx

    from harken.daemon.models.graph import MICROSOFT, Graph

    tensors, graph = {each.name: each for each in model.graph.initializer}, Graph()
    over_frames = {lengths}
    for node in model.graph.node:
        if is_over_frames := not over_frames.isdisjoint(node.input):
            over_frames.update(node.output)
        options = {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
        is_plain = node.op_type == "Conv" and (options["group"], options["strides"]) == (1, [1])
        if not (is_over_frames and is_plain and prod(tensors[node.input[1]].dims) >= LEAST_WEIGHTS):
            graph.proto.node.append(node)
            continue
        x, name, *bias = node.input
        weight = onnx.numpy_helper.to_array(tensors[name])
        (before, after), [step] = options["pads"], options["dilations"]
        x = graph.op("Pad", graph.op("Transpose", x, perm=[0, 2, 1]), [0, before, 0, 0, after, 0])
        starts = range(0, weight.shape[2] * step, step)
        taps = [graph.op("Slice", x, [start], [start - starts[-1] or sys.maxsize], [1]) for start in starts]
        x = graph.linear(
            graph.op("Concat", *taps, axis=2), weight.swapaxes(1, 2).reshape(len(weight), -1), *bias
        )
        graph.rename(graph.op("Transpose", x, perm=[0, 2, 1]), node.output[0])
    del model.graph.node[:]
    model.graph.node.extend(graph.proto.node)
    model.graph.initializer.extend(graph.proto.initializer)
    model.opset_import.append(onnx.helper.make_opsetid(MICROSOFT, 1))


if __name__ == "__main__":
    _cut(Path(sys.argv[1]), _within(Path(sys.argv[2])))
