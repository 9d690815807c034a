"""Learns to tell the hazards from each other and from harmless talk."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random

import hassil

from harken.daemon.language.clause import Clause
from harken.daemon.language.locale import load, table
from harken.daemon.language.phrasebook import PhrasebookEntry, phrasebook
from harken.daemon.models.fingerprint import fingerprint
from harken.daemon.nlu.intent import classifier
from harken.daemon.nlu.intent.embedding import Embedder
from harken.daemon.nlu.intent.examples import draw
from harken.daemon.nlu.intent.learnt import Embed, Learnt, cached, flat
from harken.daemon.nlu.safety.hazards import cued, sorts_in
from harken.daemon.tools.tool import SLOT

SOURCES = (
    "config/locales/en/safety",
    "config/locales/en/sentences",
    "daemon/language/en",
    "daemon/nlu/safety",
)
DRAWS = 8
"""Sentences from each example."""
EVERYDAY_DRAWS = {"topics": 3, "tools": 1}
"""The same for the phrasebook's examples, which are harmless."""
MARK_WEIGHT = 3
"""How many words a sort of word counts as."""


def features(text: str) -> set[str]:
    """Words and pairs of them. An embedding barely tells "he is breathing" from "he is not breathing"."""
    words = text.split()
    marks = sorts_in(text) or ["none"]
    weighty = (f"{copy}:{mark}" for mark in marks for copy in range(MARK_WEIGHT))
    return {*words, *map(" ".join, pairwise(["^", *words])), *weighty}


def learnt(embedder: Embedder, cache: Path) -> Learnt:
    """It does not depend on the device's tools, so it is learnt once for each version of Harken."""
    return cached(cache, embedder, fingerprint(*SOURCES), _learn)


def _learn(embed: Embed) -> Learnt:
    sentences = {
        name: _own(fields["examples"])
        for file in ("emergencies", "advice", "harmless")
        for name, fields in load(f"safety/{file}").items()
        if "examples" in fields
    }
    for name, entries in ("topics", phrasebook().topics), ("tools", phrasebook().tools):
        everyday = (each for entry in entries.values() for each in _everyday(entry, EVERYDAY_DRAWS[name]))
        sentences[name] = [each for each in everyday if not cued(each)]
    texts = flat(sentences)
    vectors = embed(texts)
    labels = [label for label, own in enumerate(sentences.values()) for _ in own]
    model = classifier.train(vectors, [features(text) for text in texts], labels, len(sentences))
    return Learnt(sentences, {}, vectors, model)


def _own(examples: str) -> list[str]:
    rules = load("safety/words")["rules"]
    lines = re.sub(r"<(\w+)>", lambda rule: rules[rule[1]], examples).strip().splitlines()
    # A line with many alternatives needs more draws.
    return [each for line in lines for each in _drawn(line, max(DRAWS, min(3 * DRAWS, line.count("|"))), {})]


def _everyday(entry: PhrasebookEntry, draws: int) -> list[str]:
    samples = table("common")["samples"] | entry.samples
    return [each for example in entry.examples for each in _drawn(example, draws, samples)]


def _drawn(example: str, most: int, samples: Mapping[str, Sequence[str]]) -> list[str]:
    random, expression = Random(example), hassil.parse_sentence(example).expression
    outlines = list(dict.fromkeys(draw(expression, random) for _ in range(4 * most)))[:most]
    said = (SLOT.sub(lambda slot: random.choice(samples.get(slot[1], [""])), each) for each in outlines)
    return [text for each in said if (text := Clause(each).text)]
