"""Judges whether a name that was heard is one that is written somewhere."""

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import TypeVar
from urllib.parse import urlsplit

from rapidfuzz import fuzz

from harken.daemon.language import phrases, titles
from harken.daemon.language.wish import TitleKey

T = TypeVar("T")

LONGEST_NAME = 200
# In letters, and in likeness of spelling out of 100. "Hello" sounds too much like "Halo" to be taken for it.
LONG, LONG_ALIKE = 7, 80
VERY_LONG, VERY_LONG_ALIKE = 14, 93
NEAR_ALIKE, FAINTLY_ALIKE = 75, 55


class Grade(IntEnum):
    """How sure a match is. Only the first two are played without asking."""

    SAME = 0
    SOUNDS_SAME = 1
    PART = 2
    """The name holds all the words that were heard, and more."""
    NEAR = 3
    OTHER = 4


def grade(heard: TitleKey, written: TitleKey) -> Grade:
    if heard.spelling == written.spelling:
        return Grade.SAME
    alike, length = fuzz.ratio(heard.spelling, written.spelling), len(heard.spelling)
    if heard.sound == written.sound and length >= LONG and alike >= LONG_ALIKE:
        return Grade.SOUNDS_SAME
    if length >= VERY_LONG and alike >= VERY_LONG_ALIKE and _digits(heard) == _digits(written):
        return Grade.SOUNDS_SAME
    if heard.words and set(heard.words) <= set(written.words):
        return Grade.PART
    sounds_alike = fuzz.ratio(heard.sound, written.sound) >= NEAR_ALIKE and alike >= FAINTLY_ALIKE
    return Grade.NEAR if alike >= NEAR_ALIKE or sounds_alike else Grade.OTHER


def best(heard: str, named: Iterable[tuple[str, T]], worst: Grade = Grade.SOUNDS_SAME) -> T | None:
    """The first of the things whose names fit best, if any fits well enough."""
    key = titles.key(heard)
    graded = (
        (grade(key, titles.key(form)), thing) for name, thing in named for form in titles.short_forms(name)
    )
    found, thing = min(graded, key=lambda each: each[0], default=(Grade.OTHER, None))
    return thing if found <= worst else None


def as_text(value: object) -> str:
    """A name from a tag, a feed or a directory as one short line. Anything but a string is nothing."""
    text = value[: 4 * LONGEST_NAME] if isinstance(value, str) else ""
    return phrases.printable_line(text)[:LONGEST_NAME]


def is_web_address(text: str) -> bool:
    """Whether it is one that may be played: HTTP or HTTPS, and well formed."""
    try:
        return text[:8].lower().startswith(("http://", "https://")) and bool(urlsplit(text).hostname)
    except ValueError:
        return False


def _digits(key: TitleKey) -> str:
    return re.sub(r"\D", "", key.spelling)
