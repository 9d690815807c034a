"""The voice's process: a chunk of text in, a clip on the voice's ring buffer out."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import crc32

from harken.config.links import LinkSettings
from harken.daemon.models.store import Model
from harken.daemon.net.optional import OptionalLink
from harken.daemon.runtime import kept
from harken.daemon.runtime.cores import Cores
from harken.daemon.runtime.port import Port
from harken.daemon.runtime.worker import WorkerSpec
from harken.daemon.tts.chunker import Chunk
from harken.daemon.tts.outlook import Outlook
from harken.daemon.tts.voice import AudioPiece, Voice, identity, load_voice, whole_sound
from harken.hardware.ring_buffer import SAMPLE_BYTES, SharedRingBuffer

if TYPE_CHECKING:
    from harken.daemon.tts.wyoming import VoiceLink

LINK = OptionalLink("voice", "harken.daemon.tts.wyoming:VoiceLink")

SLOTS = 8
SLOT_SAMPLES = 1 << 22
"""Three minutes, far more than any chunk takes. Only the pages that are written use memory."""


@dataclass(frozen=True)
class Synthesize:
    """A job: make a chunk's sound, in one slot of the voice's ring buffer."""

    chunk: Chunk
    slot: int
    voice: Model | None = None
    """None means the usual one."""


@dataclass(frozen=True)
class Presynthesize:
    """Makes and keeps the sound of one of a few fixed phrases, which `Synthesize` then gives at once.

    The sound outlasts a restart. Making it is skipped if other work is waiting.
    """

    chunk: Chunk
    voice: Model | None = None


@dataclass(frozen=True)
class Prepare:
    """Loads a voice before it is needed."""

    voice: Model | None


@dataclass(frozen=True)
class Prepared:
    """The voice that `Prepare` named has loaded, or could not."""

    loaded: bool = True


@dataclass(frozen=True)
class Synthesized:
    """A chunk's sound is on the voice's ring buffer, between these positions."""

    start: int
    end: int
    rate: int
    last: bool = True
    """Of its chunk. If not, the rest follows on the ring buffer."""
    outlook: Outlook = field(default_factory=Outlook)


def worker_spec(
    model: Model, threads: int, clips: SharedRingBuffer, cores: Cores, links: LinkSettings
) -> WorkerSpec:
    return WorkerSpec(
        "voice",
        partial(VoiceWorker, model, threads, clips, cores, links),
        niceness=1,
        fds=clips.fds + cores.fds,
    )


class VoiceWorker:
    """Does the voice's jobs, in its process."""

    def __init__(
        self,
        model: Model,
        threads: int,
        clips: SharedRingBuffer,
        cores: Cores,
        links: LinkSettings,
        port: Port,
    ) -> None:
        self._usual = model
        self._threads = threads
        self._voices: dict[Path, Voice] = {}
        self._presynthesized: dict[tuple[Chunk, Model | None], bytes] = {}
        self._load(model)
        self._link: VoiceLink | None = LINK.start(port.announce, links.voice)
        self._lag_s = 0.0
        self._clips = clips
        self._cores = cores
        self._port = port

    def work(self, job: Synthesize | Presynthesize | Prepare) -> None:
        voice = self._load(job.voice or self._usual)
        if isinstance(job, Prepare):
            self._port.send(Prepared())
        elif isinstance(job, Synthesize):
            self._record(voice, job)
        elif (job.chunk, job.voice) not in self._presynthesized:
            self._presynthesize(voice, job)

    def _presynthesize(self, voice: Voice, job: Presynthesize) -> None:
        path = (job.voice or self._usual).path
        file, key = f"voices/{path.name}.{crc32(repr(job.chunk).encode()):x}", f"{identity(path)}{job.chunk}"
        if not (pcm := kept.load(file, key)) and isinstance(self._port.newest, Presynthesize):
            kept.save(file, key, pcm := whole_sound(voice, job.chunk))
        if pcm:
            self._presynthesized[job.chunk, job.voice] = pcm

    def _record(self, voice: Voice, job: Synthesize) -> None:
        start = job.slot % SLOTS * SLOT_SAMPLES
        limit = start + SLOT_SAMPLES
        for pcm, last, rest_s, rest_takes_s in self._speak(voice, job):
            end = min(limit, start + len(pcm) // SAMPLE_BYTES)
            self._clips.write(start, pcm[: (end - start) * SAMPLE_BYTES])
            outlook = Outlook(self._lag_s, rest_s, rest_takes_s)
            self._port.send(Synthesized(start, end, voice.rate, last, outlook))
            start = end

    def _speak(self, voice: Voice, job: Synthesize) -> Iterator[AudioPiece]:
        """A server stands in for the usual voice only, so that an agent keeps its own."""
        pause, cancelled = job.chunk.pause_before, self._port.cancelled
        link = self._link if job.voice in (None, self._usual) else None
        if link and (sound := link.speak(voice.spell(job.chunk), voice.rate, cancelled)) is not None:
            from harken.daemon.tts.splicing import Splicer  # The main process does without numpy.

            yield AudioPiece(Splicer(voice.rate).join([sound], pause))
            return
        if not job.chunk.follows and (pcm := self._presynthesized.get((job.chunk, job.voice))):
            yield AudioPiece(pcm)
            return
        with self._cores.claimed():
            if not cancelled():
                began, pieces = time.monotonic(), voice.say(job.chunk)
                first = next(pieces)
                if not (pause or job.chunk.follows):
                    self._lag_s = time.monotonic() - began
                yield first
                yield from pieces

    def _load(self, model: Model) -> Voice:
        """Keeps the usual voice and the latest other one."""
        if model.path not in self._voices:
            self._voices = {path: voice for path, voice in self._voices.items() if path == self._usual.path}
            self._voices[model.path] = load_voice(model, self._threads)
        return self._voices[model.path]
