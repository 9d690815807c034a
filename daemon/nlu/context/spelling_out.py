"""Understands a request that leaves its noun out, by trying it again with the noun put in."""

from collections.abc import Iterator
from dataclasses import replace

from harken.daemon.language import addressee, descriptions, offsets, postponing, shorthand, things
from harken.daemon.language.clause import Clause
from harken.daemon.nlu.context import subjects
from harken.daemon.nlu.decision import Situation
from harken.daemon.nlu.intent.confidence import Match
from harken.daemon.nlu.intent.matcher import Matcher
from harken.daemon.tools import kinds
from harken.daemon.tools.tool import Call

ENTRIES = ("timer", "reminder", "alarm")


def spelt_out(own: Match, situation: Situation, matcher: Matcher) -> Match | None:
    """ "When's the dentist" is about the reminder that names one, and "the weekday one" about an alarm."""
    for wording, skill, is_loose in _wordings(own, situation, matcher):
        match = matcher.match(Clause(wording), situation)
        if not match.call or matcher.specs[match.call.tool].skill != skill:
            continue
        if match.by == "template" or (is_loose and match.sure and match.explained):
            # "Cancel the dentist" may mean the appointment, so a name alone removes nothing unasked.
            is_doubtful = not is_loose and matcher.specs[match.call.tool].role == "cancel"
            return replace(match, exact=False, sure=match.sure and not is_doubtful)
    return _item_by_place(own, situation, matcher)


def _wordings(own: Match, situation: Situation, matcher: Matcher) -> Iterator[tuple[str, str, bool]]:
    """Each wording to try, the skill that it must lead to, and whether a match by meaning will do."""
    said, text = own.clause.said, shorthand.without_second_thought(own.clause.text)
    for about in postponing.with_action(
        text, situation.names.get("action", ()), situation.names.get("timer", ())
    ):
        yield about, "action", True
    if own.exact and own.parse and own.parse.holds(kinds.TEXT, kinds.ITEMS):
        return  # The words that look like shorthand are only quoted.
    if wording := shorthand.as_alarm(said):
        yield wording, "alarm", True
    if moved := shorthand.as_move(text):
        yield *moved, False
    last = subjects.last_call(situation, matcher)
    skill = matcher.specs[last.call.tool].skill if last else ""
    if skill in ENTRIES and (wording := shorthand.with_noun(said, skill)):
        yield shorthand.without_second_thought(Clause(wording).text), skill, True
    if skill in (*ENTRIES, "action") and (wording := shorthand.as_all(text, skill)):
        yield wording, skill, False
    if skill == "reminder" and (wording := shorthand.as_another_reminder(said)):
        yield wording, skill, False
    if skill == "timer" and last and last.subject:
        for wording in filter(None, (shorthand.as_change(text), shorthand.as_another_timer(text))):
            yield wording, skill, False
    if own.exact or (own.sure and own.parse and own.parse.holds(kinds.CHOICE)):
        return
    for kind in ENTRIES:
        for wording in shorthand.with_entry(text, kind, situation.names.get(kind, ())):
            yield wording, kind, False
    if wording := shorthand.with_list(said, text, situation.names.get("item", ())):
        yield wording, "list", False
    if (timer := shorthand.as_a_named_timer(text)) and addressee.are_everyday_goods([timer[1]]):
        yield timer[0], "timer", False
    # "We're out of time" is only a remark.
    if (goods := shorthand.running_out(text)) and addressee.are_everyday_goods(things.items(goods)):
        yield shorthand.as_shopping(offsets.as_said(said, goods, 0, len(goods))), "list", False


def _item_by_place(own: Match, situation: Situation, matcher: Matcher) -> Match | None:
    """In "remove the last item", the words that say which one are the item."""
    spec = matcher.specs[own.call.tool] if own.call else None
    words = descriptions.item_by_place(own.clause.text)
    if not (words and spec and own.call and own.parse and spec.reversible and spec.effect == "removes"):
        return None
    if not (names := spec.arguments(kinds.ITEMS)) or set(own.parse.strays) - set(words.split()):
        return None
    last = subjects.last_call(situation, matcher)
    about = (
        subjects.naming(spec, last.subject)
        if last and matcher.specs[last.call.tool].skill == spec.skill
        else {}
    )
    said = offsets.as_said(own.clause.said, words, 0, len(words))
    call = Call(spec.name, about | own.call.args | {names[0]: [said]})
    return replace(own, call=call, sure=own.sure or bool(about), parse=None)
