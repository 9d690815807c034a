"""The messages that the session accepts.

`actor` grants the floor, `attention` tracks whether Harken is being addressed, `backlog` holds what waits
for the floor, and `turn` and `commitment` are the record of one turn.
"""

from dataclasses import dataclass

from harken.daemon.actors.session.turn import Stage
from harken.daemon.runtime.messages import Control
from harken.daemon.scheduler.notices import Notice, Priority
from harken.daemon.tools.origin import Origin


@dataclass(frozen=True)
class Pressed(Control):
    pass


@dataclass(frozen=True)
class Held(Control):
    pass


@dataclass(frozen=True)
class Released(Control):
    pass


@dataclass(frozen=True)
class Abandon(Control):
    """An actor that had a share in the turn was restarted."""


@dataclass(frozen=True)
class Woken:
    position: int
    """On the microphone's ring buffer."""


@dataclass(frozen=True)
class Speech:
    """The person has begun to speak, or has gone on."""

    continues: bool
    """Whether it follows so soon on a committed request that it belongs to it."""


@dataclass(frozen=True)
class Guess:
    text: str
    spoken_at: float
    confident: bool
    """Whether the recognizer trusts the words."""
    committed_text: str
    """If these words carry on from a request that was already committed, that request's."""
    had_second_opinion: bool = False


@dataclass(frozen=True)
class Commit:
    """The last guess is taken for the whole request."""


@dataclass(frozen=True)
class Final:
    """No more words can be added to the committed request."""


@dataclass(frozen=True)
class Nothing:
    """No request came."""

    too_long: bool = False
    """Whether there was speech, which never paused."""


@dataclass(frozen=True)
class Deaf:
    """The person spoke, but the recognizer failed."""


@dataclass(frozen=True)
class Typed:
    text: str
    ticket: int | None
    origin: Origin
    """A spoken request that has to wait keeps its own."""


@dataclass(frozen=True)
class Waiting:
    """The priority of the notice that wants the floor, or None when none does."""

    priority: Priority | None


@dataclass(frozen=True)
class Announce:
    notice: Notice


@dataclass(frozen=True)
class Declined:
    pass


@dataclass(frozen=True)
class Next:
    """A moment to see whether anything is waiting for the floor."""


@dataclass(frozen=True)
class Understood:
    tier: str
    tool: str | None
    confidence: float


@dataclass(frozen=True)
class Reached:
    stage: Stage


@dataclass(frozen=True)
class Replied:
    text: str
    failed: bool
    asks: bool


@dataclass(frozen=True)
class Finished:
    whole: bool
