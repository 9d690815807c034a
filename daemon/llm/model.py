"""The language model: streams replies, and evaluates nothing that is already in its cache.

It has no threads of its own. Each generator does its work as it is iterated, and can be dropped at any point.
"""

import codecs
import copy
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile
from operator import not_
from pathlib import Path

import numpy as np

from harken.daemon.language import draft
from harken.daemon.llm.cache import Cache
from harken.daemon.llm.chat import ChatMessage, TooLong
from harken.daemon.llm.closed_book import ClosedBook
from harken.daemon.llm.native import Native
from harken.daemon.llm.sampler import FreeSampler, GrammarSampler
from harken.daemon.llm.template import ChatTemplate

CROWDED = 0.2
"""History may have this share of what the instructions leave. Each token of it slows every later one."""
ROOMY = 0.1
"""It is then cut to this share. Every cut spoils the cache, so cuts are few and large."""
LONGEST_TOKEN = 32  # Characters. Text that could not fit even at this rate is not worth tokenizing.
TURN_TOKENS = 128
"""Room for these is made while nobody waits."""

TILE = 4
"""llama.cpp reads and scores this many tokens at a time. Part of a tile costs more than a whole one."""
DRAFT_TOKENS = 2
"""With the request's last word and the prompt's last token, they fill one tile of scores."""
MOST_ECHOED = 200  # Characters of the request.
MOST_AFTER_REQUEST = 24  # Tokens of the chat template.

Tokenize = Callable[[Sequence[ChatMessage]], list[int]]


def _never() -> bool:
    return False


class LanguageModel:
    """A llama.cpp model with its chat template and its prompt cache."""

    def __init__(
        self, path: Path, threads: int, context_tokens: int, gpu_layers: int = 0, role: str = "llm"
    ) -> None:
        self._native = Native(path, threads, context_tokens, gpu_layers, role)
        self._template = ChatTemplate(self._native.chat_template, self._native.vocabulary)
        self._cache = Cache(self._native)
        self.context_tokens = self._native.context_tokens
        self.gpu_problem = self._native.gpu_problem
        self.can_rewind = self._native.can_rewind
        """If not, a discarded guess costs reading the whole conversation again."""

    def fork(self) -> "LanguageModel":
        """A second sequence on the same weights. Its cache evicts nothing, and is freed with it."""
        other = copy.copy(self)
        other._native = self._native.fork()
        other._cache = Cache(other._native)
        return other

    def closed_book(self, *, in_sentences: bool = False) -> ClosedBook:
        """Another sequence on the same weights, for questions of fact."""
        return ClosedBook(self._native.fork(background=False), in_sentences=in_sentences)

    def surplus(self, messages: Sequence[ChatMessage]) -> int:
        """How many messages `prime` drops: the oldest, after the instructions. Mostly none."""
        fixed = len(self._template.opening(_without_oldest(messages, len(messages))))
        room = max(0, self.context_tokens - fixed)
        if _within(fixed + CROWDED * room, self._template.opening, messages):
            return 0
        fit = partial(_within, fixed + ROOMY * room, self._template.opening)
        return _first_cut(messages, [*_turns(messages), len(_history(messages))], fit)

    def begin_with(self, instructions: ChatMessage, cancelled: Callable[[], bool]) -> None:
        """Reads instructions that never change, and keeps the result on the disk for the next start."""
        tokens = self._template.opening([instructions])[:-1]
        self._cache.begin_with("instructions", tokens[: self.context_tokens], cancelled)

    def prime(self, messages: Sequence[ChatMessage], cancelled: Callable[[], bool] = _never) -> Iterator[str]:
        """Reads the history while nobody waits, so that a request pays only for its own words.

        It yields "" as a sign of life.
        """
        tokens = self._template.opening(_without_oldest(messages, self.surplus(messages)))
        # The last token may join the request's first word, and some models could not take it back.
        tokens = tokens if self.can_rewind else tokens[:-1]
        self._native.make_room(len(tokens) + TURN_TOKENS)
        if (yield from self._cache.read(tokens[: self.context_tokens], cancelled)):
            self._native.make_room(len(tokens) + TURN_TOKENS, no_more=True)

    def preview(
        self, messages: Sequence[ChatMessage], max_tokens: int, cancelled: Callable[[], bool] = _never
    ) -> Iterator[str]:
        """Reads a request as if it were over. If it is, its `reply` begins with nothing left to read."""
        with suppress(TooLong):
            yield from takewhile(not_, self.reply(messages, max_tokens, cancelled, weigh=lambda _: None))

    def reply(
        self,
        messages: Sequence[ChatMessage],
        max_tokens: int,
        cancelled: Callable[[], bool] = _never,
        *,
        grammar: str = "",
        resumable: bool = False,
        weigh: Callable[[float], None] | None = None,
    ) -> Iterator[str]:
        """Streams the reply in whole characters, with "" as a sign of life while there is nothing to say.

        `cancelled` is asked about a thousand times a batch, so it must be cheap. `grammar` is GBNF.
        A `resumable` reply only yields "" while it is cancelled, and goes on when it no longer is.
        `weigh` is given the odds that the request ends where it does, once that has been read, and 0 before.
        """
        vocabulary, cache = self._native.vocabulary, self._cache
        tokens = self._prompt(messages, room=self.context_tokens - min(max_tokens, self.context_tokens // 8))
        end = min(len(tokens) + max_tokens, self.context_tokens)
        sampler = GrammarSampler(vocabulary, grammar) if grammar else FreeSampler(vocabulary)
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        speculates = self.can_rewind and not (grammar or resumable)
        # Read with the prompt, a token costs a fifth of what writing it does.
        opening = draft.likely_opening(messages[-1].text[:MOST_ECHOED]) if speculates else ""
        drafted = vocabulary.tokenize(opening)[: min(DRAFT_TOKENS, end - len(tokens) - 1)]
        last_word = self._last_word(messages[-1].text, tokens) if weigh and speculates else []
        if weigh and last_word:
            weigh(0)
        self._native.threads.try_all()
        while len(tokens) < end:
            scored = [*last_word, *range(len(tokens) - 1, len(tokens) + len(drafted))]
            batch = self._in_whole_tiles([*tokens, *drafted], scored[0]) if speculates else tokens
            is_read = cache.has_scores([*tokens, *drafted], scored) and not cancelled()
            while not (is_read or (yield from cache.read(batch, cancelled, scored))):
                if not resumable:
                    return
                yield ""
            if weigh and last_word:
                weigh(self._odds_of_ending(last_word.pop()))
            for guess in (*drafted, None):  # The scores after a right guess are there already.
                if not (chosen := sampler.choose(self._native.logits(len(tokens) - 1))[: end - len(tokens)]):
                    return
                tokens = [*tokens, *chosen]
                yield decoder.decode(b"".join(map(vocabulary.piece, chosen)))
                if chosen != [guess] or cancelled():
                    break
            drafted = []

    def _in_whole_tiles(self, tokens: list[int], first_scored: int) -> list[int]:
        """`tokens`, padded so that a whole number of tiles is evaluated. The next step drops the padding."""
        unread = self._cache.unread(tokens[:first_scored]) + len(tokens) - first_scored
        filling = tokens[-1:] * (-unread % TILE) if unread > TILE else []
        return [*tokens, *filling][: self.context_tokens]

    def _last_word(self, request: str, prompt: list[int]) -> list[int]:
        """The position of the request's last token before its punctuation, if that can be found."""
        ending = self._native.vocabulary.tokenize(request[-MOST_ECHOED:].rstrip(" ?.!,"))[-2:]
        places = range(len(prompt) - 1, max(1, len(prompt) - MOST_AFTER_REQUEST), -1)
        return [place for place in places if prompt[place - 1 : place + 1] == ending][:1]

    def _odds_of_ending(self, position: int) -> float:
        vocabulary, logits = self._native.vocabulary, self._native.logits(position)
        odds = np.exp(logits - logits.max())
        endings = [vocabulary.eos, *(vocabulary.tokenize(f"x{mark}")[-1] for mark in "?.")]
        return float(odds[endings].sum() / odds.sum())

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
