"""The life of a flashed card, in order. `make test-image` builds the image and runs this."""

import json
import subprocess
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
import soundfile

from harken.config.profiles import computers
from harken.daemon.models.manifest import sha256
from tests.rig.furniture import SONG, SONG_HZ, furnish
from tests.rig.media import pitch
from tests.rig.person import speech, words_in
from tests.rig.room import RATE
from tests.system.guest import Guest

CHECKOUT = Path(__file__).parents[2]
BASE = CHECKOUT / "build/base"
STEM = f"{CHECKOUT}/dist/harken-{version('harken')}"

# The models are the profile's own. The rest is where QEMU differs from a Pi with a HAT.
SETTINGS = """
computer = "pi4"
timezone = "Europe/Oslo"
log.transcripts = true
models.threads = 1
knowledge.archives = ["/boot/firmware/island.zim"]
audio = { input = "(hw:0,0)", buffer_ms = 20 }
gpio = { chip = "9030000.pl061", button = 3, pressed = "high" }
"""
SAID = {
    "question": "What is the capital of France?",
    "alarm": "Hey Jarvis, set an alarm for seven in the morning tomorrow.",
}
FAR_END = "-q -D plughw:0,1"
"""Of the loopback card: what is played there reaches Harken's microphone, and its speaker can be recorded."""


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    folder = tmp_path_factory.mktemp("card")
    subprocess.run(["zstd", "-qd", f"{STEM}.img.zst", "-o", folder / "card.img"], check=True)
    yield folder / "card.img"
    (folder / "card.img").unlink()


@pytest.fixture(scope="module")
def second_boot(card):
    """After the power has failed in the first one, as soon as Harken had begun to write."""
    notepad = card.with_name("harken.toml.txt")
    notepad.write_text(SETTINGS, encoding="utf-16", newline="\r\n")
    for name, words in SAID.items():
        soundfile.write(card.with_name(f"{name}.wav"), speech(words), RATE)
    furnish(extras := card.with_name("extras"))
    files = [notepad, *card.parent.glob("*.wav"), *extras.iterdir()]
    subprocess.run(["mcopy", "-s", "-i", f"{card}@@8M", *files, "::"], check=True)
    with Guest(card, BASE) as guest:
        guest.wait_for_entry("HARKEN_EVENT=start")
        assert not guest.journal("-b HARKEN_EVENT=ready"), "The first boot is over already"
    with Guest(card, BASE) as guest:
        guest.wait_for_entry("HARKEN_EVENT=ready")
        yield guest


def test_the_checksum_and_the_manifest_are_of_the_image(card):
    [entry] = json.loads(Path(f"{STEM}.rpi-imager-manifest").read_text())["os_list"]

    subprocess.run(["sha256sum", "--check", f"{STEM}.img.zst.sha256"], cwd=Path(STEM).parent, check=True)
    assert (entry["extract_size"], entry["extract_sha256"]) == (card.stat().st_size, sha256(card))


def test_it_is_ready_with_every_part_and_the_pi_4s_profile(second_boot):
    [start] = second_boot.journal("-b HARKEN_EVENT=start")

    assert "harken ready" in second_boot.run("journalctl -b -u harken -o cat | cat").splitlines()
    assert start["HARKEN_COMPUTER"] == "pi4"
    assert start["HARKEN_MODEL_LLM"] == computers()["pi4"].settings["models"]["llm"]
    assert "libggml-cpu-armv8.0" in second_boot.run("grep -h ggml-cpu /proc/[0-9]*/maps | head -1")


def test_it_had_nothing_to_convert_or_learn(second_boot):
    built = Path(f"{STEM}.img.zst").stat().st_mtime

    assert not second_boot.run(f"find /var/cache/harken -type f -size +0 -newermt @{built}")


def test_it_says_that_it_is_ready(second_boot):
    turn = second_boot.wait_for_entry("HARKEN_EVENT=turn")

    assert turn["HARKEN_OUTCOME"] == "answered"
    assert turn["HARKEN_REPLY"].startswith("Harken is ready.")


def test_it_has_no_password_and_no_open_port(second_boot):
    assert second_boot.run("cut -d: -f2 /etc/shadow | grep -vc '^[*!]'") == "0"
    assert second_boot.run("cat /proc/net/{tcp,udp}{,6} | grep -vc local_address") == "0"


def test_a_press_on_the_chip_starts_a_spoken_turn(second_boot, card):
    # The guest's time flies while it idles, so it must be waiting to speak before the press comes.
    listening = "grep -qm1 'session listening' <(harken watch | tee /run/watch)"
    record = f"exec arecord {FAR_END} -t raw -f S16_LE -r {RATE} -d 120 /run/reply"
    second_boot.run(f"({listening}; aplay {FAR_END} /boot/firmware/question.wav; {record}) & :")
    second_boot.run("until [ -s /run/watch ]; do sleep 1; done")

    second_boot.press()

    turn = second_boot.wait_for_entry(f"HARKEN_REQUEST='{SAID['question']}'")
    second_boot.run("kill $!; cp /run/reply /boot/firmware; sync")
    sound = subprocess.check_output(["mcopy", "-i", f"{card}@@8M", "::reply", "-"])
    assert turn["HARKEN_OUTCOME"] == "answered"
    assert "paris" in words_in(np.frombuffer(sound, np.int16))


def test_it_quotes_an_archive(second_boot):
    assert "built lighthouses" in second_boot.run("harken ask who was Ottilie Brandvold")


def test_it_plays_a_song_from_a_stick(second_boot, card):
    second_boot.run("cp -r /boot/firmware/music /media/harken/stick")
    ask = f"harken ask play {SONG} | grep Playing"
    assert SONG in second_boot.run(f"for _ in {{1..10}}; do {ask} && break; done")

    second_boot.run(f"sleep 10; arecord {FAR_END} -t raw -f S16_LE -r {RATE} -d 1 /boot/firmware/song; sync")

    second_boot.run("harken ask stop")
    sound = subprocess.check_output(["mcopy", "-i", f"{card}@@8M", "::song", "-"])
    assert pitch(np.frombuffer(sound, np.int16)) == SONG_HZ


def test_nothing_has_failed_or_been_restarted(second_boot):
    assert not second_boot.journal("-b -u harken -p err")
    assert second_boot.run("systemctl show --value -p NRestarts harken") == "0"


def test_an_alarm_outlives_a_power_cut_just_after_its_confirmation(second_boot, card):
    # For an hour from the next round of writing, only what a program insists on reaches the disk.
    second_boot.run("echo 360000 | tee /proc/sys/vm/dirty_{writeback,expire}_centisecs; sync; sleep 5")
    second_boot.run("echo words >/var/unsaved")
    second_boot.run(f"aplay {FAR_END} /boot/firmware/alarm.wav")
    assert "7" in second_boot.wait_for_entry("HARKEN_EVENT=turn HARKEN_TOOL=alarm.set")["HARKEN_REPLY"]

    second_boot.cut_power()

    with Guest(card, BASE) as guest:
        guest.wait_for_entry("HARKEN_EVENT=ready")
        assert "words" not in guest.run("cat /var/unsaved"), "The cut was too gentle to show anything"
        assert "7" in guest.run("harken ask what alarms do I have")
        assert guest.journal("-b -1 HARKEN_EVENT=ready"), "The journal has not outlived the boot"
