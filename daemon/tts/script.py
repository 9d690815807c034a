"""Tracks one reply from text, through chunks and clips, to sound."""

from collections import deque
from itertools import starmap

from harken.daemon.audio.card import Clip
from harken.daemon.tts.chunker import Chunk, Chunker
from harken.daemon.tts.outlook import Outlook

AHEAD = 6
"""Clips in hand at once: enough that a few short ones cover the making of a long one."""


class Script:
    """The queues of one reply that is being spoken.

    A chunk moves through `written`, `synthesizing`, `ready` and `playing`, and its text ends in `played`.
    """

    def __init__(self, opening: Chunk | None = None) -> None:
        self.written: deque[Chunk] = deque()
        self.synthesizing: deque[Chunk] = deque()
        self.ready: deque[tuple[Chunk, Clip]] = deque()
        self.playing: deque[Chunk] = deque()
        self.played = ""
        self.whole = True
        self._chunker = Chunker(opening)
        self._ended = self._is_in_sentence = False
        self._outlook = Outlook()

    @property
    def drained(self) -> bool:
        return self._ended and not (self.written or self._in_hand)

    def write(self, text: str, *, last: bool, flush: bool = False) -> None:
        self._ended = last
        if self.whole:
            self.written += self._chunker.feed(text, last=last or flush)

    def next_to_synthesize(self) -> Chunk | None:
        if not self.written or self._in_hand >= AHEAD:
            return None
        self.synthesizing.append(self.written.popleft())
        return self.synthesizing[-1]

    def keep(self, clip: Clip, outlook: Outlook) -> None:
        """Queues a clip to play. A chunk's text goes with its last clip, so a start alone is unsaid."""
        self._outlook = outlook
        self.ready.append((self.synthesizing.popleft() if clip.last else Chunk(""), clip))

    def take_playable(self) -> list[tuple[Chunk, Clip]]:
        """The clips that are ready. A sentence's first ones wait until the others will come in time."""
        playable = []
        while self.ready and (self._is_in_sentence or self._may_begin_sentence()):
            playable.append(self.ready.popleft())
            self._is_in_sentence = not _ends_sentence(*playable[-1])
        return playable

    def cut_short(self) -> None:
        """Nothing more is synthesised, not even text that is still to come."""
        self.whole = False
        self.written.clear()
        self.synthesizing.clear()

    def _may_begin_sentence(self) -> bool:
        if not self.whole or any(starmap(_ends_sentence, self.ready)):
            return True
        to_come, is_written = [], self._ended
        for chunk in (*self.synthesizing, *self.written):
            to_come.append(chunk.text)
            if chunk.ends_sentence:
                is_written = True
                break
        if is_written and not self.synthesizing and (not self.written or self._in_hand >= AHEAD):
            return True  # No more will be made until some is played.
        is_begun = not self.ready[-1][1].last  # The outlook covers the rest of such a chunk.
        ready_s = sum(clip.seconds for _, clip in self.ready)
        return self._outlook.keeps_ahead(ready_s, to_come[is_begun:], is_written=is_written)

    @property
    def _in_hand(self) -> int:
        return len(self.synthesizing) + len(self.ready) + len(self.playing)


def _ends_sentence(chunk: Chunk, clip: Clip) -> bool:
    return clip.last and chunk.ends_sentence
