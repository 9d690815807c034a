"""The library's process: the reference sources, and the encyclopedia with its ranker."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from harken.config.schema import Settings
from harken.daemon.knowledge.case import Case
from harken.daemon.knowledge.excerpts import Excerpt
from harken.daemon.knowledge.source import Finding, Query
from harken.daemon.language import trivia
from harken.daemon.models.store import Model
from harken.daemon.runtime.messages import Health
from harken.daemon.runtime.port import Port
from harken.daemon.runtime.worker import WorkerSpec

if TYPE_CHECKING:
    from harken.daemon.knowledge.encyclopedia.encyclopedia import Encyclopedia
    from harken.daemon.knowledge.encyclopedia.shelf import Shelf


@dataclass(frozen=True)
class LookUp:
    """The search for what the sources can answer by themselves. It is answered with `LookedUp`."""

    query: Query
    in_archives: bool = True


@dataclass(frozen=True)
class LookedUp:
    finding: Finding | None = None
    named: tuple[Excerpt, ...] = ()
    """The likeliest sentences of the articles that the question names, unranked."""


@dataclass(frozen=True)
class SearchArchives:
    """The search that also looks for sentences that bear out these answers."""

    question: str
    answers: tuple[str, ...]


@dataclass(frozen=True)
class Searched:
    ranked: tuple[Excerpt, ...] = ()


MOST_NAMED = 4


def worker_spec(settings: Settings, archives: Sequence[Model], ranker: Model | None) -> WorkerSpec:
    return WorkerSpec("library", partial(LibraryWorker, settings, archives, ranker), niceness=1)


class LibraryWorker:
    def __init__(
        self, settings: Settings, archives: Sequence[Model], ranker: Model | None, port: Port
    ) -> None:
        from harken.daemon.knowledge.sources import open_sources
        from harken.daemon.models import store

        self._sources = open_sources(settings)
        self._port = port
        self._shelf: Shelf | None = None
        # One from the catalogue that is yet to be fetched is no fault. This worker is renewed when it comes.
        if present := [each for each in archives if not each.source or store.is_present(each)]:
            from harken.daemon.knowledge.encyclopedia import shelf

            self._shelf = shelf.Shelf(present, ranker, port.announce, settings.models.threads)
        else:
            port.announce(Health("archives"))

    def work(self, job: LookUp | SearchArchives) -> None:
        if isinstance(job, LookUp):
            errors: list[Exception] = []
            self._port.send(self._look_up(job, errors))
            if errors:
                raise errors[0]  # For the journal. The other sources have been asked.
        elif self._shelf:
            with self._shelf.consulted() as encyclopedia:
                self._port.send(Searched(tuple(encyclopedia.search(job.question, job.answers))))
        else:
            self._port.send(Searched())

    def _look_up(self, job: LookUp, errors: list[Exception]) -> LookedUp:
        for source in self._sources:
            try:
                if finding := source.answer(job.query):
                    return LookedUp(finding)
            except Exception as error:
                errors.append(error)
        if not (self._shelf and job.in_archives):
            return LookedUp()
        with self._shelf.consulted() as encyclopedia:
            return look_up_in(encyclopedia, job.query.text)


def look_up_in(encyclopedia: "Encyclopedia", question: str) -> LookedUp:
    """A sentence that plainly answers the question needs no model to bear it out."""
    if opening := encyclopedia.opening(question):
        return LookedUp(opening.quoted())
    if trivia.goes_stale(question):
        return LookedUp()
    if finding := Case(question, excerpts=encyclopedia.search(question, ())).sure():
        return LookedUp(finding)
    return LookedUp(named=tuple(encyclopedia.named(question)[:MOST_NAMED]))
