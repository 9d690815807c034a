"""Timers: several at once, told apart by name, by length or by their order."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from harken.daemon.language import phrases
from harken.daemon.language.replies import say
from harken.daemon.scheduler.agenda import Entry
from harken.daemon.scheduler.timing import Paused
from harken.daemon.sdk.context import Context
from harken.daemon.skills.helpers import changes, scheduling
from harken.daemon.skills.helpers.choosing import tidy
from harken.daemon.skills.helpers.planning import check_length
from harken.daemon.skills.helpers.ringing import dismiss, ringing, silence
from harken.daemon.skills.helpers.scheduling import time_left
from harken.daemon.skills.helpers.wanted import Wanted
from harken.daemon.tools.kinds import Aspect, Duration, Every, Exceptions, Name, Position, Shift, Skipped
from harken.daemon.tools.tool import Args, Refusal, Reply, tool

RANK = 30
MOST_SAID = 5


@tool("timer.start", undo="timer.cancel", effect="sets", reversible=True)
def start(context: Context, seconds: Duration, name: Name | None = None) -> Reply:
    """Start a countdown timer."""
    check_length(seconds)
    timer = changes.add(context, "timer", tidy(name or ""), context.clock.countdown(seconds), seconds)
    text = phrases.sentence(say("timer.set", name=timer.name, duration=phrases.duration(seconds)))
    return Reply(text, _subject(context, [timer]))


@tool("timer.status", changes=False)
def status(
    context: Context,
    name: Name | None = None,
    length: Duration | None = None,
    position: Position | None = None,
    but: Exceptions | None = None,
    aspect: Aspect | None = None,
    offset: Skipped = 0,
) -> Reply:
    """Say how long is left on the timers, or when they end."""
    if not (name or length or context.agenda.entries("timer")):
        return Reply(say("agenda.none", kind="timer"))
    timers = Wanted("timer", name, length=length, position=position, but=but or ()).require(context)
    sentences = [_standing(context, timer, aspect) for timer in timers[offset : offset + MOST_SAID]]
    if len(timers) > MOST_SAID and not offset:
        sentences.insert(0, say("timer.next", count=len(timers), most=MOST_SAID))
    elif aspect == "count" and len(timers) > 1:
        sentences.insert(0, say("timer.count", count=len(timers)))
    text = " ".join(sentences) or say("agenda.no_others", kind="timer")
    return Reply(text, scheduling.listing(context, timers, offset, MOST_SAID))


@tool("timer.cancel", effect="removes", role="cancel", reversible=True)
def cancel(
    context: Context,
    name: Name | None = None,
    length: Duration | None = None,
    every: Every = False,
    position: Position | None = None,
    but: Exceptions | None = None,
) -> Reply | str:
    """Cancel a timer, or stop one that is ringing."""
    wanted = Wanted("timer", name, length=length, position=position, but=but or ())
    # "Stop the timer" means the one that rings, and must cancel no other.
    if (
        position is None
        and not but
        and (rung := ringing(context, "timer", name))
        and length in (None, rung.length)
    ):
        stopped = dismiss(context, rung)
        if not (every and context.agenda.entries("timer")):
            return stopped
    if not every and (offer := wanted.instead(context, "alarm")):
        return offer
    timers = wanted.choose(context, every)
    changes.apply(context, cancelled=timers)
    return say("timer.cancelled", count=len(timers), other=wanted.other, timer=timers[0].title)


@tool("timer.pause", undo="timer.resume", reversible=True)
def pause(
    context: Context,
    name: Name | None = None,
    length: Duration | None = None,
    every: Every = False,
    position: Position | None = None,
    but: Exceptions | None = None,
) -> Reply:
    """Pause a timer."""
    return _hold(
        context, Wanted("timer", name, length=length, position=position, but=but or ()), every, "paused"
    )


@tool("timer.resume", undo="timer.pause", reversible=True)
def resume(
    context: Context,
    name: Name | None = None,
    length: Duration | None = None,
    every: Every = False,
    position: Position | None = None,
    but: Exceptions | None = None,
) -> Reply:
    """Resume a paused timer."""
    return _hold(
        context, Wanted("timer", name, length=length, position=position, but=but or ()), every, "resumed"
    )


@tool("timer.adjust", reversible=True)
def adjust(
    context: Context,
    seconds: Shift,
    name: Name | None = None,
    length: Duration | None = None,
    position: Position | None = None,
    every: Every = False,
) -> Reply:
    """Add time to a timer, or take time off with negative seconds."""
    if seconds == 0:
        raise Refusal(say("timer.no_change"))
    # "Two more minutes", said to a timer that has just rung.
    is_any = not (length or every) and position is None
    if seconds > 0 and is_any and (rung := ringing(context, "timer", name)):
        reply = start.run(context, {"seconds": seconds, "name": rung.name or None})
        silence(context, rung)
        return reply
    timers = Wanted("timer", name, length=length, position=position).choose(context, every)
    timers = [_longer(context, timer, seconds) for timer in timers]
    changes.apply(context, updated=timers, event="adjusted")
    change, amount = "longer" if seconds > 0 else "shorter", phrases.duration(abs(seconds))
    title, left = timers[0].title, time_left(context, timers[0])
    text = say("timer.adjusted", kind=change, count=len(timers), amount=amount, timer=title, left=left)
    return Reply(text, _subject(context, timers))


def _longer(context: Context, timer: Entry, seconds: int) -> Entry:
    left = _left(context, timer) + seconds
    if left < 1:
        raise Refusal(say("timer.has_only", timer=timer.title, left=phrases.time_left(left - seconds)))
    check_length(left)
    is_held = isinstance(timer.timing, Paused)
    return replace(timer, timing=Paused(left) if is_held else context.clock.countdown(left))


def _hold(context: Context, wanted: Wanted, every: bool, kind: Literal["paused", "resumed"]) -> Reply:
    timers, pauses = wanted.require(context), kind == "paused"
    if others := [timer for timer in timers if isinstance(timer.timing, Paused) != pauses]:
        timing = Paused if pauses else context.clock.countdown
        timers = [
            replace(each, timing=timing(_left(context, each)))
            for each in wanted.choose(context, every, others)
        ]
        changes.apply(context, updated=timers, event=kind)
        title, left = timers[0].title, time_left(context, timers[0])
        text = say("timer.held", kind=kind, count=len(timers), other=wanted.other, timer=title, left=left)
    else:
        text = say("timer.already", kind=kind, count=len(timers), timer=timers[0].title)
    return Reply(text, _subject(context, timers))


def _left(context: Context, timer: Entry) -> float:
    return max(0.0, context.clock.seconds_until(timer.timing))


def _standing(context: Context, timer: Entry, aspect: str | None) -> str:
    if aspect != "time" or isinstance(timer.timing, Paused) or context.clock.zone is None:
        return scheduling.standing(context, timer)
    when = scheduling.when(context, timer)
    return say("timer.ends", timer=timer.title, left=time_left(context, timer), when=when)


def _subject(context: Context, timers: Sequence[Entry]) -> Args:
    return scheduling.subject(context, timers[0]) if len(timers) == 1 else {}
