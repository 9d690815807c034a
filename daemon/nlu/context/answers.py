"""Takes what is said after a question: an answer, a refusal, or a new request."""

from dataclasses import dataclass, replace

from harken.daemon.language import (
    anaphora,
    assent,
    negation,
    normalise,
    questions,
    slot_cues,
    strip_courtesy,
)
from harken.daemon.language.clause import Clause
from harken.daemon.nlu.accounting.leftovers import leftovers
from harken.daemon.nlu.accounting.review import review
from harken.daemon.nlu.decision import Ask, Situation, Step
from harken.daemon.nlu.intent.confidence import Match
from harken.daemon.nlu.intent.matcher import Matcher
from harken.daemon.nlu.slots import fragments
from harken.daemon.nlu.slots.choices import Choices
from harken.daemon.nlu.slots.filler import SlotFiller
from harken.daemon.nlu.slots.parse import SlotParse
from harken.daemon.nlu.slots.spotting import FREE
from harken.daemon.tools import kinds
from harken.daemon.tools.policy import Basis
from harken.daemon.tools.tool import Call

MOST_WORDS_UNCLEAR = 3
"""Anything longer that is no answer is a change of subject, not a mishearing."""


@dataclass(frozen=True)
class FilledSteps:
    """The waiting steps with an answer in them, and why its value is impossible if it is."""

    steps: tuple[Step, ...]
    problem: str = ""


def answer(ask: Ask, clause: Clause, situation: Situation, matcher: Matcher) -> FilledSteps | Ask | None:
    """The steps with the answer in them; or the question again; or None if this is a new request."""
    step, *rest = ask.steps
    filler = matcher.fillers[step.call.tool]
    if ask.argument is None and _agrees(filler, step, clause, situation):
        return FilledSteps((replace(step, basis=Basis.CONFIRMED), *rest))
    if ask.is_condition:
        del rest[0]
    if assent.ONLY_COURTESY.fullmatch(clause.whole) and not ask.repeated:
        return replace(ask, repeated=True)
    if assent.NO.fullmatch(clause.whole) and not _asks_for_a_switch(filler, ask):
        return FilledSteps(tuple(rest))
    match = matcher.match(clause, situation)
    if ask.argument is None:
        is_another = match.exact and match.call and match.call.tool != step.call.tool
        is_whole = is_another and match.parse and not match.parse.is_only_values()
        parse = None if is_whole else _correction(filler, step, clause, situation)
    else:
        parse = _value(ask, filler, clause, situation, match, matcher)
    if parse:
        return FilledSteps(
            (replace(step, call=fragments.merged(filler, step.call, parse)), *rest), parse.problem
        )
    is_short = clause.text.count(" ") < MOST_WORDS_UNCLEAR and not clause.is_question
    if match.call and matcher.specs[match.call.tool].role == "repeat":
        return ask
    if ask.argument and (qualified := _qualified(ask, filler, clause, situation, match, matcher)):
        return qualified
    # "Preheat the printer" is all a tool's own words, and so no mishearing, even if the match is unsure.
    is_request = match.sure or (match.call and match.explained and " " in clause.text)
    if is_short and not (ask.repeated or is_request or (match.say and match.confidence)):
        return replace(ask, repeated=True)
    return None


def _qualified(
    ask: Ask, filler: SlotFiller, clause: Clause, situation: Situation, match: Match, matcher: Matcher
) -> FilledSteps | None:
    """An answer with more to it than the tool can take: "ten minutes, once the oven is hot"."""
    step, *rest = ask.steps
    parse = fragments.read(filler, step.call, clause, clause.text, situation, ask.argument, step.request)
    opens_with_it = ask.argument in parse.args and parse.words()[0].startswith("{")
    if not opens_with_it or match.exact or clause.is_question:
        return None
    call = fragments.merged(filler, step.call, parse)
    [found] = review([Match(clause, "template", 1, call, sure=True, parse=parse)], situation, matcher)
    if not (found.say or found.caveat):
        return None
    return FilledSteps((replace(step, call=call, caveat=found.caveat), *rest), found.say)


def is_yes(clause: Clause) -> bool:
    return bool(assent.YES.fullmatch(clause.whole) and not assent.ONLY_COURTESY.fullmatch(clause.whole))


def _asks_for_a_switch(filler: SlotFiller, ask: Ask) -> bool:
    return any(each.name == ask.argument for each in filler.of_kind(kinds.SWITCH))


def _agrees(filler: SlotFiller, step: Step, clause: Clause, situation: Situation) -> bool:
    """A plain yes, or one that only says the request again: "yes, switch it on"."""
    if assent.YES.fullmatch(clause.whole):
        return is_yes(clause)
    if not (yes := assent.PLAIN_YES.match(clause.whole)):
        return False
    text = strip_courtesy(clause.whole[yes.end() :].strip())
    parse = fragments.read(filler, step.call, clause, text, situation, None, step.request)
    differs = parse.strays or parse.problem or any(step.call.args.get(k) != v for k, v in parse.args.items())
    return not (differs or assent.HESITATES.search(text) or questions.is_question(text))


def _correction(filler: SlotFiller, step: Step, clause: Clause, situation: Situation) -> SlotParse | None:
    """ "No, ten minutes" changes the call, which is then confirmed afresh."""
    if clause.is_question:
        return None
    cue = anaphora.CORRECTION.match(clause.text) or assent.YES_BUT.match(clause.text)
    text = anaphora.LIKEWISE_END.sub("", clause.text[cue.end() if cue else 0 :].strip())
    parse = fragments.read(filler, step.call, clause, text, situation, None, step.request)
    return parse if (parse.args or parse.problem) and fragments.is_bare(parse) else None


def _value(
    ask: Ask, filler: SlotFiller, clause: Clause, situation: Situation, match: Match, matcher: Matcher
) -> SlotParse | None:
    step = ask.steps[0]
    wanted = next((each for each in filler.spec.parameters if each.name == ask.argument), None)
    if match.call and match.parse and match.sure and match.call.tool == step.call.tool:
        # "Kilometers" alone is the answer, whichever argument it would be in a request of its own.
        is_whole = not (ask.choices or fragments.is_bare(match.parse))
        is_another = is_whole and _starts_afresh(step, match.call, ask)
        if is_another or any(leftovers(filler, match.parse, situation.now)):
            return None
        if ask.argument in match.call.args:
            return match.parse
    if match.call and match.parse and match.call.tool == step.call.tool and not match.parse.guessed:
        texts = {
            name: match.call.args[name] for name in match.call.args.keys() & filler.spec.arguments(kinds.TEXT)
        }
        if _starts_afresh(step, Call(step.call.tool, texts), ask):
            return None  # However unsure, words about something else lend this one no time or day.
    is_free = wanted is not None and wanted.kind in FREE
    if ask.choices:  # Or "the eight thirty one" would be 8:31.
        clause = Clause(slot_cues.THE_ONE.sub(r"\1", clause.said))
    if (chosen := _chosen(ask.choices, clause.text, filler.noun)) is not None:
        clause = Clause(chosen)
        # Among timers' names, "10 minute" stands for the one that has none.
        as_value = fragments.read(filler, step.call, clause, clause.whole, situation, None, step.request)
        if wanted and (wanted.choices or (is_free and not as_value.is_only_values())):
            return SlotParse(clause, clause.text, {wanted.name: chosen})
    elif (
        clause.is_question
        or negation.forbids(clause.text)
        or _is_another_request(match, step, is_free, matcher)
    ):
        return None
    parse = fragments.read(
        filler, step.call, clause, clause.text or clause.whole, situation, ask.argument, step.request
    )
    if not (parse.args or parse.problem):
        return None
    if chosen is not None or fragments.is_bare(parse):
        return parse
    is_a_request = match.sure or match.say
    return None if is_a_request or any(leftovers(filler, parse, situation.now)) else parse


def _starts_afresh(step: Step, call: Call, ask: Ask) -> bool:
    """Whether a whole request for the same tool is another one, and not the first with its gap filled."""
    return any(
        step.call.args.get(name, value) != value for name, value in call.args.items() if name != ask.argument
    )


def _is_another_request(match: Match, step: Step, is_free: bool, matcher: Matcher) -> bool:
    """Free words may well sound like a request: "Remind you of what?" "Buy milk"."""
    if (
        not (match.call and match.sure)
        or match.call.tool == step.call.tool
        or slot_cues.is_infinitive(match.clause.text)
        or (is_free and slot_cues.is_an_errand(match.clause.text))
    ):
        return False
    return match.by == "template" or (
        is_free and matcher.fillers[match.call.tool].has_noun(match.clause.text.split())
    )


def _chosen(choices: tuple[str, ...], text: str, noun: str) -> str | None:
    """By its name, by some words of it, or by its place: "the second one"."""
    words = slot_cues.choosing_words(text, noun)
    if not choices or not words or negation.forbids(text):
        return None
    for found in Choices(choices).find(" ".join(words))[:1] + Choices(choices).find(text)[:1]:
        if set(words) <= set(
            normalise(str(found.span.value)).split()
        ) or found.span.end - found.span.start >= len(" ".join(words)):
            return str(found.span.value)
    if len(words) == 1 and (place := slot_cues.ORDINALS.get(words[0], len(choices))) < len(choices):
        return choices[place]
    holding = [choice for choice in choices if set(words) <= set(normalise(choice).split())]
    return holding[0] if len(holding) == 1 else None
