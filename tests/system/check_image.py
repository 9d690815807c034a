"""The life of a flashed card, in order. `make test-image` builds the image and runs this."""

import json
import subprocess
from importlib.metadata import version
from pathlib import Path

import pytest
import soundfile

from harken.daemon.models import store
from harken.daemon.models.manifest import sha256
from tests.rig.person import speech
from tests.rig.room import RATE
from tests.system.guest import Guest

CHECKOUT = Path(__file__).parents[2]
BASE = CHECKOUT / "build/base"
STEM = f"{CHECKOUT}/dist/harken-{version('harken')}"

SETTINGS = """
computer = "pi4"
timezone = "Europe/Oslo"
listen.mode = "button"
log.transcripts = true
models = { threads = 1, llm = "/small.gguf" }
audio = { input = "(hw:0,0)", buffer_ms = 50 }
gpio = { chip = "9030000.pl061", button = 3, pressed = "high" }
"""


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    folder = tmp_path_factory.mktemp("card")
    subprocess.run(["zstd", "-qd", f"{STEM}.img.zst", "-o", folder / "card.img"], check=True)
    yield folder / "card.img"
    (folder / "card.img").unlink()


@pytest.fixture(scope="module")
def second_boot(card):
    """After the power has failed in the first one, as soon as Harken had begun to write."""
    notepad, question = card.with_name("harken.toml.txt"), card.with_name("question.wav")
    notepad.write_text(SETTINGS, encoding="utf-16", newline="\r\n")
    soundfile.write(question, speech("What is the capital of France?"), RATE)
    subprocess.run(["mcopy", "-i", f"{card}@@8M", notepad, question, "::"], check=True)
    # On the guest's one slow core, a batch of the Pi 4's own model takes so long that it counts as a hang.
    small = store.fetch(store.locate("llm", "smollm2-135m")).path
    subprocess.run(["debugfs", "-wR", f"write {small} small.gguf", f"{card}?offset={72 << 20}"], check=True)
    with Guest(card, BASE) as guest:
        guest.wait_for_entry("HARKEN_EVENT=start")
    with Guest(card, BASE) as guest:
        guest.wait_for_entry("HARKEN_EVENT=ready")
        yield guest


def test_the_checksum_and_the_manifest_are_of_the_image(card):
    [entry] = json.loads(Path(f"{STEM}.rpi-imager-manifest").read_text())["os_list"]

    subprocess.run(["sha256sum", "--check", f"{STEM}.img.zst.sha256"], cwd=Path(STEM).parent, check=True)
    assert (entry["extract_size"], entry["extract_sha256"]) == (card.stat().st_size, sha256(card))


def test_it_is_ready_with_every_part_and_the_pi_4s_profile(second_boot):
    assert "harken ready" in second_boot.run("journalctl -b -u harken -o cat | cat").splitlines()
    assert second_boot.journal("-b HARKEN_EVENT=start")[0]["HARKEN_COMPUTER"] == "pi4"
    assert "libggml-cpu-armv8.0" in second_boot.run("grep -h ggml-cpu /proc/[0-9]*/maps | head -1")


def test_it_says_that_it_is_ready(second_boot):
    [turn] = second_boot.wait_for_entry("HARKEN_EVENT=turn")

    assert turn["HARKEN_OUTCOME"] == "answered"
    assert turn["HARKEN_REPLY"].startswith("Harken is ready.")


def test_it_has_no_password_and_no_open_port(second_boot):
    assert second_boot.run("cut -d: -f2 /etc/shadow | grep -vc '^[*!]'") == "0"
    assert second_boot.run("cat /proc/net/{tcp,udp}{,6} | grep -vc local_address") == "0"


def test_a_press_on_the_chip_starts_a_spoken_turn(second_boot):
    # The guest's time flies while it idles, so it must be waiting to speak before the press comes.
    listening = "grep -qm1 'session listening' <(harken watch | tee /tmp/watch)"
    second_boot.run(f"({listening}; aplay -q -D plughw:0,1 /boot/firmware/question.wav) & sleep 1")
    second_boot.run("until [ -s /tmp/watch ]; do sleep 1; done")
    second_boot.press()

    [turn] = second_boot.wait_for_entry("HARKEN_EVENT=turn HARKEN_REQUEST='What is the capital of France?'")

    assert "Paris" in turn["HARKEN_REPLY"]
    assert turn["HARKEN_OUTCOME"] == "answered"


def test_an_alarm_outlives_a_power_cut_just_after_its_confirmation(second_boot, card):
    assert "7" in second_boot.run("harken ask set an alarm for 7 am")
    second_boot.cut_power()

    with Guest(card, BASE) as guest:
        guest.wait_for_entry("HARKEN_EVENT=ready")

        assert "7" in guest.run("harken ask what alarms do I have")
        assert guest.journal("-b -1 HARKEN_EVENT=start"), "The journal has not outlived the boot"
