"""The record of one turn: what was asked, what was heard of the reply, and when."""

from dataclasses import dataclass, field
from typing import Literal

Stage = Literal["transcript", "first_token", "first_audio", "commit", "first_sound", "reply"]
Outcome = Literal["answered", "interrupted", "unspoken", "failed", "timeout"]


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
    reply: str = ""
    failed: bool = False
    timings_ms: dict[str, int] = field(default_factory=dict)
    _sounding: tuple[Sounding, float] | None = None

    @property
    def committed(self) -> bool:
        return "commit" in self.timings_ms

    def mark(self, stage: Stage, time: float) -> None:
        self.timings_ms.setdefault(stage, round((time - self.asked_at) * 1000))

    def sound(self, chunk: Sounding, time: float) -> None:
        self.mark("first_sound", time)
        self._sounding = chunk, time

    def heard_by(self, time: float) -> str:
        """The chunks played, and of the one playing, a share of its words as large as its share of time."""
        if self._sounding is None:
            return ""
        chunk, began = self._sounding
        words = chunk.text.split()
        share = (time - began) / chunk.seconds
        return " ".join(chunk.earlier.split() + words[: int(len(words) * share)])
