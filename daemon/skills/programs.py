"""Runs other programs, and makes sure that they end."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress

# With these a program could speak to systemd in the daemon's name.
PRIVATE_VARIABLES = ("NOTIFY_SOCKET", "WATCHDOG_PID", "WATCHDOG_USEC")


class Programs:
    def __init__(self) -> None:
        self._running: set[subprocess.Popen[bytes]] = set()

    def run(self, arguments: Sequence[str], timeout: float) -> int:
        """The exit status. Raises `OSError` if it cannot start, and `TimeoutError` if it had to be killed.

        Its output is discarded: it could quote the arguments, which must not reach the journal.
        """
        environment = {name: value for name, value in os.environ.items() if name not in PRIVATE_VARIABLES}
        nowhere = subprocess.DEVNULL
        with subprocess.Popen(
            arguments, stdin=nowhere, stdout=nowhere, stderr=nowhere, env=environment, start_new_session=True
        ) as process:
            self._running.add(process)
            try:
                return process.wait(timeout)
            except subprocess.TimeoutExpired:
                _kill_group(process)
                raise TimeoutError from None
            finally:
                self._running.discard(process)

    def kill_all(self) -> None:
        for process in self._running.copy():
            _kill_group(process)


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    if process.returncode is None:  # Once it has been waited for, its id may be another's.
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
