"""Expected words, with no sound: their bonus, the search that follows it, and near misses."""

import math

import numpy as np
import pytest
from hypothesis import given, strategies

from harken.daemon.speech import beam
from harken.daemon.speech.hearing import Hearing
from harken.daemon.speech.recognizer import Known, Reading
from harken.daemon.speech.sounds import Sounds
from harken.daemon.speech.vocabulary import Expectation, Subject, Vocabulary
from harken.daemon.speech.words import words_of

TIMERS = Subject(("pause the timer", "set a timer for # minutes"), ("pause the timer",), has_names=True)
PAINT = Subject(
    ("mix a bit of teal", "mix a little bit of teal", "mix a bit of ochre"), ("mix teal",), ("teal", "ochre")
)
VOCABULARY = Vocabulary.of(TIMERS, PAINT)


def bonus(text, **known):
    return Expectation(VOCABULARY, Known(**known)).bonus(words_of(text))


def test_a_tools_words_are_favoured_whatever_their_case_and_punctuation():
    assert bonus("Pause the timer.") == bonus("pause, the timer") > bonus("Paws the time, er") + 2


def test_any_number_is_as_good_as_another():
    assert bonus("set a timer for fifteen minutes") == bonus("set a timer for 50 minutes")


def test_other_talk_is_left_alone():
    assert bonus("where is Lima in Peru") == pytest.approx(bonus("where is lime a in peru"), abs=0.01)


def test_names_and_offered_answers_are_favoured_while_they_are_in_use():
    assert bonus("pause the risotto timer", names=("risotto",)) > bonus("pause the risotto timer") + 1
    assert bonus("laundry", choices=("laundry", "eggs")) > bonus("laundry") + 1


def test_the_likeliest_hints_come_last():
    assert Expectation(VOCABULARY).hints("pause it")[-1] == "pause the timer"
    assert Expectation(VOCABULARY).hints("mix some")[-1] == "mix teal"


@given(strategies.text(), strategies.lists(strategies.text(), max_size=3))
def test_any_words_and_names_have_a_bonus(text, names):
    assert math.isfinite(bonus(text, names=tuple(names)))


def test_a_very_long_reading_has_one_too():
    assert math.isfinite(bonus("pause the timer " * 500))


class Scripted:
    """A decoder whose odds depend only on how many tokens there have been."""

    start, end = 0, 0

    def __init__(self, *steps):
        self._pieces = ["", *(piece for step in steps for piece in step)]
        self._steps = [*steps, {"": 1}]
        self.widths = []

    def step(self, parents, tokens):
        odds = self._steps[len(self.widths)]
        self.widths.append(len(tokens))
        return np.log([[odds.get(piece, 1e-9) for piece in self._pieces]] * len(tokens))

    def piece(self, token):
        return self._pieces[token].encode()


def test_the_search_takes_a_less_likely_sound_that_makes_an_expected_sentence():
    steps = {" Paws": 0.8, " Pause": 0.2}, {" the": 1}, {" tim": 1}, {"ber": 0.6, "er": 0.4}

    assert beam.search(Scripted(*steps), Expectation(), 9)[0].text == "Paws the timber"
    assert beam.search(Scripted(*steps), Expectation(VOCABULARY), 9)[0].text == "Pause the timer"


def test_doubt_about_case_alone_is_no_doubt_and_costs_nothing():
    decoder = Scripted({" Hello": 0.6, " hello": 0.4}, {" there": 1})

    assert beam.search(decoder, Expectation(), 9) == [Reading("Hello there", pytest.approx(0))]
    assert set(decoder.widths) == {1}


class Opinionated:
    def __init__(self, readings):
        self._readings = [Reading(*each) for each in readings.items()]

    def begin(self): ...

    def feed(self, pcm): ...

    def readings(self, *_):
        return self._readings


def hear(first, second=None, **known):
    second = second and Opinionated(second).readings
    return Hearing(Opinionated(first), second, VOCABULARY, Sounds("en")).hear(b"", Known(**known))


def test_a_second_opinion_counts_only_when_the_first_is_doubtful():
    assert hear({"Good night": -0.1}, {"Good knight": 0}).text == "Good night"
    assert hear({"Good night": -2}, {"Good knight": 0}).text == "Good knight"


def test_it_is_unsure_when_both_recognizers_are():
    assert hear({"Pause the timer": -5}, {"Pause the timer": -1}).sure
    assert not hear({"Pause the timer": -5}, {"Pause the timer": -5}).sure


def test_expected_words_are_not_made_up():
    assert hear({"mix a bit of teal": -0.5, "mix a little bit of teal": -1}).text == "mix a bit of teal"


@pytest.mark.parametrize(
    ("heard", "names", "meant"),
    [
        ("Mix a bit of oaker.", (), "Mix a bit of ochre."),
        ("Pause the pastor timer", ("pasta",), "Pause the pasta timer"),
        ("Pause the peas timer", ("pears",), "Pause the peas timer"),
        ("Pause the oven two timer", ("oven one",), "Pause the oven two timer"),
        ("Mix a bit of batter", ("butter",), "Mix a bit of batter"),
        ("Who painted the oaker house", (), "Who painted the oaker house"),
    ],
)
def test_a_near_miss_is_mended_by_sound_only_where_it_is_safe(heard, names, meant):
    assert hear({heard: -0.1}, names=names).text == meant
