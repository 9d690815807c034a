"""How long the memory tools take with few facts and with many, syncing to the disk included.

python -m benchmarks.memory
"""

from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from harken import Household

ROUNDS = 50
WIDTH = 384


def fact(number: int) -> tuple[str, bytes]:
    return f"parcel {number} is on the shelf by door {number % 97}", Random(number).randbytes(WIDTH)


def measure(home: Household, count: int) -> list[float]:
    with home.context.database.write() as db:
        db.executemany("INSERT INTO facts (text, meaning) VALUES (?, ?)", map(fact, range(count)))
    times: dict[tuple[str, str], list[float]] = {
        call: [] for call in [("remember", "fact"), ("recall", "about"), ("forget", "about")]
    }
    for text, meaning in map(fact, range(count, count + ROUNDS)):
        for (tool, argument), taken in times.items():
            began = perf_counter()
            reply = home.ask(f"memory.{tool}", meaning, **{argument: text})
            taken.append(perf_counter() - began)
            assert text in reply.lower()
    return [median(taken) * 1000 for taken in times.values()]


if __name__ == "__main__":
    print("| Facts | Remember | Recall | Forget |\n|---|---|---|---|")
    for count in (10, 10_000):
        with TemporaryDirectory() as folder, Household(Path(folder)) as home:
            print(f"| {count:,} |", *(f"{ms:.1f} ms |" for ms in measure(home, count)))
