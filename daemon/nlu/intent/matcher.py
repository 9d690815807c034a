"""Finds the tool for one request: by template if it can, else by meaning."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harken.daemon.language import (
    addressee,
    cues,
    inquiries,
    negation,
    play_requests,
    questions,
    slot_cues,
)
from harken.daemon.language.clause import Clause
from harken.daemon.language.phrasebook import PhrasebookEntry, phrasebook, skill_entry
from harken.daemon.language.replies import say
from harken.daemon.nlu.decision import Situation
from harken.daemon.nlu.intent.confidence import Match, fit, judge
from harken.daemon.nlu.intent.evidence import Evidence, Observer
from harken.daemon.nlu.intent.meaning import Likeness, Meaning, is_added
from harken.daemon.nlu.intent.templates import Hit, Templates
from harken.daemon.nlu.slots.choices import Choices
from harken.daemon.nlu.slots.filler import SlotFiller
from harken.daemon.nlu.slots.spotting import FREE
from harken.daemon.tools import kinds
from harken.daemon.tools.action import ACTION
from harken.daemon.tools.tool import Call, ToolSpec

LIKELY = 0.35
"""Below this confidence, no call is made."""
LIKELY_TO_CHANGE = 0.45
SOME_TOOL = 0.7
"""With this much between the likeliest tools, one of them was meant, even if none is likely enough."""
SIMILAR = 0.4
"""The least likeness to one of the tool's sentences. A classifier is confident even about nonsense."""
STANDS_IN = {False: 0.4, True: 0.7}
"""How like an added tool a request must be to overrule "I can't", by whether that tool changes anything."""
CLEAR_LEAD = 0.15
CANDIDATES = 3
TRIVIA_WORDS = 4
"""With this many words that a tool knows nothing of, a question about the world only sounds like its own."""


class Matcher:
    """The two tiers, and a slot filler for each tool."""

    def __init__(self, specs: Sequence[ToolSpec], model: Path, cache: Path) -> None:
        self.specs = {spec.name: spec for spec in specs}
        self.observer = Observer(specs)
        self._meaning = Meaning(specs, self.observer, model, cache)
        self._templates = Templates(specs)
        frames = self._meaning.frames
        skills: dict[str, frozenset[str]] = defaultdict(frozenset)
        for spec in specs:
            skills[spec.skill] |= frames[spec.name].words
        self.fillers = {
            spec.name: SlotFiller(spec, phrasebook().entry(spec), frames[spec.name], skills[spec.skill])
            for spec in specs
        }
        self._choices = Choices(
            choice for spec in specs for each in spec.parameters for choice in each.choices
        )
        self._ordinary = cues.FUNCTION_WORDS.union(*skills.values())
        # A command whose own examples are questions can be asked, though it counts as changing.
        self._unaskable = {
            spec.name
            for spec in specs
            if spec.changes and not any(Clause(example).is_question for example in spec.examples)
        }
        self.openers = frozenset(word for frame in frames.values() for word in frame.openers)

    def rank(self, text: str) -> list[Likeness]:
        """Every tool, by meaning alone."""
        ranking = self._meaning.rank(text, self.observer.observe(text).features)
        return [each for each in self._without_unnamed(ranking, text) if each.label in self.specs]

    def match(self, clause: Clause, situation: Situation) -> Match:
        evidence = self.observer.observe(clause.text)
        for hit in self._templates.match(clause.text, evidence.values):
            if found := self._by_template(hit, clause, situation):
                return found
        if (meant := slot_cues.as_meant(clause.said)) and (
            found := self.match(Clause(meant), situation)
        ).exact:
            return found
        if negation.forbids(clause.text) and not negation.calls_off(clause.text):
            return self._forbidding(clause, evidence, situation)
        return self._by_title(self._by_meaning(clause, evidence, situation), situation)

    def _by_title(self, found: Match, situation: Situation) -> Match:
        """No embedding knows that "Rumours" is music, so "put on Rumours" is like nothing that was learnt."""
        clause = found.clause
        plainer, is_surely_media = play_requests.with_play(clause.said)
        if plainer and (is_surely_media or not found.call):
            other = self.match(Clause(plainer), situation)
            return replace(other, exact=False) if other.call else found
        is_lost = not (found.call or clause.is_question) and found.say in ("", say("request.unsure"))
        if is_lost and (guess := play_requests.as_a_guess(clause.text)):
            other = self.match(Clause(guess), situation)
            return replace(other, exact=False, sure=False) if other.call else found
        return found

    def _forbidding(self, clause: Clause, evidence: Evidence, situation: Situation) -> Match:
        """ "Okay, I won't" is true only of something that Harken could have done."""
        order = Clause(negation.forbidden(clause.text))
        inner = self.match(order, situation) if order.text else None
        if negation.is_vague(order.text) or (inner and inner.call and self.specs[inner.call.tool].changes):
            return Match(clause, "template", 1, say=say("request.will_not"))
        found = self._by_meaning(clause, evidence, situation)
        if (found.say and not found.call) or not (found.call or order.text):
            return found
        # The language model would promise anything.
        return Match(clause, "meaning", 0, say=say("request.unsure"))

    def _by_template(self, hit: Hit, clause: Clause, situation: Situation) -> Match | None:
        filler = self.fillers[hit.tool]
        if filler.spec.changes and clause.is_question and not hit.is_question:
            return None
        if hit.pins and filler.entry.title and _only_sounds_like_it(filler.entry, clause):
            return None
        pinned = [each for each in filler.spec.parameters if each.name in hit.pins]
        for each in pinned:
            words = clause.text[slice(*hit.pins[each.name])].split()
            if each.kind in FREE and not (
                each.name == filler.entry.title or filler.could_be(each.kind, words)
            ):
                return None
        parse = filler.read(clause, situation, hit.pins)
        if not parse.problem and any(each.name not in parse.args for each in pinned):
            return None
        # A slot for free words takes anything, "don't" included.
        starts_free = any(hit.pins[each.name][0] == 0 for each in pinned if each.kind in FREE)
        if starts_free and negation.forbids(clause.text):
            return None
        exact = parse.exact and not clause.sounds_doubtful
        sure = not (clause.sounds_doubtful and filler.of_kind(kinds.SWITCH))
        return Match(
            clause, "template", 1, Call(hit.tool, parse.args), exact, sure, parse.problem, parse=parse
        )

    def _by_meaning(self, clause: Clause, evidence: Evidence, situation: Situation) -> Match:
        fuller = addressee.with_its_list(clause.said, clause.text)
        if fuller and (found := self.match(Clause(fuller), situation)).exact:
            return found
        text = self._choices.respell(clause.text, self._ordinary)
        evidence = evidence if text == clause.text else self.observer.observe(text)
        ranking = self._without_unnamed(self._meaning.rank(text, evidence.features), text)
        if clause.is_question:
            ranking = self._without_changes(ranking)
        topic = next((each for each in ranking if each.label not in self.fillers), Likeness("", 0, 0))
        tools = [each for each in ranking if each.label in self.fillers and _is_similar(each)]
        if questions.asks_who_or_why(clause.text):
            tools = [each for each in tools if skill_entry(self.specs[each.label].skill).answers_who_or_why]
        if text.startswith(cues.REMOVING):  # "Cancel the five and the ten" is no sum.
            tools = [each for each in tools if not self.specs[each.label].only_reads]
        candidates = [each for each in tools[:CANDIDATES] if each.probability > LIKELY / 5]
        if candidates:
            found = self._best_fit(candidates, clause, situation)
            spec = self.fillers[found.call.tool].spec if found.call else None
            least = LIKELY_TO_CHANGE if spec and spec.changes and not is_added(spec) else LIKELY
            if spec and (self.fillers[spec.name].entry.is_left_by(text) or _is_trivia(found, spec)):
                return Match(clause, "meaning", found.confidence)
            if found.confidence >= max(least, topic.probability):
                return found
        about = phrasebook().topics[topic.label.strip()] if topic.probability >= LIKELY else PhrasebookEntry()
        if tools and self.specs[tools[0].label].skill == about.yields_to:
            heir = replace(tools[0], probability=tools[0].probability + topic.probability)
            if (found := self._best_fit([heir], clause, situation)).sure and found.explained:
                return found
        reason = "" if questions.is_general_knowledge(clause.text) else about.say
        for each in sorted(tools, key=lambda each: -each.similarity):
            spec = self.fillers[each.label].spec
            # With two examples a tool is never very probable, but it can still be the nearest by far.
            is_nearest = each.similarity >= max(topic.similarity, SIMILAR) + CLEAR_LEAD
            is_nearest |= each is tools[0] and topic.probability < LIKELY / 2
            if is_added(spec) and (is_nearest or (reason and each.similarity >= STANDS_IN[spec.changes])):
                found = self._best_fit([replace(each, probability=LIKELY)], clause, situation)
                # If it cannot help either, the topic's reason is the true one.
                return (
                    Match(clause, "meaning", topic.probability, say=reason) if reason and found.say else found
                )
        if sum(each.probability for each in candidates) >= SOME_TOOL:
            # The language model would answer as if it had done it.
            return Match(clause, "meaning", 0, say=say("request.unsure"))
        return Match(clause, "meaning", topic.probability, say=reason)

    def _without_unnamed(self, ranking: list[Likeness], text: str) -> list[Likeness]:
        """A narrow tool needs one of its own words: "how far is Japan" only sounds like a time difference."""
        unnamed = {
            name
            for name, filler in self.fillers.items()
            # An action is made of other requests, so no sentence asks for its tool directly.
            if filler.spec.arguments(ACTION) or not filler.entry.is_named_in(text)
        }
        kept = [each for each in ranking if each.label not in unnamed]
        total = sum(each.probability for each in kept) or 1
        return [replace(each, probability=each.probability / total) for each in kept]

    def _without_changes(self, ranking: list[Likeness]) -> list[Likeness]:
        """A question changes nothing. What spoke for `alarm.set` speaks for `alarm.list` instead."""
        shares: dict[str, float] = defaultdict(float)
        for each in ranking:
            if each.label in self._unaskable:
                shares[self.specs[each.label].skill] += each.probability
        kept = [
            replace(each, probability=each.probability + shares.pop(each.label.partition(".")[0], 0) / 2)
            for each in ranking
            if each.label not in self._unaskable
        ]
        return sorted(kept, key=lambda each: -each.probability)

    def _best_fit(self, candidates: list[Likeness], clause: Clause, situation: Situation) -> Match:
        """Weighs the likeliest tools again by how well the sentence fills their arguments."""
        fillers = [self.fillers[each.label] for each in candidates]
        parses = [filler.read(clause, situation) for filler in fillers]
        odds = [
            # Without examples, a tool's arguments are left to the model, so their absence says nothing.
            each.probability
            * (fit(filler.spec, parse) if filler.entry.templates or not is_added(filler.spec) else 1)
            for each, filler, parse in zip(candidates, fillers, parses, strict=True)
        ]
        best = odds.index(max(odds))
        confidence = odds[best] / sum(odds) * sum(each.probability for each in candidates)
        return judge(fillers[best], parses[best], confidence)


def _is_trivia(found: Match, spec: ToolSpec) -> bool:
    """ "Who won the spelling bee?" is no request to spell. But what a skill keeps can be about anything."""
    if inquiries.asks_what_it_is(found.clause.text) and not is_added(spec):
        return True
    if not (found.call and found.parse) or is_added(spec) or skill_entry(spec.skill).answers_who_or_why:
        return False
    if (
        inquiries.asks_when(found.clause.text)
        and spec.arguments(kinds.DAY)
        and not found.parse.holds(kinds.DAY)
    ):
        return inquiries.is_about_the_world(found.clause.text)  # Today's date would be no answer.
    free = (str(found.call.args.get(name, "")) for name in spec.arguments(kinds.TEXT))
    foreign = len(found.parse.strays) + sum(len(each.split()) for each in free)
    return foreign >= TRIVIA_WORDS and inquiries.is_about_the_world(found.clause.text)


def _only_sounds_like_it(entry: PhrasebookEntry, clause: Clause) -> bool:
    """A title may be any words, so a template with one fits too much to be trusted alone."""
    return entry.is_left_by(clause.whole) or not entry.is_named_in(clause.text)


def _is_similar(likeness: Likeness) -> bool:
    """Long free words dilute a sentence's meaning, so a very probable tool needs less likeness."""
    return likeness.similarity >= SIMILAR - 0.1 * (likeness.probability > 0.9)
