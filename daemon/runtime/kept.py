"""What is slow to make, kept in a file of the cache under a key that holds all that it depends on."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, cast

from harken.config import paths

_DIGEST_BYTES = 32

T = TypeVar("T")


def made(name: str, key: str, make: Callable[[], T]) -> T:
    """The object that was kept under this key, or else what `make` gives, which is then kept."""
    if data := load(name, key):
        with suppress(Exception):  # A library's classes may have changed since.
            return cast("T", pickle.loads(data))
    save(name, key, pickle.dumps(value := make()))
    return value


def load(name: str, key: str) -> bytes | None:
    """None if the file is missing, damaged, half written, or was saved under another key."""
    with suppress(OSError):
        content = (paths.cache_dir() / name).read_bytes()
        if content[:_DIGEST_BYTES] == _digest(key, data := content[_DIGEST_BYTES:]):
            return data
    return None


def save(name: str, key: str, data: bytes) -> None:
    """A cache that cannot be written costs only time."""
    with suppress(OSError):
        file = paths.cache_dir() / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(_digest(key, data) + data)


def _digest(key: str, data: bytes) -> bytes:
    return hashlib.sha256(hashlib.sha256(key.encode()).digest() + data).digest()
