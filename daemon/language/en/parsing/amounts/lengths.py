"""Lengths of time."""

import re
from collections.abc import Iterator

from harken.daemon.language.en.parsing.text import NUMBER, number, phrase
from harken.daemon.language.replies import say
from harken.daemon.language.span import Span

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_UNIT = r"(?:seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?|(?<=\d )[smh])"
_SHARE = r"(?:an? )?(?:half|quarter)"
_COUNT = rf"(?:(?:{_SHARE}|{NUMBER})(?: of)?(?: an?)?|an?|another)(?: (?:more|extra|additional|fewer|less))?"
_PART = rf"({_COUNT}) ({_UNIT})(?: and (a half|a quarter|\d/\d)(?! (?:of )?(?:an? )?{_UNIT}\b))?"
_PARTS = phrase(_PART)
_LOOSE_END = re.compile(r" (?:and )?([1-5]?\d)(?= timer| please| for | called | named |$)")
_CLOCKED = phrase(r"(\d\d?):([0-5]\d):([0-5]\d)")
_LESS = phrase(r"take|off|remove|subtract|deduct|less|fewer|shorte[nr]|reduce|decrease|cut|minus|sooner")


_BACK = phrase(r"ago|before|earlier(?: than)?|back")
_ONWARDS = phrase(r"from now|from|after|later(?: than)?|past|time")
_LEADING = re.compile(r"\b(?:in|after|plus|(minus)) (?:about |exactly )?$")


def _count(words: str) -> float:
    if found := re.match(NUMBER, words):
        return number(found[0])
    return 0.5 if "half" in words else 0.25 if "quarter" in words else 1


def durations(text: str) -> Iterator[Span]:
    """Each length of time, in seconds. Parts in falling order make one: "1 hour and 20 minutes"."""
    for match in _CLOCKED.finditer(text):
        yield Span(*match.span(), int(match[1]) * 3600 + int(match[2]) * 60 + int(match[3]))
    groups: list[list[re.Match[str]]] = []
    for part in _PARTS.finditer(text):
        before = groups[-1][-1] if groups else None
        if (
            before
            and text[before.end() : part.start()] in (" ", " and ")
            and _SECONDS[part[2][0]] < _SECONDS[before[2][0]]
        ):
            groups[-1].append(part)
        else:
            groups.append([part])
    for parts in groups:
        total = sum((_count(p[1]) + (_count(p[3]) if p[3] else 0)) * _SECONDS[p[2][0]] for p in parts)
        end, unit = parts[-1].end(), parts[-1][2][0]
        if unit in "hm" and (loose := _LOOSE_END.match(text, end)):  # "an hour 20"
            total, end = total + int(loose[1]) * _SECONDS[unit] / 60, loose.end()
        is_negative = total < 0 or text.endswith("minus ", 0, parts[0].start())
        yield Span(
            parts[0].start(), end, round(total), say("request.negative_duration") if is_negative else ""
        )


def direction(text: str) -> int:
    return -1 if _LESS.search(text) else 1


def shifts(text: str) -> Iterator[Span]:
    sign = direction(text)
    for span in durations(text):
        assert isinstance(span.value, int)
        yield Span(span.start, span.end, sign * abs(span.value))


def offsets(text: str) -> Iterator[Span]:
    """Each length of time that is counted from a moment, in seconds with a sign: "3 hours ago"."""
    for span in durations(text):
        assert isinstance(span.value, int)
        leading = _LEADING.search(text, max(0, span.start - 20), span.start)
        back, onwards = _BACK.match(text, span.end + 1), _ONWARDS.match(text, span.end + 1)
        if leading or back or onwards:
            following = back or onwards
            yield Span(
                leading.start() if leading else span.start,
                following.end() if following else span.end,
                -span.value if back or (leading and leading[1]) else span.value,
            )
