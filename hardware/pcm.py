"""Between a card's own format and the mono samples that Harken works in."""

import numpy as np
import soxr

from harken.hardware.card import Format

LOUDNESS_CURVE = 1.5
"""Makes equal steps of volume sound roughly equal."""
RING_NOTES_HZ = (880, 1109, 1319)
RING_NOTE_S, RING_PERIOD_S = 0.22, 3


class Downmix:
    """Turns a stream of captured buffers into 16-bit mono at `rate`."""

    def __init__(self, source: Format, rate: int) -> None:
        self._source = source
        self._scale = np.float32(32_767 / np.iinfo(source.sample).max)
        # Better grades hold samples back for up to 35 ms, and speech gains nothing from them.
        self._resampler = soxr.ResampleStream(source.rate, rate, 1, quality="LQ")

    def __call__(self, pcm: bytes) -> bytes:
        first_channel = np.frombuffer(pcm, self._source.sample)[:: self._source.channels]
        samples = self._resampler.resample_chunk(first_channel.astype(np.float32) * self._scale)
        return bytes(samples.clip(-32_768, 32_767).astype(np.int16))


def upmix(pcm: bytes, rate: int, target: Format, volume: int = 100) -> bytes:
    """Turns a whole 16-bit mono sound into the card's format."""
    samples = soxr.resample(np.frombuffer(pcm, np.int16), rate, target.rate, quality="MQ")
    samples = (samples * np.float32((volume / 100) ** LOUDNESS_CURVE)).astype(np.int16)
    if target.sample == "int32":
        samples = samples.astype(np.int32) << 16
    return bytes(np.repeat(samples, target.channels))


class Ring:
    """Three notes and a long rest, over and over, laid over whatever else is playing."""

    def __init__(self, target: Format, volume: int) -> None:
        time = np.arange(int(RING_NOTE_S * target.rate)) / target.rate
        envelope = np.minimum(time / 0.005, 1) * (1 - time / RING_NOTE_S)
        notes = np.concatenate([np.sin(2 * np.pi * hz * time) * envelope for hz in RING_NOTES_HZ])
        period = np.pad(notes * 24_000, (0, RING_PERIOD_S * target.rate - notes.size)).astype(np.int16)
        self._samples = np.frombuffer(upmix(period.tobytes(), target.rate, target, volume), target.sample)
        self._position = 0

    def __call__(self, pcm: bytes) -> bytes:
        speech = np.frombuffer(pcm, self._samples.dtype)
        tone = self._samples.take(np.arange(self._position, self._position + speech.size), mode="wrap")
        self._position = (self._position + speech.size) % self._samples.size
        # Three parts speech to one part tone: the words stay clear, and the sum cannot overflow.
        return bytes(speech - (speech >> 2) + (tone >> 2) if speech.any() else tone)
