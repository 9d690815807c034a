"""The daemon's end of the control socket. Holding it is also what makes a daemon the only one."""

import fcntl
import select
import shutil
import socket
from collections.abc import Callable
from contextlib import ExitStack, suppress
from threading import BoundedSemaphore, Thread
from typing import Self

from harken.config import paths
from harken.config.errors import HarkenError
from harken.daemon.control import protocol
from harken.daemon.control.connection import Client

MAX_CLIENTS = 64
READ_PATIENCE_S = 2
GROUP = "harken"


class ControlServer:
    def __enter__(self) -> Self:
        folder = paths.runtime_dir()
        path = folder / paths.SOCKET_NAME
        self._places = BoundedSemaphore(MAX_CLIENTS)
        with ExitStack() as stack:
            try:
                folder.mkdir(mode=0o750, parents=True, exist_ok=True)
                fcntl.flock(stack.enter_context((folder / "lock").open("a")), fcntl.LOCK_EX | fcntl.LOCK_NB)
                path.unlink(missing_ok=True)  # Left by a daemon that was killed.
                self._socket = stack.enter_context(socket.socket(socket.AF_UNIX))
                self._socket.bind(str(path))
                stack.callback(path.unlink, missing_ok=True)
                path.chmod(0o600)
                with suppress(LookupError, PermissionError):
                    shutil.chown(path, group=GROUP)
                    path.chmod(0o660)
            except BlockingIOError:
                raise HarkenError(
                    f"Harken is already running, at {path}. Talk to it with `harken ask`, or stop it first."
                ) from None
            except OSError as error:
                raise HarkenError(
                    f"Cannot make the control socket {path}: {error.strerror or error}. "
                    "Set XDG_RUNTIME_DIR to a writable folder with a short path."
                ) from None
            self._resources = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)  # Wakes the thread in `accept`.
        self._resources.close()

    def start(self, deliver: Callable[[protocol.Command], None]) -> None:
        self._socket.listen()
        Thread(target=self._accept, args=(deliver,), name="control", daemon=True).start()

    def _accept(self, deliver: Callable[[protocol.Command], None]) -> None:
        with suppress(OSError):
            while True:
                connection, _ = self._socket.accept()
                if self._places.acquire(blocking=False):
                    Thread(target=self._serve, args=(connection, deliver), daemon=True).start()
                else:
                    with connection:
                        Client(connection).send({"error": f"Harken has {MAX_CLIENTS} clients already."})

    def _serve(self, connection: socket.socket, deliver: Callable[[protocol.Command], None]) -> None:
        client = Client(connection)
        try:
            connection.settimeout(READ_PATIENCE_S)
            with connection.makefile("rb") as stream:
                command = protocol.parse(stream.readline(protocol.MAX_LINE_BYTES + 1), client)
            connection.settimeout(None)
            deliver(command)
            hang_up = select.poll()
            hang_up.register(connection, select.POLLHUP)
            hang_up.poll()
        except HarkenError as error:
            client.send({"error": str(error)})
        except OSError:
            pass  # It stalled or left.
        finally:
            connection.close()
            self._places.release()
