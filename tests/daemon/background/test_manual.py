"""Runs the examples in docs/extending.md, watching.md and terminal.md."""

import re
import runpy
import tomllib
from pathlib import Path

import pytest

from tests.household import Household

DOCS = Path(__file__).parents[3] / "docs"


def settings_in(page):
    return re.findall("```toml\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)[0]


def test_the_plugins_pass_the_tests_that_the_page_gives_them(tmp_path):
    files = re.findall(
        r"as `(\w+\.py)`.*?```python\n(.*?)```", (DOCS / "extending.md").read_text(), re.DOTALL
    )
    for name, source in files:
        if name in ("letterbox.py", "diary.py", "_test_plugins.py"):
            (tmp_path / name).write_text(source)
    members = runpy.run_path(str(tmp_path / "_test_plugins.py"))
    tests = [name for name in members if name.startswith("test_")]
    assert len(tests) >= 2
    for name in tests:
        (tmp_path / name).mkdir()
        members[name](tmp_path / name)


def test_the_watcher(tmp_path):
    program = tmp_path / "printer-state"
    home = Household(
        tmp_path, **tomllib.loads(settings_in("watching.md").replace("/usr/local/bin", str(tmp_path)))
    )
    for state in ("printing", "idle"):
        program.write_text(f"#!/bin/sh\necho {state}\n")
        program.chmod(0o700)
        home.tick()
    assert home.hear() == ["The printer is now idle."]


def test_the_terminal(tmp_path):
    home = Household(
        tmp_path, **tomllib.loads(settings_in("terminal.md").replace("/var/lib/harken", str(tmp_path)))
    )
    assert home.refusal("terminal.send", text="the tests") == "I can't reach the terminal."
    assert not (tmp_path / "tmux.sock").exists()


@pytest.mark.parametrize("period", ["0", "'often'"])
def test_an_agent_with_an_impossible_period_does_not_load(tmp_path, period):
    source = f"from harken import BackgroundAgent\nagent = BackgroundAgent()\nagent.every_seconds = {period}"
    (tmp_path / "eager.py").write_text(source)
    assert "every_seconds" in Household(tmp_path, plugins=str(tmp_path)).toolbox.failed_plugins["eager.py"]
