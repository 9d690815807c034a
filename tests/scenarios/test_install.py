"""Harken works when it is installed away from its checkout."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import soundfile

from tests.rig.daemon import private_env

CHECKOUT = Path(__file__).parents[2]


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *map(str, arguments), "--no-deps"], check=True)


def wheel(folder):
    subprocess.run(["git", "clone", "--quiet", CHECKOUT, folder / "clone"], check=True)
    pip("wheel", "--wheel-dir", folder, folder / "clone")
    return next(folder.glob("harken-*.whl"))


def git_url(_):
    return f"git+file://{CHECKOUT}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_demo_works_from(source, folder):
    pip("install", "--target", folder / "site", source(folder))
    # A bare environment that borrows the libraries, but not the .pth file that points at the checkout.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    libraries = os.pathsep.join([str(folder / "site"), sysconfig.get_path("purelib")])
    command = [
        folder / "venv/bin/python",
        folder / "site/bin/harken",
        "demo",
        "What is the capital of Italy?",
    ]

    output = subprocess.check_output(
        command, cwd=folder, env=private_env(folder) | {"PYTHONPATH": libraries}, text=True
    )

    assert "Rome" in output
    assert "first sound" in output
    assert soundfile.info(folder / "harken-demo.wav").duration > 2
