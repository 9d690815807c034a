"""Start-up, idling, the button, the command line, and recovery from faults."""

import os
import signal
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

from tests.rig.daemon import Daemon
from tests.rig.room import RATE, Room
from tests.rig.waiting import wait_for

LONG_REPLY = "what can you do"
WORKERS = {"listener": "speech", "reactor": "llm", "speaker": "voice", "transport": "audio"}


def seconds(action):
    began = time.monotonic()
    action()
    return time.monotonic() - began


def idle_percent(harken):
    root = psutil.Process(harken.process.pid)

    def used():
        return sum(sum(each.cpu_times()[:2]) for each in (root, *root.children(recursive=True)))

    time.sleep(2)
    before = used()
    time.sleep(10)
    return (used() - before) * 10


def press_to_silence_ms(harken, room):
    """The tape runs a little behind, so this errs on the long side."""
    start = room.now()
    harken.call("ask", text=LONG_REPLY)
    room.wait_for_sound(start)
    time.sleep(0.3)
    tick = room.now()
    while (pressed := room.now()) == tick:
        time.sleep(0.0005)
    harken.call("press")
    room.let_pass(0.4)
    return (room.audible(start)[-1] - pressed) * 1000 / RATE


def answers_again(harken, room, mark, part):
    harken.wait_for_event(mark, "Health", part=part, problem="")
    harken.call("ask", text="stop")
    start = room.now()
    harken.call("ask", text="What is the capital of Italy?")
    room.wait_for_sound(start)


def recovery_s(harken, room, actor, worker):
    harken.call("ask", text="stop")
    mark, start = harken.mark(), room.now()
    harken.call("ask", text=LONG_REPLY)
    room.wait_for_sound(start)
    os.kill(harken.actor(actor)["workers"][worker][0], signal.SIGKILL)
    return seconds(lambda: answers_again(harken, room, mark, "sound card" if worker == "audio" else worker))


def main():
    with tempfile.TemporaryDirectory() as name:
        room = Room(Path(name), latency_ms=5)
        began = time.monotonic()
        try:
            with Daemon(Path(name), "audio.buffer_ms=10", room=room, echo_output=False) as harken:
                print(f"Start to ready: {time.monotonic() - began:.1f} s")
                print(f"Idle: {idle_percent(harken):.1f}% of one core")
                status = [seconds(lambda: harken.command("status")) for _ in range(9)]
                print(f"`harken status`: {median(status) * 1000:.0f} ms")
                presses = [press_to_silence_ms(harken, room) for _ in range(9)]
                print(f"Press to silence: median {median(presses):.0f} ms, worst {max(presses):.0f} ms")
                for actor, worker in WORKERS.items():
                    print(f"Killing {worker} to an answer: {recovery_s(harken, room, actor, worker):.1f} s")
                room.unplug()
                wait_for(lambda: harken.actor("stage")["state"] == "degraded", "the loss to be noticed")
                time.sleep(6)
                mark = harken.mark()
                room.plug()
                took = seconds(lambda: answers_again(harken, room, mark, "sound card"))
                print(f"Plugging the card back to the next answer: {took:.1f} s")
        finally:
            room.close()


if __name__ == "__main__":
    main()
