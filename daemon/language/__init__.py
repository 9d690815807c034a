"""All that depends on the language that Harken speaks. Other code reaches `en` only through these names."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from harken.daemon.language.en import (
        home,
        mentions,
        numbers,
        phrases,
        places,
        pronunciation,
        readback,
        recurring,
        speaking,
        stems,
    )
    from harken.daemon.language.en.answering import (
        draft,
        follow_ups,
        household,
        lookups,
        outcomes,
        prompts,
        prose,
        quiz,
        small_talk,
        spelling,
        trivia,
    )
    from harken.daemon.language.en.discourse import (
        addressee,
        conditions,
        errands,
        hesitations,
        modifiers,
        paraphrases,
        plurals,
        postponing,
        records,
        remarks,
        second_thoughts,
        shorthand,
        teaching,
    )
    from harken.daemon.language.en.everyday import appointments, forecasts, headlines, windows
    from harken.daemon.language.en.hearing import barging, endpoint, keys, transcripts
    from harken.daemon.language.en.media import play_requests, stations, titles, wishes
    from harken.daemon.language.en.parsing import (
        amounts,
        anaphora,
        arithmetic,
        assent,
        conjunctions,
        cues,
        days,
        descriptions,
        dictation,
        editing,
        inquiries,
        moments,
        negation,
        offsets,
        queries,
        questions,
        slot_cues,
        things,
        times,
        waking,
    )
    from harken.daemon.language.en.parsing.text import NUMBER, normalise, number, strip_courtesy

__all__ = [
    "NUMBER",
    "addressee",
    "amounts",
    "anaphora",
    "appointments",
    "arithmetic",
    "assent",
    "barging",
    "conditions",
    "conjunctions",
    "cues",
    "days",
    "descriptions",
    "dictation",
    "draft",
    "editing",
    "endpoint",
    "errands",
    "follow_ups",
    "forecasts",
    "headlines",
    "hesitations",
    "home",
    "household",
    "inquiries",
    "keys",
    "lookups",
    "mentions",
    "modifiers",
    "moments",
    "negation",
    "normalise",
    "number",
    "numbers",
    "offsets",
    "outcomes",
    "paraphrases",
    "phrases",
    "places",
    "play_requests",
    "plurals",
    "postponing",
    "prompts",
    "pronunciation",
    "prose",
    "queries",
    "questions",
    "quiz",
    "readback",
    "records",
    "recurring",
    "remarks",
    "second_thoughts",
    "shorthand",
    "slot_cues",
    "small_talk",
    "speaking",
    "spelling",
    "stations",
    "stems",
    "strip_courtesy",
    "teaching",
    "things",
    "times",
    "titles",
    "transcripts",
    "trivia",
    "waking",
    "windows",
    "wishes",
]

_PACKAGES = ("en", "en.hearing", "en.parsing", "en.discourse", "en.answering", "en.media", "en.everyday")


def __getattr__(name: str) -> object:
    """Imports on first use, so that no process pays for parsers that it never runs."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    for module in (f"{__name__}.{package}.{name}" for package in _PACKAGES):
        if find_spec(module):
            return import_module(module)
    return getattr(import_module(f"{__name__}.en.parsing.text"), name)
