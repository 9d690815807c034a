"""Reads one tool's arguments from a sentence."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from harken.daemon.language import (
    cues,
    days,
    normalise,
    offsets,
    play_requests,
    slot_cues,
    stems,
    things,
    times,
)
from harken.daemon.language.clause import Clause
from harken.daemon.language.phrasebook import PhrasebookEntry, skill_entry
from harken.daemon.language.span import Span
from harken.daemon.nlu.decision import Situation
from harken.daemon.nlu.slots import free_text
from harken.daemon.nlu.slots.choices import Choices
from harken.daemon.nlu.slots.frames import Frame
from harken.daemon.nlu.slots.parse import SlotParse
from harken.daemon.nlu.slots.spotting import ANY_TIME, FREE, READERS, SPOTTERS, TIMES, Setting
from harken.daemon.tools import kinds
from harken.daemon.tools.kinds import JSON, Kind
from harken.daemon.tools.tool import Parameter, ToolSpec

LONGEST = {kinds.NAME: 4, kinds.PLACE: 5, kinds.UNIT: 2, kinds.ITEMS: 200, kinds.TEXT: 200}

Pins = Mapping[str, tuple[int, int]]
"""Where a template found each argument."""


class SlotFiller:
    """One tool, with all that is known of how its arguments are said."""

    def __init__(
        self, spec: ToolSpec, entry: PhrasebookEntry, frame: Frame, skill_words: frozenset[str]
    ) -> None:
        self.spec, self.entry, self.frame = spec, entry, frame
        self.noun = skill_entry(spec.skill).noun
        self.choices = {each.name: Choices(each.choices) for each in spec.parameters if each.choices}
        # "Jobs" is in the examples' own words, and is a name too.
        names = (name for each in spec.arguments(kinds.NAME) for name in entry.samples.get(each, ()))
        self._skill_words = skill_words - cues.USUAL_NAMES - set(names)

    def of_kind(self, *wanted: Kind) -> list[Parameter]:
        return [each for kind in wanted for each in self.spec.parameters if each.kind == kind]

    @cached_property
    def units(self) -> dict[str, str]:
        """The units that its examples give its numbers in, each by its longest name there."""
        words = " , ".join(sorted(self.frame.after_numbers))
        spans = SPOTTERS[kinds.UNIT](words, Setting(ANY_TIME, words))
        return {
            str(each.value): words[each.start : each.end]
            for each in sorted(spans, key=lambda each: each.end - each.start)
        }

    def has_noun(self, words: Sequence[str]) -> bool:
        """Whether the words name the skill's things, in the singular or the plural."""
        return stems.stem(self.noun) in map(stems.stem, words)

    def in_examples(self, *wanted: Kind) -> list[Parameter]:
        """The parameters that some example shows. Any other is only ever read from an answer."""
        return [each for each in self.of_kind(*wanted) if self.frame.knows(each.name)]

    def read(self, clause: Clause, situation: Situation, pins: Pins | None = None) -> SlotParse:
        parse = self.read_fixed(clause, clause.text, situation, pins or {})
        wanted = [each for each in self.in_examples(kinds.UNIT, *FREE) if each.name not in parse.args]
        for parameter in wanted:
            pin = (pins or {}).get(parameter.name)
            if pin and (parse.is_free(*pin) or (parameter.kind == kinds.TEXT and parse.surrounds(*pin))):
                self.claim_free(parse, parameter, *pin)
            elif place := self._locate(parse, parameter, situation, parameter is wanted[-1]):
                self.claim_free(parse, parameter, *place)
        second = self.read_round_text(parse, situation, pins or {})
        if self.entry.title and len(clause.said) <= kinds.MAX_TEXT:
            second.args.setdefault(self.entry.title, play_requests.without_the_verb(clause.said))
        second.by_template = pins is not None and second.claims == parse.claims
        return self.finish(second)

    def read_round_text(
        self, first: SlotParse, situation: Situation, pins: Pins, hint: str = "", known: Iterable[Kind] = ()
    ) -> SlotParse:
        """A second reading, now that the first has shown where the free text is and so what not to read."""
        taken, texts = [each.kind for each in self.of_kind(*TIMES)], self.of_kind(kinds.TEXT)
        quoted = free_text.quoted(first, taken, known, Setting(situation.now, first.text))
        if not quoted or len(texts) > 1:
            return first
        parse = self.read_fixed(first.clause, first.text, situation, pins, hint, first.prefer, quoted)
        for place, kind in first.claims.items():
            if kind in FREE and kind != kinds.TEXT and parse.is_free(*place):
                parse.claims[place] = kind
        for each in self.of_kind(kinds.NAME, kinds.PLACE, kinds.ITEMS):
            parse.args |= {each.name: first.args[each.name]} if each.name in first.args else {}
        self.claim_free(parse, texts[0], quoted[0][0], quoted[-1][1])
        parse.guessed = first.guessed
        return parse

    def read_fixed(
        self,
        clause: Clause,
        text: str,
        situation: Situation,
        pins: Pins,
        hint: str = "",
        prefer: str | None = None,
        quoted: Sequence[free_text.Place] = (),
    ) -> SlotParse:
        """The arguments that a parser knows by their form."""
        parse = SlotParse(clause, text, prefer=prefer)
        parse.hint = free_text.without(text, quoted, keeping_hints=True)
        self._read_choices(parse, pins, free_text.without(text, quoted))
        setting = Setting(
            situation.now, f"{hint} {parse.hint}".strip(), self.entry.habit, self.entry.in_tenths, self.noun
        )
        for kind, spot in SPOTTERS.items():
            if parameters := self.of_kind(kind):
                visible = days.day_first(free_text.without(parse.masked(), quoted), situation.country)
                spans = list(spot(visible, setting))
                if kind == kinds.CLOCK_TIME and not spans and not self.of_kind(kinds.DURATION):
                    spans = list(times.times_from_now(visible, situation.now))
                if kind == kinds.SOUND:
                    spans = [
                        replace(each, value=offsets.as_said(clause.said, text, each.start, each.end))
                        for each in spans
                    ]
                self._assign(parse, parameters, spans, pins)
        return parse

    def finish(self, parse: SlotParse) -> SlotParse:
        for parameter in self.of_kind(*READERS):
            if kinds.fits(value := self._read_whole(parse, parameter), parameter.schema):
                parse.args[parameter.name] = value
        sized = self.of_kind(kinds.STEP)
        parse.strays = tuple(
            word
            for word, following in pairwise([*parse.words(), "."])
            # Not the number in "down by two", or in "two alarms".
            if self.frame.is_stray(word)
            and not (word[0].isdigit() and (sized or following == stems.other_number(self.noun)))
        )
        return parse

    def _read_whole(self, parse: SlotParse, parameter: Parameter) -> JSON:
        text = parse.masked()
        if parameter.kind == kinds.SWITCH and not parameter.required:
            return slot_cues.flag(text, normalise(parameter.name))
        return READERS[parameter.kind](text)

    def _read_choices(self, parse: SlotParse, pins: Pins, visible: str) -> None:
        found = [
            (each, parameter)
            for parameter in self.of_kind(kinds.CHOICE)
            for each in self.choices[parameter.name].find(visible, self.frame.words)
            # A template's "garage door" may be another tool's choice, which this one's "door" is not.
            if (pin := pins.get(parameter.name)) is None
            or each.span.start <= pin[0] <= pin[1] <= each.span.end
        ]
        found.sort(key=lambda pair: (-pair[0].weight, -self._fit(parse, pair[1], pair[0].span, pins)))
        for each, parameter in found:
            if not parse.is_free(each.span.start, each.span.end):
                continue
            if (
                not parameter.required
                and (start := slot_cues.declined(parse.text, each.span.start)) is not None
            ):
                parse.claims[start, each.span.end] = parameter.kind  # "No sugar" leaves the sugar out.
            elif parameter.name not in parse.args:
                parse.claim(parameter, each.span)
                parse.exact &= each.exact

    def _fit(self, parse: SlotParse, parameter: Parameter, span: Span, pins: Pins) -> float:
        if parameter.name == parse.prefer:
            return 100
        if parameter.name in pins:
            return 100 if pins[parameter.name][0] == span.start else 0
        before = self.frame.before(parameter.name, parse.words(end=span.start))
        return before + self.frame.after(parameter.name, parse.words(span.end)) + parameter.required / 2

    def _assign(self, parse: SlotParse, parameters: list[Parameter], spans: list[Span], pins: Pins) -> None:
        """Gives each parameter the value that stands where the examples have it."""
        fits = [
            (self._fit(parse, each, span, pins), each, span) for each in parameters for span in spans[:10]
        ]
        for fit, parameter, span in sorted(fits, key=lambda each: -each[0]):
            if parameter.kind == kinds.DURATION and not fit and parse.prefer is None and self.of_kind(*FREE):
                continue  # "Pause the timer for a second" is not about a one-second timer.
            if (
                parameter.kind == kinds.DURATION
                and parse.holds(kinds.CLOCK_TIME)
                and slot_cues.is_a_period(parse.text[: span.start])
            ):
                continue
            if parameter.name not in parse.args and parse.is_free(span.start, span.end):
                parse.claim(parameter, span)

    def could_be(self, kind: Kind, words: Sequence[str], known: Container[str] = ()) -> bool:
        """Whether these words could be a free argument: "pasta" can name a timer, and "my new" cannot."""
        words = [word for word in words if not word.startswith("{")]
        vague = cues.FUNCTION_WORDS | cues.VAGUE_WORDS
        if kind in (kinds.TEXT, kinds.ITEMS):
            return not (vague.issuperset(words) or slot_cues.names_the_speaker(words))
        if kind == kinds.NAME and " ".join(words) in known:
            return True
        if not words or len(words) > LONGEST[kind] or not words[0][0].isalpha():
            return False
        if kind == kinds.PLACE:
            return bool(slot_cues.UTC_OFFSET.fullmatch(" ".join(words))) or (
                words[0] not in slot_cues.NOT_OPENING_PLACES
                and words[-1] not in vague
                and not words[-1][0].isdigit()
            )
        if cues.NOT_IN_NAMES.intersection(words) or cues.THINGS.intersection(map(stems.stem, words)):
            return False
        return not (vague.issuperset(words) or self._skill_words.issuperset(words))

    def _locate(
        self, parse: SlotParse, parameter: Parameter, situation: Situation, is_last: bool
    ) -> tuple[int, int] | None:
        words, places, kind = parse.words(), parse.places(), parameter.kind
        known = cues.USUAL_NAMES | {normalise(name) for name in situation.names.get(self.spec.skill, ())}

        def could_be_long(start: int, end: int, before: int, after: int) -> bool:
            run = words[start:end]
            if run[0].startswith("{") or run[-1].startswith("{") or not self.could_be(kind, run):
                return False
            if kind == kinds.ITEMS and cues.ENDS_ITEMS.intersection(run):
                return False
            if self.has_noun(run) and start == 0:
                return False
            is_hemmed_in = before > 1 and after > 0 and not self.has_noun(run)
            return is_hemmed_in or (before + after > 0 and any(map(self.frame.is_stray, run)))

        def could_be_short(start: int, end: int, before: int, after: int) -> bool:
            run = words[start:end]
            if not after or any(word.startswith("{") for word in run) or not self.could_be(kind, run, known):
                return False
            if kind == kinds.NAME and " ".join(run) in known:
                return True
            if end == len(words) and not self.frame.ends_with(words[start - 1], parameter.name):
                return False
            # The edge of the sentence is no evidence, and one word is too little for a name.
            evidence = before + after - (start == 0) - (end == len(words))
            is_new = self.frame.is_stray(run[0]) or (len(run) > 1 and run[0] not in self.frame.openers)
            if kind == kinds.PLACE and before == 1 and f"{words[start - 1]} " in cues.DEFINITE:
                return False  # "The" alone does not make a place of "the car".
            return before > 0 and is_new and evidence > (kind != kinds.PLACE)

        is_long = kind in (kinds.TEXT, kinds.ITEMS)
        allowed = could_be_long if is_long else could_be_short
        found = self.frame.locate(parameter.name, words, allowed, LONGEST[kind], is_last or is_long)
        if found and is_long and (found[0] == 0 or not self.frame.before(parameter.name, words[: found[0]])):
            parse.guessed += found[1] - found[0]
        return found and (places[found[0]][0], places[found[1] - 1][1])

    def claim_free(self, parse: SlotParse, parameter: Parameter, start: int, end: int) -> None:
        """Takes the words between two offsets, less any other argument among them."""
        if parameter.name == self.entry.title:
            start, end = play_requests.widened(parse.text, start, end)
        elif parameter.kind == kinds.TEXT:
            start, end = slot_cues.widened(parse.text, start, end)
        inner = sorted(place for place in parse.claims if start <= place[0] < end)
        edges = [start, *(edge for place in inner for edge in place), end]
        pieces = []
        for low, high in zip(edges[::2], edges[1::2], strict=True):
            piece = parse.text[low:high]
            if any(0 <= other - high <= 1 for other, _ in parse.claims):
                piece = slot_cues.without_preposition(piece.rstrip(), parse.text[high:].lstrip())
            keeps_spelling = parameter.kind in (kinds.TEXT, kinds.ITEMS)
            pieces.append(
                offsets.as_said(parse.clause.said, parse.text, low, low + len(piece))
                if keeps_spelling
                else piece
            )
        for place in inner:
            del parse.claims[place]
        said = " ".join(map(slot_cues.as_written, " ".join(pieces).split()))
        value: JSON = [*things.items(said)] if parameter.kind == kinds.ITEMS else said
        if value:
            parse.claim(parameter, Span(start, end, value))
