"""Reads part of a request, such as "ten minutes" or "the pasta one", for a call that is already known."""

import re
from dataclasses import replace

from harken.daemon.agent import kinds
from harken.daemon.agent.kinds import JSON
from harken.daemon.agent.tool import Parameter
from harken.daemon.understanding.arguments import Reader
from harken.daemon.understanding.clause import Clause
from harken.daemon.understanding.decision import Situation, Step
from harken.daemon.understanding.english import amounts, cues, times
from harken.daemon.understanding.english.text import NUMBER, Span, number
from harken.daemon.understanding.reading import Reading
from harken.daemon.understanding.spotting import FREE


def read(
    reader: Reader, step: Step, clause: Clause, text: str, situation: Situation, about: str | None
) -> Reading:
    """`text` is the fragment within `clause`, and `about` the argument that it is most likely to be."""
    wanted = next((each for each in reader.spec.parameters if each.name == about), None)
    if wanted and wanted.kind in (kinds.DURATION, kinds.SHIFT) and (bare := _BARE.fullmatch(text)):
        reading = Reading(clause, text)
        seconds = round(number(bare[1]) * _unit_of(step.call.args.get(wanted.name)))
        reading.claim(wanted, Span(0, len(text), seconds))
        return reading
    hint = re.sub(r"\S*\d\S*", "", step.request)
    reading = reader.read_fixed(clause, text, situation, {}, hint, prefer=about or "")
    if wanted and wanted.kind in (*FREE, kinds.UNIT) and wanted.name not in reading.args:
        _read_the_rest(reader, reading, wanted)
    for each in reader.of_kind(kinds.CLOCK_TIME):
        new, old = reading.args.get(each.name), step.call.args.get(each.name)
        if isinstance(new, str) and isinstance(old, str):
            reading.args[each.name] = times.nearest_half_day(new, old, text)
    for each in reader.of_kind(kinds.SHIFT):
        new, old = reading.args.get(each.name), step.call.args.get(each.name)
        if isinstance(new, int) and (old if isinstance(old, int) else amounts.direction(step.request)) < 0:
            reading.args[each.name] = -abs(new)
    return reader.finish(reading)


def is_bare(reading: Reading) -> bool:
    """Whether the fragment holds values and nothing else of weight."""
    small = cues.FUNCTION_WORDS | cues.VAGUE_WORDS | cues.FILLERS
    return all(
        word in small or word.startswith("{") for word in reading.words()
    ) and not cues.HESITATES.search(reading.text)


def merged(reader: Reader, step: Step, reading: Reading) -> Step:
    """The step with the fragment's arguments. A new time replaces "in ten minutes", and a day "every day"."""
    kind_of = {each.name: each.kind for each in reader.spec.parameters}
    given = {kind_of[name] for name in reading.args}
    ousted = {other for one, other in _RIVALS if one in given} | {
        one for one, other in _RIVALS if other in given
    }
    required = {each.name for each in reader.spec.parameters if each.required}
    kept = {
        name: value
        for name, value in step.call.args.items()
        if name in required or kind_of[name] not in ousted
    }
    return replace(step, call=replace(step.call, args=kept | reading.args))


_BARE = re.compile(rf"(?:for |by |about )*({NUMBER})")
_RIVALS = [(kinds.CLOCK_TIME, kinds.DURATION), (kinds.DAY, kinds.DURATION), (kinds.DAY, kinds.REPEAT)]


def _unit_of(seconds: JSON) -> int:
    """A bare number is in the unit of the value that it corrects, else in minutes."""
    if isinstance(seconds, int) and seconds:
        return 1 if abs(seconds) < 60 else 3600 if seconds % 3600 == 0 and seconds <= 36_000 else 60
    return 60


def _read_the_rest(reader: Reader, reading: Reading, wanted: Parameter) -> None:
    """Takes what no parser took, without the small words at its edges."""
    places, words = reading.places(), reading.words()
    is_long = wanted.kind in (kinds.TEXT, kinds.ITEMS)
    edging = (
        cues.LEAD_INS
        if is_long
        else cues.FUNCTION_WORDS | cues.VAGUE_WORDS | {reader.skill, "called", "time"}
    )
    inner = [index for index, word in enumerate(words) if not word.startswith("{")]
    while inner and words[inner[0]] in edging:
        inner.pop(0)
    while inner and not is_long and words[inner[-1]] in edging:
        inner.pop()
    if inner and reader.could_be(wanted.kind, words[inner[0] : inner[-1] + 1]):
        reader.claim_free(reading, wanted, places[inner[0]][0], places[inner[-1]][1])
