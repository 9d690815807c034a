"""Tells a worker that is frozen, hung or spinning from one that is only short of processor or disk."""

import os
from pathlib import Path

LOOK_S = 0.4
TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")
STOPPED, RUNNABLE, ON_THE_DISK = "T", "R", "D"


class Vitals:
    """What the kernel says of a process during one silence. Call `look` once in every `LOOK_S`."""

    def __init__(self, pid: int) -> None:
        self.wasted_s = 0.0
        """The time that it could have used: what it spent computing, or asleep."""
        self._stat = Path(f"/proc/{pid}/stat")
        self._cpu_s: float | None = None
        self._times_stopped = 0

    @property
    def is_frozen(self) -> bool:
        """Twice, because a daemon that was stopped along with its workers may be continued first."""
        return self._times_stopped >= 2

    def look(self) -> None:
        try:
            fields = self._stat.read_text().rpartition(")")[2].split()
        except OSError:
            return  # It has ended, as its link is about to show.
        state, cpu_s = fields[0], (int(fields[11]) + int(fields[12])) / TICKS_A_SECOND
        computed_s = 0 if self._cpu_s is None else cpu_s - self._cpu_s
        self.wasted_s += min(computed_s, LOOK_S) if state in (RUNNABLE, ON_THE_DISK) else LOOK_S
        self._times_stopped = self._times_stopped + 1 if state == STOPPED else 0
        self._cpu_s = cpu_s
