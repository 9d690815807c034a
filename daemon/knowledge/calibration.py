"""Turns what is known about a proposed answer into the probability that it is right.

Each kind of answer has a logistic regression over a few signs. `python -m benchmarks.facts` fits its weights,
which are in config/calibration.toml, and measures them on questions that took no part in the fit.
"""

import math
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from harken.daemon.knowledge.claims import Claim, Witness
from harken.daemon.knowledge.excerpts import Excerpt, key_words
from harken.daemon.language import trivia

Signs = dict[str, float]

LEAST_PROBABILITY = 0.02
MOST_TOKENS = 6
RELEVANCE_SCALE = 4


@cache
def fitted() -> dict[str, Any]:
    return tomllib.loads((files("harken.config") / "calibration.toml").read_text(encoding="utf-8"))


def confidence(kind: str, signs: Signs) -> float:
    weights = fitted()[kind]
    return 1 / (1 + math.exp(-sum(weights.get(name, 0) * value for name, value in signs.items())))


def bounds(kind: str, signs: Signs, witness: Witness) -> tuple[float, float]:
    """The least and the most confidence that there can be, once this witness has been heard."""
    outcomes: tuple[Signs, ...] = (
        {},
        {f"{witness.value}_agrees": 2},
        {f"{witness.value}_differs": 2 if kind == "excerpt" else 1},
    )
    possible = [confidence(kind, signs | outcome) for outcome in outcomes]
    return min(possible), max(possible)


def signs_of_claim(
    question: str, witness: Witness, claims: Mapping[Witness, Claim], excerpts: Sequence[Excerpt]
) -> Signs:
    """`excerpts` are the ranked ones, the most relevant first."""
    claim, wanted = claims[witness], trivia.wanted(question)
    probability = min(max(claim.probability, LEAST_PROBABILITY), 1 - LEAST_PROBABILITY)
    backing = [each.relevance for each in excerpts if each.bears_out(question, claim.text)]
    rivals = [
        each.relevance
        for each in excerpts
        if trivia.could_answer(question, each.text) and not each.bears_out(question, claim.text)
    ]
    signs = {
        "bias": 1,
        "log_odds": math.log(probability / (1 - probability)),
        "ending": claim.ending,
        "tokens": 2 * min(claim.tokens, MOST_TOKENS) / MOST_TOKENS,
        "backed": max([-2, *backing]) / RELEVANCE_SCALE + 0.5,
        "contradicted": max(0, max([0, *rivals]) - max([0, *backing])) / RELEVANCE_SCALE,
        "wants_time": wanted == "time",
        "wants_person": wanted == "person",
        "misfit": not (claim.adds_to(question) and trivia.could_answer(question, claim.text)),
        "question_words": len(key_words(question)) / 3,
    }
    for other, theirs in claims.items():
        if other is not witness and theirs.agrees_with(claim, question):
            signs[f"{other.value}_agrees"] = 2 * theirs.probability
        elif other.restates is witness:
            signs[f"{other.value}_differs"] = 1
    return signs


def signs_of_excerpt(question: str, excerpts: Sequence[Excerpt], claims: Mapping[Witness, Claim]) -> Signs:
    """Of the first, which the others are rivals to."""
    best, *others = excerpts
    lead = min([RELEVANCE_SCALE + 1, *(best.relevance - each.relevance for each in others)])
    signs = {"bias": 1, "relevance": best.relevance / 3, "lead": lead / 3, "coverage": 3 * best.coverage}
    for witness, claim in claims.items():
        verb = "agrees" if best.bears_out(question, claim.text) else "differs"
        signs[f"{witness.value}_{verb}"] = 2 * claim.probability
    return signs
