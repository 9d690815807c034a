"""Requests that lean on the last call: "cancel it", "make that ten minutes", "and in Paris"."""

from dataclasses import replace

from harken.daemon.agent import kinds
from harken.daemon.agent.tool import Args, Call, ToolSpec
from harken.daemon.understanding import fragments
from harken.daemon.understanding.arguments import Reader
from harken.daemon.understanding.clause import Clause
from harken.daemon.understanding.decision import Done, Situation, Step
from harken.daemon.understanding.english import cues
from harken.daemon.understanding.judging import Match
from harken.daemon.understanding.matcher import Matcher
from harken.daemon.understanding.phrasebook import reply
from harken.daemon.understanding.reading import Reading
from harken.daemon.understanding.spotting import FREE

MOST_WORDS = 12


def resolve(clause: Clause, situation: Situation, matcher: Matcher) -> Match | None:
    """None if the request stands on its own."""
    last = situation.last if situation.last and situation.last.call.tool in matcher.readers else None
    if cancel := cues.CANCEL_IT.fullmatch(clause.text):
        return _take_back(clause, last, matcher, only_undo=not cancel[1])
    if moved := _moved(clause, last, situation, matcher):
        return moved
    if last is None or clause.whole.count(" ") >= MOST_WORDS:
        return None
    return (
        _corrected(clause, last, situation, matcher)
        or likewise(clause, last.call, situation, matcher)
        or _with_pronoun(clause, last, situation, matcher)
    )


def _naming(spec: ToolSpec, subject: Args) -> Args:
    return {each.name: subject[each.name] for each in spec.parameters if each.name in subject}


def _undoing(last: Done, tool: str, matcher: Matcher) -> Call | None:
    """Without a subject, the call might hit something else."""
    if tool in matcher.readers and tool != last.call.tool:
        spec = matcher.readers[tool].spec
        if last.subject or not spec.parameters:
            return Call(tool, _naming(spec, last.subject))
    return None


def _take_back(clause: Clause, last: Done | None, matcher: Matcher, only_undo: bool) -> Match:
    if last is None:
        return Match(clause, "template", 1, say=reply("no_referent"))
    reader = matcher.readers[last.call.tool]
    tools = [reader.spec.undo] if only_undo else [f"{reader.skill}.cancel", reader.spec.undo]
    for tool in tools:
        if call := _undoing(last, tool, matcher):
            return Match(clause, "template", 1, call, sure=True)
    if reader.spec.harmless and last.subject:  # Whatever was switched on can be switched off.
        call = Call(reader.spec.name, _naming(reader.spec, last.subject) | reader.spec.harmless)
        if call != last.call:
            return Match(clause, "template", 1, call, sure=True)
    if not reader.spec.changes and f"{reader.skill}.cancel" in matcher.readers:
        return Match(clause, "template", 1, Call(f"{reader.skill}.cancel"))
    return Match(clause, "template", 1, say=reply("cannot_undo" if reader.spec.changes else "never_mind"))


def _fragment(reader: Reader, call: Call, clause: Clause, text: str, situation: Situation) -> Reading | None:
    """`text` as new values for `call`, if it is nothing else."""
    text = cues.LIKEWISE_END.sub("", text.strip())
    timed = [each.name for each in reader.of_kind(kinds.SHIFT, kinds.DURATION) if each.name in call.args]
    if not any(map(str.isdigit, text)):  # "And in ounces" is a new unit to convert to.
        timed += [each.name for each in reader.of_kind(kinds.UNIT)[-1:]]
    reading = fragments.read(reader, Step(call), clause, text, situation, next(iter(timed), None))
    if not reading.args and not reading.problem and cues.is_noun_phrase(text):
        free = reader.in_examples(kinds.ITEMS, kinds.PLACE) or reader.in_examples(*FREE)
        if reader.skill in text.split() or cues.NAMING.search(clause.text):
            free = reader.of_kind(kinds.NAME) or free
        if free:
            reading = fragments.read(reader, Step(call), clause, text, situation, free[0].name)
    return reading if (reading.args or reading.problem) and fragments.is_bare(reading) else None


def _again(reader: Reader, call: Call, reading: Reading) -> Match:
    new = fragments.merged(reader, Step(call), reading).call
    return Match(reading.clause, "template", 1, new, sure=True, say=reading.problem)


def _corrected(clause: Clause, last: Done, situation: Situation, matcher: Matcher) -> Match | None:
    reader = matcher.readers[last.call.tool]
    cue = cues.CORRECTION.match(clause.text)
    reading = cue and _fragment(reader, last.call, clause, clause.text[cue.end() :], situation)
    if not reading:
        return None
    undo = _undoing(last, reader.spec.undo, matcher)
    # "No, eggs" may be said to anyone. And what cannot be undone would now be done twice.
    is_guess = not cues.MAKE_THAT.search(clause.text) and any(
        kind in FREE for kind in reading.claims.values()
    )
    repeats = undo is None and not reader.of_kind(kinds.LEVEL)
    return replace(_replacing(reader, last.call, reading, undo), sure=not (is_guess or repeats))


def _moved(clause: Clause, last: Done | None, situation: Situation, matcher: Matcher) -> Match | None:
    """ "Move my seven o'clock alarm to eight" cancels one and sets another."""
    if not (move := cues.MOVE.fullmatch(clause.text)):
        return None
    old = matcher.match(Clause(f"cancel {move[1].replace(' from ', ' for ')}"), situation)
    makers = (each for each in matcher.readers.values() if old.call and each.spec.undo == old.call.tool)
    reader = next(makers, None)
    if not (reader and old.call and old.by == "template") or reader.of_kind(kinds.TEXT, kinds.ITEMS):
        return None
    call, undo = Call(reader.spec.name, _naming(reader.spec, old.call.args)), old.call
    if last and last.call.tool == call.tool and undo.args.items() <= last.subject.items():
        call, undo = last.call, _undoing(last, undo.tool, matcher) or undo
    timed = {each.name: 0 for each in reader.of_kind(kinds.DURATION)}
    reading = _fragment(reader, Call(call.tool, timed | call.args), clause, move[2], situation)
    if not reading or any(kind in FREE for kind in reading.claims.values()):
        return None
    return _replacing(reader, call, reading, undo)


def _replacing(reader: Reader, call: Call, reading: Reading, undo: Call | None) -> Match:
    match = _again(reader, call, reading)
    # A length of nothing will be refused, and the old one must not be lost for it.
    is_empty = any(reading.args.get(each.name) == 0 for each in reader.of_kind(kinds.DURATION))
    return match if is_empty else replace(match, replaces=undo)


def likewise(clause: Clause, call: Call, situation: Situation, matcher: Matcher) -> Match | None:
    """The same again for something else: "and eggs", "what about Tokyo", "another for ten minutes"."""
    reader = matcher.readers[call.tool]
    if reader.of_kind(kinds.STEP) and cues.MORE.fullmatch(clause.text):
        return Match(clause, "template", 1, call, sure=True)
    cue = cues.LIKEWISE.match(clause.whole)
    if not cue or (reader.spec.changes and "about" in cue[0]):
        return None
    text = cues.ANOTHER.sub("", cues.strip_courtesy(clause.whole[cue.end() :].strip()))
    if matcher.match(Clause(text), situation).exact:  # "And the date" is not the time in a place called Date.
        return None
    if reader.of_kind(
        kinds.DURATION, kinds.CLOCK_TIME
    ):  # A second timer does not share the first one's name.
        named = {each.name for each in reader.of_kind(kinds.NAME)}
        call = Call(call.tool, {name: value for name, value in call.args.items() if name not in named})
    reading = _fragment(reader, call, clause, text, situation)
    if not reading or (
        {kinds.NAME, kinds.TEXT} & set(reading.claims.values()) and reader.skill not in text.split()
    ):
        return None
    return _again(reader, call, reading)


def _with_pronoun(clause: Clause, last: Done, situation: Situation, matcher: Matcher) -> Match | None:
    """Puts the thing's name for "it", and takes the result if that is a request to the same skill."""
    reader = matcher.readers[last.call.tool]
    own = matcher.match(clause, situation)
    if own.by == "template" and not own.call:
        return None
    is_sibling = own.call is not None and matcher.readers[own.call.tool].skill == reader.skill
    if cues.PRONOUN.search(clause.text) and (is_sibling or own.by != "template"):
        for name in _names(reader, last.subject):
            match = matcher.match(Clause(cues.PRONOUN.sub(name, clause.text, count=1)), situation)
            if match.call and match.sure and matcher.readers[match.call.tool].skill == reader.skill:
                return _about(match, last, matcher)
    # "Add five minutes" is about the timer just set, while "cancel the timer" may mean any.
    if is_sibling and own.call and matcher.readers[own.call.tool].of_kind(kinds.SHIFT):
        return _about(own, last, matcher) if reader.skill not in clause.text else own
    return None


def _names(reader: Reader, subject: Args) -> list[str]:
    chosen = [f"the {subject[each.name]}" for each in reader.of_kind(kinds.CHOICE) if each.name in subject]
    items = subject.get("items")
    listed = [" and ".join(map(str, items))] if isinstance(items, list) else []
    return chosen or [*(name.replace("\\", "") for name in listed), f"the {reader.skill}"]


def _about(match: Match, last: Done, matcher: Matcher) -> Match:
    """The match with the arguments that name the last thing."""
    match = replace(match, exact=False)
    assert match.call
    reader = matcher.readers[match.call.tool]
    if reader.spec.undo.endswith(".cancel"):
        return match  # It makes a new thing, which the old one's name does not describe.
    if not last.subject and matcher.readers[last.call.tool].spec.changes and reader.of_kind(kinds.NAME):
        return replace(match, sure=False)  # What "it" was has gone, so this would hit another.
    named = _naming(reader.spec, last.subject)
    if match.call.args.keys() & named.keys() and not reader.of_kind(kinds.ITEMS):
        named = {}
    return replace(match, call=Call(match.call.tool, named | match.call.args))
