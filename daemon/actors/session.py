"""The session: grants the floor, and keeps the record of each turn."""

import logging
from collections import deque
from dataclasses import dataclass

from harken.daemon.actors import gateway, listener, reactor, speaker
from harken.daemon.events import Heard, Said, TurnEnded, describe
from harken.daemon.kit import Kit
from harken.daemon.runtime.actor import Actor
from harken.daemon.runtime.cell import Cell
from harken.daemon.runtime.messages import NO_TURN, Cancel, Control, Timeout
from harken.daemon.turn import Outcome, Sounding, Stage, Turn
from harken.fsm.session import SESSION

MAX_WAITING = 16
CANNOT_HEAR = "Sorry, I couldn't make that out."


@dataclass(frozen=True)
class Pressed(Control):
    pass


@dataclass(frozen=True)
class Held(Control):
    pass


@dataclass(frozen=True)
class Released(Control):
    pass


@dataclass(frozen=True)
class Abandon(Control):
    """An actor that had a share in the turn was restarted."""


@dataclass(frozen=True)
class Speech:
    """The person has begun to speak, or has gone on."""


@dataclass(frozen=True)
class Guess:
    text: str
    spoken_at: float


@dataclass(frozen=True)
class Commit:
    """The last guess was the whole request."""


@dataclass(frozen=True)
class Nothing:
    """No request came."""


@dataclass(frozen=True)
class Deaf:
    """The person spoke, but the recognizer failed."""


@dataclass(frozen=True)
class Typed:
    text: str
    ticket: int


@dataclass(frozen=True)
class Next:
    pass


@dataclass(frozen=True)
class Reached:
    stage: Stage


@dataclass(frozen=True)
class Replied:
    text: str
    failed: bool = False


@dataclass(frozen=True)
class Finished:
    whole: bool


class Session(Actor):
    table = SESSION

    def __init__(self, cell: Cell, kit: Kit) -> None:
        super().__init__(cell)
        self._settings = kit.settings
        self._typed: deque[Typed] = deque()
        self._turn = Turn(NO_TURN, "", 0)

    def on_start(self) -> None:
        self._cancel()
        self._rest()

    def on_stop(self) -> None:
        for ticket in (self._turn.ticket, *(typed.ticket for typed in self._typed)):
            self._answer(ticket, error="Harken was stopped before it answered.")

    # The button

    def interrupt(self, _: Pressed) -> None:
        self._end_turn("interrupted")
        self.send(listener.Listen(prompted=True), turn=NO_TURN)

    def hold(self, _: Held) -> None:
        self._cancel()
        self.send(listener.Hold(), turn=NO_TURN)

    def release(self, _: Released) -> None:
        self.send(listener.Release(), turn=NO_TURN)

    # The request

    def guess(self, guess: Guess) -> None:
        self._turn = turn = Turn(self.system.next_turn(), guess.text, guess.spoken_at)
        turn.mark("transcript", self.envelope.time)
        self.send(reactor.Respond(guess.text, certain=False), turn=turn.id)

    def discard(self, _: Speech) -> None:
        self._cancel()

    def commit(self, _: Commit) -> None:
        self.send(reactor.Commit(), turn=self._turn.id)
        self._grant_floor()

    def give_up(self, _: Nothing) -> None:
        self._cancel()
        self._rest()

    def apologise(self, _: Deaf) -> None:
        self._cancel()
        self._turn = Turn(self.system.next_turn(), "", self.clock.now(), reply=CANNOT_HEAR, failed=True)
        self.send(speaker.Say(CANNOT_HEAR, last=True), turn=self._turn.id)
        self._grant_floor()

    def queue(self, typed: Typed) -> None:
        if len(self._typed) == MAX_WAITING:
            self._answer(typed.ticket, error=f"{MAX_WAITING} requests are waiting already. Ask again later.")
            return
        self._typed.append(typed)
        self.send(Next())

    def any_typed(self, _: Next) -> bool:
        return bool(self._typed)

    def take_typed(self, _: Next) -> None:
        typed = self._typed.popleft()
        self._turn = turn = Turn(self.system.next_turn(), typed.text, self.clock.now(), typed.ticket)
        self.send(reactor.Respond(typed.text, certain=True), turn=turn.id)
        self._grant_floor()

    # The reply

    def mark(self, reached: Reached) -> None:
        self._turn.mark(reached.stage, self.envelope.time)

    def note_reply(self, replied: Replied) -> None:
        turn = self._turn
        turn.reply, turn.failed = replied.text, replied.failed
        turn.mark("reply", self.envelope.time)
        self._answer(turn.ticket, reply=turn.reply)
        if turn.committed:
            self.publish(Said(turn.reply))

    def note_sounding(self, chunk: Sounding) -> None:
        self._turn.sound(chunk, self.envelope.time)

    def finish(self, finished: Finished) -> None:
        self._end_turn("failed" if self._turn.failed else "answered" if finished.whole else "unspoken")
        self._rest()

    def time_out(self, _: Timeout) -> None:
        self._end_turn("timeout")
        self._rest()

    def abandon(self, _: Abandon) -> None:
        self._end_turn("failed")
        self._rest()

    def _grant_floor(self) -> None:
        turn = self._turn
        turn.mark("commit", self.clock.now())
        self.send(speaker.Release(), turn=turn.id)
        self.send(listener.Rest(), turn=NO_TURN)
        if turn.request:
            self.publish(Heard(turn.request, final=True, typed=turn.ticket is not None), turn=turn.id)
        if turn.reply:
            self.publish(Said(turn.reply), turn=turn.id)

    def _rest(self) -> None:
        is_open = self._settings.listen.mode == "open"
        self.send(listener.Listen(prompted=False) if is_open else listener.Rest(), turn=NO_TURN)
        self.send(Next(), turn=NO_TURN)

    def _cancel(self) -> None:
        """Drops the turn or guess without a trace. The transport is told first, since it is what is heard."""
        cancel = Cancel(through=self.system.last_turn)
        for actor in ("transport", "speaker", "reactor"):
            self.send(cancel, to=actor)
        self.cell.mailbox.cancel(cancel.through)
        self._turn = Turn(NO_TURN, "", 0)

    def _end_turn(self, outcome: Outcome) -> None:
        turn = self._turn
        self._cancel()
        if not turn.committed:
            return
        # Whoever typed the request has read the reply, even if it was never heard.
        whole = outcome == "answered" or (turn.ticket is not None and outcome == "unspoken")
        heard = turn.reply if whole else turn.heard_by(self.clock.now())
        if heard and not turn.failed:
            self.send(reactor.Remember(turn.request, heard), turn=NO_TURN)
        if not turn.reply:
            self._answer(turn.ticket, error=f"The turn ended before the reply did: {outcome}.")
        self.publish(TurnEnded(outcome, turn.timings_ms), turn=turn.id)
        self._log_turn(turn, outcome, heard)

    def _answer(self, ticket: int | None, *, reply: str = "", error: str = "") -> None:
        if ticket is not None:
            self.send(gateway.Answer(ticket, reply, error), turn=NO_TURN)

    def _log_turn(self, turn: Turn, outcome: Outcome, heard: str) -> None:
        fields: dict[str, object] = {f"ms_{stage}": ms for stage, ms in turn.timings_ms.items()}
        text = f"Turn {turn.id} {outcome}: {describe(turn.timings_ms)}"
        if self._settings.log.transcripts:
            fields |= {"request": turn.request, "reply": heard}
            text += f": {turn.request!r} -> {heard!r}"
        self.log(logging.INFO, "turn", "%s", text, turn=turn.id, outcome=outcome, **fields)
