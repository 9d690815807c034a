"""Makes another program's output fit to be quoted aloud."""

import re
from collections.abc import Iterable

from harken.daemon.language import phrases

LONGEST_QUOTE = 600

_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\)|[ -/]*[0-~])")
_RULES = re.compile(r"([^\w\s])\1{2,}")


def last_lines(lines: Iterable[str], count: int) -> str:
    """The last lines that hold a word, as one bounded line with no double quote to end its quoting."""
    worded = [line for line in map(_plain, lines) if any(map(str.isalnum, line))][-count:]
    text = " ".join(line + "." * line[-1].isalnum() for line in worded)
    return text[-LONGEST_QUOTE:]


def without_escapes(text: str) -> str:
    """The text without the codes that colour it, move the cursor or name the window."""
    return _ESCAPES.sub("", text)


def _plain(line: str) -> str:
    return phrases.printable_line(_RULES.sub(" ", without_escapes(line)).replace('"', "'"))
