"""A trigram model for each of several groups of sentences, which also scores a word's first letters."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from sys import intern

import numpy as np
from numpy.typing import NDArray

from harken.daemon.language import transcripts

EDGE = "|"
"""Stands for a word before a sentence, and for the one after it."""
WEIGHTS = (0.3, 0.35, 0.35)
"""How far the counts are believed that have no word before them, one, and two."""


@dataclass(frozen=True)
class Ngrams:
    """Trigrams in one sorted array, so that all the words with a given start are a slice of it."""

    size: int
    keys: list[str]
    groups: NDArray[np.intp]
    probabilities: NDArray[np.float64]

    @classmethod
    def count(cls, groups: Sequence[Iterable[str]]) -> "Ngrams":
        rows = sorted((key, i, value) for i, group in enumerate(groups) for key, value in _estimate(group))
        keys, indices, values = zip(*rows, strict=True) if rows else ((), (), ())
        return cls(
            len(groups), [*map(intern, keys)], np.array(indices, np.intp), np.array(values, np.float64)
        )

    def chances(self, before: transcripts.Words, start: str) -> NDArray[np.float64]:
        """For each group, the probability that the next word begins with `start`. A space ends a word."""
        total = np.zeros(self.size)
        for context in _contexts(before[-2:]):
            low = bisect_left(self.keys, prefix := context + start)
            if low == (high := bisect_left(self.keys, prefix + "\U0010ffff", low)):
                break  # A word that follows no context follows no longer one.
            total += np.bincount(self.groups[low:high], self.probabilities[low:high], self.size)
        return total


@lru_cache(maxsize=64)
def _contexts(before: transcripts.Words) -> tuple[str, str, str]:
    second, first = (
        transcripts.ANY_NUMBER if transcripts.is_number(word) else word for word in (EDGE, EDGE, *before)[-2:]
    )
    return "0", f"1{first} ", f"2{second} {first} "


def _estimate(sentences: Iterable[str]) -> Iterator[tuple[str, float]]:
    trigrams: Counter[transcripts.Words] = Counter()
    for sentence in sentences:
        words = (EDGE, EDGE, *transcripts.words_of(sentence), EDGE)
        trigrams.update(zip(words, words[1:], words[2:], strict=False))
    following: dict[str, Counter[str]] = defaultdict(Counter)
    for trigram, count in trigrams.items():
        for context in _contexts(trigram[:2]):
            following[context][trigram[2]] += count
    for context, counts in following.items():
        # The root evens things out: how often a word is in the examples says little of how often it is said.
        total = sum(count**0.5 for count in counts.values())
        for word, count in counts.items():
            yield f"{context}{word} ", WEIGHTS[int(context[0])] * count**0.5 / total
