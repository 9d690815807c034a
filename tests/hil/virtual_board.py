"""The `harken` command on mock pins, with a jumper from pin 26 to the button. STUCK=1 jams the button."""

import os

from gpiozero import Device
from gpiozero.pins.mock import MockConnectedPin, MockFactory, MockPin

from harken.daemon.cli.main import main
from tests.rig.machine import Grounded

BUTTON, JUMPER = 17, 26

os.environ["GPIOZERO_PIN_FACTORY"] = "mock"
Device.pin_factory = pins = MockFactory()
button = pins.pin(BUTTON, pin_class=Grounded if os.environ.get("STUCK") else MockPin)
pins.pin(JUMPER, pin_class=MockConnectedPin, input_pin=button)
main()
