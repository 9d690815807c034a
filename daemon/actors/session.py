"""The session: grants the floor, and keeps the record of each turn."""

import logging
from collections import deque
from dataclasses import asdict, dataclass

from harken.daemon.actors import gateway, listener, notifier, reactor, speaker
from harken.daemon.agenda.notices import Notice, Priority
from harken.daemon.device import Dismiss
from harken.daemon.events import Attention, Heard, Muted, Said, TurnEnded
from harken.daemon.kit import Kit
from harken.daemon.runtime.actor import Actor
from harken.daemon.runtime.cell import Cell
from harken.daemon.runtime.messages import NO_TURN, Cancel, Control, Timeout
from harken.daemon.speech import barging
from harken.daemon.turn import Outcome, Sounding, Stage, Turn
from harken.daemon.workers import card
from harken.fsm.session import SESSION

MAX_WAITING = 16
MAX_DUCKS = 3
"""After this many false alarms a reply carries on, and only the words themselves can interrupt it."""
MAX_FOLLOW_UPS = 3
"""In a row. Otherwise a television could keep a conversation going all day."""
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
class Woken:
    position: int
    """On the microphone's tape."""


@dataclass(frozen=True)
class Speech:
    """The person has begun to speak, or has gone on."""


@dataclass(frozen=True)
class Guess:
    text: str
    spoken_at: float
    sure: bool = True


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
    ticket: int | None


@dataclass(frozen=True)
class Waiting:
    """The priority of the notice that wants the floor, or None when none does."""

    priority: Priority | None


@dataclass(frozen=True)
class Announce:
    notice: Notice


@dataclass(frozen=True)
class Declined:
    pass


@dataclass(frozen=True)
class Next:
    """A moment to see whether anything is waiting for the floor."""


@dataclass(frozen=True)
class Understood:
    tier: str
    tool: str | None
    confidence: float


@dataclass(frozen=True)
class Reached:
    stage: Stage


@dataclass(frozen=True)
class Replied:
    text: str
    failed: bool
    asks: bool


@dataclass(frozen=True)
class Finished:
    whole: bool


class Session(Actor):
    table = SESSION
    subscriptions = (Attention, Muted)

    def __init__(self, cell: Cell, kit: Kit) -> None:
        super().__init__(cell)
        self._settings = kit.settings
        self._queued: deque[Typed] = deque()
        self._earlier: list[Typed] = []
        """Requests from before a question that came unasked. They are no answer to it, so they wait."""
        self._notice: Priority | None = None
        self._ringing = False
        self._muted = bool(kit.context.preferences.get("muted"))
        self._invited = False
        self._follow_ups = 0
        self._turn = self._previous = Turn(NO_TURN, "", 0)

    def on_start(self) -> None:
        self.discard(None)
        self.rest(None)

    def timeout(self) -> float | None:
        if self.state == "follow_up":
            return self._settings.listen.follow_up_seconds
        # In open mode whatever is said is a request, and that may take longer than "stop".
        return self.table.states["hearing" if self.state == "ducked" and self._is_open else self.state]

    def on_stop(self) -> None:
        for ticket in (self._turn.ticket, *(typed.ticket for typed in (*self._earlier, *self._queued))):
            self._answer(ticket, error="Harken was stopped before it answered.")

    # Listening

    def invite(self, cause: object) -> None:
        self._invited, self._follow_ups = True, 0
        wake_word_at = cause.position if isinstance(cause, Woken) else None
        self.send(listener.Listen(prompted=True, wake_word_at=wake_word_at), turn=NO_TURN)
        self.look_ahead(None)

    def rest(self, _: object) -> None:
        self._invited = False
        self._queued.extendleft(reversed(self._earlier))
        self._earlier.clear()
        self._attend(self._is_open or self._ringing)
        self.look_ahead(None)

    def chime(self, _: Woken) -> None:
        if self._settings.listen.chime and not self._ringing:
            self.send(card.Chime(), to="transport", turn=NO_TURN)

    def may_follow_up(self, _: Finished) -> bool:
        turn, listen = self._turn, self._settings.listen
        was_spoken_to = bool(turn.request and turn.reply) and turn.ticket is None
        has_window = listen.mode == "wake" and listen.follow_up_seconds > 0 and not self._muted
        return was_spoken_to and has_window and self._follow_ups < MAX_FOLLOW_UPS

    def linger(self, _: Finished) -> None:
        self._invited = False
        self._follow_ups += 1
        self._attend(True)
        self.look_ahead(None)

    def is_muted(self, _: object) -> bool:
        return self._muted

    def note_mute(self, muted: Muted) -> None:
        self._muted = muted.on

    def mute_changed(self, muted: Muted) -> bool:
        return muted.on != self._muted

    def hold(self, _: Held) -> None:
        self.send(listener.Hold(), turn=NO_TURN)

    def release(self, _: Released) -> None:
        self.send(listener.Release(), turn=NO_TURN)

    def lapse(self, _: object) -> None:
        if self._previous.ticket is None:  # Whoever typed the request may still be typing the answer.
            self.send(reactor.Lapse(), turn=NO_TURN)

    def ringing_changed(self, attention: Attention) -> bool:
        return attention.ringing != self._ringing

    def note_attention(self, attention: Attention) -> None:
        self._ringing = attention.ringing

    # A spoken request

    def guess(self, guess: Guess) -> None:
        self._turn = turn = Turn(self.system.next_turn(), guess.text, guess.spoken_at)
        turn.mark("transcript", self.envelope.time)
        overheard = not (self._invited or self._is_open)
        self.send(reactor.Respond(guess.text, False, overheard, self._ringing, guess.sure), turn=turn.id)

    def discard(self, _: object) -> None:
        """Drops the turn or guess without a trace. The transport is told first, since it is what is heard."""
        cancel = Cancel(through=self.system.last_turn)
        for actor in ("transport", "speaker", "reactor", "router"):
            self.send(cancel, to=actor)
        self.cell.mailbox.cancel(cancel.through)
        self._turn = Turn(NO_TURN, "", 0)

    def commit(self, _: Commit) -> None:
        self.send(reactor.Commit(), turn=self._turn.id)

    def apologise(self, _: Deaf) -> None:
        self._turn = Turn(self.system.next_turn(), "", self.clock.now(), failed=True)
        self._say(CANNOT_HEAR)

    # Speech over a reply

    def listen_for_barge_in(self, _: object) -> None:
        self._attend(self._is_interruptible)

    def may_duck(self, _: Speech) -> bool:
        """Before a reply has begun, chatter that is probably not for Harken must not delay it."""
        is_in_the_way = self._is_open or (self.state == "speaking" and self._is_interruptible)
        return is_in_the_way and self._turn.ducks < MAX_DUCKS

    def duck(self, _: Speech) -> None:
        self.send(card.Pause(), to="transport", turn=self._turn.id)
        self._turn.duck(self.clock.now())

    def resume(self, _: object) -> None:
        self.send(card.Resume(), to="transport", turn=self._turn.id)
        self._turn.resume(self.clock.now(), card.REWIND_S)
        self.look_ahead(None)

    def says_stop(self, words: Typed | Guess) -> bool:
        return barging.says_stop(words.text)

    def is_own_voice(self, guess: Guess) -> bool:
        return barging.is_echo(guess.text, self._turn.words_around(self.clock.now()))

    def is_for_harken(self, _: Guess) -> bool:
        return self._is_open or self._ringing

    def yield_floor(self, _: object) -> None:
        """Only a press or "stop" dismisses a notice. After any other interruption it is said again."""
        self._end_turn("displaced" if self._turn.notice and not self._turn.asks else "interrupted")
        self._invited = False

    def dismiss(self, _: object) -> None:
        self.publish(Dismiss(), turn=NO_TURN)

    # A request that waits its turn

    def queue(self, typed: Typed) -> None:
        if len(self._queued) < MAX_WAITING:
            self._queued.append(typed)
        else:
            self._answer(typed.ticket, error=f"{MAX_WAITING} requests are waiting already. Ask again later.")

    def postpone(self, commit: Commit) -> None:
        self._queued.appendleft(Typed(self._turn.request, ticket=None))
        self.discard(commit)

    def look_ahead(self, _: object) -> None:
        self.send(Next(), turn=NO_TURN)

    def request_waits(self, _: Next) -> bool:
        return bool(self._queued)

    def take_queued(self, _: Next) -> None:
        typed = self._queued.popleft()
        self._turn = turn = Turn(self.system.next_turn(), typed.text, self.clock.now(), typed.ticket)
        self.send(reactor.Respond(typed.text, certain=True, ringing=self._ringing), turn=turn.id)

    # A notice

    def note_waiting(self, waiting: Waiting) -> None:
        self._notice = waiting.priority

    def notice_waits(self, _: Next) -> bool:
        return self._notice is not None

    def is_urgent(self, _: object) -> bool:
        return self._notice == "high" and self._turn.notice != "high"

    def must_give_way(self, commit: Commit) -> bool:
        return self.is_urgent(commit) and not barging.says_stop(self._turn.request)

    def may_be_cut(self, message: Next) -> bool:
        return self.is_urgent(message) and "first_sound" in self._turn.timings_ms

    def grant_notifier(self, _: object) -> None:
        self._notice = None
        self._turn = Turn(self.system.next_turn(), "", self.clock.now(), notice="normal")
        self.send(notifier.Floor(), turn=self._turn.id)

    def announce(self, announce: Announce) -> None:
        notice = announce.notice
        self._notice, self._turn.notice = None, notice.priority
        if notice.asker or notice.peer:
            self._earlier += self._queued
            self._queued.clear()
        if notice.through_model or notice.asker or notice.peer:
            self.send(reactor.Narrate(notice))
        else:
            self._say(notice.text)

    # The reply

    def take_floor(self, _: object) -> None:
        turn = self._turn
        turn.mark("commit", self.clock.now())
        self.send(speaker.Release(), turn=turn.id)
        self.listen_for_barge_in(None)
        if turn.request:
            self.publish(Heard(turn.request, final=True, typed=turn.ticket is not None), turn=turn.id)
        if turn.reply:
            self.publish(Said(turn.reply), turn=turn.id)

    def note_decision(self, understood: Understood) -> None:
        self._turn.mark("understood", self.envelope.time)
        self._turn.decision = asdict(understood)

    def mark(self, reached: Reached) -> None:
        self._turn.mark(reached.stage, self.envelope.time)

    def note_reply(self, replied: Replied) -> None:
        turn = self._turn
        turn.reply, turn.failed, turn.asks = replied.text, replied.failed, replied.asks
        turn.mark("reply", self.envelope.time)
        self._answer(turn.ticket, reply=turn.reply)
        if turn.committed and turn.reply:
            self.publish(Said(turn.reply))

    def note_sounding(self, chunk: Sounding) -> None:
        self._turn.sound(chunk, self.envelope.time)

    # The end of a turn

    def asked_a_question(self, _: Finished) -> bool:
        return self._turn.asks and not self._muted

    def finish(self, finished: Finished) -> None:
        self._end_turn("failed" if self._turn.failed else "answered" if finished.whole else "unspoken")

    def interrupt(self, _: object) -> None:
        self._end_turn("interrupted")
        self.dismiss(None)

    def displace(self, _: object) -> None:
        self._end_turn("displaced")

    def time_out(self, _: Timeout) -> None:
        self._end_turn("timeout")

    @property
    def _is_open(self) -> bool:
        return self._settings.listen.mode == "open"

    @property
    def _is_interruptible(self) -> bool:
        return self._settings.listen.mode != "button" or self._ringing

    def _attend(self, to_speech: bool) -> None:
        self.send(listener.Listen(prompted=False) if to_speech else listener.Rest(), turn=NO_TURN)

    def _end_turn(self, outcome: Outcome) -> None:
        turn, now = self._turn, self.clock.now()
        self.discard(None)
        if turn.notice:
            # Nobody can dismiss what has not begun to sound.
            unheard = outcome == "interrupted" and "first_sound" not in turn.timings_ms
            self.send(notifier.Delivery("displaced" if unheard else outcome), turn=NO_TURN)
        if not turn.committed:
            return
        self._previous = turn
        # Whoever typed the request has read the reply, even if it was never heard.
        whole = outcome == "answered" or (turn.ticket is not None and "reply" in turn.timings_ms)
        heard = turn.reply if whole else turn.heard_by(now)
        self.send(reactor.Concluded(turn.id, heard, whole), turn=NO_TURN)
        if outcome == "answered" and turn.request and turn.reply and not turn.asks:
            self.send(notifier.Conversed(turn.reply), turn=NO_TURN)
        if "reply" not in turn.timings_ms:
            self._answer(turn.ticket, error=f"The turn ended before the reply did: {outcome}.")
        self.publish(TurnEnded(outcome, turn.timings_ms, turn.reply), turn=turn.id)
        text, fields = turn.log_entry(outcome, heard if self._settings.log.transcripts else None)
        self.log(logging.INFO, "turn", "%s", text, **fields)

    def _say(self, text: str) -> None:
        self._turn.reply = text
        self.send(speaker.Say(text, last=True), turn=self._turn.id)

    def _answer(self, ticket: int | None, *, reply: str = "", error: str = "") -> None:
        if ticket is not None:
            self.send(gateway.Answer(ticket, reply, error), turn=NO_TURN)
