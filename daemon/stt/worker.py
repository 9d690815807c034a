"""The recognizer's process. Each job names the whole utterance, so a new worker can carry on from any."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from time import monotonic, sleep

from harken.config.catalogue import Role
from harken.config.schema import Settings
from harken.daemon.audio.activity import RATE
from harken.daemon.models.engines import RECOGNIZERS
from harken.daemon.models.store import Model
from harken.daemon.runtime.cores import Cores
from harken.daemon.runtime.port import Port
from harken.daemon.runtime.worker import WorkerSpec
from harken.daemon.stt.utterance import Known, Preamble
from harken.daemon.tools.tool import ToolSpec
from harken.hardware.ring_buffer import SharedRingBuffer

SLOW_S = 0.1
"""If the warm-up takes more processor time than this, no work is spent on what may be a gap in a word."""
WAKE_WORD_SAMPLES = RATE
FIRST_REDECODE, REDECODE_EVERY, LAST_REDECODE = RATE, RATE // 4, 5 * RATE
REDECODE_SHARE = 0.4
"""Of the time. The rest is for the language model, which reads the words so far."""
ANTICIPATE_AFTER = RATE // 2
POLL_S, MOST_WAIT_S = 0.005, 0.5

Pauses = tuple[tuple[int, int], ...]
"""Stretches within an utterance, in order, that are left out of its sound."""


@dataclass(frozen=True)
class Feed:
    """A job: give the recognizer an utterance so far, by its positions on the microphone's ring buffer."""

    start: int
    end: int
    pauses: Pauses = ()


@dataclass(frozen=True)
class Transcribe:
    """A job: give the words of an utterance that may have ended."""

    start: int
    end: int
    known: Known
    sure_at: int = 0
    """Until the ring buffer has come this far, the silence may be only a gap inside a word."""
    wake_word: str = ""
    """If the utterance runs on from one."""
    pauses: Pauses = ()


@dataclass(frozen=True)
class Partial:
    """The words so far of an utterance that is still going on."""

    text: str


@dataclass(frozen=True)
class Transcribed:
    """The words of an utterance, up to the position `end`."""

    text: str
    end: int
    sure: bool = True
    had_second_opinion: bool = False


def worker_spec(
    settings: Settings,
    models: Mapping[Role, Model],
    specs: Sequence[ToolSpec],
    microphone: SharedRingBuffer,
    cores: Cores,
) -> WorkerSpec:
    load = partial(RecognizerWorker, settings, models, specs, microphone, cores)
    return WorkerSpec("speech", load, timeout_s=14, niceness=1, fds=microphone.fds + cores.fds)


class RecognizerWorker:
    """Does the recognizer's jobs, in its process."""

    def __init__(
        self,
        settings: Settings,
        models: Mapping[Role, Model],
        specs: Sequence[ToolSpec],
        microphone: SharedRingBuffer,
        cores: Cores,
        port: Port,
    ) -> None:
        from harken.daemon.stt.loader import open_transcriber

        self._transcriber = open_transcriber(settings, models, specs, port.cancelled)
        self._is_slow = self._transcriber.warm_up() > SLOW_S
        self._may_redecode = not self._is_slow and RECOGNIZERS[models["speech"].engine].redecode_for_partials
        self._is_english = settings.language == "en"
        self._microphone = microphone
        self._cores = cores
        self._port = port
        self._start = self._fed = self._redecode_at = -1
        self._partial = ""

    def work(self, job: Feed | Transcribe) -> None:
        if job.start != self._start:
            self._transcriber.begin()
            self._start = self._fed = job.start
            self._redecode_at, self._partial = job.start + FIRST_REDECODE, ""
        words = self._feed(job, job.end)
        if isinstance(job, Transcribe):
            with self._cores.claimed():
                self._transcribe(job)
            return
        if job.end - job.start >= ANTICIPATE_AFTER and not self._port.is_wanted():
            self._transcriber.anticipate()
        if (words := words or self._redecode(job)) and words != self._partial:
            self._port.send(Partial(words))
            self._partial = words

    def _redecode(self, job: Feed) -> str:
        """For an engine that gives no words as it is fed. It decodes the whole utterance each time."""
        is_due = self._redecode_at <= job.end <= job.start + LAST_REDECODE
        if not (self._may_redecode and is_due) or self._port.is_wanted():
            return ""
        began = monotonic()
        words = self._transcriber.words_so_far()
        self._redecode_at = job.end + max(REDECODE_EVERY, int((monotonic() - began) * RATE / REDECODE_SHARE))
        return words

    def _feed(self, job: Feed | Transcribe, end: int) -> str:
        start, self._fed = self._fed, max(self._fed, end)
        return self._transcriber.feed(read_speech(self._microphone, start, self._fed, job.pauses))

    def _transcribe(self, job: Transcribe) -> None:
        known = job.known
        if job.wake_word and self._is_english:
            pcm = self._microphone.read(max(0, job.start - WAKE_WORD_SAMPLES), job.start)
            known = replace(known, preamble=Preamble(job.wake_word, pcm))

        def settle() -> bool:
            self._feed(job, await_silence(job, self._microphone, self._port))
            return not self._port.cancelled()

        is_early, before = job.sure_at > job.end, self._transcriber.second_opinions
        if is_early and self._is_slow and not settle():
            return
        text, sure = self._transcriber.transcript(known, settle if is_early and not self._is_slow else None)
        if not self._port.cancelled():
            self._port.send(Transcribed(text, job.end, sure, self._transcriber.second_opinions > before))


def read_speech(microphone: SharedRingBuffer, start: int, end: int, pauses: Pauses) -> bytes:
    edges = [start, *(min(max(edge, start), end) for pause in pauses for edge in pause), end]
    return b"".join(map(microphone.read, edges[::2], edges[1::2]))


def await_silence(job: Transcribe, microphone: SharedRingBuffer, port: Port) -> int:
    """Waits until costly work is worth starting, or the job is cancelled. Gives the end of the sound."""
    if job.sure_at <= job.end:
        return job.end
    deadline = monotonic() + MOST_WAIT_S
    while microphone.end < job.sure_at and not port.cancelled() and monotonic() < deadline:
        sleep(POLL_S)  # Only the voice activity worker may wait on the buffer's eventfd.
    sleep(POLL_S)  # For the voice activity worker to judge the last frame.
    return min(job.sure_at, microphone.end)
