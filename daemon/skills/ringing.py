"""What is ringing, or was a moment ago: the press that starts a request has usually silenced it."""

from harken.daemon.agenda.occasions import EntryKind, Occasion
from harken.daemon.skills.choosing import called
from harken.daemon.skills.context import Context

JUST_NOW_SECONDS = 20


def ringing(context: Context, kind: EntryKind | None, within: float = JUST_NOW_SECONDS) -> Occasion | None:
    occasions = [notice.occasion for notice in context.notices.waiting() if notice.rings and notice.occasion]
    if last := context.notices.last_rung:
        occasion, ended = last
        if 0 <= context.clock.wall() - ended <= within:
            occasions.append(occasion)
    return next((occasion for occasion in occasions if kind in (None, occasion.kind)), None)


def silence(context: Context, occasion: Occasion, event: str = "dismissed") -> None:
    for notice in context.notices.waiting() + context.notices.missed():
        if notice.occasion == occasion:
            context.notices.remove(notice, event)
            if notice.rings:
                context.device.stop()
    context.notices.last_rung = None


def stop_if_ringing(context: Context, kind: EntryKind, name: str | None) -> str | None:
    """ "Turn off the alarm" means the one that rings, and must cancel no other. Gives the reply if so."""
    occasion = ringing(context, kind)
    if occasion is None or (name and not called(name, [occasion.name], str)):
        return None
    silence(context, occasion)
    return f"Stopped your {occasion.title}."
