"""Start-up, memory, idling, the command line and the button."""

import os
import subprocess
import sys
import time
from itertools import chain
from pathlib import Path
from statistics import median

import click
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from benchmarks import pace
from benchmarks.gaps import REQUESTS, harken_in, new_room
from benchmarks.hands_free import idle_cost, processes
from harken.config.loader import load
from harken.daemon import app
from harken.daemon.control import client
from tests.rig.daemon import HARKEN, private_env
from tests.rig.person import speech
from tests.rig.room import RATE

LONG_REPLY = "what can you do"
COMMANDS = [["status"], ["press"], ["notify", "Hello."], ["ask", "what time is it"]]
TRIES = 9
BUTTON_ALONE = "from benchmarks.interfaces import button; button()"
REST_S = 3
"""Long enough for the workers to give back what they have freed."""


def milliseconds(action, *arguments):
    began = time.monotonic()
    action(*arguments)
    return (time.monotonic() - began) * 1000


def print_processor_time(harken):
    seconds = {name: sum(each.cpu_times()[:4]) for each, name in processes(harken).items()}
    parts = ", ".join(f"{name} {spent:.2f}" for name, spent in seconds.items())
    print(f"Processor time by then: {sum(seconds.values()):.2f} s ({parts})")


def print_memory(harken, when):
    """Another daemon that maps the same files would take its share of them."""
    time.sleep(REST_S)
    rows = {}
    for process, name in processes(harken).items():
        lines = Path(f"/proc/{process.pid}/smaps_rollup").read_text().splitlines()[1:]
        mib = {key: int(kib) / 1024 for key, kib, _ in map(str.split, lines)}
        rows[name] = mib["Pss:"], mib["Pss_Anon:"], mib["Pss:"] - mib["Pss_Anon:"]
    rows["All"] = [sum(column) for column in zip(*rows.values(), strict=True)]
    print(f"\n| PSS in MiB, {when} | All | Allocated | Mapped |\n|---|---|---|---|")
    for name, row in rows.items():
        print(f"| {name} |", *(f"{each:.0f} |" for each in row))
    print()


def memory_in_use(turns, settings, program):
    with new_room() as room, harken_in(room, *settings, program=program) as harken:
        for text in list(chain(*zip(*REQUESTS.values(), strict=False)))[:turns]:
            mark = harken.mark()
            room.say(speech(text))
            harken.wait_for_event(mark, "TurnEnded")
            room.let_pass(1)
        print_memory(harken, f"after {turns} spoken turns")


def start_idle_and_commands(settings, program, *, with_commands):
    with new_room() as room:
        began = time.monotonic()
        with harken_in(room, "listen.mode=wake", *settings, program=program) as harken:
            print(f"Start to ready: {time.monotonic() - began:.1f} s")
            print_processor_time(harken)
            print_memory(harken, "after the start")
            print(f"Idle: {idle_cost(harken)}")
            for command in COMMANDS if with_commands else ():
                times = []
                for _ in range(TRIES):
                    harken.call("ask", text="stop")
                    harken.wait_for_state("session", "idle")
                    times.append(milliseconds(harken.command, *command))
                print(f"`harken {command[0]}`, from start to exit: {median(times):.0f} ms")


def press_to_silence_ms(room, pin):
    """The tape runs a little behind, so this errs on the long side."""
    start = room.now()
    client.call("ask", text=LONG_REPLY)
    room.wait_for_sound(start)
    time.sleep(0.3)
    tick = room.now()
    while (pressed := room.now()) == tick:
        time.sleep(0.0005)
    pin.drive_low()
    room.let_pass(0.1)
    pin.drive_high()
    room.let_pass(0.4)
    return (room.audible(start)[-1] - pressed) * 1000 / RATE


def button():
    """The daemon runs in this process, where the mock pin can be reached."""
    with new_room(latency_ms=5) as room:
        os.environ |= private_env(room.folder) | room.env
        Device.pin_factory = MockFactory()
        settings = load()
        with app.running(settings):
            client.await_start(client.stream("watch"))
            pin = Device.pin_factory.pin(settings.gpio.button)
            presses = [press_to_silence_ms(room, pin) for _ in range(TRIES)]
    print(f"The pin's edge to silence: median {median(presses):.0f} ms, worst {max(presses):.0f} ms")


@click.command(help=__doc__)
@click.option("--share", type=float, help="Run on this share of one core, as benchmarks/pace.py explains.")
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="One of Harken's settings.")
@click.option("--turns", default=0, help="Also give the memory after this many spoken turns.")
@click.option("--footprint", is_flag=True, help="Leave out the commands and the button.")
def main(share, settings, turns, footprint):
    program = (*pace.wrapper(share), HARKEN)
    start_idle_and_commands(settings, program, with_commands=not footprint)
    if turns:
        memory_in_use(turns, settings, program)
    if footprint:
        return
    if share:  # The button's daemon is in the measuring process, so all of that is slowed.
        subprocess.run([*pace.wrapper(share), sys.executable, "-c", BUTTON_ALONE], check=True)
    else:
        button()


if __name__ == "__main__":
    main()
