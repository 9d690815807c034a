import pytest

from harken.daemon.nlu.decision import Talk

FACTS = ["the spare key is in the shed", "I parked in row G", "my doctor is called Singh"]


@pytest.fixture
def told(talk):
    for fact in FACTS:
        assert talk.say(f"Remember that {fact}.").startswith("I'll remember")
    return talk


def test_a_fact_is_recalled_by_meaning_also_after_a_restart(told):
    told.home.restart()
    assert told.say("what do you remember about my physician") == "You told me: Your doctor is called Singh."
    assert told.say("what do you remember about elephants") == "I don't remember anything about that."
    assert told.say("what do you remember").startswith(
        "I remember 3 things: Your doctor is called Singh. You parked"
    )


def test_a_plain_question_finds_its_fact_and_others_are_left_to_the_model(told):
    assert told.say("where did I park") == "You told me: You parked in row G."
    assert told.say("Where's the spare key?") == "You told me: The spare key is in the shed."
    assert isinstance(told.decide("who is Doctor Who").then, Talk)


def test_the_newer_of_two_facts_comes_first_and_forgetting_asks_which(told):
    told.say("remember that I lent the ladder to Omar")
    told.say("remember that I lent the ladder to Dana")
    assert told.say("what do you remember about the ladder") == (
        "You told me: You lent the ladder to Dana. Before that: You lent the ladder to Omar."
    )
    assert told.say("forget what I told you about the ladder").startswith("Which should I forget")
    reply = told.say("the second one")
    assert (
        told.say("yes") if reply.endswith("?") else reply
    ) == "I've forgotten: You lent the ladder to Omar."


def test_forget_that_erases_the_fact_just_told(told):
    assert "Singh" in told.say("forget that")
    assert told.say("yes") == "I've forgotten: Your doctor is called Singh."
    assert told.home.files_holding("Singh") == []


def test_forgetting_everything_is_confirmed(told):
    assert told.say("forget everything").endswith("from my memory?")
    assert told.home.files_holding("shed")
    told.say("yes")
    assert told.home.files_holding("shed") == []


@pytest.mark.parametrize("said", ["remember to buy milk", "remind me that the bins go out at 7 pm"])
def test_things_to_do_are_reminders(talk, said):
    assert talk.decide(said).chosen.tool == "reminder.set"


def test_a_newer_fact_replaces_an_older_one_until_it_is_taken_back(talk):
    talk.say("remember that the spare key is under the blue pot")
    talk.say("remember that the spare key is in the garage")
    assert talk.say("what do you remember") == "I remember 1 thing: The spare key is in the garage."
    assert talk.say("where is the spare key") == "You told me: The spare key is in the garage."
    talk.say("forget that")
    talk.say("yes")
    assert talk.say("where is the spare key") == "You told me: The spare key is under the blue pot."


def test_forgetting_a_matter_brings_back_no_older_fact(talk):
    talk.say("remember that the gate code is 1234")
    talk.say("remember that the gate code is 9876")
    assert talk.say("forget what I said about the gate code") == "I've forgotten: The gate code is 9876."
    assert len(talk.home.context.facts) == 0


def test_a_second_allergy_does_not_replace_the_first(talk):
    talk.say("remember that Dana is allergic to walnuts")
    talk.say("remember that Dana is allergic to eggs")
    reply = talk.say("what is Dana allergic to")
    assert "walnuts" in reply
    assert "eggs" in reply
