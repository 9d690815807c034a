"""The options that every command takes."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from harken.config.schema import Settings

Command = Callable[..., None]


def with_settings(command: Command) -> Command:
    """Adds --config and --set, and passes the result as `settings`."""

    @wraps(command)
    def wrapper(*args: Any, config: Path | None, overrides: tuple[str, ...], **options: Any) -> None:
        command(*args, settings=_load(config, overrides), **options)

    return add_options(wrapper)


def client_options(command: Command) -> Command:
    """The same options for a client of the daemon, which needs no settings and only checks any given."""

    @wraps(command)
    def wrapper(config: Path | None, overrides: tuple[str, ...], **options: Any) -> None:
        if config or overrides:
            _load(config, overrides)
        command(**options)

    return add_options(wrapper)


def add_options(command: Command) -> Command:
    config = click.option(
        "--config", type=click.Path(path_type=Path), metavar="FILE", help="Settings to use."
    )
    override = click.option(
        "--set", "overrides", multiple=True, metavar="KEY=VALUE", help="One setting.", shell_complete=_keys
    )
    return config(override(command))


def _load(config: Path | None, overrides: tuple[str, ...]) -> "Settings":
    from harken.config.loader import load  # pydantic would triple a client's start-up time.

    return load(config, overrides)


def _keys(_context: click.Context, _option: click.Parameter, typed: str) -> list[str]:
    from harken.config.loader import keys

    return [f"{key}=" for key in keys() if key.startswith(typed)]
