"""Many turns on a fast clock: the real actors, understanding and database among make-believe models."""

import gc
import os
import time
from collections import Counter
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click

from tests.conversations.world import SteppedClocks, World
from tests.rig import furniture
from tests.rig.home import make_home
from tests.rig.online import Internet
from tests.soak import gauges
from tests.soak.talk import NEEDED_TOOLS, errands

WARM_UP = 0.1


@contextmanager
def furnished_world():
    with TemporaryDirectory() as name, Internet() as internet:
        folder = Path(name)
        os.environ["CACHE_DIRECTORY"] = make_home(folder)["CACHE_DIRECTORY"]  # For the music's index.
        furniture.furnish(folder)
        with World(
            "listen.mode=wake", *furniture.settings(folder, internet.url, furniture.stand_in_reasoner())
        ) as world:
            internet.now = lambda: datetime.fromtimestamp(SteppedClocks(world.system.clock).wall(), UTC)
            world.model.answer = "It is hard to say. Ask again."
            world.reasoner.answer, world.reasoner.thought = "Yes", lambda _: "Yes"
            yield world, internet


def take_turn(world, random, request):
    """Spoken or typed, and now and then cut short or followed by a notice."""
    if random.random() < 0.2:
        world.ask(request)
    else:
        world.wake()
        world.say(request, then_wait=1)
    if world.ringing or random.random() < 0.1:
        world.press()
    if random.random() < 0.05:
        world.command("notify", text="The post has come.")
    world.wait_until(lambda: world.system.state("session") in ("idle", "follow_up", "listening"), step=0.5)


def forget_the_record(world, internet):
    """What the make-believe parts keep for a test to look at is not Harken's memory."""
    for record in (
        world.events,
        world.voice.speakers,
        world.library.queries,
        world.decoder.jobs,
        internet.visits,
    ):
        record.clear()
    for model in (world.model, world.reasoner):
        for record in (model.prompts, model.previews, model.recalls, model.thoughts, model.worked_at):
            record.clear()
    del world.spoken[:-2], world.card.sounds[:-8]
    world.voice.texts = dict([*world.voice.texts.items()][-16:])


@click.command(help=__doc__)
@click.option("--turns", default=10_000, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(turns, seed):
    random, outcomes, tools, warm, began = Random(seed), Counter(), set(), None, time.monotonic()
    reasoned = 0
    with furnished_world() as (world, internet):
        for request in errands(random):
            take_turn(world, random, request)
            outcomes.update(turn["outcome"] for turn in world.seen("TurnEnded"))
            tools.update(ran["tool"] for ran in world.seen("ToolRan"))
            reasoned += len(world.reasoner.prompts)
            forget_the_record(world, internet)
            if not warm and outcomes.total() >= WARM_UP * turns:
                gc.collect()
                warm, objects = gauges.read(os.getpid()), len(gc.get_objects())
            if outcomes.total() >= turns:
                break
        gc.collect()
        problems = gauges.compare(warm, gauges.read(os.getpid()))
        print(f"| Python objects | {objects:,} | {len(gc.get_objects()):,} |\n")
        problems += [f"{each.name} was restarted" for each in world.system.reports() if each.restarts]
        problems += [f"Dead letter: {letter}" for letter in world.system.dead_letters()]
        problems += [f"A turn's outcome was {each}" for each in ("failed", "timeout") if outcomes[each]]
        problems += [f"{each} never ran" for each in NEEDED_TOOLS - tools]
        problems += [] if reasoned else ["The reasoner was never asked"]
        hours = world.system.clock.now() / 3600
    print(f"{dict(outcomes)} with {len(tools)} tools: {hours:.1f} hours in {time.monotonic() - began:.0f} s")
    print(*problems or ["All is level."], sep="\n")
    raise SystemExit(bool(problems))


if __name__ == "__main__":
    main()
