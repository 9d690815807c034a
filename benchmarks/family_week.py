"""A family's week of requests to the real daemon, typed and spoken, as a transcript to judge.

TURNS has one turn a line: `typed` or `spoken`, the words, and optionally a verdict and the reply that earned
it, all parted by tabs. An empty line starts a fresh home. The turns in family_week.tsv were written by a
model, and its verdicts are model-labelled. A verdict is carried over only if the reply is the same again,
times of day and days apart. The rest are left to the reader.

The home has three outputs, a few albums, and weather, news and a calendar from the tests' own server.
"""

import json
import re
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from benchmarks.gaps import new_room
from benchmarks.hearing import SNR_DB, VOICES, loudest
from benchmarks.reply import read
from tests.rig.daemon import Daemon
from tests.rig.media import encode, tone
from tests.rig.online import SAMPLES, Internet
from tests.rig.person import speech
from tests.rig.room import RATE

ALBUMS = {
    ("The Beatles", "Abbey Road", "Rock"): ["Come Together", "Octopus's Garden", "Here Comes the Sun"],
    ("ABBA", "Arrival", "Pop"): ["Dancing Queen", "Knowing Me, Knowing You", "Money, Money, Money"],
    ("Taylor Swift", "1989", "Pop"): ["Blank Space", "Style", "Shake It Off"],
    ("Miles Davis", "Kind of Blue", "Jazz"): ["So What", "Freddie Freeloader", "Blue in Green"],
    ("Idina Menzel", "Frozen", "Soundtrack"): ["Let It Go", "For the First Time in Forever"],
    ("Chopin", "Nocturnes", "Classical"): ["Nocturne in E Flat", "Nocturne in C Minor"],
}
VARYING = re.compile(r"\b([\d:]+ [AP]M|\w+day|tomorrow)\b", re.IGNORECASE)


def furnish(folder, internet):
    """Gives the settings' file. The zone is one in which it is about 10 AM."""
    sound = tone(220, 90, 8000, level=300)
    for (artist, album, genre), titles in ALBUMS.items():
        (folder / "music" / album).mkdir(parents=True)
        for number, title in enumerate(titles, 1):
            tags = {"title": title, "artist": artist, "album": album, "genre": genre, "track": str(number)}
            (folder / "music" / album / f"{number}.flac").write_bytes(encode(sound, "flac", 8000, **tags))
    hours_behind = (datetime.now(UTC).hour + 2) % 24 - 12
    tables = [
        ("[media]", {"folders": [str(folder / "music")]}),
        ("[weather]", internet.settings["weather"] | {"home": f"52, {-15 * hours_behind}"}),
        ("[[calendars]]", {"name": "family", "file": str(SAMPLES / "family.ics")}),
        *(("[[news]]", source) for source in internet.settings["news"][:2]),
        *(
            ("[[outputs]]", {"name": name, "pin": pin})
            for pin, name in enumerate(["lamp", "fan", "heater"], 23)
        ),
    ]
    lines = [f'timezone = "Etc/GMT{hours_behind:+}"']
    for header, values in tables:
        lines += [header, *(f"{key} = {json.dumps(value)}" for key, value in values.items())]
    (folder / "harken.toml").write_text("\n".join(lines))
    return str(folder / "harken.toml")


@contextmanager
def home(settings, echo, *, has_sound):
    """The room and its echo are costly, so a week that is only typed does without."""
    with ExitStack() as stack:
        room = stack.enter_context(new_room()) if has_sound else None
        folder = room.folder if room else Path(stack.enter_context(TemporaryDirectory()))
        config = furnish(folder, stack.enter_context(Internet()))
        daemon = Daemon(folder, "listen.mode=button", *settings, room=room, config=config, echo_output=False)
        harken = stack.enter_context(daemon)
        if room and echo:
            room.add_echo(delay_ms=60, gain=echo)
        yield harken, room


def in_noise(clip, noise, random):
    clip = np.pad(clip, (RATE // 4, RATE)).astype(float)
    part = noise[random.integers(len(noise) - len(clip)) :][: len(clip)].astype(float)
    mixed = clip + part * np.sqrt(loudest(clip) / loudest(part) / 10 ** (SNR_DB / 10))
    return mixed.clip(-32_767, 32_767).astype(np.int16)


def speak(harken, room, clip):
    """Presses the button and speaks. Gives what was heard, and the reply."""
    harken.call("press")
    harken.wait_for_state("session", "listening")
    since = harken.mark()
    room.say(clip)
    with suppress(AssertionError):  # Silence is a result too.
        harken.wait_for_event(since, "TurnEnded")
    heard = [event["text"] for event in harken.seen(since, "Heard", final=True)]
    return " / ".join(heard), " ".join(event["text"] for event in harken.seen(since, "Said")[-1:])


def converse(rows, din, echo, settings):
    """Gives each turn in one home, with its verdict, the reply and what was heard."""
    voices, random = cycle(f"en_US-{name}-medium" for name in VOICES), np.random.default_rng(0)
    clips = {words: speech(words, voice=next(voices)) for how, words, *_ in rows if how == "spoken"}
    if din is not None:
        clips = {words: in_noise(clip, din, random) for words, clip in clips.items()}
    with home(settings, echo, has_sound=bool(clips)) as (harken, room):
        for how, words, verdict, before in rows:
            if how == "spoken":
                heard, reply = speak(harken, room, clips[words])
            else:
                answer = harken.call("ask", text=words)
                heard, reply = "", answer.get("reply", answer.get("error", ""))
            reply = " ".join(reply.split())
            is_the_same = verdict and VARYING.sub("", reply) == VARYING.sub("", before)
            yield how, words, verdict if is_the_same else "unjudged", reply, heard


@click.command(help=__doc__)
@click.argument("turns", type=click.File(), default=str(Path(__file__).with_suffix(".tsv")))
@click.option("--noise", type=click.Path(exists=True), help=f"Mixed into the spoken turns at {SNR_DB} dB.")
@click.option("--echo", default=0.7, help="How much of the loudspeaker reaches the microphone.")
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="One of Harken's settings.")
def main(turns, noise, echo, settings):
    counts, Daemon.patience = Counter(), 900  # The first start learns this home's tools.
    for block in turns.read().split("\n\n"):
        rows = [[*line.split("\t"), "", ""][:4] for line in block.splitlines() if "\t" in line]
        for turn in converse(rows, read(noise) if noise else None, echo, settings):
            counts[turn[2]] += 1
            print(*turn, sep="\t", flush=True)
        print()
    print(dict(counts))


if __name__ == "__main__":
    main()
