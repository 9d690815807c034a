"""The listener: follows voice activity, has the speech transcribed, and judges when it is over."""

from dataclasses import dataclass

from harken.daemon.actors import session
from harken.daemon.events import Heard, ToolsChanged
from harken.daemon.kit import Kit
from harken.daemon.runtime.actor import Actor
from harken.daemon.runtime.cell import Cell
from harken.daemon.runtime.messages import Health, JobFailed, Timeout
from harken.daemon.runtime.worker import Recipe
from harken.daemon.speech.activity import LEAD_IN, RATE, Lull, Voiced
from harken.daemon.speech.endpoint import is_speech, pause_needed
from harken.daemon.speech.recognizer import GAP_S, Known, hint_seconds
from harken.daemon.workers import ear, recognizer, remote_recognizer
from harken.fsm.listener import LISTENER

FEED_STEP = RATE // 8
LONGEST = 25 * RATE
REWATCH_S = 0.5


@dataclass(frozen=True)
class Listen:
    prompted: bool
    """The person has been invited to speak, and has a few seconds in which to begin."""
    wake_word_at: int | None = None


@dataclass(frozen=True)
class Disregard:
    """What is being heard is Harken's own voice."""


@dataclass(frozen=True)
class Rest:
    """Only the wake word matters now, if there is one."""


@dataclass(frozen=True)
class Hold:
    pass


@dataclass(frozen=True)
class Release:
    pass


@dataclass(frozen=True)
class Rewatch:
    pass


@dataclass(frozen=True)
class Complete:
    """These words are a command that leaves nothing to add."""

    text: str


@dataclass(frozen=True)
class Weighed:
    """The language model's odds that these words are whole."""

    text: str
    odds: float


@dataclass(frozen=True)
class Asked:
    """What the question that Harken has just asked wants, if there is one."""

    kind: str = ""
    choices: tuple[str, ...] = ()


@dataclass
class Utterance:
    """Positions on the microphone's tape."""

    start: int
    fed: int = 0
    transcribed: int = 0
    spoken_at: float = 0
    text: str = ""
    complete_text: str = ""
    weighed: Weighed | None = None


class Listener(Actor):
    table = LISTENER
    parts = ("speech", "ear")
    subscriptions = (ToolsChanged,)

    def __init__(self, cell: Cell, kit: Kit) -> None:
        super().__init__(cell)
        self._settings = settings = kit.settings.listen
        self._microphone = kit.microphone
        self._kit, self._context, self._language = kit, kit.context, kit.settings.language
        self._hint_s = hint_seconds(kit.models["speech"].engine)
        self._recognizer = self.start_pool(self._recipe())
        self._ear = self.start_pool(ear.recipe(kit.microphone, settings))
        self._utterance: Utterance | None = None
        self._prompted_at: float | None = None
        self._asked = Asked()
        self._word = ear.WordEnded(0)

    def timeout(self) -> float | None:
        return None if self.state == "waiting" and self._prompted_at is None else super().timeout()

    def listen(self, listen: Listen) -> None:
        self._prompted_at = self.clock.now() if listen.prompted else None
        if listen.wake_word_at is not None:
            watch = ear.Watch(listen.wake_word_at, after_word=True)
        elif self._utterance and not listen.prompted:
            watch = ear.Watch(self._utterance.start)  # The floor changed hands while someone was speaking.
        else:
            watch = ear.Watch(max(0, self._microphone.end - LEAD_IN * listen.prompted))
        self.rest(listen)
        self._ear.submit(watch)

    def rest(self, _: object) -> None:
        self._ear.cancel()
        self._recognizer.cancel()
        self._utterance = None

    # The wake word

    def has_wake_word(self, _: Rest) -> bool:
        return self._settings.mode == "wake"

    def doze(self, _: object) -> None:
        self._ear.submit(ear.Doze())

    def wake(self, spotted: ear.Spotted) -> None:
        self.send(session.Woken(spotted.position))

    def leave_word_out(self, ended: ear.WordEnded) -> None:
        self._word = ended

    def report_health(self, health: Health) -> None:
        self.publish(health)

    # Speech

    def announce(self, _: Voiced) -> None:
        self.send(session.Speech())

    def follow(self, voiced: Voiced) -> None:
        self._utterance = self._utterance or Utterance(max(self._word.position, voiced.since - LEAD_IN))
        if voiced.until - self._utterance.fed >= FEED_STEP:
            self._utterance.fed = voiced.until
            self._recognizer.submit(recognizer.Feed(self._utterance.start, voiced.until))

    def drop_transcript(self, _: Voiced) -> None:
        self._recognizer.cancel()

    def show(self, partial: recognizer.Partial) -> None:
        self.publish(Heard(partial.text, final=False))

    def has_speech(self, _: Release) -> bool:
        return self._utterance is not None

    def too_long(self, voiced: Voiced) -> bool:
        return voiced.until - self._current.start > LONGEST

    # Its transcript

    def expect(self, asked: Asked) -> None:
        self._asked = asked

    def is_hint(self, lull: Lull) -> bool:
        return lull.seconds >= self._hint_s

    def transcribe(self, lull: Lull) -> None:
        sure_at = 0 if lull.settled else lull.since + int(GAP_S * RATE)
        self._request_transcript(lull.until, self.envelope.time - lull.seconds, sure_at)

    def transcribe_all(self, _: Timeout) -> None:
        self._request_transcript(self._microphone.end, spoken_at=self.envelope.time)

    def is_current(self, transcript: recognizer.Transcript) -> bool:
        return transcript.end == self._current.transcribed

    def is_current_request(self, transcript: recognizer.Transcript) -> bool:
        return self.is_current(transcript) and is_speech(transcript.text)

    def guess(self, transcript: recognizer.Transcript) -> None:
        self._current.text = transcript.text
        if is_speech(transcript.text):
            self.send(session.Guess(transcript.text, self._current.spoken_at, transcript.sure))

    # Its end

    def note_complete(self, complete: Complete) -> None:
        self._current.complete_text = complete.text

    def note_odds(self, weighed: Weighed) -> None:
        self._current.weighed = weighed

    def ends_request(self, lull: Lull) -> bool:
        return self._is_long_enough(lull) and is_speech(self._current.text)

    def ends_noise(self, lull: Lull) -> bool:
        return self._is_long_enough(lull)

    def ends_noise_while_expected(self, lull: Lull) -> bool:
        if self._prompted_at is None or not self._is_long_enough(lull):
            return False
        return self.clock.now() - self._prompted_at < (self.table.states["waiting"] or 0)

    def commit(self, _: object) -> None:
        self.send(session.Commit())

    def forget(self, _: Lull) -> None:
        self._utterance = None

    def give_up(self, _: object) -> None:
        self.send(session.Nothing())

    # Failures

    def lost_transcript(self, failure: JobFailed) -> bool:
        return isinstance(failure.job, recognizer.Transcribe)

    def report_deaf(self, _: object) -> None:
        self.send(session.Deaf())

    def lost_ear(self, failure: JobFailed) -> bool:
        return isinstance(failure.job, ear.Watch | ear.Doze)

    def watch_later(self, _: JobFailed) -> None:
        self.send_later(REWATCH_S, Rewatch())

    def watch(self, _: Rewatch) -> None:
        self._ear.cancel()
        self._ear.submit(ear.Watch(max(0, self._microphone.end - int(REWATCH_S * RATE))))

    @property
    def _current(self) -> Utterance:
        assert self._utterance, "the table reaches here only after speech"
        return self._utterance

    def _request_transcript(self, end: int, spoken_at: float, sure_at: int = 0) -> None:
        self._recognizer.cancel()  # It may be reading the words so far.
        self._current.transcribed, self._current.spoken_at = end, spoken_at
        known = Known(self._context.known_words(), self._asked.kind, self._asked.choices)
        start = self._current.start
        wake_word = self._word.text if start == self._word.position else ""
        self._recognizer.submit(recognizer.Transcribe(start, end, known, sure_at, wake_word))

    def _is_long_enough(self, lull: Lull) -> bool:
        text, weighed = self._current.text, self._current.weighed
        odds = weighed.odds if weighed and weighed.text == text else None
        needed = pause_needed(
            text, complete=text == self._current.complete_text, odds=odds, language=self._language
        )
        return lull.settled and lull.seconds >= needed * self._settings.patience

    def learn_tools(self, _: ToolsChanged) -> None:
        self._recognizer.renew(self._recipe())

    def _recipe(self) -> Recipe:
        kit = self._kit
        own = recognizer.recipe(kit.settings, kit.models, kit.toolbox.specs, kit.microphone)
        return remote_recognizer.recipe(own, kit.settings, kit.microphone)
