"""Keeps the encyclopedia in order: reports its faults, and takes back an archive that has been mended."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from harken.config.errors import HarkenError
from harken.daemon.knowledge.encyclopedia.archive import BadArchive
from harken.daemon.knowledge.encyclopedia.encyclopedia import Encyclopedia
from harken.daemon.knowledge.encyclopedia.ranker import Ranker
from harken.daemon.models import store, zim
from harken.daemon.models.loading import loading
from harken.daemon.runtime.messages import Health, LoadFailed

MOST_CHECKED_BYTES = 10**9
"""A larger file would take a board minutes to read at each start. Its damage is found when it is met."""
UNRANKED = -11.0


class Shelf:
    def __init__(
        self,
        archives: Sequence[store.Model],
        ranker: store.Model | None,
        announce: Callable[[object], None],
        threads: int = 1,
    ) -> None:
        self._threads = threads
        self._archives, self._ranker_model, self._announce = archives, ranker, announce
        self._ranker: Ranker | None = None
        self._encyclopedia = Encyclopedia(self._rank)
        self._stamps: dict[store.Model, object] = {}
        self._reported: str | None = None
        self._lock = threading.Lock()
        with self.consulted():
            pass

    @contextmanager
    def consulted(self) -> Iterator[Encyclopedia]:
        """A file that has changed since it was opened is opened afresh."""
        with self._lock:
            for archive in self._archives:
                if self._stamps.get(archive) != (stamp := _stamp(archive)):
                    self._stamps[archive] = stamp
                    self._encyclopedia.open(archive.path)
                    # The mender reads the catalogue's own.
                    if not (archive.source or archive.path in self._encyclopedia.faults):
                        threading.Thread(target=self._check, args=(archive, stamp), daemon=True).start()
            try:
                yield self._encyclopedia
            finally:
                self._report()

    def _check(self, archive: store.Model, stamp: object) -> None:
        """A wrong byte need not stop libzim, which would then give wrong words."""
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 19)
        with suppress(OSError):
            if archive.path.stat().st_size <= MOST_CHECKED_BYTES and not zim.is_whole(archive.path):
                with self._lock:
                    if self._stamps[archive] == stamp:
                        self._encyclopedia.set_aside(BadArchive(archive.path, "is damaged"))
                        self._report()

    def _report(self) -> None:
        if (problem := " ".join(self._encyclopedia.faults.values())) != self._reported:
            self._reported = problem
            self._announce(Health("archives", problem))

    def _rank(self, question: str, sentences: Sequence[str]) -> list[float]:
        """The ranker is loaded when it is first needed. Without it, no sentence counts as relevant."""
        if sentences and self._ranker_model and not self._ranker:
            try:
                with loading(self._ranker_model):
                    self._ranker = Ranker(self._ranker_model.path, self._threads)
                self._announce(Health("ranker"))
            except HarkenError as error:
                self._announce(Health("ranker", str(error)))
                self._announce(LoadFailed("ranker"))
        return self._ranker.scores(question, sentences) if self._ranker else [UNRANKED] * len(sentences)


def _stamp(archive: store.Model) -> object:
    try:
        status = archive.path.stat()
    except OSError as error:
        return error.errno
    return status.st_ino, status.st_size, status.st_ctime_ns
