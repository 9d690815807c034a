"""The real voice."""

import numpy as np
import pytest

from harken.daemon.language.en.hearing.transcripts import words_of
from harken.daemon.models import store
from harken.daemon.tts.chunker import Chunk, Chunker
from harken.daemon.tts.engines import vits
from harken.daemon.tts.engines.piper import Piper
from harken.daemon.tts.voice import whole_sound
from harken.hardware.card import Format
from harken.hardware.pcm import Upmix, upmix
from tests.rig.person import words_in
from tests.rig.room import RATE

LONG = "The longest river in Europe rises in the hills north of Moscow, and flows south into the Caspian Sea."


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """Or where a chunk is cut would depend on how busy the computer is."""
    monkeypatch.setattr("harken.daemon.tts.engines.piper.MARGIN", 0)


@pytest.fixture(scope="module")
def model():
    return store.fetch(store.locate("voice", "en_US-ljspeech-medium")).path


@pytest.fixture(scope="module")
def voice(model):
    return Piper(model, threads=2, steady=True)


@pytest.fixture(scope="module")
def uncut(model):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vits, "split", lambda _: None)
        return Piper(model, threads=2, steady=True)


def largest_difference(first, second):
    return np.abs(np.frombuffer(first, np.int16).astype(int) - np.frombuffer(second, np.int16)).max(initial=0)


@pytest.mark.parametrize("text", ["The capital of,", "Oh.", "Yes. It is raining.", LONG, "🦉"])
def test_speech_made_in_pieces_is_the_sound_made_at_once(voice, monkeypatch, text):
    pieces = list(voice.say(Chunk(text)))
    monkeypatch.setattr(vits, "MOST_FRAMES", 10**6)
    monkeypatch.setattr(voice, "_head_length", lambda _: 0)

    assert [piece.last for piece in pieces] in ([True], [False, True])
    assert largest_difference(b"".join(piece.pcm for piece in pieces), whole_sound(voice, Chunk(text))) <= 2


def test_a_slow_computer_gives_the_same_sound_after_a_pause_but_its_start_first(voice, monkeypatch):
    chunk = Chunk(LONG, pause_before=0.1)
    monkeypatch.setattr(voice, "_effort", 0)
    [whole] = voice.say(chunk)
    monkeypatch.setattr(voice, "_effort", 2 * voice._least_effort)

    head, rest = voice.say(chunk)

    assert largest_difference(head.pcm + rest.pcm, whole.pcm) <= 2
    assert head.rest_s == pytest.approx(len(rest.pcm) / 2 / voice.rate, abs=0.3)


def test_the_parts_sound_as_the_uncut_voice_does(voice, uncut):
    ours, theirs = (
        np.abs(
            np.fft.rfft(np.frombuffer(whole_sound(each, Chunk(LONG)), np.int16, 512 * 250).reshape(-1, 512))
        )
        for each in (voice, uncut)
    )

    # Some of the weights are rounded. Two readings by one voice differ far more.
    assert 20 * np.log10(np.linalg.norm(ours - theirs) / np.linalg.norm(theirs)) < -24


def test_the_start_of_a_sentence_comes_ahead_of_the_rest(voice, uncut):
    head, rest = voice.say(Chunk(LONG))

    assert 0 < len(head.pcm) < len(rest.pcm)
    assert len(list(uncut.say(Chunk(LONG)))) == 1


def said_in_chunks(voice, text):
    chunker = Chunker()
    chunks = [chunk for word in text.split() for chunk in chunker.feed(f"{word} ")]
    assert chunks[0].goes_on
    return b"".join(piece.pcm for chunk in chunks + chunker.feed("", last=True) for piece in voice.say(chunk))


@pytest.mark.parametrize(
    "text", ["France is a country in western Europe.", "The capital of Spain is Madrid."]
)
def test_chunks_add_up_to_one_sentence_where_commas_would_draw_it_out(voice, uncut, text):
    whole, chunked, with_commas = (
        whole_sound(voice, Chunk(text)),
        said_in_chunks(voice, text),
        said_in_chunks(uncut, text),
    )

    assert abs(len(chunked) - len(whole)) < len(with_commas) - len(whole)
    heard = words_in(np.frombuffer(upmix(chunked, voice.rate, Format(RATE, 1)), np.int16))
    assert words_of(heard)[1:] == words_of(text)[1:]  # The voice's opening "the" is often taken for "a".


def test_the_card_joins_the_pieces_with_no_click(voice):
    head, rest = voice.say(Chunk("Istanbul is in", goes_on=True))
    card = Format(48_000, 1)
    stream = Upmix(voice.rate, card)

    joined = stream(head.pcm, last=False) + stream(rest.pcm)

    assert largest_difference(joined, upmix(head.pcm + rest.pcm, voice.rate, card)) <= 4  # Dither.
