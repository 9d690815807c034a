"""The model's KV cache, and the tokens that it holds."""

from collections.abc import Callable, Collection, Generator, Sequence

from harken.daemon.llm.native import BATCH_TOKENS, Native
from harken.daemon.runtime import kept


class Cache:
    """Tracks which tokens the KV cache holds, so that a prompt's known start is not evaluated again."""

    def __init__(self, native: Native) -> None:
        self._native = native
        self.tokens: list[int] = []
        self._scored: frozenset[int] = frozenset()

    def read(
        self, tokens: Sequence[int], cancelled: Callable[[], bool], scored: Collection[int] = ()
    ) -> Generator[str, None, bool]:
        """Makes the cache hold `tokens`, evaluating only what follows the start that it already has.

        The `scored` positions lie within the last batch. Yields "" between batches, and returns False if it
        was cancelled.
        """
        self._scored = frozenset()
        # Logits come only from evaluating a token, so some may have to be read again.
        self._rewind(_common_length(self.tokens, tokens[: min(scored, default=len(tokens))]))
        self._native.make_room(len(tokens))
        for stop in reversed(range(len(tokens), len(self.tokens), -BATCH_TOKENS)):
            batch = tokens[len(self.tokens) : stop]
            if cancelled() or not self._native.evaluate(len(self.tokens), batch, cancelled, scored):
                self._native.forget(len(self.tokens))
                return False
            self.tokens += batch
            if stop < len(tokens):
                yield ""
        self._scored = frozenset(scored)
        return True

    def begin_with(self, name: str, tokens: Sequence[int], cancelled: Callable[[], bool]) -> None:
        """Like `read`, for an opening that never changes and holds nothing private. It is kept on disk."""
        if not self.unread(tokens):
            return
        file, key = f"prompts/{self._native.name}.{name}", f"{self._native.identity}{list(tokens)}"
        if snapshot := kept.load(file, key):
            self._native.make_room(len(tokens))
            self._native.forget(0)
            self._scored, self.tokens = frozenset(), list(tokens) if self._native.restore(snapshot) else []
            self._native.forget(len(self.tokens))
        if self.unread(tokens):
            for _ in self.read(tokens, cancelled):
                pass
            if self.tokens == list(tokens):
                kept.save(file, key, self._native.snapshot())

    def has_scores(self, tokens: Sequence[int], positions: Collection[int]) -> bool:
        """Whether the last `read` began with `tokens`, and left the logits of these positions."""
        return self._scored.issuperset(positions) and not self.unread(tokens)

    def unread(self, tokens: Sequence[int]) -> int:
        return len(tokens) - _common_length(self.tokens, tokens)

    def _rewind(self, length: int) -> None:
        if length < len(self.tokens) and not self._native.forget(length):
            length = 0
            self._native.forget(0)
        del self.tokens[length:]


def _common_length(first: Sequence[int], second: Sequence[int]) -> int:
    differences = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
