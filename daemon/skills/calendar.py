"""What is on: the calendars' events, reminders and alarms together. An event can be added over CalDAV."""

import datetime
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import TypeVar

from harken.config.errors import HarkenError
from harken.config.online import CalendarSource
from harken.daemon.language import appointments, household, phrases, windows
from harken.daemon.language.replies import say
from harken.daemon.net.address import FetchError
from harken.daemon.online.calendars.events import Appointment
from harken.daemon.sdk.context import Context
from harken.daemon.skills.helpers import diary, planning, scheduling
from harken.daemon.skills.helpers.choosing import tidy
from harken.daemon.skills.helpers.diary import Diary
from harken.daemon.skills.helpers.setup import Setup
from harken.daemon.tools import kinds
from harken.daemon.tools.kinds import ClockTime, Day, Place, Text, TimeWindow, Window
from harken.daemon.tools.tool import Args, Clarify, Refusal, Reply, Tool, tool

T = TypeVar("T")

RANK = 55
MOST_SAID, MOST_AHEAD, MOST_FOUND = 5, 3, 2
USUAL_LENGTH_S = 3600
LONGEST_S = 31 * 86_400
REQUEST_S = 4


@tool("calendar.read", changes=False)
def read(
    context: Context,
    day: Window | None = None,
    time: ClockTime | None = None,
    about: kinds.EventSought | None = None,
    offset: kinds.Skipped = 0,
) -> Reply:
    """Say what is on: the events, reminders and alarms of a day or a week, or when one of them is."""
    now = context.clock.now()
    if time:
        day = TimeWindow.at(time, day, now)
    if day:
        start, end = (each.replace(tzinfo=now.tzinfo) for each in (day.start, day.end))
        start = max(start, now) if end > now else start
        found = Diary.read(context, start, end)
    else:
        found = Diary.ahead(context)
    when = windows.spoken(day, now.date()) if day else ""
    caveats = [] if offset else found.caveats
    if about:
        return Reply(" ".join([*caveats, _search(context, found, about, when)]))
    # With no day, the next meeting must not be buried under daily reminders.
    events = [each for each in found.appointments if each.kind == "event"]
    listed = found.appointments if day else _once(events or found.appointments)
    most = MOST_SAID if day else MOST_AHEAD
    actions = [] if offset else _actions(context, (start, end) if day else None)
    if not listed[offset:]:
        if actions:
            return Reply(" ".join([*caveats, *actions]))
        kind = "past" if day and end <= now else "plain"
        kind = "more" if offset else "else" if caveats else kind if context.settings.calendars else "none"
        return Reply(
            " ".join([*caveats, say("calendar.nothing", kind=kind, when=when or say("calendar.ahead"))])
        )
    page, left = listed[offset : offset + most], len(listed) - offset - most
    sentences = _by_day(page, (start if day else now).date(), now.date())
    subject: Args = {"rest": {"offset": offset + most}} if left > 0 else {}
    # Or a day that was cut short would sound whole.
    is_cut_short = left > 0 and (
        day is not None or listed[offset + most].start.date() == page[-1].start.date()
    )
    more = [say("calendar.more", count=left)] * is_cut_short
    return Reply(" ".join([*caveats, *sentences, *more, *actions]), subject)


@tool("calendar.add", confirm="inexact", timeout=5 * REQUEST_S)
def add(
    context: Context,
    title: Text,
    day: Day | None = None,
    time: ClockTime | None = None,
    seconds: kinds.Length | None = None,
    repeat: kinds.Rule | None = None,
    zone: Place | None = None,
) -> str:
    """Add an event to the calendar. Without a time it takes the whole day."""
    from harken.daemon.online.calendars import sources

    if repeat:
        raise Refusal(say("calendar.no_repeats"))
    source = next(each for each in context.settings.calendars if each.caldav)
    if not diary.is_allowed(context, source):
        raise Refusal(say("online.never"))
    planning.ensure_zone(context, zone)
    event, now = _event(context, tidy(title), day, time, seconds), context.clock.now()
    server = _asking(source, lambda: sources.account(source, REQUEST_S))
    calendars = _asking(source, server.calendars)
    named = (address for address, name in calendars.items() if name.casefold() == source.name.casefold())
    try:
        address = server.add(next(named, next(iter(calendars))), event, now)
    except FetchError as error:
        # With no status, the server may have stored it and failed only to say so.
        outcome = say("calendar.not_added") if error.status else say("calendar.maybe_added")
        raise Refusal(f"{error.sentence(diary.title(source.name))} {outcome}") from None
    finally:
        diary.read_again(context, source)

    def take_out() -> str:
        _asking(source, lambda: server.remove(address))
        diary.read_again(context, source)
        return say("calendar.removed", title=event.title, calendar=diary.title(source.name))

    context.undo_log.record(take_out)
    text = say("calendar.added", title=event.title, calendar=diary.title(source.name), when=_when(event, now))
    return scheduling.with_doubt(context, text)


def tools_for(setup: Setup) -> list[Tool]:
    return setup.unless_added(read, *[add] * any(each.caldav for each in setup.settings.calendars))


def _actions(context: Context, span: tuple[datetime.datetime, datetime.datetime] | None) -> list[str]:
    """What Harken itself is to do then, or at any time."""
    entries = [
        each for each in context.agenda.entries("action") if not span or diary.of_entry(context, each, *span)
    ]
    count = [say("action.count", count=len(entries))] * (len(entries) > MOST_AHEAD)
    return [*count, *(scheduling.standing(context, each) for each in entries[:MOST_AHEAD])]


def _event(
    context: Context, title: str, day: datetime.date | None, time: datetime.time | None, seconds: int | None
) -> Appointment:
    now = context.clock.now()
    if seconds is not None and not 0 < seconds <= LONGEST_S:
        raise Refusal(say("calendar.bad_length"))
    if time:
        start = context.clock.reading_at(planning.schedule(context, time, day)).replace(second=0)
        end = datetime.datetime.fromtimestamp(start.timestamp() + (seconds or USUAL_LENGTH_S), now.tzinfo)
        return Appointment(start, end, title)
    if day is None:
        raise Clarify("day", say("calendar.ask_when"))
    if day < now.date() or day.year > now.year + planning.YEARS_AHEAD:
        raise Refusal(say("calendar.bad_day", years=planning.YEARS_AHEAD))
    days, rest = divmod(seconds or 86_400, 86_400)
    if rest:
        raise Clarify("time", say("reminder.ask_time"))
    start = datetime.datetime.combine(day, datetime.time(), now.tzinfo)
    return Appointment(start, start + datetime.timedelta(days), title, is_all_day=True)


def _asking(source: CalendarSource, request: Callable[[], T]) -> T:
    try:
        return request()
    except HarkenError:
        raise Refusal(FetchError("unconfigured").sentence(diary.title(source.name))) from None
    except FetchError as error:
        raise Refusal(error.sentence(diary.title(source.name))) from None


def _search(context: Context, found: Diary, about: str, when: str) -> str:
    """Or else what Harken was told: a birthday is more often a fact than an event."""
    now = context.clock.now()
    if fitting := _once(found.about(about))[:MOST_FOUND]:
        said = (
            say(
                "calendar.found",
                kind=each.kind,
                title=_title(each),
                when=_when(each, now),
                place=each.location,
            )
            for each in fitting
        )
        return " ".join(map(phrases.sentence, said))
    facts = [
        each.text for each in context.facts.search(about, b"") if appointments.fit(about, each.text) == 1
    ]
    if facts:
        return say("memory.recalled", fact=phrases.sentence(household.to_the_speaker(facts[0])), older="")
    if not (context.settings.calendars or when):
        return say("memory.not_told")
    return say("calendar.not_found", kind="all" if context.settings.calendars else "own", when=when)


def _once(found: Sequence[Appointment]) -> list[Appointment]:
    """What repeats, only at its next time."""
    first: dict[object, Appointment] = {}
    for each in found:
        first.setdefault((each.kind, each.title, each.start.time()), each)
    return list(first.values())


def _by_day(page: Sequence[Appointment], first: datetime.date, today: datetime.date) -> list[str]:
    """What began before the `first` day is said under that one."""
    sentences = []
    for day, group in groupby(page, lambda each: max(each.start.date(), first)):
        things = phrases.joined([_item(each, day) for each in group])
        kind = "past" if day < today else "coming"
        sentences.append(say("calendar.day", kind=kind, day=phrases.on_day(day, today), things=things))
    return [*map(phrases.sentence, sentences)]


def _item(each: Appointment, day: datetime.date) -> str:
    is_whole = each.is_all_day or (each.start.date() < day < each.end.date())
    kind = "all_day" if is_whole else "ending" if each.start.date() < day else each.kind
    time = phrases.time_of_day(each.end if kind == "ending" else each.start)
    return say("calendar.item", kind=kind, title=_title(each), time=time, repeat=each.repeat)


def _title(each: Appointment) -> str:
    return each.title.rstrip(".") or (say("calendar.untitled") if each.kind == "event" else "")


def _when(each: Appointment, now: datetime.datetime) -> str:
    first, last = each.start.date(), (each.end - datetime.timedelta(seconds=1)).date()
    if each.is_all_day and last > first:
        return windows.spoken(TimeWindow.of_days(max(first, now.date()), last), now.date())
    time = "" if each.is_all_day else phrases.time_of_day(each.start)
    return say("calendar.when", day=each.repeat or phrases.on_day(first, now.date()), time=time)
