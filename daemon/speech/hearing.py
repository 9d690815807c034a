"""From an utterance to its words: a quick recognizer, a second one when in doubt, and what Harken expects."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from harken.daemon.speech.activity import RATE
from harken.daemon.speech.beam import ranked
from harken.daemon.speech.opinions import Opinion, clarity, combined, is_certain, key, opinion
from harken.daemon.speech.recognizer import NOTHING_KNOWN, Known, Reading, Recognizer
from harken.daemon.speech.sounds import Sounds
from harken.daemon.speech.vocabulary import Expectation, Vocabulary

UNSURE = -1.5
"""If neither recognizer finds the chosen words as clear as this, Harken asks before it acts."""
BONUS_SHARE = 0.75
"""Less than all, since the recognizers have leant towards the expected words already."""
MOST_MENDED = 3
RIVALS = 3
"""How many of one recognizer's readings the other must judge."""

SecondOpinion = Callable[[bytes, Expectation, Sequence[str]], list[Reading] | None]
"""Takes the sound and the first recognizer's best readings. None means that it has no opinion."""


class Transcript(NamedTuple):
    text: str
    sure: bool = True


class Hearing:
    def __init__(
        self, first: Recognizer, second: SecondOpinion | None, vocabulary: Vocabulary, sounds: Sounds
    ) -> None:
        self._first, self._second, self._vocabulary, self._sounds = first, second, vocabulary, sounds
        self._pcm = bytearray()

    def warm_up(self) -> float:
        """The first run is the slowest, so nobody should wait for it. Gives its processor seconds."""
        began = time.process_time()
        self._first.feed(bytes(range(256)) * (RATE // 64))
        self._first.readings(Expectation(self._vocabulary))
        self.begin()
        return time.process_time() - began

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

    def words_so_far(self) -> str:
        """By the first recognizer alone, however doubtful."""
        return "".join(reading.text for reading in self._first.readings(Expectation())[:1])

    def clear_transcript(self, known: Known = NOTHING_KNOWN) -> Transcript | None:
        """By the first recognizer alone, and only if it has no doubt."""
        expectation = Expectation(self._vocabulary, known)
        return self._if_certain(opinion(self._first.readings(expectation)), expectation)

    def transcript(self, known: Known = NOTHING_KNOWN) -> Transcript:
        expectation = Expectation(self._vocabulary, known)
        opinions = [first := opinion(self._first.readings(expectation))]
        if certain := self._if_certain(first, expectation):
            return certain
        if self._second and first:
            second = self._second(
                bytes(self._pcm), expectation, [each.text for each in first.values()][:RIVALS]
            )
            opinions += [] if second is None else [opinion(second)]
        if not all(opinions):
            return Transcript("")
        best = ranked(combined(*opinions), expectation, BONUS_SHARE)[0]
        clearest = max(clarity(each[key(best)]) for each in opinions if key(best) in each)
        return Transcript(self._mend(best, expectation).text, sure=clearest > UNSURE)

    def _if_certain(self, first: Opinion, expectation: Expectation) -> Transcript | None:
        if not (readings := list(first.values())):
            return None
        best = ranked(readings, expectation)[0]
        is_enough = is_certain(best, readings, expectation, bytes(self._pcm))
        return Transcript(self._mend(best, expectation).text) if is_enough else None

    def _mend(self, reading: Reading, expectation: Expectation) -> Reading:
        for _ in range(MOST_MENDED):
            better = ranked([reading, *self._sounds.near_misses(reading, expectation.terms)], expectation)[0]
            if better is reading:
                break
            reading = better
        return reading
