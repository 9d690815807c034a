"""What Harken keeps in mind from one turn to the next."""

from dataclasses import replace
from typing import TYPE_CHECKING

from harken.daemon.dialogue.answering import Topic
from harken.daemon.dialogue.refusals import is_refusal
from harken.daemon.dialogue.results import Readout
from harken.daemon.dialogue.run import Run
from harken.daemon.llm.chat import ChatMessage
from harken.daemon.nlu.decision import REPORT, Ask, LastCall
from harken.daemon.nlu.safety.hazards import hazards

if TYPE_CHECKING:
    from harken.daemon.dialogue.reasoning.loop import ToolLoop

MOST_REPORTS = 10
_NOT_REPORTS = (
    "memory",
    "reminder",
    "alarm",
    "timer",
    "list",
    "fun",
    "action",
    "routine",
    "stopwatch",
    "quiet",
    "system",
    "task",
    "calendar",
    "weather",
    "news",
)
"""What these say goes stale when the thing is changed or forgotten, and they can be asked afresh."""
ANSWER_WITHIN_S = 60
"""For someone who is typing. A spoken question lapses sooner, when Harken stops listening."""


class Dialogue:
    def __init__(self) -> None:
        self.history: tuple[ChatMessage, ...] = ()
        self.last: LastCall | None = None
        self.topic = Topic()
        self.asker = 0
        """The task that owns the person's next words, if any does."""
        self.hazard = ""
        """What the last safety reply was about, until the talk moves on."""
        self.readouts: tuple[Readout, ...] = ()
        """What tools, tasks and notifications have lately said, for questions about it."""
        self.latest: Readout | None = None
        """What the last turn said, whatever it was about, for "that long"."""
        self.paused: ToolLoop | None = None
        """The run that the pending question has stopped."""
        self._unheard: tuple[Readout, ...] = ()
        self._question: Ask | None = None
        self._asked_at = 0.0

    @property
    def reports(self) -> tuple[str, ...]:
        return tuple(each.text for each in self.readouts)

    @property
    def is_fresh(self) -> bool:
        """Whether the last turn was a report, or was about one."""
        return self.latest is not None and self.readouts[-1:] == (self.latest,)

    def expect(self, report: Readout) -> None:
        """Keeps all that a task found, since a notice holds only the words, and may be cut short."""
        self._unheard = (*self._unheard, report)[-MOST_REPORTS:]
        self._keep(report)

    def question(self, now: float) -> Ask | None:
        return self._question if now - self._asked_at < ANSWER_WITHIN_S else None

    def lapse(self) -> None:
        self._question, self.asker = None, 0

    def conclude(self, run: Run, heard: str, *, whole: bool, now: float) -> None:
        if run.done:
            self.last = run.done
        elif self.last:
            is_overtaken = self.last.is_overtaken or run.topic is not None
            self.last = replace(self.last, asked_at=None, is_overtaken=is_overtaken)
        # "Say that again" or a timer does not end an emergency, but advice is over once the talk moves on.
        is_urgent = self.hazard and hazards()[self.hazard].is_emergency
        if run.decision and (run.decision.hazard or not run.decision.calls or (run.done and not is_urgent)):
            self.hazard = run.decision.hazard
        # Setting a timer does not change who "he" is, but it does change what "that" came from.
        self.topic = run.topic or Topic(subject=self.topic.subject)
        # Someone who cuts in on "for how long?" means to answer it. A confirmation must be heard out.
        asked = run.question and (whole or run.question.argument)
        self._question, self._asked_at = run.question if asked else None, now
        self.asker = run.asker if heard else 0
        self.paused = run.paused if asked else None
        if heard and not (run.decision and run.decision.about == REPORT):
            self._note(run, heard)
        # Only the model's own turns: shown a tool's confirmations, it would learn to make them up.
        # Nor its refusals, after which it would refuse whatever came next.
        if run.talked and heard and not is_refusal(heard, run.instructions):
            reply = ChatMessage("assistant", heard)
            # A model that sees itself say a thing twice says nothing else, so it starts afresh.
            is_in_a_rut = reply in self.history
            self.history = () if is_in_a_rut else (*self.history, ChatMessage("user", run.talked), reply)

    def _note(self, run: Run, heard: str) -> None:
        opening = heard.split()[:3]
        reported = [each for each in self._unheard if each.text.split()[: len(opening)] == opening]
        if reported and run.decision is None:
            self.latest = reported[-1]
        elif found := [each for each in run.readouts if each.data] or run.readouts:
            self.latest = replace(found[-1], text=heard, request=run.request)
        else:
            self.latest = Readout(heard)
        if _is_report(run):
            self._keep(self.latest)

    def _keep(self, report: Readout) -> None:
        self.readouts = (*(each for each in self.readouts if each is not report), report)[-MOST_REPORTS:]

    def drop(self, oldest: tuple[ChatMessage, ...]) -> None:
        if self.history[: len(oldest)] == oldest:
            self.history = self.history[len(oldest) :]


def _is_report(run: Run) -> bool:
    """A notice, a peer's signal, or the result of a tool."""
    if run.decision is None or run.origin.who != "person":
        return not run.asker
    skills = {each.call.tool.partition(".")[0] for each in run.readouts if each.call}
    return not run.talked and bool(skills.difference(_NOT_REPORTS))
