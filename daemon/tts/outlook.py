"""Whether a reply can begin to play without stalling in mid-sentence, which a slow computer makes likely."""

from dataclasses import dataclass

NEXT_CHUNK_LAGS = 1.8
"""The next chunk is longer than the first, and so is the wait for its first sound."""
NEXT_WORDS_LAGS = 3
"""What the language model adds to that wait, if it has yet to write the chunk."""


@dataclass(frozen=True)
class Outlook:
    """How soon the voice expects to have more sound."""

    lag_s: float = 0
    """How long the first sound of a reply took lately, which measures the computer's pace."""
    rest_s: float = 0
    rest_takes_s: float = 0

    def is_covered_by(self, ready_s: float, *, ends_sentence: bool, has_next_words: bool) -> bool:
        """Whether this much sound lasts until the chunk's rest is made, and that until the next chunk."""
        lags = 0 if ends_sentence else NEXT_CHUNK_LAGS + NEXT_WORDS_LAGS * (not has_next_words)
        return ready_s - self.rest_takes_s >= max(0, lags * self.lag_s - self.rest_s)
