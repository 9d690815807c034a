"""What people say round a request that asks for nothing: "hang on, ..." and "..., the baby's asleep"."""

import re
from dataclasses import dataclass

from harken.daemon.language.en.discourse import modifiers
from harken.daemon.language.en.parsing.anaphora import PRONOUN
from harken.daemon.language.en.parsing.cues import ACTIONS
from harken.daemon.language.en.parsing.text import normalise, phrase, strip_courtesy

_PAUSE = re.compile(r"(?<!\b[ap]\.m)[,;.!?] +")
_INTERJECTION = re.compile(
    r"(?:(?:hang on|hold on|wait|right|ok|okay|oh|ooh|ugh|argh|oops|well|great|good|lovely|perfect|brilliant"
    r"|cool|thanks|thank you|sorry|morning|good morning|hello|hi|hey|come on|go on|quick|look|listen|actually"
    r"|by the way|before i forget|quick question|1 more thing|that reminds me|you know what|yeah|yes"
    r"|harken|jarvis)(?: |$))*"
)
_STATEMENT = re.compile(
    r"(?:(?:because|cause|right|well) )?"
    r"(?:(?:i|we|it|he|she|they|that|this|there|you|everyone|everybody|someone|nobody) \w+"
    r"|(?:the |my |our )?(?:\w+ ){0,2}(?:\w+'s|is|are|was|were|has|have|got|found|bought|\w\w+ed) \w+)"
)
_ASKS = re.compile(r"(?:wh\w+|how|is|are|was|were|do|does|did|has|have|can|could|will|would|should)\b")
_VERBS = ACTIONS | {
    "take",
    "move",
    "get",
    "give",
    "read",
    "pause",
    "remember",
    "forget",
    "skip",
    "and",
    "then",
}
_WANTS = phrase(
    r"need|needs|want|wants|would|should|must|mean|meant|said|think|sure|kidding|joking|wrong|instead|only"
    r"|(?:out of|low on) \w+|changed|have to|has to|got to"
)
_WHEN = phrase(r"\d\S*(?<!\b1)|today|tonight|tomorrow|\w+days?|noon|midnight|hours?|minutes?|yet|every \w+")
_NAMES_A_THING = re.compile(r"(?!(?:i|we|you|it|that|this) (?!.*\b(?:the|my|our|an?)\b))")
_QUALIFIERS = (
    modifiers.CONDITION,
    modifiers.EXCEPTION,
    modifiers.LATER,
    modifiers.PART_OF_DAY,
    _WHEN,
    _WANTS,
)


@dataclass(frozen=True)
class Gist:
    """A request without the remarks before and after it."""

    request: str
    may_be_qualified: bool
    """Whether a remark has a figure, a wish or a denial, which could bear on what is to be changed."""


def trimmed(said: str) -> Gist | None:
    parts = _PAUSE.split(said)
    kept = [at for at, part in enumerate(parts) if not _is_a_remark(_text(part))]
    if not kept or (kept[0], kept[-1]) == (0, len(parts) - 1):
        return None
    request = ", ".join(parts[kept[0] : kept[-1] + 1])
    before, after = ([*map(_text, each)] for each in (parts[: kept[0]], parts[kept[-1] + 1 :]))
    statements = [each for each in before if not _INTERJECTION.fullmatch(each)]
    # In "the oven is on, turn it off", the remark says what "it" is.
    if PRONOUN.search(normalise(request)) and any(map(_NAMES_A_THING.match, statements)):
        return None
    statements += [each for each in after if not _INTERJECTION.fullmatch(each)]
    return Gist(request, any(map(_may_qualify, statements)))


def _text(part: str) -> str:
    return strip_courtesy(normalise(part))


def _is_a_remark(text: str) -> bool:
    is_an_order = text.partition(" ")[0] in _VERBS or _ASKS.match(text)
    return bool(_INTERJECTION.fullmatch(text) or (_STATEMENT.match(text) and not is_an_order))


def _may_qualify(remark: str) -> bool:
    is_denial = modifiers.NEGATION.search(remark.replace("can not", "cannot"))
    return bool(is_denial) or any(each.search(remark) for each in _QUALIFIERS)
