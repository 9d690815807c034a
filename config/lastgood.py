"""The last settings that worked, so that a mistake in a file cannot silence a device with no keyboard."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from harken.config import paths
from harken.config.errors import HarkenError
from harken.config.loader import Layer, check
from harken.config.schema import Settings


def remember(layers: list[Layer]) -> None:
    """Writes only what has changed, and leaves the old copy or the new one after a power cut."""
    text, partial = json.dumps(layers, default=str), _file().with_suffix(".partial")
    with suppress(OSError):  # A full disk is reported by the database.
        if _file().exists() and _file().read_bytes() == text.encode():
            return
        partial.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with partial.open("w") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(_file())


def recall(vet: Callable[[Settings], object] = bool) -> Settings:
    """The defaults, if nothing was remembered or that no longer works either."""
    with suppress(HarkenError, OSError, ValueError, TypeError, AttributeError):
        settings = check(json.loads(_file().read_bytes()))
        vet(settings)
        return settings
    return check([])


def _file() -> Path:
    return paths.state_dir() / "last-good-settings.json"
