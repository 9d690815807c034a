"""Brings typed text and every recognizer's output to one form: lower case, digits, no punctuation."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from fractions import Fraction

from text_to_num import alpha2digit

from harken.daemon.language.locale import table

NUMBER = r"-?\d{1,100}(?:\.\d+)?(?:/[1-9]\d*)?"  # Far more digits would overflow a float.

Replacement = str | Callable[[re.Match[str]], str]
Rewrite = tuple[re.Pattern[str], Replacement]


def phrase(pattern: str) -> re.Pattern[str]:
    """A pattern that matches only whole words."""
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


def any_of(words: Iterable[str]) -> str:
    return "|".join(re.escape(word) for word in sorted(words, key=len, reverse=True))


def rewrite(text: str, rules: Iterable[Rewrite]) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return " ".join(text.split())


def number(token: str) -> int | float:
    """The value of something that matches `NUMBER`."""
    top, _, bottom = token.partition("/")
    return plain(Fraction(top) / int(bottom or 1))


def plain(value: Fraction | float) -> int | float:
    return int(value) if value == int(value) else float(value)


def _digits(value: float) -> str:
    return f"{value:.6f}".rstrip("0").rstrip(".")


_SCALE = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SCALE["dozen"] = 12
_SHARES = {"half": 1 / 2, "3rd": 1 / 3, "quarter": 1 / 4, "8th": 1 / 8, "10th": 1 / 10, "16th": 1 / 16}
_UNIT = any_of(word for words in table("words")["units"].values() for word in words if len(word) > 2)
_FRACTION = r"(\d+) (?:(half|halves)|(quarters?)|([3-9]|10|16)(?:rd|th)s?)"


def _fraction(match: re.Match[str]) -> str:
    return f"{match[1]}/{2 if match[2] else 4 if match[3] else match[4]}"


def _amount(words: str) -> float:
    """The value of a number, of "a" or of a share such as "a quarter"."""
    last = words.split()[-1]
    return 1 if last in ("a", "an") else _SHARES.get(last) or number(last)


_IN_A_TIME = r"one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty|o'?clock"

_SPELLING: list[Rewrite] = [
    (re.compile(r"(?<![a-z])([ap])\.m\b\.?"), r" \1m"),
    (re.compile(rf"(\d|\b(?:{_IN_A_TIME}) ) ?([ap]) m\b"), r"\1 \2m"),
    (re.compile(r"\bo'? ?clock\b"), " oclock"),
    (re.compile(r"(?<=\d),(?=\d{3}\b)|(?:(?<=thousand)|(?<=illion)),"), ""),
    (re.compile(r"\bcan'?t\b|\bcannot\b"), "can not"),
    (re.compile(r"\bwon'?t\b"), "will not"),
    (re.compile(r"\b(do|does|did|is|are|was|would|should|could|have|has|need|must)n'?t\b"), r"\1 not"),
    (re.compile(r"\b(what|that|how|where|when|there|who|here)'?s\b|\b(it)'s\b"), r"\1\2 is"),
    (re.compile(r"\b(what (?:time|day|date|year)|how (?:long|much|far))'s\b(?! (?:it )?been)"), r"\1 is"),
    (re.compile(r"\blet'?s\b"), "let us"),
    (re.compile(r"\bi'?m\b"), "i am"),
    (re.compile(r"'re\b"), " are"),
    (re.compile(r"'ve\b"), " have"),
    (re.compile(r"'ll\b"), " will"),
    (re.compile(r"'d\b"), " would"),
    # A recognizer's old spelling.
    (re.compile(r"\b(?<!-)to(?:-(?=(?:day|morrow|night)\b)| (?=morrow\b))"), "to"),
    (re.compile(r"\b(today|tomorrow|yesterday|tonight)'?s\b"), r"\1"),
    (re.compile(r"\b((?:mon|tues|wednes|thurs|fri|satur|sun)day)'s\b"), r"\1"),
    (re.compile(r"\btomm?orr?ow\b"), "tomorrow"),
    (re.compile(r"\b(wan|gon)na\b"), lambda match: "want to" if match[1] == "wan" else "going to"),
    (re.compile(r"\bnevermind\b"), "never mind"),
    (re.compile(r"%|\bper cent\b"), " percent "),
    (re.compile(r"&"), " and "),
    # A picture that stands where a thing is named needs a word to hold its place.
    (re.compile(r"(?:(?<=add )|(?<=put )|(?<=me to ))[\u2600-\u27bf\U0001f300-\U0001faff]\S*"), "emoji"),
    (re.compile(r"°"), " degrees "),
    (re.compile(r"√"), " square root of "),
    (re.compile(r"\b(utc|gmt) ?-(?=\d)"), r"\1 minus "),
    (re.compile(r"\b(\d)' ?(\d\d?)(?:\"|''|\b)"), r"\1 feet \2 inches"),
    (re.compile(r"(?<=[a-z])[-_]|_|(?<=\d)-(?=[a-z])"), " "),
    (re.compile(r"(?<=\d)(?!(?:st|nd|rd|th)s?\b)(?=[a-z])|(?:(?<=\d[hmx])|(?<=\bx))(?=\d)"), " "),
    (re.compile(r"(\d{4})-(\d\d)-(\d\d)"), r"\1_\2_\3"),
    (re.compile(r"\*\*"), "^"),
    (re.compile(r"[+*^()=]|(?<=[\d)])-|/(?!\d)|(?<!\d)/|/(?=0)"), r" \g<0> "),
    (re.compile(r"(?<![\w.])\.(?=\d)"), "0."),
    (
        re.compile(rf"(?<![\d/])(\d+(?:\.\d+)?) ({'|'.join(_SCALE)})\b(?! and a half)"),
        lambda match: _digits(float(match[1][:20]) * _SCALE[match[2]]),
    ),
    (re.compile(r"\bpoint(?: oh?\b)+"), lambda match: "point" + " zero" * match[0].count(" ")),
    (re.compile(r"(?<!half )(?<!of )\ba (?=hundred|thousand|[mb]illion)|\ba (?=hundred)"), "one "),
    (re.compile(r"\b([mb]illion) (and a half)\b"), r"\2 \1"),
    # text2num scales only whole numbers. The mark hides the word from it until the number is in digits.
    (
        re.compile(
            r"\b(point (?:\w+ ){1,3}?|(?:half|quarters?|\d/\d) (?:of )?(?:a )?)(thousand|[mb]illion)\b"
        ),
        r"\1x0\2",
    ),
    (re.compile(r"\ba second (?=timer|alarm|reminder)"), "another "),
    # Otherwise a "twenty second timer" would be the 22nd timer.
    (re.compile(r"\bsecond(s?)\b"), r"sec0nd\1"),
]

_TIDYING: list[Rewrite] = [
    (re.compile(r"sec0nd"), "second"),
    (re.compile(r"(?<!\d)[.:]|[.:](?!\d)|[^\w\s.:+*^()/'-]|(?<!\w)'|'(?!\w)|-(?=[^\d\s])"), " "),
    (phrase(r"u+[hm]+|erm?|hmm+|ah+"), ""),
    (re.compile(r"\s+"), " "),
    (re.compile(r"(?<![\d)] )(?<!\S)- "), ""),
    (phrase(r"(?:to|2) ?do(?= lists?\b)|(?:(?<=my )|(?<=the )|(?<=our ))to do'?s?|todos"), "todo"),
    (phrase(r"list of (?:things|tasks|stuff|chores) (?:(?:that )?i (?:have|need) )?to \w+"), "todo list"),
    (phrase(r"(\d+) point (\d+)"), r"\1.\2"),
    (phrase(r"point (\d+)"), r"0.\1"),
    (phrase(r"negative (?=\d)(\S+)"), r"-\1"),
    (
        phrase(
            r"(\d[\d.]*(?: degrees?)?(?: celsius| centigrade| fahrenheit)?) below"
            r"(?: 0|(?= (?:in|to|celsius|centigrade|fahrenheit)\b| ?$))"
        ),
        r"-\1",
    ),
    (phrase(r"(?<=\d )oz"), "ounce"),
    (phrase(r"a couple(?: of)?"), "2"),
    # How recognizers hear "are the lights on".
    (re.compile(r"^ ?(?:or|our)(?= (?:the|my|any) .+ (?:on|off|open|closed|locked|unlocked) ?$)"), "are"),
    (phrase(r"(?<=\d and )(?:a )?(half|quarter|3rd)"), r"1 \1"),
    (phrase(_FRACTION + r"(?! (?:past|to|after|till?)\b)"), _fraction),
    (
        phrase(r"(\d{1,9}) (?:and )?([1-7]/[2-8])"),
        lambda match: _digits(int(match[1]) + number(match[2])),
    ),
    (phrase(r"(\d) (feet|foot) (\d|1[01])(?= (?:in|into|to)\b| ?$)"), r"\1 \2 \3 inches"),
    (
        phrase(
            rf"(an?|\d{{1,9}}) ((?:{_UNIT}|dozen)s?) and (an? (?:{'|'.join(_SHARES)})|[1-7]/[2-8])"
            rf"(?! (?:of )?(?:an? )?(?:{_UNIT}|dozen)s?\b)"
        ),
        lambda match: f"{_digits(_amount(match[1]) + _amount(match[3]))} {match[2]}",
    ),
    (
        phrase(
            rf"({NUMBER}|(?:a )?(?:half|quarter)|a)(?: of)?(?: a)? "
            r"(?:x0(thousand|[mb]illion)|(dozen|trillion))"
        ),
        lambda match: _digits(_amount(match[1]) * _SCALE[match[2] or match[3]]),
    ),
    (phrase(r"x0(thousand|[mb]illion)"), lambda match: str(_SCALE[match[1]])),
    # A speaker who corrects a number means the second one.
    (
        phrase(
            r"[\d:.]+ (?:(?:second|minute|hour)s? |[ap]m |oclock )?"
            r"(?:(?:no|sorry|wait|actually|i mean|or rather|make (?:that|it)) )+(?:at |for )?(\d\S*)"
        ),
        r"\1",
    ),
]

_SIGNS = str.maketrans(
    {"\u2019": "'", "\u2018": "'", "\u00d7": "*", "\u00f7": "/", "\u2212": "-", "\u2044": "/", "\u00b2": "^2"}
    | {"\u00b3": "^3", "\u00bd": " 1/2", "\u00bc": " 1/4", "\u00be": " 3/4"}
)


STAGES: list[Rewrite | Callable[[str], str]] = [
    lambda said: unicodedata.normalize("NFKC", said.translate(_SIGNS)).lower(),
    *_SPELLING,
    lambda text: " ".join(text.split()),
    lambda text: alpha2digit(text, "en", threshold=0),
    *_TIDYING,
    lambda text: " ".join(text.split()),
]
"""All that `normalise` does, in order. `offsets` follows the same stages to find where a word came from."""


def normalise(said: str) -> str:
    for stage in STAGES:
        said = stage[0].sub(stage[1], said) if isinstance(stage, tuple) else stage(said)
    return said


_ADDRESS = r"harken|jarvis|mycroft|nabu|alexa|siri|(?:hey|ok|okay) (?:google|computer|assistant)"
_COURTESY = re.compile(
    rf"^(?:(?:(?:hey|hi|hello|ok|okay|oh|so|now|and|also|then|alright|yo|please|pls|kindly|just"
    rf"|quickly|maybe|excuse me|go ahead and|hurry up and|do me a favou?r and|(?:be|make) sure to|{_ADDRESS})"
    r"|(?:(?:can|could|would|will) (?:you|u|we)(?: mind| be able to| be so kind as to| possibly)?"
    r"|(?:do you think|i (?:was wondering|wonder) if|any chance) you (?:could|can|would)|do you mind"
    r"|(?:is it|would it be) possible (?:for you )?to|are you able to|why do not you)"
    r"|i (?:want|need|would like|would love) (?:for )?you to|you (?:must|should|can|need to|have to)|let us"
    r"|i (?:want|need|would like|wish) to"
    r"(?= (?:set|create|add|put|make|include|cancel|delete|remove|convert)\b)) )+"
)
_THANKS = re.compile(
    r"(?<!\bsay)(?: (?:please|pls|thanks|thank you|for me|at the moment|(?<!from )(?:right )?now"
    r"|will you|would you|if you can|harken|jarvis))+$"
)


def strip_courtesy(text: str) -> str:
    """The request without "hey, could you please" and "thanks"."""
    return _THANKS.sub("", _COURTESY.sub("", text))
