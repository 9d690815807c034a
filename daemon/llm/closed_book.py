"""Closed-book answering: an answer from the model's own weights, with the probability that it gives it."""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from harken.daemon.knowledge.claims import Claim
from harken.daemon.knowledge.excerpts import key_words
from harken.daemon.language import endpoint, quiz
from harken.daemon.llm.cache import Cache
from harken.daemon.llm.native import Native

MOST_TOKENS = 14
"""Of a short answer. A sentence may have twice as many."""
MOST_ASKED = 300  # Characters.
HOPELESS = 0.002
"""An answer that has become this improbable is not worth finishing."""


class ClosedBook:
    """Asks questions of fact on a sequence of its own, whose cache always holds the examples.

    The last answer is kept, so a question that was answered while it was being spoken costs nothing more.
    """

    def __init__(self, native: Native, *, in_sentences: bool = False) -> None:
        self._native = native
        self._cache = Cache(native)
        self._in_sentences = in_sentences
        vocabulary = native.vocabulary
        examples = quiz.SENTENCE_EXAMPLES if in_sentences else quiz.EXAMPLES
        self._examples = [vocabulary.bos] * vocabulary.wants_bos + vocabulary.tokenize(examples)
        self._asked, self._end_odds = "", 0.0
        self._claim: Claim | None = None

    def prime(self, cancelled: Callable[[], bool]) -> None:
        self._cache.begin_with("sentences" if self._in_sentences else "answers", self._examples, cancelled)

    def preview(self, question: str, cancelled: Callable[[], bool]) -> None:
        """Reads a question that may not be over, and answers it only if it sounds whole.

        Its last word is often cut short, so the others are read first, and are kept if the rest is dropped.
        """
        if len(question) > MOST_ASKED:
            return
        self.prime(cancelled)
        settled = self._tokens(quiz.as_asked(question).rpartition(" ")[0])
        if self._cache.unread(settled):
            self._read(settled, cancelled)
        if self._take_up(question, cancelled) and self._end_odds >= endpoint.WHOLE_ODDS:
            self.answer(question, cancelled)

    def answer(
        self, question: str, cancelled: Callable[[], bool], weigh: Callable[[float], None] | None = None
    ) -> Claim | None:
        """None if it was cancelled.

        `weigh` is given the odds that the question ends where it does, once that has been read.
        """
        if len(question) > MOST_ASKED:
            return Claim()
        if not (tokens := self._take_up(question, cancelled)):
            return None
        if weigh:
            weigh(self._end_odds)
        self._claim = self._claim or self._write(question, tokens, cancelled)
        return self._claim

    def _take_up(self, question: str, cancelled: Callable[[], bool]) -> list[int]:
        """Reads the question unless it has. Gives the whole prompt, or nothing if it was cancelled."""
        asked = quiz.as_asked(question)
        tokens = self._tokens(asked + quiz.AFTER_QUESTION)
        self._native.threads.try_all()
        if asked == self._asked and (self._claim or self._cache.has_scores(tokens, [len(tokens) - 1])):
            return tokens
        self._asked, self._claim = "", None
        last_word = len(self._tokens(asked)) - 1
        self.prime(cancelled)
        if not self._read(tokens, cancelled, last_word, len(tokens) - 1):
            return []
        self._asked = asked
        self._end_odds = float(_probabilities(self._native.logits(last_word))[tokens[last_word + 1]])
        return tokens

    def _write(self, question: str, tokens: list[int], cancelled: Callable[[], bool]) -> Claim | None:
        vocabulary = self._native.vocabulary
        pieces: list[bytes] = []
        chosen: list[float] = []
        while len(chosen) < MOST_TOKENS * (1 + self._in_sentences) and math.prod(chosen) > HOPELESS:
            odds = _probabilities(self._native.logits(len(tokens) - 1))
            token = int(odds.argmax())
            if vocabulary.ends_turn(token) or b"\n" in vocabulary.piece(token):
                text = b"".join(pieces).decode(errors="replace").strip()
                counted = of_new_words(question, pieces, chosen) if self._in_sentences else chosen
                return Claim(text, math.prod(counted) if counted else 0, float(odds[token]), len(chosen))
            pieces.append(vocabulary.piece(token))
            chosen.append(float(odds[token]))
            tokens = [*tokens, token]
            if not self._read(tokens, cancelled, len(tokens) - 1):
                return None
        return Claim()

    def _tokens(self, text: str) -> list[int]:
        return [*self._examples, *self._native.vocabulary.tokenize(text, special=False)]

    def _read(self, tokens: list[int], cancelled: Callable[[], bool], *scored: int) -> bool:
        for _ in self._cache.read(tokens, cancelled, scored):
            pass
        return self._cache.has_scores(tokens, scored)


def of_new_words(question: str, pieces: Sequence[bytes], chosen: Sequence[float]) -> list[float]:
    """The probability of each word that the question lacks. The rest is wording, of which there are many."""
    words: list[tuple[str, float]] = []
    for data, probability in zip(pieces, chosen, strict=True):
        piece = data.decode(errors="replace")
        if piece.startswith(" ") or not words:
            words.append((piece, probability))
        elif re.search(r"\w", piece):
            words[-1] = words[-1][0] + piece, words[-1][1] * probability
    return [probability for word, probability in words if key_words(word) - key_words(question)]


def _probabilities(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    odds: NDArray[np.float32] = np.exp(logits - logits.max())
    odds /= odds.sum()
    return odds
