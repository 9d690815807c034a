"""Runs the command and the output in docs/extending.md, and the function in docs/plugins.md."""

import tomllib

from gpiozero.pins.mock import MockFactory

from tests.household import DAY, Household
from tests.manual import examples


def test_the_command_and_the_output(tmp_path):
    program = tmp_path / "preheat"
    program.write_text('#!/bin/sh\necho "$@" > "$0.arguments"\n')
    program.chmod(0o700)
    pins = MockFactory()
    blocks = examples("toml", "extending.md", "A program: `[[commands]]`", "A GPIO pin: `[[outputs]]`")
    home = Household(
        tmp_path, pins, **tomllib.loads("".join(blocks).replace("/usr/local/bin", str(tmp_path)))
    )
    assert home.ask("printer.preheat", material="PETG") == "Heating for PETG."
    assert (tmp_path / "preheat.arguments").read_text() == "--material=PETG\n"
    assert home.ask("output.set", name="fan", on=True) == "The fan is on. It goes off in 30 minutes."
    assert not pins.pin(24).state
    home.context.close()


def test_the_python_file(tmp_path):
    (tmp_path / "plugins").mkdir()
    (tmp_path / "plugins/plants.py").write_text(examples("python", "plugins.md", "A Python function")[0])
    home = Household(tmp_path)
    assert home.refusal("plants.check", plant="fern") == "You haven't told me about the fern yet."
    assert home.ask("plants.watered", plant="fern") == "Noted, the fern is watered."
    home.reboot(off_for=DAY)
    assert home.ask("plants.check", plant="fern") == "You watered the fern on Monday."
