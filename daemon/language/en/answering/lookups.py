"""Reads the questions that a table or the dictionary can answer, from the forms in `locales/en/lookups`.

A form has `(one|other)`, `[optional]`, `<rule>` and `{slot}` between whole words, and must match the whole
question. A slot takes any words, unless its file has a list or a pattern of that name.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import count
from typing import Any

from harken.daemon.language.en.parsing.days import days
from harken.daemon.language.en.parsing.text import any_of, normalise, strip_courtesy
from harken.daemon.language.locale import FOLDER, load

_PREAMBLE = re.compile(
    r"^(?:(?:tell me|let me know|do you know|i (?:want|need|would like) to know|i wonder"
    r"|i (?:am|was) wondering|remind me|give me|look up|find out|find|check|i need|i forget|but|well) )+"
)
_PART_OF_DAY = re.compile(r"^(?:tonight|this (?:morning|afternoon|evening))$| (?:morning|evening|night)$")
_TOKEN = re.compile(r"<\w+>|\{\w+\}|[][()|]|[^][()|\s]+")
_SYNTAX = {"(": "(?:", ")": ")", "[": "(?:", "]": ")?", "|": "|"}
LONGEST = 160
"""In characters. No form is that long, and slots that take any words would be slow to give up."""


@dataclass(frozen=True)
class Lookup:
    """One way of reading a question: what is wanted, and about what."""

    wants: str
    slots: Mapping[str, Any]
    """The words in each slot, or what its list gives for them."""


def read(subject: str, said: str) -> Iterator[Lookup]:
    """Each form of the subject's file that accounts for all of what was said."""
    return _read(subject, strip_courtesy(normalise(said.encode(errors="replace").decode())))


def read_as_said(subject: str, said: str) -> Iterator[Lookup]:
    """Like `read`, but a number stays in words and a closing "thank you" stays."""
    words = re.findall(r"\w[\w'-]*", said.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))
    closed = " ".join([*(word.rstrip("'") for word in words), "."])
    return _read(subject, strip_courtesy(closed).removesuffix(" ."))


def read_whole(subject: str, request: str) -> Iterator[Lookup]:
    """Like `read`, but for a request that is normalised already, and with no word of it passed over."""
    if len(request) > LONGEST:
        return
    lists, text = _lists(subject), request.replace("'s ", " 's ") + " "
    for wants, form in _forms(subject):
        if match := form.fullmatch(text):
            filled = {name.rpartition("_")[0]: words for name, words in match.groupdict().items() if words}
            filled = {slot: words.replace(" 's", "'s") for slot, words in filled.items()}
            yield Lookup(
                wants, {slot: lists.get(slot, {}).get(words, words) for slot, words in filled.items()}
            )


def is_for_a_table(request: str) -> bool:
    """Whether the form of a normalised request alone shows that a table, and no tool, has its answer."""
    return any(
        lookup.wants in data(subject)["unmistakable"]
        for subject in _subjects()
        if "unmistakable" in data(subject)
        for lookup in _read(subject, request)
    )


def data(subject: str) -> Mapping[str, Any]:
    """All of a subject's file."""
    return load(f"lookups/{subject}")


def day(words: str, today: date) -> date | None:
    """The day that all of the words name, whichever part of it they add."""
    words = _PART_OF_DAY.sub("", words) or "today"
    found = next(days(words, today), None)
    is_whole = (
        found and found.value and not (words[: found.start] + words[found.end :]).strip().removeprefix("the")
    )
    return date.fromisoformat(str(found.value)) if found and is_whole else None


def key(name: str) -> str:
    """A name without what differs between its spellings: case, accents, punctuation and a "the"."""
    plain = (
        unicodedata.normalize("NFKD", name.lower().replace("&", " and ")).encode("ascii", "ignore").decode()
    )
    words = re.sub(r"[^a-z0-9]+", " ", re.sub(r"[.']", "", plain)).split()
    return " ".join("st" if word == "saint" else word for word in words if word != "the")


def _read(subject: str, request: str) -> Iterator[Lookup]:
    return read_whole(subject, _PREAMBLE.sub("", request))


@cache
def _subjects() -> list[str]:
    return sorted(file.name.removesuffix(".toml") for file in (FOLDER / "lookups").iterdir())


@cache
def _lists(subject: str) -> dict[str, dict[str, Any]]:
    """A list's keys are names, with | between those of one thing. A list may be another's name."""
    lists = data(subject).get("lists", {})
    lists = {slot: lists[entries] if isinstance(entries, str) else entries for slot, entries in lists.items()}
    return {
        slot: {name: value for names, value in entries.items() for name in names.split("|")}
        for slot, entries in lists.items()
    }


@cache
def _forms(subject: str) -> list[tuple[str, re.Pattern[str]]]:
    file, numbers = data(subject), count()
    rules = {"what": "[what is|what are|which is]", **file.get("rules", {})}
    slots = {
        slot: any_of(name.replace("'s", " 's") for name in names) for slot, names in _lists(subject).items()
    }
    slots |= file.get("patterns", {})

    def pattern(form: str) -> str:
        return "".join(map(part, _TOKEN.findall(form.replace("'s", " 's"))))

    def part(token: str) -> str:
        name = token[1:-1]
        if token[0] == "<":
            return f"(?:{pattern(rules[name])})"
        if token[0] == "{":
            return f"(?P<{name}_{next(numbers)}>{slots.get(name, '.+?')}) "
        return _SYNTAX.get(token) or f"{re.escape(token)} "

    return [
        (wants, re.compile(pattern(form)))
        for wants, forms in file["forms"].items()
        for form in forms.strip().splitlines()
    ]
