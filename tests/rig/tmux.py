"""A private tmux server, whose panes run a plain shell."""

import os
import subprocess
from contextlib import contextmanager

from tests.rig.waiting import wait_for


class Tmux:
    def __init__(self, folder):
        self.folder = folder
        self.socket = str(folder / "tmux.sock")

    def run(self, *arguments):
        command = ["tmux", "-u", "-f", os.devnull, "-S", self.socket, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True, timeout=20).stdout

    def open(self, session):
        self.run("new-session", "-d", "-s", session, "-n", "main", "-c", self.folder, "env PS1='$ ' sh")
        self.wait_for(session, "$")

    def screen(self, session):
        return self.run("capture-pane", "-p", "-J", "-t", f"={session}:").strip()

    def wait_for(self, session, text):
        wait_for(lambda: text in self.screen(session), f"{text!r} in {session}")


@contextmanager
def private_tmux(folder, *sessions):
    """`folder` must have a short path."""
    server = Tmux(folder)
    try:
        for session in sessions:
            server.open(session)
        yield server
    finally:
        subprocess.run(["tmux", "-S", server.socket, "kill-server"], capture_output=True, check=False)
