"""What the rules of pronunciation share. A rule is a pattern, and how to read what it matches."""

import re
from collections.abc import Callable, Iterable

from num2words import num2words

Match = re.Match[str]
Reading = str | Callable[[Match], str]
Rule = tuple[re.Pattern[str], Reading]

CONTEXT = 60
"""How many characters on either side of a match may bear on its reading."""
COUNTED = (
    r" (?!(?:was|is|as|has|unless|always|perhaps|this|does|plus|minus)\b)(?:[a-z]+s|feet|people|percent)\b"
)
"""What follows a number that counts something."""


def rules(*pairs: tuple[str, Reading]) -> list[Rule]:
    return [(re.compile(pattern), reading) for pattern, reading in pairs]


def follows(pattern: str, match: Match) -> bool:
    """Whether the text before the match ends with `pattern`. A look-behind cannot vary in length."""
    start = match.start()
    return bool(re.compile(rf"(?:{pattern})\Z").search(match.string, max(0, start - CONTEXT), start))


def precedes(pattern: str, match: Match) -> bool:
    return bool(re.compile(pattern).match(match.string, match.end(), match.end() + CONTEXT))


def any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def in_words(number: int, to: str = "cardinal") -> str:
    return str(num2words(number, to=to))
