"""The listener: follows voice activity, has the speech transcribed, and judges when it is over."""

from dataclasses import replace

from harken.daemon.actors import session
from harken.daemon.actors.dependencies import Dependencies
from harken.daemon.actors.listener import Asked, Complete, EndOfTurnScore, Listen, Release, Rest, Rewatch
from harken.daemon.actors.listener.utterance import Utterance
from harken.daemon.audio import wake_vad
from harken.daemon.audio.activity import FRAME, LEAD_IN, ONSET_FRAMES, RATE, Silence, SpeechDetected
from harken.daemon.audio.card import EchoLearnt
from harken.daemon.events import Heard, ToolsChanged
from harken.daemon.language import barging, endpoint
from harken.daemon.runtime.actor import Actor
from harken.daemon.runtime.cell import Cell
from harken.daemon.runtime.messages import NO_TURN, Health, JobFailed, Timeout
from harken.daemon.runtime.worker import WorkerSpec
from harken.daemon.stt import remote_worker
from harken.daemon.stt import worker as stt
from harken.daemon.stt.recognizer import GAP_S, hint_seconds
from harken.daemon.stt.utterance import OVER_MEDIA, Known
from harken.fsm.listener import LISTENER

FEED_STEP = RATE // 8
LONGEST = 25 * RATE
REWATCH_S = 0.5
LONGEST_PAUSE_S = 1.1
"""Words that begin within this long of a request's end belong to it."""


class Listener(Actor):
    table = LISTENER
    parts = ("speech", "ear")
    subscriptions = (ToolsChanged, EchoLearnt)

    def __init__(self, cell: Cell, deps: Dependencies) -> None:
        super().__init__(cell)
        self._settings = settings = deps.settings.listen
        self._microphone = deps.microphone
        self._deps, self._context, self._language = deps, deps.context, deps.settings.language
        self._hint_s = hint_seconds(deps.models["speech"].engine)
        self._recognizer = self.start_pool(self._worker_spec())
        self._ear = self.start_pool(wake_vad.worker_spec(deps.microphone, deps.wake, settings))
        self._longest_pause_s = LONGEST_PAUSE_S * settings.patience
        self._utterance: Utterance | None = None
        self._expected_until = 0.0
        self._put_off: Listen | Rest | None = None
        self._hears_over_harken = False
        self._asked = Asked()
        self._word = wake_vad.WordEnded(0)

    def is_prompted(self, listen: Listen) -> bool:
        return listen.prompted

    def listen(self, listen: Listen) -> None:
        self._expected_until = self.clock.now() + (self.table.states["expecting"] or 0) * listen.prompted
        if listen.wake_word_at is not None:
            watch = wake_vad.Watch(listen.wake_word_at, after_word=True)
        elif self._utterance and not (listen.prompted or self._is_reopenable):
            # The floor changed hands while someone was speaking.
            watch = wake_vad.Watch(self._utterance.start)
        else:
            watch = wake_vad.Watch(max(0, self._microphone.end - LEAD_IN * listen.prompted))
        self.rest(listen)
        self._ear.submit(replace(watch, talker=listen.talker))

    def rest(self, _: object) -> None:
        self._ear.cancel()
        self._recognizer.cancel()
        if self._is_reopenable:
            self.send(session.Final())
        self._utterance = self._put_off = None

    # The wake word

    def has_wake_word(self, _: Rest) -> bool:
        return self._settings.mode == "wake"

    def doze(self, _: object) -> None:
        self._ear.submit(wake_vad.AwaitWakeWord())

    def wake(self, spotted: wake_vad.Spotted) -> None:
        self.send(session.Woken(spotted.position))

    def leave_word_out(self, ended: wake_vad.WordEnded) -> None:
        self._word = ended

    def report_health(self, health: Health) -> None:
        self.publish(health)

    # Speech

    def announce(self, _: SpeechDetected) -> None:
        self.send(session.Speech(continues=self._is_reopenable))

    def follow(self, speech: SpeechDetected) -> None:
        start = max(self._word.position, speech.since - LEAD_IN)
        self._utterance = utterance = self._utterance or Utterance(start, speech.until)
        utterance.extend(speech)
        if speech.until - utterance.fed >= FEED_STEP:
            utterance.fed = speech.until
            self._recognizer.submit(stt.Feed(utterance.start, speech.until, utterance.pauses))

    def drop_transcript(self, _: SpeechDetected) -> None:
        self._recognizer.cancel()

    def show(self, partial: stt.Partial) -> None:
        self.publish(Heard(partial.text, final=False))

    def has_speech(self, _: Release) -> bool:
        return self._utterance is not None

    def too_long(self, speech: SpeechDetected) -> bool:
        return speech.until - self._current.start > LONGEST

    # Its transcript

    def expect(self, asked: Asked) -> None:
        self._asked = asked

    def is_hint(self, silence: Silence) -> bool:
        return silence.seconds >= self._hint_s

    def transcribe(self, silence: Silence) -> None:
        sure_at = 0 if silence.settled else silence.since + int(GAP_S * RATE)
        self._request_transcript(silence.until, self.envelope.time - silence.seconds, sure_at)

    def transcribe_all(self, _: Timeout) -> None:
        self._request_transcript(self._microphone.end, spoken_at=self.envelope.time)

    def is_current(self, transcript: stt.Transcribed) -> bool:
        return transcript.end == self._current.transcribed

    def is_current_request(self, transcript: stt.Transcribed) -> bool:
        return self.is_current(transcript) and endpoint.is_speech(transcript.text)

    def guess(self, transcript: stt.Transcribed) -> None:
        utterance = self._current
        if not utterance.is_unchanged(transcript.text):
            utterance.text = transcript.text
        if endpoint.is_speech(utterance.text):
            guess = session.Guess(
                utterance.text, utterance.spoken_at, transcript.sure, utterance.committed_text
            )
            self.send(replace(guess, had_second_opinion=transcript.had_second_opinion))

    # Its end

    def note_complete(self, complete: Complete) -> None:
        self._current.complete_text = complete.text

    def note_odds(self, score: EndOfTurnScore) -> None:
        self._current.score = score

    def note_echo(self, echo: EchoLearnt) -> None:
        self._hears_over_harken = echo.learnt

    def ends_request(self, silence: Silence) -> bool:
        return self._is_long_enough(silence) and endpoint.is_speech(self._current.text)

    def ends_noise(self, silence: Silence) -> bool:
        return self._is_long_enough(silence)

    def ends_noise_while_expected(self, silence: Silence) -> bool:
        return self.clock.now() < self._expected_until and self._is_long_enough(silence)

    def commit(self, _: object) -> None:
        utterance = self._current
        utterance.committed_text, utterance.text = utterance.text, ""
        self._expected_until = 0
        self.send(session.Commit())

    def forget(self, _: Silence) -> None:
        self._utterance = None

    def give_up(self, _: object) -> None:
        self.send(session.Nothing())

    def cut_short(self, _: SpeechDetected) -> None:
        self.send(session.Nothing(too_long=True))

    # A pause after which it may go on

    def is_speech_again(self, speech: SpeechDetected) -> bool:
        return speech.until - speech.since >= ONSET_FRAMES * FRAME

    def is_over(self, silence: Silence) -> bool:
        return (silence.until - self._current.voiced_until) / RATE >= self._longest_pause_s

    def must_wait(self, order: Listen | Rest) -> bool:
        return order.after_pause and self._is_reopenable

    def put_off(self, order: Listen | Rest) -> None:
        self._put_off = order

    def take_up(self, _: object) -> None:
        if self._put_off:
            self.send(self._put_off, turn=NO_TURN)

    # Failures

    def lost_transcript(self, failure: JobFailed) -> bool:
        return isinstance(failure.job, stt.Transcribe)

    def report_deaf(self, _: object) -> None:
        self.send(session.Deaf())

    def lost_ear(self, failure: JobFailed) -> bool:
        return isinstance(failure.job, wake_vad.Watch | wake_vad.AwaitWakeWord)

    def watch_later(self, _: JobFailed) -> None:
        self.send_later(REWATCH_S, Rewatch())

    def watch(self, _: Rewatch) -> None:
        self._ear.cancel()
        self._ear.submit(wake_vad.Watch(max(0, self._microphone.end - int(REWATCH_S * RATE))))

    @property
    def _is_reopenable(self) -> bool:
        return bool(self._utterance and self._utterance.committed_text)

    @property
    def _current(self) -> Utterance:
        assert self._utterance, "the table reaches here only after speech"
        return self._utterance

    def _request_transcript(self, end: int, spoken_at: float, sure_at: int = 0) -> None:
        self._recognizer.cancel()  # It may be reading the words so far.
        self._current.transcribed, self._current.spoken_at = end, spoken_at
        invited = self._asked.kind or OVER_MEDIA * (self._context.player.status.state == "playing")
        known = Known(self._context.known_words(), invited, self._asked.choices)
        start = self._current.start
        wake_word = self._word.text if start == self._word.position else ""
        self._recognizer.submit(stt.Transcribe(start, end, known, sure_at, wake_word, self._current.pauses))

    def _is_long_enough(self, silence: Silence) -> bool:
        utterance, text = self._current, self._current.text
        needed = self._settings.patience * endpoint.pause_needed(
            text, complete=text == utterance.complete_text, odds=utterance.odds, language=self._language
        )
        # If Harken could not hear the rest of a command over its own reply, it must not begin one yet.
        if not self._hears_over_harken and _may_be_a_command(text):
            needed = max(needed, self._longest_pause_s)
        return silence.settled and silence.seconds >= needed

    def learn_tools(self, _: ToolsChanged) -> None:
        self._recognizer.renew(self._worker_spec())

    def _worker_spec(self) -> WorkerSpec:
        deps = self._deps
        own = stt.worker_spec(deps.settings, deps.models, deps.toolbox.specs, deps.microphone, deps.cores)
        return remote_worker.worker_spec(own, deps.settings, deps.microphone)


def _may_be_a_command(text: str) -> bool:
    return endpoint.is_speech(text) and not (endpoint.opens_with_asking_word(text) or barging.says_stop(text))
