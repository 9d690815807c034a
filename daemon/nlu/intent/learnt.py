"""What is learnt from example sentences, and its cache on disk."""

import hashlib
import logging
import os
import pickle
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np

from harken.daemon.nlu.intent import classifier
from harken.daemon.nlu.intent.embedding import Embedder, Vectors
from harken.daemon.nlu.slots.frames import Frame

log = logging.getLogger(__name__)

Sentences = Mapping[str, list[str]]
Embed = Callable[[Sequence[str]], Vectors]
"""Gives a row for each sentence."""

CACHES_KEPT = 10
NICENESS = 3
"""Of the threads that embed. They take every core, and a conversation may be going on."""
SPARE = ".spare"
"""Each is kept twice, since Harken understands nothing while it learns, which on a board takes minutes."""


@dataclass(frozen=True)
class Learnt:
    """All that is learnt from the examples, as it is kept on disk."""

    sentences: Sentences
    """By label: a tool's name, or a topic's with a space before it."""
    frames: Mapping[str, Frame]
    """By tool."""
    vectors: Vectors
    """One for each sentence, in order."""
    model: classifier.Classifier

    def save(self, file: Path) -> None:
        text = pickle.dumps([self.sentences, self.frames, self.model.words])
        with NamedTemporaryFile(dir=file.parent, suffix=".part", delete=False) as stream:
            try:
                vectors = self.vectors.astype(np.float16)
                np.savez(
                    stream, text=np.frombuffer(text, np.uint8), vectors=vectors, weights=self.model.weights
                )
                stream.flush()
                os.fchmod(stream.fileno(), 0o644)
                Path(stream.name).replace(file)
            finally:
                Path(stream.name).unlink(missing_ok=True)

    @staticmethod
    def load(file: Path) -> "Learnt | None":
        """None if the file is missing or damaged, which its checksums show."""
        try:
            with file.open("rb") as stream, np.load(stream) as arrays:
                sentences, frames, words = pickle.loads(arrays["text"].tobytes())
                model = classifier.Classifier(words, arrays["weights"])
                return Learnt(sentences, frames, arrays["vectors"].astype(np.float32), model)
        except Exception:  # zipfile, numpy and pickle raise a dozen kinds between them.
            return None


def flat(sentences: Sentences) -> list[str]:
    return [sentence for own in sentences.values() for sentence in own]


def cached(cache: Path, embedder: Embedder, key: str, learn: Callable[[Embed], Learnt]) -> Learnt:
    """What was learnt under this key, or else what `learn` gives. The key holds all that it depends on."""
    family = _digest(embedder.identity)
    file = cache / f"{family}-{_digest(key)}.npz"
    if kept := Learnt.load(file):
        return kept
    older = filter(None, map(Learnt.load, sorted(cache.glob(f"{family}-*.npz"), key=_age)))
    learnt = Learnt.load(file.with_suffix(SPARE)) or learn(_recalling(embedder, next(older, None)))
    _keep(learnt, file)
    return learnt


def _recalling(embedder: Embedder, earlier: Learnt | None) -> Embed:
    """Embedding is most of the work, and few sentences change from one time to the next."""
    known = dict(zip(flat(earlier.sentences), earlier.vectors, strict=True)) if earlier else {}

    def embed(sentences: Sequence[str]) -> Vectors:
        new = [each for each in dict.fromkeys(sentences) if each not in known]
        # Not in batches: the model rounds a batch as a whole, so a sentence would depend on its company.
        with ThreadPoolExecutor(len(os.sched_getaffinity(0)), "embedder", os.nice, (NICENESS,)) as pool:
            for sentence, vector in zip(new, pool.map(embedder.embed, new), strict=True):
                # Rounded as the cache rounds, so that its history changes nothing.
                known[sentence] = vector.astype(np.float16).astype(np.float32)
        return np.array([known[each] for each in sentences])

    return embed


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _age(file: Path) -> float:
    try:
        return -file.stat().st_mtime
    except FileNotFoundError:  # Another process has just pruned it.
        return 0


def _keep(learnt: Learnt, file: Path) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        learnt.save(file)
        learnt.save(file.with_suffix(SPARE))
        for stale in sorted(file.parent.glob("*.npz"), key=_age)[CACHES_KEPT:]:
            stale.unlink(missing_ok=True)
            stale.with_suffix(SPARE).unlink(missing_ok=True)
    except OSError as error:
        log.warning(
            "Cannot write to %s (%s), so the next start will be slow too", file.parent, error.strerror
        )
