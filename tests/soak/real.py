"""The real daemon and models, spoken to in the virtual room and then left alone, in real time."""

import signal
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click

from tests.rig import furniture
from tests.rig.daemon import Daemon
from tests.rig.home import make_home, stamps
from tests.rig.online import Internet
from tests.rig.person import speech
from tests.rig.room import Room
from tests.rig.waiting import wait_for
from tests.soak import gauges
from tests.soak.talk import NEEDED_TOOLS, errands

WARM_UP = 0.25
SPINNING = 0.25
SETTLE_S = 30
"""Memory is read only once the second recognizer and the reasoner have been let go."""
SETTINGS = ["log.transcripts=false", "timezone=UTC", "models.reasoner_idle_seconds=15"]
TIDYING_UP = [
    "Stop.",
    "Stop the music.",
    "Cancel all timers.",
    "Cancel all alarms.",
    "Set a timer for six days.",
]
"""Nothing may fall due in the silence, but something should be waiting to."""


def converse(harken, room, requests, seconds, pause_s):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        mark = harken.mark()
        room.say(speech("Hey Jarvis.", next(requests)))
        with suppress(AssertionError):  # One that goes unheard shows in the count of turns.
            wait_for(lambda mark=mark: harken.seen(mark, "TurnEnded"), "the turn to end", patience=40)
        yield
        time.sleep(pause_s)
    for request in TIDYING_UP:
        harken.call("ask", text=request)
    harken.wait_for_state("session", "idle")


def traces(harken):
    """What any write would change: the files, with the log among them, and the kernel's own count."""
    written = {each.pid: each.io_counters().write_bytes for each in gauges.family(harken.process.pid)}
    return set(stamps(harken.folder).items()) | set(written.items())


def processor_seconds(harken):
    return sum(sum(each.cpu_times()[:2]) for each in gauges.family(harken.process.pid))


def soak(harken, room, requests, talk_s, idle_s, pause_s):
    asked = len([*converse(harken, room, requests, WARM_UP * talk_s, pause_s)])
    time.sleep(SETTLE_S)
    warm = gauges.read(harken.process.pid)
    asked += len([*converse(harken, room, requests, (1 - WARM_UP) * talk_s, pause_s)])
    time.sleep(SETTLE_S)  # For any notice that waited, and for the reasoner to be let go.
    before, used_s, idle_s = traces(harken), processor_seconds(harken), max(idle_s, SETTLE_S)
    time.sleep(idle_s)
    problems = [f"Written while idle: {what}" for what, _ in traces(harken) - before]
    load = (processor_seconds(harken) - used_s) / idle_s
    print(f"The silence took {load:.1%} of a core.")
    problems += ["Something spins"] if load > SPINNING else []
    problems += gauges.compare(warm, gauges.read(harken.process.pid))

    mark = harken.mark()
    room.say(speech("Hey Jarvis.", "What is the capital of France?"))
    problems += [] if "Paris" in harken.wait_for_event(mark, "Said")["text"] else ["It no longer answers"]
    problems += [
        f"{each} never ran" for each in NEEDED_TOOLS - {ran["tool"] for ran in harken.seen(0, "ToolRan")}
    ]
    heard = len(harken.seen(0, "Heard", final=True, typed=False)) - 1
    outcomes = Counter(turn["outcome"] for turn in harken.seen(0, "TurnEnded"))
    print(f"\nIt took {heard} of {asked} spoken requests. All turns: {dict(outcomes)}")
    return problems + ([] if heard > 0.8 * asked else ["It missed too many requests"])


@click.command(help=__doc__)
@click.option("--talk", default=19.0, show_default=True, help="Minutes of conversation.")
@click.option("--idle", default=10.0, show_default=True, help="Minutes of silence after it.")
@click.option("--pause", default=2.0, show_default=True, help="Seconds between turns.")
@click.option("--seed", default=1, show_default=True)
def main(talk, idle, pause, seed):
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    began = time.monotonic()
    with (
        TemporaryDirectory() as home,
        TemporaryDirectory() as rig,
        closing(Room(Path(rig))) as room,
        Internet() as internet,
    ):
        furniture.furnish(Path(rig))
        env = make_home(Path(home))
        settings = SETTINGS + furniture.settings(rig, internet.url, furniture.stand_in_reasoner())
        with Daemon(Path(home), *settings, room=room, env=env, echo_output=False) as harken:
            problems = soak(harken, room, errands(Random(seed)), talk * 60, idle * 60, pause)
            if problems:
                print(harken.output)
    print(f"It ran for {(time.monotonic() - began) / 60:.1f} minutes.")
    print(*problems or ["All is level, and nothing was written while idle."], sep="\n")
    raise SystemExit(bool(problems))


if __name__ == "__main__":
    main()
