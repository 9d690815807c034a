"""Works out from a tool's result whether a condition holds, and which amount "that many" means.

A small model cannot compare two numbers, so it is asked only where these rules cannot tell.
"""

import operator
import re
from collections.abc import Sequence

from harken.daemon.language.en import phrases
from harken.daemon.language.en.answering import outcomes
from harken.daemon.language.en.discourse import errands
from harken.daemon.language.en.parsing import amounts
from harken.daemon.language.en.parsing.text import NUMBER, normalise, number, phrase
from harken.daemon.language.en.stems import content_words

Fields = Sequence[tuple[str, object]]
"""The values of a JSON result, each with its key in words. A list also gives its length, as `COUNT`."""

COUNT = "count"


class ListLength(int):
    """The `COUNT` of a list, which is told by its type from a count that the result itself gives."""


_N = f"({NUMBER})"
_COMPARISONS = [
    (rf"(?:at least|no (?:fewer|less) than) {_N}|{_N} (?:\w+ )?or (?:more|over|above)", operator.ge),
    (rf"(?:at most|no more than) {_N}|{_N} (?:\w+ )?or (?:fewer|less|under|below)", operator.le),
    (rf"(?:(?:fewer|less|lower|colder|cooler|cheaper|shorter|smaller) than|under|below) {_N}", operator.lt),
    (rf"(?:\w+er than|more (?:\w+ )?than|over|above|exceeds) {_N}", operator.gt),
    (rf"(?:exactly|equals?(?: to)?) {_N}", operator.eq),
]
_NEGATED = phrase(r"not")
_NONE = phrase(r"no|none|nothing|empty|out|sold out|all gone")
_SOME = phrase(r"any|some|anything|in stock|there (?:is|are)|(?:is|are) there")
_AMOUNT_KEYS = content_words(
    "count quantity qty stock total left remaining level amount number value percent"
)
_IDENTIFIER = phrase(r"id|uuid|code|index|version")
_TIME_KEY = re.compile(r"\b(sec|min|hour|day)(?:ond|ute)?s?\b")
_OPPOSITES = [
    {"on", "off"}, {"open", "closed"}, {"locked", "unlocked"}, {"up", "down"}, {"online", "offline"},
    {"running", "stopped"}, {"busy", "idle"}, {"wet", "dry"}, {"printing", "idle"},
]  # fmt: skip
_WRITTEN_AMOUNT = re.compile(r"(-?\d+(?:[.,]\d+)*)([^\d.,?!]*)")


def holds(condition: str, reply: str, fields: Fields = ()) -> bool | None:
    """None if the result does not settle it."""
    text = errands.as_statement(condition)
    for test in (_compared, _outcome, _answered, _state, _existence):
        if (verdict := test(text, reply, fields)) is not None:
            return verdict != bool(_NEGATED.search(text))
    return None


def amount(words: str, reply: str, fields: Fields = ()) -> str:
    """What "that long", "that many" or "the answer" in `words` stands for, or nothing."""
    wanted = errands.needs_an_amount(words)
    if wanted == "duration":
        seconds = _duration(words, reply, fields)
        return phrases.duration(seconds) if seconds else ""
    if fields:
        figure = _figure(normalise(words), reply, fields)
        return "" if figure is None else str(figure)
    found = _WRITTEN_AMOUNT.findall(reply)
    return "".join(found[-1][: 1 if wanted == "number" else 2]).strip() if found else ""


def is_an_identifier(key: str) -> bool:
    return bool(_IDENTIFIER.search(key.replace("_", " ").lower()))


def in_words(label: str, value: object) -> str:
    """A value as the parsers can read it: "25 minutes" for a `bake minutes` of 25."""
    unit = _TIME_KEY.search(label)
    return f"{value} {unit[0]}" if unit and _is_number(value) else str(value)


def _compared(text: str, reply: str, fields: Fields) -> bool | None:
    text = re.sub(r"(?<=than )an? |(?<=over )an? |(?<=under )an? ", "1 ", text)
    for pattern, compare in _COMPARISONS:
        if found := phrase(pattern).search(text):
            length = next(amounts.durations(text[found.start() :]), None)
            limit = number(str(length.value) if length else next(filter(None, found.groups())))
            figure = _duration(text, reply, fields) if length else _figure(text, reply, fields)
            return None if figure is None else bool(compare(figure, limit))
    return None


def _outcome(text: str, reply: str, fields: Fields) -> bool | None:
    wanted, outcome = outcomes.asked(text), outcomes.of(reply)
    return None if wanted is None or outcome is None or _has_a_limit(text) else wanted == outcome


def _answered(text: str, reply: str, fields: Fields) -> bool | None:
    """A tool that was given the question may open its reply with the answer."""
    opening = re.match(r"(Yes|No)[.,]", reply)
    if not opening or fields or _has_a_limit(text):
        return None
    return (opening[1] == "Yes") != bool(_NONE.search(text))


def _state(text: str, reply: str, fields: Fields) -> bool | None:
    """ "The door is open", against a flag called `open` or a state that is "closed"."""
    if _has_a_limit(text):
        return None
    flags = [value for label, value in fields if isinstance(value, bool) and _shares(label, text)]
    if len(flags) == 1:
        return flags[0] != bool(_NONE.search(text))
    state = re.sub(r" (?:still|already|yet|now)\b", "", text).rpartition(" ")[2]
    values = {str(value).lower() for _, value in fields} or set(re.findall(r"is (?:already )?(\w+)\.", reply))
    others = {word for pair in _OPPOSITES if state in pair for word in pair} - {state}
    if any(label == COUNT for label, _ in fields) or not re.search(r"\b(?:is|are)\b", text):
        return None
    has_a_state = any(label.endswith(("state", "status")) for label, _ in fields)
    if state in values and (others or has_a_state):
        return True
    return False if others & values else None


def _existence(text: str, reply: str, fields: Fields) -> bool | None:
    if _has_a_limit(text) or not (_NONE.search(text) or _SOME.search(text)):
        return None
    if fields:
        figure = _figure(text, reply, fields)
    elif re.search(r"\b(?:is empty|have no|nothing|no \w+ (?:is|are))\b", reply, re.IGNORECASE):
        figure = 0
    else:
        figure = 1 if re.search(r"\b(?:empty|anything|nothing)\b", text) else None
    return None if figure is None else bool(figure) != bool(_NONE.search(text))


def _figure(text: str, reply: str, fields: Fields) -> float | None:
    """The one number that the words are about."""
    if not fields:
        found = re.findall(rf"(?<![\w.]){NUMBER}", normalise(reply))
        is_a_sum = re.search(r"\bis (?:about )?-?[\d,.]+\D*$", reply)
        return number(found[-1]) if len(found) == 1 or (found and is_a_sum) else None
    numbers = [(key, value) for key, value in fields if isinstance(value, int | float) and _is_number(value)]
    numbers = [(key, value) for key, value in numbers if not is_an_identifier(key)]
    is_a_price = re.search(r"\b(?:costs?|cheaper|dollars?|euros?|pounds?)\b", text)
    named = [value for key, value in numbers if _shares(key, "price cost" if is_a_price else text)]
    usual = [value for key, value in numbers if content_words(key) & _AMOUNT_KEYS]
    counts = [value for key, value in numbers if key == COUNT]
    return next((each[0] for each in (named, counts, usual, [n for _, n in numbers]) if len(each) == 1), None)


def _duration(words: str, reply: str, fields: Fields) -> int | None:
    """In seconds. Of several, the one whose key is mentioned, or the last in a sentence."""
    lengths = [
        (label, span.value)
        for label, value in fields or [("", reply)]
        for span in amounts.durations(normalise(in_words(label, value)))
        if isinstance(span.value, int) and not span.problem
    ]
    named = [seconds for label, seconds in lengths if _shares(_TIME_KEY.sub("", label), words)]
    if len(named) == 1:
        return named[0]
    return lengths[-1][1] if len(lengths) == 1 or (lengths and not fields) else None


def _has_a_limit(text: str) -> bool:
    return any(phrase(pattern).search(text) for pattern, _ in _COMPARISONS)


def _shares(label: str, text: str) -> bool:
    return bool(content_words(label) & content_words(text)) or f" {label} " in f" {text} "


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
