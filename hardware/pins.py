"""Finds this computer's GPIO pins, if it has any."""

import os

from gpiozero import Device, Factory

from harken.config.profiles import computers
from harken.config.schema import Settings
from harken.hardware.gpiochip import ChipFactory


def pin_factory(settings: Settings) -> Factory | None:
    """GPIOZERO_PIN_FACTORY chooses one of gpiozero's own drivers instead, such as `mock`."""
    if os.environ.get("GPIOZERO_PIN_FACTORY"):
        Device.ensure_pin_factory()
        return Device.pin_factory
    chip = settings.gpio.chip
    return ChipFactory(chip, computers()[settings.computer].lines) if chip else None
