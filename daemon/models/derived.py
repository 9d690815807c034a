"""Files that are made once from a model's, to suit an engine, and kept in the cache."""

import fcntl
import glob
import shutil
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from zlib import crc32

from harken.config import paths
from harken.config.errors import HarkenError
from harken.daemon.models import manifest

SHARED_BY_MAKERS = [Path(__file__).with_name(name) for name in ("onnx.py", "graph.py")]
"""They choose how a network is built and optimised, so a change there outdates what was made too."""


def derive(source: Path, maker: str, name: str, *, read_all: bool = True) -> Path | None:
    """The folder that `python -m MAKER SOURCE FOLDER` fills. None if that fails or the cache is closed.

    It is made when first wanted, and again if the source or the maker has changed or the result is damaged.
    """
    status, module = source.stat(), find_spec(maker)
    assert module
    version = crc32(b"".join(file.read_bytes() for file in (Path(str(module.origin)), *SHARED_BY_MAKERS)))
    folder = paths.cache_dir() / f"{name}-{status.st_size}-{int(status.st_mtime)}.{version:x}"
    return folder if manifest.matches(folder, read_all=read_all) or _make(source, maker, folder) else None


def prepare_whisper(model: Path, *, read_all: bool = True) -> Path:
    """The folder of its graphs. Making them takes a few seconds, once."""
    return _graphs(model / "model.bin", "whisper_graphs", read_all=read_all)


def prepare_ranker(model: Path) -> Path:
    """Likewise."""
    return _graphs(model / "model.safetensors", "ranker_graph", read_all=True)


def _graphs(weights: Path, maker: str, *, read_all: bool) -> Path:
    name = f"{maker.replace('_', '-')}/{weights.parent.name}"
    if graphs := derive(weights, f"harken.daemon.models.{maker}", name, read_all=read_all):
        return graphs
    raise HarkenError(
        f"Cannot prepare the model at {weights.parent}. Make room in {paths.cache_dir()}, "
        "or run `harken models download` if the model is damaged."
    )


def _make(source: Path, maker: str, folder: Path) -> bool:
    with suppress(OSError):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with (folder.parent / ".lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if manifest.matches(folder, read_all=True):  # Whoever held the lock has done the work.
                return True
            for outdated in folder.parent.glob(f"{glob.escape(folder.name.rsplit('-', 2)[0])}-*"):
                shutil.rmtree(outdated)
            folder.mkdir()
            # In a process of its own, since the onnx package would stay in memory.
            making = [sys.executable, "-Pm", maker, str(source), str(folder)]
            if subprocess.run(making, capture_output=True, check=False).returncode == 0:
                manifest.seal(folder)
                return True
            shutil.rmtree(folder)
    return False
