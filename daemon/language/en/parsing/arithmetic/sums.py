"""Finds the sums in a sentence, also one that goes on from the last result."""

import re
from collections.abc import Iterator

from harken.daemon.language.en.parsing import amounts
from harken.daemon.language.en.parsing.arithmetic.notation import LAST_RESULT, bracketed, translate
from harken.daemon.language.en.parsing.text import NUMBER, any_of, phrase
from harken.daemon.language.replies import say
from harken.daemon.language.span import Span

MOST_WORDS = 80
"""The rules look ahead along a list of numbers, which for a longer run of words would be slow."""

_GLUE = (
    r"the|of|and|by|to|from|with|into|a|an|is|on|off|does|do|can|together|up|between|for|in|ways|out|at|as"
)
_TERMS = (
    r"plus|add|added|adding|sum|total|minus|subtract|subtracted|subtracting|take|taken|away"
    r"|less(?! than)|difference"
    r"|times|x|multiply|multiplied|multiplying|product|divide|divided|dividing|over|split|goes|go"
    r"|fit|quotient"
    r"|percent|percentage|tip|tax|vat|squared?|cubed?|root|sqrt|power|raised|factorial|mod|modulo|remainders?"
    r"|when|half|quarter|doubled?|twice|tripled?|quadruple|halved?|average|mean|pi|dollars?"
    r"|pounds|euros?|bucks"
    r"|(?:in|de)creased?|reduced?|discount(?:ed)?|(?:more|less) than|what(?= percent)|(?<=percent )change"
    r"|(?<=percentage )change|(?<=on )top|onto|including|after(?= a \d)|(?<=\d )bill|(?<=dollar )bill"
    r"|shared?|among|evenly|divisible|multiple|round(?:ed)?|down(?= to|$| \d)|nearest|closest"
    r"|whole(?: number)?"
    r"|integer|cent|penny|decimals?|(?:(?<=decimal )|(?<=\d ))places?|significant (?:figures?"
    r"|digits?)|[-+*/^()]"
)
_TIME_UNITS = ("second", "minute", "hour", "day", "week", "month", "year")
_UNIT = any_of(
    word for word, unit in amounts.UNIT_NAMES.items() if len(word) > 1 and unit not in (*_TIME_UNITS, "pound")
)
_MEASURE = phrase(rf"(?<=\d )(?:of an? )?({_UNIT})")
_PEOPLE = phrase(r"(?<=\d )(?:people|friends|of us|guests|kids|children)")
_WORD = (
    rf"(?:{NUMBER}|\d+(?:st|nd|rd|th)|second|{_MEASURE.pattern}|{_PEOPLE.pattern}|{LAST_RESULT}"
    rf"|{_TERMS}|{_GLUE})"
)
_RUN = phrase(rf"{_WORD}(?: {_WORD})*")
_OPENING = re.compile(rf"(?:(?:{_GLUE}|when) )*")
_SMALL_WORD = re.compile(rf"{_GLUE}|what")

_ASKING = re.compile(
    r"(?:(?:and|now|then|ok|okay|what is|what about|how about|how much is|what would|what if you|if you"
    r"|calculate|work out|give me|tell me|make it) )*"
)
_CLOSING = re.compile(r" (?:be|equals|is|is what|instead|again|each|too|as well)$")
_IT = phrase(r"(?:the|that|this) (?:result|answer|number|total|amount|figure)|that|it|this")
_IN_A_UNIT = re.compile(
    r"(?:(?:convert|change|put|turn) )?(?:ans )?(?:in|to|into|as) (?P<last>.+)"
    r"|how many (?P<first>.+?) (?:is|are|would|does|in|is in|are in) ans(?: make)?"
)
_AS_A_GAS_MARK = re.compile(r"(?:ans )?(?:in|as) (?:a )?gas(?: marks?)?|wh\w+ gas mark (?:is|would) ans")


def expressions(text: str) -> Iterator[Span]:
    for run in _RUN.finditer(text):
        opening = _OPENING.match(text, *run.span())
        assert opening
        words = text[opening.end() : run.end()].split()
        if len(words) > MOST_WORDS or LAST_RESULT in words or not re.search(r"\d|pi", run[0]):
            continue
        if span := _sum(words, opening.end()):
            yield span


def going_on(text: str, result: str) -> str | None:
    """The sum that words such as "divide that by two" or "plus 8" make of the last `result`."""
    words = _about_the_result(text)
    if len(words.split()) > MOST_WORDS or not _RUN.fullmatch(words):
        return None
    words = _PEOPLE.sub("", _MEASURE.sub("", words)).strip()
    if LAST_RESULT in words.split():
        tries = [words, re.sub(rf"^(times|minus|plus) {LAST_RESULT}(?: by)?", rf"{LAST_RESULT} \1", words)]
    else:
        verb, _, rest = words.partition(" ")
        if (alone := translate(words)) and not alone.startswith(("+ ", "- ")):
            return None  # It is whole without the last result, and so a new sum.
        tries = [f"{LAST_RESULT} {words}", f"{verb} {LAST_RESULT} {rest}".strip()]
        if re.match(NUMBER, verb) or re.fullmatch(_GLUE, verb):
            tries = tries[:1] if verb == "to" else []  # "To the power of 3" goes on, and "by 3" does not.
    expression = next(filter(None, map(translate, tries)), None)
    return expression and re.sub(rf"\b{LAST_RESULT}\b", lambda _: bracketed(result), expression)


def unit_for_the_result(text: str) -> str | None:
    """The unit in words such as "and in feet" or "how many grams is that"."""
    match = _IN_A_UNIT.fullmatch(_about_the_result(text))
    words = (match["last"] or match["first"]) if match else ""
    span = next(amounts.units(words), None)
    return str(span.value) if span and (span.start, span.end) == (0, len(words)) else None


def as_a_gas_mark(text: str, degrees: float, unit: str) -> str | None:
    """The question for the kitchen's table that "what's that in gas marks" asks of a temperature."""
    scale = re.search("celsius|fahrenheit", unit.lower())
    is_asked = _AS_A_GAS_MARK.fullmatch(_about_the_result(text))
    return f"what gas mark is {degrees:.0f} {scale[0]}" if is_asked and scale else None


def _about_the_result(text: str) -> str:
    asking = _ASKING.match(text)
    assert asking
    return _IT.sub(LAST_RESULT, _CLOSING.sub("", re.sub(r" another(?= \d)", "", text[asking.end() :])))


def _sum(words: list[str], start: int) -> Span | None:
    """A unit that ends the sum is left out of it, to be the result's."""
    while (
        words
        and _SMALL_WORD.fullmatch(words[-1])
        and not (words[-1] in ("ways", "off", "up") and _reads(words))
    ):
        words.pop()
    core = " ".join(words)
    if not (expression := _reads(words)):
        return None
    measures = list(_MEASURE.finditer(core))
    if len({amounts.UNIT_NAMES[each[1]] for each in measures}) > 1:
        is_one_measure = len(list(amounts.units(core))) == 1
        return None if is_one_measure else Span(start, start + len(core), None, say("math.mixed_units"))
    if measures and measures[-1].end() == len(core):
        # A measure alone, such as "3/4 of a cup", is no sum.
        is_alone = re.fullmatch(NUMBER, core[: measures[-1].start() - 1])
        return None if is_alone else Span(start, start + measures[-1].start(1) - 1, expression)
    return Span(start, start + len(core), expression)


def _reads(words: list[str]) -> str | None:
    return translate(" ".join(_PEOPLE.sub("", _MEASURE.sub("", " ".join(words))).split()))
