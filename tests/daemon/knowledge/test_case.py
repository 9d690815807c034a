"""How the claims and the excerpts on a question are weighed, with the shipped calibration."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harken.daemon.knowledge.case import REPEATED, Case
from harken.daemon.knowledge.claims import Claim, Witness, repeated
from harken.daemon.knowledge.excerpts import Excerpt

QUESTION = "when was the Quillon Bridge opened"
OPENED = Excerpt("The Quillon Bridge was opened in 1932.", "Quillon Bridge", "Islandpedia", relevance=9)


def quick(text, probability):
    return {Witness.QUICK: Claim(text, probability, 0.95, 5)}


def test_a_doubtful_answer_counts_once_a_source_bears_it_out():
    assert Case(QUESTION, quick("1932", 0.2)).likely() is None
    assert Case(QUESTION, quick("1932", 0.2), [OPENED]).sure().text == OPENED.text


def test_a_source_outweighs_a_model_that_is_sure_of_something_else():
    assert Case(QUESTION, quick("1937", 0.9)).beyond_doubt([]).text == "In 1937."
    case = Case(QUESTION, quick("1937", 0.9), [OPENED])
    assert case.beyond_doubt([OPENED]) is None
    assert case.likely().text == OPENED.text


@pytest.mark.parametrize(
    ("sentence", "said"),
    [("The Quillon Bridge opened in 1932.", True), ("The Quillon Bridge opened in 1932, in Paris.", False)],
)
def test_the_models_sentence_is_said_only_if_it_adds_nothing_unchecked(sentence, said):
    claims = quick("1932", 0.79) | {Witness.SENTENCE: Claim(sentence, 0.9, 0.9, 9)}
    assert Case(QUESTION, claims).likely().text == (sentence if said else "In 1932.")


def test_the_quick_models_yes_is_never_enough():
    case = Case("is Tessaly an island", quick("Yes", 0.99))
    assert case.beyond_doubt([]) is case.likely() is None


@pytest.mark.parametrize(
    ("again", "counts"),
    [("That was 1932.", True), ("It opened in May 1937.", False), ("I don't know.", False)],
)
def test_a_servers_answer_counts_only_if_it_comes_again(again, counts):
    assert (repeated(QUESTION, "It opened in May 1932.", again).probability >= REPEATED) == counts


def test_the_third_largest_does_not_bear_out_the_largest():
    third = Excerpt("Tessaly is the third-largest island.", "Tessaly", "Islandpedia")
    assert not third.bears_out("which island is the largest", "Tessaly")
    assert third.bears_out("which island is the third largest", "Tessaly")


def test_a_sentence_that_names_only_a_continent_does_not_say_which_country():
    question = "in what country is the Quillon River"
    vague, exact = (
        Excerpt(f"The Quillon River is a river in {place}.", "Quillon River", "Islandpedia", relevance=10)
        for place in ("South America", "Peru, in South America")
    )
    assert Case(question, quick("South America", 0.8), [vague]).likely() is None
    assert Case(question, quick("Peru", 0.6), [exact]).likely().text == exact.text


def test_the_reasoners_answer_counts_for_more_if_it_comes_again_in_a_sentence():
    def confidence(sentence):
        claims = {Witness.REASONER: Claim("1932", 0.45, 0.95, 5)}
        claims[Witness.REASONED_SENTENCE] = Claim(sentence, 0.6, 0.9, 9)
        return next(Case(QUESTION, claims).proposals()).confidence

    assert confidence("The bridge opened in 1932.") > confidence("The bridge opened in 1951.") + 0.2


def test_a_sentence_that_plainly_answers_needs_no_model():
    plain, loose = (replace(OPENED, relevance=relevance) for relevance in (10.5, 6))
    assert Case(QUESTION, excerpts=[plain]).sure().text == OPENED.text
    assert Case(QUESTION, excerpts=[loose]).sure() is None


@given(st.floats(0.03, 0.99), st.floats(0, 1), st.sampled_from(["1932", "1951"]), st.floats(-3, 10))
def test_a_restatement_is_passed_over_only_where_it_could_not_have_mattered(first, second, year, relevance):
    case = Case(QUESTION, quick("1932", first), [replace(OPENED, relevance=relevance)])
    is_decided, before = case.is_decided_without(Witness.SENTENCE), case.likely()

    case.claims[Witness.SENTENCE] = Claim(f"The Quillon Bridge opened in {year}.", second, 0.9, 9)

    assert not is_decided or bool(case.likely()) == bool(before)


def test_only_a_doubtful_answer_is_asked_for_again():
    cases = [Case(QUESTION, quick("1932", probability)) for probability in (0.05, 0.6, 0.95)]
    assert [case.is_decided_without(Witness.SENTENCE) for case in cases] == [True, False, True]
