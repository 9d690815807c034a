"""The recognizer's process. Each job names the whole utterance, so a new worker can carry on from any."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from harken.config.catalogue import Role
from harken.config.schema import Settings
from harken.daemon.agent.tool import ToolSpec
from harken.daemon.models.store import Model
from harken.daemon.runtime.port import Port
from harken.daemon.runtime.worker import Recipe
from harken.daemon.speech.recognizer import Known
from harken.hardware.tape import Tape


@dataclass(frozen=True)
class Feed:
    start: int
    end: int


@dataclass(frozen=True)
class Transcribe:
    start: int
    end: int
    known: Known


@dataclass(frozen=True)
class Partial:
    text: str


@dataclass(frozen=True)
class Transcript:
    text: str
    end: int
    sure: bool = True


def recipe(
    settings: Settings, models: Mapping[Role, Model], specs: Sequence[ToolSpec], microphone: Tape
) -> Recipe:
    load = partial(RecognizerEngine, settings, models, specs, microphone)
    return Recipe("speech", load, patience=14, niceness=1, fds=microphone.fds)


class RecognizerEngine:
    def __init__(
        self,
        settings: Settings,
        models: Mapping[Role, Model],
        specs: Sequence[ToolSpec],
        microphone: Tape,
        port: Port,
    ) -> None:
        from harken.daemon.workers.transcriber import open_hearing

        self._hearing = open_hearing(settings, models, specs, port.cancelled)
        self._hearing.warm_up()
        self._microphone = microphone
        self._port = port
        self._start = self._fed = -1
        self._partial = ""

    def work(self, job: Feed | Transcribe) -> None:
        if job.start != self._start:
            self._hearing.begin()
            self._start = self._fed = job.start
        words = self._hearing.feed(self._microphone.read(self._fed, max(self._fed, job.end)))
        self._fed = max(self._fed, job.end)
        if isinstance(job, Transcribe):
            text, sure = self._hearing.transcript(job.known)
            self._port.send(Transcript(text, job.end, sure))
        elif words and words != self._partial:
            self._port.send(Partial(words))
        self._partial = words
