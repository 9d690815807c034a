"""Reminders: words to be said at a time, after a while, or on days of the week."""

import datetime

from harken.daemon.agenda import phrases
from harken.daemon.agenda.agenda import Entry
from harken.daemon.agenda.system import SECONDS_A_DAY
from harken.daemon.agent.kinds import ClockTime, Day, Duration, Every, Place, Repeat, Text
from harken.daemon.agent.tool import Args, Clarify, Refusal, Reply, tool
from harken.daemon.skills import scheduling
from harken.daemon.skills.choosing import tidy
from harken.daemon.skills.context import Context
from harken.daemon.skills.scheduling import YEARS_AHEAD, Wanted

MOST_SAID = 5


@tool("reminder.set", undo="reminder.cancel")
def set_reminder(
    context: Context,
    text: Text,
    time: ClockTime | None = None,
    day: Day | None = None,
    seconds: Duration | None = None,
    repeat: Repeat | None = None,
    zone: Place | None = None,
) -> Reply:
    """Set a reminder for a time of day, or for some seconds from now."""
    text = tidy(text)
    if seconds is not None and not 0 < seconds <= YEARS_AHEAD * 366 * SECONDS_A_DAY:
        raise Refusal(f"A reminder must be between a second and {YEARS_AHEAD} years away.")
    if seconds and not (time or day or repeat):
        reminder = context.agenda.add("reminder", text, context.clock.countdown(seconds))
        said = phrases.sentence(f"I'll remind you in {phrases.duration(seconds)}: {text}")
        return Reply(said, _subject(context, reminder))
    if time is None:
        raise Clarify("time", "At what time?" if day or repeat else "When should I remind you?")
    scheduling.ensure_zone(context, zone)
    if day is None and seconds and seconds >= SECONDS_A_DAY:  # "In two days at noon".
        day = context.clock.now().date() + datetime.timedelta(seconds=seconds)
    reminder = scheduling.add_once(context, "reminder", text, scheduling.schedule(context, time, day, repeat))
    said = phrases.sentence(f"I'll remind you at {scheduling.when(context, reminder)}: {text}")
    return Reply(scheduling.with_doubt(context, said), _subject(context, reminder))


@tool("reminder.list", changes=False)
def list_reminders(context: Context, day: Day | None = None) -> Reply:
    """Say which reminders are set."""
    wanted = Wanted("reminder", day=day)
    reminders = wanted.find(context)
    if not reminders:
        return Reply(f"You have no reminders{wanted.on_day(context)}.")
    sentences = [f"You have {phrases.counted(len(reminders), 'reminder')}{wanted.on_day(context)}."]
    if len(reminders) > MOST_SAID:
        sentences.append(f"These are the next {MOST_SAID}.")
    for reminder in reminders[:MOST_SAID]:
        sentences.append(phrases.sentence(f"At {scheduling.when(context, reminder)}: {reminder.name}"))
    return Reply(" ".join(sentences), _subject(context, reminders[0]) if len(reminders) == 1 else {})


@tool("reminder.cancel")
def cancel(
    context: Context,
    text: Text | None = None,
    time: ClockTime | None = None,
    day: Day | None = None,
    repeat: Repeat | None = None,
    every: Every = False,
) -> str:
    """Cancel a reminder."""
    wanted = Wanted("reminder", text, time, day, scheduling.in_week_order(repeat))
    reminders = wanted.choose(context, every)
    skipped = wanted.call_off(context, reminders)
    if len(reminders) > 1:
        return f"Cancelled your {len(reminders)} reminders{wanted.on_day(context)}."
    if skipped:
        return phrases.sentence(f"I'll skip this reminder{wanted.on_day(context)}: {skipped[0].name}")
    when = scheduling.when(context, reminders[0])
    return phrases.sentence(f"Cancelled your reminder for {when}: {reminders[0].name}")


def _subject(context: Context, reminder: Entry) -> Args:
    return scheduling.subject(context, reminder) | {"text": reminder.name}
