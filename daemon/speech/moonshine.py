"""Moonshine, which reads the whole utterance each time that it is asked.

Its two networks run on onnxruntime directly. The makers' wrapper takes twice as long, since it repeats the
voice activity detection and copies the audio through Python lists.
"""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from harken.daemon.speech.activity import RATE
from harken.daemon.speech.onnx import open_session

START, END = 1, 2
SHORTEST = RATE // 10
"""The encoder's convolutions fail on less."""
TOKENS_A_SECOND = 7
"""Nobody speaks faster, so more means that the decoder is repeating itself."""


class Moonshine:
    def __init__(self, model: Path, threads: int) -> None:
        self._encoder = open_session(model / "encoder_model.ort", threads)
        self._decoder = open_session(model / "decoder_model_merged.ort", threads)
        self._pieces = list(_read_pieces(model / "tokenizer.bin"))
        self._empty_cache = {
            port.name: np.zeros((0, port.shape[1], 1, port.shape[3]), np.float32)
            for port in self._decoder.get_inputs()
            if port.name.startswith("past_key_values")
        }
        self._pcm = bytearray()

    def begin(self, phrases: Sequence[str] = ()) -> None:
        self._pcm = bytearray()

    def feed(self, pcm: bytes) -> str:
        self._pcm += pcm
        return ""

    def transcript(self) -> str:
        audio = (np.frombuffer(self._pcm, np.int16)[None] / 32_768).astype(np.float32)
        if audio.size < SHORTEST:
            return ""
        text = b"".join(self._pieces[token] for token in self._decode(audio)).decode(errors="ignore")
        return text.replace("▁", " ").strip()

    def _decode(self, audio: NDArray[np.float32]) -> Iterator[int]:
        mask = np.ones(audio.shape, np.int64)
        [encoded] = self._encoder.run(None, {"input_values": audio, "attention_mask": mask})
        inputs = {"encoder_hidden_states": encoded, "encoder_attention_mask": mask, **self._empty_cache}
        token = START
        for step in range(audio.size * TOKENS_A_SECOND // RATE + 4):
            inputs |= {"input_ids": np.array([[token]]), "use_cache_branch": np.array([step > 0])}
            logits, *cache = self._decoder.run(None, inputs)
            token = int(logits[0, -1].argmax())
            if token == END:
                return
            yield token
            # The encoder's half of the cache is computed only by the first step.
            fresh = zip(self._empty_cache, cache, strict=True)
            inputs |= {name: value for name, value in fresh if step == 0 or ".decoder." in name}


def _read_pieces(file: Path) -> Iterator[bytes]:
    """Each piece follows its length: one byte, or two if the first has its top bit set."""
    stream = io.BytesIO(file.read_bytes())
    while head := stream.read(1):
        yield stream.read(head[0] if head[0] < 128 else head[0] - 128 + 128 * stream.read(1)[0])
