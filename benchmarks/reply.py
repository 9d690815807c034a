"""From the end of a request to the first sound of its answer, for Harken and for Pipecat."""

import os
import signal
import subprocess
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import click
import numpy as np
import psutil
import soundfile
import soxr

from benchmarks import pace
from benchmarks.gaps import REQUESTS, harken_in, new_room, take_turns
from benchmarks.hearing import SNR_DB, VOICES, loudest
from harken.config.loader import load
from harken.daemon.models import store
from tests.rig.daemon import HARKEN
from tests.rig.person import silence, speech
from tests.rig.room import RATE
from tests.rig.waiting import wait_for

STAGES = ["transcript", "understood", "first_token", "first_audio", "commit", "first_sound"]


def read(path):
    samples, rate = soundfile.read(path, always_2d=True)
    samples = soxr.resample(samples.mean(axis=1), rate, RATE)
    return np.concatenate([silence(0.2), (samples * 16_000 / np.abs(samples).max()).astype(np.int16)])


def spoken(texts):
    """Each voice has two in a row, so that it is heard both with noise and without."""
    voices = cycle(f"en_US-{name}-medium" for name in VOICES for _ in range(2))
    return {text: speech(text, voice=voice) for text, voice in zip(texts, voices, strict=False)}


def half_in_noise(clips, noise):
    """The noise begins a second before the request, and goes on for two after it."""
    random, mixed = np.random.default_rng(0), dict(clips)
    for name in list(clips)[1::2]:
        clip = np.pad(clips[name], (RATE, 2 * RATE)).astype(float)
        part = noise[random.integers(len(noise) - len(clip)) :][: len(clip)].astype(float)
        mixed[name] = np.stack([clip, part * np.sqrt(loudest(clip) / loudest(part) / 10 ** (SNR_DB / 10))])
    return mixed


def memory_mib(process):
    root = psutil.Process(process.pid)
    return sum(each.memory_full_info().pss for each in (root, *root.children(recursive=True))) >> 20


def time_harken(kinds, results, share, settings):
    stages, program = {}, (*pace.wrapper(share), HARKEN)
    with new_room() as room, harken_in(room, *settings, program=program) as harken:
        room.let_pass(1)
        for kind, clips in kinds.items():
            mark = harken.mark()
            results[kind, "Harken"] = take_turns(room, clips, share or 1)
            stages[kind] = [turn["timings_ms"] for turn in harken.seen(mark, "TurnEnded")]
        print(f"Harken holds {memory_mib(harken.process)} MiB\n")
    print(f"{'Median ms, in the daemon':<26}", *(f"{kind:>10}" for kind in kinds))
    for stage in STAGES:
        times = ([turn[stage] for turn in turns if stage in turn] for turns in stages.values())
        print(f"{stage:<26}", *(f"{round(np.median(each)) if each else '':>10}" for each in times))
    doubted = (sum("second_opinion" in turn for turn in turns) for turns in stages.values())
    print(f"{'Second opinions':<26}", *(f"{count:>10}" for count in doubted), end="\n\n")


def time_pipecat(python, kinds, results, share):
    with new_room() as room, pipecat([*pace.wrapper(share), python], room) as process:
        room.let_pass(1)
        for kind, clips in kinds.items():
            results[kind, "Pipecat"] = take_turns(room, clips, share or 1)
        print(f"Pipecat holds {memory_mib(process)} MiB\n")
    for kind in kinds:
        theirs, ours = (np.percentile(results[kind, system], [50, 95]) for system in ("Pipecat", "Harken"))
        print("{}: {:.2f} times sooner, and {:.2f} at the 95th percentile".format(kind, *theirs / ours))


@contextmanager
def pipecat(python, room):
    models = load().models
    files = [store.locate("llm", models.llm).path, store.locate("voice", models.voice).path]
    log = room.folder / "pipecat.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [*python, Path(__file__).with_name("pipecat_agent.py"), *files],
            env=os.environ | room.env,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        wait_for(lambda: "pipecat ready" in log.read_text() or process.poll(), "Pipecat", patience=300)
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        os.killpg(process.pid, signal.SIGKILL)


def plot(results, file):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 2.4), layout="tight")
    axes = figure.subplots()
    for (kind, system), gaps in sorted(results.items()):
        axes.plot(
            gaps, [f"{kind}, {system}"] * len(gaps), "o", alpha=0.6, color=f"C{int(system != 'Harken')}"
        )
    axes.set(xlabel="End of request to first sound (ms)", xlim=(0, None), ylim=(-0.6, len(results) - 0.4))
    figure.savefig(file, dpi=110)


@click.command(help=__doc__)
@click.argument("recordings", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--say", multiple=True, help="Words to synthesise, in place of the usual requests.")
@click.option("--peer", metavar="PYTHON", help="Time Pipecat too, with the Python that has it.")
@click.option("--plot", "picture", metavar="FILE", help="Draw every turn.")
@click.option("--share", type=float, help="Run on this share of one core, as benchmarks/pace.py explains.")
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="One of Harken's settings.")
@click.option("--count", default=40, help="How many of the usual questions to ask, and of the commands.")
@click.option("--noise", type=click.Path(exists=True), help=f"Mixed into every other request at {SNR_DB} dB.")
def main(recordings, say, peer, picture, share, settings, count, noise):
    sounds = {f".{name.lower()}" for name in soundfile.available_formats()}
    files = [file for path in recordings for file in (sorted(path.iterdir()) if path.is_dir() else [path])]
    texts = (
        {"Requests": say} if say or recordings else {kind: each[:count] for kind, each in REQUESTS.items()}
    )
    kinds = {kind: spoken(each) for kind, each in texts.items() if each}
    if recordings:
        kinds["Recordings"] = {file.stem: read(file) for file in files if file.suffix.lower() in sounds}
    if not all(kinds.values()):
        raise click.UsageError("There is no sound file among those recordings.")
    if noise:
        kinds = {kind: half_in_noise(clips, read(noise)) for kind, clips in kinds.items()}
    results = {}
    time_harken(kinds, results, share, settings)
    if peer:
        time_pipecat(peer, kinds, results, share)
    if picture:
        plot(results, picture)


if __name__ == "__main__":
    main()
