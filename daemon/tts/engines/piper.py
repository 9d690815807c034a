"""The Piper speech synthesizer."""

import json
import math
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from piper import PiperConfig

from harken.daemon.runtime import kept
from harken.daemon.tts.chunker import Chunk
from harken.daemon.tts.engines.phrasing import Phrasing
from harken.daemon.tts.engines.vits import REACH, Phrase, Vits
from harken.daemon.tts.splicing import SENTENCE_GAP_S, Samples, Splicer, to_int16
from harken.daemon.tts.voice import AudioPiece, identity

PEAK = 0.7

LEAST_HEAD_FRAMES = 20
SLOWDOWN = 4
"""The head lasts until the rest is ready, even if the voice gets only one part in this many of a core."""
MARGIN = 1.5
"""Or if it takes this many times as long as it did for the chunk before."""


class Piper:
    """A `Voice` that streams: a chunk's first sound is ready before the rest has been made."""

    def __init__(self, model: Path, threads: int, *, steady: bool = False) -> None:
        config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
        self.rate = config.sample_rate
        self._splicer = Splicer(self.rate)
        self._phrasing = Phrasing(config, Vits(model, config, threads, steady=steady))
        sample = next(self._phrasing.phrases(Chunk("1, 2, 5.")))
        began = time.thread_time()
        sound = sample.sound(sample.frames)
        self._effort = self._least_effort = SLOWDOWN * (time.thread_time() - began) * self.rate / len(sound)
        """The seconds that are allowed for making a second of sound."""
        # Piper would level each chunk by itself, which makes a sentence swell and sink.
        gain = float(PEAK / np.abs(sound).max())
        # The sample differs each time, and a phrase that was kept must be as loud as the words after it.
        self._gain = gain if steady else kept.made(f"voices/{model.name}.gain", identity(model), lambda: gain)

    def spell(self, chunk: Chunk) -> str:
        return self._phrasing.spell(chunk)

    def say(self, chunk: Chunk) -> Iterator[AudioPiece]:
        """Its start comes ahead of the rest, unless a pause before it gives this computer time enough."""
        phrases = self._phrasing.phrases(chunk)
        if (first := next(phrases, None)) is None:
            yield AudioPiece(b"")
            return
        is_slow = self._effort > self._least_effort
        cut = self._head_length(len(first.frames)) if is_slow or not chunk.pause_before else 0
        began = time.monotonic()
        head = self._sound(first, first.frames[:cut])
        head_took_s, left = time.monotonic() - began, len(first.frames) - cut
        # Of a head that begins late, too little may be left to last.
        if self._splicer.audible(head).start >= len(head) // 4:
            sounds = chain(
                [np.append(head, self._sound(first, first.frames[cut:]))], map(self._sound, phrases)
            )
            yield AudioPiece(self._splicer.join(sounds, chunk.pause_before))
            return
        pause = to_int16(self._splicer.silence(chunk.pause_before))
        yield AudioPiece(
            pause + to_int16(self._splicer.faded_in(head[self._splicer.audible(head).start :])),
            last=False,
            rest_s=len(head) / self.rate * left / cut,
            rest_takes_s=head_took_s * (left + 2 * REACH) / (cut + REACH),
        )
        began = time.monotonic()
        rest = self._sound(first, first.frames[cut:])
        self._effort = max(self._least_effort, MARGIN * (time.monotonic() - began) * self.rate / len(rest))
        rest = self._splicer.faded_out(rest[: self._splicer.audible(rest).stop or 1])
        yield AudioPiece(to_int16(rest) + self._splicer.join(map(self._sound, phrases), SENTENCE_GAP_S))

    def _head_length(self, frames: int) -> int:
        head = max(LEAST_HEAD_FRAMES, math.ceil((frames + REACH) * self._effort / (1 + self._effort)))
        return head if head + LEAST_HEAD_FRAMES <= frames else 0

    def _sound(self, phrase: Phrase, frames: range | None = None) -> Samples:
        frames = phrase.frames if frames is None else frames
        return phrase.sound(frames) * self._gain if frames else self._splicer.silence(0)
