"""Keeps the garbage collector out of the way while a process loads."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

COLLECT_EVERY = 100_000  # Objects.


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Nearly all that loading makes is there to stay, so looking for garbage in it is wasted."""
    thresholds = gc.get_threshold()
    gc.set_threshold(COLLECT_EVERY)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
