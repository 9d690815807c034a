"""Where Harken keeps things: where systemd says, else in the user's XDG folders."""

import os
from pathlib import Path

SERVICE_RUNTIME_DIR = Path("/run/harken")
SOCKET_NAME = "control.sock"


def _folder(systemd_variable: str, xdg_variable: str, fallback: str) -> Path:
    if folders := os.environ.get(systemd_variable):
        return Path(folders.split(":")[0])
    return Path(os.environ.get(xdg_variable) or fallback).expanduser() / "harken"


def config_dir() -> Path:
    return _folder("CONFIGURATION_DIRECTORY", "XDG_CONFIG_HOME", "~/.config")


def config_files() -> list[Path]:
    """Those that exist, weakest first. The second is on a Pi's boot partition, which any PC can write to."""
    files = [config_dir() / "harken.toml"]
    if boot := os.environ.get("HARKEN_BOOT_DIRECTORY"):
        # Notepad and TextEdit add an ending of their own, and then hide it.
        files += [Path(boot, f"harken.toml{ending}") for ending in ("", ".txt", ".rtf")]
    return [file for file in files if os.path.isfile(file)]  # noqa: PTH113  (Path raises for a closed folder.)


def state_dir() -> Path:
    return _folder("STATE_DIRECTORY", "XDG_STATE_HOME", "~/.local/state")


def cache_dir() -> Path:
    return _folder("CACHE_DIRECTORY", "XDG_CACHE_HOME", "~/.cache")


def runtime_dir() -> Path:
    # Not /tmp, where another user could make the folder first.
    return _folder("RUNTIME_DIRECTORY", "XDG_RUNTIME_DIR", "~/.local/state")


def expanded(path: str) -> Path:
    """With `~` as the home folder. `Path.expanduser` would raise for an unknown user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
