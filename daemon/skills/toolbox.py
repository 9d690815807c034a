"""Gathers every tool, background agent and hook. It opens neither the database nor a pin."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from harken.config import paths
from harken.config.errors import HarkenError
from harken.config.schema import Settings
from harken.daemon.agent.tool import Tool, ToolSpec
from harken.daemon.background.agent import BackgroundAgent
from harken.daemon.background.health import DeviceHealth
from harken.daemon.background.hooks import Hook
from harken.daemon.background.watcher import Watcher
from harken.daemon.skills import (
    alarms,
    arithmetic,
    clock,
    lists,
    memory,
    outputs,
    plugins,
    reminders,
    system,
    terminal,
    timers,
    units,
    volume,
)
from harken.daemon.skills.commands import command_tool
from harken.hardware.sensors import Sensors

log = logging.getLogger(__name__)

SKILLS = (timers, alarms, reminders, lists, memory, clock, arithmetic, units, volume)


@dataclass(frozen=True)
class Toolbox:
    tools: Mapping[str, Tool]
    failed_plugins: Mapping[str, str]
    """Why each did not load, by name."""
    background_agents: tuple[BackgroundAgent, ...] = ()
    hooks: tuple[Hook, ...] = ()

    @property
    def specs(self) -> tuple[ToolSpec, ...]:
        return tuple(tool.spec for tool in self.tools.values())


def load_tools(settings: Settings) -> Toolbox:
    """The built-in tools, then the `[[commands]]`, then the plugins."""
    tools: dict[str, Tool] = {}
    added: list[ToolSpec] = []
    failed: dict[str, str] = {}
    _add(tools, (member for skill in SKILLS for member in vars(skill).values() if isinstance(member, Tool)))
    _add(tools, outputs.tools_for(settings.outputs))
    _add(tools, terminal.tools_for(settings.terminal))
    _add(tools, system.tools_for(added, failed))  # Both are filled in below, before any tool can run.
    built_in = len(tools)
    _add(tools, map(command_tool, settings.commands))
    others: list[object] = [DeviceHealth(Sensors())] if settings.health.enabled else []
    others += map(Watcher, settings.watchers)
    for name, load in plugins.find(_plugin_folder(settings)):
        try:
            members = plugins.members_of(load)
            _add(tools, (member for member in members if isinstance(member, Tool)))
            others += members
        except HarkenError as error:
            failed[name] = str(error)
            log.error("Plugin %s did not load: %s", name, error, extra={"HARKEN_EVENT": "plugin.failed"})
    added += [tool.spec for tool in tools.values()][built_in:]
    background = tuple(each for each in others if isinstance(each, BackgroundAgent))
    return Toolbox(tools, failed, background, tuple(each for each in others if isinstance(each, Hook)))


def _add(tools: dict[str, Tool], more: Iterable[Tool]) -> None:
    """All of them or none."""
    new: dict[str, Tool] = {}
    for tool in more:
        if tool.spec.name in tools or tool.spec.name in new:
            raise HarkenError(f"There is already a tool called {tool.spec.name}. Give yours another name.")
        new[tool.spec.name] = tool
    tools.update(new)


def _plugin_folder(settings: Settings) -> Path:
    if not settings.plugins:
        return paths.config_dir() / "plugins"
    folder = paths.config_dir() / Path(settings.plugins).expanduser()
    if not folder.is_dir():
        raise HarkenError(f"plugins: {folder} is not a folder. Make it, or correct the setting.")
    return folder
