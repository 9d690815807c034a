"""The bounded buffers between a sound card's callback and everything slower."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from threading import Event
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Capture(NamedTuple):
    pcm: bytes
    time: float


class Intake:
    """Keeps the newest buffers from the microphone, and counts what is lost."""

    def __init__(self, buffers: int) -> None:
        self.lost = 0
        self._buffers: deque[Capture] = deque(maxlen=buffers)
        self._arrived = Event()

    def put(self, pcm: bytes, overflowed: bool) -> None:
        self.lost += overflowed or len(self._buffers) == self._buffers.maxlen
        self._buffers.append(Capture(pcm, time.monotonic()))
        self._arrived.set()

    def take(self) -> Capture:
        while not self._buffers:
            self._arrived.wait()
            self._arrived.clear()
        return self._buffers.popleft()


@dataclass
class _Queued(Generic[T]):
    pcm: bytes
    number: int
    label: T
    offset: int = 0


class Passage(NamedTuple, Generic[T]):
    """A sound's first or last sample was handed to the card."""

    label: T
    ended: bool
    time: float


class Playout(Generic[T]):
    """Plays sounds back to back, and silence between them, so that the output never closes."""

    def __init__(self, silenced_through: Callable[[], int]) -> None:
        self.passages: deque[Passage[T]] = deque()
        self.filled_at = 0.0
        self.sounded_at = 0.0
        self._sounds: deque[_Queued[T]] = deque()
        self._silenced_through = silenced_through

    def add(self, pcm: bytes, number: int, label: T) -> None:
        self._sounds.append(_Queued(pcm, number, label))

    def fill(self, size: int) -> bytes:
        self.filled_at = now = time.monotonic()
        silenced, buffer = self._silenced_through(), b""
        while self._sounds and len(buffer) < size:
            sound = self._sounds[0]
            if sound.number <= silenced:
                self._sounds.popleft()
                continue
            if sound.offset == 0:
                self.passages.append(Passage(sound.label, False, now))
            piece = sound.pcm[sound.offset : sound.offset + size - len(buffer)]
            buffer += piece
            sound.offset += len(piece)
            self.sounded_at = now
            if sound.offset == len(sound.pcm):
                self.passages.append(Passage(self._sounds.popleft().label, True, now))
        return buffer.ljust(size, b"\0")
