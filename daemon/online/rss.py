"""Reads RSS and Atom with feedparser. It runs in a process of its own: see `isolation`."""

import calendar
import html
import io
import re
import sys
from html.parser import HTMLParser
from typing import Any

import feedparser

from harken.daemon.language import headlines
from harken.daemon.net.address import Address
from harken.daemon.online.news import Story
from harken.daemon.online.text import one_line

MOST_STORIES = 60
LONGEST_TITLE, LONGEST_SUMMARY = 200, 600
_UNSPOKEN = ("script", "style", "figure", "figcaption", "table")
_BLOCKS = ("p", "div", "li", "br", "h1", "h2", "h3", "h4", "blockquote")
_SOUND_FILE = re.compile(r"\.(?:mp3|m4a|aac|ogg|oga|opus|flac|wav)(?:$|[?#])", re.IGNORECASE)
_REFERENCE = re.compile(rb"&#(?:x([0-9a-f]{1,99})|([0-9]{1,99}));?", re.IGNORECASE)


def read(content: bytes, content_type: str, address: Address) -> list[Story] | None:
    """None if it is no feed at all, such as the page that a hotel's network puts in its place."""
    try:
        # As a file, since feedparser takes a string for a path or an address to open.
        feed = feedparser.parse(
            io.BytesIO(_REFERENCE.sub(_if_a_character, content)),
            response_headers={"content-type": content_type} if "charset" in content_type else {},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except Exception:  # It raises all sorts at broken XML.
        return None
    if not feed.get("version"):
        return None
    stories = (_story(entry, address) for entry in feed.entries[:MOST_STORIES])
    unique: dict[str, Story] = {}
    for story in stories:
        # A station's hourly bulletins may all have one title.
        unique.setdefault(f"{story.title} {story.published if story.audio else ''}", story)
    return [story for story in unique.values() if any(map(str.isalnum, story.title))]


def _if_a_character(reference: re.Match[bytes]) -> bytes:
    """Some publishers write an emoji as two halves, at which feedparser gives up the whole feed."""
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return b"" if 0xD800 <= code < 0xE000 or code > sys.maxunicode else reference[0]


def _story(entry: Any, address: Address) -> Story:
    body = _plain(entry.get("summary_detail") or next(iter(entry.get("content", ())), None))
    summary = one_line(headlines.without_boilerplate(body), LONGEST_SUMMARY)
    title = one_line(_plain(entry.get("title_detail")) or summary, LONGEST_TITLE)
    if publisher := entry.get("source", {}).get("title"):  # An aggregator adds it to the title.
        title = title.removesuffix(f" - {publisher}")
    is_more = not summary.startswith(title.rstrip(".")) or len(summary) > len(title) + 60
    dated = entry.get("published_parsed") or entry.get("updated_parsed")
    files = [(each.get("href"), each.get("type")) for each in entry.get("enclosures", ())]
    files += [(each.get("url"), each.get("type")) for each in entry.get("media_content", ())]
    sounds = (
        url for url, kind in files if url and (str(kind).startswith("audio/") or _SOUND_FILE.search(url))
    )
    links = (address.leading_to(url) for url in sounds)
    audio = next((link for link in links if link.url.startswith(("http://", "https://"))), None)
    return Story(title, summary if is_more else "", dated and calendar.timegm(dated), audio)


def _plain(detail: Any) -> str:
    if not detail:
        return ""
    text = str(detail.get("value", ""))[:20_000]
    if detail.get("type") != "text/plain":
        parser = _TextOfHtml()
        parser.feed(re.sub(r"<!\[+", "<!", text))  # It raises at a marked section that it does not know.
        parser.close()
        text = re.sub(r"(?<=\w)\s*\n\s*(?=\S)", ". ", "".join(parser.pieces).strip())
    return html.unescape(text)  # Many publishers escape twice.


class _TextOfHtml(HTMLParser):
    """Collects the words of some HTML, with a line's end after each block."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._hidden = 0

    def handle_starttag(self, tag: str, _: object) -> None:
        self._hidden += tag in _UNSPOKEN
        self.pieces.append("\n" * (tag in _BLOCKS))

    def handle_endtag(self, tag: str) -> None:
        self._hidden = max(0, self._hidden - (tag in _UNSPOKEN))
        self.pieces.append("\n" * (tag in _BLOCKS))

    def handle_data(self, data: str) -> None:
        self.pieces.append("" if self._hidden else re.sub(r"\s+", " ", data))
