"""One subagent: a run of a background tool, with its own state and deadline."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from threading import Lock

from harken.daemon.dialogue.results import Failure, Readout
from harken.daemon.events import Reported, ToolRan
from harken.daemon.language import phrases
from harken.daemon.language.replies import say
from harken.daemon.llm.background import BackgroundResult
from harken.daemon.llm.chat import Prompt
from harken.daemon.nlu.decision import Strength
from harken.daemon.runtime.actor import Actor
from harken.daemon.runtime.clock import Timer
from harken.daemon.runtime.messages import NO_TURN, Timeout
from harken.daemon.scheduler.notices import Notice, NoticeRefused
from harken.daemon.sdk.context import Context
from harken.daemon.sdk.programs import Programs
from harken.daemon.sdk.steps import Pause, Progress, Question, Unanswered
from harken.daemon.tasks.ledger import LABEL, Ledger
from harken.daemon.tasks.work import Done, Work, named_for
from harken.daemon.tools.tool import Call, Refusal, Tool
from harken.fsm.subagents import TASK

LONGEST_PROGRESS = 200


@dataclass(frozen=True)
class Happened:
    """Something for one task's own table."""

    task: int
    event: object


@dataclass(frozen=True)
class Answered:
    text: str


@dataclass(frozen=True)
class YourTurn:
    """No other task is asking anything."""


@dataclass(frozen=True)
class Overdue:
    pass


@dataclass(frozen=True)
class Cancelled:
    pass


@dataclass(frozen=True)
class Closed:
    """Its code has stopped running."""


class Task:
    """Only its owner's thread touches it. The work itself runs aside, a step at a time."""

    table = TASK
    # pytransitions adds these two.
    state: str
    trigger: Callable[[str, object], bool]

    def __init__(
        self,
        owner: Actor,
        tools: Mapping[str, Tool],
        context: Context,
        ledger: Ledger,
        tool: Tool,
        call: Call,
        strength: Callable[[], Strength],
    ) -> None:
        tool = named_for(tool, call.args)
        self.number = owner.system.next_id()
        self.call = call
        self.title = " ".join(tool.title.split()) or say("task.untitled")
        self.key = tool.key
        self.progress = ""
        self.prompt: Prompt | None = None
        """The last thing that it needed the model for."""
        self.since = self.number
        """Rises with each change of state, so tasks can be served in the order in which they came to wait."""
        self._owner = owner
        self._ledger = ledger
        self._context, self._notices = context, context.notices
        # Programs of its own, which "stop" leaves running and a cancellation kills.
        context = replace(context, programs=Programs())
        self._programs = context.programs
        self._needs = Work(tools, context, ledger.history(self.key), strength).carry_out(tool, call)
        self._resuming = Lock()
        self._entry = 0
        self._question = ""
        self._pause = 0.0
        self._seconds_left = tool.timeout
        self._began = self._counted_from = owner.clock.now()
        self._timer: Timer | None = None
        self._deadline: Timer | None = None
        self.table.machine(self, on_enter=self._arm_timeout)

    def start(self) -> None:
        self._entry = self._ledger.open(self.title)
        self._announce("started")
        self.start_deadline(None)
        self.proceed(None)

    def handle(self, event: object) -> None:
        if not (isinstance(event, Timeout) and event.visit != self.since):
            self.trigger(type(event).__name__, event)

    # Its steps

    def proceed(self, _: object) -> None:
        self._resume(lambda: self._needs.send(None))

    def note_progress(self, progress: Progress) -> None:
        self.progress = progress.text.strip()[:LONGEST_PROGRESS]

    def note_call(self, ran: ToolRan) -> None:
        self._owner.publish(ran, turn=NO_TURN)

    def note_pause(self, pause: Pause) -> None:
        self._pause = pause.seconds

    def note_prompt(self, prompt: Prompt) -> None:
        self.prompt = prompt

    def take_result(self, result: BackgroundResult) -> None:
        if result.text is None:
            self._resume(lambda: self._needs.throw(Refusal(say("task.model_failed"))))
        else:
            self._resume(lambda: self._needs.send(result.text))

    # Its questions

    def note_question(self, question: Question) -> None:
        self._question = question.text

    def ask(self, _: object) -> None:
        notice = Notice(self._question, LABEL, "high", key=f"question {self.number}", asker=self.number)
        with suppress(NoticeRefused):  # It is empty or too long, and goes unanswered.
            self._notices.publish(notice)

    def is_hushed(self, _: Timeout) -> bool:
        return self._context.is_hushed

    def withdraw(self, _: object) -> None:
        self._notices.withdraw_questions(self.number)

    def take_answer(self, answered: Answered) -> None:
        self._resume(lambda: self._needs.send(answered.text))

    def do_without(self, _: Timeout) -> None:
        self._resume(lambda: self._needs.throw(Unanswered()))

    def start_deadline(self, _: object) -> None:
        self._counted_from = self._owner.clock.now()
        self._deadline = self._later(max(0, self._seconds_left), Overdue())

    def stop_deadline(self, _: object) -> None:
        self._seconds_left -= self._owner.clock.now() - self._counted_from
        if self._deadline:
            self._deadline.cancel()

    # Its end

    def complete(self, done: Done) -> None:
        if self.key and done.history:
            self._ledger.keep(self.key, done.history)
        text = done.report.text or phrases.sentence(say("task.finished", title=self.title))
        self._report(replace(done.report, text=text))
        self._end("done")

    def fail(self, failure: Failure) -> None:
        text = say("task.failed", title=self.title, reason=failure.reason)
        self._report(Readout(text, call=self.call, failed=True))
        self._end("failed")

    def give_up(self, _: Overdue) -> None:
        self.fail(Failure(say("task.too_slow")))

    def drop(self, _: Cancelled) -> None:
        self._ledger.drop(self._entry)
        self._end("cancelled")

    def abandon(self) -> None:
        """Kills its programs, and lets its `finally` clauses run once the step at hand has returned."""

        def close() -> None:
            with self._resuming, suppress(BaseException):
                self._needs.close()
            self._tell(Closed())

        for timer in filter(None, (self._timer, self._deadline)):
            timer.cancel()
        self._programs.close()
        self._owner.system.run_aside(close, self.call.tool)

    def _report(self, report: Readout) -> None:
        call = report.call or self.call
        self._owner.publish(
            Reported(report.text, report.data, call.tool, call.args, report.failed), turn=NO_TURN
        )
        self._ledger.close(self._entry, report.text)

    def _end(self, outcome: str) -> None:
        self._announce(outcome)
        self.abandon()

    def _resume(self, resume: Callable[[], object]) -> None:
        def step() -> None:
            with self._resuming:
                try:
                    self._tell(resume())
                except StopIteration as end:
                    self._tell(end.value)
                except Refusal:
                    pass  # It was closed first.

        self._owner.system.run_aside(step, self.call.tool)

    def _arm_timeout(self, _: object) -> None:
        if self._timer:
            self._timer.cancel()
        self.since = self._owner.system.next_id()
        if (seconds := self._pause if self.state == "pausing" else self.table.states[self.state]) is not None:
            self._timer = self._later(seconds, Timeout(self.since))

    def _tell(self, event: object) -> None:
        self._owner.send(Happened(self.number, event), to=self._owner.name, turn=NO_TURN)

    def _later(self, seconds: float, event: object) -> Timer:
        return self._owner.send_later(seconds, Happened(self.number, event))

    def _announce(self, event: str) -> None:
        tool, number = self.call.tool, self.number
        ms = round((self._owner.clock.now() - self._began) * 1000)
        self.note_call(ToolRan(tool, self.call.args, event, ms))
        self._owner.log(logging.INFO, f"task.{event}", "Task %d (%s): %s", number, tool, event, tool=tool)
