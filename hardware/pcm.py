"""Between a card's own format and the mono samples that Harken works in."""

import os
from typing import Literal

import numpy as np
import soxr
from numpy.typing import NDArray

from harken.config.errors import HarkenError
from harken.hardware.card import Format

# soxr holds samples back until it has a block. Its least, 2 ** 8, halves that wait to 5 ms.
os.environ["SOXR_MIN_DFT_SIZE"] = "8"

LOUDNESS_CURVE = 1.5
"""Makes equal steps of volume sound roughly equal."""
LEVEL_SECONDS = 3
LIVELIER = 10
"""A change of channel upsets the echo canceller, so the other must have this many times the power."""


class Downmix:
    """Turns a stream of a card's buffers into mono at `rate`, from one channel, counted from 1."""

    def __init__(self, source: Format, rate: int, channel: int | Literal["auto"] = "auto") -> None:
        if channel != "auto" and channel > source.channels:
            raise HarkenError(f"The microphone has no channel {channel} ({source}). Lower audio.channel.")
        self._source = source
        self._channel = 0 if channel == "auto" else channel - 1
        # On an array, the channels after the second may carry the speaker's sound.
        self._powers = np.zeros(2) if channel == "auto" and source.channels > 1 else None
        self._scale = np.float32(32_767 / np.iinfo(source.sample).max)
        # Better grades hold samples back for up to 35 ms, and speech gains nothing from them.
        self._resampler = soxr.ResampleStream(source.rate, rate, 1, quality="LQ")

    def __call__(self, pcm: bytes) -> bytes:
        return to_pcm(self.samples(pcm))

    def samples(self, pcm: bytes) -> NDArray[np.float32]:
        """On the scale of 16 bits."""
        frames = np.frombuffer(pcm, self._source.sample).reshape(-1, self._source.channels)
        if self._powers is not None and len(frames):
            # The variance, since a dead input may rest far from zero.
            share = min(1, len(frames) / self._source.rate / LEVEL_SECONDS)
            self._powers += share * (frames[::16, :2].var(axis=0) - self._powers)
            if self._powers[1 - self._channel] > LIVELIER * self._powers[self._channel]:
                self._channel = 1 - self._channel
        mono = np.multiply(frames[:, self._channel], self._scale, dtype=np.float32)
        resampled: NDArray[np.float32] = self._resampler.resample_chunk(mono)
        return resampled


def to_pcm(samples: NDArray[np.floating]) -> bytes:
    return samples.clip(-32_768, 32_767).astype(np.int16).tobytes()


class Upmix:
    """Turns a 16-bit mono sound into the card's format. Given in pieces, it has no click between them."""

    def __init__(self, rate: int, target: Format) -> None:
        self._target = target
        self._resampler = soxr.ResampleStream(rate, target.rate, 1, dtype="int16", quality="MQ")

    def __call__(self, pcm: bytes, volume: int = 100, *, last: bool = True) -> bytes:
        samples = self._resampler.resample_chunk(np.frombuffer(pcm, np.int16), last)
        samples = (samples * np.float32((volume / 100) ** LOUDNESS_CURVE)).astype(np.int16)
        if self._target.sample == "int32":
            samples = samples.astype(np.int32) << 16
        return bytes(np.repeat(samples, self._target.channels))


def upmix(pcm: bytes, rate: int, target: Format, volume: int = 100) -> bytes:
    return Upmix(rate, target)(pcm, volume)
