"""Piper, the voice."""

import json
import math
import time
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from piper import PiperConfig, PiperVoice

from harken.daemon.speech.spoken import for_speech
from harken.daemon.speech.vits import REACH, Samples, Sentence, Vits

PEAK = 0.7
AUDIBLE = 0.005
SOFT_EDGE_S = 0.01
ONSET = 0.01
"""A sound starts where it first reaches this. It needs no soft edge there, as it does where it dies away."""
SENTENCE_GAP_S = 0.25

LEAST_HEAD_FRAMES = 20
SLOWDOWN = 4
"""The head lasts until the rest is ready, even if the computer has become this many times slower."""


class Piece(NamedTuple):
    pcm: bytes
    """16-bit mono at the voice's rate."""
    last: bool = True


class Voice:
    def __init__(self, model: Path, threads: int, *, steady: bool = False) -> None:
        """A `steady` voice is flatter, and says the same words the same way each time."""
        config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
        self.rate = config.sample_rate
        self._english = config.espeak_voice.startswith("en")
        self._piper = PiperVoice(None, config)  # For its phonemes alone.
        self._network = Vits(model, config, threads, steady=steady)
        sample = next(self._sentences("1, 2, 5."))
        began = time.thread_time()
        sound = sample.sound(0, sample.frames)
        self._effort = SLOWDOWN * (time.thread_time() - began) * self.rate / len(sound)
        # Piper would level each chunk by itself, which makes a sentence swell and sink.
        self._gain = PEAK / np.abs(sound).max()

    def speak(self, text: str, pause_before: float = 0) -> bytes:
        """16-bit mono at `rate`, with no silence at either end but the pause asked for."""
        return self.join(map(self._whole, self._sentences(self.spell(text))), pause_before)

    def speak_soon(self, text: str) -> Iterator[Piece]:
        """The same sound, with its first quarter of a second ahead of the rest where that saves time."""
        sentences = self._sentences(self.spell(text))
        if (first := next(sentences, None)) is None:
            yield Piece(b"")
            return
        cut = math.ceil((first.frames + REACH) * self._effort / (1 + self._effort))
        cut = max(cut, LEAST_HEAD_FRAMES)
        if cut + LEAST_HEAD_FRAMES > first.frames:
            yield Piece(self.join(map(self._whole, chain([first], sentences)), 0))
            return
        head = first.sound(0, cut) * self._gain
        # Of a head that begins late, too little may be left to last.
        early = self._audible(head).start < len(head) // 4
        if early:
            yield Piece(_pcm(head[self._audible(head).start :]), last=False)
        rest = first.sound(cut, first.frames) * self._gain
        rest = rest[: self._audible(rest).stop or 1] if early else self._trim(np.concatenate([head, rest]))
        yield Piece(_pcm(rest) + self.join(map(self._whole, sentences), SENTENCE_GAP_S))

    def spell(self, text: str) -> str:
        return for_speech(text, english=self._english)

    def join(self, sentences: Iterable[Samples], pause_before: float) -> bytes:
        parts = [self._silence(0)]
        for sentence in sentences:
            parts += [self._silence(pause_before), self._trim(sentence)]
            pause_before = SENTENCE_GAP_S
        return _pcm(np.concatenate(parts))

    def _sentences(self, text: str) -> Iterator[Sentence]:
        for phonemes in filter(None, self._piper.phonemize(text)):
            yield self._network.plan(self._piper.phonemes_to_ids(phonemes))

    def _whole(self, sentence: Sentence) -> Samples:
        sound: Samples = sentence.sound(0, sentence.frames) * self._gain
        return sound

    def _silence(self, seconds: float) -> Samples:
        return np.zeros(int(seconds * self.rate), np.float32)

    def _trim(self, samples: Samples) -> Samples:
        audible = self._audible(samples)
        return samples[audible.start : audible.stop]

    def _audible(self, samples: Samples) -> range:
        """Of silence, it starts at the end and stops at the start."""
        level = np.abs(samples)
        if not (loud := np.flatnonzero(level > ONSET)).size:
            return range(len(samples), 0)
        return range(loud[0], np.flatnonzero(level > AUDIBLE)[-1] + int(SOFT_EDGE_S * self.rate))


def _pcm(samples: Samples) -> bytes:
    return bytes((samples.clip(-1, 1) * 32_767).astype(np.int16))
