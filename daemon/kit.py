"""What the actors are built from. It is made once, and no actor changes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from harken.config.catalogue import Role
from harken.config.schema import Settings
from harken.daemon.links.configured import ToolLinks
from harken.daemon.models.store import Model
from harken.daemon.skills.context import Context
from harken.daemon.skills.device import LiveDevice
from harken.daemon.skills.toolbox import Toolbox
from harken.daemon.speech.activity import RATE
from harken.daemon.workers.cores import Cores
from harken.daemon.workers.voice import SLOT_SAMPLES, SLOTS
from harken.hardware.card import Card
from harken.hardware.tape import Tape


@dataclass(frozen=True)
class Kit:
    settings: Settings
    models: Mapping[Role, Model]
    card: Card
    toolbox: Toolbox
    context: Context
    device: LiveDevice
    voices: Mapping[str, Model] = field(default_factory=dict)
    """Those of the agents, by the setting that names each."""
    microphone: Tape = field(default_factory=lambda: Tape(64 * RATE))
    """Longer than the longest utterance and the time that it takes to transcribe."""
    voice: Tape = field(default_factory=lambda: Tape(SLOTS * SLOT_SAMPLES))
    cores: Cores = field(default_factory=Cores)
    links: ToolLinks = field(default_factory=ToolLinks)
