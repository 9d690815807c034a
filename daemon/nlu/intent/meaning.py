"""The second tier: which tool or topic a sentence is most like."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from harken.daemon.language import questions
from harken.daemon.language.phrasebook import phrasebook
from harken.daemon.models.fingerprint import fingerprint
from harken.daemon.nlu.intent import classifier, examples
from harken.daemon.nlu.intent.embedding import RECENT, Embedder
from harken.daemon.nlu.intent.evidence import Observer
from harken.daemon.nlu.intent.learnt import Embed, Learnt, Sentences, cached, flat
from harken.daemon.nlu.slots.frames import Frame
from harken.daemon.tools.tool import ToolSpec

log = logging.getLogger(__name__)

SOURCES = (
    "config/locales/en/sentences",
    "daemon/language/en",
    "daemon/nlu/intent",
    "daemon/nlu/slots",
)
"""What learning depends on, besides the tools and the model."""

TAKEN_OVER = 0.7
"""How like an added tool's sentence a topic's must be to give way."""


@dataclass(frozen=True)
class Likeness:
    """How well a sentence fits one tool or topic."""

    label: str
    probability: float
    similarity: float
    """The cosine to the label's nearest sentence."""


class Meaning:
    """Ranks the tools and topics for a sentence. It learns them first, unless the cache has them."""

    def __init__(self, specs: Sequence[ToolSpec], observer: Observer, model: Path, cache: Path) -> None:
        self._embedder = Embedder(model)
        key = repr(specs) + fingerprint(*SOURCES)
        learnt = cached(cache, self._embedder, key, partial(_learn, specs, observer))
        self.frames = learnt.frames
        self._labels, self._model = list(learnt.sentences), learnt.model
        # In a quarter of the memory, a cosine is still right to two places.
        self._step = max(learnt.vectors.max(), -learnt.vectors.min()) / 127
        self._vectors = np.rint(learnt.vectors / self._step).astype(np.int8)
        self._starts = np.cumsum([0, *map(len, learnt.sentences.values())])[:-1]
        self.rank = lru_cache(maxsize=RECENT)(self._rank)

    def _rank(self, text: str, features: frozenset[str]) -> list[Likeness]:
        """Every label, the likeliest first."""
        vector = self._embedder.embed(text)
        shares = classifier.softmax(self._model.scores(vector, features))
        # einsum, as a matrix product this large would wake the threads of BLAS.
        nearest = np.maximum.reduceat(np.einsum("ij,j->i", self._vectors, vector * self._step), self._starts)
        return [Likeness(self._labels[i], float(shares[i]), float(nearest[i])) for i in np.argsort(-shares)]


def _learn(specs: Sequence[ToolSpec], observer: Observer, embed: Embed) -> Learnt:
    log.info("Learning the examples of %d tools", len(specs), extra={"HARKEN_EVENT": "meaning.learning"})
    book = phrasebook()
    lessons = {spec.name: examples.lesson(spec.name, book.entry(spec), spec.parameters) for spec in specs}
    sentences: Sentences = {name: lesson.sentences for name, lesson in lessons.items()}
    built_in = {spec.name for spec in specs if book.describes(spec)}
    unserved = {name: entry for name, entry in book.topics.items() if entry.stands_in_for not in built_in}
    topics = {f" {name}": examples.lesson(name, entry).sentences for name, entry in unserved.items()}
    sentences = _with_topics(sentences, topics, [spec for spec in specs if is_added(spec)], embed)
    vectors = embed(flat(sentences))
    features = [observer.observe(sentence).features for sentence in flat(sentences)]
    labels = [label for label, own in enumerate(sentences.values()) for _ in own]
    frames = {spec.name: Frame(spec, lessons[spec.name].outlines) for spec in specs}
    return Learnt(sentences, frames, vectors, classifier.train(vectors, features, labels, len(sentences)))


def _with_topics(tools: Sentences, topics: Sentences, added: Sequence[ToolSpec], embed: Embed) -> Sentences:
    """A topic gives way to an added tool. One that only reads also inherits the topic's questions."""
    owners = [spec for spec in added for _ in tools[spec.name]]
    theirs = embed([sentence for spec in added for sentence in tools[spec.name]])
    merged = {label: list(own) for label, own in tools.items()}
    for topic, own in topics.items():
        likenesses = embed(own) @ theirs.T if owners and own else np.zeros((len(own), 1))
        for sentence, likeness in zip(own, likenesses, strict=True):
            if likeness.max() < TAKEN_OVER:
                merged.setdefault(topic, []).append(sentence)
            elif not (owner := owners[likeness.argmax()]).changes and questions.is_question(sentence):
                merged[owner.name].append(sentence)
    return merged


def is_added(spec: ToolSpec) -> bool:
    """Whether a tool exists only by this device's configuration."""
    return not phrasebook().describes(spec) or any(parameter.choices for parameter in spec.parameters)
