import threading

import pytest
from gpiozero import Button
from gpiozero.pins.mock import MockFactory

from harken.config.outputs import Output
from harken.hardware.outputs import Outputs

RELAY = Output(name="saw", pin=5, active_high=False, max_on_seconds=60)


@pytest.fixture
def pins():
    factory = MockFactory()
    yield factory
    factory.reset()


@pytest.fixture
def timers():
    return []


@pytest.fixture
def outputs(pins, timers):
    def timer(seconds, action):
        timers.append(threading.Timer(seconds, action))
        return timers[-1]

    opened = Outputs([RELAY, Output(name="pump", pin=6, safe="on")], pins, timer)
    yield opened
    opened.close()


def test_a_pin_left_on_by_a_crash_is_made_safe_at_the_start(pins):
    pins.pin(5).output_with_state(False)
    outputs = Outputs([RELAY], pins)
    assert (pins.pin(5).state, outputs.is_on("saw")) == (True, False)


def test_closing_takes_the_safe_states(pins, outputs):
    outputs.set("saw", True)
    outputs.set("pump", False)
    assert (pins.pin(5).state, pins.pin(6).state) == (False, False)
    outputs.close()
    assert (pins.pin(5).state, pins.pin(6).state) == (True, True)


def test_the_longest_time_on_cannot_be_extended(outputs, timers):
    outputs.set("saw", True)
    outputs.set("saw", True)
    [timer] = timers
    assert (timer.interval, timer.is_alive()) == (60, True)
    timer.function()
    assert not outputs.is_on("saw")


def test_an_old_time_limit_does_not_cut_a_new_run_short(outputs, timers):
    for on in (True, False, True):
        outputs.set("saw", on)
    timers[0].function()
    assert outputs.is_on("saw")


def test_a_pin_in_use_costs_only_its_output(pins, caplog):
    with Button(5, pin_factory=pins):
        outputs = Outputs([RELAY, Output(name="fan", pin=6)], pins)
    assert outputs.unavailable == ["saw"]
    assert "Cannot use pin 5" in caplog.text
