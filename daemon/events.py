"""What a conversation looks like from outside. Any actor may subscribe to these."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Heard:
    text: str
    final: bool
    typed: bool = False


@dataclass(frozen=True)
class Said:
    """The whole text of a reply, as soon as it is known."""

    text: str


@dataclass(frozen=True)
class TurnEnded:
    outcome: str
    timings_ms: dict[str, int]
    """When each stage was reached, counted from the end of the request."""


def describe(timings_ms: dict[str, int]) -> str:
    stages = sorted(timings_ms.items(), key=lambda stage: stage[1])
    return ", ".join(f"{stage.replace('_', ' ')} {ms} ms" for stage, ms in stages)
