"""An argument's value in words, for the questions that read it back."""

import re
from contextlib import suppress
from datetime import date, time

from harken.daemon.language.en import phrases, recurring
from harken.daemon.tools import kinds
from harken.daemon.tools.action import ACTION, Action
from harken.daemon.tools.kinds import JSON, Kind
from harken.daemon.tools.recurrence import Recurrence

_PLACES = {kinds.OTHER: "other", kinds.LAST: "last", kinds.NEXT: "next", 1: "first", 2: "second", 3: "third"}
_PLACES |= {kinds.LATER: "later", kinds.SHORTEST: "shortest", kinds.LONGEST: "longest"}
_NO_ORDER = re.compile(
    r"(?i)(?:(?P<asks>how|what|when|where|which|who|why|is|are|was|were|does|did|has)"
    r"|i|we|you|he|she|they|it|there|the|an?|my|our|this|that|good)\b"
)


def spoken(kind: Kind, value: JSON, *, attributive: bool = False) -> str:
    """An `attributive` value stands before its noun: "10 minute", as in "the 10 minute timer"."""
    match kind, value:
        case kinds.DURATION | kinds.LENGTH, int(seconds):
            return phrases.length(seconds) if attributive else phrases.duration(seconds)
        case kinds.SHIFT, int(seconds):
            return f"{phrases.duration(abs(seconds))} {'less' if seconds < 0 else 'more'}"
        case kinds.CLOCK_TIME, str(reading):
            return phrases.time_of_day(time.fromisoformat(reading))
        case kinds.DAY, str(day):
            return phrases.full_date(date.fromisoformat(day), with_year=False)
        case kinds.REPEAT, _:
            with suppress(ValueError):  # A model may write any RRULE.
                return recurring.in_full(Recurrence.of(value))
        case kinds.UNTIL, str(end):
            with suppress(ValueError):
                return recurring.ending(end)
        case _, str(text) if kind == ACTION:
            with suppress(ValueError):
                return Action.from_json(text).words
        case kinds.NEW_TIME, str(reading):
            said = phrases.time_of_day(kinds.Reading.parse(reading).time)
            return said.split()[0] if reading.endswith("?") else said
        case kinds.DESCRIPTION, str(words):
            return in_reply(words)
        case kinds.EXCEPTIONS, list(items):
            return phrases.joined(in_reply(str(item)) for item in items)
        case kinds.POSITION, int(place):
            return _PLACES.get(place, f"{place}th")
        case kinds.ITEMS | kinds.SOUGHT, list(items):
            return phrases.joined(map(str, items))
        case kinds.LEVEL, _:
            return f"{value} percent"
        case kinds.STEP, int(step):
            return "down" if step < 0 else "up"
        case kinds.SWITCH, _:
            return "on" if value else "off"
        case kinds.EVERY, _:
            return "all of them" if value else ""
    return str(value).replace("_", " ") if kind == kinds.UNIT else str(value)


def in_reply(words: str) -> str:
    """The person's words for a thing, as Harken says them back: "my alarm" is "your alarm"."""
    return re.sub(r"^(?:my|our) ", "your ", words, flags=re.IGNORECASE)


def as_order(confirmation: str) -> str:
    """ "Switch the fan on?" as "switch the fan on", which can follow "I'll".

    An added tool is confirmed in its example's words, which are quoted if they are no order.
    """
    words = re.sub(r"^(?:Did you say:|Shall I) |\?$", "", confirmation)
    if confirmation.startswith("Did you say:") and (opening := _NO_ORDER.match(words)):
        return f'{"answer" if opening["asks"] else "act on"} "{words}"'
    return words[:1].lower() + words[1:]


def for_a_time(words: str, seconds: int) -> str:
    return f"{words} for {phrases.duration(seconds)}".strip()


def as_answering(request: str) -> str:
    """A request to hear something, as it can follow "I'll": "tell you the time"."""
    request = re.sub(r"^(?:(?:and|then|please) )+", "", request.strip(" ,.?!"), flags=re.IGNORECASE)
    if not re.match(r"(?:tell|give|read|say|let|list|check|run|start)\b", request, re.IGNORECASE):
        return f'answer "{request}"'
    theirs = {"me": "you", "us": "you", "my": "your", "our": "your", "i": "you"}
    return " ".join(theirs.get(word.lower(), word) for word in as_order(request).split())


def day_as_choice(days: str) -> str:
    """ "On Friday" as one of several to choose from."""
    return days.removeprefix("on ")
