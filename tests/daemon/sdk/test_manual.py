"""Runs the examples in docs/plugins.md and docs/extending.md."""

import re
import runpy
import tomllib

import pytest

from tests.conversations.errands import until_heard
from tests.conversations.world import OTHER_VOICE, World
from tests.household import Household
from tests.manual import DOCS, examples


def settings_in(heading):
    return examples("toml", "extending.md", heading)[0]


def test_the_plugins_pass_the_tests_that_the_page_gives_them(tmp_path):
    files = re.findall(r"as\s`(\w+\.py)`.*?```python\n(.*?)```", (DOCS / "plugins.md").read_text(), re.DOTALL)
    for name, source in files:
        if name in ("letterbox.py", "diary.py", "picnic.py", "_test_plugins.py"):
            (tmp_path / name).write_text(source)
    members = runpy.run_path(str(tmp_path / "_test_plugins.py"))
    tests = [name for name in members if name.startswith("test_")]
    assert len(tests) >= 2
    for name in tests:
        (tmp_path / name).mkdir()
        members[name](tmp_path / name)


def test_the_tutor_and_the_configured_tasks_agent_and_peer(tmp_path):
    source = examples("python", "plugins.md", "An agent")
    (tmp_path / "tutor.py").write_text(source[0])
    for program in ("backup", "kitchen-lights"):
        (tmp_path / program).write_text(f'#!/bin/sh\necho {program} "$@" >> {tmp_path}/ran\n')
        (tmp_path / program).chmod(0o700)
    blocks = examples("toml", "extending.md", "Peers", "Agents", "Background work")
    (config := tmp_path / "harken.toml").write_text("".join(blocks).replace("/usr/local/bin", str(tmp_path)))

    with World(f"plugins={tmp_path}", config=config) as world:
        world.ask("back up my files")
        until_heard(world, "The backup is done.")
        world.ask("write me a story")
        until_heard(world, "What should it be about?")
        world.ask("A {topic} dragon.")
        until_heard(world, "A thought.")
        assert world.model.thoughts[0].messages[-1].text == "Tell a short story about A {topic} dragon."

        assert world.ask("who can I talk to") == "You can talk to Harken, Chef or Tutor."
        usual = world.card.mix
        assert world.ask("it is homework time") == "This is Tutor."
        assert world.card.mix != usual
        assert world.ask("let me talk to the chef") == "Chef here."
        assert world.card.mix == usual
        world.command("tell", peer="CI", text="The build is green.")
        until_heard(world, "CI says: The build is green.")
        assert world.voice.speakers["Chef here."] == OTHER_VOICE
        assert (tmp_path / "ran").read_text() == "backup\nkitchen-lights on\n"

        (tmp_path / "kitchen-lights").write_text("#!/bin/sh\nexit 1\n")
        world.ask("go back")
        assert "still Harken" in world.ask("let me talk to the chef")


def test_the_watcher(tmp_path):
    program = tmp_path / "printer-state"
    home = Household(
        tmp_path, **tomllib.loads(settings_in("Watchers").replace("/usr/local/bin", str(tmp_path)))
    )
    for state in ("printing", "idle"):
        program.write_text(f"#!/bin/sh\necho {state}\n")
        program.chmod(0o700)
        home.tick()
    assert home.hear() == ["The printer is now idle."]


def test_the_terminal(tmp_path):
    home = Household(
        tmp_path, **tomllib.loads(settings_in("The terminal").replace("/var/lib/harken", str(tmp_path)))
    )
    assert home.refusal("terminal.send", text="the tests") == "I can't reach the terminal."
    assert not (tmp_path / "tmux.sock").exists()


@pytest.mark.parametrize("period", ["0", "'often'"])
def test_an_agent_with_an_impossible_period_does_not_load(tmp_path, period):
    source = f"from harken import BackgroundAgent\nagent = BackgroundAgent()\nagent.every_seconds = {period}"
    (tmp_path / "eager.py").write_text(source)
    assert "every_seconds" in Household(tmp_path, plugins=str(tmp_path)).toolbox.failed_plugins["eager.py"]
