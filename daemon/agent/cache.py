"""The model's KV cache, and the tokens that it holds."""

from collections.abc import Callable, Generator, Sequence

from harken.daemon.agent.native import BATCH_TOKENS, Native


class Cache:
    def __init__(self, native: Native) -> None:
        self._native = native
        self.tokens: list[int] = []

    def read(
        self, tokens: Sequence[int], cancelled: Callable[[], bool], *, logits: bool
    ) -> Generator[str, None, bool]:
        """Makes the cache hold `tokens`, evaluating only what follows the start that it already has.

        Yields "" between batches. Returns False if it was cancelled.
        """
        # Logits come only from evaluating a token, so the last one may have to be read again.
        self._rewind(_common_length(self.tokens, tokens[:-1] if logits else tokens))
        starts = range(len(self.tokens), len(tokens), BATCH_TOKENS)
        for start in starts:
            batch, last = tokens[start : start + BATCH_TOKENS], start == starts[-1]
            if not self.extend(batch, cancelled, logits=logits and last):
                return False
            if not last:
                yield ""
        return True

    def extend(self, batch: Sequence[int], cancelled: Callable[[], bool], *, logits: bool) -> bool:
        """Appends one batch, whole or not at all."""
        if cancelled():
            return False
        if not self._native.evaluate(len(self.tokens), batch, cancelled, logits=logits):
            self._native.forget(len(self.tokens))
            return False
        self.tokens += batch
        return True

    def _rewind(self, length: int) -> None:
        if length < len(self.tokens) and not self._native.forget(length):
            length = 0
            self._native.forget(0)
        del self.tokens[length:]


def _common_length(first: Sequence[int], second: Sequence[int]) -> int:
    differences = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
