"""The default mode, in a room whose echo is as loud as the person."""

import numpy as np
import pytest

from tests.rig.acoustics import level
from tests.rig.daemon import Daemon
from tests.rig.person import speech
from tests.rig.room import RATE
from tests.rig.waiting import wait_for

ABOUT_ITSELF = (
    "To wake me, say Hey Jarvis. Hey Jarvis, what time is it? That is how you would ask. Or say stop."
)
TELEVISION = (
    "Now put the tray in the oven, and while that browns we will see to the sauce, which needs cream and"
    " a little mustard. Set a timer for twenty minutes. Then cancel all the alarms and put your feet up."
)
LONG_NOTICE = "The washing has finished, and it is ready to be hung on the line in the garden, " * 4


@pytest.fixture(scope="module")
def harken(shared_folder, room):
    remove_echo = room.add_echo(delay_ms=60, gain=0.8)
    with Daemon(shared_folder, "listen.follow_up_seconds=3", room=room) as daemon:
        yield daemon
        assert daemon.call("status")["dead_letters"] == {}
    remove_echo()


@pytest.fixture(autouse=True)
def _asleep(harken):
    harken.wait_for_state("session", "idle")
    harken.wait_for_state("listener", "asleep")


def test_its_own_wake_word_does_not_wake_it(harken, room):
    mark = harken.mark()

    harken.call("notify", text=ABOUT_ITSELF)
    harken.wait_for_event(mark, "TurnEnded", outcome="answered")
    room.let_pass(1)

    assert not harken.seen(mark, "StateChanged", state="listening")
    assert not harken.seen(mark, "Heard", final=True)


def test_a_request_in_one_breath_and_a_follow_up_with_no_wake_word(harken, room):
    mark = harken.mark()

    room.say(speech("Hey Jarvis, what is nine minus five?"))
    harken.wait_for_event(mark, "StateChanged", state="follow_up")
    room.say(speech("What is three plus four?"))
    wait_for(lambda: len(harken.seen(mark, "TurnEnded")) == 2, "two turns")

    assert harken.seen(mark, "Heard", final=True)[0]["text"].lower().startswith("what")
    assert [turn["reply"].rstrip(".")[-1] for turn in harken.seen(mark, "TurnEnded")] == ["4", "7"]


def test_other_talk_pauses_a_reply_and_stop_ends_it(harken, room):
    mark, start = harken.mark(), room.now()
    harken.call("notify", text=LONG_NOTICE)
    room.wait_for_sound(start)
    room.let_pass(5)  # Until the room's echo is learnt, a voice over a reply is heard only in part.

    room.say(speech("Where did you put the keys?"))
    harken.wait_for_event(mark, "StateChanged", state="ducked")
    harken.wait_for_state("session", "speaking")
    room.wait_for_sound(room.now())
    assert not harken.seen(mark, "TurnEnded")
    room.say(speech("Stop talking."))

    harken.wait_for_event(mark, "TurnEnded", outcome="interrupted")


def test_over_a_television_a_request_is_answered_and_the_television_is_not(harken, room):
    television, request = (
        speech(TELEVISION, voice="en_US-ljspeech-medium"),
        speech("Hey Jarvis, what is six times two?"),
    )
    sound = television * level(request) / level(television) / 10
    sound[2 * RATE :][: len(request)] += request
    mark = harken.mark()

    room.say(sound.astype(np.int16))

    assert [turn["reply"].rstrip(".")[-2:] for turn in harken.seen(mark, "TurnEnded")] == ["12"]
    assert len(harken.seen(mark, "Heard", final=True)) == 1


def test_a_spoken_mute_is_answered_aloud_with_the_microphone_closed(harken, room):
    mark = harken.mark()

    room.say(speech("Hey Jarvis, mute the microphone."))
    harken.wait_for_event(mark, "Muted", on=True)
    turn = harken.wait_for_event(mark, "TurnEnded")

    assert (turn["outcome"], room.is_recorded()) == ("answered", False)
    assert harken.ask("unmute the microphone") == "The microphone is on."
    harken.wait_for_state("transport", "active")


def test_mute_closes_the_microphone_and_leaves_the_speaker(harken, room):
    assert room.is_recorded()

    assert harken.command("mute").returncode == 0
    assert not room.is_recorded()
    harken.wait_for_state("transport", "muted")
    start = room.now()
    harken.ask("What is two plus two?")
    room.wait_for_sound(start)

    assert harken.command("unmute").returncode == 0
    harken.wait_for_state("transport", "active")
    mark = harken.mark()
    room.say(speech(0.5, "Hey Jarvis."))
    harken.wait_for_event(mark, "StateChanged", state="listening")
