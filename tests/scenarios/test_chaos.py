"""A taste of `make chaos` and `make soak`, and proof that their checks can fail."""

import os
import subprocess
import sys

import numpy as np
import pytest

from tests.chaos.appliance import ROOT, Appliance
from tests.rig import privacy
from tests.rig.person import speech
from tests.rig.waiting import wait_for
from tests.soak import gauges


def run(*arguments):
    return subprocess.run([sys.executable, "-m", *arguments], cwd=ROOT, check=False).returncode


def test_a_few_faults_leave_no_trace(tmp_path):
    only = ["--only=freeze:voice", "--only=stall"]

    assert run("tests.chaos", *only, "--faults=2", "--untimed", f"--log={tmp_path}/log") == 0


def test_a_timer_does_not_wait_for_a_missing_model_to_be_downloaded(tmp_path):
    with Appliance(tmp_path / "log") as home:
        home.harken.ask("Set a timer for eight seconds.")
        home.hub.go_on.clear()

        home.restart(home.model_file("voice").unlink)
        home.wait_until_ready()

        start = home.room.now()
        home.room.wait_for_sound(start)
        assert "voice" in home.harken.call("status")["problems"]
        home.hub.go_on.set()
        wait_for(lambda: not home.harken.call("status")["problems"], "the voice", patience=60)


@pytest.mark.parametrize(
    ("name", "leak"),
    [
        ("harken.db", lambda: b"the capital of PORTUGAL"),
        ("harken.db", lambda: b"\0" + speech("Hello there.", rate=16_000).tobytes()),
        ("harken.db", lambda: (speech("Hello there.") / 2**15).astype(np.float32).tobytes()),
        ("device-id", bytes),
    ],
)
def test_the_search_of_the_disk_finds_what_is_planted(name, leak):
    assert [*privacy.in_files({name: leak()}, ["Portugal"])]


def test_the_gauges_notice_a_leak():
    warm = gauges.read(os.getpid())
    hoard = b"x" * int(warm.total_mib * 0.2 * 2**20)

    with (ROOT / "Makefile").open():
        problems = gauges.compare(warm, gauges.read(os.getpid()))

    assert hoard
    assert {"Memory has grown", "There are more open files"} <= set(problems)
