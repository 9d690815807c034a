"""Puts the daemon together, runs it, and takes it apart."""

import logging
import resource
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version

from harken.config.catalogue import Role
from harken.config.errors import HarkenError
from harken.config.schema import Settings
from harken.daemon.actors import (
    agents,
    gateway,
    host,
    inference,
    librarian,
    links,
    mender,
    notifier,
    panel,
    router,
    speaker,
    stage,
    subagents,
    transport,
)
from harken.daemon.actors.dependencies import Dependencies
from harken.daemon.actors.device import LiveDevice
from harken.daemon.actors.listener.actor import Listener
from harken.daemon.actors.player.actor import Player
from harken.daemon.actors.reactor.actor import Reactor
from harken.daemon.actors.session.actor import Session
from harken.daemon.control.connection import Client
from harken.daemon.control.protocol import ReloadCommand
from harken.daemon.control.server import ControlServer
from harken.daemon.integrations.configured import ToolLinks
from harken.daemon.language import cldr
from harken.daemon.models import lineup, store
from harken.daemon.registry import audit
from harken.daemon.registry.skills import skill_modules
from harken.daemon.registry.toolbox import Toolbox, load_tools
from harken.daemon.runtime import journal
from harken.daemon.runtime.cell import Cell
from harken.daemon.runtime.clock import SystemClock
from harken.daemon.runtime.collector import seldom_collecting
from harken.daemon.runtime.fork_server import import_numpy
from harken.daemon.runtime.messages import Envelope
from harken.daemon.runtime.system import System
from harken.daemon.sdk.context import Context
from harken.hardware.card import Card
from harken.hardware.pins import pin_factory
from harken.hardware.portaudio import PortAudioCard

log = logging.getLogger(__name__)

# They stop in reverse, so nothing new comes in while the rest wind down.
ACTORS = (
    host.Host,
    mender.Mender,
    agents.Agents,
    transport.Transport,
    speaker.Speaker,
    Player,
    router.Router,
    inference.Inference,
    librarian.Librarian,
    Reactor,
    subagents.Subagents,
    Listener,
    Session,
    notifier.Notifier,
    panel.Panel,
    links.Links,
    gateway.Gateway,
)
SHARED_BY_WORKERS = (
    "harken.daemon.stt.worker",
    "harken.daemon.tts.worker",
    "harken.daemon.models.onnx",
    "harken.daemon.tts.spoken",
    "piper",
    "rapidfuzz",
    "soxr",
)


class Daemon:
    def __init__(self, system: System, root: Cell) -> None:
        self._system = system
        self._root = root

    def send(self, recipient: str, message: object) -> None:
        self._system.post(recipient, Envelope(message, "outside", self._system.clock.now()))

    def stop(self, *, reloading: bool = False) -> None:
        self.send(self._root.name, stage.Shutdown(reloading))

    def wait(self) -> bool:
        """Until it has stopped. False if that was because of a failure."""
        self._root.stopped.wait()
        return self._root.failure is None


def _refuse_to_reload(client: Client, _: Daemon) -> None:
    client.finish({"error": "Only `harken run` and the service can reload."})


@contextmanager
def running(
    settings: Settings,
    card: Card | None = None,
    reload: Callable[[Client, Daemon], None] = _refuse_to_reload,
) -> Iterator[Daemon]:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold the last minute of audio.
    _import_what_is_shared()
    system = System(SystemClock(), SHARED_BY_WORKERS)
    device = LiveDevice(system)
    with (
        system.fork_server,  # Before any thread starts, so that it can be a copy of this process.
        ControlServer() as server,  # A second daemon is refused before it touches a pin or the database.
        closing(
            Context.open(settings, device, pin_factory(settings) if settings.outputs else None)
        ) as context,
    ):
        toolbox, linked = load_tools(settings), ToolLinks(settings.links)
        for link in linked.all:
            toolbox.offer(link.server.part, link.remembered_tools())
        audit.log_findings(settings, toolbox)
        lineup.extras(settings)  # A mistake in naming one is reported now, as any other model's is.
        hurried = context.agenda.has_due_within(lineup.LONGEST_DOWNLOAD_S)
        models, voices = lineup.fetch(settings, hurried=hurried), dict(_voices(toolbox, hurried))
        _log_start(context, models)
        card = card or PortAudioCard(settings.audio)
        deps = Dependencies(settings, models, card, toolbox, context, device, voices, links=linked)
        root = system.create(stage.Stage, deps, ACTORS)
        daemon = Daemon(system, root)
        root.begin()  # Here, so that every actor has its address before the first client comes.
        system.launch(root)
        context.database.watch(lambda: daemon.send("notifier", notifier.ReviewNotices()))
        server.start(
            lambda command: (
                reload(command.client, daemon)
                if isinstance(command, ReloadCommand)
                else daemon.send("gateway", command)
            )
        )
        try:
            yield daemon
        finally:
            daemon.stop()
            journal.note_exit("clean" if daemon.wait() else "failed")
            linked.close()


def _import_what_is_shared() -> None:
    """Whatever is in memory when the fork server starts is there once for all the processes."""
    with seldom_collecting():
        skill_modules()
        cldr.rules()  # Also so that no reply waits for it.
        import_numpy()  # A conversion of units brings it into this process too.


def _voices(toolbox: Toolbox, hurried: bool) -> Iterator[tuple[str, store.Model]]:
    """A voice that cannot be had costs only the transfers to its agent."""
    for agent in toolbox.agents:
        try:
            if agent.voice:
                yield agent.voice, lineup.obtain(store.locate("voice", agent.voice), hurried)
        except HarkenError as error:
            log.error("Agent %s: %s", agent.name, error, extra={"HARKEN_EVENT": "model.unavailable"})


def _log_start(context: Context, models: dict[Role, store.Model]) -> None:
    fields = {"version": version("harken"), "board": context.settings.board, "clock": context.clock.trust}
    fields |= {"computer": context.settings.computer, "last_exit": journal.last_exit()}
    fields |= {f"model_{role}": model.name for role, model in models.items()}
    extra = {f"HARKEN_{name.upper()}": value for name, value in fields.items()} | {"HARKEN_EVENT": "start"}
    names = ", ".join(model.name for model in models.values())
    log.info(
        "Harken %s is starting with %s. Clock: %s. Last exit: %s.",
        fields["version"],
        names,
        fields["clock"],
        fields["last_exit"],
        extra=extra,
    )
