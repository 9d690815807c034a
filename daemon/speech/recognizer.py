"""The protocol that every recognizer follows, and the list of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol


class Recognizer(Protocol):
    """Hears one utterance at a time, as 16 kHz 16-bit mono."""

    def begin(self, phrases: Sequence[str] = ()) -> None:
        """Forgets the last utterance. An engine that can will listen for `phrases` alone."""

    def feed(self, pcm: bytes) -> str:
        """Takes more of the utterance. Returns the words so far, if the engine knows them yet."""

    def transcript(self) -> str:
        """The best reading of everything fed. More may be fed afterwards, if the person goes on."""


@dataclass(frozen=True)
class Engine:
    class_name: str
    hint_s: float
    """The shortest lull at which to ask for a transcript."""

    def load(self, model: Path, threads: int) -> Recognizer:
        recognizer: Recognizer = resolve_name(self.class_name)(model, threads)
        return recognizer


ENGINES = {
    "moonshine": Engine("harken.daemon.speech.moonshine:Moonshine", hint_s=0.09),
    # A transcript closes Vosk's segment, so it must not be asked for in the gap inside a word.
    "vosk": Engine("harken.daemon.speech.vosk:Vosk", hint_s=0.19),
}


def hint_seconds(engine: str) -> float:
    """A model that could not be fetched has no known engine, and gets the most careful value."""
    return ENGINES[engine].hint_s if engine in ENGINES else max(known.hint_s for known in ENGINES.values())
