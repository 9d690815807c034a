"""The record of a stored model's files, by which damage is noticed with no network."""

import hashlib
import json
import os
from pathlib import Path

NAME = ".manifest.json"


def sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def seal(folder: Path) -> None:
    """Records every file in `folder`, and makes sure that all of it would survive a power cut."""
    files = {
        str(file.relative_to(folder)): (file.stat().st_size, sha256(file))
        for file in sorted(folder.rglob("*"))
        if file.is_file()
    }
    (folder / NAME).write_text(json.dumps(files), encoding="utf-8")
    for path in (*folder.rglob("*"), folder):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def matches(folder: Path, *, read_all: bool) -> bool:
    """Whether each recorded file has its size and, if `read_all`, its content."""
    try:
        files = json.loads((folder / NAME).read_bytes())
        return bool(files) and all(
            (folder / name).stat().st_size == size and (not read_all or sha256(folder / name) == digest)
            for name, (size, digest) in files.items()
        )
    except (OSError, ValueError, TypeError, AttributeError):  # The manifest itself can be damaged.
        return False
