"""The speaker's volume, which outlives a restart."""

from harken.daemon.agent.kinds import Level, Step
from harken.daemon.agent.tool import Refusal, tool
from harken.daemon.skills.context import DEFAULT_VOLUME, Context

QUIETEST = 5
"""Turning it down stops here: only muting should leave Harken unable to answer."""


@tool("volume.set")
def set_volume(context: Context, level: Level) -> str:
    """Set the speaker's volume in percent. Zero mutes it."""
    if not 0 <= level <= 100:
        raise Refusal("The volume goes from 0 to 100 percent.")
    return _apply(context, level)


@tool("volume.change")
def change_volume(context: Context, step: Step) -> str:
    """Turn the volume up, or down with a negative step."""
    now = context.volume
    if now == 0 and step > 0:
        return _apply(context, context.preferences.get("volume before muting", DEFAULT_VOLUME))
    level = max(min(now, QUIETEST), min(100, now + step))
    if level == now:
        return f"The volume is already at {now} percent."
    return _apply(context, level)


def _apply(context: Context, level: int) -> str:
    if level == 0 and context.volume:
        context.preferences.set("volume before muting", context.volume)
    context.preferences.set("volume", level)
    context.device.apply_volume(level)
    text = f"Volume {level} percent." if level else "Muted. Alarms and timers will still ring."
    problem = context.database.problem
    return f"{text} I can't save that, because {problem}." if problem else text
