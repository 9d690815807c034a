"""Harken, a voice agent that runs wholly on one small computer. These are the names that plugins use."""

from importlib import import_module

TYPE_CHECKING = False  # Type checkers take it for true, and importing `typing` would slow every command.
if TYPE_CHECKING:
    from harken.daemon.agenda.notices import Notice, NoticeRefused
    from harken.daemon.agent.kinds import ClockTime, Day, Duration, Items, Name, Number, Repeat, Text
    from harken.daemon.agent.tool import Clarify, Refusal, Reply, Tool, tool
    from harken.daemon.skills.context import Context

__all__ = [
    "Clarify",
    "ClockTime",
    "Context",
    "Day",
    "Duration",
    "Items",
    "Name",
    "Notice",
    "NoticeRefused",
    "Number",
    "Refusal",
    "Repeat",
    "Reply",
    "Text",
    "Tool",
    "tool",
]

_HOMES = ("agent.tool", "agent.kinds", "agenda.notices", "skills.context")  # The lightest first.


def __getattr__(name: str) -> object:
    """Imports on first use, because every command and worker process imports this package."""
    if name not in __all__:
        raise AttributeError(f"module 'harken' has no attribute {name!r}")
    modules = (import_module(f"harken.daemon.{home}") for home in _HOMES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))
