"""Marks the questions of fact among the requests that no tool takes."""

from dataclasses import replace

from harken.daemon.language import inquiries, lookups
from harken.daemon.language.clause import Clause
from harken.daemon.language.phrasebook import phrasebook
from harken.daemon.nlu.decision import Decision, Say, Talk


def talk_about(text: str) -> Talk:
    return Talk(text, of_fact=inquiries.wants_a_fact(Clause(text).text))


def for_the_sources(clause: Clause) -> Decision | None:
    """A question in a table's own form, or about an answer's source, however like a tool's it sounds."""
    if inquiries.asks_for_source(clause.text):
        return Decision("template", 1, then=Talk(clause.said))
    is_one = lookups.is_for_a_table(clause.text)
    return Decision("template", 1, then=Talk(clause.said, of_fact=True)) if is_one else None


def with_facts_marked(decision: Decision, clause: Clause) -> Decision:
    match decision.then:
        case Talk(text, of_fact=False):
            return replace(decision, then=talk_about(text))
        case Say(text) if _is_a_topics_refusal(text) and inquiries.wants_a_fact(clause.text):
            # "When is sunset?" sounds like the weather, which Harken cannot know, but it is in a table.
            return replace(decision, then=Say(text, unless_found=clause.said))
    return decision


def _is_a_topics_refusal(text: str) -> bool:
    return any(text == topic.say for topic in phrasebook().topics.values())
