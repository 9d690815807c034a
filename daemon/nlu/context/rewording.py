"""Understands everyday speech by trying it again in plainer words, or without the remarks round it."""

from dataclasses import replace

from harken.daemon.language import paraphrases, remarks
from harken.daemon.language.clause import Clause
from harken.daemon.nlu.context import rejoining, subjects
from harken.daemon.nlu.decision import Situation
from harken.daemon.nlu.intent.confidence import Match
from harken.daemon.nlu.intent.matcher import Matcher
from harken.daemon.nlu.intent.meaning import is_added
from harken.daemon.tools import kinds


def requests(clause: Clause, situation: Situation, matcher: Matcher) -> list[Match]:
    """A match for each call that is asked for. Words that were only overheard are taken as they stand."""
    matches = rejoining.requests(clause, situation, matcher)
    if not situation.origin.addressed or all(_is_settled(match, matcher) for match in matches):
        return matches
    other = _paraphrased(clause, situation, matcher) or _without_remarks(clause, matches, situation, matcher)
    # What asks for a yes unless it was said word for word still does.
    return [replace(match, exact=False) for match in other] if other else matches


def _is_settled(match: Match, matcher: Matcher) -> bool:
    """A template's match is, and so is one that names what the owner added."""
    if not match.call:
        return False
    is_the_owners = is_added(matcher.specs[match.call.tool]) or (
        match.parse and match.parse.holds(kinds.CHOICE)
    )
    return match.sure and not match.say and (match.by == "template" or bool(is_the_owners))


def _paraphrased(clause: Clause, situation: Situation, matcher: Matcher) -> list[Match] | None:
    last = subjects.last_call(situation, matcher)
    is_on_it = last and not (last.is_overtaken or situation.ringing)
    filler = matcher.fillers[last.call.tool] if last and is_on_it else None
    tool, noun = (filler.spec.name, filler.noun) if filler else ("", "")
    for wording in paraphrases.of(clause.said, clause.text, tool, noun, last.subject if last else {}):
        matches = rejoining.requests(Clause(wording), situation, matcher)
        if all(match.call and match.by == "template" and not match.say for match in matches):
            return matches
    return None


def _without_remarks(
    clause: Clause, own: list[Match], situation: Situation, matcher: Matcher
) -> list[Match] | None:
    if not (found := remarks.trimmed(clause.said)):
        return None
    matches = requests(Clause(found.request), situation, matcher)
    specs = [matcher.specs[match.call.tool] for match in matches if match.call]
    # "I found my keys" ends no request that quotes it, and a remark that is a request too must not be lost.
    is_quoted = any(match.parse and match.parse.holds(kinds.TEXT) and match.sure for match in own)
    is_lost = sum(bool(match.call and match.sure) for match in own) > len(matches)
    if is_quoted or is_lost or (found.may_be_qualified and any(spec.changes for spec in specs)):
        return None
    if not specs and matches[0].clause.is_question and not any(match.sure for match in own):
        return matches
    is_plainer = all(match.by == "template" for match in matches) or not rejoining.are_whole(
        own, situation, matcher
    )
    return matches if is_plainer and rejoining.are_whole(matches, situation, matcher) else None
