"""What Harken expects to hear, as a bonus for each hypothesis of an utterance.

Each domain has a small language model. A hypothesis is either in one of them, or about anything at all. The
bonus is how much likelier that makes it than ordinary speech. So "triple shot" makes "mocha" likely and
"mocker" not, while a question about Brazil is read as it would be with no vocabulary.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from harken.daemon.language import transcripts
from harken.daemon.stt.bias.ngrams import EDGE, Ngrams
from harken.daemon.stt.utterance import NOTHING_KNOWN, OVER_MEDIA, Known

ANYTHING = 0.3
"""The share of utterances that are about no domain."""
SWITCH = 0.05
"""How often the domain changes at a word. So "on my shopping list" counts after any odd beginning."""
ANSWERS = 0.5
"""After a question, the share of the rest that answer it."""
NAMES = 0.1
"""The share of words that begin a name or go on with one."""
MOST_NAMES = 12
"""As hints. A long shopping list would crowd out everything else."""
NATS_A_LETTER = 1.0
"""Long words are rare in ordinary speech, closely enough that no table of frequencies is needed."""
MOST_LETTERS = 9
ORDINARY_END = 0.15
ORDINARY_NUMBER = 0.004
NUMBERS = 20
"""How many numbers share a slot that takes any."""
# The least and most by which one word multiplies the odds. With no ceiling, expected words get made up.
FLOOR, CEILING = 0.06, 12
EXTRA_WORD = -0.3

SLOT_ENDS = 0.5
"""After each of the words that stand for `ANY_WORDS`."""
UNLISTED, MOST_LISTED = 0.3, 150
"""What such a word multiplies the odds by if the lexicon lacks it, and at most if it has it."""
LISTED = 400
"""A lexicon's words are this much rarer in ordinary speech than their length suggests."""

EXAMPLES = 4
ALIKE, SAME = 55, 85
"""In spelling, out of 100: an example is this like what was heard, and less than that like another."""

Odds = NDArray[np.float64]
"""A number for each domain, and last one for the answers to the question just asked."""


@dataclass(frozen=True)
class BiasDomain:
    """The sentences and terms of one tool or topic."""

    sentences: tuple[str, ...]
    """`ANY_NUMBER` in them stands for any number, and `ANY_WORDS` for any words."""
    hints: tuple[str, ...] = ()
    """A few phrases that show its words, for an engine that takes a prompt or a list."""
    choices: tuple[str, ...] = ()
    has_names: bool = False
    """Whether it speaks of things that exist. "Add batter" must not become the butter on the list."""
    lexicon: tuple[str, ...] = ()
    """What commonly stands for `ANY_WORDS`."""
    examples: tuple[str, ...] = ()
    """Its sentences as someone might say them."""


@dataclass(frozen=True)
class Vocabulary:
    """The language models of all the domains. It lasts as long as the set of tools."""

    ngrams: Ngrams
    hints: tuple[tuple[str, ...], ...]
    choices: tuple[str, ...]
    has_names: tuple[bool, ...]
    lexicons: Ngrams
    """The first is empty."""
    lexicon_of: tuple[int, ...]
    examples: str
    """One a line, which takes a third of the memory of a list."""
    answers: Mapping[str, BiasDomain] = field(default_factory=dict)
    """By the kind of argument that a question asks for."""

    @classmethod
    def of(cls, *domains: BiasDomain) -> "Vocabulary":
        lexicons = list(dict.fromkeys([(), *(domain.lexicon for domain in domains)]))
        return cls(
            Ngrams.count([domain.sentences for domain in domains]),
            tuple(domain.hints for domain in domains),
            tuple(dict.fromkeys(choice for domain in domains for choice in domain.choices)),
            tuple(domain.has_names for domain in domains),
            Ngrams.count(lexicons),
            tuple(lexicons.index(domain.lexicon) for domain in domains),
            "\n".join(dict.fromkeys(each for domain in domains for each in domain.examples)),
        )


class BiasState(NamedTuple):
    """The bonus that a hypothesis's first words have earned, and what they make likely next."""

    bonus: float
    shares: Odds
    """How likely each domain is. The rest is for anything at all."""
    in_slot: Odds
    """How likely it is that the last word stood for `ANY_WORDS`."""
    entering: Odds
    """How likely it is that the next word is the first to stand for `ANY_WORDS`."""


class ContextBias:
    """Scores one utterance's hypotheses by the vocabulary, the names in use and the question just asked."""

    def __init__(self, vocabulary: Vocabulary | None = None, known: Known = NOTHING_KNOWN) -> None:
        self._vocabulary = vocabulary = vocabulary or Vocabulary.of()
        offered = BiasDomain(known.choices, known.choices)
        self._answers = offered if known.choices else vocabulary.answers.get(known.asked, offered)
        self._names, self.preamble = (*known.names, *known.likely), known.preamble
        self.terms = tuple(dict.fromkeys((*vocabulary.choices, *known.names, *known.choices)))
        """Those that a near miss is mended to."""
        self.is_over_media = known.asked == OVER_MEDIA
        self._passing = _count_passing(self._answers.sentences, self._names)
        size, answered = vocabulary.ngrams.size, ANSWERS * bool(self._answers.sentences)
        self._priors = (1 - ANYTHING) * np.append(np.full(size, (1 - answered) / max(size, 1)), answered)
        self._name_shares: Odds = NAMES * np.append(vocabulary.has_names, 1.0)
        self._lexicon_of = np.array([*vocabulary.lexicon_of, 0])
        self._begun: dict[transcripts.Words, float] = {}
        self._states: dict[transcripts.Words, BiasState] = {
            (): self._state((), 0, self._priors, np.zeros(size + 1))
        }

    def bonus(self, words: transcripts.Words, *, ended: bool = True, in_a_word: bool = False) -> float:
        """In nats, to add to a hypothesis's log probability. The hypothesis may be only the start of one."""
        if not (in_a_word and words):
            return self._after((*words, EDGE) if ended else words).bonus
        if words not in self._begun:
            state, (ratios, _) = self._after(words[:-1]), self._ratios(words[:-1], words[-1])
            self._begun[words] = state.bonus + math.log(_mixed(state.shares, ratios))
        return self._begun[words]

    def fair_bonus(self, words: transcripts.Words, length: int) -> float:
        """With no gain from words beyond `length`, or "a bit of" would turn into "a little bit of"."""
        bonus, extra = self.bonus(words), max(0, len(words) - length)
        return max(0, bonus * (1 - extra / (len(words) + 1)) + EXTRA_WORD * extra) if bonus > 0 else bonus

    def hints(self, heard: str = "") -> list[str]:
        """Phrases to listen for. Those that are likeliest, given what was `heard`, come last."""
        shares = self._after(transcripts.words_of(heard)).shares[:-1]
        domains = [self._vocabulary.hints[index] for index in np.argsort(shares, kind="stable")]
        spoken = set(transcripts.words_of(heard))
        names = sorted(self._names, key=lambda name: len(spoken.intersection(transcripts.words_of(name))))[
            -MOST_NAMES:
        ]
        return [hint for hints in (*domains, names, self._answers.hints) for hint in hints]

    def examples(self, heard: Sequence[str]) -> list[str]:
        """The tools' sentences that are spelt most like these hypotheses. The nearest come last."""
        examples = self._vocabulary.examples.splitlines()
        found = [
            (likeness, example)
            for text in heard
            for example, likeness, _ in process.extract(
                " ".join(transcripts.words_of(text)),
                examples,
                scorer=fuzz.ratio,
                limit=3 * EXAMPLES,
                score_cutoff=ALIKE,
            )
        ]
        chosen: list[str] = []
        for _, example in sorted(found, reverse=True):
            if all(fuzz.ratio(example, other) < SAME for other in chosen):
                chosen.append(example)
        return chosen[:EXAMPLES][::-1]

    def _after(self, words: transcripts.Words) -> BiasState:
        known = next(length for length in range(len(words), -1, -1) if words[:length] in self._states)
        for index in range(known, len(words)):
            before, longer = words[:index], words[: index + 1]
            state, (ratios, in_slot) = self._states[before], self._ratios(before, f"{words[index]} ")
            mixed = _mixed(state.shares, ratios)
            shares = (1 - SWITCH) * state.shares * ratios / mixed + SWITCH * self._priors
            self._states[longer] = self._state(longer, state.bonus + math.log(mixed), shares, in_slot)
        return self._states[words]

    def _state(self, words: transcripts.Words, bonus: float, shares: Odds, in_slot: Odds) -> BiasState:
        return BiasState(
            bonus, shares, in_slot, (1 - in_slot) * self._chances(words, f"{transcripts.ANY_WORDS} ")
        )

    def _ratios(self, before: transcripts.Words, start: str) -> tuple[Odds, Odds]:
        """How much likelier than in ordinary speech a word with this `start` is, and the slot's part."""
        state = self._after(before)
        ratios = (1 - state.in_slot) * self._in_sentence(before, start)
        ratios += state.in_slot * SLOT_ENDS * self._in_sentence((transcripts.ANY_WORDS,), start)
        ratios += (in_slot := self._in_slot(state, before, start))
        return FLOOR + ratios / (1 + ratios / CEILING), in_slot / (ratios + 1e-9)

    def _in_sentence(self, before: transcripts.Words, start: str) -> Odds:
        chances, word = self._chances(before, start), start.strip()
        if transcripts.is_number(word):
            return (chances + self._chances(before, f"{transcripts.ANY_NUMBER} ") / NUMBERS) / ORDINARY_NUMBER
        return chances / ORDINARY_END if word == EDGE else chances * _rarity(start)

    def _in_slot(self, state: BiasState, before: transcripts.Words, start: str) -> Odds:
        staying = state.in_slot * (1 - SLOT_ENDS)
        first, later = (
            self._vocabulary.lexicons.chances(each, start)[self._lexicon_of] for each in ((), before)
        )
        named = self._name_shares * self._passing.chances((), start)[1]
        first, later = first + named, later + named
        listed = (state.entering * first + staying * later) * LISTED * _rarity(start)
        either = (state.entering + staying) * (start.strip() != EDGE)
        ratios: Odds = either * UNLISTED + np.minimum(listed, either * MOST_LISTED)
        return ratios

    def _chances(self, before: transcripts.Words, start: str) -> Odds:
        answer, name = self._passing.chances(before, start)
        return np.append(self._vocabulary.ngrams.chances(before, start), answer) + self._name_shares * float(
            name
        )


def _mixed(shares: Odds, ratios: Odds) -> float:
    return float(shares @ ratios + max(0, 1 - shares.sum()))


def _rarity(start: str) -> float:
    return math.exp(NATS_A_LETTER * min(len(start), MOST_LETTERS))


@lru_cache(maxsize=1)
def _count_passing(answers: tuple[str, ...], names: tuple[str, ...]) -> Ngrams:
    return Ngrams.count([answers, names])
