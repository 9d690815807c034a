"""Gives the plainer requests that everyday words may mean, from `locales/en/lookups/paraphrases.toml`."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from harken.daemon.language.en.answering import lookups
from harken.daemon.language.en.parsing import offsets


def of(said: str, text: str, tool: str, noun: str, subject: Mapping[str, object]) -> Iterator[str]:
    """`text` is `said` normalised. The rest describes the last request, if there was one."""
    for found in lookups.read_whole("paraphrases", text):
        skills, _, wording = found.wants.rpartition(": ")
        if not skills or not {tool, tool.partition(".")[0]}.isdisjoint(skills.split()):
            slots = {name: _as_said(said, text, words) for name, words in found.slots.items()}
            with suppress(KeyError):  # The last reply was about no such thing.
                yield wording.replace("<noun>", noun).format_map({**subject, **slots})


def _as_said(said: str, text: str, words: object) -> object:
    """An item or a reminder keeps its spelling."""
    is_quoted = isinstance(words, str) and words in text and not words.isdigit()
    return offsets.as_said(said, str(words), 0, len(str(words))) if is_quoted else words
