"""A sound card made of two tapes, for the demonstration and for tests."""

import time
from dataclasses import dataclass, field
from threading import Thread

from harken.hardware.card import Captured, Connection, Fill, Format
from harken.hardware.tape import SAMPLE_BYTES, Tape

RATE = 22_050
BUFFER = RATE // 100


def _two_minutes() -> Tape:
    return Tape(120 * RATE)


@dataclass(frozen=True)
class SimulatedCard:
    """Runs in real time. Append to `person` to speak; `room` records both sides."""

    person: Tape = field(default_factory=_two_minutes)
    room: Tape = field(default_factory=_two_minutes)

    @property
    def fds(self) -> tuple[int, ...]:
        return self.person.fds + self.room.fds

    def open(self, captured: Captured, fill: Fill) -> Connection:
        Thread(target=self._run, args=(captured, fill), daemon=True).start()
        return Connection("a simulated card", Format(RATE, 1), Format(RATE, 1), 0, 0)

    def _run(self, captured: Captured, fill: Fill) -> None:
        position, due = self.person.end, time.monotonic()
        while True:
            until = min(position + BUFFER, self.person.end)
            heard = self.person.read(position, until).ljust(BUFFER * SAMPLE_BYTES, b"\0")
            captured(heard, False)
            played = fill(len(heard))
            self.room.append(played if any(played) else heard)
            position, due = until, due + BUFFER / RATE
            time.sleep(max(0, due - time.monotonic()))
