"""Requests for the news: from whom or about what, how much of it, and what comes after the headlines."""

import re
from collections.abc import Iterator, Sequence

from harken.daemon.language.en.parsing.cues import FUNCTION_WORDS
from harken.daemon.language.en.parsing.slot_cues import ORDINALS
from harken.daemon.language.en.parsing.text import normalise, phrase
from harken.daemon.language.en.stems import content_words
from harken.daemon.language.span import Span

_NEWS = r"(?:news|headlines?|stories|articles?|bulletins?|updates?|briefing|gossip)"
_SMALL = "(?:the|a|my|me|us|any|some|is|in|on)"
_SECTIONS = {
    "technology": "tech gadgets computing",
    "sport": "sports sporting",
    "business": "finance financial economy economic markets money",
    "entertainment": "celebrity showbiz hollywood arts culture",
    "politics": "political",
    "world": "international global foreign",
    "science": "scientific environment",
    "health": "medical",
}
_SECTION_OF = {word: name for name, words in _SECTIONS.items() for word in (name, *words.split())}
_ONLY_ASKS = FUNCTION_WORDS | set(
    """news headline headlines story stories article articles bulletin bulletins update updates briefing flash
    latest top main big biggest breaking recent daily morning evening today tonight yesterday day week live
    trending important major good tell read give get play hear listen show bring pull put start find check
    catch like want need know let see going happening happened fresh newest few quick events affairs lately
    send fetch grab load display provide receive watch brief interesting available possible topic subject
    summary report full around front page hot most popular open look search share 1 2 3 4 5
    """.split()  # noqa: SIM905
)
_SUBJECTS = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?:{_NEWS}|latest(?: \w+)?|new|happen\w+|going on|trending)(?: [\w#]+){{0,3}}?"
        r" (?:about|on|from|in|at|with|regarding|concerning|for|of|around) (?P<it>.+)",
        r"\bwhat (?:does|do|is|has) (?P<it>.+?) (?:say|saying|reporting|got)\b",
        r"\bwho (?:won|is winning|is leading)(?: in)? (?P<it>.+)",
        r"\b(?:score|results?) (?:of|in|for|from) (?P<it>.+)",
        rf"(?<!\S)(?P<it>(?:(?!{_SMALL} )\S+ ){{1,4}})(?:{_NEWS}|results?|scores?)\b",
        rf"\b{_NEWS} (?P<it>\S+(?: \S+)?)$",
        rf"(?<!\S)(?P<it>{'|'.join(_SECTION_OF)})(?!\S)",
    )
]
_DEPTHS = [
    (
        "alert",
        phrase(r"(?:alert|notify|tell|let|warn|update) me (?:know )?(?:when|whenever|as soon)|alerts?"),
    ),
    ("audio", phrase(r"play|listen|bulletin|briefing|put on|turn on")),
]
_NEXT = re.compile(
    r"(?:(?:read|give|tell|play|what is|what are|go to|on to|any)(?: me| us)? )?(?:the |some )?"
    r"(?:(?:next|another|more|other)(?: few)? (?:1|ones|story|stories|headlines?|news|item|article)|next)"
    r"|skip(?: (?:it|that|this)(?: 1| story)?)?|move on|go on|carry on|continue|keep (?:going|reading)"
    r"|(?:what|anything) else(?: is \w+)?"
)
_MORE = re.compile(
    r"(?:(?:tell|give|read) (?:me |us )?|i (?:want|would like) (?:to (?:hear|know) )?|say )?"
    r"(?:(?:some |the )?(?:more(?: details?)?|details?)(?: (?:about|on|of) (?P<more>.+))?"
    r"|(?:about )?(?P<one>(?:the|that) (?:\w+ (?:1|story|headline)|(?:1|story|headline) about .+|story)))"
    r"|what (?:happened|is that about)|go into more detail"
)
_BOILERPLATE = re.compile(
    r"(?:The post .{1,300} appeared first on .*|(?:Continue reading|Read more|Read the full \w+)\b.{0,150}"
    r"|\[(?:…|\.\.\.)\]|Article URL: .*|submitted by .*)\s*$|^Comments$"
)


def subjects(text: str) -> Iterator[Span]:
    """The source or the topic that is named: "the guardian", "the election"."""
    for found in filter(None, (pattern.search(text) for pattern in _SUBJECTS)):
        words = list(re.finditer(r"[^\s#]+", text[: found.end("it")]))
        named = [each for each in words if each.start() >= found.start("it") and each[0] not in _ONLY_ASKS]
        if named:
            start, end = named[0].start(), named[-1].end()
            start -= len("new ") * text.endswith("new ", 0, start)  # "New York".
            end = start + len(text[start:end].partition("#")[0].rstrip())  # That is a day.
            yield Span(start, end, text[start:end][:100])
            return


def depth(text: str) -> str | None:
    return next((name for name, cue in _DEPTHS if cue.search(text)), None)


def key_words(text: str) -> set[str]:
    """The stems by which a source, a topic or a story is found. Each section of a paper has one."""
    words = (word for word in normalise(text).replace("'s", "").split() if word not in _ONLY_ASKS)
    return content_words(" ".join(_SECTION_OF.get(word, word) for word in words))


def asks_for_next(request: str) -> bool:
    return bool(_NEXT.fullmatch(request))


def story_wanted(request: str, titles: Sequence[str]) -> int | None:
    """Which of the headlines just read "tell me more" is about, if the request is of that kind."""
    if not (titles and (found := _MORE.fullmatch(request))):
        return None
    which = found["more"] or found["one"] or ""
    if places := [ORDINALS[word] for word in which.split() if word in ORDINALS]:
        return places[0] % len(titles) if places[0] < len(titles) else None
    shared = [len(key_words(which) & key_words(title)) for title in titles]
    return shared.index(max(shared)) if max(shared) or not key_words(which) else None


def without_boilerplate(summary: str) -> str:
    """Without the links that publishing software puts at the end."""
    for _ in range(3):
        summary = _BOILERPLATE.sub("", summary.strip())
    return summary
