"""A beam search over a decoder's tokens, which leans towards the expected words as it goes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from harken.daemon.speech.recognizer import Reading
from harken.daemon.speech.vocabulary import Expectation
from harken.daemon.speech.words import Words, in_digits, words_of

WIDTH = 4
MARGIN = 4.5
"""In nats. A path this far behind is dropped, so clear speech has one path and costs no more than greed."""
BRANCHES = 12
UNHEARD = -9
"""No bonus saves a token whose logit is this far below the best."""
LATE_GAIN = 1
"""What an unfinished path may still gain from its bonus."""


class Decoder(Protocol):
    start: int
    end: int

    def step(self, parents: Sequence[int], tokens: Sequence[int]) -> NDArray[np.float32]:
        """Each token goes on from a row of the step before. Gives a row of logits for each."""

    def piece(self, token: int) -> bytes: ...


@dataclass(frozen=True)
class Path:
    utf8: bytes
    token: int
    parent: int = 0
    fit: float = 0
    bonus: float = 0

    @property
    def score(self) -> float:
        return self.fit + self.bonus

    @property
    def text(self) -> str:
        return self.utf8.decode(errors="ignore").strip()


def search(decoder: Decoder, expectation: Expectation, most_tokens: int) -> list[Reading]:
    """The best readings, with the best first."""
    paths = [Path(b"", decoder.start)]
    ended: dict[object, Path] = {}
    for _ in range(most_tokens):
        logits = decoder.step([path.parent for path in paths], [path.token for path in paths])
        going: dict[object, Path] = {}
        for row, path in enumerate(paths):
            for token, fit in _likeliest(logits[row]):
                over = token == decoder.end
                utf8 = path.utf8 if over else path.utf8 + decoder.piece(token)
                words, in_a_word = _words(utf8, over)
                bonus = expectation.bonus(words, ended=over, in_a_word=in_a_word)
                longer = Path(utf8, token, row, path.fit + fit, bonus)
                _merge(ended if over else going, (in_digits(words), in_a_word), longer)
        best_ended = max((path.score for path in ended.values()), default=-np.inf)
        paths = _best(going)
        paths = [each for each in paths if each.score > max(paths[0].score - MARGIN, best_ended - LATE_GAIN)]
        if not paths:
            break
    return [Reading(path.text, path.fit) for path in _best(ended) or paths]


def _likeliest(logits: NDArray[np.float32]) -> Iterator[tuple[int, float]]:
    tokens = np.flatnonzero(logits > logits.max() + UNHEARD)
    fits = logits[tokens] - np.logaddexp.reduce(logits[tokens])
    for index in np.argsort(-fits)[:BRANCHES]:
        yield int(tokens[index]), float(fits[index])


def _words(utf8: bytes, over: bool) -> tuple[Words, bool]:
    text = utf8.decode(errors="ignore")
    return words_of(text), not over and text[-1:].isalnum()


def _merge(paths: dict[object, Path], key: object, path: Path) -> None:
    """Paths that differ only in case or punctuation are one, and must not fill the beam."""
    if twin := paths.get(key):
        path = replace(max(path, twin, key=attrgetter("fit")), fit=float(np.logaddexp(path.fit, twin.fit)))
    paths[key] = path


def _best(paths: dict[object, Path]) -> list[Path]:
    return sorted(paths.values(), key=attrgetter("score"), reverse=True)[:WIDTH]
