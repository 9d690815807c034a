"""Button mode, on gpiozero's mock pins. The daemon runs in this process, so that the test can reach them."""

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from harken.config.loader import load
from harken.daemon import app
from harken.daemon.control import client
from tests.rig.daemon import private_env
from tests.rig.person import speech, words_in
from tests.rig.waiting import wait_for

BUTTON, LED = 17, 25


def state_of(name):
    return next(actor["state"] for actor in client.call("status")["actors"] if actor["name"] == name)


def wait_for_state(name, state):
    wait_for(lambda: state_of(name) == state, f"{name} to be {state}", patience=60)


@pytest.fixture(scope="module")
def pins(shared_folder, room):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in (private_env(shared_folder) | room.env).items():
            patch.setenv(name, value)
        patch.setattr(Device, "pin_factory", MockFactory())
        with app.running(load(None, ["listen.mode=button", f"gpio.led={LED}", "audio.buffer_ms=20"])):
            wait_for_state("stage", "running")
            yield Device.pin_factory


def reply_since(room, start):
    wait_for_state("session", "speaking")
    wait_for_state("session", "idle")
    room.let_pass(0.2)
    return words_in(room.since(start))


def test_speech_without_a_press_is_ignored(pins, room):
    start = room.now()
    room.say(speech("What is the capital of France?"))
    room.let_pass(1.2)

    assert not room.audible(start).size
    assert not pins.pin(LED).state


def test_a_tap_lights_the_led_and_starts_a_turn(pins, room):
    pins.pin(BUTTON).drive_low()
    pins.pin(BUTTON).drive_high()
    wait_for(lambda: pins.pin(LED).state, "the LED")
    start = room.now()
    room.say(speech("What is the capital of France?"))

    assert "paris" in reply_since(room, start)
    wait_for(lambda: not pins.pin(LED).state, "the LED to go out")


def test_a_held_button_outlasts_any_pause(pins, room):
    pins.pin(BUTTON).drive_low()
    wait_for_state("panel", "held")
    start = room.now()
    room.say(speech("What is the capital of Italy?", 1.5))
    assert not room.audible(start).size

    pins.pin(BUTTON).drive_high()

    assert "rome" in reply_since(room, start)
