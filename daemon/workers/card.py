"""The sound card's process, so that PortAudio can hang or spin without harm."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from threading import Thread

from harken.config.errors import HarkenError
from harken.daemon.runtime.port import Port
from harken.daemon.runtime.worker import Recipe
from harken.daemon.speech.activity import RATE
from harken.hardware.buffers import Intake, Playout
from harken.hardware.card import Card, Connection
from harken.hardware.tape import Tape

FLOW_REPORT_S = 0.4
INTAKE_BUFFERS = 200


@dataclass(frozen=True)
class Clip:
    """A sound on the voice's tape. As a job, it is queued to play; cancelling the job silences it."""

    start: int
    end: int
    rate: int
    turn: int

    @property
    def seconds(self) -> float:
        return (self.end - self.start) / self.rate


@dataclass(frozen=True)
class Open:
    pass


@dataclass(frozen=True)
class Mix:
    """Volumes in percent. The ring sounds over any speech for as long as its volume is not zero."""

    speech: int
    ring: int


@dataclass(frozen=True)
class Opened:
    connection: Connection


@dataclass(frozen=True)
class NotOpened:
    reason: str


@dataclass(frozen=True)
class Flowing:
    """Samples are moving both ways. Nothing else shows that a card works."""

    buffers_lost: int


@dataclass(frozen=True)
class Passed:
    """A clip's first or last sample has left the speaker."""

    clip: Clip
    ended: bool


def recipe(card: Card, microphone: Tape, voice: Tape, echo_s: float) -> Recipe:
    load = partial(CardEngine, card, microphone, voice, echo_s)
    return Recipe("audio", load, patience=3, fds=card.fds + microphone.fds + voice.fds)


class CardEngine:
    _connection: Connection

    def __init__(self, card: Card, microphone: Tape, voice: Tape, echo_s: float, port: Port) -> None:
        from harken.hardware import pcm

        sys.setswitchinterval(0.001)  # The callback waits this long for the interpreter at worst.
        self._pcm = pcm
        self._card = card
        self._microphone = microphone
        self._voice = voice
        self._echo_s = echo_s
        self._port = port
        self._intake = Intake(INTAKE_BUFFERS)
        self._playout = Playout[Clip](lambda: port.cancelled_through)
        self._mix = Mix(0, 0)
        self._ring: Callable[[bytes], bytes] | None = None

    def work(self, job: Open | Clip | Mix) -> None:
        match job:
            case Open():
                self._open()
            case Clip(start, end, rate):
                pcm = self._voice.read(start, end)
                sound = self._pcm.upmix(pcm, rate, self._connection.playback, self._mix.speech)
                self._playout.add(sound, self._port.job, job)
            case Mix(_, ring):
                if ring != self._mix.ring:
                    self._ring = self._pcm.Ring(self._connection.playback, ring) if ring else None
                self._mix = job

    def _fill(self, size: int) -> bytes:
        speech, ring = self._playout.fill(size), self._ring
        return ring(speech) if ring else speech

    def _open(self) -> None:
        try:
            self._connection = self._card.open(self._intake.put, self._fill)
        except HarkenError as error:
            self._port.send(NotOpened(str(error)))
        else:
            self._port.send(Opened(self._connection))
            Thread(target=self._pump, daemon=True).start()

    def _pump(self) -> None:
        """Does, once for each captured buffer, all that is too slow for the callback."""
        connection, playout = self._connection, self._playout
        downmix = self._pcm.Downmix(connection.capture, RATE)
        echo_s = connection.output_latency + connection.input_latency + self._echo_s
        reported = 0.0
        while True:
            capture = self._intake.take()
            # Harken's own voice never reaches the tape, so no mode can take it for a request.
            own_voice = capture.time < playout.sounded_at + echo_s
            self._microphone.append(downmix(bytes(len(capture.pcm)) if own_voice else capture.pcm))
            now = time.monotonic()
            while playout.passages and playout.passages[0].time + connection.output_latency <= now:
                passage = playout.passages.popleft()
                self._port.announce(Passed(passage.label, passage.ended))
            if playout.filled_at - reported > FLOW_REPORT_S:
                reported = now
                self._port.announce(Flowing(self._intake.lost))
