"""All that has been heard and read on one question, and the best answer that it supports."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from harken.daemon.knowledge import calibration
from harken.daemon.knowledge.calibration import Signs
from harken.daemon.knowledge.claims import Claim, Witness
from harken.daemon.knowledge.excerpts import Excerpt, key_words
from harken.daemon.knowledge.source import Finding
from harken.daemon.language import follow_ups, quiz, trivia
from harken.daemon.language.replies import say

SURE = 0.9
"""At this confidence, no further model is asked."""
SURE_ALONE = 0.85
"""At this confidence in an archive's sentence, no model is asked at all."""
BEYOND_DOUBT, BORNE_OUT = 0.9, 0.5
"""The quick model's answer needs no search from this probability, or that one if a named article has it."""
HOPELESS = {Witness.SENTENCE: 0.03, Witness.REASONED_SENTENCE: 0.12}
"""Below this probability of its short answer, a model is not asked a second time."""
REPEATED = 0.5
"""How much of a server's answer must come again."""
YES_OR_NO = 0.95
"""With two answers to choose from, a model's guess is probable too. Only the reasoner's counts, from here."""
QUOTABLE_RELEVANCE, QUOTABLE_COVERAGE = 3, 0.7


@dataclass(frozen=True)
class Proposal:
    """A possible answer. Its kind names the weights by which its signs are judged."""

    kind: str
    signs: Signs
    finding: Finding

    @property
    def confidence(self) -> float:
        return calibration.confidence(self.kind, self.signs)


@dataclass
class Case:
    question: str
    claims: dict[Witness, Claim] = field(default_factory=dict)
    excerpts: Sequence[Excerpt] = ()
    """Ranked, with the most relevant first."""

    @property
    def answers(self) -> tuple[str, ...]:
        """The short answers so far, for which the archives are searched."""
        return tuple(dict.fromkeys(claim.text for _, claim in self._short_claims()))

    def is_worth_asking(self, witness: Witness) -> bool:
        if witness.restates:
            short = self.claims.get(witness.restates, Claim())
            return short.probability > HOPELESS[witness] and not self._is_yes_or_no
        return witness is not Witness.REASONER or not self.claims.get(Witness.SERVER, Claim()).text

    def beyond_doubt(self, named: Sequence[Excerpt]) -> Finding | None:
        """The last claim, if it needs no search. `named` are from the articles that the question names."""
        witness, claim = next(reversed(self.claims.items()))
        if witness is Witness.SERVER and claim.probability >= REPEATED and not quiz.declines(claim.text):
            return Finding(claim.text, say("knowledge.server"), follow_ups.subject_of(self.question))
        if witness is not Witness.QUICK or claim.probability < BORNE_OUT or not self._fits(claim):
            return None
        whole = [
            each for each in named if each.coverage == 1 and trivia.could_answer(self.question, each.text)
        ]
        backing = [each for each in whole if each.bears_out(self.question, claim.text)]
        if backing:
            return self._quoting(backing[0], claim)
        return None if whole or claim.probability < BEYOND_DOUBT else self._from_the_model(claim)

    def sure(self) -> Finding | None:
        return self._best(SURE if self.claims else SURE_ALONE)

    def likely(self) -> Finding | None:
        """For when there is nobody left to ask."""
        return self._best(self._threshold)

    def is_decided_without(self, witness: Witness) -> bool:
        """Whether `likely` would answer, or decline, whatever this restatement turned out to say."""
        if not witness.restates:
            return False
        bounds = [calibration.bounds(each.kind, each.signs, witness) for each in self._contenders()]
        return any(least >= self._threshold for least, _ in bounds) or all(
            most < self._threshold for _, most in bounds
        )

    def proposals(self) -> Iterator[Proposal]:
        for witness, claim in self._short_claims():
            if self._is_yes_or_no or trivia.misses_the_point(self.question, claim.text):
                continue
            backing = (each for each in self.excerpts if each.bears_out(self.question, claim.text))
            quotable = next((each for each in backing if _is_quotable(each, claim)), None)
            finding = self._quoting(quotable, claim) if quotable else self._from_the_model(claim)
            signs = calibration.signs_of_claim(self.question, witness, self.claims, self.excerpts)
            yield Proposal(witness.value, signs, finding)
        fitting = [each for each in self.excerpts if trivia.could_answer(self.question, each.text)]
        if fitting and fitting[0].relevance > 0:
            signs = calibration.signs_of_excerpt(self.question, fitting, self.claims)
            yield Proposal("excerpt", signs, fitting[0].quoted())

    @property
    def _threshold(self) -> float:
        heard = "with_reasoner" if Witness.REASONER in self.claims else "without_reasoner"
        return float(calibration.fitted()["threshold"][heard])

    def _contenders(self) -> list[Proposal]:
        """Whatever the quick model knows, the reasoner knows better."""
        is_outdone = Witness.REASONER in self.claims
        return [each for each in self.proposals() if not (is_outdone and each.kind == Witness.QUICK.value)]

    def _best(self, least: float) -> Finding | None:
        best = max(self._contenders(), key=lambda each: each.confidence, default=None)
        if best and best.confidence >= least:
            return best.finding
        reasoned = self.claims.get(Witness.REASONER, Claim())
        return (
            self._from_the_model(reasoned)
            if self._is_yes_or_no and reasoned.probability >= YES_OR_NO
            else None
        )

    def _short_claims(self) -> list[tuple[Witness, Claim]]:
        witnesses = (Witness.QUICK, Witness.REASONER)
        claims = [(each, self.claims[each]) for each in witnesses if each in self.claims]
        return [(each, claim) for each, claim in claims if claim.text and not quiz.declines(claim.text)]

    @property
    def _is_yes_or_no(self) -> bool:
        return trivia.wanted(self.question) == "yes_or_no"

    def _fits(self, claim: Claim) -> bool:
        is_open = not (self._is_yes_or_no or quiz.declines(claim.text))
        return (
            is_open and bool(claim.adds_to(self.question)) and trivia.could_answer(self.question, claim.text)
        )

    def _quoting(self, excerpt: Excerpt, claim: Claim) -> Finding:
        quoted = excerpt.quoted()
        return Finding(
            quoted.text, quoted.source, follow_ups.subject_of(self.question, claim.text) or quoted.subject
        )

    def _from_the_model(self, claim: Claim) -> Finding:
        """A model's sentence serves if it says just this, so that nothing unchecked is said."""
        added = claim.adds_to(self.question)
        sentences = (each for witness, each in self.claims.items() if witness.restates)
        saying_just_this = (each.text for each in sentences if added and each.adds_to(self.question) == added)
        text = next(saying_just_this, "") or trivia.as_reply(self.question, claim.text)
        return Finding(text, say("knowledge.model"), follow_ups.subject_of(self.question, claim.text))


def _is_quotable(excerpt: Excerpt, claim: Claim) -> bool:
    """A sentence about some third thing bears an answer out, but would make an odd reply."""
    is_on_the_subject = excerpt.is_named or bool(key_words(excerpt.article) & key_words(claim.text))
    return (
        is_on_the_subject and excerpt.relevance > QUOTABLE_RELEVANCE and excerpt.coverage > QUOTABLE_COVERAGE
    )
