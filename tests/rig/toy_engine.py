"""An engine for real worker processes, which does as it is told."""

import os
import time
from pathlib import Path

from harken.config.errors import HarkenError


class Toy:
    def __init__(self, needs, port):
        if needs and not Path(needs).exists():
            raise HarkenError("The file is missing.")
        self._port = port

    def work(self, job):
        match job:
            case ("echo", value, seconds):
                time.sleep(seconds)
                self._port.send((value, os.getpid()))
            case ("count", limit):
                for number in range(limit):
                    if self._port.cancelled():
                        return
                    self._port.send(number)
            case ("compute", seconds):
                end = time.process_time() + seconds
                while time.process_time() < end:
                    pass
                self._port.send("computed")
            case "abort":
                os.abort()
            case "raise":
                raise ValueError("my pin is 1234")
