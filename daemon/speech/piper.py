"""Piper, the voice."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from piper import PiperConfig, PiperVoice, SynthesisConfig

from harken.daemon.speech.onnx import open_session
from harken.daemon.speech.spoken import for_speech

PEAK = 0.7
AUDIBLE = 0.005
SOFT_EDGE_S = 0.01
SENTENCE_GAP_S = 0.25


class Voice:
    def __init__(self, model: Path, threads: int, *, steady: bool = False) -> None:
        """A `steady` voice is flatter, and says the same words the same way each time."""
        noise = 0 if steady else None
        self._style = SynthesisConfig(noise_scale=noise, noise_w_scale=noise, normalize_audio=False)
        config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
        self.rate = config.sample_rate
        self._english = config.espeak_voice.startswith("en")
        self._piper = PiperVoice(open_session(model, threads), config)
        # Piper would level each chunk by itself, which makes a sentence swell and sink. This warms it up too.
        self._gain = PEAK / max(np.abs(sentence).max() for sentence in self._sentences("1, 2, 5."))

    def speak(self, text: str, pause_before: float = 0) -> bytes:
        """16-bit mono at `rate`, with no silence at either end but the pause asked for."""
        return self.join([each * self._gain for each in self._sentences(self.spell(text))], pause_before)

    def spell(self, text: str) -> str:
        return for_speech(text, english=self._english)

    def join(self, sentences: Iterable[NDArray[np.float32]], pause_before: float) -> bytes:
        parts = [self._silence(0)]
        for sentence in sentences:
            parts += [self._silence(pause_before), self._trim(sentence)]
            pause_before = SENTENCE_GAP_S
        return bytes((np.concatenate(parts).clip(-1, 1) * 32_767).astype(np.int16))

    def _sentences(self, text: str) -> list[NDArray[np.float32]]:
        chunks = self._piper.synthesize(text, self._style)
        return [chunk.audio_float_array for chunk in chunks]

    def _silence(self, seconds: float) -> NDArray[np.float32]:
        return np.zeros(int(seconds * self.rate), np.float32)

    def _trim(self, samples: NDArray[np.float32]) -> NDArray[np.float32]:
        audible = np.flatnonzero(np.abs(samples) > AUDIBLE)
        edge = int(SOFT_EDGE_S * self.rate)
        return samples[max(0, audible[0] - edge) : audible[-1] + edge] if audible.size else samples[:0]
