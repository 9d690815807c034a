import pickle

import pytest

from harken.daemon.agent.tool import Call
from harken.daemon.understanding.decision import Ask, Delegate, Say, Talk

SAW_ON = Call("output.set", {"name": "table saw", "on": True})


def tools(talk):
    return [call.tool for call in talk.ran]


@pytest.mark.parametrize(
    "answer", ["ten minutes", "For 10 minutes, please.", "ten", "set a timer for ten minutes"]
)
def test_a_missing_argument_is_asked_for(talk, answer):
    assert talk.say("set a pasta timer") == "For how long?"
    talk.say(answer)
    assert talk.ran == [Call("timer.start", {"name": "pasta", "seconds": 600})]


def test_an_answer_is_read_in_the_light_of_the_request(talk):
    assert talk.say("set an alarm for tomorrow evening") == "For what time?"
    talk.say("seven")
    assert talk.ran == [Call("alarm.set", {"day": "2027-01-05", "time": "19:00"})]


@pytest.mark.parametrize("errand", ["call mum", "buy milk", "to turn off the fan", "check the weather"])
def test_free_words_are_an_answer_though_they_sound_like_a_request(talk, errand):
    assert talk.say("set a reminder") == "What should I remind you of?"
    assert "?" in talk.say(errand)
    talk.say("in two hours")
    assert talk.ran == [Call("reminder.set", {"text": errand.removeprefix("to "), "seconds": 7200})]


@pytest.mark.parametrize("first", ["set a timer", "set a reminder", "fire up the table saw"])
@pytest.mark.parametrize(
    ("request_", "tool"), [("what time is it", "clock.time"), ("set an alarm for ten minutes", "alarm.set")]
)
def test_an_answer_may_be_a_new_request(talk, first, request_, tool):
    talk.say(first)
    talk.say(request_)
    assert tools(talk) == [tool]
    assert talk.pending is None


def test_an_unclear_answer_is_asked_for_once_more(talk):
    talk.say("set a timer")
    assert talk.say("banana") == "For how long?"
    assert isinstance(talk.decide("banana").then, Talk)


@pytest.mark.parametrize("words", ["never mind", "no", "forget it", "cancel that"])
def test_a_question_can_be_waved_away(talk, words):
    talk.say("set a timer for an hour")
    talk.say("set an alarm")
    assert talk.say(words) == "Okay."
    assert (talk.ran, talk.pending) == ([], None)


@pytest.mark.parametrize(
    "answer", ["the roast chicken timer", "chicken", "rost chicken", "the second one", "the last"]
)
def test_a_tool_can_ask_which(talk, answer):
    talk.say("set a pasta timer for ten minutes")
    talk.say("set a roast chicken timer for an hour")
    assert talk.say("cancel the timer") == "Which timer: pasta or roast chicken?"
    talk.say(answer)
    assert talk.ran == [Call("timer.cancel", {"name": "roast chicken"})]


@pytest.mark.parametrize(
    ("answer", "args"),
    [("the ten minute one", {"length": 600}), ("five minutes", {"length": 300}), ("both", {"every": True})],
)
def test_timers_without_names_are_told_apart_by_length(talk, answer, args):
    talk.say("set a timer for five minutes and another for ten minutes")
    talk.say("cancel the timer")
    talk.say(answer)
    assert talk.ran == [Call("timer.cancel", args)]


def test_alarms_are_told_apart_by_time(talk):
    talk.say("set an alarm for 7 am and one for 8:30 pm")
    talk.say("cancel my alarm")
    talk.say("the eight thirty one")
    assert "7 AM" in (left := talk.say("list my alarms"))
    assert "8:30" not in left


@pytest.mark.parametrize("correction", ["make that ten minutes", "No, ten minutes.", "actually make it ten"])
def test_a_correction_replaces_the_last_thing_done(talk, correction):
    talk.say("set an egg timer for five minutes")
    talk.say(correction)
    assert talk.ran == [
        Call("timer.cancel", {"name": "egg", "length": 300}),
        Call("timer.start", {"name": "egg", "seconds": 600}),
    ]


def test_a_corrected_alarm_keeps_its_days_and_its_half_of_the_day(talk):
    talk.say("set an alarm for 7 pm every Friday")
    talk.say("make that half past eight")
    assert talk.ran[1] == Call("alarm.set", {"repeat": ["fri"], "time": "20:30"})


def test_a_correction_that_is_refused_loses_nothing(talk):
    talk.say("set a timer for five minutes")
    talk.say("make that zero minutes")
    assert "5 minutes" in talk.say("how long is left")


def test_an_alarm_can_be_moved(talk):
    talk.say("wake me at 6 am")
    talk.say("what time is it")
    talk.say("move my 6 am alarm to quarter to seven")
    assert talk.ran == [Call("alarm.cancel", {"time": "06:00"}), Call("alarm.set", {"time": "06:45"})]


@pytest.mark.parametrize(
    ("request_", "undoing"),
    [
        ("set a tea timer for three minutes", "timer.cancel"),
        ("wake me at six", "alarm.cancel"),
        ("remind me to stretch at 4 pm", "reminder.cancel"),
        ("add jam to the shopping list", "list.remove"),
        ("turn on the lamp", "output.set"),
    ],
)
def test_cancel_it_refers_to_the_last_thing_done(talk, request_, undoing):
    talk.say("set a pasta timer for ten minutes")
    talk.say(request_)
    talk.say("cancel it")
    assert tools(talk) == [undoing]
    talk.say("cancel it")
    assert "pasta" in talk.say("timer status")


def test_it_needs_something_to_refer_to(talk):
    assert talk.say("cancel it") == "I'm not sure what you mean by that."


def test_it_follows_one_timer_among_several(talk):
    talk.say("set a pasta timer for ten minutes")
    talk.say("set an egg timer for five minutes")
    for words, tool in [("pause it", "pause"), ("resume it", "resume"), ("add two minutes", "adjust")]:
        talk.say(words)
        assert (talk.ran[0].tool, talk.ran[0].args["name"]) == (f"timer.{tool}", "egg")


def test_the_same_again_for_something_else(talk):
    talk.say("add socks to my packing list")
    talk.say("and a towel")
    assert talk.ran == [Call("list.add", {"list": "packing", "items": ["towel"]})]
    talk.say("what time is it in Paris")
    talk.say("what about Tokyo?")
    assert talk.ran == [Call("clock.time", {"place": "tokyo"})]
    talk.say("quieter")
    talk.say("a bit more")
    assert talk.ran == [Call("volume.change", {"step": -10})]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("set a timer for an hour and a half and add rice to the list", ["timer.start", "list.add"]),
        ("Set a timer for ten minutes. What time is it?", ["timer.start", "clock.time"]),
        ("set a timer for five minutes and an alarm for 7 am", ["timer.start", "alarm.set"]),
        ("turn off the lamp, the fan and the table saw", ["output.set"] * 3),
        ("what's the time and the date", ["clock.time", "clock.date"]),
        (
            "wake me at six, then cancel my alarm and set one for 8 am",
            ["alarm.set", "alarm.cancel", "alarm.set"],
        ),
        ("start a five minute timer and call it pasta", ["timer.start"]),
        ("turn on the lamp and the fan", ["output.set", "output.set"]),
        (
            "set a tea timer for 3 minutes, an egg timer for 4 minutes and speak up",
            ["timer.start"] * 2 + ["volume.change"],
        ),
        ("add salt and pepper to the list, then read it", ["list.add", "list.read"]),
        ("timer for 1 hour 20 minutes and 5 seconds", ["timer.start"]),
        ("what is the sum of 3, 4 and a hundred and five", ["math.calculate"]),
        ("Next Friday at 7 p.m., remind me to book a table.", ["reminder.set"]),
        ("remind me at nine to feed the cat and lock the door", ["reminder.set"]),
        ("wake me at seven every Monday and Friday", ["alarm.set"]),
    ],
)
def test_each_request_in_a_sentence_happens_once(talk, sentence, expected):
    talk.say(sentence)
    assert tools(talk) == expected


def test_a_request_waits_behind_a_question(talk):
    assert talk.say("set a timer and add rice to the list") == "For how long?"
    talk.say("nine minutes")
    assert tools(talk) == ["timer.start", "list.add"]


def test_talk_can_follow_a_request(talk):
    decision = talk.decide("set a timer for ten minutes and tell me a joke")
    assert (len(decision.calls), decision.then) == (1, Talk("tell me a joke"))


def test_a_step_that_needs_a_result_goes_to_the_model(talk):
    sentence = "work out 12 times 3, then set a timer for that many minutes"
    decision = talk.decide(sentence)
    assert (decision.by, decision.calls) == ("model", ())
    assert decision.then == Delegate(
        sentence,
        (
            ("work out 12 times 3", ("math.calculate",)),
            ("set a timer for that many minutes", ("timer.start",)),
        ),
    )


@pytest.mark.parametrize(
    "question",
    [
        "is the lamp on",
        "did you start the table saw",
        "should I turn on the fan?",
        "what happens if I start the table saw",
        "can you tell me whether the lamp is on",
        "how do I clear the shopping list",
        "did I set a timer for ten minutes",
        "have you preheated the printer for PLA",
    ],
)
def test_a_question_changes_nothing(talk, specs, question):
    chosen = talk.decide(question).chosen
    assert chosen is None or chosen.tool in [spec.name for spec in specs if not spec.changes]


@pytest.mark.parametrize(
    "order", ["Could you start the table saw?", "would you please turn the table saw on"]
)
def test_a_polite_question_is_a_command(talk, order):
    talk.say(order)
    assert talk.ran == [SAW_ON]


@pytest.mark.parametrize(
    "words",
    [
        "Don't start the table saw.",
        "please do not turn on the table saw",
        "never switch the table saw on",
        "I don't want you to start the table saw",
        "whatever you do, don't start the table saw",
        "you mustn't turn on the table saw",
        "no need to preheat the printer for PLA",
        "I don't want you to set a timer for ten minutes",
        "start the table saw, no, don't",
        "start the table saw. Never mind.",
        "I didn't ask you to clear the shopping list",
    ],
)
def test_what_is_negated_does_not_happen(talk, words):
    assert talk.say(words).startswith("Okay")
    assert (talk.ran, talk.pending) == ([], None)


def test_some_negations_are_requests(talk):
    talk.say("don't let me forget to ring the bank at 3 pm")
    assert talk.ran == [Call("reminder.set", {"text": "ring the bank", "time": "15:00"})]
    talk.say("remind me not to snack at 9 pm")
    assert talk.ran[0].args["text"] == "not to snack"


@pytest.mark.parametrize(
    "order", ["fire up the table saw", "start the tabel saw", "start the saw", "table saw on?"]
)
@pytest.mark.parametrize("yes", ["yes", "Yeah, go ahead.", "yes, switch it on"])
def test_switching_on_is_confirmed_unless_the_words_were_exact(talk, order, yes):
    assert talk.say(order) == "Switch the table saw on?"
    assert talk.ran == []
    talk.say(yes)
    assert talk.ran == [SAW_ON]


@pytest.mark.parametrize(
    "answer",
    ["no", "no thanks", "wait", "yes but not now", "yes, the lamp", "thank you", "maybe", "yes? why", "stop"],
)
def test_only_a_yes_confirms(talk, answer):
    talk.say("fire up the table saw")
    talk.say(answer)
    assert "output.set" not in tools(talk)


def test_a_confirmation_lapses_at_another_request(talk):
    talk.say("fire up the table saw")
    talk.say("what time is it")
    talk.say("yes")
    assert talk.ran == []


def test_a_confirmation_belongs_to_one_call(talk):
    talk.say("fire up the table saw and fire up the fan")
    assert talk.say("yes").endswith("Switch the fan on?")
    assert talk.ran == [SAW_ON]


def test_a_corrected_call_is_confirmed_afresh(talk):
    talk.say("fire up the table saw")
    assert talk.say("no, the fan") == "Switch the fan on?"


@pytest.mark.parametrize(
    "order", ["turn off the porch lamp", "switch the lamp in the cellar off", "switch off the band saw"]
)
def test_another_thing_of_the_same_sort_is_not_switched(talk, order):
    assert "not connected" in talk.say(order)
    talk.say("turn off the damn lamp")
    assert tools(talk) == ["output.set"]


def test_switching_off_never_asks(talk):
    talk.say("kill the tabel saw")
    assert talk.ran == [Call("output.set", {"name": "table saw", "on": False})]
    talk.say("turn everything off")
    assert [call.args["on"] for call in talk.ran] == [False] * 3


@pytest.mark.parametrize("order", ["turn on the fan at 5 pm", "turn off the lamp in ten minutes"])
def test_what_cannot_be_put_off_is_not_done_now_instead(talk, order):
    assert "straight away" in talk.say(order)
    assert talk.ran == []


def test_a_command_is_confirmed_unless_it_was_exact(talk):
    assert talk.say("Preheat the printer for P.L.A.") == "Heating for PLA."
    assert (
        talk.say("warm the printer up for flexable nylon")
        == "Did you say: preheat the printer for flexible nylon?"
    )
    assert talk.say("open the gate") == "Did you say: open the gate?"
    assert talk.say("preheat the printer") == "Which one: PLA, PETG or flexible nylon?"


def test_a_request_that_is_only_partly_understood_is_confirmed(talk):
    talk.say("wake me at six")
    assert talk.say("get rid of whichever alarm grandpa hates") == "Cancel the alarm?"


def test_the_follow_up_window_changes_something_only_when_sure(talk):
    unsure = "get rid of whichever alarm grandpa hates"
    decision = talk.decide(unsure, follow_up=True)
    assert (decision.calls, decision.then) == ((), None)
    talk.say("set a timer for two minutes", follow_up=True)
    assert tools(talk) == ["timer.start"]


@pytest.mark.parametrize("words", ["Stop!", "be quiet", "okay stop", "that's enough"])
def test_stop_needs_no_model_even_after_a_question(talk, words):
    talk.say("set a reminder")
    decision = talk.decide(words)
    assert (decision.by, decision.calls, decision.then) == ("template", (Call("system.stop"),), None)


@pytest.mark.parametrize("words", ["okay", "thank you", "turn it off", "stop the alarm", "I'm up"])
def test_more_words_stop_a_ring(talk, words):
    assert talk.decide(words, ringing=True).calls == (Call("system.stop"),)


@pytest.mark.parametrize(
    "words",
    [
        "is it going to be wet on Saturday",
        "who won the cup final yesterday",
        "put some reggae on",
        "ring my brother",
        "switch on the porch heater",
        "get me a cab to the station",
    ],
)
def test_the_model_is_not_asked_what_it_would_invent(talk, words):
    decision = talk.decide(words)
    assert isinstance(decision.then, Say)
    assert decision.chosen is None


@pytest.mark.parametrize(
    "words",
    [
        "why do leaves change colour",
        "hello",
        "how long do tortoises live",
        "When was the euro introduced?",
        "who won the world cup in 1998",
        "qwfp zxcv",
    ],
)
def test_anything_else_is_talk(talk, words):
    assert talk.decide(words).then == Talk(words)


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("wake me at 7 on the 31st of February", "no such date"),
        ("set an alarm for 25:70", "no such time"),
        ("remind me to pay the rent every month", "only daily"),
        ("set a timer for zero seconds", "timer"),
        ("what is 1 divided by 0", "zero"),
        ("what is 9 to the power of 9 to the power of 9", "too"),
        ("convert 5 blorps to metres", "blorps"),
        ("set a timer " * 1000, "too long"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_input_gets_a_short_reason(talk, words, reason):
    assert reason in talk.say(words)
    assert talk.ran == []


def test_a_long_question_is_left_to_the_model(talk):
    question = "Why is it that " + "some very " * 100 + "old trees are hollow?"
    assert talk.decide(question).then == Talk(question)


def test_a_decision_can_cross_to_another_process_and_come_back(talk):
    decision = pickle.loads(pickle.dumps(talk.decide("set a timer")))
    assert isinstance(decision.then, Ask)
    talk.pending = decision.then
    assert talk.decide("one minute").calls == (Call("timer.start", {"seconds": 60}),)
