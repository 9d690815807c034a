"""Cuts a Piper voice in two, so that a sentence's start can sound before its end has been made.

The front turns phonemes into frames of about 12 ms, and tells how many each has. The back, which is most of
the work, turns any run of frames into sound. Both are kept in the cache, already optimised.
"""

import fcntl
import glob
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from harken.config import paths
from harken.daemon.models import manifest

FIRST_WEIGHTS_OF_BACK = ("dec.conv_pre.weight", "dec.cond.weight")
"""Their inputs are the frames and, in a voice with several speakers, who is speaking."""


class Halves(NamedTuple):
    front: Path
    back: Path


def halves_of(voice: Path) -> Halves | None:
    """Made when first wanted, and again if damaged. None if the voice or the cache does not allow it."""
    status = voice.stat()
    folder = paths.cache_dir() / "voice-halves" / f"{voice.name}-{status.st_size}-{int(status.st_mtime)}"
    if manifest.matches(folder, read_all=True) or _make(voice, folder):
        return _within(folder)
    return None


def _within(folder: Path) -> Halves:
    return Halves(folder / "front.onnx", folder / "back.onnx")


def _make(voice: Path, folder: Path) -> bool:
    with suppress(OSError):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with (folder.parent / ".lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if manifest.matches(folder, read_all=True):  # Whoever held the lock has done the work.
                return True
            for outdated in folder.parent.glob(f"{glob.escape(voice.name)}-*"):
                shutil.rmtree(outdated)
            folder.mkdir()
            # In a process of its own, since the onnx package would stay in memory.
            cutting = [sys.executable, "-Pm", __name__, str(voice), str(folder)]
            if subprocess.run(cutting, capture_output=True, check=False).returncode == 0:
                manifest.seal(folder)
                return True
            shutil.rmtree(folder)
    return False


def _cut(voice: Path, halves: Halves) -> None:
    import onnx

    from harken.daemon.speech.onnx import save_optimised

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
    save_optimised(front.SerializeToString(), halves.front)
    save_optimised(extract(joints, [graph.output[0].name]).SerializeToString(), halves.back)


if __name__ == "__main__":
    _cut(Path(sys.argv[1]), _within(Path(sys.argv[2])))
