"""Unit conversion, by pint."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from harken.daemon.agenda import phrases
from harken.daemon.agent.kinds import Number, Unit
from harken.daemon.agent.tool import Refusal, tool
from harken.daemon.skills import numbers

if TYPE_CHECKING:
    from pint import UnitRegistry

DIGITS = 4
TEMPERATURES = {
    "celsius": "degree_Celsius",
    "centigrade": "degree_Celsius",
    "fahrenheit": "degree_Fahrenheit",
}
PLURALS = {"foot": "feet", "inch": "inches", "century": "centuries", "millennium": "millennia"}
UNCHANGED = ("hertz", "horsepower", "kelvin", "stone", "psi", "lux", "percent", "s")


@cache
def registry() -> "UnitRegistry[Any]":
    """Loaded on first use, since it is slow and large."""
    from pint import UnitRegistry

    return UnitRegistry()


@tool("math.convert", changes=False)
def convert(source: Unit, target: Unit, amount: Number = 1) -> str:
    """Convert an amount from one unit to another, such as miles to kilometers."""
    source, target = _unit(source), _unit(target)
    try:
        source, target = _as_meant_beside(source, target), _as_meant_beside(target, source)
        quantity = registry().Quantity(float(amount), source)
        result = quantity.to(target).magnitude
        if quantity.check("[temperature]"):
            result = round(result, 9)  # Or freezing point would not be quite zero.
            if round(quantity.to("kelvin").magnitude, 9) < 0:
                raise Refusal("That's colder than absolute zero.")
    except (TypeError, ValueError, ArithmeticError):  # pint's DimensionalityError is a TypeError.
        raise Refusal(f"I can't convert {_said(source, 2)} to {_said(target, 2)}.") from None
    asked = f"{numbers.spoken(amount, 15)} {_said(source, amount)}"
    return phrases.sentence(f"{asked} is {numbers.roughly(result, DIGITS)} {_said(target, result)}")


def _unit(said: str) -> str:
    """As pint reads it: "cubic meter per hour". Only names get through: pint would evaluate `9**9**9`."""
    parts = []
    for part in "_".join(said.split()).split("_per_", 1):
        match = re.fullmatch("(?:(square|cubic)_)?([A-Za-z][A-Za-z_]*)", part)
        name = match and _pint_name(match[2])
        if not (match and name):
            raise Refusal(f"I don't know the unit {said.replace('_', ' ')}.")
        parts.append(f"{match[1]} {name}" if match[1] else name)
    return " per ".join(parts)


def _pint_name(name: str) -> str | None:
    name = TEMPERATURES.get(re.sub("^degrees?_", "", name.lower()), name)
    try:
        return registry().get_name(name)
    except (AttributeError, TypeError):  # Unknown, or with a prefix that it cannot take: kilocelsius.
        return None


def _as_meant_beside(unit: str, other: str) -> str:
    """The ounces in a cup are fluid ones."""
    return "fluid_ounce" if unit == "ounce" and registry().Quantity(1, other).check("[volume]") else unit


def _said(unit: str, amount: float) -> str:
    words = unit.replace("_", " ").split()
    if round(abs(amount), 9) != 1:
        head = 0 if words[0] == "degree" else words.index("per") - 1 if "per" in words else -1
        word = words[head]
        words[head] = word if word.endswith(UNCHANGED) else PLURALS.get(word, f"{word}s")
    return " ".join(words)
