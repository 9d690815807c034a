"""The session: grants the floor, and begins and ends each turn."""

import logging
from dataclasses import asdict

from harken.daemon import events
from harken.daemon.actors import gateway, listener, notifier, reactor, session, speaker
from harken.daemon.actors.dependencies import Dependencies
from harken.daemon.actors.device import Dismiss
from harken.daemon.actors.session.attention import Addressing
from harken.daemon.actors.session.backlog import MAX_WAITING, Backlog
from harken.daemon.actors.session.turn import Outcome, Sounding, Turn
from harken.daemon.audio import card
from harken.daemon.audio.foreground import Talker
from harken.daemon.language import barging
from harken.daemon.language.replies import say
from harken.daemon.runtime.actor import Actor
from harken.daemon.runtime.cell import Cell
from harken.daemon.runtime.messages import NO_TURN, Cancel, Timeout
from harken.daemon.tools.origin import Origin
from harken.fsm.session import SESSION

MAX_DUCKS = 3
"""After this many false alarms a reply carries on, and only the words themselves can interrupt it."""


class Session(Actor):
    table = SESSION
    subscriptions = (events.Attention, events.Muted)

    def __init__(self, cell: Cell, deps: Dependencies) -> None:
        super().__init__(cell)
        self._settings = deps.settings
        self._backlog = Backlog()
        self._attention = Addressing(deps.settings.listen, muted=deps.context.mute_marker.muted)
        self._turn = self._previous = Turn(NO_TURN, "", 0)
        self._reopenable: Turn | None = None

    def on_start(self) -> None:
        self.discard(None)
        self.rest(None)

    def timeout(self) -> float | None:
        if self.state == "follow_up":
            return self._settings.listen.follow_up_seconds
        # A request may take longer than "stop", and in open mode whatever is said is one.
        is_a_request = self.state == "ducked" and (self._attention.is_open or self._reopenable is not None)
        return self.table.states["hearing" if is_a_request else self.state]

    def on_stop(self) -> None:
        at_hand = getattr(self.envelope.message, "ticket", None)
        for ticket in (self._turn.ticket, at_hand, *self._backlog.tickets()):
            self._answer(ticket, error="Harken was stopped before it answered.")

    # Listening

    def invite(self, cause: object) -> None:
        self._attention.fire("Wake" if isinstance(cause, session.Woken) else "Invite")
        wake_word_at = cause.position if isinstance(cause, session.Woken) else None
        talker = Talker.ANYONE if isinstance(cause, session.Pressed) else Talker.LIKELY_SAME
        self.send(listener.Listen(prompted=True, wake_word_at=wake_word_at, talker=talker), turn=NO_TURN)
        self.look_ahead(None)

    def rest(self, _: object) -> None:
        self._attention.fire("Rest")
        self._backlog.take_up()
        self._attend(self._attention.needs_no_wake_word)
        self.look_ahead(None)

    def wants_chime(self, _: session.Woken) -> bool:
        return self._settings.listen.chime and not self._attention.ringing

    def chime(self, _: session.Woken) -> None:
        self.send(card.Chime(), to="transport", turn=NO_TURN)

    def may_follow_up(self, _: session.Finished) -> bool:
        was_spoken_to = bool(self._turn.request and self._turn.reply) and self._turn.ticket is None
        return was_spoken_to and self._attention.may_follow_up

    def linger(self, _: session.Finished) -> None:
        self._attention.fire("FollowUp")
        self._attend(True)
        self.look_ahead(None)

    def is_muted(self, _: object) -> bool:
        return self._attention.muted

    def note_mute(self, muted: events.Muted) -> None:
        self._attention.muted = muted.on

    def mute_changed(self, muted: events.Muted) -> bool:
        return muted.on != self._attention.muted

    def hold(self, _: session.Held) -> None:
        self.send(listener.Hold(), turn=NO_TURN)

    def release(self, _: session.Released) -> None:
        self.send(listener.Release(), turn=NO_TURN)

    def lapse(self, _: object) -> None:
        if self._previous.ticket is None:  # Whoever typed the request may still be typing the answer.
            self.send(reactor.Lapse(), turn=NO_TURN)

    def ringing_changed(self, attention: events.Attention) -> bool:
        return attention.ringing != self._attention.ringing

    def note_attention(self, attention: events.Attention) -> None:
        self._attention.ringing = attention.ringing

    # A spoken request

    def guess(self, guess: session.Guess) -> None:
        origin = Origin("person", self._attention.is_addressed, guess.confident)
        self._turn = turn = Turn(self.system.next_turn(), guess.text, guess.spoken_at, origin=origin)
        turn.mark("transcript", self.envelope.time)
        if guess.had_second_opinion:
            turn.mark("second_opinion", self.envelope.time)
        self.send(
            reactor.Respond(guess.text, origin, is_guess=True, ringing=self._attention.ringing), turn=turn.id
        )

    def discard(self, _: object) -> None:
        """Drops the turn or guess without a trace. The transport is told first, since it is what is heard."""
        cancel = Cancel(through=self.system.last_turn)
        for actor in ("transport", "speaker", "reactor", "inference", "router"):
            self.send(cancel, to=actor)
        self.cell.mailbox.cancel(cancel.through)
        self._turn = Turn(NO_TURN, "", 0)

    def commit(self, _: session.Commit) -> None:
        self._reopenable = self._turn
        self.send(reactor.GuessCommitted(), turn=self._turn.id)

    def finalise(self, _: session.Final) -> None:
        if turn := self._reopenable:
            self.send(reactor.RequestFinal(), turn=turn.id)
        self._reopenable = None

    def goes_on(self, speech: session.Speech) -> bool:
        return speech.continues and self._reopenable is not None

    def reopens(self, guess: session.Guess) -> bool:
        return bool(guess.committed_text and self._reopenable)

    def reopen(self, _: session.Guess) -> None:
        """Takes back all that the first part of the request has brought about."""
        turn, self._reopenable = self._reopenable, None
        assert turn, "the table reaches here only after a commit"
        self._end_turn("reopened" if self._turn is turn else "displaced")
        self._backlog.withdraw_spoken()
        self._attention.fire("Invite" if turn.origin and turn.origin.addressed else "Rest")
        self.send(reactor.Reopened(turn.id), turn=NO_TURN)

    def apologise(self, _: session.Deaf) -> None:
        self._fail(say("turn.unheard"))

    def was_asked_too_much(self, nothing: session.Nothing) -> bool:
        """Speech that nobody invited is more likely a television's."""
        return nothing.too_long and self._attention.state != "overhearing"

    def ask_for_less(self, _: session.Nothing) -> None:
        self._fail(say("request.too_long"))

    # Speech over a reply

    def listen_for_barge_in(self, _: object) -> None:
        self._attend(self._attention.is_interruptible)

    def may_duck(self, _: session.Speech) -> bool:
        """Before a reply has begun, chatter that is probably not for Harken must not delay it."""
        may_interrupt = self.state == "speaking" and self._attention.is_interruptible
        return (may_interrupt or self._attention.is_open) and self._turn.ducks < MAX_DUCKS

    def duck(self, _: session.Speech) -> None:
        self.send(card.PausePlayback(), to="transport", turn=self._turn.id)
        self._turn.duck(self.clock.now())

    def resume(self, _: object) -> None:
        self.send(card.ResumePlayback(), to="transport", turn=self._turn.id)
        self._turn.resume(self.clock.now(), card.REWIND_S)
        self.look_ahead(None)

    def says_stop(self, words: session.Typed | session.Guess) -> bool:
        return barging.says_stop(words.text)

    def is_own_voice(self, guess: session.Guess) -> bool:
        new_words = guess.text.split()[len(guess.committed_text.split()) :]
        return bool(new_words) and barging.is_echo(
            " ".join(new_words), self._turn.words_around(self.clock.now())
        )

    def is_for_harken(self, _: session.Guess) -> bool:
        return self._attention.needs_no_wake_word

    def yield_floor(self, _: object) -> None:
        """Only a press or "stop" dismisses a notice. After any other interruption it is said again."""
        self._end_turn("displaced" if self._turn.notice and not self._turn.asks else "interrupted")
        self._attention.fire("Rest")

    def dismiss(self, _: object) -> None:
        self.publish(Dismiss(), turn=NO_TURN)

    # A request that waits its turn

    def backlog_is_full(self, _: session.Typed) -> bool:
        return self._backlog.is_full

    def refuse(self, typed: session.Typed) -> None:
        self._answer(typed.ticket, error=f"{MAX_WAITING} requests are waiting already. Ask again later.")

    def queue(self, typed: session.Typed) -> None:
        self._backlog.requests.append(typed)
        self.send(reactor.FloorWanted(), turn=NO_TURN)

    def postpone(self, commit: session.Commit) -> None:
        assert self._turn.origin, "only a request is ever a guess"
        self._reopenable = self._turn
        self._backlog.requests.appendleft(session.Typed(self._turn.request, None, self._turn.origin))
        self.discard(commit)

    def look_ahead(self, _: object) -> None:
        self.send(session.Next(), turn=NO_TURN)

    def request_waits(self, _: session.Next) -> bool:
        """Whoever has just said the wake word is already speaking."""
        is_taken = self.state == "listening" and self._attention.state == "woken"
        return bool(self._backlog.requests) and not is_taken

    def take_queued(self, _: session.Next) -> None:
        typed = self._backlog.requests.popleft()
        self._turn = turn = Turn(self.system.next_turn(), typed.text, self.clock.now(), typed.ticket)
        self.send(
            reactor.Respond(typed.text, typed.origin, is_guess=False, ringing=self._attention.ringing),
            turn=turn.id,
        )

    # A notice

    def note_waiting(self, waiting: session.Waiting) -> None:
        self._backlog.notice = waiting.priority

    def notice_waits(self, _: session.Next) -> bool:
        return self._backlog.notice is not None

    def is_urgent(self, _: object) -> bool:
        return self._backlog.notice == "high" and self._turn.notice != "high"

    def must_give_way(self, commit: session.Commit) -> bool:
        return self.is_urgent(commit) and not barging.says_stop(self._turn.request)

    def may_be_cut(self, message: session.Next) -> bool:
        return self.is_urgent(message) and self._turn.has_sounded

    def grant_notifier(self, _: object) -> None:
        self._backlog.notice = None
        self._turn = Turn(self.system.next_turn(), "", self.clock.now(), notice="normal")
        self.send(notifier.Floor(), turn=self._turn.id)

    def announce(self, announce: session.Announce) -> None:
        notice = announce.notice
        self._backlog.notice, self._turn.notice = None, notice.priority
        if notice.asker or notice.peer:
            self._backlog.set_aside()
        if notice.through_model or notice.asker or notice.peer:
            self.send(reactor.Narrate(notice))
        else:
            self._say(notice.text)

    # The reply

    def take_floor(self, _: object) -> None:
        turn = self._turn
        turn.commitment.fire("Commit")
        turn.mark("commit", self.clock.now())
        self.send(speaker.FloorGranted(), turn=turn.id)
        self.listen_for_barge_in(None)
        if turn.request:
            self.publish(events.Heard(turn.request, final=True, typed=turn.ticket is not None), turn=turn.id)
        if turn.reply:
            self.publish(events.Said(turn.reply), turn=turn.id)

    def note_decision(self, understood: session.Understood) -> None:
        self._turn.mark("understood", self.envelope.time)
        self._turn.decision = asdict(understood)

    def mark(self, reached: session.Reached) -> None:
        self._turn.mark(reached.stage, self.envelope.time)

    def note_reply(self, replied: session.Replied) -> None:
        turn = self._turn
        turn.reply, turn.failed, turn.asks = replied.text, replied.failed, replied.asks
        turn.is_answered = True
        turn.mark("reply", self.envelope.time)
        self._answer(turn.ticket, reply=turn.reply)
        if turn.commitment.is_certain and turn.reply:
            self.publish(events.Said(turn.reply))

    def note_sounding(self, chunk: Sounding) -> None:
        self._turn.sound(chunk, self.envelope.time)

    # The end of a turn

    def asked_a_question(self, _: session.Finished) -> bool:
        return self._turn.asks and not self._attention.muted

    def finish(self, finished: session.Finished) -> None:
        self._end_turn("failed" if self._turn.failed else "answered" if finished.whole else "unspoken")

    def interrupt(self, _: object) -> None:
        self._end_turn("interrupted")
        self.dismiss(None)

    def displace(self, _: object) -> None:
        self._end_turn("displaced")

    def time_out(self, _: Timeout) -> None:
        self._end_turn("timeout")

    def _attend(self, to_speech: bool) -> None:
        talker = Talker.LIKELY_SAME if self._attention.needs_no_wake_word else Talker.SAME
        after_pause = self._reopenable is not None
        listen = listener.Listen(prompted=False, talker=talker, after_pause=after_pause)
        self.send(listen if to_speech else listener.Rest(after_pause), turn=NO_TURN)

    def _end_turn(self, outcome: Outcome) -> None:
        turn, now = self._turn, self.clock.now()
        self.discard(None)
        if turn.notice:
            # Nobody can dismiss what has not begun to sound.
            unheard = outcome == "interrupted" and not turn.has_sounded
            self.send(notifier.Delivery("displaced" if unheard else outcome), turn=NO_TURN)
        if not turn.commitment.is_certain:
            return
        self._previous = turn
        # Whoever typed the request has read the reply, even if it was never heard.
        whole = outcome == "answered" or (turn.ticket is not None and turn.is_answered)
        heard = turn.reply if whole else turn.heard_by(now)
        self.send(reactor.Concluded(turn.id, heard, whole, outcome == "displaced"), turn=NO_TURN)
        if outcome == "answered" and turn.request and turn.reply and not turn.asks:
            self.send(notifier.Conversed(turn.reply), turn=NO_TURN)
        if not turn.is_answered:
            self._answer(turn.ticket, error=f"The turn ended before the reply did: {outcome}.")
        self.publish(events.TurnEnded(outcome, turn.timings_ms, turn.reply), turn=turn.id)
        text, fields = turn.log_entry(outcome, heard if self._settings.log.transcripts else None)
        self.log(logging.INFO, "turn", "%s", text, **fields)

    def _fail(self, apology: str) -> None:
        self._turn = Turn(self.system.next_turn(), "", self.clock.now(), failed=True)
        self._say(apology)

    def _say(self, text: str) -> None:
        self._turn.reply = text
        self.send(speaker.Speak(text, last=True), turn=self._turn.id)

    def _answer(self, ticket: int | None, *, reply: str = "", error: str = "") -> None:
        if ticket is not None:
            self.send(gateway.Answer(ticket, reply, error), turn=NO_TURN)
