"""The voice's process: a chunk of text in, a clip on the voice's tape out."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from harken.config.links import Links
from harken.daemon.links.configured import start_engine
from harken.daemon.models.store import Model
from harken.daemon.runtime.port import Port
from harken.daemon.runtime.worker import Recipe
from harken.daemon.speech.chunker import Chunk
from harken.daemon.workers.cores import Cores
from harken.daemon.workers.loading import loading
from harken.hardware.tape import SAMPLE_BYTES, Tape

if TYPE_CHECKING:
    from harken.daemon.links.wyoming import VoiceLink
    from harken.daemon.speech.piper import Voice

SLOTS = 8
SLOT_SAMPLES = 1 << 22
"""Three minutes, far more than any chunk takes. Only the pages that are written use memory."""


@dataclass(frozen=True)
class Synthesize:
    chunk: Chunk
    slot: int
    voice: Model | None = None
    """None means the usual one."""


@dataclass(frozen=True)
class Rehearse:
    """Makes and keeps the sound of one of a few fixed phrases, which `Synthesize` then gives at once.

    It is skipped if other work is waiting.
    """

    chunk: Chunk
    voice: Model | None = None


@dataclass(frozen=True)
class Prepare:
    """Loads a voice before it is needed."""

    voice: Model | None


@dataclass(frozen=True)
class Prepared:
    loaded: bool = True


@dataclass(frozen=True)
class Synthesized:
    start: int
    end: int
    rate: int
    last: bool = True
    """Of its chunk. If not, the rest follows on the tape."""


def recipe(model: Model, threads: int, tape: Tape, cores: Cores, links: Links) -> Recipe:
    return Recipe(
        "voice",
        partial(VoiceEngine, model, threads, tape, cores, links),
        niceness=1,
        fds=tape.fds + cores.fds,
    )


class VoiceEngine:
    def __init__(
        self, model: Model, threads: int, tape: Tape, cores: Cores, links: Links, port: Port
    ) -> None:
        self._usual = model
        self._threads = threads
        self._voices: dict[Path, Voice] = {}
        self._rehearsed: dict[tuple[Chunk, Model | None], bytes] = {}
        self._load(model)
        self._link: VoiceLink | None = start_engine(links, "voice", port.announce)
        self._tape = tape
        self._cores = cores
        self._port = port

    def work(self, job: Synthesize | Rehearse | Prepare) -> None:
        voice = self._load(job.voice or self._usual)
        if isinstance(job, Prepare):
            self._port.send(Prepared())
        elif isinstance(job, Synthesize):
            self._record(voice, job)
        elif (job.chunk, job.voice) not in self._rehearsed and isinstance(self._port.newest, Rehearse):
            self._rehearsed[job.chunk, job.voice] = b"".join(piece.pcm for piece in voice.say(job.chunk))

    def _record(self, voice: "Voice", job: Synthesize) -> None:
        start = job.slot % SLOTS * SLOT_SAMPLES
        limit = start + SLOT_SAMPLES
        for pcm, last in self._speak(voice, job):
            end = min(limit, start + len(pcm) // SAMPLE_BYTES)
            self._tape.write(start, pcm[: (end - start) * SAMPLE_BYTES])
            self._port.send(Synthesized(start, end, voice.rate, last))
            start = end

    def _speak(self, voice: "Voice", job: Synthesize) -> Iterator[tuple[bytes, bool]]:
        """A server stands in for the usual voice only, so that an agent keeps its own."""
        pause, cancelled = job.chunk.pause_before, self._port.cancelled
        link = self._link if job.voice in (None, self._usual) else None
        if link and (sound := link.speak(voice.spell(job.chunk), voice.rate, cancelled)) is not None:
            yield voice.join([sound], pause), True
            return
        if not job.chunk.follows and (pcm := self._rehearsed.get((job.chunk, job.voice))):
            yield pcm, True
            return
        with self._cores.claimed():
            if not cancelled():
                yield from voice.say(job.chunk)

    def _load(self, model: Model) -> "Voice":
        """Keeps the usual voice and the latest other one."""
        from harken.daemon.speech.piper import Voice

        if model.path not in self._voices:
            self._voices = {path: voice for path, voice in self._voices.items() if path == self._usual.path}
            with loading(model):
                self._voices[model.path] = Voice(model.path, self._threads)
        return self._voices[model.path]
