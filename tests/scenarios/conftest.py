"""Stories told to the real daemon, with real models, through real PortAudio."""

import shutil
import tempfile
from pathlib import Path

import pytest

from tests.rig.room import Room


def _short_folder():
    """A socket's path may have only 107 bytes."""
    folder = Path(tempfile.mkdtemp(prefix="harken-"))
    yield folder
    shutil.rmtree(folder)


folder = pytest.fixture(_short_folder, name="folder")
shared_folder = pytest.fixture(_short_folder, name="shared_folder", scope="module")


@pytest.fixture(scope="module")
def room():
    with tempfile.TemporaryDirectory(prefix="room-") as folder:
        room = Room(Path(folder))
        yield room
        room.close()


@pytest.fixture
def at_rest(harken, room):
    """For stories that share a daemon: the last one's reply and its echo are over."""
    harken.wait_for_state("session", "idle")
    room.let_pass(0.4)
