"""How often understanding is right, and how long it takes. The language model is not involved.

    python -m benchmarks.understanding arguments
    python -m benchmarks.understanding requests FILE
    python -m benchmarks.understanding trivia
    python -m benchmarks.understanding speed

A line of FILE is {"text", "tools", "args"}: the right tools (none, if empty) and the arguments to check.
`arguments.jsonl` has that form, is model-labelled, and lists every argument of each call.
"""

import json
import re
import sys
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import product
from pathlib import Path
from statistics import fmean, quantiles
from tempfile import TemporaryDirectory
from typing import Any

import click

from harken.config.schema import Settings
from harken.daemon.models import store
from harken.daemon.nlu.decision import Situation, Talk
from harken.daemon.nlu.interpreter import Interpreter
from harken.daemon.registry.toolbox import load_tools
from harken.daemon.tools.kinds import CHOICE
from harken.daemon.tools.origin import TYPED
from harken.daemon.tools.tool import Call, Parameter, ToolSpec

ARGUMENTS = Path(__file__).with_name("arguments.jsonl")
MONDAY_NOON = Situation(datetime(2027, 1, 4, 12, tzinfo=UTC), TYPED)
OUTPUTS = [{"name": "desk lamp", "pin": 5}, {"name": "extractor", "pin": 6}, {"name": "heater", "pin": 13}]

VERBS = "calibrate flush lock rinse reboot inspect warm tilt drain polish".split()  # noqa: SIM905
PLACES = ["north", "south", "garage", "attic", "basement"]
THINGS = (  # noqa: SIM905
    "kiln lathe router aquarium projector greenhouse boiler scanner compressor telescope incubator winch "
    "plotter sauna turbine forge loom centrifuge antenna hopper"
).split()


def built_in(**settings: Any) -> tuple[ToolSpec, ...]:
    with TemporaryDirectory() as no_plugins:
        return load_tools(Settings.model_validate({"plugins": no_plugins, **settings})).specs


def interpreter_for(specs: Sequence[ToolSpec], cache: Path | None = None) -> Interpreter:
    return Interpreter(specs, store.fetch(store.locate("meaning", Settings().models.meaning)).path, cache)


def cases(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text().splitlines()]


def score(file: Path, specs: Sequence[ToolSpec], *, every_argument: bool) -> None:
    interpreter, changing = interpreter_for(specs), {spec.name for spec in specs if spec.changes}
    outcomes: dict[str, list[bool]] = {"right": [], "wrong action": [], "needless tool": []}
    for case in cases(file):
        call = interpreter.interpret(case["text"], MONDAY_NOON).chosen
        args = {k: v for k, v in call.args.items() if every_argument or k in case["args"]} if call else {}
        right = call is not None and call.tool in case["tools"] and args == case["args"]
        if case["tools"]:
            outcomes["right"].append(right)
        else:
            outcomes["needless tool"].append(call is not None)
        outcomes["wrong action"].append(call is not None and not right and call.tool in changing)
        if not right and (call or case["tools"]):
            print(f"{case['text']!r}: {call}", file=sys.stderr)
    for name, results in outcomes.items():
        if results:
            print(f"{name}: {sum(results)} of {len(results)}, {fmean(results):.1%}")


@click.group()
def main() -> None:
    pass


@main.command()
def arguments() -> None:
    score(ARGUMENTS, built_in(outputs=OUTPUTS), every_argument=True)


@main.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
def requests(file: Path) -> None:
    score(file, built_in(), every_argument=False)


@main.command()
def trivia() -> None:
    """General knowledge must reach the language model: no tool, and no "I have no way to know"."""
    interpreter, questions = interpreter_for(built_in()), cases(ARGUMENTS.with_name("trivia.jsonl"))
    decisions = {case["text"]: interpreter.interpret(case["text"], MONDAY_NOON) for case in questions}
    wrong = {text: each for text, each in decisions.items() if not isinstance(each.then, Talk)}
    for text, decision in wrong.items():
        print(f"{text!r}: {decision.chosen or decision.then}", file=sys.stderr)
    print(f"not left to the model: {len(wrong)} of {len(questions)}")


@main.command()
def speed() -> None:
    base = built_in(outputs=OUTPUTS)
    jobs = list(product(VERBS, THINGS))
    placed = [(verb, f"{place} {thing}") for verb, thing in jobs for place in PLACES]
    parts = Parameter("part", CHOICE, choices=tuple(f"{a} {b} {n}" for a, b in jobs for n in "abcde"))
    store_room = ToolSpec("parts.fetch", "Fetch a part.", (parts,), ("fetch the {part}", "bring me a {part}"))
    ordinary = [case["text"] for case in cases(ARGUMENTS)]
    setups = {
        "built-in tools": (base, []),
        "200 more tools": with_tools(base, jobs),
        "1,000 more tools": with_tools(base, placed),
        "1,000 choices": ([*base, store_room], [f"go and get me the {part}s" for part in parts.choices[::5]]),
    }
    with TemporaryDirectory() as cache:
        for name, (specs, own) in setups.items():
            starts = []
            for _ in range(2):
                began = time.perf_counter()
                interpreter = interpreter_for(specs, Path(cache))
                starts.append(time.perf_counter() - began)
            spent, reached = [], 0
            for text in (*ordinary, *own):
                began = time.perf_counter()
                call = interpreter.interpret(text, MONDAY_NOON).chosen
                spent.append((time.perf_counter() - began) * 1000)
                reached += bool(call and text in own and all(word in text for word in words_of(call)))
            cuts = quantiles(spent, n=100)
            print(
                f"{name}: median {cuts[49]:.1f} ms, 99% {cuts[98]:.1f} ms, slowest {max(spent):.1f} ms; "
                f"learning {starts[0]:.1f} s, warm start {starts[1]:.2f} s; reached {reached} of {len(own)}"
            )


def with_tools(base: Sequence[ToolSpec], jobs: Sequence[tuple[str, str]]) -> tuple[list[ToolSpec], list[str]]:
    """A tool for each verb and thing, and a request for each in other words than its examples'."""
    mode = Parameter("mode", CHOICE, required=False, choices=("gently", "quickly", "fully"))
    many = [
        ToolSpec(
            f"{thing.replace(' ', '_')}.{verb}",
            verb,
            (mode,),
            (f"{verb} the {thing} [{{mode}}]", f"time to {verb} my {thing}"),
        )
        for verb, thing in jobs
    ]
    return [*base, *many], [f"the {thing} needs you to {verb} it" for verb, thing in jobs]


def words_of(call: Call) -> list[str]:
    """What a sentence must hold for this call of an invented tool to be the right one."""
    return [str(call.args["part"])] if "part" in call.args else re.split(r"[._]", call.tool)


if __name__ == "__main__":
    main()
