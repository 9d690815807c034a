"""Start-up, idling, the command line and the button."""

import os
import time
from statistics import median

from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from benchmarks.gaps import harken_in, new_room
from benchmarks.hands_free import idle_cost
from harken.config.loader import load
from harken.daemon import app
from harken.daemon.control import client
from tests.rig.daemon import private_env
from tests.rig.room import RATE

LONG_REPLY = "what can you do"
COMMANDS = [["status"], ["press"], ["notify", "Hello."], ["ask", "what time is it"]]
TRIES = 9


def milliseconds(action, *arguments):
    began = time.monotonic()
    action(*arguments)
    return (time.monotonic() - began) * 1000


def start_idle_and_commands():
    with new_room() as room:
        began = time.monotonic()
        with harken_in(room, "listen.mode=wake") as harken:
            print(f"Start to ready: {time.monotonic() - began:.1f} s")
            time.sleep(3)
            print(f"Idle: {idle_cost(harken)}")
            for command in COMMANDS:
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


if __name__ == "__main__":
    start_idle_and_commands()
    button()
