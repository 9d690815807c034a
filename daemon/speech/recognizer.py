"""The protocol that every recognizer follows, and the list of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from harken.daemon.speech.vocabulary import Expectation


@dataclass(frozen=True)
class Reading:
    text: str
    fit: float
    """The log of its probability by the sound alone."""


@dataclass(frozen=True)
class Preamble:
    """Words that ran straight into the utterance, and their sound, which ends where its own begins."""

    text: str = ""
    pcm: bytes = b""


@dataclass(frozen=True)
class Known:
    """What Harken knows just now that bears on the next words."""

    names: tuple[str, ...] = ()
    """Of timers, alarms and lists, and what is on the lists."""
    asked: str = ""
    """The kind of argument that it has just asked for, or `YES_OR_NO`."""
    choices: tuple[str, ...] = ()
    """Those that the question offered."""
    preamble: Preamble = Preamble()
    """The wake word. An engine that reads on from it need not know exactly where it ended."""


YES_OR_NO = "yes or no"
NOTHING_KNOWN = Known()


@dataclass(frozen=True)
class Options:
    threads: int = 1
    language: str = "en"
    phrases: tuple[str, ...] = ()
    """An engine that can will listen for these alone."""
    cancelled: Callable[[], bool] = bool
    """Whether the readings at hand are no longer wanted. A slow engine then gives up, with none."""


class Recognizer(Protocol):
    """Hears one utterance at a time, as 16 kHz 16-bit mono."""

    def begin(self) -> None:
        """Forgets the last utterance."""

    def feed(self, pcm: bytes) -> str:
        """Takes more of the utterance. Returns the words so far, if the engine knows them yet."""

    def readings(self, expectation: "Expectation", heard: Sequence[str] = ()) -> list[Reading]:
        """What everything fed may say, best first. More may be fed afterwards, if the person goes on.

        `heard` is what another recognizer made of it, best first.
        """


@dataclass(frozen=True)
class Engine:
    class_name: str
    hint_s: float
    """The shortest lull at which to ask for a transcript."""

    def load(self, model: Path, options: Options) -> Recognizer:
        recognizer: Recognizer = resolve_name(self.class_name)(model, options)
        return recognizer


GAP_S = 0.09
"""A lull that is shorter than this is often the gap inside a word."""

ENGINES = {
    "moonshine": Engine("harken.daemon.speech.moonshine:Moonshine", hint_s=0.03),
    # A transcript closes Vosk's segment, so it must not be asked for in the gap inside a word.
    "vosk": Engine("harken.daemon.speech.vosk:Vosk", hint_s=0.19),
    "whisper": Engine("harken.daemon.speech.whisper:Whisper", hint_s=0.12),
}


def hint_seconds(engine: str) -> float:
    """A model that could not be fetched has no known engine, and gets the most careful value."""
    return ENGINES[engine].hint_s if engine in ENGINES else max(known.hint_s for known in ENGINES.values())
