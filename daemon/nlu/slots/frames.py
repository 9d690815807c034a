"""The words that a tool's examples put round each argument, which show where it stands in a new sentence."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from sys import intern

from harken.daemon.language import cues, negation, slot_cues
from harken.daemon.tools import kinds
from harken.daemon.tools.tool import SLOT, ToolSpec

CONTEXT = 3
EDGE = "$"
# Costs, in words of matching context.
STRAY_COST = 1.5
NO_CONTEXT_COST = 2
FAMILIAR_COST = 0.6


def placeholder(kind_name: str) -> str:
    return f"{{{kind_name}}}"


class Frame:
    """The contexts that one tool's arguments have in its examples."""

    def __init__(self, spec: ToolSpec, outlines: Iterable[str]) -> None:
        kind_of = {placeholder(each.name): placeholder(each.kind.name) for each in spec.parameters}
        self._before: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        self._after: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        self._numbers = [*spec.arguments(kinds.NUMBER), *spec.arguments(kinds.INTEGER)]
        self._last: set[tuple[str, str]] = set()
        lines: dict[str, None] = {}
        self.openers: set[str] = set()
        vocabulary = set(cues.FUNCTION_WORDS)
        self.negated: set[str] = set()
        """The verbs that the examples themselves negate: "forget", in "don't let me forget"."""
        self.takes_unwanted = False
        for outline in outlines:
            raw = [EDGE, *SLOT.sub(r" \g<0> ", outline).split(), EDGE]
            words = [intern(kind_of.get(word, slot_cues.alike(word))) for word in raw]
            vocabulary.update(words)
            lines[f" {' '.join(words)} "] = None
            self.openers.add(words[1])
            if raw[-2].startswith("{"):
                self._last.add((words[-3], raw[-2][1:-1]))
            if negation.may_negate(outline):
                self.negated |= negation.negated_words(outline)
                self.takes_unwanted |= negation.asks_to_be_rid(outline)
            for index, word in enumerate(raw):
                if word.startswith("{"):
                    for reach in range(1, CONTEXT + 1):
                        self._before[word[1:-1]].add(tuple(words[max(0, index - reach) : index]))
                        self._after[word[1:-1]].add(tuple(words[index + 1 : index + 1 + reach]))
        self._text = "\n".join(lines)  # A set of its phrases would take ten times the memory.
        self.words = frozenset(word for word in vocabulary if not word[0].isdigit())

    def before(self, argument: str, words: Sequence[str]) -> int:
        """How many of the last of `words` an example also has just before the argument."""
        context = (EDGE, *map(slot_cues.alike, words[-CONTEXT:]))
        reaches = range(1, min(CONTEXT, len(context)) + 1)
        return sum(context[-reach:] in self._before.get(argument, ()) for reach in reaches)

    def after(self, argument: str, words: Sequence[str]) -> int:
        context = (*map(slot_cues.alike, words[:CONTEXT]), EDGE)
        reaches = range(1, min(CONTEXT, len(context)) + 1)
        return sum(context[:reach] in self._after.get(argument, ()) for reach in reaches)

    @property
    def after_numbers(self) -> set[str]:
        """What follows each argument that is a plain number, which is where its unit would be."""
        return {" ".join(words) for name in self._numbers for words in self._after.get(name, ())}

    def knows(self, argument: str) -> bool:
        return argument in self._before

    def has_phrase(self, words: Sequence[str]) -> bool:
        """Whether an example has these words in a row. Only the first few are compared."""
        return f" {' '.join(map(slot_cues.alike, words[:CONTEXT]))} " in self._text

    def ends_with(self, word: str, argument: str) -> bool:
        """Whether an example ends with this word and then the argument."""
        return (word, argument) in self._last

    def is_stray(self, word: str) -> bool:
        return word not in self.words and not word.startswith("{")

    def locate(
        self,
        argument: str,
        words: Sequence[str],
        allowed: Callable[[int, int, int, int], bool],
        longest: int,
        takes_the_rest: bool,
    ) -> tuple[int, int] | None:
        """The run of words with the most familiar context, among those that are `allowed`.

        `allowed` is given a run's start and end, and how much context matched before and after it.
        """
        before = [self.before(argument, words[:start]) for start in range(len(words))]
        after = [self.after(argument, words[end:]) for end in range(len(words) + 1)]
        strays = [0, *accumulate(map(self.is_stray, words))]
        gain = STRAY_COST if takes_the_rest else 0
        # A run that opens or closes with the examples' own words has probably taken too much.
        familiar = [word in self.words for word in words]
        opening = [sum(accumulate(familiar[start : start + CONTEXT], min)) for start in range(len(words))]
        closing = [sum(accumulate(familiar[:end][::-1][:CONTEXT], min)) for end in range(len(words) + 1)]
        as_start = [
            (before[at] or -NO_CONTEXT_COST) - gain * strays[at] - FAMILIAR_COST * opening[at]
            for at in range(len(words))
        ]
        as_end = [
            (after[at] or -NO_CONTEXT_COST / 2) + gain * strays[at] - FAMILIAR_COST * closing[at]
            for at in range(len(words) + 1)
        ]
        runs = sorted(
            (-(as_start[start] + as_end[end]), end - start, start, end)
            for start in range(len(words))
            if before[start] or not familiar[start]
            for end in range(start + 1, min(start + longest, len(words)) + 1)
            if after[end] or not familiar[end - 1]
        )
        return next(((s, e) for _, _, s, e in runs if allowed(s, e, before[s], after[e])), None)
