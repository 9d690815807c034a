"""Answers a question of fact from the first thing that is sure of it. It does no I/O: it yields its steps."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from datetime import datetime

from harken.daemon.knowledge.case import Case
from harken.daemon.knowledge.claims import Witness
from harken.daemon.knowledge.source import Finding, Query
from harken.daemon.knowledge.worker import LookedUp, LookUp, SearchArchives, Searched
from harken.daemon.language import follow_ups, trivia
from harken.daemon.language.replies import say
from harken.daemon.llm.chat import Recall, Recalled

Inquiry = LookUp | SearchArchives | Recall
"""Each is answered with its result, or with None if its worker failed."""


@dataclass(frozen=True)
class Topic:
    """The last question of fact, for those that follow from it."""

    question: str = ""
    subject: str = ""
    provenance: str = ""
    """The reply to "how do you know?"."""


class Unanswerable(Exception):
    """No source had an answer, and no model could even be asked."""


def look_up(question: str, now: datetime) -> Generator[Inquiry, object, Finding | None]:
    """From the reference sources alone."""
    looked_up = yield LookUp(Query(question, now), in_archives=False)
    return looked_up.finding if isinstance(looked_up, LookedUp) else None


def find(
    question: str, now: datetime, witnesses: Sequence[Witness]
) -> Generator[Inquiry, object, Finding | None]:
    """Asks the sources, and then each of the `witnesses` in turn until an answer is sure enough."""
    result = yield LookUp(Query(question, now))
    looked_up = result if isinstance(result, LookedUp) else LookedUp()
    if looked_up.finding or trivia.goes_stale(question):
        return looked_up.finding
    case = Case(question)
    for witness in filter(case.is_worth_asking, witnesses):
        if witness is witnesses[-1] and case.is_decided_without(witness):
            break
        recalled = yield Recall(question, witness)
        if not isinstance(recalled, Recalled):
            continue
        case.claims[witness] = recalled.claim
        if finding := case.beyond_doubt(looked_up.named):
            return finding
        yield from _search(case)
        if finding := case.sure():
            return finding
    if not case.claims:
        yield from _search(case)
    if not ((finding := case.likely()) or case.claims):
        raise Unanswerable
    return finding


def _search(case: Case) -> Generator[Inquiry, object, None]:
    searched = yield SearchArchives(case.question, case.answers)
    if isinstance(searched, Searched):
        case.excerpts = searched.ranked


def topic_after(question: str, finding: Finding | None, before: Topic) -> Topic:
    if finding is None:
        subject = before.subject if before.subject in question else ""
        return Topic(question, subject or follow_ups.subject_of(question), say("knowledge.nothing_found"))
    return Topic(question, finding.subject, say("knowledge.came_from", source=finding.source))
