"""What can be seen in a sentence before its tool is known."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from harken.daemon.language import questions, slot_cues, stems
from harken.daemon.nlu.slots.choices import spelling_of, windows
from harken.daemon.nlu.slots.spotting import ANY_TIME, SPOTTERS, Setting
from harken.daemon.tools import kinds
from harken.daemon.tools.kinds import Kind
from harken.daemon.tools.tool import ToolSpec

_UNTELLING = (
    kinds.WINDOW,
    kinds.LENGTH,
    kinds.SCALE,
    kinds.ELEMENT,
    kinds.NEWS_SUBJECT,
    kinds.EVENT_SOUGHT,
    kinds.NEW_TIME,
    kinds.DESCRIPTION,
    kinds.POSITION,
    kinds.SOUGHT,
    kinds.UNTIL,
    kinds.SOUND,
)
"""Kinds that only repeat what the words or another kind already show."""
MOST_OWNERS = 8
"""A choice that more tools share has one mark in place of theirs, which would drown out the words."""


@dataclass(frozen=True)
class Evidence:
    values: dict[Kind, list[str]]
    """The phrases that could be arguments."""
    features: frozenset[str]
    """The words, and marks for what kinds of value there are, for the classifier."""


class Observer:
    """Gathers the evidence in a sentence, knowing every tool's choices."""

    def __init__(self, specs: Sequence[ToolSpec]) -> None:
        self._owners: dict[str, set[str]] = defaultdict(set)
        for spec in specs:
            for choice in (choice for parameter in spec.parameters for choice in parameter.choices):
                self._owners[spelling_of(choice)].add(spec.name)
        self._owners |= {each: {"shared"} for each, tools in self._owners.items() if len(tools) > MOST_OWNERS}

    def observe(self, text: str) -> Evidence:
        setting = Setting(ANY_TIME, text)
        values = {
            kind: [text[s.start : s.end] for s in spot(text, setting)] for kind, spot in SPOTTERS.items()
        }
        marks = {kind.name for kind, found in values.items() if found and kind not in _UNTELLING}
        if len(values[kinds.UNIT]) > 1:
            marks.add("units")
        if questions.is_question(text):
            marks.add("question")
        runs = windows(text) if self._owners else {}
        named = sorted(runs.keys() & self._owners.keys())
        marks.update(tool for spelling in named for tool in self._owners[spelling])
        values[kinds.CHOICE] = [text[slice(*runs[spelling][0])] for spelling in named]
        values[kinds.STEP] = values[kinds.LEVEL] + slot_cues.STEP_SIZE.findall(text)
        values[kinds.SWITCH], values[kinds.EVERY] = [*slot_cues.SWITCH_WORDS], [*slot_cues.EVERY_WORDS]
        # Every number is the same word.
        words = ["0" if word[0].isdigit() else stems.without_s(word) for word in text.split()]
        # A mark counts as four words: it is written four times over.
        features = {
            *words,
            *(f"^{word}" for word in words[:1]),
            *(f"{n}:{m}" for m in marks for n in range(4)),
        }
        return Evidence(values, frozenset(features))
