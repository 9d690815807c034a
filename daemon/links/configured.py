"""Makes the links that the settings ask for. No other link's client library is imported."""

from collections.abc import Callable, Sequence
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal

from harken.config.links import Links
from harken.daemon.agent.tool import Tool
from harken.daemon.runtime.messages import Health

if TYPE_CHECKING:
    from harken.daemon.links.mqtt.link import MqttLink
    from harken.daemon.links.offers import ToolLink

Engine = Literal["llm", "speech", "voice"]
Report = Callable[[Health], None]

ENGINES: dict[Engine, str] = {
    "llm": "openai:LlmLink",
    "speech": "wyoming:SpeechLink",
    "voice": "wyoming:VoiceLink",
}


class ToolLinks:
    """Home Assistant, MQTT and the MCP servers. Nothing connects before `start`."""

    def __init__(self, settings: Links | None = None) -> None:
        settings = settings or Links()
        self.unmade: list[Health] = []
        make = partial(_make, self.unmade.append)
        home = make("home_assistant", "home.link:HomeLink", settings.home_assistant, settings.room)
        self.mqtt: MqttLink | None = make("mqtt", "mqtt.link:MqttLink", settings.mqtt, settings.room)
        servers = [make(f"mcp.{server.name}", "mcp.link:McpLink", server) for server in settings.mcp]
        self.all: list[ToolLink] = [link for link in (home, self.mqtt, *servers) if link]

    def start(
        self,
        report: Report,
        on_tools: Callable[[str, Sequence[Tool]], None],
        on_command: Callable[[object], None],
    ) -> None:
        for health in self.unmade:
            report(health)
        if self.mqtt:
            self.mqtt.on_command = on_command
        for link in self.all:
            link.on_tools = partial(on_tools, link.server.part)
            link.start(report)

    def close(self) -> None:
        for link in self.all:
            link.hang_up()
        for link in self.all:
            link.close()


def engine(settings: Links, role: Engine, report: Report) -> Any:
    """The role's link, not yet started, or None."""
    return _make(report, role, ENGINES[role], getattr(settings, role))


def start_engine(settings: Links, role: Engine, report: Report) -> Any:
    if link := engine(settings, role, report):
        link.start(report)
    return link


def lacking(part: str, error: ImportError) -> str:
    return f"The {part} needs the package {error.name}. Install it with: pip install 'harken[links]'"


def _make(report: Report, name: str, class_name: str, settings: object, *more: object) -> Any:
    if settings is None:
        return None
    try:
        kind = resolve_name(f"harken.daemon.links.{class_name}")
    except ImportError as error:  # A missing extra costs only its link.
        report(Health(f"{name} link", lacking(f"{name} link", error)))
        return None
    return kind(settings, *more)
