"""English grammar for the values in a reply: durations, times, days, units and lists.

Babel gives the calendar's names and the ordinals. Its lists, times and durations are meant for print ("a, b,
and c", "7:00 AM", an hour and a half as "2 hours"), so those are written here as they are spoken.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time

from dateutil.relativedelta import relativedelta

from harken.daemon.language import cldr
from harken.daemon.tools.kinds import MIXED_UNIT_JOINT, WEEKDAYS

_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))
_NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}
_ORDINAL_ENDINGS = {"one": "st", "two": "nd", "few": "rd", "other": "th"}
_PLURALS = {"foot": "feet", "inch": "inches", "century": "centuries", "millennium": "millennia"}
_UNCHANGED = ("hertz", "horsepower", "kelvin", "stone", "psi", "lux", "percent", "s")


def joined(parts: Iterable[str], conjunction: str = "and") -> str:
    *most, last = parts
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def either(parts: Iterable[str]) -> str:
    return joined(parts, "or")


def some_of(parts: Sequence[str], most: int) -> str:
    """A list of the first few parts, which ends with how many more there are."""
    rest = len(parts) - most
    return joined([*parts[:most], f"{rest} more"] if rest > 1 else parts)


def printable_line(text: str) -> str:
    """A stranger's text as one line, with nothing in it that could steer a terminal."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def one(noun: str) -> str:
    """ "An atom", but "a unicorn" and "an hour"."""
    has_a_vowel = re.match(r"(?!uni|us[ea]|ut[ei]|ur[aie]|uk|eu|ewe|on[ec])[aeiou]|hour|hono|heir", noun)
    return f"{'an' if has_a_vowel else 'a'} {noun}"


def has_an_article(words: str) -> bool:
    return words.startswith(("a ", "an ", "the ", "any ", "one ", "some", "either ", "each "))


def sentence(text: str) -> str:
    return text[0].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def _amounts(seconds: int) -> list[tuple[int, str]]:
    amounts = []
    for unit, size in _UNITS:
        number, seconds = divmod(seconds, size)
        if number:
            amounts.append((number, unit))
    return amounts or [(0, "second")]


def duration(seconds: int) -> str:
    """A span of time, such as "1 hour and 30 minutes"."""
    return joined(f"{number} {unit}{'s' * (number != 1)}" for number, unit in _amounts(seconds))


def time_left(seconds: float) -> str:
    """Like `duration`, without the seconds that nobody wants beside hours."""
    return duration(round(seconds / 60) * 60 if seconds >= 3600 else max(1, round(seconds)))


def age(seconds: float) -> str:
    """How old something is, in its largest unit alone: "3 hours"."""
    number, unit = _amounts(max(60, round(seconds)))[0]
    return f"{number} {unit}{'s' * (number != 1)}"


def length(seconds: int) -> str:
    """A span of time as it is said before "timer", such as "1 hour 30 minute"."""
    return " ".join(f"{number} {unit}" for number, unit in _amounts(seconds))


def time_of_day(reading: time | datetime) -> str:
    minutes = f":{reading.minute:02}" if reading.minute else ""
    return f"{reading.hour % 12 or 12}{minutes} {'AM' if reading.hour < 12 else 'PM'}"


def weekday(day: date) -> str:
    return weekday_name(day.weekday())


def weekday_name(index: int) -> str:
    # Not `%A` or `calendar.day_name`, which follow the process's locale.
    return str(cldr.rules().days["format"]["wide"][index])


def full_date(day: date, with_year: bool = True) -> str:
    """A date, such as "Monday, May 3rd, 2027"."""
    return f"{weekday(day)}, {month(day)} {ordinal(day.day)}" + (f", {day.year}" if with_year else "")


def ordinal(number: int) -> str:
    return f"{number}{_ORDINAL_ENDINGS[cldr.rules().ordinal_form(number)]}"


def month(day: date) -> str:
    return str(cldr.rules().months["format"]["wide"][day.month])


def day_name(day: date, today: date) -> str:
    """What tells a day from today: nothing, its weekday, or a week or more away its date."""
    if abs((day - today).days) >= len(WEEKDAYS):
        return full_date(day, with_year=day.year != today.year)
    return weekday(day) if day != today else ""


def days_apart(days: int) -> str:
    """A day as seen from another that need not be today: "the next day". Nothing, for the same day."""
    near = {-1: "the day before", 0: "", 1: "the next day"}
    return near.get(days, f"{abs(days)} days {'later' if days > 0 else 'earlier'}")


def days_between(first: date, last: date, unit: str | None = None) -> str:
    """In days, or in the larger `unit` and what is left over: "3 weeks and 2 days"."""
    counts = {"day": (last - first).days}
    if unit == "week":
        counts = dict(zip(("week", "day"), divmod(counts["day"], 7), strict=True))
    elif unit in ("month", "year"):
        gap = relativedelta(last, first)
        years, months = (gap.years, gap.months) if unit == "year" else (0, gap.years * 12 + gap.months)
        counts = {"year": years, "month": months, "day": gap.days}
    return joined([f"{n} {name}{'s' * (n != 1)}" for name, n in counts.items() if n] or ["0 days"])


def near_day(day: date, today: date) -> str | None:
    return _NEAR_DAYS.get((day - today).days)


def on_day(day: date, today: date) -> str:
    """A day as seen from today: "tomorrow", "on Friday" or "on Monday, May 3rd"."""
    if near := near_day(day, today):
        return near
    if abs((day - today).days) < len(WEEKDAYS):
        return f"on {weekday(day)}"
    return f"on {full_date(day, with_year=day.year != today.year)}"


def unit(name: str, amount: float) -> str:
    """A unit's spoken name, such as "miles per hour", from pint's name for it."""
    if MIXED_UNIT_JOINT in name:
        return joined(unit(part, amount) for part in name.split(MIXED_UNIT_JOINT))
    words = name.replace("_", " ").split()
    if round(abs(amount), 9) != 1:
        head = 0 if words[0] == "degree" else words.index("per") - 1 if "per" in words else -1
        word = words[head]
        words[head] = word if word.endswith(_UNCHANGED) else _PLURALS.get(word, f"{word}s")
    return " ".join(words)
