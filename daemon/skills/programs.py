"""Runs other programs, and makes sure that they end."""

import os
import signal
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress

# With these a program could speak to systemd in the daemon's name.
PRIVATE_VARIABLES = ("NOTIFY_SOCKET", "WATCHDOG_PID", "WATCHDOG_USEC")


class Programs:
    def __init__(self) -> None:
        self._running: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()

    def run(self, arguments: Sequence[str], timeout: float) -> int:
        """The exit status. Raises `OSError` if it cannot start, and `TimeoutError` if it had to be killed.

        Its output is discarded: it could quote the arguments, which must not reach the journal.
        """
        environment = {name: value for name, value in os.environ.items() if name not in PRIVATE_VARIABLES}
        nowhere = subprocess.DEVNULL
        with self._lock:
            process = subprocess.Popen(
                arguments,
                stdin=nowhere,
                stdout=nowhere,
                stderr=nowhere,
                env=environment,
                start_new_session=True,
            )
            self._running.add(process)
        try:
            return process.wait(timeout)
        except subprocess.TimeoutExpired:
            _kill_group(process)
            process.wait()
            raise TimeoutError from None
        finally:
            with self._lock:
                self._running.remove(process)

    def kill_all(self) -> None:
        with self._lock:
            for process in self._running:
                _kill_group(process)


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    if process.returncode is None:  # Once it has been waited for, its id may be another's.
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
