"""The limits in docs/troubleshooting.md hold, and going far past one costs little time or memory."""

import json
import re
import resource
import signal
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
import pytest
import soundfile

from harken import Household, Notice, Refusal
from harken.config.errors import HarkenError
from harken.config.loader import load
from harken.daemon.actors import subagents
from harken.daemon.actors.listener import actor as listener
from harken.daemon.actors.session.backlog import MAX_WAITING
from harken.daemon.audio import recording
from harken.daemon.audio.activity import RATE
from harken.daemon.control import protocol, server
from harken.daemon.registry.toolbox import load_tools
from harken.daemon.tools.action import Action
from harken.daemon.tools.tool import Call
from harken.daemon.tts.chunker import Chunker
from harken.daemon.tts.spoken import for_speech

PAGE = (Path(__file__).parents[1] / "docs/troubleshooting.md").read_text().partition("## Limits")[2]
STATED = {
    what: int(most.replace(",", "")) for what, most in re.findall(r"^\| (.+?) \| ([\d,]+) \|", PAGE, re.M)
}
FAR = 100
ASK_THE_TIME = Action("tell the time", (Call("clock.time"),)).to_json()


@pytest.fixture(autouse=True)
def _capped():
    before = {kind: resource.getrlimit(kind) for kind in (resource.RLIMIT_AS, resource.RLIMIT_CPU)}
    caps = psutil.Process().memory_info().vms + 10**9, int(time.process_time()) + 20
    handler = signal.signal(signal.SIGXCPU, lambda *_: pytest.fail("It ran out of processor time"))
    for (kind, (_, hard)), cap in zip(before.items(), caps, strict=True):
        resource.setrlimit(kind, (cap, hard))
    yield
    for kind, limits in before.items():
        resource.setrlimit(kind, limits)
    signal.signal(signal.SIGXCPU, handler)


@pytest.fixture
def home():
    # In memory, since hundreds of writes would each wait for the disk.
    with TemporaryDirectory(dir="/dev/shm") as folder, Household(Path(folder)) as home:
        yield home


def configure(home, text):
    (home.folder / "harken.toml").write_text(text)
    load_tools(load(home.folder / "harken.toml"))


def entries(table, keys):
    return lambda home, n: configure(home, "".join(f"[[{table}]]\nname='n{i}'\n{keys}\n" for i in range(n)))


def sound_file(home, seconds):
    soundfile.write(home.folder / "a.flac", np.zeros(seconds * 8000, np.int16), 8000)
    assert len(recording.read(home.folder / "a.flac")) == seconds * RATE


SIZES = {
    "Characters of a typed request": lambda _, n: protocol.parse(
        json.dumps({"command": "ask", "text": "😀" * n}).encode(), None
    ),
    "Characters of a notification": lambda home, n: home.notices.publish(Notice("x" * n)),
    "Characters of a reminder or a fact": lambda home, n: home.ask("memory.remember", fact="x" * n),
    "Bytes of a configuration file": lambda home, n: configure(home, "#" * n),
    "`[[commands]]`": entries("commands", "examples=['do it']\nsay='Done.'"),
    "`[[tasks]]`": entries("tasks", "examples=['do it']\ntitle='it'\nprompt='Do it.'"),
    "`[[agents]]`": entries("agents", ""),
    "`[[watchers]]`": entries("watchers", "run=['true']"),
    "Seconds of a sound file": sound_file,
}
COUNTS = {
    "Notifications waiting": lambda home, n: home.notices.publish(Notice(f"Number {n}")),
    "Timers": lambda home, n: home.ask("timer.start", seconds=60 + n),
    "Alarms": lambda home, n: home.ask("alarm.set", time="07:00", name=f"number {n}"),
    "Reminders": lambda home, n: home.ask("reminder.set", text=f"number {n}", seconds=60),
    "Actions for later": lambda home, n: home.ask("action.set", action=ASK_THE_TIME, seconds=60 + n),
    "Routines taught by voice": lambda home, n: home.ask(
        "routine.teach", action=ASK_THE_TIME, phrase=f"number {n}"
    ),
    "Lists": lambda home, n: home.ask("list.add", items=["tea"], list=f"number {n}"),
    "Items on a list": lambda home, n: home.ask("list.add", items=[f"number {n}"]),
}
TRIED_ELSEWHERE = {
    "Seconds of a spoken request": listener.LONGEST // RATE,
    "Typed requests waiting": MAX_WAITING,
    "Clients of the socket": server.MAX_CLIENTS,
    "Background tasks at once": subagents.MOST_TASKS,
}


def test_every_stated_limit_is_tried():
    assert STATED.keys() == {*SIZES, *COUNTS, *TRIED_ELSEWHERE, "Facts"}
    assert TRIED_ELSEWHERE.items() <= STATED.items()


@pytest.mark.parametrize("what", SIZES)
def test_the_largest_is_taken_and_any_larger_is_refused(home, what):
    SIZES[what](home, STATED[what])

    for size in (STATED[what] + 1, STATED[what] * FAR):
        with pytest.raises((HarkenError, Refusal)):
            SIZES[what](home, size)


@pytest.mark.parametrize("what", COUNTS)
def test_the_last_is_taken_and_all_after_it_are_refused(home, what):
    for number in range(STATED[what]):
        COUNTS[what](home, number)

    for number in range(STATED[what], STATED[what] + FAR):
        with pytest.raises((HarkenError, Refusal), match=str(STATED[what])):
            COUNTS[what](home, number)


def test_the_last_fact_is_kept_and_the_next_is_refused(home):
    with home.context.database.write() as db:
        facts = [[f"fact {number}"] for number in range(STATED["Facts"] - 1)]
        db.executemany("INSERT INTO facts (text, meaning) VALUES (?, '')", facts)

    home.ask("memory.remember", fact="the key is under the mat")

    with pytest.raises(Refusal, match="most"):
        home.ask("memory.remember", fact="one more")
    assert "mat" in home.ask("memory.recall", about="the key")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a." * 400_000 + "a = 1", "nested"),
        ("[" + '"a".' * 200_000 + "a]", "nested"),
        ("a = " + "[" * 100_000, "nested"),
        ("a = " + "{a.b.c.d.e = " * 200 + "1" + "}" * 200, "nested"),
        ("timezone = 0x" + "f" * 100_000, "timezone is too large"),
        ("timezone = " + "9" * 100_000, "digits"),
        ("k" * 900_000 + " = 1", "unknown key"),
        ("[[commands]]\nname='a'\nexamples=['a']\nrun=[" + "'a'," * 100_000 + "]", "at most 1000"),
    ],
    ids=lambda value: value[:12],
)
def test_a_configuration_of_an_absurd_shape_is_refused_briefly(home, text, cause):
    with pytest.raises(HarkenError, match=cause) as refusal:
        configure(home, text)

    assert len(str(refusal.value)) < 300


@pytest.mark.parametrize("piece", ["[", "[[", "](", "`", "<a", " ", "\n", "9", "9,", "A.", "www.", "- "])
def test_the_longest_reply_is_cut_up_whatever_it_repeats(piece):
    chunks = Chunker().feed(piece * (4000 // len(piece)) + " done", last=True)

    assert max(len(for_speech(chunk.text)) for chunk in chunks) < 2000
