"""Two daemons in one house: one with every quick link, and one with only the broker."""

import os

import pytest

from tests.rig import servers
from tests.rig.daemon import Daemon
from tests.rig.person import speech
from tests.rig.waiting import wait_for

SMALL = "models.llm=smollm2-135m"
PARTS = {f"{name} link" for name in ("mqtt", "voice", "speech", "llm", "mcp.notes")}
KEY = "open-sesame"
SETTINGS = """
[links]
room = "Hall"
mqtt.url = "{broker.url}"
voice = {{ url = "{voice.url}", timeout_seconds = 6 }}
speech = {{ url = "{ear.url}", timeout_seconds = 6 }}
llm = {{ url = "{model.url}", token_file = "key", timeout_seconds = 15 }}

[[links.mcp]]
name = "notes"
url = "{notes.url}"
allow = ["add_note", "count_notes"]
examples.count_notes = ["how many notes are there"]
"""


class House:
    def __init__(self, folder):
        self.broker, self.notes = servers.Mosquitto(folder), servers.notes(folder)
        self.voice, self.ear = servers.wyoming_piper(folder), servers.wyoming_recognizer(folder)
        self.model = servers.llama_cpp_python(folder, KEY)


@pytest.fixture(scope="module")
def house(shared_folder):
    house = House(shared_folder)
    yield house
    for server in vars(house).values():
        server.kill()


@pytest.fixture(scope="module")
def hall(house, room, shared_folder):
    """It is ready before any of its servers exists."""
    (shared_folder / "harken").mkdir()
    (shared_folder / "harken/key").write_text(KEY)
    (shared_folder / "harken/harken.toml").write_text(SETTINGS.format(**vars(house)))
    with Daemon(shared_folder, SMALL, room=room) as hall:
        wait_for(lambda: hall.call("status")["problems"].keys() >= PARTS, "a report on each link")
        for server in vars(house).values():
            server.launch()
        wait_for(lambda: PARTS.isdisjoint(hall.call("status")["problems"]), "every link", patience=120)
        yield hall
    assert KEY not in hall.output


def wait_for_loss(hall, part):
    wait_for(lambda: part in hall.call("status")["problems"], f"the loss of the {part}")


def test_an_mcp_servers_tools_arrive_while_harken_runs(hall, house):
    hall.wait_for_tools("mcp.notes link")
    # The server is the reasoner, and its model is too small to make a call, so the text is asked for.
    assert hall.ask("write a sticky note") == "What is the text?"
    assert hall.ask("buy stamps").startswith("Use notes to add note, text buy stamps")
    assert hall.ask("yes") == "Noted in white."
    assert "1" in hall.ask("how many notes are there")  # The server may word it.

    assert hall.ask_while_killing(house.notes, "how many notes are there").startswith("Sorry, I")
    wait_for_loss(hall, "mcp.notes link")


def test_the_device_answers_when_the_models_server_dies(hall, house):
    assert "Shakespeare" in hall.ask("Who wrote Hamlet?")
    assert "POST /v1/chat/completions" in house.model.log.read_text()
    assert "Vinci" in hall.ask_while_killing(house.model, "Who painted the Mona Lisa?")
    wait_for_loss(hall, "llm link")


def test_the_device_speaks_when_the_voices_server_dies(hall, house):
    since = hall.mark()
    assert "4" in hall.ask_while_killing(house.voice, "what is two plus two")
    assert hall.wait_for_event(since, "TurnEnded")["outcome"] == "answered"
    wait_for_loss(hall, "voice link")


def test_the_device_hears_when_the_recognizers_server_dies(hall, house, room):
    def say(words):
        sound = speech(words)
        hall.wait_for_state("session", "idle")
        since = hall.mark()
        hall.call("press")
        hall.wait_for_state("session", "listening")
        room.say(sound)
        return since

    assert hall.wait_for_event(say("Cancel the timer."), "ToolRan")["tool"] == "timer.cancel"
    assert "timer" in house.ear.log.read_text()

    house.ear.freeze()
    since = say("Cancel the timer.")
    hall.wait_for_event(since, "StateChanged", actor="listener", state="transcribing")
    house.ear.kill()
    assert hall.wait_for_event(since, "ToolRan")["tool"] == "timer.cancel"
    wait_for_loss(hall, "speech link")
    hall.wait_for_state("session", "idle")


def test_two_devices_hear_each_others_announcements(hall, house, folder):
    with Daemon(folder, SMALL, "links.room=Kitchen", f"links.mqtt.url={house.broker.url}") as kitchen:
        since = hall.mark()
        kitchen.wait_for_tools("mqtt link")
        assert kitchen.ask("tell the hall that dinner is ready") == "Announced in the hall."
        hall.wait_for_event(since, "Notified", text="dinner is ready", label="ANNOUNCEMENT")

        house.broker.publish("harken/kitchen/volume/set", "35")
        wait_for(lambda: house.broker.retained("harken/kitchen/volume") == "35", "the volume")
        house.broker.publish("harken/hall/mute/set", "ON")
        wait_for(lambda: house.broker.retained("harken/hall/mute") == "ON", "the mute")
        hall.wait_for_state("transport", "muted")
        kitchen.process.kill()
        wait_for(lambda: house.broker.retained("harken/kitchen/availability") == "offline", "the will")


WITNESS = """
import socket, sys
def note(event, details):
    if event == "import" or (event == "socket.__new__" and details[1] in (socket.AF_INET, socket.AF_INET6)):
        with open({file!r}, "a") as notes:
            print(details[0] if event == "import" else "network", file=notes)
sys.addaudithook(note)
"""


def test_with_no_link_no_client_library_is_imported_and_no_network_socket_is_made(folder):
    (folder / "sitecustomize.py").write_text(WITNESS.format(file=str(folder / "seen")))
    path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    with Daemon(folder, SMALL, env={"PYTHONPATH": path}) as harken:
        harken.call("ask", text="What is the capital of France?")

    seen = {line.partition(".")[0] for line in (folder / "seen").read_text().split()}
    assert {"llama_cpp", "piper"} <= seen  # The workers were watched too.
    assert seen.isdisjoint({"network", "httpx2", "mcp", "paho", "websockets", "wyoming"}), seen
