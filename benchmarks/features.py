"""Each feature at a board's pace, spoken and typed, with a small and a large request. It needs root.

It also times a press, looks for stalls within sentences, and gives the most memory that was in use while
music played. The services are stand-ins on loopback, and the music is a tone above the voice's range.
"""

import time
from pathlib import Path
from random import Random

import click
import numpy as np

from benchmarks import full_house, pace
from benchmarks.gaps import harken_in, new_room, take_turn
from benchmarks.playback import PILOT_HZ
from benchmarks.reply import memory_mib
from benchmarks.strain import dropouts, holes_in
from harken import Household
from tests.rig import media
from tests.rig.daemon import HARKEN
from tests.rig.online import Internet
from tests.rig.person import speech
from tests.rig.room import RATE
from tests.rig.waiting import wait_for

FEATURES = {
    "Correction": ("Set a timer for ten minutes, no, twelve.", "Make that an hour and a quarter instead."),
    "Undo": ("Add rice to the shopping list.", "Undo that."),
    "Later action": ("Set the volume to sixty in an hour.", "Every weekday at nine set the volume to fifty."),
    "Household": ("Remember that the loft key is in the blue jug.", "Where is the loft key?"),
    "Safety": ("I burnt my hand.", "My little boy has just swallowed some of my tablets from the cupboard."),
    "Tables": ("What is the capital of Peru?", "What does the word meticulous mean?"),
    "Archive": ("Who was Mozart?", "Which scientist came up with the theory of general relativity?"),
    "Talk": ("Hello there.", "Tell me a short story about a fox who learns to bake bread."),
    "Weather": ("What's the weather like?", "Will it rain at any time this weekend?"),
    "Music": ("What music do I have?", "Play the song Yellow River, please."),
}
LONG_REPLIES = ["What can you do?", "Tell me a story about a lighthouse.", "Who was Isaac Newton?"]
PRESSES = 9


def settle(harken, room):
    harken.call("ask", text="stop")
    harken.wait_for_state("session", "idle")
    room.let_pass(2)


def typed_ms(harken, room, text):
    start = room.now()
    reply = harken.call("ask", text=text)["reply"]
    wait_for(lambda: room.audible(start).size, "the reply", patience=60)
    return (room.audible(start)[0] - start) * 1000 / RATE, reply


def time_features(harken, room, share):
    for text in (text for texts in FEATURES.values() for text in texts):
        milliseconds, reply = typed_ms(harken, room, text)
        print(f"{milliseconds:>6.0f}  typed: {text[:33]:<33}  {reply[:70]}", flush=True)
        settle(harken, room)
    for text in (text for name, texts in FEATURES.items() for text in texts if name != "Music"):
        take_turn(room, text, speech(text), share)


def find_stalls(harken, room):
    for text in LONG_REPLIES:
        start, mark = room.now(), harken.mark()
        reply = harken.call("ask", text=text)["reply"]
        harken.wait_for_event(mark, "TurnEnded")
        room.let_pass(0.3)
        stalls = dropouts(reply, holes_in(room.since(start)))
        print(f"{np.ptp(room.audible(start)) / RATE:.0f} s of reply: stalls in ms {stalls}", flush=True)


def press_ms(harken, room):
    """Through the socket, while the voice is still at work. The tape runs behind, so this errs long."""
    start = room.now()
    harken.call("ask", text=LONG_REPLIES[0])
    room.wait_for_sound(start)
    time.sleep(0.3)
    pressed = room.now()
    harken.call("press")
    room.let_pass(0.6)
    silent = room.audible(start)[-1]
    settle(harken, room)
    return (silent - pressed) * 1000 / RATE


def most_memory_mib(harken):
    harken.call("ask", text=FEATURES["Music"][1])
    harken.wait_for_state("player", "playing")
    sizes = []
    for text in FEATURES["Archive"]:
        harken.call("ask", text=text)
        sizes.append(memory_mib(harken.process))
    assert harken.actor("player")["state"] == "playing"
    return max(sizes)


@click.command(help=__doc__)
@click.argument("archive", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--share", default=0.3, help="Of one core, as benchmarks/pace.py explains.")
@click.option("--full", is_flag=True, help="With 10,000 list items and 10,000 remembered facts.")
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="One of Harken's settings.")
def main(archive, share, full, settings):
    with Internet() as internet, new_room(latency_ms=5) as room:
        for folder in ("music", "harken"):
            (room.folder / folder).mkdir()
        (room.folder / "music/Yellow River.flac").write_bytes(media.encode(media.tone(PILOT_HZ, 60), "flac"))
        if full:
            with Household(room.folder / "harken") as home:
                full_house.fill(home, Random(0))
        settings += (f"knowledge.archives=['{archive}']", f"media.folders=['{room.folder / 'music'}']")
        settings += (f"weather.url={internet.url}", "weather.home=59.9, 10.7", "timezone=Europe/Oslo")
        with harken_in(room, *settings, program=(*pace.wrapper(share), HARKEN)) as harken:
            wait_for(lambda: "The library has" in harken.output, "the scan", patience=120)
            time_features(harken, room, share)
            find_stalls(harken, room)
            presses = [press_ms(harken, room) for _ in range(PRESSES)]
            print(f"A press to silence: median {np.median(presses):.0f} ms, worst {max(presses):.0f} ms")
            print(f"With music and the archive: {most_memory_mib(harken)} MiB")
            print(f"Workers that were replaced: {harken.output.count('is being replaced')}")


if __name__ == "__main__":
    main()
