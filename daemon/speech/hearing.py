"""From an utterance to its words: a quick recognizer, a second one when in doubt, and what Harken expects."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from harken.daemon.speech.activity import RATE
from harken.daemon.speech.recognizer import NOTHING_KNOWN, Known, Reading, Recognizer
from harken.daemon.speech.sounds import Sounds
from harken.daemon.speech.vocabulary import Expectation, Vocabulary
from harken.daemon.speech.words import Words, in_digits, words_of

CLEAR = -0.3
"""A first reading that is less clear than this gets a second opinion."""
UNSURE = -1.5
"""If neither recognizer finds the chosen words as clear as this, Harken asks before it acts."""
FIRST_SHARE = 0.3
UNLISTED = -7
"""A reading that one recognizer did not list is taken to be this far behind its best, in nats."""
BONUS_SHARE = 0.4
"""Less than all, since the recognizers have leant towards the expected words already."""
MOST_MENDED = 3

Opinion = dict[Words, Reading]
SecondOpinion = Callable[[bytes, Expectation, str], list[Reading] | None]
"""Takes the sound and the first recognizer's words. None means that it has no opinion."""


class Transcript(NamedTuple):
    text: str
    sure: bool = True


class Hearing:
    def __init__(
        self, first: Recognizer, second: SecondOpinion | None, vocabulary: Vocabulary, sounds: Sounds
    ) -> None:
        self._first, self._second, self._vocabulary, self._sounds = first, second, vocabulary, sounds
        self._pcm = bytearray()

    def warm_up(self) -> None:
        """The first run is the slowest, so nobody should wait for it."""
        self._first.feed(bytes(range(256)) * (RATE // 64))
        self._first.readings(Expectation(self._vocabulary))
        self.begin()

    def begin(self) -> None:
        self._first.begin()
        self._pcm = bytearray()

    def feed(self, pcm: bytes) -> str:
        self._pcm += pcm
        return self._first.feed(pcm)

    def hear(self, pcm: bytes, known: Known = NOTHING_KNOWN) -> Transcript:
        """A whole utterance at once."""
        self.begin()
        self.feed(pcm)
        return self.transcript(known)

    def transcript(self, known: Known = NOTHING_KNOWN) -> Transcript:
        expectation = Expectation(self._vocabulary, known)
        opinions = self._opinions(expectation)
        if not all(opinions):
            return Transcript("")
        best, mended = self._choose(_combined(*opinions), expectation)
        words = _key(best)
        clarity = max(_clarity(opinion[words]) for opinion in opinions if words in opinion)
        return Transcript(mended.text, sure=clarity > UNSURE)

    def _opinions(self, expectation: Expectation) -> list[Opinion]:
        first = _distinct(self._first.readings(expectation))
        best = next(iter(first.values()), None)
        if self._second and best and _clarity(best) < CLEAR:
            second = self._second(bytes(self._pcm), expectation, best.text)
            if second is not None:
                return [first, _distinct(second)]
        return [first]

    def _choose(self, readings: list[Reading], expectation: Expectation) -> tuple[Reading, Reading]:
        """The best reading, and the same with its near misses mended."""
        # Every expected word earns a bonus, which must not turn "a bit of" into "a little bit of".
        plainest = words_of(max(readings, key=lambda reading: reading.fit).text)
        usual_gain = max(0, expectation.bonus(plainest) / max(1, len(plainest)))

        def bonus(reading: Reading) -> float:
            words = words_of(reading.text)
            return expectation.bonus(words) - usual_gain * len(words)

        best = mended = max(readings, key=lambda reading: reading.fit + BONUS_SHARE * bonus(reading))
        for _ in range(MOST_MENDED):
            misses = self._sounds.near_misses(mended, expectation.terms)
            better = max([mended, *misses], key=lambda reading: reading.fit + bonus(reading))
            if better is mended:
                break
            mended = better
        return best, mended


def _key(reading: Reading) -> Words:
    return in_digits(words_of(reading.text))


def _clarity(reading: Reading) -> float:
    """Its fit, allowing for length. A mean would hide one bad word among ten good ones."""
    return reading.fit / math.sqrt(max(1, len(_key(reading))))


def _distinct(readings: Sequence[Reading]) -> Opinion:
    """One reading for each sequence of words, in its likeliest spelling, with the odds of them all."""
    distinct: Opinion = {}
    for reading in readings:
        twin = distinct.get(words := _key(reading))
        distinct[words] = Reading(twin.text, float(np.logaddexp(twin.fit, reading.fit))) if twin else reading
    return distinct


def _combined(first: Opinion, second: Opinion | None = None) -> list[Reading]:
    if second is None:
        return list(first.values())

    def fit(opinion: Opinion, words: Words) -> float:
        return (
            opinion[words].fit if words in opinion else max(each.fit for each in opinion.values()) + UNLISTED
        )

    return [
        Reading(reading.text, FIRST_SHARE * fit(first, words) + (1 - FIRST_SHARE) * fit(second, words))
        for words, reading in (second | first).items()
    ]
