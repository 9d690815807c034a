"""Puts the daemon together, runs it, and takes it apart."""

import logging
import resource
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version

from harken.config.catalogue import ROLES, Role
from harken.config.errors import HarkenError
from harken.config.schema import Settings
from harken.daemon.actors import gateway, listener, panel, reactor, session, speaker, stage, transport
from harken.daemon.control.server import ControlServer
from harken.daemon.kit import Kit
from harken.daemon.models import store
from harken.daemon.runtime.cell import Cell
from harken.daemon.runtime.clock import SystemClock
from harken.daemon.runtime.messages import Envelope
from harken.daemon.runtime.system import System
from harken.hardware.card import Card
from harken.hardware.portaudio import PortAudioCard

log = logging.getLogger(__name__)

# They stop in reverse, so nothing new comes in while the rest wind down.
ACTORS = (
    transport.Transport,
    speaker.Speaker,
    reactor.Reactor,
    listener.Listener,
    session.Session,
    panel.Panel,
    gateway.Gateway,
)


class Daemon:
    def __init__(self, system: System, root: Cell) -> None:
        self._system = system
        self._root = root

    def send(self, recipient: str, message: object) -> None:
        self._system.post(recipient, Envelope(message, "outside", self._system.clock.now()))

    def stop(self) -> None:
        self.send(self._root.name, stage.Shutdown())

    def wait(self) -> bool:
        """Until it has stopped. False if that was because of a failure."""
        self._root.stopped.wait()
        return self._root.failure is None


@contextmanager
def running(settings: Settings, card: Card | None = None) -> Iterator[Daemon]:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold the last minute of audio.
    with ControlServer() as server:
        models = {role: _fetch(store.locate(role, getattr(settings.models, role))) for role in ROLES}
        _log_start(settings, models)
        audio = settings.audio
        kit = Kit(settings, models, card or PortAudioCard(audio.input, audio.output, audio.buffer_ms))
        system = System(SystemClock())
        root = system.create(stage.Stage, kit, ACTORS)
        daemon = Daemon(system, root)
        root.begin()  # Here, so that every actor has its address before the first client comes.
        system.launch(root)
        server.start(lambda command: daemon.send("gateway", command))
        try:
            yield daemon
        finally:
            daemon.stop()
            daemon.wait()


def _fetch(model: store.Model) -> store.Model:
    """A model that cannot be had costs only its role, and its worker keeps looking for it."""
    try:
        return store.fetch(model)
    except HarkenError as error:
        log.error("%s", error, extra={"HARKEN_EVENT": "model.unavailable"})
        return model


def _log_start(settings: Settings, models: dict[Role, store.Model]) -> None:
    fields = {"version": version("harken"), "board": settings.board}
    fields |= {f"model_{role}": model.name for role, model in models.items()}
    extra = {f"HARKEN_{name.upper()}": value for name, value in fields.items()} | {"HARKEN_EVENT": "start"}
    names = ", ".join(model.name for model in models.values())
    log.info("Harken %s is starting with %s", fields["version"], names, extra=extra)
