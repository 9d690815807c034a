"""Other ways of writing a number: Roman numerals, fractions, decimals, percentages and factors."""

from collections.abc import Mapping
from fractions import Fraction
from math import isqrt
from typing import Any

from harken.daemon.knowledge.source import Finding, Query
from harken.daemon.language import lookups, numbers, phrases, spelling
from harken.daemon.language.replies import say

LARGEST_ROMAN = 3999
DIGITS = 4
MOST_FACTORS = 16


class Numerals:
    """Answers with the same number in another notation."""

    def answer(self, query: Query) -> Finding | None:
        for lookup in lookups.read("numerals", query.text):
            return Finding(
                _rewritten(lookup.wants, lookup.slots), say("reference.source", kind="calculation")
            )
        return None


def _rewritten(wants: str, slots: Mapping[str, Any]) -> str:
    match wants:
        case "to_roman":
            return _to_roman(int(slots["integer"].replace(" ", "")))  # A year comes as "19 84".
        case "from_roman":
            return _from_roman(slots["numeral"].replace(" ", "").upper())
        case "prime" | "factors":
            return _factors(int(slots["whole"]), all_of_them=wants == "factors")
        case "parity":
            return say(
                "reference.parity", kind=("even", "odd")[int(slots["whole"]) % 2], number=slots["whole"]
            )
        case "to_decimal":
            return say("reference.decimal", number=numbers.roughly(float(_value(slots)), DIGITS + 1))
        case "to_percent":
            return say("reference.percent", number=numbers.roughly(float(_value(slots) * 100), DIGITS))
    value = _value(slots)
    whole, top = divmod(value.numerator, value.denominator)
    if not top:
        return say("reference.decimal", number=whole)
    return say("reference.fraction", whole=whole, top=top, bottom=value.denominator)


def _factors(number: int, *, all_of_them: bool) -> str:
    low = [each for each in range(1, isqrt(number) + 1) if number % each == 0]
    factors = sorted({*low, *(number // each for each in low)})
    if number == 1:
        return say("reference.one_factor")
    if all_of_them:
        return say(
            "reference.factors", number=number, factors=phrases.some_of([*map(str, factors)], MOST_FACTORS)
        )
    if len(factors) == 2:
        return say("reference.prime", number=number)
    return say("reference.not_prime", number=number, one=factors[1], other=factors[-2])


def _to_roman(number: int) -> str:
    import roman

    if not 1 <= number <= LARGEST_ROMAN:
        return say("reference.roman_range")
    return say("reference.to_roman", number=number, letters=spelling.letters(roman.toRoman(number)))


def _from_roman(numeral: str) -> str:
    import roman

    try:
        return say("reference.from_roman", letters=spelling.letters(numeral), number=roman.fromRoman(numeral))
    except roman.InvalidRomanNumeralError:
        return say("reference.not_roman", letters=spelling.letters(numeral))


def _value(slots: Mapping[str, Any]) -> Fraction:
    if written := slots.get("number") or slots.get("ratio"):
        value = Fraction(written)
        # "1 and a third" arrives rounded to six places.
        value = (
            value.limit_denominator(100)
            if abs(value - value.limit_denominator(100)) < 5e-7 < value
            else value
        )
    else:
        bottom = slots.get("bottom") or slots.get("part") or slots["parts"]
        bottom = lookups.data("numerals")["parts"].get(bottom) or bottom.rstrip("rdths")
        value = Fraction(int(slots.get("top", 1)), int(bottom))
    return value / 100 if "percent" in slots else value
