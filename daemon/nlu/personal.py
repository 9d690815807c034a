"""Marks the requests that are about the household or about Harken itself, which no model may make up."""

from collections.abc import Mapping
from dataclasses import replace

from harken.daemon.language import household, small_talk
from harken.daemon.language.clause import Clause
from harken.daemon.language.phrasebook import phrasebook, skill_entry
from harken.daemon.language.replies import say
from harken.daemon.nlu.decision import HOUSEHOLD, Decision, Say, Situation, Talk
from harken.daemon.nlu.roles import playing
from harken.daemon.tools.kinds import MAX_TEXT, TEXT
from harken.daemon.tools.tool import Call, ToolSpec


def plain_call(clause: Clause, situation: Situation, specs: Mapping[str, ToolSpec]) -> Call | None:
    """The call for words that ask for a tool without naming it."""
    return _statement(clause, situation, specs) or _encore(clause, situation, specs)


def _statement(clause: Clause, situation: Situation, specs: Mapping[str, ToolSpec]) -> Call | None:
    """The call that remembers "my name is Dana", unless those words are wanted as an answer."""
    remember = playing("remember", specs)
    if not remember or (situation.pending and situation.pending.argument) or clause.sounds_doubtful:
        return None
    if not household.states_a_fact(clause.text) or len(fact := household.as_a_fact(clause.said)) > MAX_TEXT:
        return None
    return Call(remember.name, {remember.arguments(TEXT)[0]: fact})


def _encore(clause: Clause, situation: Situation, specs: Mapping[str, ToolSpec]) -> Call | None:
    """The call for "another one", after a tool that has something new each time."""
    spec = specs.get(situation.last.call.tool) if situation.last and not situation.pending else None
    if situation.last and "rest" in situation.last.subject:
        return None  # It goes on from where it stopped.
    return Call(spec.name) if spec and spec.spends and household.asks_for_another(clause.text) else None


def with_subject(decision: Decision, clause: Clause) -> Decision:
    """The decision with its `about`, if what it says depends on what only the daemon knows."""
    if decision.hazard or not (decision.then or decision.calls):
        return decision
    is_open = not decision.chosen and (isinstance(decision.then, Talk) or _is_a_guess(decision))
    if kind := small_talk.kind_of(clause.whole, clause.text):
        # "Do you record me?" is like the requests for several tools.
        is_misread = kind in small_talk.ABOUT_THE_DEVICE and _is_built_in_by_meaning(decision)
        if is_open or is_misread:
            return Decision(decision.by, decision.confidence, then=Talk(clause.said), about=kind)
    if household.asks_what_was_done(clause.text) and _only_computes(decision):
        decision, is_open = Decision(decision.by, decision.confidence), True
    if is_open and household.asks_about_it(clause.text):
        unknown = (
            say("memory.no_report") if household.asks_about_its_work(clause.text) else say("memory.not_told")
        )
        return replace(decision, then=Say(_true_refusal(decision, clause) or unknown), about=HOUSEHOLD)
    return decision


def without_pretence(decision: Decision, clause: Clause, situation: Situation) -> Decision:
    """The model has seen no tool's turn and has no tools, so it would make up its reply to such words."""
    if not isinstance(talk := decision.then, Talk) or decision.about or decision.calls:
        return decision
    follows_a_tool = bool(situation.last and not situation.last.is_overtaken)
    if not talk.of_fact and small_talk.is_an_order(clause.text, follows_a_tool):
        return replace(decision, then=Say(say("request.unsure")))
    return decision


def _is_a_guess(decision: Decision) -> bool:
    return decision.by == "meaning" and isinstance(decision.then, Say)


def _only_computes(decision: Decision) -> bool:
    """Whether its tools are like the clock, which knows nothing of people."""
    skills = (skill_entry(tool.partition(".")[0]) for tool in decision.tools)
    return bool(decision.tools) and not any(skill.answers_who_or_why for skill in skills)


def _is_built_in_by_meaning(decision: Decision) -> bool:
    return decision.by != "template" and decision.tools <= phrasebook().tools.keys()


def _true_refusal(decision: Decision, clause: Clause) -> str:
    """A topic's reason, such as "I have no calendar", if the question is wholly in that topic's words."""
    for topic in phrasebook().topics.values():
        if (
            isinstance(decision.then, Say)
            and decision.then.text == topic.say
            and household.may_be_elsewhere(clause.text)
        ):
            own = household.subject_words(clause.text)
            return topic.say if own and own <= household.subject_words(" ".join(topic.examples)) else ""
    return ""
