"""Opens, migrates, copies and restores the database's files."""

import logging
import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from importlib.resources import files
from pathlib import Path

from harken.daemon.storage import mirror

log = logging.getLogger(__name__)

BUSY_SECONDS = 0.5
SMALL_BYTES = 256 * 1024
WORDS = {"name", "item", "text"}
"""The columns that hold what the household has said."""


class NewerSchemaError(Exception):
    """The file was written by a later version of Harken."""


class DamagedError(sqlite3.DatabaseError):
    """Damage that SQLite does not raise by itself."""

    sqlite_errorcode = sqlite3.SQLITE_CORRUPT


def shipped_migrations() -> list[str]:
    scripts = (files("harken.daemon.storage") / "migrations").iterdir()
    return [script.read_text() for script in sorted(scripts, key=lambda script: script.name)]


def result_code(error: Exception) -> int:
    """SQLite's primary result code, or 0 for an error that is not SQLite's."""
    code: int = getattr(error, "sqlite_errorcode", 0)
    return code & 0xFF


def is_damage(error: Exception) -> bool:
    return result_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def connect(target: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(target, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    db.row_factory = sqlite3.Row
    db.text_factory = lambda raw: raw.decode(errors="replace")  # One bad byte must not hide every row.
    db.execute("PRAGMA secure_delete = ON")
    return db


def version_of(db: sqlite3.Connection) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    return version


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class Files:
    """The database, its last good copy, a backup from before each migration, and a damaged one."""

    def __init__(self, main: Path, migrations: Sequence[str]) -> None:
        self.main = main
        self.copy = self._beside(".copy")
        self.damaged = self._beside(".damaged")
        self._journal = self._beside("-journal")
        self._migrations = migrations
        self._changes: mirror.Changes = set()
        self._copy_lacks_only_changes = False

    def open(self) -> sqlite3.Connection:
        """The database, checked and up to date. Writes nothing if it already was."""
        self.main.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.main.exists():
            self.main.touch(0o600)
        db = connect(self.main)
        try:
            self._check(db)
            if version_of(db) == 0 and self.copy.exists():
                raise DamagedError  # Emptied or removed, which SQLite takes for a new database.
            # Unlike a write-ahead log, this journal keeps nothing after a commit, and a full or
            # read-only disk can still be read.
            db.execute("PRAGMA journal_mode = TRUNCATE")
            db.execute("PRAGMA synchronous = FULL")
            self._migrate(db, back_up=True)
            mirror.note_changes(db, self._changes, "copy")
            self._copy_lacks_only_changes = False  # A crash may have come between the two.
        except BaseException:
            db.close()
            raise
        return db

    def in_memory(self, source: Path | None) -> sqlite3.Connection:
        """A database in memory that holds what `source` holds."""
        memory = connect(":memory:")
        if source:
            with closing(connect(source.resolve(strict=True))) as db:
                self._check(db)
                memory.deserialize(db.serialize())
        self._migrate(memory, back_up=False)
        return memory

    def take_back(self, stand_in: sqlite3.Connection) -> None:
        """Replaces the database with the one that stood in for it."""
        try:
            self.open().close()  # Takes the backup, if a migration is still to do.
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
        self._journal.unlink(missing_ok=True)  # It would be rolled back into the wrong file.
        self._write(stand_in, self.main)

    def merge(self, stand_in: sqlite3.Connection, changes: mirror.Changes) -> None:
        """Writes only the rows that a stand-in has changed, so that another program's changes are kept.

        Raises at once while that program still has the file in use, if only for reading.
        """
        try:
            with closing(connect(self.main)) as db:
                db.executescript("PRAGMA busy_timeout = 0; BEGIN EXCLUSIVE; ROLLBACK")
            db = self.open()
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            return  # Whoever opens it next restores it, and says so.
        with closing(db):
            mirror.replay(stand_in, changes, db)

    def restore(self) -> bool:
        """Sets the damaged file aside and puts the last good copy in its place, if there is one."""
        if self.main.exists():
            self.main.replace(self.damaged)
        self._journal.unlink(missing_ok=True)
        try:
            with closing(self.in_memory(self.copy)) as db:
                self._write(db, self.main)
        except FileNotFoundError:
            return False
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            self.copy.replace(self._beside(".damaged-copy"))
            return False
        return True

    def copy_is_behind(self) -> bool:
        """Whether the last good copy is out of date, missing or damaged."""
        return self._is_damaged(self.copy) or self.copy.stat().st_mtime_ns < self.main.stat().st_mtime_ns

    def has_gone_bad(self) -> bool:
        """Whether the file has been damaged since it was opened.

        An open connection's cache hides damage. A large file is checked only when it is opened.
        """
        with suppress(OSError):
            if self.main.stat().st_size > SMALL_BYTES:
                return False
        return self._is_damaged(self.main)

    def refresh_copy(self, db: sqlite3.Connection) -> None:
        """Brings the last good copy up to date.

        A small database is copied whole, which also mends a copy that has gone bad.
        """
        can_replay, self._copy_lacks_only_changes = self._copy_lacks_only_changes, False
        if not (can_replay and self.main.stat().st_size > SMALL_BYTES and self._replay(db)):
            self._beside(".copy-journal").unlink(missing_ok=True)
            self._write(db, self.copy)
        self._changes.clear()
        self._copy_lacks_only_changes = True

    def forget_deleted(self, db: sqlite3.Connection) -> None:
        """Removes from the older files whatever the database no longer has."""
        for damaged in self.main.parent.glob(f"{self.damaged.name}*"):
            damaged.unlink()  # It cannot be edited.
        self._prune_backups(db, None)

    def forget_ended(self, db: sqlite3.Connection) -> None:
        """Removes from the backups what has gone since the last copy, such as a reminder that was heard."""
        self._prune_backups(db, self._changes)

    def _prune_backups(self, db: sqlite3.Connection, among: mirror.Changes | None) -> None:
        for backup in self.main.parent.glob(f"{self.main.name}.before-*"):
            try:
                _delete_rows_missing_from(db, backup, among)
            except sqlite3.Error:
                backup.unlink()

    def _replay(self, db: sqlite3.Connection) -> bool:
        with suppress(sqlite3.Error, OSError), closing(connect(self.copy.resolve(strict=True))) as copy:
            mirror.replay(db, self._changes, copy)
            return True
        return False

    def _is_damaged(self, file: Path) -> bool:
        try:
            with closing(connect(file.resolve(strict=True))) as db:
                self._check(db)
                return version_of(db) == 0
        except (OSError, sqlite3.DatabaseError, NewerSchemaError) as error:
            return isinstance(error, FileNotFoundError) or is_damage(error)

    def _beside(self, ending: str) -> Path:
        return self.main.with_name(self.main.name + ending)

    def _check(self, db: sqlite3.Connection) -> None:
        if version_of(db) > len(self._migrations):
            raise NewerSchemaError
        try:
            verdict = db.execute("PRAGMA integrity_check(1)").fetchone()[0]
        except sqlite3.OperationalError as error:
            if result_code(error) != sqlite3.SQLITE_ERROR:
                raise
            verdict = "unsupported file format"
        if verdict != "ok" or version_of(db) < 0:
            raise DamagedError

    def _migrate(self, db: sqlite3.Connection, back_up: bool) -> None:
        done = version_of(db)
        for number, script in enumerate(self._migrations[done:], done + 1):
            if back_up and done:
                self._write(db, self._beside(f".before-{number}"))
                log.info("Migrating to schema %d", number, extra={"HARKEN_EVENT": "storage.migrating"})
            db.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT;")

    def _write(self, db: sqlite3.Connection, target: Path) -> None:
        """Replaces `target` in one step. VACUUM copies rows, not pages, so damage is not passed on."""
        draft = self._beside(".draft")
        try:
            draft.unlink(missing_ok=True)
            draft.touch(0o600)
            db.execute("VACUUM INTO ?", [str(draft)])
            sync(draft)
            draft.replace(target)
            sync(target.parent)
        finally:
            draft.unlink(missing_ok=True)


def _delete_rows_missing_from(db: sqlite3.Connection, backup: Path, among: mirror.Changes | None) -> None:
    current = {name for (name,) in db.execute(mirror.TABLES)}
    with closing(connect(backup)) as old, old:
        old.execute("BEGIN")
        for (table,) in old.execute(mirror.TABLES).fetchall():
            # A row whose words were replaced goes too, since the backup has the old ones.
            columns = {row["name"] for row in old.execute("SELECT name FROM pragma_table_info(?)", [table])}
            rows = f'SELECT {", ".join(["id", *columns & WORDS])} FROM "{table}"'
            if among is not None:
                rows += f" WHERE id IN ({', '.join(str(row) for name, row in among if name == table)})"
            kept = set(map(tuple, db.execute(rows))) if table in current else set()
            gone = {row[0] for row in set(map(tuple, old.execute(rows))) - kept}
            old.executemany(f'DELETE FROM "{table}" WHERE id = ?', [[row] for row in gone])
