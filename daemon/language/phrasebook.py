"""Reads the example sentences of the built-in tools, and of the topics that no tool serves."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from harken.daemon.language.locale import FOLDER, load, table
from harken.daemon.language.span import Habit
from harken.daemon.tools.tool import SLOT, ToolSpec

_SYNTAX = re.compile(r"[][(){}|]")


@dataclass(frozen=True)
class PhrasebookEntry:
    """The English of one tool or topic. `common.toml` explains the fields."""

    templates: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    samples: Mapping[str, list[str]] = field(default_factory=dict)
    ask: Mapping[str, str] = field(default_factory=dict)
    confirmation: str = ""
    habit: Habit = "next"
    in_tenths: bool = False
    needs: str = ""
    unless: str = ""
    leaves: str = ""
    title: str = ""
    unknown_value: Mapping[str, str] = field(default_factory=dict)
    say: str = ""
    yields_to: str = ""
    stands_in_for: str = ""

    @cached_property
    def slots(self) -> set[str]:
        """The templates' slots. An example may also have one that is no argument, filled from the samples."""
        return set(SLOT.findall(" ".join(self.templates)))

    def is_named_in(self, text: str) -> bool:
        return bool(re.search(self.needs, text)) and not (self.unless and re.search(self.unless, text))

    def is_left_by(self, text: str) -> bool:
        return bool(self.leaves and re.search(self.leaves, text))


@dataclass(frozen=True)
class Phrasebook:
    """The entries of the built-in tools and of the topics, by name."""

    tools: Mapping[str, PhrasebookEntry]
    topics: Mapping[str, PhrasebookEntry]

    def describes(self, spec: ToolSpec) -> bool:
        """Whether it is a built-in tool, and not a plugin's that has the name of one."""
        own = self.tools.get(spec.name)
        return bool(own and not spec.examples and own.slots <= {each.name for each in spec.parameters})

    def entry(self, spec: ToolSpec) -> PhrasebookEntry:
        """A built-in tool's entry. Any other tool's examples serve as templates too."""
        if not self.describes(spec):
            about = (spec.description, " ".join(reversed(spec.name.split("."))).replace("_", " "))
            return PhrasebookEntry(
                spec.examples, () if spec.examples else tuple(_SYNTAX.sub(" ", each) for each in about)
            )
        return self.tools[spec.name]


@dataclass(frozen=True)
class SkillEntry:
    """The English that a skill's tools share. `common.toml` explains the fields."""

    noun: str
    container: str
    attributive: Sequence[str]
    answers_who_or_why: bool
    lexicon: Mapping[str, Any] = field(default_factory=dict)


@cache
def skill_entry(skill: str) -> SkillEntry:
    """An added skill has no file, and so gets the usual values."""
    own = table(skill).get("skill", {}) if skill in _files("sentences") else {}
    return SkillEntry(**{"noun": skill, **table("common")["skill"], **own})


@cache
def openings() -> Mapping[str, str]:
    """How a tool's reply begins, where that is known before it has run."""
    return {
        f"{skill}.{name}": opening
        for skill in _files("replies")
        for name, opening in load(f"replies/{skill}").get("openings", {}).items()
    }


def _files(folder: str) -> list[str]:
    names = (file.name for file in (FOLDER / folder).iterdir())
    return [name.removesuffix(".toml") for name in sorted(names) if name.endswith(".toml")]


@cache
def phrasebook() -> Phrasebook:
    tools: dict[str, PhrasebookEntry] = {}
    for skill in map(table, _files("sentences")):
        tools |= {name: _entry(fields, skill) for name, fields in skill.items() if "." in name}
    topics = table("topics")
    return Phrasebook(tools, {name: _entry(fields, topics) for name, fields in topics["topics"].items()})


def _entry(fields: Mapping[str, Any], skill: Mapping[str, Any]) -> PhrasebookEntry:
    rules = table("common")["rules"] | skill.get("rules", {})

    def expand(sentence: str) -> str:
        return re.sub(r"<(\w+)>", lambda match: expand(rules[match[1]]), sentence)

    sentences = {
        key: tuple(map(expand, fields.get(key, "").strip().splitlines())) for key in ("templates", "examples")
    }
    return PhrasebookEntry(**{**fields, **sentences, "samples": skill.get("samples", {})})
