"""Clocks with timers. Actors are handed one, so that tests can jump time forward."""

import heapq
import itertools
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Condition, Thread


@dataclass(order=True)
class Timer:
    """A callback that is due at a time, unless it is cancelled first."""

    due: float
    order: int
    callback: Callable[[], object] | None = field(compare=False)

    def cancel(self) -> None:
        self.callback = None


class Clock(ABC):
    """A monotonic clock with timers."""

    def __init__(self) -> None:
        self._timers: list[Timer] = []
        self._order = itertools.count()
        self._changed = Condition()

    @abstractmethod
    def now(self) -> float:
        """Seconds on a scale that never jumps."""

    def call_later(self, delay: float, callback: Callable[[], object]) -> Timer:
        """The callback runs on the clock's thread, so it should do no more than post a message."""
        with self._changed:
            timer = Timer(self.now() + delay, next(self._order), callback)
            heapq.heappush(self._timers, timer)
            if self._timers[0] is timer:
                self._changed.notify()
            return timer

    def _fire_first(self) -> None:
        if callback := heapq.heappop(self._timers).callback:
            callback()


class SystemClock(Clock):
    """The real clock, whose timers run on a thread of its own."""

    def __init__(self) -> None:
        super().__init__()
        self._thread = Thread(target=self._run, name="clock", daemon=True)

    def call_later(self, delay: float, callback: Callable[[], object]) -> Timer:
        with self._changed:
            if not self._thread.ident:  # No sooner, since only a process with one thread can be forked.
                self._thread.start()
        return super().call_later(delay, callback)

    def now(self) -> float:
        return time.monotonic()

    def _run(self) -> None:
        with self._changed:
            while True:
                if not self._timers:
                    self._changed.wait()
                elif (wait := self._timers[0].due - self.now()) > 0:
                    self._changed.wait(wait)
                else:
                    self._fire_first()


class ManualClock(Clock):
    """A clock for tests, which stands still until it is told to advance."""

    _now = 0.0

    def now(self) -> float:
        return self._now

    def advance(self, seconds: float, after_each: Callable[[], object] = lambda: None) -> None:
        end = self._now + seconds
        while self._timers and self._timers[0].due <= end:
            self._now = self._timers[0].due
            self._fire_first()
            after_each()
        self._now = end
