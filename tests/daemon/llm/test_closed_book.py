"""The real quick model, asked for a few words."""

import pytest

from harken.daemon.language import endpoint
from harken.daemon.llm.native import Native


@pytest.fixture(scope="module")
def book(llm):
    return llm.closed_book()


def never():
    return False


def test_it_is_surer_of_what_it_knows_than_of_what_it_makes_up(book):
    known = book.answer("Who wrote Hamlet?", never)
    assert "Shakespeare" in known.text
    assert known.probability > 0.5 > book.answer("Who first climbed Mount Orrin?", never).probability


def test_a_question_that_was_read_ahead_is_answered_with_no_more_work(book):
    book.preview("What is the capital of Norway,", never)
    assert book.answer("what is the capital of Norway?", lambda: True).text == "Oslo"


def test_the_words_before_a_misheard_last_one_are_not_read_again(book, monkeypatch):
    book.preview("Who was the first woman to fly across the Atlas", never)
    read, evaluate = [], Native.evaluate
    monkeypatch.setattr(Native, "evaluate", lambda *args: read.append(len(args[2])) or evaluate(*args))

    assert "Earhart" in book.answer("Who was the first woman to fly across the Atlantic?", never).text
    assert read[0] <= 6


def test_it_tells_a_whole_question_from_a_part(book):
    def odds(question):
        weighed = []
        book.answer(question, never, weighed.append)
        return weighed[-1]

    assert odds("What is the largest") < endpoint.FRAGMENT_ODDS
    assert odds("What is the largest desert in Africa") > endpoint.WHOLE_ODDS


def test_a_cancelled_question_or_one_that_is_too_long_has_no_answer(book):
    assert book.answer("Who painted Guernica?", lambda: True) is None
    assert not book.answer("Who wrote Hamlet " + "and so on " * 50, never).text


@pytest.mark.parametrize("is_damaged", [False, True])
def test_the_examples_are_read_once_and_then_come_from_the_disk(llm, tmp_path, monkeypatch, is_damaged):
    monkeypatch.setenv("CACHE_DIRECTORY", str(tmp_path))
    wanted = llm.closed_book().answer("What is the capital of Spain?", never)
    [file] = tmp_path.glob("prompts/*")
    if is_damaged:
        file.write_bytes(file.read_bytes()[:-9] + bytes(9))
    book, polls = llm.closed_book(), []
    book.prime(lambda: bool(polls.append(1)))
    assert bool(polls) == is_damaged
    assert book.answer("What is the capital of Spain?", never) == wanted
