"""Logistic regression over a sentence's embedding and its words."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from harken.daemon.nlu.intent.embedding import Vectors

WORD_WEIGHT = 0.25
"""A word's weight beside the embedding. The embedding knows synonyms, but barely tells "on" from "off"."""
DECAY = 1e-5
STEPS = 80
RATE = 0.5
BLOCK = 256
"""Sentences that are multiplied together. Neighbours share their few words, so the rest can be left out."""
FEWEST = 60
"""A label with fewer sentences counts as if it had this many, so that a tool with two examples is heard."""
FEW_LABELS, RIVALS, SAMPLED = 200, 64, 64
"""With more labels, a block meets only its rivals and a sample of the rest, so the work is not squared."""
REVIEWS = (1, 3, 7, 15, 30)
"""The steps at which a block meets every label, and its rivals are chosen."""


@dataclass(frozen=True)
class Classifier:
    words: dict[str, int]
    """Each word's row, which several may share."""
    weights: Vectors
    """A row for each dimension of the embedding and then each word, and a column for each label."""

    def scores(self, vector: Vectors, words: Set[str]) -> Vectors:
        rows = sorted(len(vector) + self.words[word] for word in words if word in self.words)
        scores: Vectors = vector @ self.weights[: len(vector)] + WORD_WEIGHT * self.weights[rows].sum(axis=0)
        return scores


def softmax(scores: Vectors) -> Vectors:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Vectors = odds / odds.sum(axis=-1, keepdims=True)
    return shares


def train(vectors: Vectors, words: Sequence[Set[str]], labels: Sequence[int], label_count: int) -> Classifier:
    """Full-batch Adam from zero, so the same sentences always give the same weights."""
    sizes = Counter(labels)
    importance = np.array([max(sizes[label], FEWEST) ** 0.5 / sizes[label] for label in labels], np.float32)
    importance /= importance.sum()
    index = _index(words, [sizes[label] < 20 for label in labels])
    size = vectors.shape[1]
    copies = np.append(np.ones(size), np.bincount(list(index.values()))).astype(np.float32)[:, None]
    blocks = [
        _Block(vectors[rows], words[rows], index, labels[rows], importance[rows])
        for rows in (slice(start, start + BLOCK) for start in range(0, len(vectors), BLOCK))
    ]
    # A row for each label while learning, since whole rows are quick to pick out.
    weights = np.zeros((label_count, len(copies)), np.float32)
    mean, spread = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, STEPS + 1):
        gradient, summed = DECAY * weights, weights * copies.T
        for block in blocks:
            block.add_gradient(summed, gradient, step)
        mean += 0.1 * (gradient - mean)
        spread += 0.01 * (gradient**2 - spread)
        rate = RATE * (1 - step / (STEPS + 1)) / (1 - 0.9**step)
        weights -= rate * mean / (np.sqrt(spread / (1 - 0.99**step)) + 1e-6)
    return Classifier(index, np.ascontiguousarray(weights.T))


def _index(words: Sequence[Set[str]], is_rare: Sequence[bool]) -> dict[str, int]:
    """Numbers the words worth learning. Those that always come together learn alike, and share a number."""
    places: dict[str, list[int]] = defaultdict(list)
    for row, own in enumerate(words):
        for word in own:
            places[word].append(row)
    numbers: dict[tuple[int, ...], int] = {}
    return {
        word: numbers.setdefault(tuple(rows), len(numbers))
        for word, rows in sorted(places.items())
        if len(rows) > 1 or is_rare[rows[0]]
    }


class _Block:
    """Some neighbouring sentences, with only the words that they use and the labels that they are like."""

    def __init__(
        self,
        vectors: Vectors,
        words: Sequence[Set[str]],
        index: Mapping[str, int],
        labels: Sequence[int],
        importance: Vectors,
    ) -> None:
        self._size = size = vectors.shape[1]
        numbers = [[index[word] for word in own if word in index] for own in words]
        used = sorted({number for own in numbers for number in own})
        place = {number: size + column for column, number in enumerate(used)}
        self._inputs = np.pad(vectors, ((0, 0), (0, len(used))))
        for row, own in enumerate(numbers):
            self._inputs[row, [place[number] for number in own]] = WORD_WEIGHT
        self._words = size + np.array(used, np.intp)
        self._labels, self._importance = np.array(labels), importance[:, None]
        self._rivals = np.unique(self._labels)

    def add_gradient(self, weights: Vectors, gradient: Vectors, step: int) -> None:
        size, (labels, bonus) = self._size, self._scored(len(weights), step)
        words = np.ix_(labels, self._words)
        errors = softmax(self._inputs @ np.hstack([weights[labels, :size], weights[words]]).T + bonus)
        errors[np.arange(len(errors)), np.searchsorted(labels, self._labels)] -= 1
        errors *= self._importance
        if step in REVIEWS:
            self._rivals = np.union1d(np.argsort(-errors.clip(0).sum(axis=0))[:RIVALS], self._labels)
        change = errors.T @ self._inputs
        gradient[labels, :size] += change[:, :size]
        gradient[words] += change[:, size:]

    def _scored(self, count: int, step: int) -> tuple[NDArray[np.intp], Vectors]:
        """The rivals and a sample of the rest, whose scores get a bonus for those that they stand for."""
        stride = 1 if count <= FEW_LABELS or step in REVIEWS else count // SAMPLED
        labels = np.union1d(self._rivals, np.arange((step + self._labels[0]) % stride, count, stride))
        return labels, np.where(np.isin(labels, self._rivals), 0, np.log(stride)).astype(np.float32)
