"""The language model: streams replies, and evaluates nothing that is already in its cache.

It has no threads of its own. Each generator does its work as it is iterated, and can be dropped at any point.
"""

import codecs
import copy
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from harken.daemon.agent.cache import Cache
from harken.daemon.agent.chat import ChatMessage, TooLong
from harken.daemon.agent.native import Native
from harken.daemon.agent.sampler import FreeSampler, GrammarSampler
from harken.daemon.agent.template import ChatTemplate

CROWDED = 0.6
"""History past this share of the context leaves too little for a request, its tools and its reply."""
ROOMY = 0.3
"""It is then cut to this share. Every cut spoils the cache, so cuts are few and large."""
LONGEST_TOKEN = 32  # Characters. Text that could not fit even at this rate is not worth tokenizing.

Tokenize = Callable[[Sequence[ChatMessage]], list[int]]


def _never() -> bool:
    return False


class LanguageModel:
    def __init__(self, path: Path, threads: int, context_tokens: int, gpu_layers: int = 0) -> None:
        self._native = Native(path, threads, context_tokens, gpu_layers)
        self._template = ChatTemplate(self._native.chat_template, self._native.vocabulary)
        self._cache = Cache(self._native)
        self.context_tokens = self._native.context_tokens
        self.can_rewind = self._native.can_rewind
        """If not, a discarded guess costs reading the whole conversation again."""

    def fork(self) -> "LanguageModel":
        """A second sequence on the same weights. Its cache evicts nothing, and is freed with it."""
        other = copy.copy(self)
        other._native = self._native.fork()
        other._cache = Cache(other._native)
        return other

    def surplus(self, messages: Sequence[ChatMessage]) -> int:
        """How many messages `prime` drops: the oldest, after the instructions. Mostly none."""
        if _within(CROWDED * self.context_tokens, self._template.opening, messages):
            return 0
        fit = partial(_within, ROOMY * self.context_tokens, self._template.opening)
        return _first_cut(messages, [*_turns(messages), len(_history(messages))], fit)

    def prime(self, messages: Sequence[ChatMessage], cancelled: Callable[[], bool] = _never) -> Iterator[str]:
        """Reads the history while nobody waits, so that a request pays only for its own words.

        It yields "" as a sign of life.
        """
        tokens = self._template.opening(_without_oldest(messages, self.surplus(messages)))
        # The last token may join the request's first word, and some models could not take it back.
        tokens = tokens if self.can_rewind else tokens[:-1]
        yield from self._cache.read(tokens[: self.context_tokens], cancelled, logits=False)

    def reply(
        self,
        messages: Sequence[ChatMessage],
        max_tokens: int,
        cancelled: Callable[[], bool] = _never,
        *,
        grammar: str = "",
        resumable: bool = False,
    ) -> Iterator[str]:
        """Streams the reply in whole characters, with "" as a sign of life while there is nothing to say.

        `cancelled` is asked about a thousand times a batch, so it must be cheap. `grammar` is GBNF.
        A `resumable` reply only yields "" while it is cancelled, and goes on when it no longer is.
        """
        vocabulary, cache = self._native.vocabulary, self._cache
        tokens = self._prompt(messages, room=self.context_tokens - min(max_tokens, self.context_tokens // 8))
        end = min(len(tokens) + max_tokens, self.context_tokens)
        sampler = GrammarSampler(vocabulary, grammar) if grammar else FreeSampler(vocabulary)
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        while len(tokens) < end:
            while not (yield from cache.read(tokens, cancelled, logits=True)):
                if not resumable:
                    return
                yield ""
            if not (chosen := sampler.choose(self._native.logits())[: end - len(tokens)]):
                return
            tokens = [*tokens, *chosen]
            yield decoder.decode(b"".join(map(vocabulary.piece, chosen)))

    def _prompt(self, messages: Sequence[ChatMessage], room: int) -> list[int]:
        """Leaves out old turns only if it must: the request then waits while the rest is read again."""
        fit = partial(_within, room, self._template.prompt)
        if tokens := fit(messages):
            return tokens
        if tokens := fit(_without_oldest(messages, _first_cut(messages, _turns(messages), fit))):
            return tokens
        raise TooLong("That is too long for the language model. Raise conversation.context_tokens.")


def _within(room: float, tokenize: Tokenize, messages: Sequence[ChatMessage]) -> list[int]:
    """The tokens of `messages`, or none if they do not fit."""
    if sum(len(message.text) for message in messages) > LONGEST_TOKEN * room:
        return []
    tokens = tokenize(messages)
    return tokens if len(tokens) <= room else []


def _history(messages: Sequence[ChatMessage]) -> list[ChatMessage]:
    return [message for message in messages if message.role != "system"]


def _turns(messages: Sequence[ChatMessage]) -> list[int]:
    """Where in the history each turn begins."""
    return [index for index, message in enumerate(_history(messages)) if message.role == "user"] or [0]


def _first_cut(messages: Sequence[ChatMessage], cuts: list[int], fit: Tokenize) -> int:
    """The earliest of `cuts` from which the history fits, else the last."""
    return cuts[bisect_left(cuts[:-1], True, key=lambda cut: bool(fit(_without_oldest(messages, cut))))]


def _without_oldest(messages: Sequence[ChatMessage], count: int) -> list[ChatMessage]:
    return [message for message in messages if message.role == "system"] + _history(messages)[count:]
