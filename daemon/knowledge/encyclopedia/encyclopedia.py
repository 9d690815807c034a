"""The archives together. One that turns out to be damaged is set aside and named, and the others go on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from operator import attrgetter, methodcaller
from pathlib import Path

from harken.daemon.knowledge.encyclopedia.archive import Archive, BadArchive
from harken.daemon.knowledge.encyclopedia.retrieval import Retrieval
from harken.daemon.knowledge.excerpts import Excerpt, key_words
from harken.daemon.language import stems, trivia

MOST_RANKED = 4
MOST_SUPPORTING = 2
LEAST_COVERAGE = 0.3

Rank = Callable[[str, Sequence[str]], list[float]]


class Encyclopedia:
    def __init__(self, rank: Rank) -> None:
        self.faults: dict[Path, str] = {}
        """Why each archive that is not in use is not."""
        self._rank = rank
        self._archives: dict[Path, Archive] = {}
        # A question is searched for again with each model's answer, so the last one's work is kept.
        self._question = ""
        self._retrievals: dict[Archive, Retrieval] = {}
        self._scores: dict[str, float] = {}

    def open(self, path: Path) -> None:
        try:
            self._archives[path] = Archive(path)
        except BadArchive as fault:
            self.set_aside(fault)
        else:
            self.faults.pop(path, None)

    def set_aside(self, fault: BadArchive) -> None:
        self._archives.pop(fault.path, None)
        self.faults[fault.path] = str(fault)

    def opening(self, question: str) -> Excerpt | None:
        """For "who was ...", "what is ..." and "where is ...", the first sentence of that article."""
        if not key_words(name := trivia.asks_about(question)):
            return None
        openings = self._from_each(partial(_opening, name))
        is_where = trivia.wanted(question) == "place"
        return next((each for each in openings if not is_where or trivia.says_where(each.text)), None)

    def named(self, question: str) -> list[Excerpt]:
        """The sentences of the articles that the question names, the likeliest first. It is quick."""
        return _likeliest(question, self._retrieve(question, Retrieval.named))

    def search(self, question: str, answers: Sequence[str]) -> list[Excerpt]:
        """The likeliest sentences, and those that bear out a proposed answer, the most relevant first."""
        found = _likeliest(question, self._retrieve(question, attrgetter("found")))
        chosen = found[:MOST_RANKED]
        for answer in answers:
            about = self._retrieve(question, methodcaller("about", answer))
            holding = [
                each for each in _likeliest(question, found + about) if each.bears_out(question, answer)
            ]
            chosen += holding[:MOST_SUPPORTING]
        return sorted(self._ranked(question, dict.fromkeys(chosen)), key=lambda each: -each.relevance)

    def _retrieve(self, question: str, read: Callable[[Retrieval], list[Excerpt]]) -> list[Excerpt]:
        if question != self._question:
            self._question, self._retrievals, self._scores = question, {}, {}

        def from_one(archive: Archive) -> list[Excerpt]:
            if archive not in self._retrievals:
                self._retrievals[archive] = Retrieval(archive, question)
            return read(self._retrievals[archive])

        return self._from_each(from_one)

    def _ranked(self, question: str, excerpts: Iterable[Excerpt]) -> list[Excerpt]:
        texts = {each: _with_title(each) for each in excerpts}
        new = [text for text in texts.values() if text not in self._scores]
        self._scores |= zip(new, self._rank(question, new), strict=True)
        return [replace(each, relevance=self._scores[text]) for each, text in texts.items()]

    def _from_each(self, read: Callable[[Archive], Iterable[Excerpt]]) -> list[Excerpt]:
        excerpts: list[Excerpt] = []
        for path, archive in list(self._archives.items()):
            try:
                excerpts += read(archive)
            except (RuntimeError, KeyError, UnicodeDecodeError):
                self.set_aside(BadArchive(path, "is damaged"))
        return excerpts


def _opening(name: str, archive: Archive) -> list[Excerpt]:
    bare = trivia.without_article(name)
    paths = filter(None, map(archive.titled, dict.fromkeys((bare, name, stems.other_number(bare)))))
    return [
        Excerpt(article.sentences[0], article.name, archive.name)
        for article in map(archive.article, paths)
        if article.sentences
    ]


def _likeliest(question: str, excerpts: Iterable[Excerpt]) -> list[Excerpt]:
    def promise(each: Excerpt) -> float:
        hints = 0.15 * each.is_named + 0.1 * each.is_opening + 0.2 * trivia.could_answer(question, each.text)
        return each.coverage + 0.3 * each.article_coverage + hints

    fitting = (each for each in dict.fromkeys(excerpts) if each.coverage >= LEAST_COVERAGE)
    return sorted(fitting, key=promise, reverse=True)


def _with_title(excerpt: Excerpt) -> str:
    is_there = excerpt.article.casefold() in excerpt.text.casefold()
    return excerpt.text if is_there else f"{excerpt.article}: {excerpt.text}"
