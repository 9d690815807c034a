"""A household for the skills' tests: real tools and a real database, with clocks that can be jumped."""

from datetime import datetime
from itertools import count
from zoneinfo import ZoneInfo

import pytest

from harken.config.schema import Settings
from harken.daemon.agent.tool import Clarify, Refusal
from harken.daemon.skills.context import Context
from harken.daemon.skills.toolbox import load_tools

MINUTE, HOUR, DAY = 60, 3600, 86_400
OSLO = ZoneInfo("Europe/Oslo")
MONDAY_NOON = "2027-01-04 12:00"


class FakeClocks:
    def __init__(self, reading=MONDAY_NOON):
        self._boots = count(1)
        self.boot_id = "boot 0"
        self.uptime = 1000.0
        self.synced = True
        self.system_zone = OSLO
        self.jump_to(reading)

    def monotonic(self):
        return self.uptime

    def wall(self):
        return self.seconds

    def is_set(self):
        return self.synced

    def zone(self):
        return self.system_zone

    def jump_to(self, reading, fold=0):
        self.seconds = datetime.fromisoformat(reading).replace(tzinfo=OSLO, fold=fold).timestamp()

    def advance(self, seconds):
        self.uptime += seconds
        self.seconds += seconds

    def reboot(self, off_for):
        self.boot_id = f"boot {next(self._boots)}"
        self.uptime = 20.0
        self.seconds += off_for


class FakeDevice:
    def __init__(self):
        self.volume = None
        self.stops = 0
        self.said = ""
        self.faults = []

    def apply_volume(self, percent):
        self.volume = percent

    def stop(self):
        self.stops += 1

    def last_reply(self):
        return self.said

    def problems(self):
        return self.faults


class Household:
    def __init__(self, folder, pins=None, **settings):
        self.folder = folder
        self.pins = pins
        self.clocks = FakeClocks()
        self.device = FakeDevice()
        (folder / "plugins").mkdir(exist_ok=True)
        self.settings = Settings.model_validate({"plugins": str(folder / "plugins"), **settings})
        self.toolbox = load_tools(self.settings)
        self.subject = {}
        self.start()

    def start(self):
        self.context = Context.open(self.settings, self.device, self.pins, self.clocks, self.folder)
        self.notices = self.context.notices

    def restart(self):
        self.context.close()
        self.start()

    def reboot(self, off_for):
        self.clocks.reboot(off_for)
        self.restart()

    def ask(self, tool, /, **args):
        reply = self.toolbox.tools[tool].run(self.context, args)
        self.subject = reply.subject
        return reply.text

    def refusal(self, tool, /, **args):
        with pytest.raises(Refusal) as raised:
            self.ask(tool, **args)
        return str(raised.value)

    def question(self, tool, /, **args):
        with pytest.raises(Clarify) as raised:
            self.ask(tool, **args)
        return raised.value.question

    def wait(self, seconds=0):
        """Lets time pass, and gives the notices that are then waiting."""
        self.clocks.advance(seconds)
        self.context.agenda.fire_due()
        return self.notices.waiting()

    def hear(self, seconds=0, acknowledged=True):
        """Lets time pass, and delivers everything that is then waiting."""
        notices = self.wait(seconds)
        for notice in notices:
            self.notices.delivered(notice, acknowledged)
        return [notice.text for notice in notices]

    def live(self, seconds, step=5 * MINUTE):
        """What the clock showed each time something was heard."""
        heard = []
        for _ in range(seconds // step):
            heard += [f"{self.context.clock.now():%a %H:%M %Z}" for _ in self.hear(step)]
        return heard

    def files_holding(self, text):
        return [file.name for file in self.folder.glob("harken.db*") if text.encode() in file.read_bytes()]


@pytest.fixture
def home(tmp_path):
    household = Household(tmp_path)
    yield household
    household.context.close()
