"""What the recognizers share that read the whole utterance each time that they are asked."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from harken.daemon.speech.activity import RATE
from harken.daemon.speech.recognizer import Reading
from harken.daemon.speech.vocabulary import Expectation

Audio = NDArray[np.float32]

SHORTEST = RATE // 10
PEAK = 0.5
TOKENS_A_SECOND = 7
"""Nobody speaks English faster, so more means that the decoder is repeating itself."""


class WholeUtterance:
    def __init__(self) -> None:
        self._pcm = bytearray()

    def begin(self) -> None:
        self._pcm = bytearray()

    def feed(self, pcm: bytes) -> str:
        self._pcm += pcm
        return ""

    def readings(self, expectation: Expectation, heard: Sequence[str] = ()) -> list[Reading]:
        if len(self._pcm) < 2 * SHORTEST:
            return []
        audio = np.frombuffer(expectation.preamble.pcm + self._pcm, np.int16).astype(np.float32)
        # Someone across the room is brought to the level of someone at the microphone.
        audio -= audio.mean()
        peak = np.abs(audio).max()
        readings = self._read(audio * (PEAK / peak), expectation, heard) if peak else []
        return [*map(_as_a_sentence, readings)] if expectation.preamble.text else readings

    def _read(self, audio: Audio, expectation: Expectation, heard: Sequence[str]) -> list[Reading]:
        """What is said after the expectation's preamble."""
        raise NotImplementedError


def _as_a_sentence(reading: Reading) -> Reading:
    text = reading.text.lstrip(",.!?:;- ")
    return Reading(text[:1].upper() + text[1:], reading.fit)


def most_tokens(audio: Audio) -> int:
    return audio.size * TOKENS_A_SECOND // RATE + 4
