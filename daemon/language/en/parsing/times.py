"""Times of day."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice

from harken.daemon.language.en.parsing import amounts, days
from harken.daemon.language.en.parsing.text import phrase
from harken.daemon.language.replies import say
from harken.daemon.language.span import Habit, Span

MOST_TIMES = 10
"""Each may be weighed against the whole sentence, so a limit keeps the work in proportion to its length."""

_HOUR = r"\d\d?|noon|midday|midnight"
_NOT_A_COUNT = r"(?! (?:sec|min|hour|hr|day|week|month|year|percent|times|of\b))"
_TIME = phrase(
    rf"(?:(?:(?:a )?(?P<share>quarter|half)|(?P<count>[1-5]?\d)(?P<counted> minutes?)?)"
    rf" (?P<way>past|after|to|till?|before|of) (?P<base>{_HOUR})"
    rf"|half (?P<half>\d\d?)"
    rf"|(?:12 )?(?P<named>noon|midday|midnight)"
    rf"|(?:oh |0 )?(?P<packed>\d{{3,4}})(?: hours)?"
    rf"|(?P<hour>\d\d?)(?:(?:[:.]| oh? | 0 | (?=\d\d))(?P<minute>\d\d?)(?::00)?)?)"
    rf"{_NOT_A_COUNT}(?P<oclock> oclock)?"
    r"(?: (?P<half_day>[ap]m))?"
    r"(?P<part> (?:in the (?:morning|afternoon|evening)|at night))?"
)
_WITHOUT_HOUR = re.compile(r"(?:at )?(?:(?:a )?(?:quarter|half)|[1-5]?\d(?: minutes)?) (past|after|to)")
_LEADS = re.compile(r"(?:^|^the |\b(?:at|for|by|around|about|until|till|to|from|is|it|that|before) )$")
_FOLLOWS = re.compile(r" (?:alarm|reminder|tomorrow|tonight|today|this|every|on)\b| #")
_MORNING = phrase(r"mornings?|breakfast|sunrise|dawn")
_LATER = phrase(r"afternoons?|evenings?|tonight|nights?|dinner|supper|lunch|nap|bed|bedtime")
_NIGHT = phrase(r"tonight|nights?")
_HALF_DAY = phrase(r"[ap]m|noon|midday|midnight|minutes?|hours?|(?<!\d )(?:0\d|1[3-9]|2[0-3])\S*")
_WAKING = phrase(r"wake|waking|wakeup|awake|get (?:me )?up|be up|out of bed")


def times(text: str, said: str, now: datetime, habit: Habit) -> Iterator[Span]:
    """Each time in `text`, as "HH:MM". `said` is the whole sentence, which may tell morning from evening."""
    return islice(_times(text, said, now, habit), MOST_TIMES)


def _times(text: str, said: str, now: datetime, habit: Habit) -> Iterator[Span]:
    position = 0
    while match := _TIME.search(text, position):
        position = match.end()
        if match["count"] and not _is_offset(match, text):
            match = _TIME.match(text[: match.end("count")], match.start())
            assert match
            position = match.end()
        if not _is_time(match, text):
            continue
        hour, minute, offset = _reading(match)
        if hour > 24 or minute > 59 or (hour > 12 and match["half_day"] == "am"):
            yield Span(*match.span(), None, say("request.no_such_time"))
            continue
        if 1 <= hour <= 12 and not _is_on_the_long_clock(match):
            hour = hour % 12 + 12 * _is_after_noon(match, hour, minute + offset, said, now, habit)
        minutes = (hour * 60 + minute + offset) % 1440
        yield Span(*match.span(), f"{minutes // 60:02}:{minutes % 60:02}")


def times_from_now(text: str, now: datetime) -> Iterator[Span]:
    """Reads "in twenty minutes" as a time, for a tool that takes no duration."""
    for span in amounts.durations(text):
        assert isinstance(span.value, int)
        if 0 < span.value < 86_400:
            # By way of the timestamp, so that a change to summer time is counted.
            then = datetime.fromtimestamp(now.timestamp() + max(span.value + 30, 60), now.tzinfo)
            yield Span(span.start, span.end, f"{then:%H:%M}")


def nearest_half_day(new: str, old: str, text: str) -> str:
    """For "make that eight": the eight nearer to the old time, unless `text` says which."""
    if _HALF_DAY.search(text) or _MORNING.search(text) or _LATER.search(text):
        return new
    hour = int(new[:2])
    return f"{(hour + 12) % 24:02}{new[2:]}" if 6 < (hour - int(old[:2])) % 24 < 18 else new


def with_hour_of(text: str, old: str) -> str:
    """For "make it half past": the words with the hour that the old time, "HH:MM", implies."""
    if not (match := _WITHOUT_HOUR.fullmatch(text)):
        return text
    # After "ten to seven", "ten past" is ten past seven.
    is_next = old[3:5] != "00" if match[1] == "to" else old[3:5] >= "40" and "half" not in text
    hour = int(old[:2]) + is_next
    return f"{text} {hour % 12 or 12}"


def _is_offset(match: re.Match[str], text: str) -> bool:
    """Whether "10 to 7" is one time, as it is not in "from 10 to 7"."""
    if match["way"] in ("past", "after") or match["counted"]:
        return True
    return int(match["count"]) in (5, 10, 20, 25) and not text[: match.start()].endswith("from ")


def _is_time(match: re.Match[str], text: str) -> bool:
    """A bare number is a time only where one is expected."""
    if any(match[group] for group in ("way", "named", "oclock", "half_day", "part")) or ":" in match[0]:
        return True
    if match["hour"] and int(match["hour"]) > 24:
        return text[: match.start()].endswith("at ") and match.end() == len(text)
    if text.startswith(("1 alarm", "1 reminder"), match.start()):
        return False
    before = text[max(0, match.start() - 20) : match.start()]
    return bool(_LEADS.search(before) or _FOLLOWS.match(text, match.end()) or before.endswith("# "))


def _reading(match: re.Match[str]) -> tuple[int, int, int]:
    """The hour, the minute, and the minutes to add for "past" or "to"."""
    if match["packed"]:
        return *divmod(int(match["packed"]), 100), 0
    word = match["base"] or match["half"] or match["named"] or match["hour"]
    hour = int(word) if word.isdigit() else 0 if word == "midnight" else 12
    if not match["way"]:
        return hour, 30 if match["half"] else int(match["minute"] or 0), 0
    offset = int(match["count"] or (15 if match["share"] == "quarter" else 30))
    return hour, 0, offset if match["way"] in ("past", "after") else -offset


def _is_on_the_long_clock(match: re.Match[str]) -> bool:
    return not match["half_day"] and bool(
        re.search(r"^(?:0|oh )|noon$|midday|hours", match[0].split(" in ")[0])
    )


def _is_after_noon(
    match: re.Match[str], hour: int, minute: int, said: str, now: datetime, habit: Habit
) -> bool:
    if match["half_day"]:
        return match["half_day"] == "pm"
    hint = match["part"] or said
    if _MORNING.search(hint):
        return False
    if _LATER.search(hint) and not said.endswith("out of bed"):
        return not (_NIGHT.search(hint) and hour % 12 < 5)
    if _WAKING.search(said) and 4 <= hour < 12:
        return False
    in_daylight = hour == 12 or hour < (4 if habit == "waking" else 7)
    other_day = any(span.value != now.date().isoformat() for span in days.days(said, now.date()))
    if habit == "daytime" or other_day or next(days.repeats(said), None):
        return in_daylight
    morning = now.replace(hour=hour % 12, minute=0, second=0) + timedelta(minutes=minute)
    wait = (morning + timedelta(hours=12) - now) % timedelta(days=1)
    if habit == "waking" and not in_daylight and not phrase("today").search(said):
        return wait < timedelta(hours=3)
    return wait < timedelta(hours=12) or (habit == "next" and in_daylight)
