"""The protocol that every speech synthesizer follows."""

from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple, Protocol

from harken.daemon.models.engines import VOICES
from harken.daemon.models.fingerprint import fingerprint
from harken.daemon.models.loading import loading
from harken.daemon.models.store import Model
from harken.daemon.tts.chunker import Chunk


class AudioPiece(NamedTuple):
    """Some of a chunk's sound."""

    pcm: bytes
    """16-bit mono at the voice's rate."""
    last: bool = True
    rest_s: float = 0
    """How much of the chunk's sound is still to come."""
    rest_takes_s: float = 0
    """How long that should take to make."""


class Voice(Protocol):
    """A speech synthesizer with one model loaded."""

    rate: int

    def spell(self, chunk: Chunk) -> str:
        """The chunk as it is to be read out, for a server that speaks in this voice's place."""

    def say(self, chunk: Chunk) -> Iterator[AudioPiece]:
        """Its sound in one or more pieces, with no silence at either end but the pause that it asks for."""


def load_voice(model: Model, threads: int, *, steady: bool = False) -> Voice:
    """A `steady` voice is flatter, and says the same words the same way each time."""
    with loading(model):
        voice: Voice = resolve_name(VOICES[model.engine].class_name)(model.path, threads, steady=steady)
    return voice


def identity(model: Path) -> str:
    """All that a voice's sound depends on, besides the words."""
    files = (file.stat() for file in (model, Path(f"{model}.json")) if file.exists())
    sources = fingerprint("daemon/tts", "daemon/models", "daemon/language/en/pronunciation")
    return repr((model, [(status.st_size, status.st_mtime) for status in files], sources))


def whole_sound(voice: Voice, chunk: Chunk) -> bytes:
    return b"".join(piece.pcm for piece in voice.say(chunk))
