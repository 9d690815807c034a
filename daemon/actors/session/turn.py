"""The record of one turn: what was asked, what was heard of the reply, and when."""

import math
from dataclasses import dataclass, field
from typing import Literal

from harken.daemon.actors.session.commitment import Commitment
from harken.daemon.events import describe
from harken.daemon.scheduler.notices import Priority
from harken.daemon.tools.origin import Origin

Stage = Literal[
    "transcript",
    "second_opinion",
    "understood",
    "first_token",
    "first_audio",
    "commit",
    "first_sound",
    "reply",
]
Outcome = Literal["answered", "interrupted", "reopened", "displaced", "unspoken", "failed", "timeout"]
"""The person interrupts, or reopens a turn by going on. An urgent notice or a restart displaces."""


@dataclass(frozen=True)
class Sounding:
    """A chunk of the reply has begun to play."""

    earlier: str
    text: str
    seconds: float


@dataclass
class Turn:
    id: int
    request: str
    asked_at: float
    ticket: int | None = None
    """Of the client that typed the request and waits for the reply."""
    origin: Origin | None = None
    """Of the request, if there is one."""
    notice: Priority | None = None
    """Set if Harken speaks unasked."""
    decision: dict[str, object] = field(default_factory=dict)
    commitment: Commitment = field(default_factory=Commitment)
    reply: str = ""
    is_answered: bool = False
    """Whether the reactor has given its whole reply, which may be empty."""
    failed: bool = False
    asks: bool = False
    timings_ms: dict[str, int] = field(default_factory=dict)
    """For the journal and `harken watch`. No decision rests on them."""
    ducks: int = 0
    """How often the reply has paused for a voice."""
    _sounding: tuple[Sounding, float] | None = None
    _ducked_at: float = math.inf

    @property
    def has_sounded(self) -> bool:
        return self._sounding is not None

    def mark(self, stage: Stage, time: float) -> None:
        self.timings_ms.setdefault(stage, round((time - self.asked_at) * 1000))

    def sound(self, chunk: Sounding, time: float) -> None:
        self.mark("first_sound", time)
        self._sounding = chunk, time

    def duck(self, time: float) -> None:
        self.ducks += 1
        self._ducked_at = time

    def resume(self, time: float, rewind: float) -> None:
        if self._sounding:
            chunk, began = self._sounding
            self._sounding = chunk, time - max(0, self._ducked_at - began - rewind)
        self._ducked_at = math.inf

    def words_around(self, time: float) -> str:
        """Those that could be in the air, given that the place in a chunk is only an estimate."""
        if self._sounding is None:
            return ""
        chunk, heard = self._sounding[0], len(self.heard_by(time).split())
        return " ".join([*chunk.earlier.split(), *chunk.text.split()][max(0, heard - 5) : heard + 2])

    def heard_by(self, time: float) -> str:
        """The chunks played, and of the one playing, a share of its words as large as its share of time."""
        if self._sounding is None:
            return ""
        chunk, began = self._sounding
        words = chunk.text.split()
        share = max(0, min(time, self._ducked_at) - began) / chunk.seconds
        return " ".join(chunk.earlier.split() + words[: int(len(words) * share)])

    def log_entry(self, outcome: Outcome, heard: str | None) -> tuple[str, dict[str, object]]:
        """A message and its journal fields. They hold the turn's words only if `heard` is given."""
        fields: dict[str, object] = {"turn": self.id, "outcome": outcome}
        fields |= {name: value for name, value in self.decision.items() if value is not None}
        fields |= {f"ms_{stage}": ms for stage, ms in self.timings_ms.items()}
        subject = "a notice" if self.notice else fields.get("tool", "talk")
        text = f"Turn {self.id} {outcome} ({subject}): {describe(self.timings_ms)}"
        if heard is not None:
            fields |= {"request": self.request, "reply": heard}
            text += f": {self.request!r} -> {heard!r}"
        return text, fields
