"""The real voice."""

import os

import numpy as np
import pytest

from harken.daemon.models import halves, store
from harken.daemon.speech import vits
from harken.daemon.speech.piper import Voice
from harken.hardware.card import Format
from harken.hardware.pcm import Upmix, upmix

LONG = "The longest river in Europe rises in the hills north of Moscow, and flows south into the Caspian Sea."


@pytest.fixture(scope="module")
def model():
    return store.fetch(store.locate("voice", "en_US-ljspeech-medium")).path


@pytest.fixture(scope="module")
def voice(model):
    return Voice(model, threads=2, steady=True)


@pytest.fixture(scope="module")
def uncut(model):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vits, "halves_of", lambda _: None)
        return Voice(model, threads=2, steady=True)


def largest_difference(first, second):
    return np.abs(np.frombuffer(first, np.int16).astype(int) - np.frombuffer(second, np.int16)).max(initial=0)


@pytest.mark.parametrize("text", ["The capital of,", "Oh.", "Yes. It is raining.", LONG, "🦉"])
def test_speech_made_in_pieces_is_the_sound_of_the_uncut_voice(voice, uncut, text):
    pieces = list(voice.speak_soon(text))

    assert [piece.last for piece in pieces] in ([True], [False, True])
    assert largest_difference(b"".join(piece.pcm for piece in pieces), uncut.speak(text)) <= 2


def test_the_start_of_a_sentence_comes_ahead_of_the_rest(voice, uncut):
    head, rest = voice.speak_soon(LONG)

    assert 0 < len(head.pcm) < len(rest.pcm)
    assert len(list(uncut.speak_soon(LONG))) == 1


def test_the_card_joins_the_pieces_with_no_click(voice):
    head, rest = voice.speak_soon("Istanbul is in,")
    card = Format(48_000, 1)
    stream = Upmix(voice.rate, card)

    joined = stream(head.pcm, last=False) + stream(rest.pcm)

    assert largest_difference(joined, upmix(head.pcm + rest.pcm, voice.rate, card)) <= 4  # Dither.


def test_damaged_halves_are_made_again(model, tmp_path, monkeypatch):
    monkeypatch.setenv("CACHE_DIRECTORY", str(tmp_path))
    weights = halves.halves_of(model).back.with_suffix(".weights")
    sound = weights.read_bytes()
    weights.write_bytes(os.urandom(len(sound)))

    assert halves.halves_of(model)
    assert weights.read_bytes() == sound


def test_a_voice_stays_whole_if_it_cannot_be_cut_or_the_halves_cannot_be_kept(model, tmp_path, monkeypatch):
    monkeypatch.setenv("CACHE_DIRECTORY", str(tmp_path))
    (tmp_path / "odd.onnx").write_bytes(b"")
    assert halves.halves_of(tmp_path / "odd.onnx") is None

    monkeypatch.setenv("CACHE_DIRECTORY", str(tmp_path / "odd.onnx"))
    assert halves.halves_of(model) is None
