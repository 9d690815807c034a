"""Tools that come with a few examples, and the cache of what is learnt from them."""

from datetime import UTC, datetime
from typing import Literal

import pytest

from harken.config.errors import HarkenError
from harken.daemon.nlu.decision import Ask, Situation
from harken.daemon.nlu.interpreter import Interpreter
from harken.daemon.tools.kinds import Duration, Place
from harken.daemon.tools.origin import TYPED
from harken.daemon.tools.tool import Call, ToolSpec, tool
from tests.manual import examples

NOW = Situation(datetime(2027, 1, 4, 12, tzinfo=UTC), TYPED)


@tool(
    "garden.water",
    examples=["water the {bed} for {seconds}", "give the {bed} a drink"],
    ask={"seconds": "How long?"},
)
def water(bed: Literal["roses", "lawn", "herb bed"], seconds: Duration):
    """Water part of the garden."""


@tool("sign.show", examples=["show {message} on the sign", "make the sign say {message}"])
def show(message: str, blinking: bool = False):
    """Put a message on the door sign."""


@tool(
    "dice.roll", examples=["roll {count} dice with {sides} sides", "roll a {sides} sided die"], changes=False
)
def roll(sides: int, count: int = 1):
    """Roll dice."""


@tool("weather.get", examples=["what's the weather [in {place}]", "will it rain today"], changes=False)
def weather(place: Place | None = None):
    """Tell the weather."""


@tool("note.pass", examples=["leave a note for {person} saying {message}"])
def pass_note(person: str, message: str):
    """Leave a note for someone."""


@tool("cat.feed")
def feed():
    """Feed the cat."""


@tool("tickets.file_bug", confirm="inexact")
def file_bug(title: str):
    """File a bug report (in the tracker)."""


@tool("tank.level", examples=["how full is the water tank"])
def level():
    """A program that only reports, though Harken cannot know that."""


PLANTS = {}
exec(examples("python", "plugins.md", "A Python function")[0], PLANTS)

OWN = (water, show, roll, weather, pass_note, feed, file_bug, level, PLANTS["watered"], PLANTS["check"])
ADDED = [each.spec for each in OWN]


@pytest.fixture(scope="module")
def extended(interpreter, specs, meaning_model, cache):
    # The toolbox leaves the built-in dice out when a plugin has its own.
    kept = (spec for spec in specs if spec.name != "fun.dice" and spec.skill != "weather")
    return Interpreter([*kept, *ADDED], meaning_model, cache)


@pytest.mark.parametrize(
    ("words", "by", "call"),
    [
        (
            "Water the herb bed for five minutes.",
            "template",
            Call("garden.water", {"bed": "herb bed", "seconds": 300}),
        ),
        (
            "the lawn needs half an hour of water",
            "meaning",
            Call("garden.water", {"bed": "lawn", "seconds": 1800}),
        ),
        ("show Back at Two on the sign", "template", Call("sign.show", {"message": "Back at Two"})),
        ("I want the sign to say closed", "meaning", Call("sign.show", {"message": "closed"})),
        ("roll three dice with twenty sides", "template", Call("dice.roll", {"count": 3, "sides": 20})),
        ("throw a twelve sided die", "meaning", Call("dice.roll", {"sides": 12})),
        (
            "leave a note for Sam saying dinner is late",
            "template",
            Call("note.pass", {"person": "Sam", "message": "dinner is late"}),
        ),
        ("how much is in the water tank", "meaning", Call("tank.level")),
        ("I watered the fern", "template", Call("plants.watered", {"plant": "fern"})),
        ("the cactus has had its water", "template", Call("plants.watered", {"plant": "cactus"})),
        ("when did I last water the fern", "template", Call("plants.check", {"plant": "fern"})),
        ("when was the cactus last watered", "meaning", Call("plants.check", {"plant": "cactus"})),
        ("give the cat its food", "meaning", Call("cat.feed")),
        ("set a timer for two minutes", "template", Call("timer.start", {"seconds": 120})),
    ],
)
def test_a_few_examples_are_enough(extended, words, by, call):
    decision = extended.interpret(words, NOW)
    assert (decision.by, decision.chosen) == (by, call)


def test_the_model_reads_free_words_for_a_tool_with_no_examples(extended):
    words = "report a bug about the login page"
    assert extended.interpret(words, NOW).then.tools == ("tickets.file_bug",)


def test_a_tool_asks_its_own_question(extended):
    question = extended.interpret("give the roses a drink", NOW).then
    assert isinstance(question, Ask)
    assert question.question == "How long?"


@pytest.mark.parametrize(
    "words", ["is it going to snow tomorrow", "give me the forecast", "how cold is it outside"]
)
def test_a_plugin_takes_over_the_requests_of_the_skill_that_it_replaces(extended, words):
    assert extended.interpret(words, NOW).calls == (Call("weather.get"),)


@pytest.mark.parametrize("example", ["open (the door", "open the] door", "?!"])
def test_an_example_that_cannot_be_used_names_its_tool(example):
    with pytest.raises(HarkenError, match=r"door\.open"):
        ToolSpec("door.open", "Open the door.", examples=(example,))


def test_a_warm_start_writes_nothing(interpreter, specs, meaning_model, cache):
    def state():
        return {file: file.stat().st_mtime_ns for file in (cache, *cache.iterdir())}

    before = state()
    again = Interpreter(specs, meaning_model, cache)
    assert state() == before
    assert again.interpret("I could do with some quiet", NOW) == interpreter.interpret(
        "I could do with some quiet", NOW
    )


def test_the_name_of_the_cache_is_the_same_in_every_process(specs):
    assert " at 0x" not in repr(specs)
