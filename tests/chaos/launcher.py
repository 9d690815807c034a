"""`harken`, with the few levers that cannot be worked from outside its process. The daemon knows of none.

A client sends `[name, arguments...]` to the socket that LEVERS names, and reads the result.
"""

import json
import logging
import os
import socketserver
import time
from pathlib import Path
from threading import Event, Thread

from gpiozero import Device

from harken.daemon.cli.main import main
from harken.daemon.playback.items import MediaItem
from harken.daemon.runtime.actor import Actor
from harken.daemon.runtime.messages import Envelope
from harken.daemon.storage import database

BUTTON = 17
SAVED = """
SELECT item FROM list_items UNION ALL SELECT text FROM facts UNION ALL
SELECT name || coalesce(' ' || round(json_extract(timing, '$.monotonic')), '') FROM agenda
"""
"""A timer is listed with its deadline, so that one which has moved counts as lost."""


class Injected(Exception):
    pass


class Levers:
    def __init__(self, migrations):
        self._ahead_s = 0
        self._disk_moves = Event()
        self._disk_moves.set()
        self._victim = None
        self._struck = Event()
        wall, fsync, receive, shipped = time.time, os.fsync, Actor.receive, database.shipped_migrations
        time.time = lambda: wall() + self._ahead_s
        logging.Formatter.converter = lambda _, seconds: time.localtime(seconds - self._ahead_s)
        os.fsync = lambda descriptor: (self._disk_moves.wait(), fsync(descriptor))[1]
        Actor.receive = lambda actor, envelope: self._strike(actor, envelope) or receive(actor, envelope)
        database.shipped_migrations = lambda: shipped() + [each.read_text() for each in migrations]

    def saved(self):
        """What the daemon itself would read."""
        return [text for (text,) in self._actor("notifier")._context.database.rows(SAVED)]

    def volume(self):
        return self._actor("notifier")._context.volume

    def play(self, kind, address):
        self._actor("notifier")._context.player.play([MediaItem(kind, address, "Test Card", from_home=True)])

    def stop_playing(self):
        self._actor("notifier")._context.player.stop()

    def set_clock(self, ahead_s):
        self._ahead_s = ahead_s

    def stall_disk(self, is_stalled):
        self._disk_moves.clear() if is_stalled else self._disk_moves.set()

    def work_button(self, edges):
        """Each is whether the button is down, and for how long."""
        pin = Device.pin_factory.pin(BUTTON)
        for is_down, seconds in edges:
            pin.drive_low() if is_down else pin.drive_high()
            time.sleep(seconds)

    def fail(self, name, words, hang):
        """At its next message. One that gets none soon is sent one."""
        self._struck.clear()
        self._victim = name, words, hang
        if not self._struck.wait(0.3):
            self._system.post(name, Envelope(None, "chaos", 0))
        return self._struck.wait(30)

    def _actor(self, name):
        return self._system.cells[name].actor

    def _strike(self, actor, envelope):
        self._system = actor.system
        if self._victim and self._victim[0] == actor.name:
            (_, words, hang), self._victim = self._victim, None
            self._struck.set()
            actor.envelope = envelope
            if hang:
                Event().wait()
            raise Injected(words)


class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        name, *arguments = json.loads(self.rfile.readline())
        self.wfile.write(json.dumps(getattr(self.server.levers, name)(*arguments)).encode())


if __name__ == "__main__":
    path = Path(os.environ["LEVERS"])
    path.unlink(missing_ok=True)
    server = socketserver.ThreadingUnixStreamServer(str(path), Handler)
    server.daemon_threads = True
    server.levers = Levers(sorted(path.parent.glob("*.sql")))
    Thread(target=server.serve_forever, daemon=True).start()
    main()
