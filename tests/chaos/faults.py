"""Each fault is a function that does the harm, and returns once that has ended.

One that only systemd can mend returns the moment of the crash.
"""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from random import Random
from threading import Event

import psutil

from harken.daemon import app
from harken.daemon.control.server import MAX_CLIENTS
from harken.fsm.panel import PANEL
from tests.chaos.appliance import QUICK_WATCHDOG_S, Appliance
from tests.chaos.owner import SUBJECT, Owner
from tests.rig.furniture import LATE
from tests.rig.media import Shelf, encode, tone
from tests.rig.waiting import wait_for
from tests.rig.web import Page

WORKERS = ["audio", "ear", "speech", "meaning", "llm", "voice", "library"]
ACTORS = ["stage", *(kind.__name__.lower() for kind in app.ACTORS)]
DAY_S = 86_400
SLOW_MIGRATION = """
CREATE TEMP TABLE kept AS SELECT * FROM list_items; DELETE FROM list_items;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000) SELECT count(*) FROM n;
INSERT INTO list_items SELECT * FROM kept; DROP TABLE kept
"""

DECK = []
"""One round: each fault's name, function and variant."""


@dataclass
class Scene:
    home: Appliance
    owner: Owner
    random: Random

    def linger(self, longest=1.0):
        time.sleep(self.random.uniform(0.1, longest))


def fault(*variants):
    def register(harm):
        DECK.extend((f"{harm.__name__}:{each}", harm, each) for each in variants)

    return register


# Processes and actors


@fault(*WORKERS, *WORKERS, "fork server")
def kill(scene, name):
    worker = psutil.Process(scene.home.workers()["llm" if name == "fork server" else name])
    (worker.parent() if name == "fork server" else worker).kill()
    wait_for(lambda: not worker.is_running(), "the worker to end")


@fault(*WORKERS, "fork server")
def freeze(scene, name):
    """It is never continued. A frozen nursery matters only once a worker has to be replaced."""
    worker = psutil.Process(scene.home.workers()["voice" if name == "fork server" else name])
    if name == "fork server":
        worker.parent().suspend()
    worker.kill() if name == "fork server" else worker.suspend()
    wait_for(lambda: not worker.is_running() or worker.status() in ("stopped", "zombie"), "it to stop")


@fault(*ACTORS)
def exception(scene, name):
    """Its text is something that the person said. The stage has no supervisor but systemd."""
    harken = scene.home.harken
    before = harken.actor(name)["restarts"]
    scene.home.pull("fail", name, SUBJECT, False)

    def is_over():
        with suppress(OSError, ValueError, KeyError):  # It may be stopping.
            return harken.process.poll() is not None or harken.actor(name)["restarts"] > before

    wait_for(is_over, "the restart")
    return None if harken.process.poll() is None else scene.home.restart()


@fault("actor")
def hang(scene, _):
    home = scene.home
    home.pull("fail", scene.random.choice(ACTORS), "", True)
    wait_for(lambda: time.monotonic() - home.fed_at > QUICK_WATCHDOG_S, "the watchdog to go hungry")
    return home.restart()


# The hardware


@fault("unplugged", "killed", "frozen", "unplugged", "killed", "frozen")
def sound(scene, how):
    room = scene.home.room
    begin, end = {
        "unplugged": (room.unplug, room.plug),
        "killed": (room.close, room.open),
        "frozen": (
            lambda: room.server.send_signal(signal.SIGSTOP),
            lambda: room.server.send_signal(signal.SIGCONT),
        ),
    }[how]
    begin()
    scene.linger(scene.random.choice([1, 2, 5]))
    end()


@fault("bouncing", "bouncing", "mashed", "mashed", "noisy", "stuck")
def button(scene, how):
    """A stuck one stays down: the fault ends when Harken gives up on it."""

    def edges(count, longest):
        return [(n % 2 == 0, scene.random.uniform(0, longest)) for n in range(2 * count)]

    scene.home.pull("work_button", [(False, 0)])
    if how == "stuck":
        scene.home.pull("work_button", [(False, 0.1), (True, PANEL.states["held"])])
    elif how == "bouncing":
        scene.home.pull("work_button", [*edges(6, 0.002), (True, 0.15), *edges(6, 0.002)])
    else:
        scene.home.pull("work_button", edges(12, 0.1) if how == "mashed" else edges(3000, 0))
    # Three taps mute it, as they are meant to, and a mashing can come to that.
    wait_for(lambda: scene.home.harken.actor("panel")["state"] in ("released", "stuck"), "the last tap")
    scene.home.harken.call("unmute")


@fault("forward", "back", "forward", "back")
def clock(scene, way):
    """It stays wrong until the next jump or restart."""
    seconds = scene.random.choice([60, 3600, 21 * DAY_S, 400 * DAY_S])
    scene.home.pull("set_clock", seconds if way == "forward" else -seconds)


# The player


@fault("decoder killed", "decoder frozen", "card killed", "station hangs up", "station stalls")
def playing(scene, how):
    """It must come back by itself."""
    home, stalled = scene.home, Event()

    def station(request):
        request.reply(200, encode(tone(440, 2)))
        if how.endswith("stalls"):
            stalled.wait(30)

    def position():
        return home.harken.call("status")["media"]["position_s"]

    with closing(Shelf()) as shelf:
        shelf.pages["/live"] = station
        home.pull("play", *(("stream", f"{shelf.url}/live") if "station" in how else ("sound", "rain")))
        wait_for(lambda: position() > 0.5, "it to play", patience=60)
        if "station" in how:
            wait_for(lambda: len(shelf.requests) > 1, "another try", patience=60)
        else:
            name = "audio" if "card" in how else "decoder"
            worker = psutil.Process(home.workers()[name])
            worker.suspend() if "frozen" in how else worker.kill()
            wait_for(lambda: home.workers()[name] not in (worker.pid, []), "another worker", patience=60)
        home.harken.wait_for_state("player", "playing")
        before = position()
        wait_for(lambda: position() > before + 0.5, "it to play on", patience=60)
        home.room.wait_for_sound(home.room.now())
        stalled.set()
        home.pull("stop_playing")


@fault("damaged", "silent", "missing")
def track(scene, how):
    home, file = scene.home, scene.home.rig / f"{how}.mp3"
    if how != "missing":
        file.write_bytes(scene.random.randbytes(99_999) if how == "damaged" else encode(tone(0, 5)))
    with scene.owner.expecting_a_notice("PLAYER"):
        home.pull("play", "file", str(file))


# The reasoner, the archive, the online services and actions for later


@fault("killed", "frozen")
def reasoner(scene, how):
    """The request gets a reply. The frozen one is never continued, and holds up only its own request."""
    home = scene.home
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(scene.owner.ask, LATE)
        worker = psutil.Process(wait_for(lambda: home.workers().get("reasoner"), "the reasoner"))
        worker.kill() if how == "killed" else worker.suspend()
        assert asking.result(), "The request got no reply"
    wait_for(lambda: not worker.is_running(), "the reasoner to be ended", patience=60)


@fault("gone", "cut short", "noise")
def archive(scene, how):
    """While it is open. Harken must name it, quote nothing wrong, and take it back once it is whole."""
    home, file, question = scene.home, scene.home.rig / "island.zim", "Who was Ottilie Brandvold?"
    whole = file.read_bytes()

    def is_reported():
        reply = scene.owner.ask(question)
        assert "Tessaly engineer who built lighthouses" in reply or "Brandvold" not in reply, reply
        return "island.zim" in home.harken.call("status")["problems"].get("archives", "")

    try:
        _spoil(file, scene.random, how)
        wait_for(is_reported, "the report")
    finally:
        file.write_bytes(whole)
    wait_for(lambda: "lighthouses" in scene.owner.ask(question), "the archive to be taken back")


@fault("fails", "stalls", "talks rubbish")
def service(scene, how):
    """It asks about a new town each time, so that no copy can answer."""
    pages, is_over = scene.home.internet.pages, Event()
    working = pages["/v1/search"]
    pages["/v1/search"], reason = {
        "fails": (Page(status=500), "isn't working"),
        "stalls": (lambda _: is_over.wait(30) and b"", "too long"),
        "talks rubbish": (scene.random.randbytes(99_999), "can't understand"),
    }[how]
    try:
        reply = scene.owner.ask(f"What's the weather in {scene.owner.make_up_a_word().title()}?")
    finally:
        pages["/v1/search"] = working
        is_over.set()
    assert reason in reply, reply
    assert "Oslo" in scene.owner.ask("Will it snow tomorrow?")


@fault("crash", "notifier fails", "router fails")
def action(scene, how):
    """One that falls due around the fault is still done, and only once."""
    home, ask = scene.home, scene.owner.ask
    ask("Set the volume to 60 percent.")
    assert ask("Turn the volume up by 11 percent in three seconds.").startswith("I'll")
    scene.linger(2)
    if how == "crash":
        home.restart()
        home.wait_until_ready()
    else:
        home.pull("fail", how.split()[0], SUBJECT, False)
    wait_for(lambda: "nothing" in ask("What actions are set?"), "the action to fall due")
    wait_for(lambda: home.pull("volume") != 60, "the action to be done")
    assert home.pull("volume") == 71, "It was done twice"


# The disk


@fault("full", "read-only", "full", "read-only", "full at the start", "read-only at the start")
def disk(scene, how):
    """What is asked meanwhile must be refused, or else kept."""
    home = scene.home
    folder, filler = home.disk.inside, home.disk.outside / "filler"
    if how.startswith("full"):
        with suppress(OSError):
            filler.write_bytes(bytes(8 << 20))
    else:
        home.disk.run("mount", "--bind", "-o", "ro", folder, folder)
    try:
        if how.endswith("start"):
            home.restart()
            home.wait_until_ready()
        for _ in range(2):
            scene.owner.entrust()
    finally:
        filler.unlink() if how.startswith("full") else home.disk.run("umount", "--lazy", folder)


@fault("disk")
def stall(scene, _):
    """It must go on answering while a write waits."""
    harken = scene.home.harken
    scene.home.pull("stall_disk", True)
    with ThreadPoolExecutor() as pool:
        try:
            pool.submit(harken.call, "notify", text="Rain.", expires=0.5)
            scene.linger(0.4)
            harken.call("ask", text="stop")
            assert "4" in harken.call("ask", text="What is two plus two?")["reply"]
        finally:
            scene.home.pull("stall_disk", False)


@fault("write", "write", "migration", "download")
def crash(scene, during):
    """`kill -9`."""
    home = scene.home
    if during == "write":
        journal = home.disk.outside / "harken.db-journal"
        with ThreadPoolExecutor() as pool:
            writing = pool.submit(lambda: [scene.owner.entrust() for _ in range(20)])
            for _ in range(scene.random.randint(1, 4)):
                _spin_until(lambda: writing.done() or not journal.stat().st_size)
                _spin_until(lambda: writing.done() or journal.stat().st_size)
            home.kill()
    elif during == "migration":
        backups = set(home.disk.outside.glob("*.before-*"))
        home.restart(lambda: (home.rig / f"{time.monotonic_ns()}.sql").write_text(SLOW_MIGRATION))
        wait_for(lambda: set(home.disk.outside.glob("*.before-*")) - backups, "the migration")
    else:
        home.hub.go_on.clear()
        home.hub.half_sent.clear()
        home.restart(home.model_file("meaning").unlink)
        assert home.hub.half_sent.wait(60), "No download began"
        scene.linger(0.2)
    return home.restart(home.hub.go_on.set)


@fault(
    "database",
    "copy",
    "database while running",
    "copy while running",
    "vocabulary",
    "understanding",
    "halves",
)
def damage(scene, what):
    home, cache = scene.home, scene.home.folder / "cache" / "harken"
    files = {
        "database": [home.disk.outside / "harken.db"],
        "copy": [home.disk.outside / "harken.db.copy"],
        "halves": sorted(cache.glob("voice-halves/*/*.weights")),
        "vocabulary": [cache / "vocabulary"],
        "understanding": sorted(cache.glob("understanding/*.npz")),
    }[what.split()[0]]

    def spoil():
        for file in files:
            _spoil(file, scene.random)

    return spoil() if what.endswith("running") else home.restart(spoil)


@fault("voice", "meaning", "llm")
def model(scene, role):
    """Harken must fetch it again by itself, which ends the fault. The language model is put back for it."""
    home = scene.home
    file = home.model_file(role)
    real, size = file.resolve(), file.stat().st_size
    with file.open("rb") as stream:
        stump = stream.read(1 << 20)
    file.unlink()  # It may be a link to the real one.
    file.write_bytes(scene.random.choice([stump, scene.random.randbytes(4096), b""]))
    os.kill(home.workers()[role], signal.SIGKILL)
    if role == "llm":
        wait_for(lambda: "damaged" in home.harken.call("status")["problems"].get(role, ""), "the report")
        scene.linger(2)
        file.unlink()
        file.symlink_to(real)
    wait_for(lambda: os.path.isfile(file) and os.path.getsize(file) == size, "the model")  # noqa: PTH113, PTH202


# Clients of the control socket


@fault("stall", "flood", "rubbish", "stall", "flood", "rubbish")
def clients(scene, how):
    random = scene.random
    lines = {
        "stall": [b"", b'{"command": "st', b'{"command": "watch"}\n'],
        "flood": [
            b'{"command": "status"}\n',
            b'{"command": "watch"}\n',
            b'{"command": "press"}\n',
            b'{"command": "ask", "text": "stop"}\n',
            *[b'{"command": "notify", "text": "Rain.", "key": "rain", "expires": 1}\n'] * 4,
        ],
        "rubbish": [random.randbytes(size) + b"\n" for size in (0, 1, 100, 70_000)]
        + [
            b"[" * 30_000 + b"\n",
            b'{"command": "ask", "text": "\\ud800"}\n',
            b'{"command": "press", "hold": NaN}\n',
        ],
    }[how]
    with ExitStack() as held:
        for _ in range(MAX_CLIENTS + 10 if how == "stall" else 1000):
            with suppress(OSError):
                connection = held.enter_context(scene.home.harken.connect())
                connection.sendall(random.choice(lines))
            if how != "stall":
                held.close()
        scene.linger(2.5 if how == "stall" else 0.1)


def _spin_until(condition):
    while not condition():
        pass


def _spoil(file, random, how=None):
    size = file.stat().st_size
    how = how or random.choice(["gone", "cut short", "zeros", "noise"])
    if how == "gone":
        file.unlink()
    elif how == "cut short":
        os.truncate(file, random.randrange(size))
    else:
        with file.open("r+b") as stream:
            stream.seek(random.randrange(0, size, 4096))
            stream.write(bytes(4096) if how == "zeros" else random.randbytes(4096))
