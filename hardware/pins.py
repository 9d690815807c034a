"""Finds this computer's GPIO pins, if it has any."""

import warnings

from gpiozero import BadPinFactory, Device, Factory


def pin_factory() -> Factory | None:
    """gpiozero's choice of driver, which GPIOZERO_PIN_FACTORY overrides."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # One warning for each driver that is not installed.
        try:
            Device.ensure_pin_factory()
        except BadPinFactory:
            return None
    return Device.pin_factory
