"""The reactor: has a request understood, and drives its run through the tools and the language model."""

from copy import copy

from harken.daemon.actors import listener, router, session, speaker, subagents
from harken.daemon.actors.dependencies import Dependencies
from harken.daemon.actors.inference import ModelLoaded
from harken.daemon.actors.reactor import (
    Concluded,
    FloorWanted,
    GuessCommitted,
    Lapse,
    Lingering,
    Narrate,
    Ran,
    Reopened,
    RequestFinal,
    Respond,
    ReviewDelay,
)
from harken.daemon.actors.reactor.circumstances import Circumstances
from harken.daemon.actors.reactor.request import Request
from harken.daemon.dialogue.answering import Inquiry
from harken.daemon.dialogue.history import Dialogue
from harken.daemon.dialogue.peers import Errands, as_from_peer
from harken.daemon.dialogue.results import Readout
from harken.daemon.dialogue.run import Detach, End, TaskAnswer
from harken.daemon.events import Heard, Reported, ToolRan, ToolsChanged
from harken.daemon.knowledge.claims import Witness
from harken.daemon.knowledge.worker import LookedUp
from harken.daemon.language import barging, endpoint, transcripts
from harken.daemon.language.clause import Clause
from harken.daemon.language.phrasebook import openings
from harken.daemon.language.replies import say
from harken.daemon.llm import worker as llm
from harken.daemon.llm.chat import Prompt, Recall
from harken.daemon.nlu import factual, personal
from harken.daemon.nlu import worker as nlu
from harken.daemon.nlu.completeness import is_complete
from harken.daemon.nlu.decision import Ask, Decision, Say, Strength, Talk
from harken.daemon.nlu.safety import hazards
from harken.daemon.runtime.actor import Actor
from harken.daemon.runtime.cell import Cell
from harken.daemon.runtime.messages import NO_TURN, Cancel, JobFailed, Timeout
from harken.daemon.tasks.task import Answered, Cancelled, Happened
from harken.daemon.tools.origin import PEER, TASK, Origin
from harken.daemon.tools.policy import may_run_early
from harken.daemon.tools.tool import Call, ToolSpec
from harken.fsm.reactor import REACTOR

ANNOUNCE_AFTER_S = 1.3
"""With the steps before the reasoner's, this makes about a second and a half."""
DETACH_AFTER_S = 25


class Reactor(Actor):
    table = REACTOR
    parts = ("meaning",)
    subscriptions = (ToolsChanged, Heard, ModelLoaded, ToolRan, Reported)

    def __init__(self, cell: Cell, deps: Dependencies) -> None:
        super().__init__(cell)
        self._settings = deps.settings.conversation
        self._context = deps.context
        self._deps = deps
        self._circumstances = Circumstances(deps)
        self._nlu = self.start_pool(nlu.worker_spec(deps.models["meaning"], deps.toolbox.specs))
        self._device = deps.device
        self._errands = Errands(deps.settings.terminal.panes)
        self._can_rewind = False
        self._read_ahead: transcripts.Words = ()
        self._request = Request(NO_TURN, self._circumstances.new_run(TASK), Dialogue())

    def timeout(self) -> float | None:
        return self._settings.forget_after_minutes * 60 if self.state == "idle" else super().timeout()

    def learn_tools(self, _: ToolsChanged) -> None:
        """The old worker decides until the new one has learnt, so a withdrawn tool's spec is still needed."""
        specs = self._deps.toolbox.specs
        self._circumstances.specs = self._specs | {spec.name: spec for spec in specs}
        self._nlu.renew(nlu.worker_spec(self._deps.models["meaning"], specs))

    # From words to a plan

    def understand(self, respond: Respond) -> None:
        self._begin(respond.origin, respond.text, is_guess=respond.is_guess)
        situation = self._circumstances.situation(respond.origin, self.clock.now(), ringing=respond.ringing)
        self._nlu.submit(nlu.Understand(respond.text, situation))
        if self._read_ahead not in ((), transcripts.words_of(respond.text)):
            self.send(llm.Preview(None), to="inference", turn=NO_TURN)
        self._read_ahead = ()

    def report(self, decision: Decision) -> None:
        tool = decision.first_call.tool if decision.first_call else None
        self.send(session.Understood(decision.by, tool, round(decision.confidence, 2)))
        if not self._request.commitment.is_certain and is_complete(self._request.text, decision, self._specs):
            self.send(listener.Complete(self._request.text), turn=NO_TURN)

    def plan(self, decision: Decision) -> None:
        request = self._request
        decision = self._circumstances.settle(decision, request.text, is_from_peer=bool(request.peer))
        if request.peer:
            # A yes that is being typed must not find the peer's question in place of its own.
            may_ask = self._dialogue.question(self.clock.now()) is None
            decision = as_from_peer(decision, request.peer, self._specs, may_ask=may_ask)
            if not (decision.calls or isinstance(decision.then, Ask)) and (
                reading := self._errands.on_signal(request.peer, self._specs)
            ):
                self.send(subagents.PeerAnswered(request.peer), turn=NO_TURN)
                decision = reading
            request.plan = request.run.relay(request.peer, request.text, decision)
        else:
            request.plan = request.run.carry_out(decision)
        self.advance(decision)

    def lost_decision(self, failure: JobFailed) -> bool:
        return isinstance(failure.job, nlu.Understand)

    def plan_without_tools(self, _: JobFailed) -> None:
        """Given a command, the model might claim to have carried it out."""
        text = self._request.text
        then = factual.talk_about(text) if Clause(text).is_question else Say(say("turn.no_answer"))
        decision = personal.with_subject(Decision("model", 0, then=then), Clause(text))
        self.plan(hazards.by_cues(text, self._context.country) or decision)

    def plan_narration(self, narrate: Narrate) -> None:
        notice = narrate.notice
        run = self._begin(TASK).run
        self._request.fallback = notice.text
        talk = Decision("model", 1, then=Talk(notice.prompt))
        self._request.plan = run.ask_for(notice.asker, notice.text) if notice.asker else run.carry_out(talk)
        self.advance(narrate)

    def is_from_peer(self, narrate: Narrate) -> bool:
        return bool(narrate.notice.peer)

    def understand_peer(self, narrate: Narrate) -> None:
        text, peer = narrate.notice.text, narrate.notice.peer
        self._begin(PEER, text).peer = peer
        self._nlu.submit(nlu.Understand(text, self._circumstances.peers_situation()))

    def note_call(self, ran: ToolRan) -> None:
        self._errands.note_call(ran, self._specs.get(ran.tool))

    def note_report(self, reported: Reported) -> None:
        report = Readout(
            reported.text, reported.data, Call(reported.tool, dict(reported.args)), reported.failed
        )
        self._errands.note_report(report)
        self._dialogue.expect(report)

    # A task's question

    def is_answer(self, respond: Respond) -> bool:
        asker = self._dialogue.asker
        waits = not respond.ringing and any(t.number == asker and t.waits for t in self._device.tasks())
        return waits and not hazards.by_cues(respond.text, self._context.country)

    def plan_answer(self, respond: Respond) -> None:
        self._begin(respond.origin, respond.text, is_guess=respond.is_guess)
        self._request.plan = self._request.run.answer(self._dialogue.asker, respond.text)
        self.advance(respond)

    def is_whole(self, _: TaskAnswer | Detach) -> bool:
        return self._request.commitment.is_whole

    def pass_answer(self, answer: TaskAnswer) -> None:
        event = Cancelled() if barging.says_stop(answer.text) else Answered(answer.text)
        self.send(Happened(answer.asker, event), to="subagents", turn=NO_TURN)

    # Its steps

    def advance(self, _: object, answer: object = None) -> None:
        assert self._request.plan
        self.send(self._request.plan.send(answer), to=self.name)

    def may_call(self, call: Call) -> bool:
        spec, commitment = self._specs[call.tool], self._request.commitment
        if commitment.is_certain:
            return commitment.is_whole or may_run_early(spec)
        return spec.only_reads and not spec.spends

    def may_talk(self, prompt: Prompt) -> bool:
        return prompt.spoken and self.may_choose(prompt)

    def may_choose(self, prompt: Prompt) -> bool:
        """A guess never loads the reasoner, and costs dearly with a model that cannot rewind its cache."""
        return self._request.commitment.is_certain or (self._can_rewind and prompt.strength is Strength.QUICK)

    def defer(self, step: Call | Prompt | Recall | TaskAnswer | Detach) -> None:
        self._request.deferred = step

    def presynthesize(self, call: Call) -> None:
        if opening := openings().get(call.tool):
            self.send(speaker.Expect(opening))

    def note_commit(self, _: GuessCommitted) -> None:
        self._request.commitment.fire("Commit")

    def note_final(self, _: RequestFinal) -> None:
        if self.envelope.turn == self._request.turn:
            self._request.commitment.fire("Finalise")

    def resume(self, _: GuessCommitted | RequestFinal) -> None:
        self.send(self._request.deferred, to=self.name)

    def call(self, call: Call) -> None:
        self.send(router.Route(call, is_a_step=self._request.run.loop is not None))

    def take_result(self, ran: Ran) -> None:
        self.advance(ran, ran.result)

    def generate(self, prompt: Prompt) -> None:
        self._request.output.clear()
        self.send(prompt, to="inference")

    def collect(self, piece: llm.Piece) -> None:
        self._request.output.append(piece.text)

    def pass_odds(self, weighed: llm.EndOdds) -> None:
        if not self._request.commitment.is_certain:
            self.send(listener.EndOfTurnScore(self._request.text, weighed.odds), turn=NO_TURN)

    def take_output(self, generated: llm.Generated) -> None:
        self.advance(generated, "".join(self._request.output))

    def do_without_output(self, _: object) -> None:
        """The tool loop owns up to it, and still says what it has done."""
        self._stop_the_model()
        assert self._request.plan
        self.send(self._request.plan.send(None), to=self.name, turn=self._request.turn)

    # A long run of the tool loop

    def start_timing(self, _: Prompt) -> None:
        if (request := self._request).delay.begin():
            self.send_later(ANNOUNCE_AFTER_S, Lingering(request.turn, is_too_long=False))
            self.send_later(DETACH_AFTER_S, Lingering(request.turn, is_too_long=True))

    def note_lingering(self, lingering: Lingering) -> None:
        request = self._request
        is_at_work = lingering.turn == request.turn and request.run.loop and self.state != "idle"
        if is_at_work and request.delay.linger(is_too_long=lingering.is_too_long):
            self.announce_wait(lingering)

    def note_rival(self, _: FloorWanted) -> None:
        self._request.delay.is_in_the_way = True

    def must_detach(self, _: object) -> bool:
        return self._request.run.loop is not None and self._request.delay.must_detach

    def review_delay(self, _: object) -> None:
        self.send(ReviewDelay(), turn=self._request.turn)

    def detach(self, _: object) -> None:
        """The reasoner's cache keeps what it has read, so the task loses only a few words."""
        self._stop_the_model()
        self._request.plan = plan = self._request.run.detach()
        self.send(next(plan), to=self.name, turn=self._request.turn)

    def start_task(self, detached: Detach) -> None:
        self.send(detached, to="subagents")

    def _stop_the_model(self) -> None:
        """The turn goes on, so its number cannot be cancelled."""
        self.send(Cancel(NO_TURN), to="inference", turn=NO_TURN)

    # A question of fact

    def ask_librarian(self, inquiry: Inquiry) -> None:
        self._request.inquiry = inquiry
        self.send(inquiry, to="librarian")

    def may_recall(self, recall: Recall) -> bool:
        return not recall.witness.is_slow and (self._request.commitment.is_certain or self._can_rewind)

    def may_reason(self, _: Recall) -> bool:
        """A guess neither loads the reasoner nor goes to a server."""
        return self._request.commitment.is_certain

    def recall(self, recall: Recall) -> None:
        self._request.inquiry = recall
        if recall.witness is Witness.QUICK:  # The turn does not end before the model has weighed its words.
            self.pass_odds(llm.EndOdds(0))
        self.send(recall, to="inference")

    def note_found(self, looked_up: LookedUp) -> None:
        """A question that a source can answer as it stands is whole."""
        if looked_up.finding:
            self.pass_odds(llm.EndOdds(1))
            self.note_first_token(looked_up)

    def take_reply(self, reply: object) -> None:
        self.advance(reply, reply)

    def lost_inquiry(self, failure: JobFailed) -> bool:
        return failure.job == self._request.inquiry

    def announce_wait(self, _: object) -> None:
        """It is heard, but is no part of the reply."""
        self.send(speaker.Speak(f"{say('knowledge.thinking')} ", flush=True), turn=self._request.turn)

    def give_up_inquiry(self, _: Timeout) -> None:
        """The turn goes on, so its number cannot be cancelled."""
        for actor in ("inference", "librarian"):
            self.send(Cancel(NO_TURN), to=actor, turn=NO_TURN)
        assert self._request.plan
        self.send(self._request.plan.send(None), to=self.name, turn=self._request.turn)

    # Its words

    def say(self, sentence: Say) -> None:
        if sentence.text:
            self.relay(llm.Piece(f"{sentence.text} "))

    def relay(self, piece: llm.Piece) -> None:
        self._request.reply += piece.text
        self.send(speaker.Speak(piece.text))

    def note_first_token(self, _: object) -> None:
        self.send(session.Reached("first_token"))

    def conclude(self, _: End) -> None:
        self._end()

    def apologise(self, _: object) -> None:
        self._end(self._request.fallback or say("turn.no_answer"), failed=not self._request.fallback)

    def refuse(self, _: llm.Overflowed) -> None:
        self._end(say("turn.too_long"), failed=True)

    def cancel(self, _: object) -> None:
        for actor in ("inference", "librarian"):
            self.send(Cancel(self._request.turn), to=actor)
        self._nlu.cancel()
        if self.state == "acting" and self._request.run.loop:
            self._request.run.loop.abandon_call()
        self.cell.mailbox.cancel(self._request.turn)

    # The conversation

    def remember(self, concluded: Concluded) -> None:
        run = self._request.run if concluded.turn == self._request.turn else self._circumstances.new_run(TASK)
        if concluded.displaced and run.loop:  # A timer must not cost the request.
            self.send(Detach(run.loop), to="subagents", turn=NO_TURN)
        self._dialogue.conclude(run, concluded.heard, whole=concluded.whole, now=self.clock.now())

    def take_back(self, reopened: Reopened) -> None:
        if reopened.turn == self._request.turn:
            self._circumstances.dialogue = self._request.dialogue
        self.send(router.Revert(reopened.turn), turn=NO_TURN)

    def lapse(self, _: Lapse) -> None:
        self._dialogue.lapse()

    def brief_listener(self, _: object) -> None:
        self.send(self._circumstances.asked(self.clock.now()), turn=NO_TURN)

    def forget(self, _: Timeout) -> None:
        self._circumstances.dialogue = Dialogue()

    def trim(self, trimmed: llm.Trimmed) -> None:
        self._dialogue.drop(trimmed.dropped)

    def note_model(self, loaded: ModelLoaded) -> None:
        self._can_rewind = loaded.can_rewind

    def prime(self, _: object) -> None:
        self.send(
            llm.Prime(self._circumstances.instructions, self._dialogue.history), to="inference", turn=NO_TURN
        )

    def is_asking(self, heard: Heard) -> bool:
        return (
            self._can_rewind
            and not heard.final
            and endpoint.opens_with_asking_word(heard.text)
            and not endpoint.is_fragment(heard.text)
        )

    def read_ahead(self, heard: Heard) -> None:
        """The recognizer mostly has the last word right before it has died away."""
        run = self._circumstances.new_run(TASK)
        question = run.question_of_fact(factual.talk_about(heard.text))
        job = Recall(question, Witness.QUICK) if question else run.prompt_for(heard.text)
        self.send(llm.Preview(job), to="inference", turn=NO_TURN)
        self._read_ahead = transcripts.words_of(heard.text)

    @property
    def _dialogue(self) -> Dialogue:
        return self._circumstances.dialogue

    @property
    def _specs(self) -> dict[str, ToolSpec]:
        return self._circumstances.specs

    def _begin(self, origin: Origin, text: str = "", *, is_guess: bool = False) -> Request:
        self._request = request = Request(
            self.envelope.turn, self._circumstances.new_run(origin), copy(self._dialogue), text
        )
        request.run.request = text
        if not is_guess:
            request.commitment.fire("Commit")
            request.commitment.fire("Finalise")
        return request

    def _end(self, apology: str = "", *, failed: bool = False) -> None:
        request = self._request
        if apology:
            request.run.talked = ""
        text = f"{request.reply.strip()} {apology}".strip()
        asks = bool(request.run.question or request.run.asker)
        self.send(session.Replied(text, failed, asks), turn=request.turn)
        self.send(speaker.Speak(f"\n{apology}", last=True), turn=request.turn)
