"""Everything that a tool can reach."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

from harken.config import paths
from harken.config.schema import Settings
from harken.daemon.knowledge.country import country_code
from harken.daemon.knowledge.facts import Facts
from harken.daemon.media.index import LibraryIndex
from harken.daemon.online.cache import ServiceCache
from harken.daemon.scheduler.agenda import Agenda
from harken.daemon.scheduler.clock import WallClock
from harken.daemon.scheduler.notices import Notice, Notices
from harken.daemon.scheduler.routines import RoutineBook
from harken.daemon.scheduler.system import Clocks, SystemClocks
from harken.daemon.scheduler.timing import Timing, from_json
from harken.daemon.sdk.online import Online
from harken.daemon.sdk.player import MediaPlayer
from harken.daemon.sdk.programs import Programs
from harken.daemon.sdk.undo import UndoLog
from harken.daemon.storage.database import FILE_NAME, Database
from harken.daemon.storage.mute import MuteMarker
from harken.daemon.storage.preferences import Preferences
from harken.daemon.tools.kinds import JSON
from harken.hardware.outputs import Outputs

if TYPE_CHECKING:
    from gpiozero import Factory

DEFAULT_VOLUME = 70
QUIET_UNTIL = "do not disturb"


@dataclass(frozen=True)
class TaskStatus:
    """A running background task, as tools see it."""

    number: int
    title: str
    progress: str
    waits: bool
    """Whether it is waiting for the person's answer."""


class Device(Protocol):
    """The running daemon, as tools see it. It is called from any thread, and must not block."""

    has_button: bool

    @property
    def player(self) -> MediaPlayer: ...

    def apply_volume(self, percent: int) -> None: ...

    def mute_microphone(self, muted: bool) -> None: ...

    def stop(self) -> None:
        """Ends whatever is ringing or being said."""

    def last_reply(self) -> str:
        """What Harken said last, or nothing."""

    def problems(self) -> list[str]:
        """What is wrong just now, as sentences to be spoken."""

    def tasks(self) -> Sequence[TaskStatus]:
        """What is running in the background, oldest first."""

    def start_task(self, tool: str, /, **args: JSON) -> None:
        """Starts a background tool, unless the same call is running already."""

    def cancel_task(self, number: int) -> None: ...


@dataclass(frozen=True)
class Context:
    """The services that a tool is given. Every part is safe to use from any thread."""

    settings: Settings
    device: Device
    database: Database
    preferences: Preferences
    clock: WallClock
    notices: Notices
    agenda: Agenda
    outputs: Outputs
    facts: Facts
    undo_log: UndoLog
    mute_marker: MuteMarker
    routines: RoutineBook
    library: LibraryIndex
    programs: Programs = field(default_factory=Programs)
    background_programs: Programs = field(default_factory=Programs)
    """The programs of background agents, which "stop" leaves running."""

    @classmethod
    def open(
        cls,
        settings: Settings,
        device: Device,
        pins: "Factory | None" = None,
        clocks: Clocks | None = None,
        folder: Path | None = None,
    ) -> "Context":
        """Opens every service. It succeeds even if the database or a pin cannot be used."""
        outputs = Outputs(settings.outputs, pins)  # First, so that nothing delays the safe states.
        database = Database((folder or paths.state_dir()) / FILE_NAME)
        preferences = Preferences(database)
        clock = WallClock(clocks or SystemClocks(), preferences, settings.timezone)
        notices = Notices(database, clock)
        agenda = Agenda(database, clock, notices)
        facts, undo_log = Facts(database), UndoLog(clock.monotonic)
        # Harken 0.1 kept the mute among the preferences.
        mute = MuteMarker(database.folder, default=bool(preferences.get("muted")))
        routines = RoutineBook(settings.routines, database, agenda, clock)
        library = LibraryIndex(folder or paths.cache_dir())
        return cls(
            settings,
            device,
            database,
            preferences,
            clock,
            notices,
            agenda,
            outputs,
            facts,
            undo_log,
            mute,
            routines,
            library,
        )

    @property
    def player(self) -> MediaPlayer:
        return self.device.player

    @cached_property
    def cache(self) -> ServiceCache:
        """What services on the network have lately sent."""
        return ServiceCache(self.clock.monotonic)

    @property
    def online(self) -> Online:
        return Online(self.settings, self.preferences)

    @property
    def volume(self) -> int:
        return int(self.preferences.get("volume", DEFAULT_VOLUME))

    @property
    def undisturbed_until(self) -> Timing | Literal[True] | None:
        """When "do not disturb" ends. True if it has no end, and None if it is off."""
        if (stored := self.preferences.get(QUIET_UNTIL)) is True:
            return True
        return end if stored and self.clock.seconds_until(end := from_json(stored)) > 0 else None

    @property
    def is_quiet(self) -> bool:
        """Whether only rings are to be heard: in quiet hours, and under "do not disturb"."""
        return self.settings.notify.is_quiet(self.clock.now().time()) or bool(self.undisturbed_until)

    @property
    def is_hushed(self) -> bool:
        """Whether notices are held back: while it is to be quiet, and while the speaker is muted."""
        return self.volume == 0 or self.is_quiet

    def unheard(self) -> list[Notice]:
        """What was missed, and what waits only because the speaker is muted."""
        held = self.notices.waiting() if self.volume == 0 else []
        return self.notices.missed() + [notice for notice in held if not notice.rings]

    @property
    def country(self) -> str:
        """The device's country as a code of ISO 3166, or nothing if that is not known."""
        return country_code(self.settings.country, self.clock.zone)

    def known_names(self) -> dict[str, tuple[str, ...]]:
        """What the entries, the lists and their newest items are called, for understanding a request."""
        rows = self.database.rows("SELECT DISTINCT kind, name FROM agenda WHERE name != '' ORDER BY name")
        kinds = ("timer", "alarm", "reminder", "action")
        names = {kind: tuple(row["name"] for row in rows if row["kind"] == kind) for kind in kinds}
        names["routine"] = self.routines.phrases()
        items = self.database.rows("SELECT item FROM list_items ORDER BY id DESC LIMIT 100")
        return names | {"list": tuple(self.list_names()), "item": tuple(row["item"] for row in items)}

    def list_names(self) -> list[str]:
        # Hops along the index from one name to the next. DISTINCT would read every item, at every turn.
        rows = self.database.rows(
            "WITH RECURSIVE names (name) AS (SELECT min(list) FROM list_items UNION ALL"
            " SELECT (SELECT min(list) FROM list_items WHERE list > name) FROM names WHERE name NOT NULL)"
            " SELECT name FROM names WHERE name NOT NULL"
        )
        return [row["name"] for row in rows]

    def known_words(self) -> tuple[str, ...]:
        """The short ones among those names, for the recognizer."""
        names = self.known_names()
        return tuple(
            dict.fromkeys(
                name for kind in ("item", "timer", "alarm", "list", "routine") for name in names[kind]
            )
        )

    def close(self) -> None:
        self.outputs.close()
        self.programs.close()
        self.background_programs.close()
        self.database.close()
