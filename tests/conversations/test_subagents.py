"""Work behind the conversation."""

import sys
from dataclasses import replace

import pytest

from harken import Call, Confirmation, Pause, Progress, Question, Refusal, Solve, Think, Unanswered
from harken.daemon.actors.subagents import MOST_TASKS
from harken.daemon.runtime.messages import Directive
from harken.daemon.scheduler.notices import MAX_WAITING
from harken.daemon.tools.tool import Reply, Tool
from tests.conversations.errands import errands, tasks, until_heard

WORKING = "I'm working on it."


def slowly(seconds=10):
    def work():
        yield Progress("half way")
        yield Pause(seconds)
        return "All set."

    return work


def think():
    return (yield Think("Where to?"))


def test_a_background_tool_says_it_is_working_lets_the_conversation_go_on_and_reports_once():
    with errands(trip=slowly()) as world:
        assert world.ask("plan my trip") == WORKING
        assert "4" in world.ask("what is two plus two")
        assert "All set." not in world.heard
        world.wait(120)
        assert world.heard.count("All set.") == 1
        assert [ran["outcome"] for ran in world.seen("ToolRan") if ran["tool"] == "trip.plan"] == [
            "started",
            "done",
        ]
        assert world.system.state("subagents") == "idle"


def test_asking_what_is_running_does_not_displace_a_report():
    def work():
        raise Refusal("The road is shut.")

    with errands(trip=work) as world:
        world.ask("plan my trip")
        world.wait(30)
        world.ask("what are you working on")
        assert "The road is shut." in world.ask("did it work")


def test_an_inline_call_that_proves_slow_becomes_a_task_and_a_task_waits_for_it():
    def toss():
        return f"It was {(yield Call('fun.coin'))}"

    with errands(trip=toss) as world:
        toolbox = world.system.cells["router"].actor._toolbox
        coin = toolbox.tools["fun.coin"]
        rest = Tool(replace(coin.spec, route="background"), slowly(), timeout=60, title="the coin")
        slow = Tool(coin.spec, lambda **_: Reply(WORKING, rest=rest))
        toolbox.tools = {**toolbox.tools, "fun.coin": slow}

        assert world.ask("flip a coin") == WORKING
        assert [task["title"] for task in tasks(world)] == ["the coin"]
        until_heard(world, "All set.")
        world.ask("plan my trip")
        until_heard(world, "It was All set.")


def test_a_report_that_is_ready_at_once_still_follows_the_reply():
    with errands(trip=lambda: "All set.") as world:
        world.say("plan my trip", then_wait=5)
        assert world.heard == f"{WORKING} All set."


def test_a_guess_starts_nothing_and_answers_nothing():
    with errands() as world:
        world.say("plan my trip")
        until_heard(world, "Which city?")
        world.wait(0.4)
        world.say("San")
        world.wait_until(lambda: world.system.state("reactor") == "deferring", step=0.01)
        world.say("Marino", then_wait=5)
        assert "Booked San Marino" in world.heard


def test_a_doubted_answer_is_asked_for_again_and_never_reaches_the_task():
    with errands() as world:
        world.say("plan my trip")
        until_heard(world, "Which city?")
        world.wait(0.4)
        world.system.engines["speech"].sure = False
        world.say("Parma")
        until_heard(world, "What is your answer?")
        world.wait(0.4)
        world.system.engines["speech"].sure = True
        world.say("Palma", then_wait=5)
        assert "Booked Palma" in world.heard


def refuse():
    raise Refusal("No trains run.")


@pytest.mark.parametrize(
    ("work", "reason"),
    [
        (refuse, "No trains run."),
        (lambda: 1 / 0, "Something went wrong."),
        (sys.exit, "Something went wrong."),
        (lambda: None, "Something went wrong."),
        (lambda: (step for step in ["no step"]), "Something went wrong."),
        (lambda: (step for step in [Pause(float("nan"))]), "Something went wrong."),
        (lambda: (step for step in [Call("pizza.order")]), "I have no tool called"),
        (slowly(31), "It took too long."),
    ],
)
def test_one_that_fails_says_so_once(work, reason):
    with errands(trip=work) as world:
        world.ask("plan my trip")
        world.wait(60)
        assert world.heard.count("I couldn't finish the trip.") == 1
        assert reason in world.heard
        assert "All set." not in world.heard


def test_its_question_cuts_in_and_owns_the_next_utterance_whatever_it_sounds_like():
    def later():
        yield Pause(3)
        return f"Noted {(yield Question('Which city?'))}"

    with errands("listen.mode=button", trip=later) as world:
        world.ask("plan my trip")
        world.command("ask", text="Why are you so quiet?")
        until_heard(world, "Which city?")
        assert "The end." not in world.heard
        world.wait(0.4)
        world.say("set a timer for five minutes", then_wait=8)
        assert "Noted set a timer for five minutes" in world.heard
        assert not world.context.known_names()["timer"]
        assert [ran["tool"] for ran in world.seen("ToolRan")] == ["trip.plan"] * 2


def test_a_request_from_before_the_question_is_no_answer_and_is_not_lost():
    def later():
        yield Pause(3)
        return f"Booked {(yield Question('Which city?'))}"

    with errands(trip=later) as world:
        world.ask("plan my trip")
        world.wait(2.2)
        world.start_saying("what is two plus two", seconds=2)
        until_heard(world, "Which city?")
        assert world.ask("Oslo") == "Okay."
        world.wait(10)
        assert "Booked Oslo" in world.heard
        assert "4" in world.heard


def test_one_asks_at_a_time_and_each_gets_its_own_answer():
    with errands() as world:
        world.ask("plan my trip")
        until_heard(world, "Which city?")
        world.context.device.start_task("pizza.order")
        world.wait(30)
        assert "What size?" not in world.heard
        until_heard(world, "Which city?", times=2)
        world.ask("Oslo")
        until_heard(world, "What size?")
        world.ask("large")
        world.wait(10)
        assert "Booked Oslo" in world.heard
        assert "Sized large" in world.heard


def test_the_deadline_stands_still_for_a_question_and_then_runs_on():
    def work():
        yield Pause(20)
        yield Question("Which city?")
        yield Pause(9)
        yield Progress("in time")
        yield Pause(2)
        return "All set."

    with errands(trip=work) as world:
        world.ask("plan my trip")
        until_heard(world, "Which city?", times=2)
        world.ask("Oslo")
        world.wait(9.5)
        assert tasks(world)[0]["progress"] == "in time"
        world.wait(10)
        assert "It took too long." in world.heard


def test_an_unanswered_question_is_asked_twice_and_then_strands_nobody():
    def resourceful():
        try:
            return (yield Question("What size?"))
        except Unanswered:
            return "The usual."

    with errands(order=resourceful) as world:
        world.ask("plan my trip")
        world.context.device.start_task("pizza.order")
        world.wait(30)
        assert "4" in world.ask("what is two plus two")  # The question has lapsed by now.
        world.wait(230)
        assert world.heard.count("Which city?") == world.heard.count("What size?") == 2
        assert "I needed an answer, and didn't get one." in world.heard
        assert "The usual." in world.heard
        assert not tasks(world)


def test_stop_in_answer_cancels_the_task():
    with errands() as world:
        world.ask("plan my trip")
        until_heard(world, "Which city?")
        world.ask("Stop.")
        world.wait(200)
        assert world.heard == f"{WORKING} Which city? Okay."


@pytest.mark.parametrize(
    ("answer", "report"), [("Yes, please.", "True"), ("no", "False"), ("thanks", "False")]
)
def test_a_confirmation_needs_a_plain_yes(answer, report):
    def work():
        return str((yield Confirmation("Go on?")))

    with errands(trip=work) as world:
        world.ask("plan my trip")
        until_heard(world, "Go on?")
        world.ask(answer)
        until_heard(world, report)


def test_tasks_are_listed_and_cancelled_by_voice_and_stop_leaves_them_running():
    tidied = []

    def tidy():
        try:
            yield Pause(25)
        finally:
            tidied.append(True)
        return "Packed."

    with errands(trip=tidy, order=slowly(60)) as world:
        assert world.ask("what are you working on") == "Nothing is running in the background."
        world.ask("order the pizza")
        world.ask("plan my trip")
        assert world.ask("plan my trip") == "I'm still working on the trip."
        world.ask("stop")
        assert (
            world.ask("what are you working on")
            == "I'm working on the pizza: half way. I'm working on the trip."
        )
        assert world.ask("cancel the task") == "Which task: the pizza or the trip?"
        assert world.ask("the trip") == "I've cancelled the trip."
        assert tidied
        world.wait(90)
        assert "All set." in world.heard
        assert "Packed." not in world.heard
        world.ask("order the pizza")
        assert world.ask("stop working on the pizza") == "I've cancelled the pizza."
        world.ask("order the pizza")
        world.ask("plan my trip")
        assert world.ask("cancel all tasks") == "I've cancelled the pizza and the trip."


def test_tasks_that_hang_miss_their_deadline_and_are_bounded():
    with errands(trip=slowly()) as world:
        hung = []
        run_aside = world.system.run_aside
        world.system.run_aside = lambda work, name: (
            hung.append(work) if name == "trip.plan" else run_aside(work, name)
        )
        for _ in range(MOST_TASKS):
            assert world.ask("plan my trip") == WORKING
            world.wait(35)
        assert world.ask("plan my trip") == "I'm working on too many things already."
        while hung:
            hung.pop(0)()
        world.wait(30)
        assert world.heard.count("It took too long.") == MOST_TASKS
        assert "All set." not in world.heard
        assert world.ask("plan my trip") == WORKING


def test_the_model_is_lent_only_while_nobody_has_the_floor_and_its_memory_is_given_back():
    with errands(trip=think) as world:
        world.model.thinking_s = 5
        assert not world.model.has_second_sequence
        world.ask("plan my trip")
        world.wait(3)
        assert world.model.worked_at
        world.start_saying("Why are you so quiet?")
        world.wait_until(lambda: world.system.state("session") == "hearing", step=0.01)
        before = len(world.model.worked_at)
        world.wait_until(lambda: world.system.state("session") == "speaking")
        until_heard(world, "thirteen.")
        assert len(world.model.worked_at) == before
        until_heard(world, "A thought.")
        assert not world.model.has_second_sequence
        assert [message.text for message in world.model.thoughts[0].messages[1:]] == ["Where to?"]


def test_a_key_keeps_the_conversation_across_runs_and_restarts_until_all_is_forgotten(tmp_path):
    def seen_by_the_model(request):
        with errands(trip=think, order=think, folder=tmp_path) as world:
            world.ask(request)
            until_heard(world, "A thought.")
            world.wait(1)
            if request == "order the pizza":
                world.context.facts.erase_all()
            return [message.text for message in world.model.thoughts[-1].messages[1:]]

    assert seen_by_the_model("plan my trip") == ["Where to?"]
    assert seen_by_the_model("plan my trip") == ["Where to?", "A thought.", "Where to?"]
    assert seen_by_the_model("order the pizza") == ["Where to?"]
    assert seen_by_the_model("plan my trip") == ["Where to?"]


def test_the_models_death_fails_the_task_that_was_using_it():
    with errands(trip=think) as world:
        world.model.thinking_s = 20
        world.ask("plan my trip")
        world.wait(3)
        world.system.workers["llm"].kill()
        until_heard(world, "couldn't do it.")


def test_a_task_goes_on_when_the_models_owner_is_restarted():
    with errands(trip=think) as world:
        world.model.thinking_s = 5
        world.ask("plan my trip")
        world.wait(3)
        world.system.send("reactor", Directive.RESTART)
        until_heard(world, "A thought.")


def test_it_calls_tools_and_has_every_change_that_the_model_chooses_confirmed():
    def work():
        total = yield Call("math.calculate", {"expression": "2 + 3"})
        return f"{total} {(yield Solve('start a timer for ten minutes', ['timer.start']))}"

    with errands(trip=work) as world:
        outputs = iter(['timer.start({"seconds": 600})', "done()"])
        world.model.thought = lambda _: next(outputs)
        world.ask("plan my trip")
        until_heard(world, "?")
        assert "timer.start" not in [ran["tool"] for ran in world.seen("ToolRan")]
        world.ask("yes")
        world.wait(10)
        assert "5" in world.seen("Notified")[-1]["text"]
        assert "minutes" in world.ask("how long is left on the timer")


def test_a_restart_reports_the_task_as_lost_once_and_drops_its_question(tmp_path):
    with errands(folder=tmp_path) as world:
        world.ask("plan my trip")
        world.wait_until(world.context.notices.waiting)
    for times in (1, 0):
        with errands(folder=tmp_path) as world:
            world.wait(10)
            assert world.heard == "I was restarted before I finished the trip." * times


def test_a_report_waits_for_room_in_a_full_queue():
    with errands('notify.quiet_hours=["11:00", "12:01"]', trip=lambda: "All set.") as world:
        for _ in range(MAX_WAITING):
            world.command("notify", text="Flood.", expires=30.0)
        world.ask("plan my trip")
        world.wait(120)
        assert world.heard == f"{WORKING} All set."


def test_a_question_in_quiet_hours_is_asked_when_they_end():
    with errands('notify.quiet_hours=["11:00", "12:06"]') as world:
        world.ask("plan my trip")
        world.wait(350)
        assert world.heard == WORKING
        until_heard(world, "Which city?")
        world.wait(0.4)
        world.say("Palma", then_wait=5)
        assert "Booked Palma" in world.heard
