"""Finds the sentences of an archive that share the most with a question."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from harken.daemon.knowledge.encyclopedia.archive import Archive
from harken.daemon.knowledge.excerpts import Excerpt, key_words
from harken.daemon.language import stems, trivia

MOST_WORDS = 10
LONGEST_TITLE = 6
MOST_NAMED = 4
MOST_FOUND = 8
A_SEARCH = 3


class Retrieval:
    """The search of one archive for one question."""

    def __init__(self, archive: Archive, question: str) -> None:
        self._archive = archive
        self._words = re.findall(r"[\w.'-]*\w", re.sub(r"'s\b", "", question))[: 3 * MOST_WORDS]
        spelt = {stem: word for word in self._words for stem in key_words(word)}
        self._spelt = dict(list(spelt.items())[:MOST_WORDS])
        self._rarity = {stem: self._rarity_of(word) for stem, word in self._spelt.items()}

    def named(self) -> list[Excerpt]:
        """From the articles whose titles the question holds. This needs no search."""
        return self._excerpts(self._named)

    @cached_property
    def found(self) -> list[Excerpt]:
        """From those, and from the articles that hold the most of its words."""
        paths = dict.fromkeys(self._named)
        for words in self._ever_fewer_words():
            paths |= dict.fromkeys(self._archive.search(words, A_SEARCH))
            if len(paths) >= MOST_FOUND:
                break
        return self._excerpts(paths)

    def about(self, answer: str) -> list[Excerpt]:
        """From the article on a proposed answer, and from those that hold it beside the question's words."""
        paths = [path] if (path := self._archive.titled(trivia.without_article(answer))) else []
        words = " ".join(word for word in re.findall(r"[\w,]*\w", answer) if key_words(word))
        rarest = sorted(self._rarity, key=self._rarity.__getitem__, reverse=True)
        for count in (3, 2, 1):
            asked = " ".join(self._spelt[stem] for stem in rarest[:count])
            if words and (found := self._archive.search(f"{words} {asked}", A_SEARCH)):
                return self._excerpts(dict.fromkeys(paths + found))
        return self._excerpts(paths)

    @cached_property
    def _named(self) -> list[str]:
        """Longer titles come first, and take their words from the shorter ones."""
        titles: dict[str, float] = {}
        taken: set[int] = set()
        for length in range(LONGEST_TITLE, 0, -1):
            for start in range(len(self._words) - length + 1):
                span, words = range(start, start + length), self._words[start : start + length]
                name = " ".join(words)
                if taken.issuperset(span) or not (key_words(words[-1]) or length > 2) or not key_words(name):
                    continue
                if path := self._archive.titled(name) or self._archive.titled(stems.other_number(name)):
                    titles[path] = self._share(key_words(name))
                    taken.update(span)
        return sorted(titles, key=titles.__getitem__, reverse=True)[:MOST_NAMED]

    def _ever_fewer_words(self) -> Iterator[str]:
        """libzim wants every word to match, so it is given all, then all but one, and then the rarest."""
        known = [stem for stem, word in self._spelt.items() if self._archive.count(word)]
        known.sort(key=self._rarity.__getitem__, reverse=True)
        less_one = [[stem for stem in known if stem != dropped] for dropped in reversed(known)]
        rarest = [known[:count] for count in range(len(known) - 2, 0, -1)]
        for chosen in filter(None, (known, *less_one, *rarest)):
            yield " ".join(self._spelt[stem] for stem in chosen)

    def _excerpts(self, paths: Iterable[str]) -> list[Excerpt]:
        excerpts = []
        for path in paths:
            article = self._archive.article(path)
            words = [key_words(sentence) | key_words(article.name) for sentence in article.sentences]
            whole, is_named = self._share(set().union(*words)), path in self._named
            excerpts += [
                Excerpt(text, article.name, self._archive.name, self._share(held), whole, is_named, not index)
                for index, (text, held) in enumerate(zip(article.sentences, words, strict=True))
            ]
        return excerpts

    def _share(self, held: set[str]) -> float:
        return sum(self._rarity[stem] for stem in held & self._rarity.keys()) / (
            sum(self._rarity.values()) or 1
        )

    def _rarity_of(self, word: str) -> float:
        """Inverse document frequency. It stays above 1, as a small archive's subject is on every page."""
        return 1 + math.log(1 + self._archive.size / (1 + self._archive.count(word)))
