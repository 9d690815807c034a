"""The reactor: has a request understood, and drives its run through the tools and the language model."""

from dataclasses import dataclass, field

from harken.daemon.actors import listener, router, session, speaker
from harken.daemon.agent.chat import INSTRUCTIONS, ChatMessage, Prompt
from harken.daemon.agent.dialogue import Dialogue
from harken.daemon.agent.run import End, Plan, Result, Run
from harken.daemon.agent.tool import Call
from harken.daemon.kit import Kit
from harken.daemon.runtime.actor import Actor
from harken.daemon.runtime.cell import Cell
from harken.daemon.runtime.messages import NO_TURN, JobFailed, Timeout
from harken.daemon.skills.memory import preferring_memory
from harken.daemon.speech.endpoint import is_question
from harken.daemon.understanding.completeness import is_complete
from harken.daemon.understanding.decision import Decision, Say, Situation, Talk
from harken.daemon.workers import llm, mind
from harken.fsm.reactor import REACTOR

APOLOGY = "Sorry, I can't answer that just now."
TOO_LONG = "Sorry, that is too long for me."


@dataclass(frozen=True)
class Respond:
    text: str
    certain: bool
    """False for a guess, which `Commit` makes certain or `Cancel` drops."""
    overheard: bool = False
    """Nobody addressed Harken, so the words may be meant for someone else."""
    ringing: bool = False


@dataclass(frozen=True)
class Narrate:
    """Has the model put a notice in its own words. It gets no tools."""

    prompt: str
    fallback: str


@dataclass(frozen=True)
class Commit:
    pass


@dataclass(frozen=True)
class Ran:
    result: Result


@dataclass(frozen=True)
class Concluded:
    """A committed turn is over, and this much of its reply was heard."""

    turn: int
    heard: str
    whole: bool


@dataclass(frozen=True)
class Lapse:
    """Harken's question went unanswered."""


@dataclass
class Request:
    turn: int
    run: Run
    text: str = ""
    certain: bool = False
    apology: str = APOLOGY
    plan: Plan | None = None
    deferred: Call | Prompt | None = None
    reply: str = ""
    output: list[str] = field(default_factory=list)


class Reactor(Actor):
    table = REACTOR
    parts = ("llm", "meaning")

    def __init__(self, cell: Cell, kit: Kit) -> None:
        super().__init__(cell)
        self._settings = kit.settings.conversation
        self._context = kit.context
        self._specs = {spec.name: spec for spec in kit.toolbox.specs}
        self._llm = self.start_pool(llm.recipe(kit.models["llm"], kit.settings, kit.cores))
        self._mind = self.start_pool(mind.recipe(kit.models["meaning"], kit.toolbox.specs))
        self._instructions = ChatMessage("system", self._settings.instructions or INSTRUCTIONS)
        self._dialogue = Dialogue()
        self._can_rewind = False
        self._request = Request(NO_TURN, self._new_run())

    def timeout(self) -> float | None:
        return self._settings.forget_after_minutes * 60 if self.state == "idle" else super().timeout()

    # From words to a plan

    def understand(self, respond: Respond) -> None:
        self._request = Request(self.envelope.turn, self._new_run(), respond.text, respond.certain)
        situation = Situation(
            self._context.clock.now(),
            self._dialogue.question(self.clock.now()),
            self._dialogue.last,
            self._context.known_names(),
            follow_up=respond.overheard,
            ringing=respond.ringing,
        )
        self._mind.submit(mind.Understand(respond.text, situation))

    def report(self, decision: Decision) -> None:
        tool = decision.chosen.tool if decision.chosen else None
        self.send(session.Understood(decision.by, tool, round(decision.confidence, 2)))
        if not self._request.certain and is_complete(decision, self._specs):
            self.send(listener.Complete(self._request.text), turn=NO_TURN)

    def plan(self, decision: Decision) -> None:
        self._request.plan = self._request.run.carry_out(preferring_memory(self._context, decision))
        self.advance(decision)

    def lost_decision(self, failure: JobFailed) -> bool:
        return isinstance(failure.job, mind.Understand)

    def plan_without_tools(self, _: JobFailed) -> None:
        """Given a command, the model might claim to have carried it out."""
        text = self._request.text
        self.plan(Decision("model", 0, then=Talk(text) if is_question(text) else Say(APOLOGY)))

    def plan_narration(self, narrate: Narrate) -> None:
        self._request = Request(self.envelope.turn, self._new_run(), certain=True, apology=narrate.fallback)
        self.plan(Decision("model", 1, then=Talk(narrate.prompt)))

    # Its steps

    def advance(self, _: object, answer: object = None) -> None:
        assert self._request.plan
        self.send(self._request.plan.send(answer), to=self.name)

    def may_call(self, call: Call) -> bool:
        return self._request.certain or not self._specs[call.tool].changes

    def may_talk(self, prompt: Prompt) -> bool:
        return prompt.spoken and self.may_choose(prompt)

    def may_choose(self, _: Prompt) -> bool:
        """A model that cannot rewind its cache would pay dearly for a wrong guess."""
        return self._request.certain or self._can_rewind

    def defer(self, step: Call | Prompt) -> None:
        self._request.deferred = step

    def note_commit(self, _: Commit) -> None:
        self._request.certain = True

    def resume(self, _: Commit) -> None:
        self.send(self._request.deferred, to=self.name)

    def call(self, call: Call) -> None:
        self.send(router.Route(call))

    def take_result(self, ran: Ran) -> None:
        self.advance(ran, ran.result)

    def generate(self, prompt: Prompt) -> None:
        self._request.output.clear()
        self._llm.submit(prompt)

    def collect(self, piece: llm.Piece) -> None:
        self._request.output.append(piece.text)

    def take_output(self, generated: llm.Generated) -> None:
        self.advance(generated, "".join(self._request.output))

    # Its words

    def say(self, sentence: Say) -> None:
        if sentence.text:
            self.relay(llm.Piece(f"{sentence.text} "))

    def relay(self, piece: llm.Piece) -> None:
        self._request.reply += piece.text
        self.send(speaker.Say(piece.text))

    def note_first_token(self, _: llm.Piece) -> None:
        self.send(session.Reached("first_token"))

    def conclude(self, _: End) -> None:
        self._end()

    def lost_reply(self, failure: JobFailed) -> bool:
        return isinstance(failure.job, Prompt)

    def apologise(self, _: object) -> None:
        self._end(self._request.apology)

    def refuse(self, _: llm.Overflowed) -> None:
        self._end(TOO_LONG)

    def cancel(self, _: object) -> None:
        self._llm.cancel()
        self._mind.cancel()
        self.cell.mailbox.cancel(self._request.turn)

    # The conversation

    def remember(self, concluded: Concluded) -> None:
        run = self._request.run if concluded.turn == self._request.turn else self._new_run()
        self._dialogue.conclude(run, concluded.heard, whole=concluded.whole, now=self.clock.now())

    def lapse(self, _: Lapse) -> None:
        self._dialogue.lapse()

    def forget(self, _: Timeout) -> None:
        self._dialogue = Dialogue()

    def trim(self, trimmed: llm.Trimmed) -> None:
        self._dialogue.drop(trimmed.dropped)

    def note_model(self, loaded: llm.Loaded) -> None:
        self._can_rewind = loaded.can_rewind

    def prime(self, _: object) -> None:
        self._llm.submit(llm.Prime(self._instructions, self._dialogue.history), turn=NO_TURN)

    def _new_run(self) -> Run:
        conversation = (self._instructions, *self._dialogue.history)
        return Run(self._specs, conversation, self._context.clock.now(), self._settings.reply_tokens)

    def _end(self, apology: str = "") -> None:
        request = self._request
        if apology:
            request.run.talked = ""
        text = f"{request.reply.strip()} {apology}".strip()
        failed = apology in (APOLOGY, TOO_LONG)
        self.send(session.Replied(text, failed, asks=request.run.question is not None), turn=request.turn)
        self.send(speaker.Say(f"\n{apology}", last=True), turn=request.turn)
