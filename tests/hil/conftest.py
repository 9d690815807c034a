"""The rigs. HARKEN_SELFTEST="sudo harken selftest --jumper 26" chooses the real board."""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harken.config import paths
from tests.rig.daemon import HARKEN
from tests.rig.room import Room
from tests.rig.systemd import SOURCE, Box, checkout_binds

ON_A_BOARD = os.environ.get("HARKEN_SELFTEST")


class Report:
    def __init__(self, xml):
        root = ElementTree.fromstring(xml)
        self.scenarios = {case.get("name"): (case[0].tag, case[0].text) for case in root.iter("testcase")}
        self.properties = {each.get("name"): each.get("value") for each in root.iter("property")}
        self.failures = int(root[0].get("failures"))


class VirtualRig:
    """A room for the air, mock pins for the header, and a container for the journal."""

    def __init__(self, room, box):
        self.room, self._box = room, box

    def selftest(self, *variables):
        environment = ["ALSA_CONFIG_PATH=/room/alsa.conf", "PULSE_SERVER=unix:/room/socket", *variables]
        environment += ["CACHE_DIRECTORY=/cache", "HOME=/tmp", f"PYTHONPATH={SOURCE}:{SOURCE.parent}"]
        harken = [sys.executable, Path(__file__).with_name("virtual_board.py")]
        options = [
            "--jumper",
            "26",
            "--set",
            "audio.buffer_ms=20",
            "--set",
            "models.threads=1",
            "--junit",
            "/tmp/results.xml",
        ]
        shown = self._box.run(
            "sh", "-c", '"$@" 2>&1; echo $?', "-", "env", *environment, *harken, "selftest", *options
        )
        print(shown)
        report = Report(self._box.run("cat", "/tmp/results.xml"))
        assert int(shown.split()[-1]) == bool(report.failures)
        return report


@pytest.fixture(scope="module")
def rig():
    # The container cannot save what the understanding learns, and would learn it for each run.
    subprocess.run([HARKEN, "explain", "--config", os.devnull], input=b"", check=True)
    with tempfile.TemporaryDirectory(prefix="room-") as folder:
        room = Room(Path(folder))
        try:
            with Box(checkout_binds(room) | {"/cache": paths.cache_dir()}) as box:
                yield VirtualRig(room, box)
        finally:
            room.close()


@pytest.fixture(scope="module")
def report(request):
    if ON_A_BOARD:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder).chmod(0o777)  # The service's user writes there.
            subprocess.run([*shlex.split(ON_A_BOARD), "--junit", f"{folder}/results.xml"], check=False)
            return Report(Path(folder, "results.xml").read_bytes())
    rig = request.getfixturevalue("rig")
    remove_echo = rig.room.add_echo(delay_ms=60, gain=0.7)
    report = rig.selftest()
    remove_echo()
    return report
