"""Harken, a voice agent that runs wholly on one small computer. These are the names that plugins use."""

from importlib import import_module

TYPE_CHECKING = False  # Type checkers take it for true, and importing `typing` would slow every command.
if TYPE_CHECKING:
    from harken.daemon.agenda.notices import Notice, NoticeRefused
    from harken.daemon.agent.kinds import ClockTime, Day, Duration, Items, Name, Number, Repeat, Text
    from harken.daemon.agent.tool import Call, Clarify, Refusal, Reply, Tool, tool
    from harken.daemon.agent.persona import Agent
    from harken.daemon.tasks.steps import Confirmation, Pause, Progress, Question, Solve, Steps, Think, Unanswered
    from harken.daemon.background.agent import BackgroundAgent
    from harken.daemon.background.hooks import Observation, hook
    from harken.daemon.events import Heard, Notified, Said, ToolRan, Transferred, TurnEnded
    from harken.daemon.runtime.messages import ActorFailed, Health
    from harken.daemon.skills.context import Context
    from harken.daemon.testing import Household

__all__ = [
    "ActorFailed",
    "BackgroundAgent",
    "Clarify",
    "ClockTime",
    "Context",
    "Day",
    "Duration",
    "Health",
    "Heard",
    "Household",
    "Items",
    "Name",
    "Notice",
    "NoticeRefused",
    "Notified",
    "Number",
    "Observation",
    "Refusal",
    "Repeat",
    "Reply",
    "Said",
    "Text",
    "Tool",
    "ToolRan",
    "Transferred",
    "TurnEnded",
    "Agent",
    "Call",
    "Confirmation",
    "Pause",
    "Progress",
    "Question",
    "Solve",
    "Steps",
    "Think",
    "Unanswered",
    "hook",
    "tool",
]

_HOMES = (  # The lightest first.
    "events",
    "runtime.messages",
    "background.agent",
    "agent.tool",
    "agent.kinds",
    "tasks.steps",
    "agent.persona",
    "agenda.notices",
    "background.hooks",
    "skills.context",
    "testing",
)


def __getattr__(name: str) -> object:
    """Imports on first use, because every command and worker process imports this package."""
    if name not in __all__:
        raise AttributeError(f"module 'harken' has no attribute {name!r}")
    modules = (import_module(f"harken.daemon.{home}") for home in _HOMES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))
