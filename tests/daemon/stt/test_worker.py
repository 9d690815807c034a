"""The recognizer's worker on a real microphone, asked at the first frame of a lull."""

import numpy as np
import pytest

from harken.config.schema import Settings
from harken.daemon.audio.activity import FRAME, RATE
from harken.daemon.models import lineup
from harken.daemon.registry.toolbox import load_tools
from harken.daemon.runtime.cores import Cores
from harken.daemon.stt import worker as stt
from harken.daemon.stt.loader import SecondOpinion
from harken.daemon.stt.utterance import NOTHING_KNOWN
from harken.daemon.stt.worker import Feed, RecognizerWorker, Transcribe
from harken.hardware.ring_buffer import SharedRingBuffer
from tests.rig.person import speech

CLEAR, MUMBLED = "What is the capital of France?", "Zorb a flim quat."


class Desk:
    """The worker's port, and a card that adds a frame to the microphone each time that the worker naps."""

    def __init__(self):
        settings = Settings()
        self.microphone, self.cancel_at, self.sent, self.second_got = SharedRingBuffer(30 * RATE), 1e9, [], []
        self.send = self.sent.append
        self.engine = RecognizerWorker(
            settings, lineup.locate(settings), load_tools(settings).specs, self.microphone, Cores(), self
        )

    def is_wanted(self):
        return False

    def cancelled(self):
        return self.microphone.end >= self.cancel_at

    def transcribe(self, words, *, goes_on=False):
        start = self.microphone.end
        self.microphone.append(speech(0.2, words, rate=RATE).tobytes())
        job = Transcribe(start, self.microphone.end, NOTHING_KNOWN, sure_at=self.microphone.end + 2 * FRAME)
        self.cancel_at = job.end + FRAME if goes_on else 1e9
        self.engine.work(job)
        return job


@pytest.fixture
def desk(monkeypatch):
    monkeypatch.setattr(stt, "SLOW_S", 1e9)
    desk = Desk()
    monkeypatch.setattr(stt, "sleep", lambda _: desk.microphone.append(bytes(2 * FRAME)))
    monkeypatch.setattr(SecondOpinion, "__call__", lambda _, pcm, *__: desk.second_got.append(len(pcm) // 2))
    return desk


def test_clear_words_are_given_without_waiting_for_the_silence_to_last(desk):
    job = desk.transcribe(CLEAR)

    assert desk.sent == [stt.Transcribed(CLEAR, job.end)]
    assert desk.microphone.end == job.end


def test_the_words_so_far_are_given_now_and_then_while_the_person_speaks(desk):
    desk.microphone.append(speech(0.2, CLEAR, rate=RATE).tobytes())

    for end in range(0, desk.microphone.end, RATE // 8):
        desk.engine.work(Feed(0, end))

    assert 2 <= len(desk.sent) <= 3 * desk.microphone.end / RATE
    assert desk.sent[-1].text.startswith("What is the capital")
    assert desk.second_got == []


def test_a_second_opinion_waits_for_the_silence_and_is_not_spent_on_a_gap_in_a_word(desk):
    desk.transcribe(MUMBLED, goes_on=True)
    assert desk.sent == desk.second_got == []

    job = desk.transcribe(MUMBLED)

    assert desk.second_got == [job.sure_at - job.start]
    assert [each.end for each in desk.sent] == [job.end]


@pytest.mark.parametrize(("noise", "is_loaded"), [(0, False), (600, True)])
def test_the_second_opinion_is_loaded_during_speech_only_in_noise(desk, monkeypatch, noise, is_loaded):
    expected = []
    monkeypatch.setattr(SecondOpinion, "expect", lambda _: expected.append(1))
    sound = speech(0.2, CLEAR, rate=RATE)
    desk.microphone.append(
        (sound + np.random.default_rng(0).normal(0, noise, len(sound))).astype("<i2").tobytes()
    )

    desk.engine.work(Feed(0, RATE))

    assert bool(expected) == is_loaded
