"""Runs the examples in docs/adding-a-tool.md."""

import re
import tomllib
from pathlib import Path

from gpiozero.pins.mock import MockFactory

from tests.household import DAY, Household

PAGE = (Path(__file__).parents[3] / "docs/adding-a-tool.md").read_text()


def examples(language):
    return "\n".join(re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL))


def test_the_command_and_the_output(tmp_path):
    program = tmp_path / "preheat"
    program.write_text('#!/bin/sh\necho "$@" > "$0.arguments"\n')
    program.chmod(0o700)
    pins = MockFactory()
    home = Household(
        tmp_path, pins, **tomllib.loads(examples("toml").replace("/usr/local/bin", str(tmp_path)))
    )
    assert home.ask("printer.preheat", material="PETG") == "Heating for PETG."
    assert (tmp_path / "preheat.arguments").read_text() == "--material=PETG\n"
    assert home.ask("output.set", name="fan", on=True) == "The fan is on. It goes off in 30 minutes."
    assert not pins.pin(24).state
    home.context.close()


def test_the_python_file(tmp_path):
    (tmp_path / "plugins").mkdir()
    (tmp_path / "plugins/plants.py").write_text(examples("python"))
    home = Household(tmp_path)
    assert home.refusal("plants.check", plant="fern") == "You haven't told me about the fern yet."
    assert home.ask("plants.watered", plant="fern") == "Noted, the fern is watered."
    home.reboot(off_for=DAY)
    assert home.ask("plants.check", plant="fern") == "You watered the fern on Monday."
