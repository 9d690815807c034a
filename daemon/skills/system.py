"""The device itself: how it is, what it can do, and what it said."""

import re
from collections.abc import Collection, Sequence

from harken.daemon.agenda import phrases
from harken.daemon.agent.tool import Tool, ToolSpec, tool
from harken.daemon.skills.context import Context

MOST_SAID = 5
ABILITIES = (
    "I can set timers, alarms and reminders, keep lists, remember things, tell the time anywhere, "
    "do arithmetic, convert units and change my volume."
)


@tool("system.stop", confirm="never")
def stop(context: Context) -> str:
    """Stop whatever is sounding or running."""
    context.programs.kill_all()
    context.device.stop()
    return ""


@tool("system.repeat", changes=False)
def repeat(context: Context) -> str:
    """Say the last reply again."""
    return context.device.last_reply() or "I haven't said anything yet."


@tool("system.missed", changes=False)
def missed(context: Context) -> str:
    """Say which alarms, timers and reminders were missed."""
    # Only reads, since it may run on an early guess. `Notices.offer_missed` clears what was heard.
    sentences = [notice.text for notice in context.notices.missed()]
    return " ".join(sentences[:MOST_SAID]) or "You haven't missed anything."


def tools_for(added: Sequence[ToolSpec], failed_plugins: Collection[str]) -> list[Tool]:
    """`added` are the tools that are not built in."""

    @tool("system.status", changes=False)
    def status(context: Context) -> str:
        """Say whether the device is working, and its volume."""
        problems = [f"The plugin {name.removesuffix('.py')} didn't load." for name in failed_plugins]
        problems = _problems(context) + problems
        health = " ".join(problems[:MOST_SAID]) or "Everything is working."
        return f"{health} The volume is {context.volume} percent."

    @tool("system.help", changes=False)
    def describe(context: Context) -> str:
        """Say what the device can do."""
        sentences = [ABILITIES]
        if outputs := [f"the {name}" for name in context.outputs.configured]:
            sentences.append(f"I can switch {phrases.some_of(outputs, MOST_SAID)}.")
        if added:
            sentences.append(f"You can also say: {phrases.some_of([*map(_example, added)], MOST_SAID)}.")
        return " ".join(sentences)

    return [status, describe, stop, repeat, missed]


def _problems(context: Context) -> list[str]:
    problems = [*context.device.problems()]
    if context.database.problem:
        problems.append(f"I can't save anything, because {context.database.problem}.")
    if not context.clock.is_sure:
        problems.append(phrases.UNSURE_OF_TIME)
    if context.clock.zone is None:
        problems.append("I don't know your time zone.")
    return problems + [f"I can't reach the pin for the {name}." for name in context.outputs.unavailable]


def _example(spec: ToolSpec) -> str:
    """Its shortest example, with the first of every choice."""
    text = min(spec.examples, key=len, default=spec.description)
    for parameter in spec.parameters:
        text = text.replace(f"{{{parameter.name}}}", next(iter(parameter.choices), "something"))
    text = re.sub(r"\(([^|()]*)[^()]*\)", r"\1", re.sub(r"\[[^\]]*\]", "", text))
    return " ".join(text.split()).rstrip(".?")
