"""A sentence's meaning as a vector."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from harken.daemon.speech.onnx import open_session

Vectors = NDArray[np.float32]

MOST_TOKENS = 64


class Embedder:
    def __init__(self, folder: Path) -> None:
        model = min(folder.glob("*.onnx"))
        self.identity = f"{model} {model.stat().st_size} {model.stat().st_mtime_ns}"
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        # One sentence is too little work to share among threads.
        self._session = open_session(model, threads=1)
        self._inputs = [each.name for each in self._session.get_inputs()]

    def embed(self, text: str) -> Vectors:
        """A vector of length one."""
        ids = np.array([self._tokenizer.encode(text, padding=None).ids[:MOST_TOKENS]], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: inputs[name] for name in self._inputs})[0]
        vector: Vectors = states[0].mean(axis=0)
        return vector / np.linalg.norm(vector)
