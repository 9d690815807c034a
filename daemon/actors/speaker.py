"""The speaker: has text synthesised as it streams in, and played once the floor is granted."""

from dataclasses import dataclass
from itertools import count

from harken.daemon.actors import session, transport
from harken.daemon.actors.dependencies import Dependencies
from harken.daemon.actors.session.turn import Sounding
from harken.daemon.audio import card
from harken.daemon.language.phrasebook import openings
from harken.daemon.models.store import Model
from harken.daemon.runtime.actor import Actor
from harken.daemon.runtime.cell import Cell
from harken.daemon.runtime.messages import NO_TURN, JobFailed
from harken.daemon.tts import worker as tts
from harken.daemon.tts.chunker import Chunk
from harken.daemon.tts.script import Script
from harken.fsm.speaker import SPEAKER


@dataclass(frozen=True)
class Speak:
    text: str
    last: bool = False
    flush: bool = False
    """More will come, but not soon, so these words do not wait for it."""


@dataclass(frozen=True)
class Expect:
    """The reply is likely to begin with these words, once a tool has run."""

    opening: str

    @property
    def chunk(self) -> Chunk:
        return Chunk(f"{self.opening} ", goes_on=True)


@dataclass(frozen=True)
class FloorGranted:
    """The floor is Harken's."""


@dataclass(frozen=True)
class Unplayable:
    """The sound card is gone, and with it whatever it had been given."""


@dataclass(frozen=True)
class Drained:
    pass


class Speaker(Actor):
    table = SPEAKER
    parts = ("voice",)

    def __init__(self, cell: Cell, deps: Dependencies) -> None:
        super().__init__(cell)
        models = deps.settings.models
        worker_spec = tts.worker_spec(
            deps.models["voice"], models.threads, deps.voice, deps.cores, deps.settings.links
        )
        self._voice = self.start_pool(worker_spec, models.voice_workers)
        self._voices = deps.voices
        self._device = deps.device
        self._script = Script()
        self._slots = count()

    def on_start(self) -> None:
        for opening in dict.fromkeys(openings().values()):
            self._voice.submit(tts.Presynthesize(Expect(opening).chunk), turn=NO_TURN)

    def presynthesize(self, expect: Expect) -> None:
        self._script = Script(expect.chunk)
        self._voice.submit(tts.Presynthesize(expect.chunk, self._model))

    def write(self, say: Speak) -> None:
        self._script.write(say.text, last=say.last, flush=say.flush)
        self._synthesize()

    def keep_clip(self, sound: tts.Synthesized) -> None:
        script = self._script
        if script.synthesizing:  # Else the script was cut short while this was in the mailbox.
            clip = card.Clip(sound.start, sound.end, sound.rate, self.envelope.turn, sound.last)
            script.keep(clip, sound.outlook)
            self.send(session.Reached("first_audio"))

    def play(self, _: object) -> None:
        script = self._script
        for chunk, clip in script.take_playable():
            if clip.seconds:  # An emoji or a link makes no sound.
                script.playing.append(chunk)
                self.send(transport.Play(clip))
        self._synthesize()
        if script.drained:
            self.send(Drained())

    def note_passage(self, passed: card.PlaybackMark) -> None:
        script = self._script
        if script.playing and passed.ended:
            script.played += script.playing.popleft().text
        elif script.playing:
            self.send(Sounding(script.played, script.playing[0].text, passed.clip.seconds), to="session")

    def cut_short(self, _: object) -> None:
        self._voice.cancel()
        self._script.cut_short()

    def forget_playing(self, _: Unplayable) -> None:
        self._script.playing.clear()

    def finish(self, _: Drained) -> None:
        self.send(session.Finished(self._script.whole))

    def reset(self, _: object) -> None:
        self._voice.cancel()
        self._script = Script()

    def prepare(self, job: tts.Prepare) -> None:
        self._voice.submit(job)

    def confirm_voice(self, prepared: tts.Prepared) -> None:
        self.send(prepared, to="agents")

    def lost_voice(self, failure: JobFailed) -> bool:
        return isinstance(failure.job, tts.Prepare)

    def deny_voice(self, _: JobFailed) -> None:
        self.confirm_voice(tts.Prepared(loaded=False))

    @property
    def _model(self) -> Model | None:
        return self._voices.get(self._device.agent.voice)

    def _synthesize(self) -> None:
        while chunk := self._script.next_to_synthesize():
            self._voice.submit(tts.Synthesize(chunk, next(self._slots), self._model))
