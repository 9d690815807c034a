"""The way in: from what was said, and the situation, to a decision."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harken.config import paths
from harken.daemon.language import assent, barging, cues, second_thoughts
from harken.daemon.language.clause import Clause
from harken.daemon.language.replies import say
from harken.daemon.nlu import factual, personal, quotation, recollection, steps, verbatim
from harken.daemon.nlu.accounting import overheard
from harken.daemon.nlu.accounting.review import review
from harken.daemon.nlu.context import answers, rewording, undoing
from harken.daemon.nlu.decision import HOUSEHOLD, Ask, Decision, Delegate, Say, Situation, Step, Talk, Tier
from harken.daemon.nlu.delegation.delegator import Delegator
from harken.daemon.nlu.intent.confidence import Match
from harken.daemon.nlu.intent.embedding import Embedder
from harken.daemon.nlu.intent.matcher import Matcher
from harken.daemon.nlu.intent.meaning import is_added
from harken.daemon.nlu.roles import playing
from harken.daemon.nlu.safety.screen import SafetyScreen, following_up
from harken.daemon.tools.origin import Origin
from harken.daemon.tools.policy import Basis, Verdict, authorise, may_answer
from harken.daemon.tools.tool import Call, ToolSpec

LONGEST_REQUEST = 600
"""In characters: about 40 seconds of speech."""


class Interpreter:
    """Understands requests for one set of tools."""

    def __init__(self, specs: Sequence[ToolSpec], model: Path, cache: Path | None = None) -> None:
        """`model` is the folder of the `meaning` model. New tools take some seconds to learn, once."""
        self._specs = {spec.name: spec for spec in specs}
        cache = cache or paths.cache_dir() / "understanding"
        self._matcher = Matcher(tuple(specs), model, cache)
        self._delegator = Delegator(self._matcher)
        self._embedder = Embedder(model)
        self._safety = SafetyScreen(self._embedder, self._matcher, cache / "safety")

    def interpret(self, said: str, situation: Situation) -> Decision:
        """What to do about the words. It changes nothing, so it can be asked about a mere guess."""
        if warning := self._safety.check(said, situation):
            return recollection.with_meanings(warning, Clause(said), self._specs, self._embedder)
        if len(said) > LONGEST_REQUEST:
            # The model can answer a long question, but would only pretend to carry out a long order.
            is_order = Clause(said[:100]).text.partition(" ")[0] in cues.ORDERS
            return Decision("template", 1, then=Say(say("request.too_long")) if is_order else Talk(said))
        clause = Clause(" ".join(said.encode(errors="replace").decode().split()))
        decision = self._interpret(clause, situation)
        if not (isinstance(request := decision.then, Delegate) and request.otherwise):
            return self._marked(decision, clause, situation)
        quick = self._marked(request.otherwise, clause, situation)
        is_an_order = any(part.asks_for for part in request.parts)
        if (quick.hazard and not is_an_order) or quick.about not in ("", HOUSEHOLD):
            return quick
        return replace(decision, then=replace(request, otherwise=quick))

    def _marked(self, decision: Decision, clause: Clause, situation: Situation) -> Decision:
        """The decision with what it is about, for those who may know an answer."""
        decision = following_up(decision, clause, situation)
        decision = factual.with_facts_marked(decision, clause)
        decision = personal.with_subject(decision, clause)
        decision = personal.without_pretence(decision, clause, situation)
        return recollection.with_meanings(decision, clause, self._specs, self._embedder)

    def _interpret(self, clause: Clause, situation: Situation) -> Decision:
        if not clause.whole:
            return Decision("template", 1, then=situation.pending)
        if (
            situation.ringing
            and barging.dismisses_ring(clause.said)
            and (stop := playing("stop", self._specs))
        ):
            return Decision("template", 1, (Call(stop.name),), chosen=Call(stop.name))
        if call := verbatim.keystrokes(clause.said, situation, self._specs):
            return self._plainly(call, Basis.EXACT, situation.origin)
        is_heard = overheard.is_addressed(clause, situation)  # "No" and "forget it" are said to anyone.
        if is_heard and (call := recollection.forgetting_it(clause, situation, self._specs)):
            return self._plainly(call, Basis.SURE, situation.origin)
        call = personal.plain_call(clause, situation, self._specs)
        if call and (is_heard or self._specs[call.tool].only_reads):
            return self._plainly(call, Basis.SURE, situation.origin)
        is_withdrawn = second_thoughts.takes_it_back(clause.said)
        is_withdrawn |= assent.takes_back(clause.text, situation.pending is not None)
        if is_withdrawn and not undoing.asks_for_it(clause, situation, self._matcher):
            return Decision("template", 1, then=Say(say("request.never_mind")) if is_heard else None)
        if situation.pending and (decision := self._answer(situation.pending, clause, situation)):
            doubted = decision.calls and not may_answer(situation.origin)
            return (
                Decision("template", 0, then=situation.pending)
                if doubted
                else replace(decision, answers=True)
            )
        matches = rewording.requests(clause, replace(situation, pending=None), self._matcher)
        if decision := self._for_reference(clause, matches, situation):
            return decision
        if not (matches := overheard.meant_for_harken(clause, matches, situation, self._matcher)):
            return Decision("meaning", 0)
        return self._decide(review(matches, situation, self._matcher), clause, situation)

    def _for_reference(self, clause: Clause, matches: list[Match], situation: Situation) -> Decision | None:
        """The dictionary's and the tables' forms outrank the built-in tools, but not those of the owner."""
        specs = [self._specs[match.call.tool] for match in matches if match.call]
        if any(map(is_added, specs)):
            return None
        if call := quotation.call_about_a_word(clause.said, situation, self._specs):
            return self._plainly(call, Basis.EXACT, situation.origin)
        return None if any(spec.changes for spec in specs) else factual.for_the_sources(clause)

    def _plainly(self, call: Call, basis: Basis, origin: Origin) -> Decision:
        return Decision("template", 1, *steps.advance([Step(call, basis, origin)], self._specs), chosen=call)

    def _answer(self, ask: Ask, clause: Clause, situation: Situation) -> Decision | None:
        if any(step.call.tool not in self._specs for step in ask.steps):
            return None
        match answers.answer(ask, clause, situation, self._matcher):
            case Ask() as again:
                return Decision("template", 0, then=again)
            case answers.FilledSteps(waiting, problem) if problem:
                return Decision("template", 1, then=Say(problem), chosen=waiting[0].call)
            case answers.FilledSteps(waiting):
                calls, question = steps.advance(waiting, self._specs)
                then = question or (None if calls else Say(say("request.never_mind")))
                return Decision("template", 1, calls, then, waiting[0].call if waiting else None)
        return None

    def _decide(self, matches: list[Match], clause: Clause, situation: Situation) -> Decision:
        by: Tier = "template" if all(match.by == "template" for match in matches) else "meaning"
        confidence = min(match.confidence for match in matches)
        origin = situation.origin
        is_ignored = any(self._verdict(match, origin) is Verdict.IGNORE for match in matches)
        if is_ignored or not (confidence or origin.addressed):
            return Decision(by, confidence)
        calls, question = steps.advance(
            [_step(m, origin) for m in matches if m.call and not m.say], self._specs
        )
        remarks = (m.say or m.caveat for m in matches if m.say or (m.caveat and self._only_reads(m)))
        said = " ".join(dict.fromkeys(remarks))
        talk = " ".join(match.clause.said for match in matches if not (match.call or match.say))
        chosen = next((match.call for match in matches if match.call), None)
        if question:
            question = replace(question, question=f"{said} {question.question}".strip())
        then = question or (Say(said) if said else Talk(talk) if talk else None)
        quick = Decision(by, confidence, calls, then, chosen)
        return self._delegator.reconsider(quick, matches, clause, situation)

    def _only_reads(self, match: Match) -> bool:
        return match.call is not None and self._specs[match.call.tool].only_reads

    def _verdict(self, match: Match, origin: Origin) -> Verdict | None:
        if match.call is None:
            return None
        return authorise(self._specs[match.call.tool], match.call, _basis(match), origin)


def _basis(match: Match) -> Basis:
    return Basis.EXACT if match.exact else Basis.SURE if match.sure else Basis.UNSURE


def _step(match: Match, origin: Origin) -> Step:
    assert match.call
    hint = match.parse.hint if match.parse else match.clause.text
    return Step(match.call, _basis(match), origin, match.replaces, hint, match.caveat)
