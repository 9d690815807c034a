"""Turns an utterance into words, with a quick recognizer, a second one when in doubt, and biasing."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from harken.daemon.audio.activity import RATE
from harken.daemon.stt.bias.beam import ranked
from harken.daemon.stt.bias.phonetic_match import PhoneticMatcher
from harken.daemon.stt.bias.vocabulary import ContextBias, Vocabulary
from harken.daemon.stt.hypotheses import NBest, agree, clarity, combined, is_certain, is_quiet, key, nbest
from harken.daemon.stt.recognizer import Recognizer
from harken.daemon.stt.utterance import NOTHING_KNOWN, Hypothesis, Known

UNSURE = -1.5
"""If neither recognizer finds the chosen words as clear as this, Harken asks before it acts."""
BONUS_SHARE = 0.75
"""Less than all, since the recognizers have leant towards the expected words already."""
MOST_MENDED = 3
RIVALS = 3
"""How many of one recognizer's hypotheses the other must judge."""


class SecondPass(Protocol):
    """The recognizer that is asked when the first is in doubt."""

    def expect(self) -> None:
        """It may be asked soon."""

    def __call__(self, pcm: bytes, bias: ContextBias, heard: Sequence[str]) -> list[Hypothesis] | None:
        """`heard` are the first recognizer's best hypotheses. None means that it could not run."""


class Transcript(NamedTuple):
    """The words of an utterance, and whether they were clear enough to act on."""

    text: str
    sure: bool = True


class Transcriber:
    """Runs the recognizers on one utterance at a time, and chooses among their hypotheses."""

    def __init__(
        self,
        first: Recognizer,
        second: SecondPass | None,
        vocabulary: Vocabulary,
        phonetic: PhoneticMatcher,
        *,
        names_for: Callable[[str], tuple[str, ...]] = lambda _: (),
        second_only_checks: bool = False,
    ) -> None:
        """`names_for` gives the names that a hypothesis may be a mishearing of."""
        self._names_for, self._second_only_checks = names_for, second_only_checks
        self._first, self._second, self._vocabulary, self._phonetic = first, second, vocabulary, phonetic
        self._pcm = bytearray()
        self.second_opinions = 0
        """How many it has asked for."""

    def warm_up(self) -> float:
        """The first run is the slowest, so nobody should wait for it. Gives its processor seconds."""
        began = time.process_time()
        self._first.feed(bytes(range(256)) * (RATE // 64))
        self._first.hypotheses(ContextBias(self._vocabulary))
        self.begin()
        return time.process_time() - began

    def begin(self) -> None:
        self._first.begin()
        self._pcm = bytearray()

    def feed(self, pcm: bytes) -> str:
        self._pcm += pcm
        return self._first.feed(pcm)

    def hear(self, pcm: bytes, known: Known = NOTHING_KNOWN) -> Transcript:
        """A whole utterance at once."""
        self.begin()
        self.feed(pcm)
        return self.transcript(known)

    def anticipate(self) -> None:
        """Speech in noise often needs the second opinion, which can be loaded while the person talks."""
        if self._second and not is_quiet(bytes(self._pcm)):
            self._second.expect()

    def words_so_far(self) -> str:
        """By the first recognizer alone, however doubtful."""
        return "".join(hypothesis.text for hypothesis in self._first.hypotheses(ContextBias())[:1])

    def transcript(
        self, known: Known = NOTHING_KNOWN, settle: Callable[[], bool] | None = None
    ) -> Transcript:
        """`settle` is called before any doubt is looked into. It may feed more, and says whether to go on."""
        first, bias = self._first_pass(known)
        nbests = [first]
        if certain := self._if_certain(first, bias):
            return certain
        if settle and not settle():
            return Transcript("")
        if settle and (self._second_only_checks or not (self._second and first)):
            return self.transcript(known)  # No other recognizer would make use of the added sound.
        if self._second and first:
            self.second_opinions += 1
            second = self._second(bytes(self._pcm), bias, [each.text for each in first.values()][:RIVALS])
            if second is not None and self._second_only_checks:
                return self._checked(ranked(list(first.values()), bias)[0], second, bias)
            nbests += [] if second is None else [nbest(second)]
        if not all(nbests):
            return Transcript("")
        best = ranked(combined(*nbests), bias, BONUS_SHARE)[0]
        clearest = max(clarity(each[key(best)]) for each in nbests if key(best) in each)
        return Transcript(self._mend(best, bias).text, sure=clearest > UNSURE)

    def _checked(self, best: Hypothesis, second: Sequence[Hypothesis], bias: ContextBias) -> Transcript:
        """The first recognizer's words, which are sure only if the second has heard the same."""
        heard = [each for each in second[:1] if each.text]
        if not heard and clarity(best) <= UNSURE:
            return Transcript("")
        best = self._mend(best, bias)
        is_confirmed = any(agree(best, each) or agree(best, self._mend(each, bias)) for each in heard)
        return Transcript(best.text, sure=is_confirmed)

    def _first_pass(self, known: Known) -> tuple[NBest, ContextBias]:
        bias = ContextBias(self._vocabulary, known)
        hypotheses = self._first.hypotheses(bias)
        if hypotheses and (likely := self._names_for(ranked(hypotheses, bias)[0].text)):
            bias = ContextBias(self._vocabulary, replace(known, likely=likely))
            hypotheses = self._first.hypotheses(bias)
        return nbest(hypotheses), bias

    def _if_certain(self, first: NBest, bias: ContextBias) -> Transcript | None:
        if not (hypotheses := list(first.values())):
            return None
        best = ranked(hypotheses, bias)[0]
        # The echo gate leaves silence around words that media has blurred.
        in_quiet = not bias.is_over_media and is_quiet(bytes(self._pcm))
        is_enough = is_certain(best, hypotheses, bias, in_quiet=in_quiet)
        return Transcript(self._mend(best, bias).text) if is_enough else None

    def _mend(self, hypothesis: Hypothesis, bias: ContextBias) -> Hypothesis:
        for _ in range(MOST_MENDED):
            better = ranked([hypothesis, *self._phonetic.near_misses(hypothesis, bias.terms)], bias)[0]
            if better is hypothesis:
                break
            hypothesis = better
        return hypothesis
