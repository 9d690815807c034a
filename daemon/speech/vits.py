"""A Piper voice's network: phonemes to frames, and any run of frames to sound."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from piper import PiperConfig

from harken.daemon.models.halves import halves_of
from harken.daemon.speech.onnx import open_session

Samples = NDArray[np.float32]

REACH = 12
"""A frame's sound depends on this many frames to either side, so with them a seam is exact."""
MOST_FRAMES = 256
"""At once. The memory that is needed grows with them."""


@dataclass(frozen=True)
class Sentence:
    frames: int
    sound: Callable[[int, int], Samples]
    """From one frame up to another."""


class Vits:
    def __init__(self, model: Path, config: PiperConfig, threads: int, *, steady: bool) -> None:
        halves = halves_of(model)
        self._front = open_session(halves.front if halves else model, threads, optimised=bool(halves))
        self._back = open_session(halves.back, threads, optimised=True) if halves else None
        noise, timing_noise = (0, 0) if steady else (config.noise_scale, config.noise_w_scale)
        self._style = {"scales": np.array([noise, config.length_scale, timing_noise], np.float32)}
        if config.num_speakers > 1:
            self._style["sid"] = np.array([config.default_speaker_id])

    def plan(self, phoneme_ids: Sequence[int]) -> Sentence:
        """A voice that could not be cut in two does all of its work here, and gives one long frame."""
        inputs = {"input": np.array([phoneme_ids]), "input_lengths": np.array([len(phoneme_ids)])}
        outputs = self._front.run(None, inputs | self._style)
        if self._back is None:
            return Sentence(1, lambda start, stop: outputs[0].ravel())
        return Sentence(outputs[0].shape[2], partial(self._sound, outputs))

    def _sound(self, joints: Sequence[Samples], start: int, stop: int) -> Samples:
        starts = range(start, stop, MOST_FRAMES)
        return np.concatenate([self._window(joints, at, min(stop, at + MOST_FRAMES)) for at in starts])

    def _window(self, joints: Sequence[Samples], start: int, stop: int) -> Samples:
        assert self._back
        first = max(0, start - REACH)
        frames = joints[0][:, :, first : stop + REACH]
        names = [each.name for each in self._back.get_inputs()]
        [sound] = self._back.run(None, dict(zip(names, [frames, *joints[1:]], strict=True)))
        by_frame: Samples = sound.reshape(frames.shape[2], -1)
        return by_frame[start - first : stop - first].ravel()
