"""The inside of a worker process: loads an engine and feeds it jobs."""

import ctypes
import os
import pickle
import socket
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, Protocol

from harken.config.errors import HarkenError
from harken.daemon.runtime.collector import seldom_collecting

MAX_PACKET = 1 << 18
UNASKED = 0
"""The job number of what a worker says of its own accord."""
TRIM_AFTER_S = 1
PULSE_S = 0.8

_libc = ctypes.CDLL(None)


class Signal(Enum):
    """What a packet is. Each is `(signal, job number, payload)`."""

    JOB = auto()
    CANCEL = auto()
    READY = auto()
    RESULT = auto()
    PULSE = auto()
    DONE = auto()
    FAILED = auto()


class Engine(Protocol):
    """What a worker process holds and gives its jobs to."""

    def work(self, job: Any) -> None:
        """Does one job, sending its results through the port."""


class Port:
    """A worker process's connection to the actor that owns it."""

    def __init__(self, link: socket.socket) -> None:
        self._link = link
        self._jobs: SimpleQueue[tuple[int, object]] = SimpleQueue()
        self.job = UNASKED
        self.cancelled_through = UNASKED
        self.newest: object = None
        """The last job to arrive."""
        self._pulsed = 0.0

    def send(self, result: object) -> None:
        self._write(Signal.RESULT, self.job, result)

    def announce(self, event: object) -> None:
        """Sends something that belongs to no job. Any thread may call it."""
        self._write(Signal.RESULT, UNASKED, event)

    def pulse(self) -> None:
        """Shows that a long job with nothing to report has not hung. It may be called at any rate."""
        if (now := time.monotonic()) > self._pulsed + PULSE_S:
            self._pulsed = now
            self._write(Signal.PULSE, self.job)

    def cancelled(self) -> bool:
        return UNASKED < self.job <= self.cancelled_through

    def is_wanted(self) -> bool:
        """Whether another job is waiting."""
        return not self._jobs.empty()

    def serve(self, load: Callable[["Port"], Engine]) -> None:
        reader = Thread(target=self._read)
        reader.start()
        try:
            engine = load(self)
        except Exception as error:
            self._write(Signal.FAILED, UNASKED, _describe(error))
            reader.join()  # The process stays until its owner has read why.
            return
        self._write(Signal.READY, UNASKED)
        while True:
            self.job, job = self._next_job()
            try:
                if not self.cancelled():
                    engine.work(job)
            except Exception as error:
                self._write(Signal.FAILED, self.job, _describe(error))
            else:
                self._write(Signal.DONE, self.job)

    def _next_job(self) -> tuple[int, object]:
        with suppress(Empty):
            return self._jobs.get(timeout=TRIM_AFTER_S)
        _libc.malloc_trim(0)  # Loading a model, or a long job, leaves tens of MiB in freed buffers.
        return self._jobs.get()

    def _read(self) -> None:
        try:
            while packet := self._link.recv(MAX_PACKET):
                kind, number, job = pickle.loads(packet)
                if kind is Signal.CANCEL:
                    self.cancelled_through = number
                else:
                    self.newest = job
                    self._jobs.put((number, job))
        finally:
            os._exit(0)

    def _write(self, kind: Signal, number: int, payload: object = None) -> None:
        self._link.send(pickle.dumps((kind, number, payload)))


def _describe(error: Exception) -> str:
    """Safe to log: another library's message may quote what the person said."""
    if isinstance(error, HarkenError):
        return str(error)
    if isinstance(error, ImportError):
        return f"{error}. Run `make setup` again."
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {frame.filename}:{frame.lineno}"


def main(link: int, niceness: int, loader: bytes) -> None:
    def load(port: Port) -> Engine:
        with seldom_collecting():
            engine: Engine = pickle.loads(loader)(port)
        return engine

    with suppress(PermissionError):  # Not every user may raise a priority.
        os.nice(niceness)
    Port(socket.socket(fileno=link)).serve(load)
