"""Requests that lean on the last call: "cancel it", "make that ten minutes", "and in Paris"."""

from dataclasses import replace

from harken.daemon.language import anaphora, descriptions, slot_cues, strip_courtesy
from harken.daemon.language.clause import Clause
from harken.daemon.language.replies import say
from harken.daemon.nlu.context import corrections, results, stories, subjects, undoing
from harken.daemon.nlu.context.spelling_out import ENTRIES, spelt_out
from harken.daemon.nlu.decision import LastCall, Situation
from harken.daemon.nlu.intent.confidence import Match
from harken.daemon.nlu.intent.matcher import Matcher
from harken.daemon.nlu.slots.filler import SlotFiller
from harken.daemon.tools import kinds
from harken.daemon.tools.tool import Args, Call

MOST_WORDS = 12


def resolve(clause: Clause, situation: Situation, matcher: Matcher) -> Match:
    """The match for one request, with whatever the last call and the names in use add to it."""
    last = subjects.last_call(situation, matcher)
    if taken_back := undoing.resolve(clause, situation, matcher):
        return taken_back
    is_short = clause.whole.count(" ") < MOST_WORDS
    if last and is_short and (following := _following(clause, last, situation, matcher)):
        return following
    own = matcher.match(clause, situation)
    match = _with_place(own, last, situation, matcher) or spelt_out(own, situation, matcher)
    if not match and last and is_short:
        match = _with_pronoun(own, last, situation, matcher)
    return subjects.by_position(match or own, last, matcher)


def _following(clause: Clause, last: LastCall, situation: Situation, matcher: Matcher) -> Match | None:
    """A request that is only a fragment, which the last call completes."""
    if last.is_overtaken and not anaphora.EDITS.search(clause.text):
        return None
    if call := stories.following(clause, last):
        return Match(clause, "template", 1, call, sure=True)
    if isinstance(rest := last.subject.get("rest"), dict) and anaphora.THE_REST.fullmatch(clause.text):
        return Match(clause, "template", 1, Call(last.call.tool, last.call.args | rest), sure=True)
    return (
        results.going_on(clause, last, matcher)
        or corrections.relative(clause, last, situation, matcher)
        or corrections.corrected(clause, last, situation, matcher)
        or likewise(clause, last.call, situation, matcher)
    )


def likewise(clause: Clause, call: Call, situation: Situation, matcher: Matcher) -> Match | None:
    """The same again for something else: "and eggs", "what about Tokyo", "another for ten minutes"."""
    filler = matcher.fillers[call.tool]
    if filler.of_kind(kinds.STEP) and anaphora.MORE.fullmatch(clause.text):
        return Match(clause, "template", 1, call, sure=True)
    cue = anaphora.LIKEWISE.match(clause.whole)
    if not cue or (filler.spec.changes and anaphora.only_asks(cue[0])) or filler.spec.role == "edit":
        return None
    text = anaphora.ANOTHER.sub("", strip_courtesy(clause.whole[cue.end() :].strip()))
    if matcher.match(Clause(text), situation).exact:  # "And the date" is not the time in a place called Date.
        return None
    sought = [name for name in filler.spec.arguments(kinds.SOUGHT) if name in call.args]
    if sought and slot_cues.is_noun_phrase(text) and not filler.has_noun(text.split()):
        return Match(clause, "template", 1, Call(call.tool, call.args | {sought[0]: [text]}), sure=True)
    # A second timer does not share the first one's name.
    is_timed = filler.of_kind(kinds.DURATION, kinds.CLOCK_TIME)
    own = filler.of_kind(kinds.SKIPPED, kinds.POSITION, kinds.EXCEPTIONS, *[kinds.NAME] * bool(is_timed))
    unshared = {each.name for each in own}
    call = Call(call.tool, {name: value for name, value in call.args.items() if name not in unshared})
    parse = corrections.fragment(filler, call, clause, text, situation)
    is_free = parse and {kinds.NAME, kinds.TEXT} & set(parse.claims.values())
    if not parse or (is_free and not filler.spec.only_reads and filler.noun not in text.split()):
        return None
    return corrections.again(filler, call, parse)


def _with_place(own: Match, last: LastCall | None, situation: Situation, matcher: Matcher) -> Match | None:
    """ "The time there" is not the time here."""
    spec = matcher.specs[own.call.tool] if own.call else None
    if not (
        spec and spec.only_reads and spec.arguments(kinds.PLACE) and anaphora.THERE.search(own.clause.said)
    ):
        return None
    place = situation.topic
    if last and not last.is_overtaken:
        names = matcher.specs[last.call.tool].arguments(kinds.PLACE)
        place = next((str(last.call.args[name]) for name in names if name in last.call.args), place)
    if not place:
        return Match(own.clause, "template", 1, say=say("request.no_place"))
    return matcher.match(Clause(anaphora.with_place(own.clause.said, place)), situation)


def _with_pronoun(own: Match, last: LastCall, situation: Situation, matcher: Matcher) -> Match | None:
    """Puts the thing's name for "it", and takes the result if that is a request to the same skill."""
    filler, text = matcher.fillers[last.call.tool], own.clause.text
    if own.by == "template" and not own.call:
        return None
    is_sibling = own.call is not None and matcher.specs[own.call.tool].skill == filler.spec.skill
    # A bare "pause" stops a ring or a reply. With neither, it is about the last thing, if that can pause.
    is_bare = bool(anaphora.BARE_VERB.fullmatch(text) and last.subject) and not situation.ringing
    text = anaphora.with_it(text) if is_bare else text
    is_named = filler.spec.skill in ENTRIES and filler.has_noun(text.split())  # "Move my alarm if it rains".
    if anaphora.PRONOUN.search(text) and not is_named and (is_sibling or is_bare or own.by != "template"):
        for name in _names(filler, last.subject):
            if anaphora.is_about_another(text, name):
                return None
            match = matcher.match(Clause(anaphora.PRONOUN.sub(name, text, count=1)), situation)
            is_sure = (match.exact if is_bare else match.sure) and not _quotes(match, name, matcher)
            if match.call and is_sure and matcher.specs[match.call.tool].skill == filler.spec.skill:
                return _about(match, last, matcher)
    # "Add five minutes" is about the timer just set, while "cancel the timer" may mean any.
    if is_sibling and own.call and matcher.fillers[own.call.tool].of_kind(kinds.SHIFT, kinds.DIRECTION):
        return own if filler.noun in text else _about(own, last, matcher)
    return None


def _quotes(match: Match, name: str, matcher: Matcher) -> bool:
    """Whether the name has landed in free text, where "I left it in the shed" must stay as it was said."""
    texts = matcher.specs[match.call.tool].arguments(kinds.TEXT) if match.call else ()
    return any(name in str(match.call and match.call.args.get(each)).lower() for each in texts)


def _names(filler: SlotFiller, subject: Args) -> list[str]:
    """What "it" may stand for: the choices or the items of the last call, or else the skill's noun."""
    chosen = [
        anaphora.definite(subject[name]) for name in filler.spec.arguments(kinds.CHOICE) if name in subject
    ]
    names = {*filler.spec.arguments(kinds.ITEMS), *["items"] * bool(filler.of_kind(kinds.SOUGHT))}
    values = (subject[name] for name in subject if name in names)
    listed = [anaphora.listed(items).replace("\\", "") for items in values if isinstance(items, list)]
    return chosen or [*listed, anaphora.definite(filler.noun)]


def _about(match: Match, last: LastCall, matcher: Matcher) -> Match:
    """The match with the arguments that name the last thing."""
    match = replace(match, exact=False)
    assert match.call
    filler = matcher.fillers[match.call.tool]
    if subjects.makes_things(filler.spec, matcher):
        return match  # It makes a new thing, which the old one's name does not describe.
    names_it = filler.of_kind(kinds.NAME, kinds.DESCRIPTION)
    if not last.subject and matcher.specs[last.call.tool].changes and names_it:
        return replace(match, sure=False)  # What "it" was has gone, so this would hit another.
    if described := filler.spec.arguments(kinds.DESCRIPTION):
        words = descriptions.of(filler.noun, last.subject)
        return replace(match, call=Call(match.call.tool, match.call.args | {described[0]: words}))
    named = subjects.naming(filler.spec, last.subject)
    if match.call.args.keys() & named.keys() and not filler.of_kind(kinds.ITEMS):
        named = {}
    return replace(match, call=Call(match.call.tool, named | match.call.args))
