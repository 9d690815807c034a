"""An article's introduction and infobox, as sentences that can be read out."""

import re
import unicodedata
from dataclasses import dataclass
from html.parser import HTMLParser

from harken.daemon.language import prose

MOST_HTML = 120_000
MOST_SENTENCES = 30
MOST_ROWS = 30
LONGEST_ROW = 120
LONGEST_PARAGRAPH = 4000

UNREAD = {"head", "script", "style", "math", "figure", "figcaption", "nav", "noscript", "template"}
UNREAD_CLASSES = {"reference", "noprint", "hatnote", "navbox", "sidebar", "mw-ref", "IPA", "geo"}
HIDDEN = re.compile(r"display:\s*none")


@dataclass(frozen=True)
class Article:
    name: str
    """The title, without a bracket that tells it from its namesakes."""
    sentences: tuple[str, ...]
    """The first says what the subject is. A disambiguation page has none."""


def read_article(title: str, html: str) -> Article:
    name = _plain(title.partition(" (")[0])
    page = _Page()
    # Only the introduction is read, so that a long article costs no more than a short one.
    # Python's parser raises at a marked section that it does not know, while "<!" is only a comment.
    page.feed(re.sub(r"<!\[+", "<!", html[:MOST_HTML].partition("<h2")[0]))
    if not page.paragraphs or prose.lists_meanings(page.paragraphs[0]):
        return Article(name, ())
    written = [each for paragraph in page.paragraphs for each in prose.sentences(paragraph)][:MOST_SENTENCES]
    if written and prose.is_biography(" ".join(written)):
        written += prose.life_dates(written[0], name)
    written += (prose.infobox_row(name, label, value) for label, value in page.rows[:MOST_ROWS])
    return Article(name, tuple(filter(None, (prose.speakable(each, name) for each in written))))


def _plain(text: str) -> str:
    """On one line, and with nothing that a terminal would obey."""
    text = " ".join(text.split())
    return text if text.isprintable() else "".join(c for c in text if unicodedata.category(c)[0] != "C")


class _Page(HTMLParser):
    """Collects the paragraphs outside tables, and the table rows that are a label and a short value."""

    def __init__(self) -> None:
        super().__init__()
        self.paragraphs: list[str] = []
        self.rows: list[tuple[str, str]] = []
        self._text: list[str] = []
        self._label = ""
        self._tables = 0
        self._skipping: list[str] = []
        """The element that is not read, once for each time that it is open."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        if self._skipping:
            self._skipping += [tag] * (tag == self._skipping[0])
        elif tag in ("br", "li"):
            self._text.append("\0" if self._tables else " ")
        elif tag in ("img", "hr", "link", "meta", "input", "wbr"):
            pass  # These have no end.
        elif (
            tag in UNREAD
            or UNREAD_CLASSES.intersection(values.get("class", "").split())
            or HIDDEN.search(values.get("style", ""))
        ):
            self._skipping = [tag]
        elif tag == "table":
            self._tables += 1
        elif tag == "tr":
            self._label = ""
        elif tag in ("th", "td") or (tag == "p" and not self._tables):
            self._text = []

    def handle_endtag(self, tag: str) -> None:
        if self._skipping:
            if tag == self._skipping[0]:
                self._skipping.pop()
        elif tag == "table":
            self._tables = max(0, self._tables - 1)
        elif tag == "th":
            self._label = self._take().lstrip("\N{BULLET} ")
        elif tag == "td" and self._label:
            if 0 < len(value := self._take()) + len(self._label) <= LONGEST_ROW and value:
                self.rows.append((self._label, value))
            self._label = ""
        elif tag == "p" and not self._tables and (paragraph := self._take()):
            self.paragraphs.append(paragraph[:LONGEST_PARAGRAPH])

    def handle_data(self, data: str) -> None:
        if not self._skipping:
            self._text.append(data)

    def _take(self) -> str:
        items, self._text = "".join(self._text).split("\0"), []
        return ", ".join(filter(None, (_plain(item).strip(",") for item in items)))
