"""Words that change what a request asks for, and so must not be passed over.

The patterns read an outline: normalised text in which each argument is its kind in braces, as `{time}`.
"""

import re
from collections.abc import Iterator, Sequence

from harken.daemon.language.en.parsing.cues import ACTIONS, FUNCTION_WORDS, OATHS, VAGUE_WORDS
from harken.daemon.language.en.parsing.text import phrase

_AUXILIARY = r"is|are|am|was|were|do|does|did|will|would|should|can|has|have"
_WHOLE = r"all|every\w*|each|both|any\w*"
_MEAL = r"breakfast|lunch|dinner|supper|tea|bed"
_PART_OF_DAY = r"(?:morning|afternoon|evening|night)"

EXCEPTION = phrase(
    r"except(?:ing)?|exception|exclud(?:e|ing)|(?:apart|aside) from|other than|besides|save for|barring"
    r"|without|but (?:not|keep|leave|skip|spare|for|the|my|our|that)|(?:leaving|keeping|sparing|skipping)"
    r"|(?:(?<=and )|(?<=just )|(?<=only ))(?:keep|leave)"
    rf"|(?:{_WHOLE})(?: \S+){{0,4}}? (?P<cue>but|bar|save|minus)"
)
CONDITION = phrase(
    rf"if|unless|when(?! (?:{_AUXILIARY})\b)|whenever|(?<!at )once(?! (?:more|again)\b|$)"
    r"|until|till?|while(?= )"
    r"|whilst|after(?! all\b)|before|during|as (?:soon|long) as(?! possible)|so long as|provid(?:ed|ing)"
    r"|assuming|supposing|in case|in the event|depending|on condition|by the time|(?:next"
    r"|every|each|any) time"
    r"|the (?:moment|minute|second|instant)(?= (?:i|we|you|it|the|he|she|they|my)\b)|upon|on my way"
    r"|(?<!^)(?<!you )(?<!i )should(?= (?:it|the|i|we|there)\b)|^should(?= it\b)|weather permitting"
)
NEGATION = phrase(r"not|never|no|nor|neither|hold off")
AFTERTHOUGHT = phrase(r"not|never")
"""A negation that no item or name holds, as "no salt butter" holds its "no"."""
ALTERNATIVE = phrase(r"or(?! (?:so|something|whatever|thereabouts)\b)|instead of|rather than")
CORRECTION = phrase(r"i mean[t]?|or rather|correction|scratch that|(?<!^)(?:no wait|wait no)")
PART_OF_DAY = phrase(
    rf"(?:in|during) the {_PART_OF_DAY}s?|at night|this {_PART_OF_DAY}|tonight|overnight|first thing"
)
"""A tool that takes a time of day reads these to tell morning from evening."""
LATER = phrase(
    r"later(?: on)?|afterwards?|eventually|shortly|soon$|in a (?:little )?(?:bit|while|moment|sec|mo)"
    r"|(?:in|for|after) (?:a few|several|some) (?:second|minute|hour|day|week)s"
    r"|(?:at|around|by|towards) (?:sun(?:set|rise|down|up)|dusk|dawn|dark|nightfall"
    rf"|twilight|(?:{_MEAL}) ?(?:time)?)"
    r"|(?:next|this coming|the following) (?:week|weekend|month|year|spring|summer|autumn|fall|winter)"
    r"|(?:this|(?:at|on|over|for) the) weekend|(?:end|start|beginning|middle) of (?:the|this|next) \w+"
    r"|(?:in|until) (?:january|february|march|april|may|june|july|august|september|october|november|december)"
    r"|(?:for )?the rest of the \w+|all (?:day|night|week)|(?<=\{time\} )(?:\w+ ){1,3}time"
)
AMOUNT = phrase(r"-?\d\S*|twice|thrice|halfway|half|dozen")
FURTHER_ORDER = phrase(r"(?:and|then) \S+ \S+")
WHOLE = phrase(_WHOLE)

COURTESY = phrase(
    r"if (?:you (?:can|could|would|will|please|like|do not mind|would not mind|have time)(?: be so kind)?"
    r"|(?:at all )?possible|(?:that|it) is (?:ok|okay|alright|all right|no trouble|not too much trouble))"
    r"|(?:when|if) you (?:can|(?:get|have) (?:a|the) (?:chance|moment|minute|second|sec))|as soon as you can"
    r"|(?:unless (?:it is|they are|i|you|i have)|if (?:it is"
    r"|they are) not) already(?: (?:on it|on|off|there|did))?"
    r"|^(?:i|we|it) (?:can|am|is|are|have|do) not(?! (?:want|need|think|like|sure|ready"
    r"|really|ask\w*|say\w*)\b)"
    r"|before (?:i|we) forget|while (?:you are|i am) at it|while i (?:remember|think of it)|why not"
    r"|(?:will|would|can|could) not you|not a problem|no (?:rush|hurry|problem|worries)|at the moment"
    r"|for (?:now|a (?:little )?(?:while|bit|moment|second|sec)|the (?:moment|time being))|right (?:now|away)"
    r"|(?:just|wait|hang on|hold on) a (?:second|sec|minute|moment)|^(?:no|nope|sorry|wait|actually)(?= \w)"
    r"|(?:be|make) sure (?:not to|i do not) forget|(?:do not|not to|can not|must not) (?:let me )?forget"
)
"""These look like a condition, a time or a negation, and ask for nothing."""
REASON = phrase(
    r"(?:because|cause|since|so that|so|(?<!soon )(?<!long )as)(?= (?:i|we|it|he|she|they|the|my|our)\b)"
    r"(?: (?!\{|(?:if|unless|but|except|" + "|".join(sorted(ACTIONS)) + r")\b)\S+)+"
)
"""Why it is wanted: "because I leave before six" does not make it wait."""
ARRIVAL = phrase(
    r"(?:when|once|as soon as|after)(?: (?:it|is|has|been|the|clock|time|gets|to|hits"
    r"|reaches|says|strikes|about))*"
    r" \{(?:duration|time)\}"
)
""""When it is seven" is no condition, but a way of giving the time."""
UNWANTING = phrase(r"(?:i|we|you) (?:\w+ ){0,2}(?:not|no longer)|no (?:longer|more|need)|^do not")
"""How a person asks to be rid of something."""
PUTS_OFF = phrase(r"(?:in|after) \{(?:duration|time)\}")
""""Cancel the timer in ten minutes" is not about a ten minute timer."""
IN_ADVANCE = phrase(r"remind (?:me|us) (?:\S+ ){1,3}(?:before|beforehand|earlier)")
"""A reminder's words that hold this were not all words to keep, and its time is not the one that was read."""
NOT_YET = phrase(r"it|that|them|yet|now")

_DETERMINER = r"the|my|our|his|her|their|that|this|\w+'s"
_NAMING = re.compile(rf"(?:^| )(?:{_DETERMINER}|an?|called|named|titled|labell?ed|it)$")
_PLACE = re.compile(rf"(?:^| )(?:in|on|at|by|for|of|near|from|and|with)(?: (?:{_DETERMINER}))?$")
_ABOUT_TIME = re.compile(
    r"(?:(?:at|on|in|for|by|around|about|after|from|until|now|and|or|again|the|next|a|\d\S*|[ap]m|sharp"
    r"|(?:minute|hour|day|week|month)s?|\w+day|tomorrow) )*"
)
_WHEREABOUTS = frozenset({"upstairs", "downstairs", "outside", "outdoors"})
_LONGEST_PART = 9


def introduces_a_name(before: Sequence[str]) -> bool:
    """Whether the next words are surely a name, whatever they are: "the after school alarm"."""
    return bool(_NAMING.search(" ".join(before[-1:])))


def narrows(word: str, before: Sequence[str], after: Sequence[str], noun: str) -> bool:
    """Whether an unknown word says which thing is meant: "the porch lamp", "the alarm for Sam"."""
    if word in OATHS or word in VAGUE_WORDS:
        return False
    following = after[0] if after else ""
    is_adjective = introduces_a_name(before) and (following == "{choice}" or following.startswith(noun))
    has_thing = any(each.startswith(("{", noun)) for each in before)
    return is_adjective or word in _WHEREABOUTS or (has_thing and bool(_PLACE.search(" ".join(before[-2:]))))


def clause_end(words: Sequence[str], start: int) -> int:
    """Where a part that opens at `start` ends: at the next order, as in "if it rains close the gate"."""
    last = min(len(words), start + _LONGEST_PART)
    orders = (at for at in range(start + 2, last) if words[at] in ACTIONS and words[at - 1] not in _NO_ORDER)
    texts = (at for at in range(start + 2, last) if words[at : at + 2] == ["to", "{text}"])
    return min([*orders, *texts, last])


_NO_ORDER = (FUNCTION_WORDS - {"it", "up", "down", "out", "on", "off", "over", "please", "then"}) | {"never"}


def without_conjunction(clause: str) -> str:
    return re.sub(r"^(?:(?:and|but|only|just|though|so|then) )+", "", clause)


def is_at(outline: str, start: int) -> bool:
    return outline.endswith("at ", 0, start)


def is_pronoun(words: Sequence[str], at: int) -> bool:
    """Whether a "1" is the "one" of "the pasta one" or of "one alarm", and so no amount."""
    return words[at] == "1" and words[max(0, at - 1)] not in ("to", "by", "at", "number", "level")


def orders_within(text: str) -> Iterator[tuple[str, str]]:
    """Ways to part a sentence into an order and its condition, which may come first or last."""
    if not (cue := CONDITION.search(text)) or COURTESY.match(text, cue.start()):
        return
    if without_conjunction(text) != text[cue.start() :]:
        yield text[: cue.start()].strip(), text[cue.start() :]
        return
    words = text.split()
    if (end := clause_end(words, 0)) < len(words):
        yield " ".join(words[end:]), " ".join(words[:end])


def only_qualifies_a_time(words: str) -> bool:
    """Whether the words after a time say more about when, and nothing about what."""
    words = words.strip()
    return bool(
        _ABOUT_TIME.fullmatch(f"{words} ".lstrip()) or EXCEPTION.match(words) or AFTERTHOUGHT.match(words)
    )


def is_only_an_amount(text: str) -> bool:
    """Whether a clause is too little to be a request of its own, though "17" alone would pass for a sum."""
    return bool(re.fullmatch(r"\d\S*(?: percent| degrees| times)?", text))
