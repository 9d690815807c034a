"""Rejoins a request that a pause has parted, since a recognizer punctuates by the sound of it."""

from harken.daemon.language import hesitations
from harken.daemon.language.clause import Clause
from harken.daemon.nlu.accounting.review import review
from harken.daemon.nlu.context import several
from harken.daemon.nlu.decision import Situation
from harken.daemon.nlu.intent.confidence import Match
from harken.daemon.nlu.intent.matcher import Matcher
from harken.daemon.tools import kinds

MOST_BREAKS = 3


def requests(clause: Clause, situation: Situation, matcher: Matcher) -> list[Match]:
    """A match for each call that is asked for. A mark is dropped where the request is whole without it."""
    matches, start = several.requests(clause, situation, matcher), 0
    for _ in range(MOST_BREAKS):
        if not (found := hesitations.next_break(clause.said, start)):
            break
        start = len(found.before) + 1
        # A comma that makes sense is meant: "alarms for six, ten and eleven".
        if found.may_part_a_list and are_whole(matches, situation, matcher):
            continue
        joined = several.requests(Clause(found.closed), situation, matcher)
        if are_whole(joined, situation, matcher) and (
            found.is_mid_phrase or (len(joined) <= len(matches) and not _is_quoted(found, joined, matcher))
        ):
            clause, matches = Clause(found.closed), joined
    return matches


def are_whole(matches: list[Match], situation: Situation, matcher: Matcher) -> bool:
    """Whether each is a sure call that lacks no argument and leaves no word over."""
    for match in review(matches, situation, matcher):
        if not (match.call and match.sure and match.explained) or match.say or match.caveat:
            return False
        if matcher.specs[match.call.tool].lacks(match.call.args):
            return False
    return True


def _is_quoted(found: hesitations.Break, matches: list[Match], matcher: Matcher) -> bool:
    """Whether the mark is part of an argument. Free text keeps its own, and commas part a list's items."""
    keeping = [kinds.TEXT] * (found.is_full_stop or found.is_comma)
    keeping += [kinds.ITEMS, kinds.EXCEPTIONS, kinds.NAME] * found.is_comma
    return any(
        found.neighbours in str(match.call.args.get(name)).lower()
        for match in matches
        if match.call
        for kind in keeping
        for name in matcher.specs[match.call.tool].arguments(kind)
    )
