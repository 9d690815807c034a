"""Every link under the shipped unit, with its secrets as systemd credentials."""

import json
import subprocess
from pathlib import Path

import pytest

from harken.config import paths
from tests.rig import servers
from tests.rig.daemon import HARKEN
from tests.rig.systemd import SOURCE, Box, checkout_binds
from tests.rig.waiting import wait_for
from tests.scenarios.test_systemd import DROP_IN, PACKAGING

pytestmark = pytest.mark.servers

SETTINGS = """
[links]
home_assistant = {{ url = "{home.url}", token_file = "home" }}
mqtt = {{ url = "{broker.url}", username = "hall", password_file = "secret" }}
llm = {{ url = "{model.url}", token_file = "secret", timeout_seconds = 15 }}
voice = {{ url = "{voice.url}", timeout_seconds = 6 }}
speech = {{ url = "{ear.url}" }}

[[links.mcp]]
name = "notes"
run = {notes}
allow = ["read_pin"]
env_files.PIN = "secret"
examples.read_pin = ["say the pin"]
"""
CREDENTIALS = (
    "[Service]\nLoadCredential=home:/run/home/token\nLoadCredential=secret:/root/secret\nWatchdogSec=20\n"
)
SECRET = "sesame"


def test_every_link_works(room, folder):
    subprocess.run(["mosquitto_passwd", "-c", "-b", folder / "users", "hall", SECRET], check=True)
    each = {
        "home": servers.HomeAssistant(Path("/run/home")),
        "broker": servers.Mosquitto(folder, f"password_file {folder / 'users'}"),
        "model": servers.llama_cpp_python(folder, SECRET),
        "voice": servers.wyoming_piper(folder),
        "ear": servers.wyoming_recognizer(folder),
    }
    shared = {path: path for path in (folder, paths.cache_dir(), servers.INSTALLED.resolve())}
    with Box(checkout_binds(room) | shared) as box:
        box.run("chmod", "-f", "755", "/root", check=False)
        box.run("systemd-sysusers", "-", stdin=(PACKAGING / "harken.sysusers").read_text())
        box.write("/etc/systemd/system/harken.service", (PACKAGING / "harken.service").read_text())
        box.write("/etc/systemd/system/harken.service.d/test.conf", DROP_IN)
        environment = [f"--setenv=PYTHONPATH={SOURCE}", f"--setenv=CACHE_DIRECTORY={paths.cache_dir()}"]
        harken = ["env", f"PYTHONPATH={SOURCE}", HARKEN]
        box.run("mkdir", "/run/home")
        for server in each.values():
            box.run("systemd-run", "--setenv=HF_HUB_OFFLINE=1", *environment, *server.command)
        wait_for(lambda: box.run("cat", "/run/home/token", check=False), "the token", patience=120)
        box.run("install", "-m", "600", "/dev/stdin", "/root/secret", stdin=SECRET)
        box.write("/etc/harken/harken.toml", SETTINGS.format(**each, notes=json.dumps(servers.NOTES)))
        box.write("/etc/systemd/system/harken.service.d/z.conf", CREDENTIALS)
        box.run("systemctl", "daemon-reload")
        box.run("systemctl", "start", "harken")

        wait_for(lambda: len(box.journal("HARKEN_EVENT=link.tools")) == 3, "the tools", patience=120)
        done = "Turned off the kitchen lights."
        wait_for(lambda: box.run(*harken, "ask", "turn off the kitchen lights") == done, done, patience=120)
        wait_for(lambda: box.run(*harken, "ask", "say the pin") == "Sesame.", "the pin", patience=120)
        assert "Paris" in box.run(*harken, "ask", "What is the capital of France?")
        assert len({entry["HARKEN_PART"] for entry in box.journal("HARKEN_EVENT=link.up")}) == len(each) + 1
        assert json.loads(box.run(*harken, "status", "--json"))["problems"] == {}
        assert SECRET not in json.dumps(box.journal("_SYSTEMD_UNIT=harken.service")).lower()
