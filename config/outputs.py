"""`[[outputs]]`: GPIO pins that can be switched by name."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, ValidationInfo, model_validator

from harken.config.section import Section, distinct


class Output(Section):
    name: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1, max_length=60)]
    """What it is called aloud, such as `desk lamp`."""
    pin: int = Field(ge=0, le=53, strict=True)
    """Its pin, by BCM number."""
    active_high: bool = True
    """Whether a high level means on. Many relay boards need `false`."""
    safe: Literal["off", "on"] = "off"
    """The state that it takes when Harken starts and stops."""
    max_on_seconds: float | None = Field(None, gt=0, le=7 * 86_400)
    """It is switched off after this long."""
    confirm: Literal["inexact", "always"] = "inexact"
    """Switching on is confirmed unless the words were exact. `always`, on any output, asks even then."""

    @model_validator(mode="after")
    def _can_rest(self) -> Self:
        if self.safe == "on" and self.max_on_seconds:
            raise ValueError('an output with safe = "on" cannot have max_on_seconds; remove one of them')
        return self


def _on_free_pins(outputs: tuple[Output, ...], settings: ValidationInfo) -> tuple[Output, ...]:
    # Driving the button's pin would short it to ground at a press.
    for key, pin in settings.data.get("gpio", ()):
        if type(pin) is int and any(output.pin == pin for output in outputs):
            raise ValueError(f"pin {pin} is already gpio.{key}; use another pin")
    return outputs


Outputs = Annotated[tuple[Output, ...], distinct("name"), distinct("pin"), AfterValidator(_on_free_pins)]
