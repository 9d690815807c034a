"""Requests that go on from a number just worked out: "plus 8", "half of that", "and in feet"."""

from harken.daemon.language import arithmetic
from harken.daemon.language.clause import Clause
from harken.daemon.nlu.decision import LastCall
from harken.daemon.nlu.intent.confidence import Match
from harken.daemon.nlu.intent.matcher import Matcher
from harken.daemon.tools import kinds
from harken.daemon.tools.tool import Args, Call, ToolSpec


def going_on(clause: Clause, last: LastCall, matcher: Matcher) -> Match | None:
    """What the last result makes of the request, or None if the request does not lean on one."""
    spec = matcher.specs[last.call.tool]
    result, unit = last.subject.get(kinds.RESULT), str(last.subject.get("unit"))
    if isinstance(result, int | float) and (question := arithmetic.as_a_gas_mark(clause.text, result, unit)):
        return Match(Clause(question), "template", 1)
    call = _sum(clause, last, spec, matcher) or _conversion(clause, last, spec, matcher)
    return Match(clause, "template", 1, call, sure=True) if call else None


def _sum(clause: Clause, last: LastCall, spec: ToolSpec, matcher: Matcher) -> Call | None:
    # Within one sentence the earlier sum has not run yet, so it stands for its own result.
    unworked = (last.subject.get(name) for name in spec.arguments(kinds.EXPRESSION))
    result = last.subject.get(kinds.RESULT, next(unworked, None))
    calculator = _sibling(spec, matcher, kinds.EXPRESSION, 1)
    if result is None or not calculator or not (expression := arithmetic.going_on(clause.text, str(result))):
        return None
    args: Args = dict.fromkeys(calculator.arguments(kinds.EXPRESSION), expression)
    if not kinds.fits(expression, kinds.EXPRESSION.schema):
        return None
    return Call(calculator.name, args | {name: last.subject[name] for name in _unit(calculator, last)})


def _conversion(clause: Clause, last: LastCall, spec: ToolSpec, matcher: Matcher) -> Call | None:
    converter = _sibling(spec, matcher, kinds.UNIT, 2)
    if not converter or not (unit := arithmetic.unit_for_the_result(clause.text)):
        return None
    source, target = converter.arguments(kinds.UNIT)
    if spec is converter:  # From what was first given, which is how the person thinks of it.
        return Call(converter.name, last.call.args | {target: unit})
    if kinds.RESULT not in last.subject:
        return None
    args: Args = dict.fromkeys(converter.arguments(kinds.NUMBER), last.subject[kinds.RESULT])
    if had := _unit(spec, last):
        args[source] = last.subject[had[0]]
    return Call(converter.name, args | {target: unit})


def _unit(spec: ToolSpec, last: LastCall) -> list[str]:
    """The tool's arguments that the last result's unit can fill."""
    return [name for name in spec.arguments(kinds.UNIT) if name in last.subject]


def _sibling(spec: ToolSpec, matcher: Matcher, kind: kinds.Kind, count: int) -> ToolSpec | None:
    """The tool of the same skill that only reads, and takes `count` arguments of a kind."""
    siblings = (each for each in matcher.specs.values() if each.skill == spec.skill and each.only_reads)
    return next((each for each in siblings if len(each.arguments(kind)) == count), None)
