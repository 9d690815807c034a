"""One send, wait, read, done cycle, on a real tmux."""

import tempfile
import time
from pathlib import Path

import pytest

from harken import Household
from harken.daemon.skills import terminal
from tests.rig.tmux import private_tmux


@pytest.fixture
def run(monkeypatch):
    """Runs a command to its report, with each pause a tenth as long."""
    monkeypatch.setattr(terminal, "WATCH_S", 15)
    with tempfile.TemporaryDirectory() as name, private_tmux(Path(name), "work") as tmux:
        settings = {"socket": tmux.socket, "panes": {"build": "work:main.0"}}
        with Household(tmux.folder, terminal=settings) as home:

            def run(text):
                steps = home.toolbox.tools["terminal.run"].begin(home.context, {"text": text})
                try:
                    while True:
                        time.sleep(next(steps).seconds / 10)
                except StopIteration as end:
                    return end.value

            yield run


def test_only_what_this_command_showed_is_reported(run):
    assert run("echo 9 passed") == 'It has finished. The build pane shows: "9 passed."'
    assert run("true") == "It has finished. The build pane shows nothing new."
    assert run("seq 100") == 'It has finished. The build pane shows: "98. 99. 100."'
    assert run("echo 1 failed") == 'It has finished. The build pane shows: "1 failed."'


def test_one_that_outlasts_the_watch_is_not_called_finished(run):
    report = run("echo building; sleep 600")
    assert report == 'After 15 seconds, it is still running. The build pane shows: "building."'


def test_nor_is_one_that_waits_for_input(run):
    assert run("printf Name:; read name").startswith(
        "It has gone quiet, and I can't tell if it has finished."
    )
