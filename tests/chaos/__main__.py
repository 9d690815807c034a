"""Deals faults from a shuffled deck, and after each one checks that nobody would know."""

import signal
import time
from collections import defaultdict
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from random import Random
from statistics import median

import click

from tests.chaos.appliance import ROOT, WATCHDOG_S, Appliance
from tests.chaos.faults import DECK, Scene
from tests.chaos.owner import Owner

LIMIT_S = 5


@dataclass
class Result:
    name: str
    seconds: float = float("inf")
    """From the fault's end to the first sound of the answer to a question that was spoken after it."""
    needs_systemd: bool = False
    problem: str = ""


def deal(random, only):
    deck = [card for card in DECK if not only or card[0].startswith(only)]
    if not deck:
        raise click.UsageError(f"The faults are: {', '.join(dict.fromkeys(name for name, *_ in DECK))}")
    for _ in count():
        yield from random.sample(deck, len(deck))


def suffer(scene, name, harm, variant):
    home, owner, result = scene.home, scene.owner, Result(name)
    log_start = len(home.log)
    try:
        result.name += f", {owner.keep_busy()}"
        crashed_at = harm(scene, variant)
        ended_at, result.needs_systemd = crashed_at or time.monotonic(), bool(crashed_at)
        answered_at = owner.hear_an_answer()
        result.seconds = answered_at - ended_at
        owner.check_that_it_speaks_unasked()
        owner.check_that_nothing_is_lost()
        owner.check_that_nothing_is_stuck(since=answered_at)
        owner.check_that_nothing_is_orphaned()
        owner.check_the_log(log_start)
    except Exception as error:
        result.problem = str(error) if isinstance(error, AssertionError) else repr(error)
        home.restart()
        home.wait_until_ready()
    return result


def summarise(results):
    groups = defaultdict(list)
    for each in results:
        groups[each.needs_systemd, each.name.partition(":")[0]].append(each.seconds)
    print("\n| Fault | Mended by | Times | Median | Worst |\n|---|---|---|---|---|")
    for (needs_systemd, kind), seconds in sorted(groups.items()):
        mender = "systemd" if needs_systemd else "Harken"
        print(f"| `{kind}` | {mender} | {len(seconds)} | {median(seconds):.1f} s | {max(seconds):.1f} s |")


@click.command(help=__doc__)
@click.option("--seed", default=1, show_default=True)
@click.option("--faults", default=200, show_default=True, help="How many.")
@click.option("--only", multiple=True, help="Faults whose names begin so, such as `kill` or `sound:frozen`.")
@click.option("--timed/--untimed", default=True, help="Whether a late answer fails the run.")
@click.option(
    "--log", type=Path, default=ROOT / "build" / "chaos.log", help="Where to leave the daemon's log."
)
def main(seed, faults, only, timed, log):
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    results = []
    with Appliance(log) as home:
        owner = Owner(home, Random(seed))
        owner.hear_an_answer()
        for number, card in enumerate(islice(deal(Random(seed), only), faults), 1):
            began = time.strftime("%X")
            result = suffer(Scene(home, owner, Random(f"{seed} {number}")), *card)
            if (
                timed
                and not result.problem
                and result.seconds > (WATCHDOG_S if result.needs_systemd else LIMIT_S)
            ):
                result.problem = "Late"
            print(
                f"{began} {number:4} {result.name:48} {result.seconds:5.1f} s  {result.problem}", flush=True
            )
            results.append(result)
        leaks = list(owner.find_leaks())
    summarise(results)
    failed = [f"{each.name}: {each.problem}" for each in results if each.problem]
    print(f"\n{len(results)} faults, {owner.things_confirmed} confirmed things kept, {len(failed)} failures.")
    print(f"It misheard the question {owner.times_misheard} times.")
    print(*failed, *(leaks or ["No leak was found."]), sep="\n")
    raise SystemExit(bool(failed or leaks))


if __name__ == "__main__":
    main()
