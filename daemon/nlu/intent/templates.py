"""The first tier: sentences that match a template word for word."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import hassil
from hassil.intents import Intent

from harken.daemon.language import questions
from harken.daemon.language.locale import LANGUAGE
from harken.daemon.language.phrasebook import phrasebook
from harken.daemon.models.fingerprint import fingerprint
from harken.daemon.nlu.intent import examples
from harken.daemon.nlu.slots.filler import Pins
from harken.daemon.nlu.slots.spotting import FREE, READERS, SPOTTERS
from harken.daemon.runtime import kept
from harken.daemon.tools import kinds
from harken.daemon.tools.kinds import Kind
from harken.daemon.tools.tool import SLOT, ToolSpec

SOURCES = ("config/locales", "daemon/language", "daemon/nlu/intent")
"""What the parsed templates depend on, besides the tools and hassil."""
MOST_WORDS = 30
"""hassil tries every way to share a sentence among the slots, which a very long one makes slow."""


@dataclass(frozen=True)
class Hit:
    """A template that fits a sentence."""

    tool: str
    pins: Pins
    is_question: bool
    """Whether the template itself is worded as a question."""


class Templates:
    def __init__(self, specs: Sequence[ToolSpec]) -> None:
        key = repr((tuple(specs), fingerprint(*SOURCES), Path(hassil.__file__).stat().st_mtime))
        intents = kept.made("templates", key, lambda: {spec.name: _intent(spec) for spec in specs})
        wildcards: dict[str, hassil.SlotList] = {
            kind.name: hassil.WildcardSlotList(kind.name) for kind in FREE
        }
        self._intents = hassil.Intents(LANGUAGE, intents, wildcards)

    def match(self, text: str, values: Mapping[Kind, Sequence[str]]) -> list[Hit]:
        """The templates that fit, the most literal first. A slot takes only the `values` of its kind."""
        if text.count(" ") >= MOST_WORDS:
            return []
        lists: dict[str, hassil.SlotList] = {
            kind.name: hassil.TextSlotList.from_strings(values.get(kind, ()), allow_template=False)
            for kind in (*SPOTTERS, *READERS, kinds.CHOICE)
        }
        results = hassil.recognize_all(text, self._intents, lists)
        return [_hit(text, result) for result in sorted(results, key=_wildcard_letters)]


def _intent(spec: ToolSpec) -> Intent:
    lists = {each.name: f"{{{each.kind.name}:{each.name}}}" for each in spec.parameters}
    templates = map(examples.as_template, phrasebook().entry(spec).templates)
    data = hassil.IntentData([SLOT.sub(lambda slot: lists[slot[1]], each) for each in templates])
    _ = data.sentences  # hassil parses them at their first use, which must come before they are kept.
    return Intent(spec.name, [data])


def _wildcard_letters(result: hassil.RecognizeResult) -> int:
    return sum(len(entity.text or "") for entity in result.entities_list if entity.is_wildcard)


def _hit(text: str, result: hassil.RecognizeResult) -> Hit:
    pins = {}
    for entity in result.entities_list:
        assert entity.text_span
        start, end = entity.text_span
        words = text[start:end]
        pins[entity.name] = (start + len(words) - len(words.lstrip()), start + len(words.rstrip()))
    assert result.intent_sentence
    return Hit(result.intent.name, pins, questions.is_question(result.intent_sentence.text or ""))
