"""The recognizer's process. Each job names the whole utterance, so a new worker can carry on from any."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from harken.daemon.models.store import Model
from harken.daemon.runtime.port import Port
from harken.daemon.runtime.worker import Recipe
from harken.daemon.speech.activity import RATE
from harken.daemon.speech.recognizer import ENGINES
from harken.daemon.workers.loading import loading
from harken.hardware.tape import SAMPLE_BYTES, Tape


@dataclass(frozen=True)
class Feed:
    start: int
    end: int


@dataclass(frozen=True)
class Transcribe:
    start: int
    end: int


@dataclass(frozen=True)
class Partial:
    text: str


@dataclass(frozen=True)
class Transcript:
    text: str
    end: int


def recipe(model: Model, threads: int, phrases: Sequence[str], microphone: Tape) -> Recipe:
    load = partial(RecognizerEngine, model, threads, phrases, microphone)
    return Recipe("speech", load, niceness=1, fds=microphone.fds)


class RecognizerEngine:
    def __init__(
        self, model: Model, threads: int, phrases: Sequence[str], microphone: Tape, port: Port
    ) -> None:
        with loading(model):
            self._recognizer = ENGINES[model.engine].load(model.path, threads)
            # The first run is the slowest, so nobody should wait for it.
            self._recognizer.feed(bytes(RATE // 4 * SAMPLE_BYTES))
            self._recognizer.transcript()
        self._phrases = phrases
        self._microphone = microphone
        self._port = port
        self._start = self._fed = -1
        self._partial = ""

    def work(self, job: Feed | Transcribe) -> None:
        if job.start != self._start:
            self._recognizer.begin(self._phrases)
            self._start = self._fed = job.start
        words = self._recognizer.feed(self._microphone.read(self._fed, max(self._fed, job.end)))
        self._fed = max(self._fed, job.end)
        if isinstance(job, Transcribe):
            self._port.send(Transcript(self._recognizer.transcript(), job.end))
        elif words and words != self._partial:
            self._port.send(Partial(words))
        self._partial = words
