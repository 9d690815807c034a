"""What Harken expects to hear, as a bonus for each reading of an utterance.

Each subject has a small language model. A reading is either about one of them, or about anything at all. The
bonus is how much likelier that makes it than ordinary speech. So "triple shot" makes "mocha" likely and
"mocker" not, while a question about Brazil is read as it would be with no vocabulary.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from harken.daemon.speech.ngrams import EDGE, Ngrams
from harken.daemon.speech.recognizer import NOTHING_KNOWN, Known
from harken.daemon.speech.words import ANY_NUMBER, Words, is_number, words_of

ANYTHING = 0.3
"""The share of utterances that are about no subject."""
ANSWERS = 0.5
"""After a question, the share of the rest that answer it."""
NAMES = 0.1
"""The share of words that begin a name or go on with one."""
MOST_NAMES = 12
"""As hints. A long shopping list would crowd out everything else."""
NATS_A_LETTER = 1.2
"""Long words are rare in ordinary speech, closely enough that no table of frequencies is needed."""
MOST_LETTERS = 9
ORDINARY_END = 0.15
ORDINARY_NUMBER = 0.004
NUMBERS = 20
"""How many numbers share a slot that takes any."""
# The least and most by which one word multiplies the odds. With no ceiling, expected words get made up.
FLOOR, CEILING = 0.17, 15


@dataclass(frozen=True)
class Subject:
    sentences: tuple[str, ...]
    """`ANY_NUMBER` in them stands for any number."""
    hints: tuple[str, ...] = ()
    """A few phrases that show its words, for an engine that takes a prompt or a list."""
    choices: tuple[str, ...] = ()
    has_names: bool = False
    """Whether it speaks of things that exist. "Add batter" must not become the butter on the list."""


@dataclass(frozen=True)
class Vocabulary:
    """What the tools can be asked. It lasts as long as the configuration."""

    ngrams: Ngrams
    hints: tuple[tuple[str, ...], ...]
    choices: tuple[str, ...]
    has_names: tuple[bool, ...]
    answers: Mapping[str, Subject] = field(default_factory=dict)
    """By the kind of argument that a question asks for."""

    @classmethod
    def of(cls, *subjects: Subject) -> "Vocabulary":
        ngrams = Ngrams.count([subject.sentences for subject in subjects])
        choices = dict.fromkeys(choice for subject in subjects for choice in subject.choices)
        hints = tuple(subject.hints for subject in subjects)
        return cls(ngrams, hints, tuple(choices), tuple(subject.has_names for subject in subjects))


class Expectation:
    """The vocabulary, with the names in use and the answers to the question just asked. For one utterance."""

    def __init__(self, vocabulary: Vocabulary | None = None, known: Known = NOTHING_KNOWN) -> None:
        self._vocabulary = vocabulary = vocabulary or Vocabulary.of()
        offered = Subject(known.choices, known.choices)
        self._answers = offered if known.choices else vocabulary.answers.get(known.asked, offered)
        self._names = known.names
        self.terms = tuple(dict.fromkeys((*vocabulary.choices, *known.names, *known.choices)))
        """Those that a near miss is mended to."""
        self._passing = _count_passing(self._answers.sentences, known.names)
        size, answered = vocabulary.ngrams.size, ANSWERS * bool(self._answers.sentences)
        self._priors = (1 - ANYTHING) * np.append(np.full(size, (1 - answered) / max(size, 1)), answered)
        self._name_shares: NDArray[np.float64] = NAMES * np.append(vocabulary.has_names, 1.0)
        self._evidence: dict[Words, NDArray[np.float64]] = {(): np.zeros(size + 1)}

    def bonus(self, words: Words, *, ended: bool = True, in_a_word: bool = False) -> float:
        """In nats, to add to a reading's log probability. The reading may be only the start of one."""
        if in_a_word and words:
            evidence = self._after(words[:-1]) + self._ratios(words[:-1], words[-1])
        else:
            evidence = self._after((*words, EDGE) if ended else words)
        peak = max(float(evidence.max()), 0)
        return peak + math.log(ANYTHING * math.exp(-peak) + self._priors @ np.exp(evidence - peak) or 1e-300)

    def hints(self, heard: str = "") -> list[str]:
        """Phrases to listen for. Those that are likeliest, given what was `heard`, come last."""
        evidence = self._after(words_of(heard))[:-1]
        subjects = [self._vocabulary.hints[index] for index in np.argsort(evidence, kind="stable")]
        spoken = set(words_of(heard))
        names = sorted(self._names, key=lambda name: len(spoken.intersection(words_of(name))))[-MOST_NAMES:]
        return [hint for hints in (*subjects, names, self._answers.hints) for hint in hints]

    def _after(self, words: Words) -> NDArray[np.float64]:
        """For each subject, how much likelier these words are in it than in ordinary speech."""
        known = next(length for length in range(len(words), -1, -1) if words[:length] in self._evidence)
        for index in range(known, len(words)):
            before = words[:index]
            ratios = self._ratios(before, f"{words[index]} ")
            self._evidence[words[: index + 1]] = self._evidence[before] + ratios
        return self._evidence[words]

    def _ratios(self, before: Words, start: str) -> NDArray[np.float64]:
        chances, word = self._chances(before, start), start.strip()
        if is_number(word):
            ratios = (chances + self._chances(before, f"{ANY_NUMBER} ") / NUMBERS) / ORDINARY_NUMBER
        elif word == EDGE:
            ratios = chances / ORDINARY_END
        else:
            ratios = chances * math.exp(NATS_A_LETTER * min(len(start), MOST_LETTERS))
        bounded: NDArray[np.float64] = np.log(FLOOR + ratios / (1 + ratios / CEILING))
        return bounded

    def _chances(self, before: Words, start: str) -> NDArray[np.float64]:
        answer, name = self._passing.chances(before, start)
        return np.append(self._vocabulary.ngrams.chances(before, start), answer) + self._name_shares * float(
            name
        )


@lru_cache(maxsize=1)
def _count_passing(answers: tuple[str, ...], names: tuple[str, ...]) -> Ngrams:
    return Ngrams.count([answers, names])
