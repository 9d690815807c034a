"""A sentence's meaning as a vector."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession
from tokenizers import Tokenizer

from harken.config.errors import HarkenError
from harken.daemon.models.manifest import sha256
from harken.daemon.models.onnx import open_session
from harken.daemon.models.optimised import network_in, optimised

Vectors = NDArray[np.float32]

MOST_TOKENS = 64
RECENT = 8
"""Sentences whose results are kept, since the steps of understanding ask about the same one again."""


def _identity(model: Path) -> str:
    """Its content, and not its path or date: an image brings what was learnt elsewhere."""
    status = model.stat()
    return _digest(model, (status.st_ino, status.st_size, status.st_ctime_ns))


@lru_cache(maxsize=1)
def _digest(model: Path, stamp: object) -> str:
    """The file is read again only if its stamp has changed."""
    return sha256(model)


@lru_cache(maxsize=1)
def _load(model: Path, identity: str) -> tuple[Any, InferenceSession]:
    """The embedders of one process share the model, for as long as its file is the same."""
    tokenizer = Tokenizer.from_file(str(model.with_name("tokenizer.json"))).compile()
    mapped = optimised(model.parent)  # Half of it is a table of words, most of which are never heard.
    # One sentence is too little work to share between threads.
    session = open_session(mapped or model, threads=1, optimised=bool(mapped))
    if _identity(model) != identity:  # Under the wrong identity, everything would be learnt again.
        raise HarkenError(f"{model} was replaced while it was being loaded.")
    return tokenizer, session


class Embedder:
    def __init__(self, folder: Path) -> None:
        model = network_in(folder)
        self.identity = _identity(model)
        self._tokenizer, self._session = _load(model, self.identity)

    def embed(self, text: str) -> Vectors:
        """A vector of length one."""
        return _embed(self._tokenizer, self._session, text)


@lru_cache(maxsize=RECENT)
def _embed(tokenizer: Any, session: InferenceSession, text: str) -> Vectors:
    ids = np.array([tokenizer.encode(text, padding=None).ids[:MOST_TOKENS]], dtype=np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    states = session.run(None, {each.name: inputs[each.name] for each in session.get_inputs()})[0]
    vector: Vectors = states[0].mean(axis=0)
    return vector / np.linalg.norm(vector)
