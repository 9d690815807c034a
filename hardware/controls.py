"""The button and the status LED, through gpiozero."""

from collections.abc import Callable
from enum import Enum

from gpiozero import LED, Button, Factory

from harken.config.errors import HarkenError


class Pattern(Enum):
    """Seconds lit and seconds dark."""

    DARK = (0, 1)
    STEADY = (1, 0)
    FAST = (0.1, 0.1)
    SLOW = (0.5, 0.5)
    BLIP = (0.1, 2.9)
    WINK = (2.9, 0.1)


class Controls:
    """Either pin may be None. `on_edge` runs on gpiozero's thread, and is told whether the button is down."""

    def __init__(
        self, pins: Factory, button: int | None, led: int | None, on_edge: Callable[[bool], None]
    ) -> None:
        self._button: Button | None = None
        self._led: LED | None = None
        try:
            if button is not None:
                # No bounce_time: it would make every press late by that much. The panel's table debounces.
                self._button = Button(button, pin_factory=pins)
                self._button.when_pressed = lambda: on_edge(True)
                self._button.when_released = lambda: on_edge(False)
            if led is not None:
                self._led = LED(led, pin_factory=pins)
        except Exception as error:  # Each of gpiozero's drivers raises its own kind.
            self.close()
            raise HarkenError(
                f"Cannot use the GPIO pins: {error}. Check gpio.button and gpio.led, that no other program "
                "holds them, and that this user is in the gpio group."
            ) from None

    def show(self, pattern: Pattern) -> None:
        lit, dark = pattern.value
        if self._led and lit and dark:
            self._led.blink(lit, dark)
        elif self._led:
            self._led.value = bool(lit)

    def close(self) -> None:
        for device in (self._button, self._led):
            if device:
                device.close()
