"""The life of the package on Debian 13, in order. `make test-deb` builds it and runs this."""

import json
import mmap
import shutil
import subprocess
import tempfile
from importlib.metadata import version
from pathlib import Path

import pytest

from harken.config import paths
from tests.rig import furniture
from tests.rig.furniture import LATE, SONG, SONG_HZ
from tests.rig.media import pitch
from tests.rig.person import speech, words_in
from tests.rig.room import RATE, Room
from tests.rig.systemd import Box
from tests.rig.waiting import wait_for

CHECKOUT = Path(__file__).parents[2]
ARCH = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
PACKAGE = f"/dist/harken_{version('harken')}_{ARCH}.deb"

ROOM = "[Service]\nEnvironment=ALSA_CONFIG_PATH=/room/alsa.conf PULSE_SERVER=unix:/room/socket\n"
SETTINGS = """
listen.mode = "open"
audio.buffer_ms = 20
models.threads = 1
terminal = { socket = "/srv/tmux/socket", panes = { build = "work:0.0" } }

[[commands]]
name = "kettle.boil"
examples = ["boil the kettle"]
run = ["/usr/bin/touch", "/var/lib/harken/boiled"]
say = "The kettle is on."
"""
NO_EXTRAS_AS_TOML = ['models.reasoner = "none"', "knowledge.archives = []"]

FIRST_SETTINGS = """
timezone = "Europe/Oslo"
notify.ring_volume = 70
conversation.context_tokens = 2048
agents = [{ name = "Tutor", instructions = "Explain step by step." }]
"""
FIRST_PLUGIN = """
from harken import Context, tool

@tool("plants.watered", examples=["I watered the fern"])
def watered(context: Context) -> str:
    "Note that the fern was watered."
    context.preferences.set("plants.fern", "a full can")
    return "Noted."

@tool("plants.check", examples=["what did the fern get"], changes=False)
def check(context: Context) -> str:
    "Say what the fern was given."
    return f"It got {context.preferences.get('plants.fern')}."
"""
ENTRUSTED = {
    "add eggs and bread to the shopping list": "Added",
    "start a pasta timer for 130 hours": "timer set",
    "set a gym alarm for 6:30 am every Monday and Thursday": "alarm set",
    "remind me to put the bins out every Sunday at 6 pm": "I'll remind",
    "remember that the spare key is in the attic": "I'll remember",
    "I watered the fern": "Noted",
    "set the volume to 35 percent": "35",
}
REMEMBERED = {
    "what is on the shopping list": ["eggs", "bread"],
    "how long is left on the pasta timer": ["5 days"],
    "what alarms do I have": ["gym", "6:30", "Monday", "Thursday"],
    "what are my reminders": ["bins", "Sunday", "6 PM"],
    "where is the spare key": ["attic"],
    "what did the fern get": ["a full can"],
}


@pytest.fixture(scope="module")
def room():
    with tempfile.TemporaryDirectory(prefix="room-") as folder:
        Path(folder).chmod(0o755)
        room = Room(Path(folder))
        yield room
        room.close()


@pytest.fixture(scope="module")
def box(room, tmp_path_factory):
    """It has no network, so the models are copied in."""
    tree = tmp_path_factory.mktemp("debian")
    subprocess.run(
        ["tar", "--extract", "--file", CHECKOUT / "build/debian.tar", "--directory", tree], check=True
    )
    furniture.furnish(tree / "srv")
    binds = {f"/{name}": CHECKOUT / name for name in ("dist", "build", "tests")}
    with Box(binds | {"/room": room.folder, "/cache": paths.cache_dir()}, tree) as box:
        box.write("/etc/systemd/system/harken.service.d/room.conf", ROOM)
        box.run("cp", "-r", "/cache", "/var/cache/harken")
        yield box
        print(box.run("journalctl", "-u", "harken"))
    shutil.rmtree(tree)


@pytest.fixture(scope="module")
def furnished(box):
    """With a reasoner, an archive, music and a calendar, and the container's own weather and news."""
    serve = "from tests.rig.online import *; open('/run/url', 'w').write(Internet().url); signal.pause()"
    box.run("systemd-run", "--working-directory=/", "python3", "-c", f"import signal; {serve}")
    url = wait_for(lambda: box.run("cat", "/run/url", check=False), "the server")
    reasoner = "/var/cache/harken" / furniture.stand_in_reasoner().relative_to(paths.cache_dir())
    restart_with(
        box, "\n".join(['timezone = "Europe/Oslo"', *furniture.settings("/srv", url, reasoner), SETTINGS])
    )
    return box


def ask(box, request):
    return box.run("harken", "ask", request)


def status(box):
    return json.loads(box.run("harken", "status", "--json"))


def actor(box, name):
    return next(each for each in status(box)["actors"] if each["name"] == name)


def wait_until_active(box):
    wait_for(lambda: box.show("harken", "ActiveState") == "active", "the service", patience=300)


def restart_with(box, settings):
    box.write("/etc/harken/harken.toml", settings)
    box.run("systemctl", "restart", "harken")


def listen_until_quiet(room, start):
    room.wait_for_sound(start)
    while room.audible(room.now() - 60_000).size:
        room.let_pass(0.3)
    return words_in(room.since(start))


def test_it_installs_starts_as_its_own_user_and_says_so(box, room):
    start = room.now()

    box.run("apt-get", "install", "--yes", PACKAGE)

    wait_until_active(box)
    assert box.run("stat", "--format=%U", f"/proc/{box.show('harken', 'MainPID')}") == "harken"
    assert box.show("harken", "UnitFileState") == "enabled"
    assert not box.run("find", "/var/cache/harken", "-not", "-user", "harken")
    assert "ready" in listen_until_quiet(room, start)


def test_systemd_finds_it_well_confined(box):
    print(box.run("systemd-analyze", "security", "--threshold=30", "harken").splitlines()[-1])
    box.run(
        "systemd-analyze",
        "verify",
        "--recursive-errors=no",
        "harken.service",
        "harken-hat.service",
        "harken-stick@sda1.service",
    )


def test_it_answers_a_spoken_question(box, room):
    restart_with(box, "\n".join([*NO_EXTRAS_AS_TOML, SETTINGS]))
    start = room.now()

    room.say(speech("What is the capital of France?"))

    assert "paris" in listen_until_quiet(room, start)


def test_a_login_shell_reaches_it_once_its_user_is_in_the_group(box):
    box.run("useradd", "--create-home", "owner")
    assert "harken group" in box.run("su", "-", "owner", "-c", "harken status 2>&1", check=False)

    box.run("usermod", "--append", "--groups", "harken", "owner")

    assert "running" in box.run("su", "-", "owner", "-c", "harken status")


def test_it_runs_a_configured_command(box):
    assert box.run("harken", "ask", "boil the kettle") == "The kettle is on."
    assert box.run("stat", "--format=%U", "/var/lib/harken/boiled") == "harken"


def test_it_reads_a_pane_of_that_users_tmux(box):
    box.run("install", "-d", "-o", "owner", "-g", "harken", "-m", "2750", "/srv/tmux")
    tmux = "tmux -S /srv/tmux/socket"
    script = f"{tmux} new-session -d -s work 'echo all is well; cat'; {tmux} server-access -a harken"
    box.run("su", "-", "owner", "-c", f"{script}; chmod 660 /srv/tmux/socket")

    assert "all is well" in box.run("harken", "ask", "read the build pane")


def test_doctor_and_models_see_what_the_service_sees(box):
    assert "/var/cache/harken/models/llm" in box.run("harken", "models")
    assert "held by the daemon" in box.run("harken", "doctor", check=False)


def test_selftest_borrows_the_card_and_gives_it_back(box, room):
    remove_echo = room.add_echo(delay_ms=60, gain=0.7)
    command = ["env", *ROOM.split("=", 1)[1].split(), "harken", "selftest", "--set", "audio.buffer_ms=20"]

    print(box.run(*command, check=False))

    remove_echo()
    wait_until_active(box)
    assert 'failures="0"' in box.run("cat", "/var/cache/harken/selftest.xml")


def test_a_broken_file_is_reported_aloud_and_the_last_good_settings_stay(box, room):
    start = room.now()
    box.write("/boot/firmware/harken.toml", "[listen]\nmod = 'button'\n")

    box.run("systemctl", "restart", "harken")

    box.run("rm", "/boot/firmware/harken.toml")
    assert "mistake" in listen_until_quiet(room, start)
    assert "listen.mod" in box.journal("HARKEN_EVENT=settings.broken")[0]["MESSAGE"]
    assert box.run("harken", "ask", "boil the kettle") == "The kettle is on."


def test_it_quotes_an_archive_and_the_dictionary(furnished):
    assert "built lighthouses" in ask(furnished, "Who was Ottilie Brandvold?")
    assert "1871" in ask(furnished, "When was she born?")
    assert "ships" in ask(furnished, "define lighthouse")


def test_it_plays_music_from_a_folder(furnished, room):
    wait_for(lambda: ask(furnished, f"play {SONG}").startswith("Playing"), "the scan", patience=60)

    wait_for(lambda: pitch(room.since(room.now() - RATE // 2)) == SONG_HZ, "the song", patience=60)
    ask(furnished, "stop")


def test_it_reads_the_weather_the_news_and_a_calendar(furnished):
    assert ask(furnished, "will it snow tomorrow") == "In Oslo, no snow is expected tomorrow."
    assert ask(furnished, "read the headlines").startswith("From the Courier")
    assert "Emma's birthday" in ask(furnished, "what is on my calendar on January 5th")


def test_it_loads_the_reasoner_when_a_request_needs_it(furnished):
    ask(furnished, LATE)

    [pid] = actor(furnished, "inference")["workers"]["reasoner"]
    resident_pages = int(furnished.run("cat", f"/proc/{pid}/statm").split()[1])
    assert resident_pages * mmap.PAGESIZE > furniture.stand_in_reasoner().stat().st_size / 2
    assert furnished.run("cat", f"/proc/{pid}/oom_score_adj") == "1000"
    ask(furnished, "stop")


def test_an_action_for_later_outlives_a_restart(furnished):
    furnished.run("rm", "/var/lib/harken/boiled")
    assert ask(furnished, "boil the kettle in twenty seconds").startswith("I'll")

    furnished.run("systemctl", "restart", "harken")

    wait_for(lambda: "boiled" in furnished.run("ls", "/var/lib/harken"), "the kettle", patience=60)
    assert not status(furnished)["problems"]


def test_removing_it_keeps_the_state_for_when_it_comes_back(box):
    ask(box, "add milk to the shopping list")

    box.run("apt-get", "remove", "--yes", "harken")
    assert box.show("harken", "ActiveState") == "inactive"
    assert not box.run("ls", "/opt", check=False)

    box.run("apt-get", "install", "--yes", PACKAGE)

    wait_until_active(box)
    assert "milk" in box.run("harken", "ask", "what is on the shopping list")


def test_purging_it_leaves_nothing(box):
    box.run("apt-get", "purge", "--yes", "harken")

    assert not box.run("find", "/var/lib", "/var/cache", "/etc/harken", "-name", "harken*", check=False)


@pytest.fixture(scope="module")
def first(box):
    """The first release, after some use. Gives its settings."""
    box.run("mkdir", "/var/cache/harken")
    box.run("cp", "-r", "/cache/models", "/var/cache/harken")
    box.run("chown", "-R", "harken:", "/var/cache/harken")
    box.run("apt-get", "install", "--yes", "/build/first.deb")
    box.write("/etc/harken/plugins/plants.py", FIRST_PLUGIN)
    restart_with(box, FIRST_SETTINGS + SETTINGS)
    for request, confirmation in ENTRUSTED.items():
        assert confirmation in ask(box, request)
    return box.run("cat", "/etc/harken/harken.toml")


def check_that_it_knows_all_it_was_told(box):
    for question, words in REMEMBERED.items():
        reply = ask(box, question)
        assert all(word in reply for word in words), reply
    assert ask(box, "boil the kettle") == "The kettle is on."


def test_an_upgrade_from_the_first_release_keeps_the_settings_and_all_it_was_told(box, first):
    check_that_it_knows_all_it_was_told(box)

    box.run("apt-get", "install", "--yes", PACKAGE)

    wait_until_active(box)
    assert box.journal("HARKEN_EVENT=start")[-1]["HARKEN_VERSION"] == version("harken")
    assert box.run("cat", "/etc/harken/harken.toml") == first
    assert not status(box)["problems"]
    check_that_it_knows_all_it_was_told(box)
    assert "35" in ask(box, "what is the volume")


def test_after_the_upgrade_it_hears_and_rings(box, room, first):
    wait_for(lambda: actor(box, "session")["state"] in ("idle", "listening"), "silence", patience=60)
    room.let_pass(2)
    start = room.now()
    room.say(speech("What is the capital of France?"))
    assert "paris" in listen_until_quiet(room, start)

    ask(box, "set a timer for two seconds")

    wait_for(lambda: actor(box, "notifier")["state"] == "delivering", "the ring")
    room.wait_for_sound(room.now())
    ask(box, "stop")


def test_going_back_leaves_the_newer_file_alone_until_the_backup_is_put_in_its_place(box, first):
    database = "/var/lib/harken/harken.db"
    box.run("systemctl", "stop", "harken")
    newer = box.run("sha256sum", database)

    box.run("apt-get", "install", "--yes", "--allow-downgrades", "/build/first.deb")

    wait_until_active(box)
    assert "newer" in ask(box, "add salt to the shopping list")
    box.run("systemctl", "stop", "harken")
    assert box.run("sha256sum", database) == newer

    box.run("sh", "-c", f"rm {database}.copy && mv {database}.before-2 {database}")
    box.run("systemctl", "start", "harken")

    check_that_it_knows_all_it_was_told(box)
