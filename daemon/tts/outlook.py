"""Whether a sentence can begin to play without stalling midway, which a slow computer makes likely."""

from collections.abc import Sequence
from dataclasses import dataclass

CHARACTERS_A_SECOND = 17
# The voice's time for a chunk, counted in lags: a fixed part, and a part for each character.
FIRST_SOUND, WHOLE_SOUND = (0.9, 0.04), (1.1, 0.08)
UNWRITTEN_LAGS = 5
"""For the language model to write the next chunk, and the voice to begin it."""
SLOW_LAG_S = 0.17
"""From here on, the model and the voice together may not keep up with speech."""


@dataclass(frozen=True)
class Outlook:
    """How soon the voice expects to have more sound."""

    lag_s: float = 0
    """How long the first sound of a reply took lately, which measures the computer's pace."""
    rest_s: float = 0
    rest_takes_s: float = 0

    def keeps_ahead(self, ready_s: float, to_come: Sequence[str], *, is_written: bool) -> bool:
        """Whether, with this much sound in hand, the chunk's rest and each chunk to come will be in time."""
        lead_s = ready_s - self.rest_takes_s
        if lead_s < 0:
            return False
        lead_s += self.rest_s
        for text in to_come:
            if lead_s < self._takes(FIRST_SOUND, text):
                return False
            lead_s += len(text) / CHARACTERS_A_SECOND - self._takes(WHOLE_SOUND, text)
        return is_written or (self.lag_s < SLOW_LAG_S and lead_s >= UNWRITTEN_LAGS * self.lag_s)

    def _takes(self, cost: tuple[float, float], text: str) -> float:
        return self.lag_s * (cost[0] + cost[1] * len(text))
