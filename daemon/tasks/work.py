"""One run of a background tool, as a generator of the few things that only an actor can do for it.

It is resumed on a thread aside, so the tool's own code, and the tools that it calls, may block.
"""

import logging
import time
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from harken.config.commands import fill
from harken.daemon.dialogue.results import (
    LONGEST_REPLY,
    Failure,
    Readout,
    Result,
    attempt,
    bounded,
    outcome_of,
    words_of,
)
from harken.daemon.dialogue.run import Detach
from harken.daemon.events import ToolRan
from harken.daemon.language import prompts
from harken.daemon.language.replies import say
from harken.daemon.llm.chat import ChatMessage, Prompt
from harken.daemon.nlu.decision import Say, Step, Strength
from harken.daemon.nlu.steps import confirmation
from harken.daemon.sdk.context import Context
from harken.daemon.sdk.steps import Confirmation, Pause, Progress, Question, Solve, Steps, Think
from harken.daemon.tools.origin import TASK
from harken.daemon.tools.policy import Basis, Verdict, authorise
from harken.daemon.tools.tool import Args, Call, Clarify, Refusal, Reply, Tool, ToolSpec

if TYPE_CHECKING:
    from harken.daemon.dialogue.reasoning.loop import ToolLoop

log = logging.getLogger(__name__)

T = TypeVar("T")
Needs = Generator[Progress | Pause | Question | Prompt | ToolRan, Any, T]

MESSAGES_KEPT = 20
LONGEST_PAUSE = 86_400
MOST_TOKENS = 1024
LONGEST_RUN_S = 900


@dataclass(frozen=True)
class Done:
    report: Readout
    history: tuple[ChatMessage, ...]


def named_for(tool: Tool, args: Args) -> Tool:
    """The same tool, with a call's arguments in the slots of its title and its key."""
    words = {name: str(value) for name, value in args.items()}
    return replace(tool, title=fill(tool.title, words), key=fill(tool.key, words))


def tool_for(detached: Detach, tools: Mapping[str, Tool]) -> Tool:
    """The background tool that goes on with a run of the tool loop, named after any that it waits for."""

    def go_on() -> Generator[Detach, str, str]:
        return (yield detached)

    pending = detached.loop.pending
    inner = detached.rest or (tools.get(pending.call.tool) if pending else None)
    spec = ToolSpec("reasoner.run", "Goes on with a request.", route="background")
    if inner is None or inner.spec.route != "background":
        return Tool(spec, go_on, timeout=LONGEST_RUN_S, title=say("reasoner.title"))
    inner = named_for(inner, pending.call.args if pending else {})
    return Tool(spec, go_on, timeout=LONGEST_RUN_S + inner.timeout, title=inner.title, key=inner.key)


class Work:
    def __init__(
        self,
        tools: Mapping[str, Tool],
        context: Context,
        history: tuple[ChatMessage, ...],
        strength: Callable[[], Strength],
    ) -> None:
        self._tools = tools
        self._context = context
        self._history = history
        self._strength = strength
        self._running: list[str] = []
        """The background tools under way, one within another. None may call itself."""
        self._found: Readout | None = None
        """The last result of a tool loop that held more than was said of it."""

    def carry_out(self, tool: Tool, call: Call) -> Needs[Done | Failure]:
        if isinstance(result := (yield from self._run(tool, call)), Failure):
            return result
        found = self._found or Readout("", result.data, call)
        return Done(replace(found, text=result.text.strip()), self._history)

    def _run(self, tool: Tool, call: Call) -> Needs[Reply | Failure]:
        self._running.append(call.tool)
        try:
            result = tool.begin(self._context, call.args, call.meaning)
            if isinstance(result, Generator):
                result = yield from self._follow(result)
            return bounded(Reply.of(result))
        except Refusal as refusal:
            return Failure(str(refusal))
        except Clarify as doubt:
            return Failure(say("task.needs_more", question=doubt.question))
        except GeneratorExit:
            raise
        except BaseException:  # Even a plugin's sys.exit().
            fields = {"HARKEN_EVENT": "tool.failed", "HARKEN_TOOL": call.tool}
            log.exception("%s failed", call.tool, extra=fields)
            return Failure(say("task.broke"))
        finally:
            self._running.pop()

    def _follow(self, steps: Steps) -> Needs[object]:
        """A step that is refused raises at its `yield`, where the tool may catch it."""
        with closing(steps):
            try:
                step = next(steps)
                while True:
                    try:
                        result = yield from self._take(step)
                    except Refusal as refusal:
                        step = steps.throw(refusal)
                    else:
                        step = steps.send(result)
            except StopIteration as end:
                return end.value

    def _take(self, step: object) -> Needs[object]:
        match step:
            case Progress(str()) | Question(str()):
                return (yield step)
            case Pause(seconds) if 0 <= seconds <= LONGEST_PAUSE:
                return (yield step)
            case Confirmation(str(text)):
                return (yield from self._confirm(text))
            case Think(str(), str(), int()):
                return (yield from self._think(step))
            case Solve():
                return (yield from self._solve(step))
            case Detach(loop, rest):
                if rest and loop.pending:
                    loop.take((yield from self._run(rest, loop.pending.call)))
                return (yield from self._drive(loop))
            case Call(name):
                if self._named(name).spec.route != "inline":
                    raise Refusal(say("task.no_such_tool", name=name))
                if isinstance(result := (yield from self._call(Step(step, Basis.EXACT, TASK))), Reply):
                    return result.text
                raise Refusal(words_of(result))
        raise TypeError("a background tool yielded something that is not a valid step")

    def _confirm(self, question: str) -> Needs[bool]:
        from harken.daemon.language.clause import Clause
        from harken.daemon.nlu.context.answers import is_yes  # Its parsers are seldom needed here.

        return is_yes(Clause((yield Question(question))))

    def _think(self, think: Think) -> Needs[str]:
        request = ChatMessage("user", think.text[:LONGEST_REPLY])
        instructions = ChatMessage("system", think.instructions[:LONGEST_REPLY] or prompts.TASK_INSTRUCTIONS)
        answer: str = yield Prompt(
            (instructions, *self._history, request),
            min(think.max_tokens, MOST_TOKENS),
            strength=self._strength(),
        )
        self._history = (*self._history, request, ChatMessage("assistant", answer))[-MESSAGES_KEPT:]
        return answer.strip()

    def _solve(self, solve: Solve) -> Needs[str]:
        from harken.daemon.dialogue.reasoning.loop import Brief  # Its parsers are seldom needed here.
        from harken.daemon.dialogue.reasoning.starting import as_a_goal, loop_for

        specs = {name: self._named(name).spec for name in solve.tools}
        request = as_a_goal(solve.request[:LONGEST_REPLY], specs)
        return (
            yield from self._drive(
                loop_for(Brief(request, specs, TASK, self._context.clock.now(), self._strength()))
            )
        )

    def _drive(self, loop: "ToolLoop") -> Needs[str]:
        run, news = loop.drive(self._call_for_model), None
        with closing(run):
            try:
                while True:
                    need = run.throw(news) if isinstance(news, Refusal) else run.send(news)
                    try:
                        news = yield need
                    except Refusal as refusal:  # The loop itself owns up to a model that has failed.
                        news = None if isinstance(need, Prompt) else refusal
            except StopIteration as end:
                text: str | None = end.value
        if text is None:  # It called nothing, so its own words could only claim that it had.
            otherwise = loop.brief.request.otherwise
            raise Refusal(
                otherwise.then.text if otherwise and isinstance(otherwise.then, Say) else say("turn.gave_up")
            )
        self._found = next((seen for seen in reversed(loop.readouts) if seen.data), None)
        return text

    def _call_for_model(self, step: Step) -> Needs[Result]:
        spec = self._named(step.call.tool).spec
        if spec.lacks(step.call.args):
            return Failure(say("task.incomplete"))
        return (yield from self._call(step))

    def _call(self, step: Step) -> Needs[Result]:
        call, tool = step.call, self._named(step.call.tool)
        may_run = authorise(tool.spec, call, step.basis, step.origin) is Verdict.RUN
        if not (may_run or (yield from self._confirm(confirmation(tool.spec, call)))):
            return Failure(say("task.unconfirmed"))
        yield Pause(0)  # A task that has been cancelled gets no further.
        began = time.monotonic()
        if tool.spec.route == "background":
            yield ToolRan(call.tool, call.args, "started", 0)
            result: Result = yield from self._run(tool, call)
        else:
            result = attempt(tool, self._context, call)
        if isinstance(result, Reply) and result.rest:  # This is a task already, so it waits for a slow call.
            result = yield from self._run(result.rest, call)
        yield ToolRan(call.tool, call.args, outcome_of(result), round((time.monotonic() - began) * 1000))
        return result

    def _named(self, name: str) -> Tool:
        tool = self._tools.get(name)
        if tool is None or tool.spec.route == "transfer" or name in self._running:
            raise Refusal(say("task.no_such_tool", name=name))
        return tool
