"""A home folder for one daemon, in which it can be seen to write and nothing else is harmed."""

import os
import shutil

from harken.config import paths

DERIVED = (
    "understanding",
    "vocabulary",
    "voice-halves",
    "optimised",
    "whisper-graphs",
    "ranker-graph",
    "prompts",
    "voices",
    "templates",
)
"""What the cache holds that is made from the models and the tools, before anything is said."""


def make_home(folder):
    """Gives the daemon's environment. Its models are links to the real ones: replace them, never write."""
    cache = folder / "cache" / "harken"
    cache.mkdir(parents=True)
    for name in DERIVED:
        if (real := paths.cache_dir() / name).exists():
            (shutil.copytree if real.is_dir() else shutil.copy2)(real, cache / name)
    hidden = shutil.ignore_patterns("*.lock", "*.partial")
    shutil.copytree(paths.cache_dir() / "models", cache / "models", copy_function=os.symlink, ignore=hidden)
    (folder / "tmp").mkdir()
    folders = {"HOME": folder, "TMPDIR": folder / "tmp", "XDG_CACHE_HOME": cache.parent}
    return {name: str(path) for name, path in (folders | {"CACHE_DIRECTORY": cache}).items()}


def stamps(folder):
    """Each file, with what changes when it is written."""
    files = (path for path in folder.rglob("*") if not path.is_symlink() and path.is_file())
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in files}
