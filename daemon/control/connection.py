"""A connected client, as the daemon sees it."""

import json
import socket
from collections.abc import Mapping
from contextlib import suppress


class Client:
    """Writing never blocks: a client that lets its buffer fill is dropped."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection

    def send(self, line: Mapping[str, object]) -> bool:
        data = json.dumps(line).encode() + b"\n"
        with suppress(OSError):
            if self._connection.send(data, socket.MSG_DONTWAIT) == len(data):
                return True
        self.close()
        return False

    def finish(self, line: Mapping[str, object]) -> None:
        self.send(line)
        self.close()

    def close(self) -> None:
        with suppress(OSError):
            self._connection.shutdown(socket.SHUT_RDWR)
