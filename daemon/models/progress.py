"""Shows long work on standard error: a bar in a terminal, and a few plain lines in a log."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

BYTES_BETWEEN_LINES = 100_000_000


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each number of bytes done."""
    if sys.stderr.isatty():
        label_column = TextColumn("{task.description}", markup=False)
        columns = (label_column, BarColumn(), DownloadColumn(), TimeRemainingColumn())
        with Progress(*columns, console=Console(stderr=True)) as bar:
            task = bar.add_task(label, total=total)
            yield lambda count: bar.advance(task, count)
        return

    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        if total and done % BYTES_BETWEEN_LINES < count:
            print(f"{label}: {done / 1e6:.0f} of {total / 1e6:.0f} MB", file=sys.stderr)

    print(label, file=sys.stderr)
    yield advance
