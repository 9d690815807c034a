"""The database as the rest of Harken sees it: safe from any thread, and there even when the disk is not."""

import errno
import logging
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import Enum, auto
from pathlib import Path
from typing import TypeVar

from harken.daemon.language.replies import say
from harken.daemon.storage import mirror
from harken.daemon.storage.files import (
    DamagedError,
    Files,
    NewerSchemaError,
    is_damage,
    result_code,
    shipped_migrations,
)
from harken.daemon.storage.shadow import Shadow
from harken.daemon.tools.tool import Refusal

log = logging.getLogger(__name__)

T = TypeVar("T")

FILE_NAME = "harken.db"
READ_TIMEOUT_S = 0.02


class Cause(Enum):
    """Why the database's file cannot be used."""

    FULL = auto()
    READ_ONLY = auto()
    LOCKED = auto()
    FAILING = auto()
    NEWER = auto()
    DAMAGED = auto()

    def __str__(self) -> str:
        return say("storage.cause", kind=self.name.lower())


_CAUSE_BY_CODE = {
    sqlite3.SQLITE_FULL: Cause.FULL,
    sqlite3.SQLITE_READONLY: Cause.READ_ONLY,
    sqlite3.SQLITE_PERM: Cause.READ_ONLY,
    sqlite3.SQLITE_BUSY: Cause.LOCKED,
    sqlite3.SQLITE_IOERR: Cause.FAILING,
    sqlite3.SQLITE_CANTOPEN: Cause.FAILING,
    sqlite3.SQLITE_CORRUPT: Cause.DAMAGED,
    sqlite3.SQLITE_NOTADB: Cause.DAMAGED,
}
_CAUSE_BY_ERRNO = {
    errno.ENOSPC: Cause.FULL,
    errno.EDQUOT: Cause.FULL,
    errno.EROFS: Cause.READ_ONLY,
    errno.EACCES: Cause.READ_ONLY,
}
_FAULTS = (sqlite3.DatabaseError, OSError, NewerSchemaError)


class StorageError(Refusal):
    """A write failed, and nothing was saved. The text says why, in words fit to be spoken."""

    def __init__(self, cause: Cause) -> None:
        super().__init__(say("storage.not_saved", cause=cause))


def cause_of(error: Exception) -> Cause:
    if isinstance(error, NewerSchemaError):
        return Cause.NEWER
    if isinstance(error, OSError):
        return _CAUSE_BY_ERRNO.get(error.errno or 0, Cause.FAILING)
    return _CAUSE_BY_CODE.get(result_code(error), Cause.FAILING)


class Database:
    """One SQLite file. Opening it never fails.

    While the file cannot be used, a stand-in in memory takes its place so that alarms still ring.
    Every write first tries the file again, so mending the disk needs no restart.
    """

    def __init__(self, file: Path, migrations: Sequence[str] | None = None) -> None:
        self._cause: Cause | None = None
        self.folder = file.parent
        self._files = Files(file, migrations or shipped_migrations())
        self._lock = threading.RLock()
        self._watchers: list[Callable[[], None]] = []
        self._news: list[str] = []
        self._db = self._files.in_memory(None)
        self._shadow = Shadow(self._db)
        self._stand_in_replaces_file = False
        self._unsaved: mirror.Changes = set()
        self._copy_lags = False
        try:
            self._open()
        except _FAULTS as error:
            self._stand_in(cause_of(error))
            self._news.append(say("storage.unusable", cause=self._cause))

    @property
    def problem(self) -> str:
        """Why nothing can be saved, fit to be spoken and logged. Empty while all is well."""
        return str(self._cause or "")

    @property
    def needs_mending(self) -> bool:
        return bool(self._cause) or self._copy_lags

    def mend(self) -> None:
        """Saves what only memory holds, and brings the copy up to date, if the disk now allows it."""
        with self._lock, suppress(StorageError):
            if self._cause:
                self._return_to_file(self._cause)
                self._tell_watchers()
            if self._copy_lags:
                self._keep_copies(forgetting=False)

    def watch(self, changed: Callable[[], None]) -> None:
        """Calls `changed` after every write, on the writer's thread. It must not block."""
        self._watchers.append(changed)

    def take_news(self) -> list[str]:
        """What the household should be told about its data. Each sentence is given once."""
        with self._lock:
            news, self._news = self._news, []
        return news

    def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        """Runs a query. It never waits for another thread's write, which can take seconds on a worn card."""
        if not self._lock.acquire(timeout=READ_TIMEOUT_S):
            return self._shadow.rows(query, values)
        is_writing = False
        try:
            is_writing = self._db.in_transaction
            return self._db.execute(query, values).fetchall()
        except _FAULTS as error:
            if is_writing:
                raise
            self._recover(error)
            return self._db.execute(query, values).fetchall()
        finally:
            self._lock.release()

    @contextmanager
    def write(self, *, forgetting: bool = False) -> Iterator[sqlite3.Connection]:
        """A transaction that is on the disk when the block ends, or else raises `StorageError`.

        It joins one that this thread has open. What it deletes leaves every backup. With `forgetting`,
        a damaged file that may hold it goes too.
        """
        with self._lock:
            if self._db.in_transaction:
                yield self._db
                return
            if not self._cause and self._files.has_gone_bad():
                self._recover(DamagedError())
            if self._cause:
                self._return_to_file(self._cause)
            try:
                with self._transaction() as db:
                    before = db.total_changes
                    yield db
            except _FAULTS as error:
                raise StorageError(self._recover(error)) from None
            if db.total_changes != before:
                self._keep_copies(forgetting)
                self._tell_watchers()

    def write_anyway(self, change: Callable[[sqlite3.Connection], T]) -> T:
        """Like `write`, but falls back to memory. It is for records of which no reply says they are saved."""
        with self._lock:
            with suppress(StorageError), self.write() as db:
                return change(db)
            with self._transaction() as db:
                result = change(db)
            self._tell_watchers()
            return result

    def close(self) -> None:
        with self._lock:
            if self._cause:
                with suppress(StorageError):
                    self._return_to_file(self._cause)
            self._db.close()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._db as db:
            db.execute("BEGIN IMMEDIATE")
            yield db
        self._shadow.catch_up()

    def _tell_watchers(self) -> None:
        for changed in self._watchers:
            changed()

    def _keep_copies(self, forgetting: bool) -> None:
        """The write itself is safe by now, so a failure here is logged and not raised."""
        try:
            if forgetting:
                self._files.forget_deleted(self._db)
            else:
                self._files.forget_ended(self._db)
            self._files.refresh_copy(self._db)
            self._copy_lags = False
        except _FAULTS as error:
            if not self._copy_lags:
                log.warning("No copy made: %s", cause_of(error), extra={"HARKEN_EVENT": "storage.no_copy"})
            self._copy_lags = True
            if forgetting:
                with suppress(OSError):
                    self._files.copy.unlink()

    def _open(self) -> None:
        try:
            self._use(self._files.open())
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            self._restore()
        if self._files.copy_is_behind():
            self._keep_copies(forgetting=False)

    def _restore(self) -> None:
        outcome = say("storage.restored") if self._files.restore() else say("storage.lost")
        log.error("The database was damaged. %s", outcome, extra={"HARKEN_EVENT": "storage.damaged"})
        self._news.append(say("storage.damaged", outcome=outcome))
        self._use(self._files.open())

    def _recover(self, error: Exception) -> Cause:
        """Leaves a database that works in place of the one that failed, and gives the cause."""
        if isinstance(error, sqlite3.Error) and result_code(error) not in _CAUSE_BY_CODE:
            raise error  # A mistake in a statement is not the file's fault.
        if self._cause:
            return self._cause
        cause = cause_of(error)
        self._db.close()
        if cause == Cause.DAMAGED:
            with suppress(*_FAULTS):
                self._restore()
                self._tell_watchers()
                return cause
        self._stand_in(cause)
        return cause

    def _stand_in(self, cause: Cause) -> None:
        sources = [] if cause == Cause.NEWER else [self._files.main, self._files.copy]
        for source in [*sources, None]:
            with suppress(*_FAULTS):
                self._use(self._files.in_memory(source), cause)
                break
        # Only a stand-in that began as the file itself may later overwrite it.
        self._stand_in_replaces_file = source == self._files.main and cause != Cause.LOCKED
        self._unsaved = set()
        if source:  # The rows of one that began empty would take the numbers of others.
            mirror.note_changes(self._db, self._unsaved, "unsaved")

    def _return_to_file(self, cause: Cause) -> None:
        try:
            if self._stand_in_replaces_file:
                self._files.take_back(self._db)
            elif cause == Cause.LOCKED:
                self._files.merge(self._db, self._unsaved)
            self._open()
        except _FAULTS:
            raise StorageError(cause) from None

    def _use(self, db: sqlite3.Connection, cause: Cause | None = None) -> None:
        self._shadow = Shadow(db)
        self._db.close()
        self._db = db
        if cause:
            log.error(
                "Nothing can be saved in %s: %s", self._files.main, cause,
                extra={"HARKEN_EVENT": "storage.unusable"},
            )  # fmt: skip
        elif self._cause:
            log.info("The database can be used again", extra={"HARKEN_EVENT": "storage.usable"})
        self._cause = cause
