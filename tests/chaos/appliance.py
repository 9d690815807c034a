"""The daemon under test, with all that it stands on: a room, a disk, servers and a stand-in for systemd."""

import json
import re
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import psutil

from harken.config.catalogue import catalogue
from harken.config.schema import ModelSettings
from harken.daemon.models import store
from tests.rig import furniture
from tests.rig.daemon import Daemon
from tests.rig.home import make_home
from tests.rig.online import Internet
from tests.rig.room import Room
from tests.rig.site import Site
from tests.rig.waiting import wait_for

ROOT = Path(__file__).parents[2]
UNIT = (ROOT / "packaging" / "harken.service").read_text()
RESTART_S, WATCHDOG_S = (float(re.search(rf"{key}=(.+)", UNIT)[1]) for key in ("RestartSec", "WatchdogSec"))
QUICK_WATCHDOG_S = 2
"""So that every actor has to answer a roll call after every fault."""
SETTINGS = ["log.transcripts=false", "log.level=debug", "timezone=UTC", "health.low_disk_mb=1"]
SETTINGS += ["audio.echo=hardware"]
"""The room has no echo. A canceller that has just been started would ignore a voice over a reply."""
ON_THE_HUB = ("voice", "meaning")
"""The language model is converted after its download, so its source is not at hand to serve."""


class Disk:
    """A small file system in a mount namespace of its own, which ends with this process."""

    def __init__(self, folder):
        folder.mkdir()
        script = 'mount -t tmpfs -o size=4m,mode=700 tmpfs "$0" && echo && exec cat'
        command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder]
        self.keeper = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.keeper.stdout.readline(), "Cannot make a mount namespace"
        self.inside = folder
        self.outside = Path(f"/proc/{self.keeper.pid}/root{folder}")
        self.enter = ["nsenter", f"--target={self.keeper.pid}", "--user", "--mount", "--preserve-credentials"]

    def run(self, *command):
        subprocess.run([*self.enter, *command], check=True)


class Appliance:
    def __init__(self, log_file):
        log_file.parent.mkdir(parents=True, exist_ok=True)
        self._log_file = log_file

    def __enter__(self):
        with ExitStack() as stack:
            self.folder, self.rig = (Path(stack.enter_context(TemporaryDirectory())) for _ in range(2))
            self.room = Room(self.rig)
            stack.callback(self.room.close)
            self.disk = Disk(self.folder / "state")
            stack.enter_context(self.disk.keeper)
            self.hub = stack.enter_context(Site())
            self._serve_models()
            stack.callback(self.hub.shutdown)
            self.internet = stack.enter_context(Internet())
            furniture.furnish(self.rig)
            self._settings = furniture.settings(self.rig, self.internet.url, furniture.stand_in_reasoner())
            self._settings += SETTINGS
            self._env = make_home(self.folder) | {
                "STATE_DIRECTORY": str(self.disk.inside),
                "HF_ENDPOINT": self.hub.url,
                "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
                "LEVERS": str(self.rig / "levers"),
                "NOTIFY_SOCKET": str(self.rig / "notify"),
                "WATCHDOG_USEC": str(QUICK_WATCHDOG_S * 10**6),
            }
            self.fed_at = 0.0
            watchdog = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
            watchdog.bind(self._env["NOTIFY_SOCKET"])
            Thread(target=self._note_feeding, args=[watchdog], daemon=True).start()
            self._earlier_logs = ""
            self.start()
            stack.callback(self.kill)
            stack.callback(lambda: self._log_file.write_text(self.log))
            self.wait_until_ready()
            self._resources = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._resources.close()

    def start(self):
        program = [*self.disk.enter, f"--wd={ROOT}", sys.executable, "-m", "tests.chaos.launcher"]
        self.harken = Daemon(self.folder, *self._settings, room=self.room, env=self._env, program=program)

    def wait_until_ready(self):
        wait_for(lambda: "harken ready" in self.harken.output, "harken ready", patience=120)

    def kill(self):
        self.harken.process.kill()
        self.harken.process.wait()

    def restart(self, meanwhile=lambda: None):
        """As systemd does after a crash. Gives the moment of the crash."""
        self.kill()
        ended = time.monotonic()
        self._earlier_logs = self.log
        meanwhile()
        time.sleep(max(0, ended + RESTART_S - time.monotonic()))
        self.start()
        return ended

    def pull(self, lever, *arguments):
        """Works one of the launcher's levers."""
        with socket.socket(socket.AF_UNIX) as connection, connection.makefile() as reply:
            connection.settimeout(60)
            connection.connect(self._env["LEVERS"])
            connection.sendall(json.dumps([lever, *arguments]).encode() + b"\n")
            return json.loads(reply.read() or "null")

    def workers(self):
        """The process of each, by name."""
        actors = self.harken.call("status")["actors"]
        return {name: pids and pids[0] for actor in actors for name, pids in actor["workers"].items()}

    def processes(self):
        """All that any run of the daemon has started, whoever their parent is now."""
        found = psutil.process_iter(["environ"])
        return [each for each in found if (each.info["environ"] or {}).get("LEVERS") == self._env["LEVERS"]]

    def model_file(self, role):
        real = store.locate(role, getattr(ModelSettings(), role)).path
        folder = self.folder / "cache/harken/models" / role / getattr(ModelSettings(), role)
        return folder / real.name if real.is_file() else next(folder.glob("*.onnx"))

    @property
    def log(self):
        return self._earlier_logs + self.harken.output

    def _serve_models(self):
        for role in ON_THE_HUB:
            entry = catalogue()[getattr(ModelSettings(), role)]
            path = store.locate(role, entry.name).path
            folder = path if path.is_dir() else path.parent
            self.hub.publish(entry.repository, {n: (folder / Path(n).name).read_bytes() for n in entry.files})
        Thread(target=self.hub.serve_forever, args=[0.05], daemon=True).start()

    def _note_feeding(self, watchdog):
        with suppress(OSError):
            while True:
                if watchdog.recv(4096) == b"WATCHDOG=1":
                    self.fed_at = time.monotonic()
