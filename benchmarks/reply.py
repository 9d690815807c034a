"""From the end of a question to the first sound of its answer, timed on the virtual room's tape."""

import os
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import click
import numpy as np
import psutil
import soundfile
import soxr

from harken.config.loader import load
from harken.daemon.events import describe
from harken.daemon.models import store
from tests.rig.daemon import Daemon
from tests.rig.person import silence, speech, words_in
from tests.rig.room import PERSON, RATE, Room
from tests.rig.waiting import wait_for

QUESTIONS = [
    "What is the capital of Portugal?",
    "Who painted the Mona Lisa?",
    "Which planet is the largest?",
    "How many legs does a spider have?",
    "Where is the Great Barrier Reef?",
    "When did the Titanic sink?",
    "What language do they speak in Brazil?",
    "Who wrote Hamlet?",
]
FRAME = RATE // 100
QUIET_S, NO_REPLY_S = 1.2, 8


def read(path):
    samples, rate = soundfile.read(path, always_2d=True)
    samples = soxr.resample(samples.mean(axis=1), rate, RATE)
    return np.concatenate([silence(0.2), (samples * 16_000 / np.abs(samples).max()).astype(np.int16)])


def loud_span(samples):
    """The first and last 10 ms that are within 26 dB of the loudest."""
    frames = samples[: samples.size // FRAME * FRAME].astype(float).reshape(-1, FRAME)
    level = np.sqrt((frames**2).mean(axis=1))
    loud = np.flatnonzero(level > level.max() / 20)
    return loud[0] * FRAME, (loud[-1] + 1) * FRAME


def take_turn(room, name, clip):
    """Milliseconds to the first sound: negative for a cut-off, None for no reply."""
    start = room.now()
    room.say(clip)
    asked = room.now()

    def is_over():
        room.let_pass(0.2)
        sounds = room.audible(start)
        return room.now() > (sounds[-1] + QUIET_S * RATE if sounds.size else asked + NO_REPLY_S * RATE)

    wait_for(is_over, "the reply to end", patience=120)
    gap = None
    if room.audible(start).size:
        gap = (loud_span(room.since(start))[0] - loud_span(room.since(start, PERSON))[1]) * 1000 / RATE
    print(f"{'none' if gap is None else round(gap):>6}  {name[:40]:<40}  {words_in(room.since(start))}")
    return gap


def measure(room, process, clips):
    room.let_pass(1)
    gaps = [take_turn(room, name, clip) for name, clip in clips.items()]
    root = psutil.Process(process.pid)
    memory = sum(each.memory_full_info().pss for each in (root, *root.children(recursive=True))) >> 20
    timed = [gap for gap in gaps if gap is not None and gap >= 0]
    median, slow = np.percentile(timed, [50, 95])
    cut_off = len(gaps) - len(timed) - gaps.count(None)
    print(f"median {median:.0f} ms, 95th percentile {slow:.0f} ms, {cut_off} cut off, ", end="")
    print(f"{gaps.count(None)} unanswered, {memory} MiB\n")
    return timed


@contextmanager
def pipecat(python, room, folder):
    models = load().models
    files = [store.locate("llm", models.llm).path, store.locate("voice", models.voice).path]
    log = folder / "pipecat.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [python, Path(__file__).with_name("pipecat_agent.py"), *files],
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

    figure = Figure(figsize=(7, 2), layout="tight")
    axes = figure.subplots()
    for name, gaps in results.items():
        axes.plot(gaps, [name] * len(gaps), "o", alpha=0.6)
    axes.set(xlabel="End of question to first sound (ms)", xlim=(0, None), ylim=(-0.6, len(results) - 0.4))
    figure.savefig(file, dpi=110)


@click.command(help=__doc__)
@click.argument("recordings", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--say", multiple=True, help="Words to synthesise, in place of the usual questions.")
@click.option("--peer", metavar="PYTHON", help="Time Pipecat too, with the Python that has it.")
@click.option("--plot", "picture", metavar="FILE", help="Draw every turn.")
def main(recordings, say, peer, picture):
    clips = {path.stem: read(path) for path in recordings} or {
        text: speech(text) for text in say or QUESTIONS
    }
    results = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        room = Room(folder)
        try:
            print("Harken")
            with Daemon(
                folder, "listen.mode=open", "audio.buffer_ms=10", room=room, echo_output=False
            ) as harken:
                results["Harken"] = measure(room, harken.process, clips)
                print(f"By stage, in the daemon: {describe(harken.call('status')['latencies_ms'])}\n")
            if peer:
                print("Pipecat")
                with pipecat(peer, room, folder) as process:
                    results["Pipecat"] = measure(room, process, clips)
                print(f"{np.median(results['Pipecat']) / np.median(results['Harken']):.2f} times sooner")
        finally:
            room.close()
    if picture:
        plot(results, picture)


if __name__ == "__main__":
    main()
