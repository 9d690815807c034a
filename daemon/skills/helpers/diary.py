"""The household's diary: the calendars' events, the reminders and the alarms, as one list."""

from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from functools import partial

from harken.config.online import CalendarSource
from harken.daemon.language import appointments, phrases, recurring
from harken.daemon.language.replies import say
from harken.daemon.net.address import FetchError
from harken.daemon.online.calendars.events import Appointment, Expansion
from harken.daemon.scheduler.agenda import Entry
from harken.daemon.scheduler.due import EntryKind
from harken.daemon.scheduler.timing import Schedule
from harken.daemon.sdk.context import Context

DAYS_BACK, DAYS_AHEAD = 7, 370
"""What is read from a calendar at once, and so how far a search looks."""
FRESH_S = 60
KINDS: tuple[EntryKind, ...] = ("reminder", "alarm")
FITS = 0.5
"""The share of a question's subject that a title must have."""


@dataclass
class Diary:
    """What falls between two moments, soonest first, and a sentence for each reason why it may not be all."""

    appointments: list[Appointment] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, context: Context, start: datetime, end: datetime, *, wait: bool = True) -> "Diary":
        """Without `wait` it never blocks, and has of the calendars only what was read earlier."""
        entries = (entry for kind in KINDS for entry in context.agenda.entries(kind))
        diary = cls([*filter(None, (of_entry(context, entry, start, end) for entry in entries))])
        diary._add_calendars(context, start, end, wait)
        diary.appointments = sorted(
            (each for each in dict.fromkeys(diary.appointments) if each.overlaps(start, end)),
            key=lambda each: (each.start.timestamp(), not each.is_all_day),
        )
        return diary

    @classmethod
    def ahead(cls, context: Context, *, wait: bool = True) -> "Diary":
        now = context.clock.now()
        return cls.read(context, now, _midnight(now, DAYS_AHEAD), wait=wait)

    def about(self, question: str) -> list[Appointment]:
        """Those that fit a question best, if any fits."""
        titles = {(each.title, each.location) for each in self.appointments}
        fits = {each: appointments.fit(question, " ".join(each)) for each in titles}
        best = max([FITS, *fits.values()])
        return [each for each in self.appointments if fits[each.title, each.location] == best]

    def _add_calendars(self, context: Context, start: datetime, end: datetime, wait: bool) -> None:
        usual = _midnight(context.clock.now(), -DAYS_BACK), _midnight(context.clock.now(), DAYS_AHEAD)
        is_usual = usual[0] <= start and end <= usual[1]
        span = usual if is_usual else (start, end)
        waits = {}
        for source in context.settings.calendars:
            if is_allowed(context, source):
                key = (*_cache_key(source), str(start.tzinfo), None if is_usual else span)
                waits[source.name] = context.cache.begin(
                    key, partial(_load, source, *span), FRESH_S, wait=wait
                )
            else:
                self.caveats.append(say("calendar.offline", calendar=title(source.name)))
        for name, finish in waits.items():
            try:
                copy = finish()
            except FetchError as error:
                self.caveats.append(error.sentence(title(name)))
                continue
            self.appointments += copy.value.appointments
            if copy.stale_s:
                self.caveats.append(
                    say("calendar.stale", calendar=title(name), age=phrases.age(copy.stale_s))
                )
            if copy.value.unread:
                self.caveats.append(say("calendar.unread", calendar=title(name), count=copy.value.unread))


def title(name: str) -> str:
    return say("calendar.title", name=name)


def read_again(context: Context, source: CalendarSource) -> None:
    """After a change to a calendar, the copy at hand is wrong."""
    context.cache.forget(_cache_key(source))
    Diary.ahead(context, wait=False)


def _cache_key(source: CalendarSource) -> tuple[str]:
    return (f"the calendar {source.name}",)


def is_allowed(context: Context, source: CalendarSource) -> bool:
    return not source.address or context.online.allows("calendars", source.address)


def _load(source: CalendarSource, start: datetime, end: datetime) -> Expansion:
    from harken.daemon.online.calendars import sources

    return sources.read(source, start, end)


def _midnight(now: datetime, days: int) -> datetime:
    return datetime.combine(now.date() + timedelta(days), time(), now.tzinfo)


def of_entry(context: Context, entry: Entry, start: datetime, end: datetime) -> Appointment | None:
    """Its first time between the two. How it repeats is said in words, if it may come again before `end`."""
    moment, timing, words = context.clock.reading_at(entry.timing), entry.timing, ""
    if isinstance(timing, Schedule) and timing.repeat:
        if moment < start:
            if not (later := timing.next_after(start - timedelta(seconds=1))):
                return None
            moment = context.clock.reading_at(later)
        if end - start > timedelta(days=1) or not timing.repeat.is_once_a_day:
            words = recurring.in_full(timing.repeat)
    if not start <= moment < end:
        return None
    return Appointment(
        moment, moment, entry.name, "alarm" if entry.kind == "alarm" else "reminder", repeat=words
    )
