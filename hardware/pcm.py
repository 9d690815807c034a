"""Between a card's own format and the mono samples that Harken works in."""

import numpy as np
import soxr

from harken.hardware.card import Format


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


def upmix(pcm: bytes, rate: int, target: Format) -> bytes:
    """Turns a whole 16-bit mono sound into the card's format."""
    samples = soxr.resample(np.frombuffer(pcm, np.int16), rate, target.rate, quality="MQ")
    if target.sample == "int32":
        samples = samples.astype(np.int32) << 16
    return bytes(np.repeat(samples, target.channels))
