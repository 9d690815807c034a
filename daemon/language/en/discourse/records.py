"""Puts the values of a JSON result into sentences, for when no model's wording of it can be trusted."""

import re

from harken.daemon.language.en import phrases
from harken.daemon.language.en.discourse.conditions import Fields, ListLength, is_an_identifier
from harken.daemon.language.en.stems import content_words

MOST_KEYS, MOST_VALUES = 6, 8
LONGEST_VALUE = 200
_UNIT = re.compile(r"\b(?:seconds|minutes|hours|days|weeks|percent|degrees|celsius|fahrenheit|bytes)\b")


def in_sentences(fields: Fields, about: str) -> str:
    """Those whose key is mentioned in `about`, if any is, and otherwise the first few."""
    values = sorted(_by_key(fields).items(), key=lambda each: is_an_identifier(each[0]))
    asked = content_words(about)
    by_key = [(key, own) for key, own in values if asked & content_words(key) and not is_an_identifier(key)]
    return " ".join(_sentence(key, own) for key, own in (by_key or values)[:MOST_KEYS])


def listed(fields: Fields) -> list[str]:
    """The words among the members of a result's lists."""
    texts = [(key, value) for key, value in fields if isinstance(value, str)]
    return [value for values in _by_key(texts).values() if values[1:] for value in values]


def _by_key(fields: Fields) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for key, value in fields:
        words = ("yes" if value else "no") if isinstance(value, bool) else " ".join(str(value).split())
        if words and not isinstance(value, ListLength):
            values.setdefault(key or "result", []).append(words[:LONGEST_VALUE].rstrip("."))
    return values


def _sentence(key: str, values: list[str]) -> str:
    if values in (["yes"], ["no"]):
        return phrases.sentence(f"{key}: {values[0]}")
    if unit := values[0][-1].isdigit() and not values[1:] and _UNIT.search(key):
        return phrases.sentence(f"{key[: unit.start()]}{values[0]} {key[unit.start() :]}")
    is_plural = key.endswith("s") and not key.endswith(("ss", "us"))
    noun = key if is_plural or len(values) == 1 else f"{key}s"
    return f"The {noun} {'are' if is_plural or values[1:] else 'is'} {phrases.some_of(values, MOST_VALUES)}."
