"""A cross-encoder: a small BERT that reads a question with a sentence, and scores it as an answer."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from harken.daemon.models.derived import prepare_ranker
from harken.daemon.models.onnx import open_session

MOST_ASKED, MOST_READ = 32, 72  # Tokens.


class Ranker:
    def __init__(self, folder: Path, threads: int = 1) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._network = open_session(prepare_ranker(folder) / "ranker.onnx", threads)

    def scores(self, question: str, sentences: Sequence[str]) -> list[float]:
        """Log-odds, from about -11 to 11."""
        asked = self._tokens(question, MOST_ASKED)
        return [self._score(asked, self._tokens(sentence, MOST_READ)[1:]) for sentence in sentences]

    def _score(self, asked: list[int], read: list[int]) -> float:
        places = np.arange(len(asked) + len(read))
        inputs = {"word": asked + read, "position": places, "token_type": places >= len(asked)}
        [score] = self._network.run(None, {name: np.array([row], np.int64) for name, row in inputs.items()})
        return float(score.item())

    def _tokens(self, text: str, most: int) -> list[int]:
        *tokens, separator = self._tokenizer.encode(text, padding=None).ids
        return [*tokens[:most], separator]
