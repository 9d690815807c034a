"""Finds the words of a request that are neither a way of asking for its tool, an argument, nor courtesy."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from harken.daemon.language import modifiers, offsets, play_requests
from harken.daemon.nlu.slots.choices import windows
from harken.daemon.nlu.slots.filler import SlotFiller
from harken.daemon.nlu.slots.frames import EDGE, placeholder
from harken.daemon.nlu.slots.parse import SlotParse
from harken.daemon.nlu.slots.spotting import SPOTTERS, TIMES, Setting
from harken.daemon.tools import kinds

Sort = Literal["correction", "exception", "condition", "negation", "later", "unit", "amount", "name"]

BLANK = "_"
"""Stands in an outline for a word that has been accounted for."""
_NUMBERS = (placeholder(kinds.NUMBER.name), placeholder(kinds.INTEGER.name))
_CLAUSES: tuple[tuple[Sort, re.Pattern[str]], ...] = (
    ("correction", modifiers.CORRECTION),
    ("exception", modifiers.EXCEPTION),
    ("condition", modifiers.CONDITION),
    ("negation", modifiers.NEGATION),
    ("name", modifiers.ALTERNATIVE),
)
"""The sorts that a cue word opens, the gravest first."""

Run = tuple[Sort, int, int]
"""A sort of leftover, with the indexes of its first word and of the word after its last."""


@dataclass(frozen=True)
class Leftover:
    sort: Sort
    said: str


def leftovers(filler: SlotFiller, parse: SlotParse, now: datetime) -> Iterator[Leftover]:
    """All that is left over, the gravest first. A template's own words are all ways of asking."""
    yield from _within_arguments(parse, now)
    if filler.entry.title and parse.holds(kinds.TEXT) and (start := play_requests.when_begins(parse.text)):
        yield Leftover("later", offsets.as_said(parse.clause.said, parse.text, start, len(parse.text)))
    if parse.by_template:
        return
    words, places = _unexcused(filler, parse.words()), parse.places()
    for sort, start, end in (
        *_clauses(filler, words),
        *_times(filler, words, now),
        *_amounts(filler, parse, words, now),
        *_names(filler, parse, words),
    ):
        yield Leftover(
            sort, offsets.as_said(parse.clause.said, parse.text, places[start][0], places[end - 1][1])
        )


def opening_leftover(text: str, now: datetime) -> Sort | None:
    """The sort of a clause that is no request, but only qualifies one: "if it rains", "not yet", "at six"."""
    text = modifiers.COURTESY.sub(BLANK, modifiers.without_conjunction(text))
    opens = (sort for sort, cue in _CLAUSES if cue.match(text))
    is_time = any(start <= 1 for _, start, _ in _any_times(text.split(), now))
    return next(opens, "later" if is_time else None)


def _runs(pattern: re.Pattern[str], words: list[str]) -> Iterator[tuple[int, int]]:
    outline = " ".join(words)
    for match in pattern.finditer(outline):
        start, end = match.span("cue" if match.groupdict().get("cue") else 0)
        yield _indexes(outline, start, end)


def _indexes(outline: str, start: int, end: int) -> tuple[int, int]:
    return outline.count(" ", 0, start), outline.count(" ", 0, end) + 1


def _unexcused(filler: SlotFiller, words: list[str]) -> list[str]:
    """The words, with a blank for each that only looks as if it changed the request."""
    excuses = [modifiers.COURTESY, modifiers.REASON]
    if filler.spec.effect == "sets":
        excuses.append(modifiers.ARRIVAL)
    if filler.frame.takes_unwanted:
        excuses.append(modifiers.UNWANTING)
    if filler.of_kind(kinds.CLOCK_TIME):
        excuses.append(modifiers.PART_OF_DAY)
    for start, end in [run for excuse in excuses for run in _runs(excuse, words)]:
        words[start:end] = [BLANK] * (end - start)
    return words


def _clauses(filler: SlotFiller, words: list[str]) -> Iterator[Run]:
    for sort, cue in _CLAUSES:
        for start, _ in _runs(cue, words):
            end = modifiers.clause_end(words, start)
            is_known = filler.frame.has_phrase([*words[start:], EDGE]) and (
                sort == "negation" or not any(map(filler.frame.is_stray, words[start:end]))
            )
            if not is_known:
                yield sort, start, end


def _any_times(words: list[str], now: datetime) -> Iterator[Run]:
    outline = " ".join(words)
    for kind in TIMES:
        for span in SPOTTERS[kind](outline, Setting(now, outline)):
            is_now = span.value == now.date().isoformat()
            # The number in "for 2" is a time only to a tool that takes one.
            if not (is_now or outline[span.start : span.end].isdigit()) or modifiers.is_at(
                outline, span.start
            ):
                yield "later", *_indexes(outline, span.start, span.end)
    for cue in (modifiers.LATER, modifiers.PART_OF_DAY):
        yield from (("later", start, end) for start, end in _runs(cue, words))


def _times(filler: SlotFiller, words: list[str], now: datetime) -> Iterator[Run]:
    for sort, start, end in _any_times(words, now):
        # A built-in tool's examples hold times that it cannot take, so that they lead to its refusal.
        if not (filler.spec.examples and filler.frame.has_phrase(words[start:end])):
            yield sort, start, end
    if filler.spec.changes and filler.spec.effect != "sets":
        for start, end in _runs(modifiers.PUTS_OFF, words):
            if not filler.frame.has_phrase(words[start:end]):
                yield "later", start, end


def _amounts(filler: SlotFiller, parse: SlotParse, words: list[str], now: datetime) -> Iterator[Run]:
    outline = " ".join(words)
    for span in SPOTTERS[kinds.UNIT](outline, Setting(now, outline)):
        start, end = _indexes(outline, span.start, span.end)
        if set(words[max(0, start - 3) : start]) & set(_NUMBERS) and span.value not in filler.units:
            yield "unit", start, end
    amounts = [
        (start, end)
        for start, end in _runs(modifiers.AMOUNT, words)
        if not modifiers.is_pronoun(words, start)
        and not (filler.spec.examples and filler.frame.has_phrase(words[max(0, start - 1) : end]))
    ]
    # The size of a step is read from the sentence as a whole, and so has claimed no words.
    is_sized = any(each.name in parse.args for each in filler.of_kind(kinds.STEP))
    yield from (("amount", start, end) for start, end in amounts[is_sized:])


def _names(filler: SlotFiller, parse: SlotParse, words: list[str]) -> Iterator[Run]:
    outline = " ".join(words)
    for name, choices in filler.choices.items():
        for found in choices.exact(windows(outline)):
            start, end = _indexes(outline, found.span.start, found.span.end)
            if found.span.value != parse.args.get(name) and any(map(filler.frame.is_stray, words[start:end])):
                yield "name", start, end
    for start, _ in _runs(modifiers.FURTHER_ORDER, words):
        if start and not set(words[start:]).isdisjoint(parse.strays) and "{" not in "".join(words[start:]):
            yield "name", start + 1, len(words)
    # What is being made is read back whole, and what it is for changes nothing.
    if filler.spec.effect == "sets" and not filler.choices:
        return
    for at, word in enumerate(words):
        if word in parse.strays and modifiers.narrows(word, words[:at], words[at + 1 :], filler.noun):
            end = next(
                (each for each in range(at, len(words)) if words[each] not in parse.strays), len(words)
            )
            yield "name", at, end


def _within_arguments(parse: SlotParse, now: datetime) -> Iterator[Leftover]:
    """A slot for a name or for items takes any words, and so may have taken a condition for a part of one."""
    for (start, end), kind in parse.claims.items():
        if kind == kinds.TEXT and (found := modifiers.IN_ADVANCE.search(parse.text, start, end)):
            yield Leftover("exception", offsets.as_said(parse.clause.said, parse.text, *found.span()))
        if kind not in (kinds.ITEMS, kinds.NAME) or (
            kind == kinds.NAME and modifiers.introduces_a_name(parse.words(end=start))
        ):
            continue
        text = parse.text[start:end]
        words, places = text.split(), [word.span() for word in re.finditer(r"\S+", text)]
        runs: list[Run] = [("exception", at, len(words)) for at, _ in _runs(modifiers.EXCEPTION, words)]
        # "Put 'ring Sam if it rains' on my list" shows where its item ends.
        if kind == kinds.NAME or start == 0 or end == len(parse.text):
            runs += [("condition", at, len(words)) for at, _ in _runs(modifiers.CONDITION, words)]
            runs += [("negation", at, len(words)) for at, _ in _runs(modifiers.AFTERTHOUGHT, words)]
            runs += _any_times(words, now)
        for sort, first, last in runs:
            if first or kind == kinds.NAME or start == 0:
                low, high = start + places[first][0], start + places[last - 1][1]
                yield Leftover(sort, offsets.as_said(parse.clause.said, parse.text, low, high))
