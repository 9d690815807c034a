"""Cuts a stream of text into pieces to speak: a short one first, for speed, and then clauses."""

import re
from dataclasses import dataclass, field

from harken.daemon.language import speaking

# In characters, of which about 17 are spoken in a second.
FIRST_LENGTH, FULL_LENGTH = 10, 200
"""A chunk is longer by the first number than all before it, whose sound buys the time in which to make it."""
SLACK = 22
"""A clause that is already complete may run this far over its length."""
MAX_CHARACTERS = 300

SENTENCE_PAUSE_S, CLAUSE_PAUSE_S = 0.25, 0.1

_GAP = re.compile(r"\s+(?=\S)|(?<=[。！？，])(?=\S)")  # noqa: RUF001
_ENDING = re.compile(r"(?:(?P<sentence>[.!?…。！？])|(?P<clause>[,;:—，]))[\"'”’)*_]*$")  # noqa: RUF001
_NOT_AN_ENDING = re.compile(
    rf"(?:\b(?:{'|'.join(speaking.ABBREVIATIONS)}|[A-Z])|\.[a-z]|^\s*\d\d?)\.$",
    re.MULTILINE,
)
_CODE = re.compile(r"```(.*?)(```|\Z)", re.DOTALL)
_UNCLOSED = re.compile(r"\[[^\]]*$|\[\[(?!.*\]\])|\]\([^)]*$", re.DOTALL)


@dataclass(frozen=True)
class Chunk:
    """A piece of a reply that is synthesized in one go."""

    text: str
    """As it was written, so that the chunks add up to the whole but for any code."""
    pause_before: float = 0
    goes_on: bool = False
    """It stops in the middle of a clause."""
    follows: str = field(default="", compare=False)
    """The chunk before, if that stopped so."""

    @property
    def ends_sentence(self) -> bool:
        ending = _ENDING.search(self.text.rstrip())
        return not (self.goes_on or (ending and ending["clause"]))


class Chunker:
    """Cuts one reply into chunks as its text arrives."""

    def __init__(self, opening: Chunk | None = None) -> None:
        """The `opening` is the first chunk, if the text turns out to begin with it."""
        self._opening = opening
        self._text = self._unfinished = ""
        self._taken = 0
        self._pause = 0.0

    def feed(self, text: str, *, last: bool = False) -> list[Chunk]:
        self._text = _CODE.sub(_shorten_code, self._text + text)
        chunks = []
        while cut := self._next_cut(last):
            chunks.append(self._take(*cut))
        if last and self._text.strip():
            chunks.append(self._take(len(self._text), SENTENCE_PAUSE_S))
        return chunks

    def _take(self, end: int, pause_after: float) -> Chunk:
        chunk = Chunk(self._text[:end], self._pause, goes_on=not pause_after, follows=self._unfinished)
        self._text, self._pause = self._text[end:], pause_after
        self._unfinished = chunk.text if chunk.goes_on else ""
        self._taken += end
        return chunk

    def _next_cut(self, last: bool) -> tuple[int, float] | None:
        """Where to cut, and the pause that belongs there."""
        if self._opening and not self._taken and self._text.startswith(self._opening.text):
            return len(self._opening.text), 0
        limit = min(FIRST_LENGTH + self._taken, FULL_LENGTH)
        window = self._text[:MAX_CHARACTERS]
        gaps = [gap for gap in _GAP.finditer(window) if gap.start()]
        between_words = None
        for gap in gaps:
            before, after = window[: gap.start()], window[gap.end()]
            if between_words and len(before) > limit + SLACK:
                break
            if _UNCLOSED.search(before) or before.count("```") % 2:
                continue
            if pause := _pause_at(before, gap[0], after):
                return gap.end(), pause
            # Never beside a number: "5 km" and "May 3" are read as one.
            is_cuttable = before.split()[-1].isalpha() and after.isalpha()
            if len(before) >= limit and is_cuttable and not between_words:
                between_words = gap.end()
        if between_words and not (last and len(self._text) <= limit + SLACK):
            return between_words, 0
        if len(self._text) > MAX_CHARACTERS:
            return gaps[-1].end() if gaps else MAX_CHARACTERS, 0
        return None


def _shorten_code(block: re.Match[str]) -> str:
    """Code is never read out, and a long block would be cut in two. Any start of a fence is kept."""
    return f"``` {block[2] or block[1][len(block[1].rstrip('`')) :]}"


def _pause_at(before: str, gap: str, after: str) -> float:
    if "\n" in gap:
        return SENTENCE_PAUSE_S
    ending = _ENDING.search(before)
    if ending is None or _NOT_AN_ENDING.search(before):
        return 0
    if ending["clause"]:
        return 0 if after.isdigit() else CLAUSE_PAUSE_S  # "May 3, 1999"
    abbreviated = ending["sentence"] == "." and (
        after.islower() or (after.isdigit() and len(before.split()[-1]) < 6)
    )
    return 0 if abbreviated else SENTENCE_PAUSE_S  # "etc. and", "No. 5", "Jan. 3"
