"""How often a question of fact is answered rightly, wrongly, or not at all. It also fits the calibration.

    python -m benchmarks.facts QUESTIONS.jsonl --archive FILE.zim --cache FILE.json [--reasoner MODEL] [--fit]

Each line of the file is {"text": question, "answer": regular expression}. The questions go through the
daemon's own steps, but not through its understanding. A hash splits them in two: `--fit` rewrites
config/calibration.toml from the first half, and the second half takes no part in that.
The models' and the ranker's outputs are kept in the cache, so that only the first run is slow.
"""

import argparse
import json
import re
import sys
from collections import Counter, defaultdict
from dataclasses import astuple
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np

from harken.config.schema import Settings
from harken.daemon.dialogue import answering
from harken.daemon.knowledge import calibration
from harken.daemon.knowledge.case import Case
from harken.daemon.knowledge.claims import Claim, Witness
from harken.daemon.knowledge.encyclopedia.encyclopedia import Encyclopedia
from harken.daemon.knowledge.encyclopedia.ranker import Ranker
from harken.daemon.knowledge.sources import open_sources
from harken.daemon.knowledge.worker import LookedUp, LookUp, SearchArchives, Searched, look_up_in
from harken.daemon.language import inquiries, quiz
from harken.daemon.llm.chat import Recall, Recalled
from harken.daemon.llm.closed_book import ClosedBook
from harken.daemon.llm.native import Native
from harken.daemon.models import store

LINEUPS = {
    "without_reasoner": (Witness.QUICK, Witness.SENTENCE),
    "with_reasoner": (Witness.QUICK, Witness.SENTENCE, Witness.REASONER, Witness.REASONED_SENTENCE),
}
MOST_WRONG = 0.05
"""The threshold is the lowest that keeps the first half's wrong answers to this share."""
THRESHOLDS = np.arange(0.5, 0.9, 0.01).round(2).tolist()
RIDGE = 1.5
CALIBRATION = Path(__file__).parents[1] / "config" / "calibration.toml"
HEADING = """\
# Written by `python -m benchmarks.facts --fit`, for SmolLM2-360M and SmolLM2-1.7B. Do not edit it by hand.
# daemon/knowledge/calibration.py explains the signs that these weigh.
"""


class Bench:
    """Stands in for the library's and the models' workers."""

    def __init__(self, options):
        self.kept = json.loads(options.cache.read_text()) if options.cache.exists() else {}
        self._settings = Settings()
        self._models = {"llm": self._settings.models.llm, "reasoner": options.reasoner}
        self._sources = open_sources(self._settings)
        self._ranker = Ranker(store.fetch(store.locate("ranker", self._settings.models.ranker)).path)
        self._encyclopedia = Encyclopedia(self._rank)
        for path in options.archive:
            self._encyclopedia.open(path)
        if self._encyclopedia.faults:
            sys.exit(" ".join(self._encyclopedia.faults.values()))
        self.do, self._book = cache(self._do), cache(self._open_book)

    def reply(self, question, witnesses, now):
        steps, result = answering.find(question, now, witnesses), None
        try:
            while True:
                result = self.do(steps.send(result))
        except StopIteration as end:
            return end.value

    def _do(self, job):
        match job:
            case LookUp(query):
                findings = filter(None, (source.answer(query) for source in self._sources))
                return next(map(LookedUp, findings), None) or look_up_in(self._encyclopedia, query.text)
            case SearchArchives(question, answers):
                return Searched(tuple(self._encyclopedia.search(question, answers)))
            case Recall(question, witness):
                if (key := f"{witness.value}\t{question}") not in self.kept:
                    self.kept[key] = astuple(self._book(witness).answer(question, lambda: False))
                return Recalled(Claim(*self.kept[key]))

    def _open_book(self, witness):
        role = "reasoner" if witness.is_the_reasoner else "llm"
        path = store.fetch(store.locate(role, self._models[role])).path
        native = Native(path, self._settings.models.threads, 1024, 0)
        return ClosedBook(native, in_sentences=bool(witness.restates))

    def _rank(self, question, sentences):
        keys = {sentence: f"ranker\t{question}\t{sentence}" for sentence in sentences}
        new = [sentence for sentence, key in keys.items() if key not in self.kept]
        self.kept |= zip(map(keys.get, new), self._ranker.scores(question, new), strict=True)
        return [self.kept[keys[sentence]] for sentence in sentences]


def is_right(row, finding):
    return bool(re.search(row["answer"], finding.text, re.IGNORECASE))


def score(bench, rows, witnesses, now, *, show=False):
    counts = Counter()
    for row in rows:
        finding = bench.reply(row["question"], witnesses, now)
        declines = not finding or quiz.declines(finding.text)
        counts[verdict := "declined" if declines else "right" if is_right(row, finding) else "wrong"] += 1
        if show and verdict == "wrong":
            print(row["text"], finding.text, row["answer"][:40], sep="\t", file=sys.stderr)
    return {name: round(counts[name] / len(rows), 3) for name in ("right", "declined", "wrong")}


def fit(bench, rows, lineups, now):
    """Every proposal is an example at each step at which it is judged, so the weights hold at all of them."""
    examples = defaultdict(list)
    for row in rows:
        case = Case(row["question"])
        for witness in filter(case.is_worth_asking, max(lineups.values(), key=len)):
            case.claims[witness] = bench.do(Recall(case.question, witness)).claim
            case.excerpts = bench.do(SearchArchives(case.question, case.answers)).ranked
            for proposal in case.proposals():
                if not (witness.is_the_reasoner and proposal.kind == Witness.QUICK.value):
                    examples[proposal.kind].append((proposal.signs, is_right(row, proposal.finding)))
    fitted = calibration.fitted()
    fitted |= {kind: regression(pairs) for kind, pairs in examples.items()}
    for name, witnesses in lineups.items():
        for fitted["threshold"][name] in THRESHOLDS:
            if score(bench, rows, witnesses, now)["wrong"] <= MOST_WRONG:
                break
    tables = (
        f"\n[{kind}]\n" + "".join(f"{name} = {value:.2f}\n" for name, value in table.items())
        for kind, table in fitted.items()
    )
    CALIBRATION.write_text(HEADING + "".join(tables))


def regression(examples):
    """Logistic regression by Newton's method, with a ridge on every weight but the first, the bias."""
    names = list(dict.fromkeys(name for signs, _ in examples for name in signs))
    x = np.array([[signs.get(name, 0) for name in names] for signs, _ in examples], float)
    y = np.array([right for _, right in examples], float)
    weights, ridge = np.zeros(len(names)), np.diag([1e-3, *[RIDGE] * (len(names) - 1)])
    for _ in range(25):
        p = 1 / (1 + np.exp(-x @ weights))
        weights -= np.linalg.solve(x.T * (p * (1 - p)) @ x + ridge, x.T @ (p - y) + ridge @ weights)
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--archive", type=Path, action="append", default=[])
    parser.add_argument("--cache", type=Path, required=True, help="use another file for other models")
    parser.add_argument("--reasoner", default="smollm2-1.7b", help="or none")
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--show", action="store_true", help="print the first half's wrong answers")
    options = parser.parse_args()
    halves = [], []
    for row in map(json.loads, options.questions.read_text().splitlines()):
        halves[crc32(row["text"].encode()) % 2].append(
            row | {"question": inquiries.bare_question(row["text"])}
        )
    lineups = dict(list(LINEUPS.items())[: 1 if options.reasoner == "none" else 2])
    bench, now = Bench(options), datetime.now(UTC)
    try:
        if options.fit:
            fit(bench, halves[0], lineups, now)
        for name, witnesses in lineups.items():
            for half, rows in zip(("fitted", "held out"), halves, strict=True):
                shares = score(bench, rows, witnesses, now, show=options.show and half == "fitted")
                print(json.dumps({"models": name, "half": half, "questions": len(rows), **shares}))
    finally:
        options.cache.write_text(json.dumps(bench.kept))


if __name__ == "__main__":
    main()
