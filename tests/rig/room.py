"""A virtual room: a private PulseAudio server that PortAudio opens through ALSA like any card."""

import os
import subprocess
from threading import Thread

import numpy as np

from tests.rig.waiting import wait_for

RATE = 48_000
AUDIBLE = 200
PERSON, HARKEN = 0, 1
"""The tape's columns. They are two channels of one sink, so they share a clock."""
RAW = ["--raw", "--format=s16le", f"--rate={RATE}", "--latency-msec=20"]
ALSA = """
pcm.to_room { type pulse; device loudspeaker }
pcm.from_room { type pulse; device microphone }
pcm.default { type asym; playback.pcm to_room; capture.pcm from_room }
"""


class Room:
    def __init__(self, folder, latency_ms=20):
        self._latency = f"--latency-msec={latency_ms}"
        self.folder = folder
        (folder / "alsa.conf").write_text(ALSA)
        (folder / "client.conf").write_text("autospawn = no\n")
        (folder / "daemon.conf").write_text("rescue-streams = no\nflat-volumes = no\n")
        self.env = {
            "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
            "PULSE_SERVER": f"unix:{folder}/socket",
            "PULSE_CLIENTCONFIG": str(folder / "client.conf"),
            "PULSE_COOKIE": str(folder / "cookie"),
        }
        self._env = os.environ | self.env
        self._tape = bytearray()
        self.open()

    def open(self):
        """Also again, after `close`."""
        folder = self.folder
        (folder / "socket").unlink(missing_ok=True)
        private = {"HOME": folder, "XDG_RUNTIME_DIR": folder, "PULSE_CONFIG": folder / "daemon.conf"}
        options = ["-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=-1", "--realtime=no"]
        self.server = subprocess.Popen(
            [
                "pulseaudio",
                *options,
                "-L",
                f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1",
            ],
            env=self._env | private | {"DBUS_SESSION_BUS_ADDRESS": "disabled:"},
            stderr=subprocess.DEVNULL,
        )
        wait_for((folder / "socket").exists, "PulseAudio to start")
        self.plug()

    def close(self):
        self.server.kill()
        self.server.wait()

    def plug(self):
        self._card = self._load("null-sink", sink_name="room", rate=RATE, channels=2, norewinds=1)
        self._side("sink", "mouth", "room", "front-left")
        self._side("sink", "loudspeaker", "room", "front-right")
        self._side("source", "microphone", "room.monitor", "front-left")
        Thread(target=self._record, daemon=True).start()
        start = self.now()
        wait_for(lambda: self.now() > start, "the tape to roll")

    def unplug(self):
        self._pactl("unload-module", self._card)

    def add_echo(self, delay_ms, gain):
        """Returns a function that removes it."""
        modules = [
            self._side("sink", "wall", "room", "front-left"),
            self._side("source", "spill", "room.monitor", "front-right"),
            self._load("loopback", source="spill", sink="wall", latency_msec=delay_ms, adjust_time=0),
        ]
        self._pactl("set-sink-volume", "wall", f"{gain:.3f}")
        return lambda: [self._pactl("unload-module", module) for module in reversed(modules)]

    def is_recorded(self):
        """Whether any program has the microphone open."""
        return self._is_in_use("microphone", "sources", "source-outputs")

    def is_played_to(self):
        """Whether any program has the loudspeaker open."""
        return self._is_in_use("loudspeaker", "sinks", "sink-inputs")

    def say(self, samples):
        """Plays 16-bit samples to the microphone, and returns when they have been played."""
        command = ["paplay", "-d", "mouth", "--channels=1", *RAW]
        subprocess.run(command, input=samples.tobytes(), env=self._env, check=True)

    def now(self):
        return len(self._tape) // 4

    def since(self, start, side=HARKEN):
        return np.frombuffer(self._tape[start * 4 : self.now() * 4], np.int16)[side::2].copy()

    def audible(self, start, side=HARKEN):
        """The positions on the tape at which that side made a sound."""
        return start + np.flatnonzero(np.abs(self.since(start, side)) > AUDIBLE)

    def wait_for_sound(self, start):
        wait_for(lambda: self.audible(start).size, "Harken to make a sound")

    def let_pass(self, seconds):
        end = self.now() + seconds * RATE
        wait_for(lambda: self.now() >= end, "the tape to roll", patience=seconds + 20)

    def _is_in_use(self, name, *kinds):
        devices, streams = (self._pactl("list", "short", kind).splitlines() for kind in kinds)
        number = next(line.split()[0] for line in devices if line.split()[1] == name)
        return any(line.split()[1] == number for line in streams)

    def _record(self):
        command = ["parec", "-d", "room.monitor", "--channels=2", *RAW, self._latency]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, env=self._env, bufsize=0, **pipes) as recorder:
            while block := recorder.stdout.read(4096):
                self._tape += block

    def _side(self, kind, name, master, channel):
        options = {f"{kind}_name": name, "master": master, "master_channel_map": channel}
        return self._load(f"remap-{kind}", channels=1, channel_map="mono", remix="no", **options)

    def _load(self, module, **options):
        return self._pactl("load-module", f"module-{module}", *(f"{k}={v}" for k, v in options.items()))

    def _pactl(self, *arguments):
        return subprocess.check_output(["pactl", *arguments], env=self._env, text=True).strip()
