"""`harken doctor` with real PortAudio, in a room that is either noisy or dead."""

import subprocess
from contextlib import contextmanager

from tests.rig.daemon import HARKEN, NO_SOUND, Daemon, private_env


def doctor(env, *options):
    result = subprocess.run(
        [HARKEN, "doctor", *options], env=env, capture_output=True, text=True, check=False
    )
    lines = {line.split()[1]: line for line in result.stdout.splitlines()}
    assert result.returncode == any(line.startswith("failed") for line in lines.values()), result.stderr
    return lines


@contextmanager
def hiss(env):
    with subprocess.Popen(
        ["paplay", "-d", "mouth", "--raw", "--volume=15000", "/dev/urandom"], env=env
    ) as player:
        try:
            yield
        finally:
            player.kill()


def test_it_opens_the_card_itself_and_names_a_dead_microphone(folder, room):
    lines = doctor(private_env(folder) | room.env)

    assert lines["device"].startswith("ok")
    assert "pure silence" in lines["microphone"]


def test_it_goes_on_past_broken_settings_and_a_missing_card(folder):
    lines = doctor(private_env(folder) | NO_SOUND, "--set", "listen.mod=open")

    assert "listen.mode" in lines["settings"]
    assert "No sound card" in lines["device"]
    assert lines["models"].startswith("ok")


def test_it_hears_through_a_running_daemon(folder, room):
    with Daemon(folder, room=room) as daemon, hiss(daemon.env):
        lines = doctor(daemon.env)

    assert "dBFS" in lines["microphone"]
    assert not [line for line in lines.values() if line.startswith("failed")]
