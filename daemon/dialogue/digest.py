"""Reads the values out of a tool's JSON, and cuts a result of any size to what a model has room for."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from harken.daemon.language import conditions, outcomes, prompts, stems

MOST_FIELDS = 500
DEEPEST = 8
LONGEST_LINE = 300
MOST_LINES = 200_000
"""Of more, the middle is not even searched."""
ENDS = 3
"""Lines at each end of an output, which mostly say what it is and how it turned out."""

_BETWEEN_VALUES = re.compile(r"(?<=[\]}])\s*\n(?=[{\[])")


def parsed(data: str) -> object:
    """A JSON object or list, or several in a row as a list. None for any other text."""
    if data.lstrip().startswith(("{", "[")):
        for text in (data, f"[{_BETWEEN_VALUES.sub(',', data)}]"):
            with suppress(ValueError, RecursionError):
                return json.loads(text)
    return None


def fields(data: str) -> list[tuple[str, object]]:
    """Each value with its key in words, and the length of each list."""
    value = parsed(data)
    return [] if value is None else list(islice(_fields(value, "", 0), MOST_FIELDS))


def fit(data: str, room: int, about: str = "") -> str:
    """At most `room` characters, with a mark for what is left out. What bears on `about` is kept first."""
    if (value := parsed(data)) is not None:
        wanted = stems.content_words(about)
        for most in (None, 200, 50, 20, 10, 5, 3, 1):
            with suppress(RecursionError):
                text = json.dumps(_pruned(value, most, wanted, 0) if most else value, ensure_ascii=False)
                if len(text) <= room:
                    return text
    return data if len(data) <= room else _fit_lines(data.splitlines(), room, stems.content_words(about))


def _fields(value: object, label: str, depth: int) -> Iterator[tuple[str, object]]:
    match value:
        case dict() if depth < DEEPEST:
            for key, inner in value.items():
                yield from _fields(inner, re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", key).lower(), depth + 1)
        case list() if depth < DEEPEST:
            yield conditions.COUNT, conditions.ListLength(sum(map(_stands_for, value)))
            for inner in value:
                yield from _fields(inner, label, depth + 1)
        case str() | int() | float():
            yield label, value


def _stands_for(item: object) -> int:
    """The mark at the end of a list that was cut counts for all that it replaced."""
    mark = (
        re.fullmatch(prompts.MORE_ITEMS.format(count=r"(\d{1,9})"), item) if isinstance(item, str) else None
    )
    return int(mark[1]) if mark else 1


def _pruned(value: object, most: int, wanted: set[str], depth: int) -> object:
    """With at most `most` members in each list, and strings and objects in proportion."""
    match value:
        case dict() if depth < DEEPEST:
            members = islice(value.items(), 10 + 2 * most)
            return {key[:LONGEST_LINE]: _pruned(inner, most, wanted, depth + 1) for key, inner in members}
        case list() if depth < DEEPEST:
            order = range(min(len(value), MOST_LINES))
            bearing = [
                at for at in order if wanted and wanted & stems.content_words(str(value[at])[:LONGEST_LINE])
            ]
            kept = [value[at] for at in sorted(list(dict.fromkeys([*bearing, *order[:most]]))[:most])]
            left = sum(map(_stands_for, value)) - sum(map(_stands_for, kept))
            rest = [prompts.MORE_ITEMS.format(count=left)] if left else []
            return [_pruned(each, most, wanted, depth + 1) for each in kept] + rest
        case str() if len(value) > 40 * (most + 2):
            return _fit_lines(value.splitlines(), 40 * (most + 2), wanted)
        case dict() | list():
            return prompts.CUT
    return value


def _fit_lines(lines: list[str], room: int, wanted: set[str]) -> str:
    """Both ends, then failures and what was asked about, then the rest from the top."""
    if len(lines) > MOST_LINES:
        lines = lines[: MOST_LINES // 2] + lines[-MOST_LINES // 2 :]
    longest = max(min(LONGEST_LINE, room // 2), room // max(1, len(lines)) - 2 * len(prompts.CUT) - 2)
    lines = [line if len(line) <= longest else line[:longest] + prompts.CUT for line in lines if line.strip()]
    places = range(len(lines))
    failures = [at for at in places if outcomes.is_a_failure(lines[at]) or outcomes.gives_a_cause(lines[at])]
    bearing = [at for at in places if wanted and wanted & stems.content_words(lines[at])]
    kept: set[int] = set()
    for at in dict.fromkeys([*places[-1:], *places[:1], *failures[:20], *places[-ENDS:], *bearing, *places]):
        cost = len(lines[at]) + 1 + (len(prompts.CUT) + 1) * (at - 1 not in kept or at + 1 not in kept)
        if cost > room:
            break
        kept.add(at)
        room -= cost
    return "\n".join(
        lines[at] + f"\n{prompts.CUT}" * (at + 1 not in kept and at + 1 < len(lines)) for at in sorted(kept)
    )
