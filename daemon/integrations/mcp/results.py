"""Turns a tool's result, which was written for a large model to read, into something short to say."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from harken.daemon.dialogue import digest
from harken.daemon.language import conditions, phrases
from harken.daemon.language.replies import say
from harken.daemon.tools.tool import Refusal, Reply

LONGEST = 400
MOST_VALUES = 40


@dataclass(frozen=True)
class ToolResult:
    """What a server made of a call."""

    texts: list[str]
    """Its texts, or else its structured content as JSON."""
    failed: bool = False
    has_media: bool = False


def reply(result: ToolResult, server: str) -> Reply:
    """Raises `Refusal`, with the server's own reason, if the call failed."""
    data = "\n".join(result.texts).strip()
    if result.failed:
        reason = spoken(result.texts).replace('"', "'") if data else ""
        raise Refusal(say("mcp.failed", server=server, reason=reason))
    if result.has_media and not data:
        return Reply(say("mcp.only_media"))
    return Reply(spoken(result.texts), data=data)


def spoken(texts: Iterable[str]) -> str:
    text = " ".join(islice(chain.from_iterable(map(_sentences, texts)), MOST_VALUES))
    if len(text) > LONGEST:
        whole = re.match(r".*[.?!](?= )|.*(?= )|.*", text[:LONGEST])
        assert whole
        return say("mcp.cut_short", text=phrases.sentence(whole[0]))
    return text or say("mcp.done")


def _sentences(text: str) -> Iterator[str]:
    """Plain text as it is, and JSON as "key: value". The members of a list share their key."""
    last_label = ""
    for label, value in [("", text)] if digest.parsed(text) is None else digest.fields(text):
        words = say("mcp.true") if value is True else say("mcp.false") if value is False else str(value)
        if words.strip() and not isinstance(value, conditions.ListLength):
            line = f"{label}: {words}" if label not in ("", last_label) else words
            yield phrases.sentence(" ".join(line.strip()[: 2 * LONGEST].split()))
            last_label = label
