"""Everyday speech: paraphrases, and remarks round a request."""

import pytest

from harken.daemon.language.replies import say
from harken.daemon.nlu.decision import Say, Talk
from tests.daemon.nlu.conftest import OVERHEARD

PIZZA, RICE = "set a pizza timer for ten minutes", "add rice and peas to the party list"


@pytest.mark.parametrize(
    ("before", "said", "reply"),
    [
        (PIZZA, "how's the pizza doing", "Your pizza timer has 10 minutes left."),
        (PIZZA, "five more minutes", "Added 5 minutes to your pizza timer. It has 15 minutes left."),
        (PIZZA, "it looks done, kill that timer", "Cancelled your pizza timer."),
        (PIZZA, "give the carrots five more minutes", "You have no carrots timer."),
        (PIZZA, "knock a minute off the beans", "You have no beans timer."),
        (
            PIZZA,
            "set a timer for an hour and twenty for the lamb",
            "Lamb timer set for 1 hour and 20 minutes.",
        ),
        (PIZZA, "pause it a sec", "Paused your pizza timer with 10 minutes left."),
        (PIZZA, "set a second timer for the rice, eight minutes", "Rice timer set for 8 minutes."),
        (PIZZA, "timer 25 minutes bread", "Bread timer set for 25 minutes."),
        (PIZZA, "pasta, nine minutes", "Pasta timer set for 9 minutes."),
        (RICE, "add Twiglets", "Added twiglets to your party list."),
        (RICE, "did I put peas on there", "Yes. Your party list has peas."),
        (RICE, "take everything off it except the rice", "Clear the whole party list, except rice?"),
        (RICE, "take peas off, Dad got some", "Took peas off your party list."),
        (RICE, "add sweep the yard to my jobs list", "Added sweep the yard to your jobs list."),
        ("wake me at ten to seven", "no sorry, ten past", "Your alarm is now set for 7:10 AM tomorrow."),
        ("wake me at six", "weekdays only", "Your alarm is now set for 6 AM every weekday."),
        ("what's 6 times 2", "and times that by 5", "12 times 5 is 60."),
        ("what's 6 times 2", "what's seven eights", "7 times 8 is 56."),
        ("what's 6 times 2", "what's 5 less than 23", "23 minus 5 is 18."),
        ("volume five", "turn it down, the baby's asleep", "Volume 40 percent."),
        ("volume five", "remind me in ten to ring Jo", "I'll remind you in 10 minutes: ring Jo."),
    ],
)
def test_everyday_words_do_what_the_plain_ones_do(talk, before, said, reply):
    talk.say(before)
    assert talk.say(said) == reply


def test_an_item_is_added_even_straight_after_one_was_removed(talk):
    talk.say(RICE)
    talk.say("take peas off the party list")
    assert talk.say("add crisps") == "Added crisps to your party list."


@pytest.mark.parametrize("said", ["start it again", "right, start them again"])
def test_a_paused_timer_that_is_started_again_keeps_its_place(talk, said):
    talk.say(PIZZA)
    talk.say("take three minutes off the pizza")
    talk.say("pause the timer")
    assert talk.say(said) == "Resumed your pizza timer with 7 minutes left."


def test_time_is_added_to_every_timer_or_to_none(talk):
    talk.say(PIZZA)
    talk.say("set a tea timer for two minutes")
    assert talk.say("add 5 minutes to all timers") == "Added 5 minutes to each of your 2 timers."
    assert talk.say("take 8 minutes off both timers") == "Your tea timer has only 7 minutes left."
    assert talk.say("how long on the pizza") == "Your pizza timer has 15 minutes left."


@pytest.mark.parametrize(
    "said",
    [
        "the oven is on, turn it off",
        "turn off the lamp, it's for tomorrow",
        "the meeting is at three, remind me ten minutes before",
    ],
)
def test_a_remark_that_bears_on_the_request_is_not_passed_over(talk, said):
    talk.say("turn on the lamp")
    talk.say(said)
    assert not talk.ran


def test_a_paraphrase_does_not_spare_the_question_before_switching_on(talk):
    assert talk.say("it's dark in here, put the lamp on") == "Switch the lamp on?"


def test_overheard_words_are_not_reworded_into_an_order(talk):
    talk.say(PIZZA)
    talk.say("get rid of it", OVERHEARD)
    assert not talk.ran


def test_a_whole_request_is_no_correction_of_a_question(talk):
    talk.say(PIZZA)
    assert talk.say("forget the pizza") == "Cancel the pizza timer?"
    assert talk.say("time three minutes") == "Timer set for 3 minutes."


def test_a_temperature_goes_on_to_the_table_of_gas_marks(talk):
    talk.say("what's 200 Celsius in Fahrenheit")
    assert talk.decide("what's that in gas marks").then == Talk(
        "what gas mark is 392 fahrenheit", of_fact=True
    )


def test_what_is_scheduled_includes_later_actions(talk):
    talk.say("switch the lamp on at 6 pm")
    assert talk.say("what's scheduled") == "I'll switch the lamp on at 6 PM today."
    assert "lamp" not in talk.say("what's on tomorrow")


@pytest.mark.parametrize(
    "said", ["slower please", "use it in a sentence", "send the shopping list to my phone"]
)
def test_the_model_is_not_left_to_answer_an_order_for_a_tool(talk, said):
    talk.say("spell necessary")
    assert talk.decide(said).then == Say(say("request.unsure"))


@pytest.mark.parametrize("said", ["tell me a story", "I had a lovely day", "knock knock"])
def test_the_model_still_talks_after_a_tool(talk, said):
    talk.say("spell necessary")
    assert talk.decide(said).then == Talk(said)


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("do you like dogs", "taste"),
        ("we're home", "home"),
        ("thanks, that's all", "thanks"),
        ("I'm bored", "bored"),
    ],
)
def test_common_small_talk_has_a_true_reply(talk, said, kind):
    assert talk.say(said) == say("chat.fixed", kind=kind)


@pytest.mark.parametrize(
    "said",
    [
        "what time's the dentist",
        "was the 2020 election stolen",
        "who won the 1860 election",
        "cancel the five and the ten",
    ],
)
def test_words_that_only_sound_like_a_reading_tool_get_no_reading(talk, said):
    assert not {call.tool for call in talk.decide(said).calls} & {"clock.time", "news.read", "math.calculate"}
