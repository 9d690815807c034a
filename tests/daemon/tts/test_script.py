"""When a reply may begin to play, on a quick computer and on a slow one."""

from hypothesis import given
from hypothesis import strategies as st

from harken.daemon.audio.card import Clip
from harken.daemon.tts.outlook import Outlook
from harken.daemon.tts.script import Script

RATE = 1000
QUICK, SLOW = Outlook(0.06, 0.4, 0.05), Outlook(0.3, 0.5, 0.3)
REPLY = "The tallest mountain in the world is Mount Everest."


def script_of(text, *, last):
    script = Script()
    script.write(text, last=last)
    while script.next_to_synthesize():
        pass
    return script


def plays_after(script, seconds, outlook, *, last=False):
    script.keep(Clip(0, int(seconds * RATE), RATE, 1, last), outlook)
    return len(script.take_playable())


def test_a_quick_computer_plays_the_first_sound_at_once():
    assert plays_after(script_of("The tallest m", last=False), 0.25, QUICK) == 1


def test_a_slow_one_waits_until_the_sound_in_hand_outlasts_the_making_of_the_next():
    script = script_of(REPLY, last=True)

    assert plays_after(script, 0.25, SLOW) == 0
    assert plays_after(script, 0.6, Outlook(SLOW.lag_s), last=True) == 2


def test_it_waits_longer_for_words_that_are_not_written_yet_and_not_once_they_are():
    script = script_of("The tallest m", last=False)
    assert plays_after(script, 0.8, Outlook(SLOW.lag_s), last=True) == 0

    script.write("ountain is Everest.", last=True)

    assert len(script.take_playable()) == 1


def test_a_later_sentence_waits_for_its_words_too():
    script = script_of("Yes. The tallest mountain in t", last=False)
    assert plays_after(script, 0.3, Outlook(SLOW.lag_s), last=True) == 1
    assert plays_after(script, 1.2, Outlook(SLOW.lag_s), last=True) == 0


def test_a_whole_sentence_need_not_wait_for_the_next():
    assert plays_after(script_of("Yes. It", last=False), 0.3, Outlook(SLOW.lag_s), last=True) == 1


@given(st.floats(0, 100), st.text("ab ,.", max_size=400), st.integers(1, 50), st.booleans())
def test_however_slow_the_voice_every_word_is_played(lag_s, text, step, in_two_pieces):
    script, played = Script(), []
    for start in range(0, len(text) + 1, step):
        script.write(text[start : start + step], last=start + step > len(text))
        played += script.take_playable()
        while script.next_to_synthesize():
            for last in [False] * in_two_pieces + [True]:
                script.keep(Clip(0, 1, RATE, 1, last), Outlook(lag_s, 0, lag_s * (not last)))
                played += script.take_playable()

    assert "".join(chunk.text for chunk, _ in played).split() == text.split()
