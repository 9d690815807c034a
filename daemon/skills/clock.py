"""The time and the date, here and elsewhere, and being told them."""

from datetime import datetime

from harken.daemon.agenda import phrases
from harken.daemon.agent.kinds import ClockTime, Day, Place
from harken.daemon.agent.tool import Clarify, Refusal, tool
from harken.daemon.skills.context import Context
from harken.daemon.skills.places import spoken_name, zone_of
from harken.daemon.skills.scheduling import with_doubt

PLAUSIBLE_YEARS = range(2025, 2100)


@tool("clock.time", changes=False)
def tell_time(context: Context, place: Place | None = None) -> str:
    """Say what time it is, here or in another place."""
    here = context.clock.now()
    if place:
        there = here.astimezone(zone_of(place))
        weekday = f" on {there:%A}" if there.date() != here.date() else ""
        return with_doubt(context, f"It's {phrases.time_of_day(there)}{weekday} in {spoken_name(place)}.")
    if context.clock.zone is None and context.clock.trust != "told":
        return f"It's {phrases.time_of_day(here)} UTC, but I don't know your time zone. You can tell me it."
    return with_doubt(context, f"It's {phrases.time_of_day(here)}.")


@tool("clock.date", changes=False)
def tell_date(context: Context, day: Day | None = None, place: Place | None = None) -> str:
    """Say today's date, or the date and weekday of another day."""
    now = context.clock.now()
    if day is None or day == now.date():
        today = (now.astimezone(zone_of(place)) if place else now).date()
        where = f" in {spoken_name(place)}" if place else ""
        return with_doubt(context, f"It's {phrases.full_date(today)}{where}.")
    ahead = (day - now.date()).days
    verb = "is" if ahead > 0 else "was"
    if near := phrases.near_day(day, now.date()):
        return with_doubt(context, phrases.sentence(f"{near} {verb} {phrases.full_date(day)}"))
    distance = f"in {ahead} days" if ahead > 0 else f"{-ahead} days ago"
    return with_doubt(context, f"That {verb} {phrases.full_date(day)}, {distance}.")


@tool("clock.set", confirm="inexact")
def set_clock(
    context: Context, time: ClockTime | None = None, day: Day | None = None, zone: Place | None = None
) -> str:
    """Tell the device the current time, today's date or its time zone."""
    clock = context.clock
    if not (time or day or zone):
        if clock.is_sure:
            raise Clarify("zone", "Which city's time should I use?")
        raise Clarify("time", "What time is it?")
    if day and day.year not in PLAUSIBLE_YEARS:
        raise Refusal(f"It can't be {day.year}.")
    if zone:
        if clock.configured_zone:
            raise Refusal("My time zone is set in my configuration file, so it has to be changed there.")
        clock.tell_zone(zone_of(zone))
    elif clock.is_automatic:
        # One misheard number would move every alarm, and a clock that looks wrong has the wrong zone.
        reading = _reading(clock.now())
        raise Refusal(f"My clock sets itself, and says {reading}. If that's wrong, tell me your time zone.")
    if (time or day) and not clock.is_automatic:
        now = clock.now()
        told = datetime.combine(day or now.date(), time or now.time(), now.tzinfo)
        clock.tell_time(told, sure=bool(time) or clock.is_sure)
    using = f"I'll use {spoken_name(zone)} time. " if zone else ""
    return with_doubt(context, f"{using}It's now {_reading(clock.now())}.")


def _reading(now: datetime) -> str:
    return f"{phrases.time_of_day(now)} on {phrases.full_date(now.date(), with_year=False)}"
