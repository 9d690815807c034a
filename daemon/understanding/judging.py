"""Judges how well a sentence fits the tool that its meaning points to."""

from dataclasses import dataclass

from harken.daemon.agent import kinds
from harken.daemon.agent.tool import Call, ToolSpec
from harken.daemon.understanding.arguments import Reader
from harken.daemon.understanding.clause import Clause
from harken.daemon.understanding.decision import Tier
from harken.daemon.understanding.english import cues
from harken.daemon.understanding.phrasebook import reply
from harken.daemon.understanding.reading import Reading

SURE = 0.6
"""Below this confidence, a changing call is confirmed."""
SURE_TO_TAKE_AWAY = 0.7
TAKES_AWAY = (".cancel", ".remove", ".clear", ".forget")
# What a tool's odds are multiplied by when the sentence fits it badly.
LACKING = 0.6
UNUSED_NUMBER = 0.3
STRAY_WORD = 0.88

_MAY_HOLD_A_TIME = (kinds.CLOCK_TIME, kinds.DAY, kinds.DURATION, kinds.SHIFT, kinds.ITEMS, kinds.TEXT)


@dataclass(frozen=True)
class Match:
    """A call, or else a fixed reply, or else neither: the request is only talk."""

    clause: Clause
    by: Tier
    confidence: float
    call: Call | None = None
    exact: bool = False
    sure: bool = False
    say: str = ""
    """With a call, why it cannot be made."""
    replaces: Call | None = None
    explained: bool = True
    """Whether every word is part of an argument or of an example."""


def fit(spec: ToolSpec, reading: Reading) -> float:
    misfits = _lacks_an_argument(spec, reading) + 2 * bool(reading.guessed)
    return LACKING**misfits * UNUSED_NUMBER ** _leaves_a_number(reading)


def judge(reader: Reader, reading: Reading, probability: float) -> Match:
    clause, spec = reading.clause, reader.spec
    call = Call(spec.name, reading.args)
    # The more probable the tool, the less a few odd words count against it.
    odd_words = min(len(reading.strays) + reading.guessed, 4)
    confidence = probability * STRAY_WORD ** (odd_words * 4 * (1 - probability))
    if spec.changes and _is_negated(reader, reading):
        return Match(clause, "meaning", confidence, say=reply("will_not"))
    if _is_puzzled(reader, reading):
        return Match(
            clause, "meaning", confidence, None if reader.choices else call, say=reader.entry.puzzled["say"]
        )
    if (
        spec.changes
        and not reader.of_kind(*_MAY_HOLD_A_TIME)
        and cues.LATER.search(" ".join(reading.words()))
    ):
        return Match(clause, "meaning", confidence, call, say=reply("not_later"))
    # "Cancel the alarm that grandpa hates" must not cancel just any alarm.
    unread = bool(spec.parameters and reading.strays and not reading.args)
    # "We are out of time" is a remark, and so may "we are out of rice" be.
    is_remark = (
        bool(reader.of_kind(kinds.ITEMS))
        and cues.REMARK.match(clause.text)
        and reader.skill not in clause.text
    )
    # With no known verb, "white the lamp on" is more likely a misheard question than an order.
    is_verbless = bool(reader.of_kind(kinds.SWITCH)) and all(
        word in cues.FUNCTION_WORDS or word in reading.strays or word.startswith("{")
        for word in reading.words()
    )
    doubtful = unread or is_remark or is_verbless or _leaves_a_number(reading) or _names_another(reading)
    least = SURE_TO_TAKE_AWAY if spec.name.endswith(TAKES_AWAY) else SURE  # "Go off" is like "turn off".
    sure = confidence >= least and (_lacks_an_argument(spec, reading) or not doubtful)
    return Match(
        clause, "meaning", confidence, call, sure=sure, say=reading.problem, explained=not reading.strays
    )


def _lacks_an_argument(spec: ToolSpec, reading: Reading) -> bool:
    return not reading.problem and any(
        each.required and each.name not in reading.args for each in spec.parameters
    )


def _leaves_a_number(reading: Reading) -> bool:
    return any(word[0].isdigit() and word not in cues.VAGUE_WORDS for word in reading.strays)


def _names_another(reading: Reading) -> bool:
    """The porch lamp is not the lamp."""
    return any(
        word in reading.strays
        for (start, end), kind in reading.claims.items()
        if kind == kinds.CHOICE
        for word in cues.qualifiers(reading.words(end=start), reading.words(end))
    )


def _is_puzzled(reader: Reader, reading: Reading) -> bool:
    """Words are left over, and they are likely to be a value that the tool does not know."""
    if not (reader.entry.puzzled and reading.strays) or reading.problem:
        return False
    known = {reader.entry.puzzled["without"], *(each.name for each in reader.of_kind(kinds.PLACE))}
    return known.isdisjoint(reading.args) or _names_another(reading)


def _is_negated(reader: Reader, reading: Reading) -> bool:
    """ "I don't need the alarm" asks for `alarm.cancel`, whose examples say so, and never for `alarm.set`."""
    frame, outside = reader.frame, " ".join(reading.words())
    verbs = (frame.openers - cues.FUNCTION_WORDS) | cues.ACTIONS
    if any(verb in verbs and verb not in frame.negated for verb in cues.negated_words(outside)):
        return True
    return cues.is_unwanted(outside) and not frame.takes_unwanted
