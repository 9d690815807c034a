"""Tracks one reply from text, through chunks and clips, to sound."""

from collections import deque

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
        self._ended = self._has_begun = False
        self._newest, self._outlook = Chunk(""), Outlook()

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
        self._newest, self._outlook = self.synthesizing[0], outlook
        self.ready.append((self.synthesizing.popleft() if clip.last else Chunk(""), clip))

    def take_playable(self) -> list[tuple[Chunk, Clip]]:
        """The clips that are ready. The first ones wait until the next will come in time."""
        self._has_begun = self._has_begun or (bool(self.ready) and self._may_begin())
        return [self.ready.popleft() for _ in range(len(self.ready) * self._has_begun)]

    def cut_short(self) -> None:
        """Nothing more is synthesised, not even text that is still to come."""
        self.whole = False
        self.written.clear()
        self.synthesizing.clear()

    def _may_begin(self) -> bool:
        if not self.whole or len(self.ready) >= AHEAD // 2:
            return True
        has_next_words = any(chunk is not self._newest for chunk in (*self.synthesizing, *self.written))
        return self._outlook.is_covered_by(
            sum(clip.seconds for _, clip in self.ready),
            ends_sentence=self._newest.ends_sentence or (self._ended and not has_next_words),
            has_next_words=has_next_words,
        )

    @property
    def _in_hand(self) -> int:
        return len(self.synthesizing) + len(self.ready) + len(self.playing)
