"""Requests that leave out the name of their thing, each spelt out as the request that names it."""

import re
from collections.abc import Iterable, Iterator

from harken.daemon.language.en import stems
from harken.daemon.language.en.parsing import descriptions
from harken.daemon.language.en.parsing.cues import FUNCTION_WORDS
from harken.daemon.language.en.parsing.text import phrase

_SECOND_THOUGHT = re.compile(r"^(?:(?:no|actually|sorry|wait|oops|oh|and) )+")
_HAS_NOUN = phrase(rf"{descriptions.NOUN}s?|lists?")
_THE_ONE = re.compile(r"\b((?:the|my|which) (?:\S+ ){0,4}?)ones?\b", re.IGNORECASE)
_ABOUT_AN_ENTRY = re.compile(
    r"(?:move|push|bring|shift|reschedule|postpone|delay|change|make|rename|restart|reset|pause|resume|extend"
    r"|cancel|skip|add|give|take|knock|when|what (?:time|day)|how (?:long|much)|is|are)\b"
)
_TO_DO = re.compile(
    r"(?:when|what time) (?:am i (?:supposed|meant|due) to|do i (?:need|have) to|should i"
    r"|did i (?:say|want) to"
    r"|(?:will|are) you (?:going to )?remind(?:ing)? me (?:to|about)) (?P<task>.+)"
)
_MOVED = re.compile(
    r"(?:wake (?:me|us)(?: up)?|(?P<remind>remind me)|set (?:the|my) alarm) (?:at|for) (?P<new>.+?),?"
    r" (?:instead of|rather than) (?:at )?(?P<old>.+)"
)
_NAME = re.compile(r"(?<!\S)(?:the|my|our|^move|^reschedule|^postpone) (?=(\S+(?: \S+){0,3}))")
_OCCASION = re.compile(r" (?:appointment|meeting|thing|1)\b")
_REPLACES = re.compile(r"(?:change|swap|switch|replace|make) (?:out )?(?P<item>.+?) (?:to|with|for|into) .+")
_INSTEAD_OF = re.compile(r"(?:get|add|put|make (?:it|that)) (?P<new>.+?) instead of (?P<item>.+)")
_DONE_WITH = re.compile(
    r"(?:(?:i|we) (?:have |already |just )*)?(?:got|bought|picked up|did|done|finished|booked|paid|sorted)"
    r" (.+?)(?: already)?"
    r"|(?:tick|check|cross|scratch|strike|take) (.+) off|(.+) (?:is|are) done"
    r"|(?:remove|delete|get rid of) (.+)"
    r"|mark (.+?)(?: as)? (?:done|bought|complete|completed|finished)"
    r"|(?:i|we) (?:do not|no longer) need (.+?)(?: anymore| any more| after all)?"
)
_RUN_OUT = re.compile(
    r"(?:(?:we|i)(?: are| am| have)?(?: (?:all|almost|nearly|also|just|completely))?"
    r" (?:(?:run |ran |running )?out of|(?:running )?low on|need(?: to (?:buy|get))?(?: some)?(?: more)?"
    r"|(?:got )?no)|(?:get|buy) (?:some more|some|more))"
    r" (?P<items>.+?)(?: again| too| as well)?"
)
_IN_ITEMS = frozenset({"a", "an", "some", "more", "of", "and", "up"})
_UNTIL_A_TIME = re.compile(
    r"\b(?:an? |the |my )?((?:\w+ )??)timer (?:for|until|till|at|to go off at|to ring at)"
    r"(?= (?:(?:half|quarter|\w+) (?:past|to) )?"
    r"(?:noon|midnight|\w+(?:[ :-]\w+){0,2} ?(?:[ap]\.?m\b|o'?clock)))",
    re.IGNORECASE,
)


def with_noun(said: str, noun: str) -> str | None:
    """ "The weekday one" as "the weekday alarm"."""
    return _THE_ONE.sub(rf"\1{noun}", said, count=1) if _THE_ONE.search(said) else None


def without_second_thought(text: str) -> str:
    return _SECOND_THOUGHT.sub("", text)


def with_entry(text: str, noun: str, names: Iterable[str]) -> Iterator[str]:
    """ "When is the dentist" as "when is the dentist reminder", if one of the `names` has those words."""
    if _HAS_NOUN.search(text) or not _ABOUT_AN_ENTRY.match(text):
        return
    known = [set(stems.essence(name)) for name in names]
    task = _TO_DO.fullmatch(text)
    if task and any(set(stems.essence(task["task"])) <= each for each in known):
        yield f"when is the {noun} about {task['task']}"
    for found in _NAME.finditer(text):
        words = found[1].split()
        for name in (" ".join(words[:count]) for count in range(len(words), 0, -1)):
            if stems.content_words(name) and any(set(stems.essence(name)) <= each for each in known):
                end = found.end() + len(name)
                occasion = _OCCASION.match(text, end)
                yield f"{text[:end]} {noun}{text[occasion.end() if occasion else end :]}"


def with_list(said: str, text: str, items: Iterable[str]) -> str | None:
    """ "Change milk to oat milk" and "I got the milk" as requests about a list, if milk is on one."""
    known = [set(stems.essence(item)) for item in items]

    def is_known(words: str) -> bool:
        wanted = (part for part in words.split(" and ") if stems.content_words(part))
        return [any(set(stems.essence(part)) <= each for each in known) for part in wanted][:1] == [True]

    if _HAS_NOUN.search(text):
        return None
    if (match := _INSTEAD_OF.fullmatch(text)) and is_known(match["item"]):
        return f"change {match['item']} to {match['new']} on the list"
    if (match := _REPLACES.fullmatch(text)) and is_known(match["item"]):
        own = re.search(rf"\b{text.split()[0]}\b.*?(?=(?:,? (?:instead|please))*\W*$)", said, re.IGNORECASE)
        return f"{own[0] if own else text} on the list"
    if (match := _DONE_WITH.fullmatch(text)) and is_known(item := next(filter(None, match.groups()))):
        return as_removal(item)
    return None


def running_out(text: str) -> str | None:
    """The things in "we're out of milk" or "we need eggs"."""
    match = None if _HAS_NOUN.search(text) else _RUN_OUT.fullmatch(text)
    # Not "I need a recipe for potatoes", though it ends in one.
    is_plain = match and FUNCTION_WORDS.intersection(match["items"].split()) <= _IN_ITEMS
    return match["items"] if match and is_plain else None


def as_shopping(items: str) -> str:
    return f"add {items} to the shopping list"


def as_move(text: str) -> tuple[str, str] | None:
    """ "Wake me at eight instead of seven" as the move that it is, with the noun of what moves."""
    if not (match := _MOVED.fullmatch(text)):
        return None
    noun = "reminder" if match["remind"] else "alarm"
    return f"move my {noun} from {match['old']} to {match['new']}", noun


def as_change(text: str) -> str | None:
    """ "Make the timer three minutes", said of one that exists, makes no new one."""
    match = re.fullmatch(r"make ((?:the|my|that) (?:\S+ )?timer) (?:for )?(.+)", text)
    return f"change {match[1]} to {match[2]}" if match else None


def as_another_timer(text: str) -> str | None:
    """ "One for the sauce for twenty", said after a timer was set. A number with no unit is of minutes."""
    match = re.fullmatch(r"(?:1|another|a second)(?: 1| more)? (for .+)", text)
    return f"set a timer {match[1]}{' minutes' * text[-1].isdigit()}" if match else None


def as_another_reminder(said: str) -> str | None:
    """ "And to buy stamps at five", said after a reminder was set."""
    match = re.fullmatch(r"(?:(?:oh|and|also),? )+(to \w.+)", said, re.IGNORECASE)
    return f"remind me {match[1]}" if match else None


def as_a_named_timer(text: str) -> tuple[str, str] | None:
    """ "Pasta, nine minutes" as the timer that it asks for, and its name."""
    match = re.fullmatch(r"(?:the )?([a-z]+(?: [a-z]+)??) (?:for )?(\d+ (?:minute|min|hour)s?)", text)
    return (f"set a timer for {match[2]} called {match[1]}", match[1]) if match else None


def as_all(text: str, noun: str) -> str | None:
    """ "Cancel both" or "pause them all", said after some were spoken of."""
    match = re.fullmatch(
        r"(cancel|delete|remove|clear|pause|resume)"
        r" (?:(?:them|those) (?:all|both)|(?:all|both)(?: of (?:them|those|that))?)",
        text,
    )
    return f"{match[1]} all my {noun}s" if match else None


def as_removal(item: str) -> str:
    return f"take {item} off the list"


def as_alarm(said: str) -> str | None:
    """A timer for a time of day is an alarm."""
    return _UNTIL_A_TIME.sub(r"an \1alarm for", said, count=1) if _UNTIL_A_TIME.search(said) else None
