"""Whether a request can be taken as over without waiting for more."""

from collections.abc import Mapping

from harken.daemon.agent import kinds
from harken.daemon.agent.tool import Call, ToolSpec
from harken.daemon.understanding.decision import Decision

OPEN_ENDED = (kinds.ITEMS, kinds.TEXT)


def is_complete(decision: Decision, specs: Mapping[str, ToolSpec]) -> bool:
    calls = decision.calls
    return bool(calls) and decision.then is None and _leaves_no_room(calls[-1], specs[calls[-1].tool])


def _leaves_no_room(call: Call, spec: ToolSpec) -> bool:
    """People pause to think of the next item, or of an option that they have not chosen yet."""
    return not any(
        parameter.kind in OPEN_ENDED or (parameter.choices and parameter.name not in call.args)
        for parameter in spec.parameters
    )
