"""The dictionary: meanings, synonyms and opposites, from WordNet."""

import re
from collections.abc import Iterator

from harken.daemon.knowledge.source import Finding, Query
from harken.daemon.knowledge.wordnet import (
    ANTONYM,
    INSTANCE,
    SEE_ALSO,
    SIMILAR,
    USAGE,
    Sense,
    Synset,
    WordNet,
)
from harken.daemon.language import lookups, phrases
from harken.daemon.language.replies import say

MOST_SYNONYMS = 4
LONGEST_MEANING = 160
"""In characters. A longer gloss is cut at a semicolon, and a second meaning is left out."""
_OFFENSIVE = {"ethnic slur", "obscenity", "disparagement"}


class Dictionary:
    """Answers what a word means, and which words mean the same or the opposite."""

    def __init__(self, wordnet: WordNet | None = None) -> None:
        self._wordnet = wordnet or WordNet()

    def answer(self, query: Query) -> Finding | None:
        for lookup in lookups.read("words", query.text):
            word = lookup.slots["word"]
            try:
                text = self._answer(lookup.wants, word)
            except OSError:  # `doctor` names it, and the other sources go on.
                return None
            if text:
                return Finding(text, say("reference.source", kind="dictionary"), word)
        return None

    def _answer(self, wants: str, word: str) -> str:
        match wants:
            case "synonyms":
                return self.synonyms(word)
            case "opposites":
                return self.opposites(word)
            case "meaning":
                return self.define(word)
        # "What is ...?" may be about a name, for which an encyclopedia is better, or be no such question.
        senses = self._senses(word if wants == "bare" else f"a {word}")
        if (
            not senses
            or not senses[0].word.islower()
            or any(self._wordnet.linked(senses[0].synset, INSTANCE))
        ):
            return ""
        readings = (*self._wordnet.senses(word), *self._wordnet.base_senses(word))
        if wants == "bare" and any(sense.part != "noun" or not sense.word.islower() for sense in readings):
            return ""
        return _definition(
            senses, _as_a_thing(senses[0], is_counted=wants == "thing" or word != senses[0].word)
        )

    def define(self, word: str) -> str:
        """The commonest meaning, and the next if that is common too. Empty for an unknown word."""
        senses = self._senses(word)
        return _definition(senses) if senses else ""

    def synonyms(self, word: str) -> str:
        """Those of the commonest meaning that has any, the commonest words first."""
        senses = self._senses(word)
        for sense in (sense for sense in senses[:3] if sense.part == senses[0].part):
            links = (SIMILAR, SEE_ALSO) if sense.part == "adj" else ()
            near = [other for symbol in links for _, other in self._wordnet.linked(sense.synset, symbol)]
            ranked = [*self._by_use([sense.synset], loose=False), *self._by_use(near, loose=True)]
            others = [other for other in ranked if sense.word.lower() not in other.lower()]
            if words := [*dict.fromkeys(others)][:MOST_SYNONYMS]:
                return say("word.synonyms", count=len(words), word=sense.word, words=phrases.joined(words))
        return say("word.no_synonyms", word=word)

    def opposites(self, word: str) -> str:
        senses = self._senses(word)
        for direct, likely in ((True, senses[:1]), (True, senses[1:4]), (False, senses[:2])):
            for sense in likely:
                if words := [*dict.fromkeys(self._opposites(sense, direct=direct))]:
                    return say("word.opposite", word=sense.word, words=phrases.either(words[:2]))
        return say("word.no_opposite", word=word)

    def _opposites(self, sense: Sense, *, direct: bool) -> Iterator[str]:
        """A word with no opposite of its own has those of its synonyms: "huge" has that of "large"."""
        synsets = [sense.synset]
        if not direct and not any(self._wordnet.linked(sense.synset, ANTONYM)):
            synsets = [other for _, other in self._wordnet.linked(sense.synset, SIMILAR)]
        for synset in synsets:
            for pointer, other in self._wordnet.linked(synset, ANTONYM):
                if not direct or synset.words[pointer.source - 1] == sense.word:
                    yield other.words[pointer.target - 1]

    def _senses(self, said: str) -> list[Sense]:
        """Ordinary words come before names, and "to" or "a" before the word chooses its part of speech."""
        said = said.lower()
        article, _, rest = said.partition(" ")
        part = lookups.data("words")["articles"].get(article) if rest else None
        for word, wanted in ((said, None), (rest, part)) if part else ((said, None),):
            forms = dict.fromkeys((word, word.replace(" ", "-"), word.replace(" ", "")))
            own = [sense for form in forms for sense in self._wordnet.senses(form)]
            inflected = self._wordnet.base_senses(word)
            if senses := [sense for sense in (*own, *inflected) if wanted in (None, sense.part)]:
                # A rare entry of its own, as "eggs" has, gives way to the word that it is a form of.
                is_rare = not any(sense.uses for sense in own) and word.endswith("s") and inflected
                return sorted(
                    senses,
                    key=lambda sense: (
                        not (sense.word.islower() or sense.uses),
                        (sense in own) == bool(is_rare),
                        self._is_offensive(sense.synset),
                    ),
                )
        return []

    def _by_use(self, synsets: list[Synset], *, loose: bool) -> list[str]:
        """The words of these meanings, the commonest first. A `loose` one must usually mean so."""
        uses = {
            word: sense.uses
            for synset in synsets
            if not self._is_offensive(synset)
            for word in synset.words
            for sense in [each for each in self._wordnet.senses(word) if each.part == synset.part][
                : 1 if loose else None
            ]
            if sense.synset == synset and (sense.uses or not loose)
        }
        return sorted(uses, key=lambda word: -uses[word])

    def _is_offensive(self, synset: Synset) -> bool:
        return any(_OFFENSIVE & set(usage.words) for _, usage in self._wordnet.linked(synset, USAGE))


def _as_a_thing(sense: Sense, *, is_counted: bool) -> str:
    """ "A volcano is a fissure", where the gloss can follow "is". Many have no article, or are plural."""
    meaning = _meaning(sense)
    if not is_counted:
        return say("word.is", word=sense.word, meaning=meaning)
    if phrases.has_an_article(meaning):
        return say("word.is", word=phrases.one(sense.word), meaning=meaning)
    return say("word.the_word_means", word=sense.word, meaning=meaning)


def _definition(senses: list[Sense], opening: str = "") -> str:
    first, *others = senses
    text = opening or say("word.means", word=first.word, meaning=_meaning(first))
    for second in others[:1]:
        is_common = second.uses * 3 >= first.uses and second.word == first.word
        if is_common and len(_meaning(first) + _meaning(second)) <= LONGEST_MEANING:
            text += " " + say("word.also", meaning=_meaning(second))
    return phrases.sentence(text)


def _meaning(sense: Sense) -> str:
    """The gloss, without its examples, its asides in brackets and all but its first parts."""
    gloss = re.sub(r" ?\([^()]*\)", "", re.split(r'[;:,] *"', sense.synset.gloss)[0]).replace("`", "'")
    first, *rest = (part.strip() for part in gloss.strip(" ;.").split(";"))
    meaning = f"{first}; {rest[0]}" if rest and len(first + rest[0]) <= LONGEST_MEANING * 0.75 else first
    return f"to {meaning}" if sense.part == "verb" and not meaning.startswith("to ") else meaning
