"""Makes a stranger's text fit to be said: one line of printable characters, of bounded length."""

import re

from harken.daemon.language import phrases

_SENTENCE_END = re.compile(r"(?<=[a-z\d)'\u2019\u201d])[.!?](?= |$)")


def one_line(text: object, longest: int) -> str:
    """A longer one is cut after a sentence if it can be, and else after a word."""
    line = phrases.printable_line(re.sub(r"[][<>{}]", " ", str(text)[: 8 * longest]).replace('"', "'"))
    if len(line) <= longest:
        return line
    ends = [found.end() for found in _SENTENCE_END.finditer(line) if longest // 3 < found.end() <= longest]
    return line[: ends[-1]] if ends else line[:longest].rsplit(" ", 1)[0]
