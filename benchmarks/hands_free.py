"""The real daemon in the virtual room: its idle cost, and how soon a voice or a press silences it.

python -m benchmarks.hands_free [TRIES] [KEY=VALUE...]
"""

import sys
import tempfile
import time
from contextlib import closing, redirect_stdout
from io import StringIO
from pathlib import Path

import psutil

from tests.rig.acoustics import convolve
from tests.rig.daemon import Daemon
from tests.rig.person import speech
from tests.rig.room import PERSON, RATE, Room

NOTICE = "Rain will arrive from the west in the morning and will linger over the hills well into the evening"
IDLE_S = 10


def processes(daemon):
    """Each with its name."""
    root = psutil.Process(daemon.process.pid)
    names = {root: "main"} | dict.fromkeys(root.children(), "fork server")
    return names | {each: each.name() for each in root.children(recursive=True) if each not in names}


def idle_cost(daemon):
    tree = processes(daemon)
    before = {process: sum(process.cpu_times()[:2]) for process in tree}
    time.sleep(IDLE_S)
    shares = {name: (sum(each.cpu_times()[:2]) - before[each]) / IDLE_S for each, name in tree.items()}
    parts = ", ".join(f"{name} {share:.1%}" for name, share in shares.items() if share)
    return f"{sum(shares.values()):.1%} of a core ({parts})"


def interrupt(daemon, room, words):
    """Milliseconds from the first sound of the words, or from a press, to Harken's last."""
    mark, start = daemon.mark(), room.now()
    daemon.call("notify", text=NOTICE)
    room.wait_for_sound(start)
    room.let_pass(1)
    began = room.now()
    if words is None:
        daemon.call("press")
    else:
        room.say(words)
    room.let_pass(0.7)
    outcomes = [turn["outcome"] for turn in daemon.seen(mark, "TurnEnded")][:1]
    silent = room.audible(start)[-1]
    if words is not None:
        began += find(words, room.since(began, PERSON)) + (abs(words) > 500).argmax()
    daemon.call("press")
    daemon.ask("stop")
    daemon.wait_for_state("notifier", "open")
    daemon.wait_for_state("session", "idle")
    return f"{(silent - began) * 1000 / RATE:.0f} ms {''.join(outcomes)}"


def find(words, microphone):
    """Where they begin among the echo."""
    return convolve(microphone, words[::-1]).argmax() - len(words) + 1


def main(tries="3", *settings):
    report = []
    with (
        tempfile.TemporaryDirectory() as name,
        redirect_stdout(StringIO()),
        closing(Room(Path(name))) as room,
    ):
        stop = speech("Stop.")
        with Daemon(Path(name), "audio.buffer_ms=10", *settings, room=room) as daemon:
            room.let_pass(2)
            report.append(f"Idle: {idle_cost(daemon)}")
            room.add_echo(delay_ms=60, gain=0.8)
            daemon.call("notify", text=NOTICE)
            daemon.wait_for_event(0, "TurnEnded")
            for label, words in {"Stop": stop, "A press": None}.items():
                report.append(
                    f"{label}: {', '.join(interrupt(daemon, room, words) for _ in range(int(tries)))}"
                )
            report.append(f"The room was learnt anew {daemon.output.count('echo has changed')} times")
    print(*report, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
