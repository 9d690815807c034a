"""What a family of processes holds, and whether that has stayed level."""

import re
from dataclasses import dataclass
from pathlib import Path

import psutil

MOST_GROWTH = 0.05


@dataclass(frozen=True)
class Reading:
    own_mib: dict[str, float]
    """Each process's resident memory that no file backs, which is where a leak would be."""
    threads: int
    open_files: int

    @property
    def total_mib(self):
        return sum(self.own_mib.values())


def family(pid):
    first = psutil.Process(pid)
    return [first, *first.children(recursive=True)]


def read(pid):
    processes = family(pid)
    return Reading(
        {f"{each.name()} {each.pid}": _own_mib(each.pid) for each in processes},
        sum(each.num_threads() for each in processes),
        sum(each.num_fds() for each in processes),
    )


def compare(warm, last):
    """Prints both readings, and gives what is wrong."""
    print("\n| | After the warm-up | At the end |\n|---|---|---|")
    for name in warm.own_mib | last.own_mib:
        print(f"| {name} | {warm.own_mib.get(name, 0):.1f} MiB | {last.own_mib.get(name, 0):.1f} MiB |")
    growth = last.total_mib / warm.total_mib - 1
    print(f"| Memory | {warm.total_mib:.1f} MiB | {last.total_mib:.1f} MiB, {growth:+.1%} |")
    print(f"| Threads | {warm.threads} | {last.threads} |")
    print(f"| Open files | {warm.open_files} | {last.open_files} |")
    checks = {
        "Memory has grown": growth >= MOST_GROWTH,
        "There are more threads": last.threads > warm.threads,
        "There are more open files": last.open_files > warm.open_files,
        "A process was replaced, which would hide a leak": warm.own_mib.keys() != last.own_mib.keys(),
    }
    return [problem for problem, is_so in checks.items() if is_so]


def _own_mib(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return sum(map(int, re.findall(r"^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)", status, re.M))) / 1024
