"""Facts that the person asks Harken to remember."""

from dataclasses import replace

from harken.daemon.knowledge.facts import Fact
from harken.daemon.language import household, phrases, stems
from harken.daemon.language.replies import say
from harken.daemon.nlu.decision import HOUSEHOLD, Decision, Talk
from harken.daemon.sdk.context import Context
from harken.daemon.skills.helpers.choosing import tidy
from harken.daemon.tools.kinds import Every, Text
from harken.daemon.tools.tool import Clarify, Refusal, Reply, tool

RANK = 70
MOST_FACTS = 20_000
MOST_LISTED = 10
MOST_SAID = 3
# Scores: see `Fact.score`.
RELATED = 0.35
SURE = 0.7
"""Enough to erase a fact, or to offer it in place of "I can't know that"."""
OUTRANKS_THE_MODEL = 0.85
"""Enough to answer a question that may be about the world: "who is Doctor Who" is not about my doctor."""
AS_GOOD = 0.12


@tool("memory.remember", undo="memory.forget", role="remember")
def remember(context: Context, fact: Text, *, meaning: bytes = b"") -> Reply:
    """Remember a fact for good."""
    now = context.clock.now()
    fact = household.dated(
        tidy(fact), phrases.time_of_day(now), phrases.full_date(now.date(), with_year=False)
    )
    known = _word_for_word(fact, context.facts.search(fact, meaning))
    if not known and len(context.facts) >= MOST_FACTS:
        raise Refusal(say("memory.too_many", most=MOST_FACTS))
    context.facts.add(fact, meaning, replacing=known)  # Said again, it is the latest word on its subject.
    return Reply(say("memory.kept", fact=_said([Fact(0, fact)])), {"about": fact})


@tool("memory.recall", changes=False, role="recall")
def recall(context: Context, about: Text | None = None, *, meaning: bytes = b"") -> Reply:
    """Say what was remembered about something, or list what is remembered."""
    if about is None:
        return Reply(_listing(context))
    if not (found := _best(_search(context, about, meaning))):
        return Reply(say("memory.unknown"))
    newest, *older = found
    text = say("memory.recalled", fact=_said([newest]), older=_said(older))
    return Reply(text, {} if older else {"about": newest.text})


@tool("memory.forget", confirm="inexact", effect="removes", role="forget")
def forget(context: Context, about: Text | None = None, all: Every = False, *, meaning: bytes = b"") -> str:
    """Erase a remembered fact, or all of them."""
    if about is None:
        if not all:
            raise Clarify("about", say("memory.ask_what"))
        context.facts.erase_all()
        return say("memory.forgot_all")
    if all and (mentions := context.facts.mentioning(about)):
        context.facts.erase(mentions)
        return say("memory.forgot_some", count=len(mentions))
    candidates = context.facts.search(about, meaning)
    found = _word_for_word(about, candidates)[:1] or _best(_current(candidates))
    if not found:
        raise Refusal(say("memory.unknown"))
    if len(found) > 1:
        texts = [fact.text for fact in found]
        raise Clarify("about", say("memory.ask_which", facts=phrases.either(texts)), texts)
    if found[0].score < SURE and not _word_for_word(about, found):
        raise Refusal(say("memory.unsure", fact=_said(found)))
    # Or the fact that it replaced would come back, as it should only when its own words are taken back.
    matter = not _word_for_word(about, found) and household.settles(found[0].text)
    replaced = [each for each in candidates if matter and household.settles(each.text) == matter]
    context.facts.erase([*found, *replaced])
    return say("memory.forgot", fact=_said(found))


def preferring_memory(context: Context, decision: Decision) -> Decision:
    """A question that no tool answers, such as "where did I park", goes to a fact that surely fits it."""
    if call := decision.recall:
        question = str(call.args["about"])
        found = _search(context, question, call.meaning)
        needed = OUTRANKS_THE_MODEL if isinstance(decision.then, Talk) else SURE
        subject = household.subject_words(question) if decision.about == HOUSEHOLD else None
        if found and (
            found[0].score >= needed or (subject and subject <= stems.content_words(found[0].text))
        ):
            return replace(decision, calls=(call,), then=None, chosen=call)
    return decision


def _search(context: Context, question: str, meaning: bytes) -> list[Fact]:
    """Emma's shoe size is very like Jack's, and no answer to it."""
    found = context.facts.search(question, meaning)
    return _current([fact for fact in found if not household.is_about_another(question, fact.text)])


def _current(found: list[Fact]) -> list[Fact]:
    """With the newest in the place of those that it replaces. They are kept, so that "undo" loses nothing."""
    matters = [household.settles(fact.text) or fact.id for fact in found]
    by_age = sorted(zip(matters, found, strict=True), key=lambda pair: pair[1].id)
    newest = dict(by_age)
    current: dict[object, Fact] = {}
    for matter, fact in zip(matters, found, strict=True):
        current.setdefault(matter, replace(newest[matter], score=fact.score))
    return [*current.values()]


def _best(found: list[Fact]) -> list[Fact]:
    """Newest first, because a later fact may correct an earlier one."""
    best = [fact for fact in found if fact.score >= max(RELATED, found[0].score - AS_GOOD)]
    return sorted(best, key=lambda fact: -fact.id)[:MOST_SAID]


def _word_for_word(text: str, found: list[Fact]) -> list[Fact]:
    return [fact for fact in found if fact.text.casefold() == text.casefold()]


def _listing(context: Context) -> str:
    facts = _current(context.facts.latest(MOST_FACTS))
    if not (count := len(facts)):
        return say("memory.none")
    latest = MOST_LISTED if count > MOST_LISTED else 0
    return say("memory.list", count=count, latest=latest, facts=_said(facts[:MOST_LISTED]))


def _said(facts: list[Fact]) -> str:
    return " ".join(phrases.sentence(household.to_the_speaker(fact.text)) for fact in facts)
