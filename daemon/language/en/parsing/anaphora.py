"""Words that point back to the last request: "it", "make that ten", "and in Paris"."""

import re
from collections.abc import Iterable

from harken.daemon.language.en.parsing import amounts
from harken.daemon.language.en.parsing.text import normalise, phrase

_SECOND_THOUGHT = r"(?:(?:no|nope|actually|sorry|wait|oops|oh|whoops) )*"
_CHANGE = r"(?:change|thing|action|request|command|step|edit|1)"
_NEVER_MIND = (
    r"never mind(?: that| it)?|forget (?:about )?(?:it|that)|i(?: have)? changed my mind|ignore that"
)
REGRET = phrase(
    rf"{_SECOND_THOUGHT}(?:{_NEVER_MIND}|i did not (?:mean|want)(?: to)?(?: do| say)? (?:that|it)"
    r"|i did not mean to|that was (?:a mistake|wrong))"
)
CANCEL_IT = phrase(
    rf"{_SECOND_THOUGHT}(?:{REGRET.pattern} (?:just |please )?)?"
    r"(?:(?P<cancel>cancel) (?:it|that|this)(?: 1)?"
    rf"|(?:undo|scratch|revert|reverse) (?:it|that|this|(?:the|my|that) last {_CHANGE}|that {_CHANGE})"
    r"|undo(?: again| what (?:you|i) (?:just )?(?:did|said))?|revert|i take (?:it|that) back"
    r"|(?:put|bring|change|set|take) (?:it|that|them|those|everything|it all) back"
    r"(?: (?:to )?(?:how|as|the way|what) (?:it was|they were)(?: before)?)?|restore (?:it|that|them))"
)
PRONOUN = phrase(
    r"(?:that|this) 1|(?<=set )(?:a new |another )?1(?= for| at)|them"
    r"|(?<!when )(?<!if )(?<!unless )(?<!until )it"
    r"|(?:that|this|those)(?= (?:off|on|to|from|for|back|forward|by|up)\b|$)"
)
CORRECTION = re.compile(
    r"(?:(?:no|nope|actually|sorry|wait|oops) )*"
    r"(?:(?:make|change|set|move|switch|reschedule|call|name|rename|label) (?:that|it)"
    r"(?: to(?: say| read)?| for| as| say)?"
    r"|i (?:meant|mean|said)|it should be)\b"
    r"|(?:(?:no|nope|actually|sorry|oops)\b ?)+|(?=.* instead$)"
)
_NOT_THIS = re.compile(rf"{_SECOND_THOUGHT}(?:i said |i meant )?not (?P<rest>.+)")
_BUT_THAT = re.compile(r"(?P<old>.+?) (?:but|just|i meant|i mean|i said|make (?:it|that)) (?P<new>.+)")
_RATHER = re.compile(r"(?P<new>.+?) (?:not|instead of|rather than) (?P<old>.+)")
EDITS = phrase(r"(?:make|change|set|move|switch|reschedule|call|name|rename|label) (?:that|it)")
MAKE_THAT = phrase(r"make|change|meant?|said|instead|call|name|rename|label|not")
MORE = phrase(r"(?:(?:a (?:little )?bit|a little|even|some) )?more|again|keep going")
NAMING = phrase(r"(?:call|name|rename|label) (?:it|that)|(?:it|that)(?: to)? (?:say|read)")
LIKEWISE = re.compile(
    r"(?:(?:oh|ok|okay|yeah|yes|wait) )*(?:(?:and )?(?:what|how) about|and|also|plus)\b"
    r"|(?=.* (?:too|as well)$)"
)
LIKEWISE_END = re.compile(r" (?:too|as well|instead)$")
ANOTHER = re.compile(r"^(?:another|a second|the (?:next|other|second)|1)(?: 1)?(?: set)?(?= (?:for|at|on)\b)")
BARE_VERB = phrase(r"pause|resume|unpause|continue|restart|start over|skip (?:today|tomorrow|\w+day)")
THE_REST = phrase(
    r"(?:(?:read|tell|give|list|say|show|what is|what are)(?: me| us| out)? )?"
    r"(?:the (?:rest|others|remaining \w+|next (?:1|ones|few|lot|\d+)|other \d+)"
    r"(?: of (?:it|them|(?:the|my|our) .+))?"
    r"|(?:some )?more)|go on|carry on|continue|keep (?:going|reading)|(?:what|anything) else(?: is .+)?|next"
)
_ONE_MORE = re.compile(
    r"(?:(?:oh|ok|and|also|then|please|can you|could you|set|add|give me|make|i want|i need) )*"
    r"(?:(?:an? |another |1 more |a second )?(?P<which>remind me|wake me(?: up)?|alarm|reminder|1|another) )?"
    r"(?:(?:again|for|about (?:it|that)|of (?:it|that)) )*"
)
_FROM_THAT = re.compile(
    r" (?:(?P<earlier>before|earlier|beforehand|ahead|in advance|prior)|after|later|afterwards)"
    r"(?P<that>(?: than| of| to)? (?:that|it|then))?(?: (?:too|as well|also|again|please))*"
)
_SAYS_WHICH = {"remind me": "reminder", "reminder": "reminder"}
_SAYS_WHICH |= dict.fromkeys(["wake me", "wake me up", "alarm"], "alarm")
_AS_WELL = phrase(r"too|as well|also|again|another|1 more|a second|^and|before|beforehand|in advance")
THERE = re.compile(
    r"(?<!\bis)(?<!\bare)(?<!\bwas)(?<!\bwere)(?<!\bout)(?<!\bover)(?: over)? there"
    r"(?=(?: (?:right )?now| today| tonight| tomorrow| (?:this|next|on|at) .+)?\W*$)",
    re.IGNORECASE,
)
DEPENDS = phrase(r"that (?:many|much|long|number|amount)|the (?:result|answer|total)")


def only_asks(likewise: str) -> bool:
    """Whether a match of `LIKEWISE` makes a question, as "what about" does."""
    return "about" in likewise


def as_likewise(fragment: str) -> str:
    """The fragment as it would be said to ask for the same again."""
    return f"and {fragment}"


def correction(said: str, text: str, items: Iterable[str]) -> tuple[str, str]:
    """What is taken back, if that is said, and what takes its place. Both are empty for other requests."""
    if denial := _NOT_THIS.fullmatch(text):
        rest = denial["rest"]
        if both := _BUT_THAT.fullmatch(rest):
            return both["old"], both["new"]
        # A comma ends the old words. Some recognizers write none, and then the last request's items do.
        pause = re.search(r"\bnot ([^,;.]+)[,;.] ", said, re.IGNORECASE)
        olds = [normalise(each) for each in (*([pause[1]] if pause else []), *items)]
        old = next((each for each in olds if rest.startswith(f"{each} ")), "")
        return old, rest[len(old) :].strip() if old else ""
    cue = CORRECTION.match(text)
    rest = text[cue.end() :].strip() if cue else text
    if (both := _RATHER.fullmatch(rest)) and (cue or both["old"] in map(normalise, items)):
        return both["old"], both["new"]
    return "", rest if cue else ""


def is_one_thought(text: str) -> bool:
    """Whether the sentence is a single afterthought, whatever commas it has."""
    is_contrast = _NOT_THIS.fullmatch(text) or _RATHER.fullmatch(text)
    return bool(CANCEL_IT.fullmatch(text) or REGRET.fullmatch(text) or is_contrast)


def after_regret(said: str) -> str | None:
    """What follows an opening "never mind"."""
    match = re.match(r"(?:(?:no|oh|actually|wait)\W+)*never ?mind(?: that)?[,.;!] +(.+)", said, re.IGNORECASE)
    return match[1] if match else None


def distance_from_last(whole: str, noun: str) -> int | None:
    """The signed seconds in a request for one more: "and remind me an hour before that too"."""
    text = re.sub(r"\bthe (?=(?:day|week) (?:before|after))", "a ", whole)
    length = next(amounts.durations(text), None)
    if length is None or not isinstance(length.value, int):
        return None
    opening, way = _ONE_MORE.fullmatch(text[: length.start]), _FROM_THAT.fullmatch(text[length.end :])
    if not (opening and way) or _SAYS_WHICH.get(opening["which"], noun) != noun:
        return None
    # "Wake me an hour earlier" moves the alarm.
    if not (way["that"] or _AS_WELL.search(text)):
        return None
    return -length.value if way["earlier"] else length.value


def is_about_another(text: str, name: str) -> bool:
    """Whether the sentence itself says what "it" is, as "the oven is on, turn it off" does."""
    found = re.match(r"(?:the|my|our) (?:\w+ )??(\w+)(?:'s| is| are) (?:still )?(?:on|off|running)\b", text)
    return bool(found and found[1] not in name.lower())


def with_it(verb: str) -> str:
    return f"{verb} it" if " " not in verb else verb.replace(" ", " it ")


def with_place(said: str, place: str) -> str:
    return THERE.sub(lambda _: f" in {place}", said)


def definite(name: object) -> str:
    """A thing's name as it would stand for "it"."""
    return f"the {name}"


def listed(items: Iterable[object]) -> str:
    """Items as they would stand for "them"."""
    return " and ".join(map(str, items))


FORGET_IT = re.compile(r"(?:(?:no|actually) )*forget (?:about )?(?:it|that)")
