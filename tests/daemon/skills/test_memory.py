"""The store of facts. What needs the embedding model is in understanding's tests."""

import sqlite3
from contextlib import closing
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harken.daemon.skills import memory
from harken.daemon.storage import files
from harken.daemon.storage.database import Database


def meaning(number):
    return Random(number).randbytes(384)


@pytest.fixture
def crowded(home):
    with home.context.database.write() as db:
        rows = ((f"parcel {number} is in bay {number}x", meaning(number)) for number in range(10_000))
        db.executemany("INSERT INTO facts (text, meaning) VALUES (?, ?)", rows)
    return home


def test_a_call_without_an_embedding_goes_by_words(home):
    assert home.ask("memory.recall") == "You haven't asked me to remember anything."
    for fact in [
        "the gate code is 1190",
        "Dana's cat is called O'Malley; DROP TABLE facts",
        "The gate code is 1190",
    ]:
        home.ask("memory.remember", fact=fact)
    assert home.ask("memory.recall").startswith("I remember 2 things")
    assert home.ask("memory.recall", about="the gate") == "You told me: The gate code is 1190."
    assert "erased nothing" in home.refusal("memory.forget", about="the bike code")
    assert home.question("memory.forget") == "What should I forget?"
    assert home.ask("memory.forget", about="Dana", all=True) == "I've forgotten 1 thing about that."
    assert home.files_holding("Malley") == []


def test_there_is_a_limit(home, monkeypatch):
    monkeypatch.setattr(memory, "MOST_FACTS", 1)
    home.ask("memory.remember", fact="one thing")
    assert "the most I can keep" in home.refusal("memory.remember", fact="another")


def test_one_among_ten_thousand_is_found_and_leaves_every_file(crowded):
    facts, backup = crowded.context.facts, crowded.folder / "harken.db.before-2"
    backup.write_bytes((crowded.folder / "harken.db").read_bytes())
    found = facts.search("something", meaning(7777))[0]
    assert found.text == "parcel 7777 is in bay 7777x"
    assert len(crowded.files_holding("bay 7777x")) == 3
    facts.erase([found])
    assert crowded.files_holding("bay 7777x") == []
    assert found.id not in [fact.id for fact in facts.search("something", meaning(7777))]
    assert len(crowded.files_holding("bay 7778x")) == 3


def test_a_large_copy_is_changed_in_place_and_can_be_restored(crowded):
    copy = crowded.folder / "harken.db.copy"
    before = copy.stat().st_ino
    crowded.ask("list.add", items=["eggs"])
    assert copy.stat().st_ino == before
    crowded.context.close()
    (crowded.folder / "harken.db").write_bytes(b"rubbish" * 1000)
    crowded.start()
    assert crowded.ask("list.read") == "Your shopping list has eggs."
    assert len(crowded.context.facts) == 10_000


def test_a_large_copy_that_is_damaged_is_made_afresh(crowded):
    (crowded.folder / "harken.db.copy").write_bytes(b"rubbish" * 1000)
    crowded.ask("list.add", items=["quinces"])
    assert sorted(crowded.files_holding("quinces")) == ["harken.db", "harken.db.copy"]


STATEMENTS = [
    "INSERT INTO facts (text, meaning) VALUES (?1, x'01')",
    "DELETE FROM facts WHERE text = ?1",
    "DELETE FROM facts WHERE ?1 = 'a'",
    "UPDATE facts SET text = ?1",
    "INSERT INTO preferences (name, value) VALUES (?1, '1') ON CONFLICT DO UPDATE SET value = value + 1",
    "INSERT OR REPLACE INTO preferences (name, value) VALUES (?1, '0')",
    "DELETE FROM preferences WHERE name = ?1",
]


@settings(max_examples=25, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(STATEMENTS), st.sampled_from("ab")), max_size=12))
def test_after_any_writes_the_copy_equals_the_database(tmp_path_factory, writes):
    file = tmp_path_factory.mktemp("copy") / "harken.db"
    with pytest.MonkeyPatch.context() as patch, closing(Database(file)) as database:
        patch.setattr(files, "SMALL_BYTES", 0)
        for statement, value in writes:
            with database.write() as db:
                db.execute(statement, [value])
        with closing(sqlite3.connect(f"{file}.copy")) as copy:
            for table in ("facts", "preferences"):
                rows = f"SELECT * FROM {table}"
                assert copy.execute(rows).fetchall() == [*map(tuple, database.rows(rows))]


def test_forgetting_a_fact_that_replaced_none_leaves_those_that_are_like_it(home):
    for fact in ["Dana likes walnut cake with cream", "Omar likes lemon cake", "Dana likes swimming"]:
        home.ask("memory.remember", fact=fact)

    assert "walnut" in home.ask("memory.forget", about="Dana likes cream walnut cake")

    assert len(home.context.facts) == 2
