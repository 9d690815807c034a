"""The released database, schema 1, is carried over whole."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from harken.daemon.storage.database import Database
from tests.household import DAY, Household

DUMP = Path(__file__).with_name("schema_1.sql").read_text()
UNTOUCHED = ("preferences", "notices", "tasks", "task_histories", "list_items", "facts")

KILL_AT_EACH_STATEMENT = """
import itertools, os, pathlib, shutil, signal, sys
from harken.daemon.storage import files

old, connect = pathlib.Path(sys.argv[1]), files.connect
for last in itertools.count(1):
    folder = shutil.copytree(old, old.with_name(f"killed {last}"))
    if not os.fork():
        statements = itertools.count(1)
        def traced(target):
            db = connect(target)
            db.execute("PRAGMA cache_size = 1")  # So that changed pages reach the file before the commit.
            db.set_trace_callback(lambda _: next(statements) == last and os.kill(os.getpid(), signal.SIGKILL))
            return db
        files.connect = traced
        files.mirror.note_changes = lambda *_: os._exit(0)  # The first thing after the migration.
        files.Files(folder / "harken.db", files.shipped_migrations()).open()
    if os.wait()[1] == 0:
        break
"""


def released(folder):
    folder.mkdir()
    for name in ("harken.db", "harken.db.copy"):
        with closing(sqlite3.connect(folder / name)) as db:
            db.executescript(DUMP)
    return folder


def rows(file, *tables):
    with closing(sqlite3.connect(file)) as db:
        return {table: db.execute(f"SELECT * FROM {table}").fetchall() for table in tables}


def test_every_row_is_kept_and_goes_on_working(tmp_path):
    folder = released(tmp_path / "state")
    before = rows(folder / "harken.db", "agenda", *UNTOUCHED)

    with Household(folder) as home:
        assert rows(folder / "harken.db.before-2", "agenda", *UNTOUCHED) == before
        assert rows(folder / "harken.db", *UNTOUCHED) == {table: before[table] for table in UNTOUCHED}
        assert (
            home.ask("alarm.list") == "You have 2 alarms: work at 6:30 AM every weekday and 9 AM on Saturday."
        )
        assert "At 8 PM every day: take the 'blue' pill." in home.ask("reminder.list")
        assert "paused" in home.ask("timer.status", name="tea")
        assert home.ask("system.missed").startswith("You missed your egg timer")
        assert home.context.agenda.add("timer", "", home.context.clock.countdown(9**9)).id == 9

        mornings = [heard for heard in home.live(4 * DAY, step=600) if "06:3" in heard]
        assert mornings == ["Tue 06:30 CET", "Thu 06:30 CET", "Fri 06:30 CET"]  # Wednesday was called off.


def test_words_that_are_replaced_leave_the_backup(tmp_path):
    with Household(released(tmp_path / "state")) as home:
        home.ask("reminder.rename", which="pill", text="take the vitamins")
        home.ask("list.change", old=["figs"], items=["dates"])

        assert home.files_holding("blue") == home.files_holding("figs") == []
        assert "harken.db.before-2" in home.files_holding("oats")


def test_a_reminder_that_has_been_heard_leaves_the_backup(tmp_path):
    with Household(tmp_path) as home:
        home.ask("reminder.set", text="collect the prescription", seconds=60)
        home.ask("list.add", items=["oats"])
        (tmp_path / "harken.db.before-2").write_bytes((tmp_path / "harken.db").read_bytes())

        assert "prescription" in home.hear(60)[0]

        assert home.files_holding("prescription") == []
        assert "harken.db.before-2" in home.files_holding("oats")


def test_a_kill_at_any_statement_of_the_migration_loses_nothing(tmp_path):
    old = released(tmp_path / "old")
    subprocess.run([sys.executable, "-c", KILL_AT_EACH_STATEMENT, old], check=True, timeout=60)
    killed = [*tmp_path.glob("killed *")]
    assert any(journal.stat().st_size for journal in tmp_path.glob("killed */harken.db-journal"))

    def migrated(folder):
        with closing(Database(folder / "harken.db")) as database:
            assert not database.problem
            assert not database.take_news()
        return rows(folder / "harken.db", "agenda", "routines", "sqlite_sequence", *UNTOUCHED)

    whole = migrated(old)
    assert len(whole["agenda"]) == 6
    for folder in killed:
        assert migrated(folder) == whole, folder.name
