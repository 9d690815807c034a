"""The process that understands requests: templates and meaning."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from harken.daemon.agent.tool import ToolSpec
from harken.daemon.models.store import Model
from harken.daemon.runtime.port import Port
from harken.daemon.runtime.worker import Recipe
from harken.daemon.understanding.decision import Situation
from harken.daemon.workers.loading import loading


@dataclass(frozen=True)
class Understand:
    """Gives a `Decision`."""

    text: str
    situation: Situation


def recipe(model: Model, specs: Sequence[ToolSpec]) -> Recipe:
    return Recipe("meaning", partial(Mind, model, specs), patience=5, niceness=1)


class Mind:
    def __init__(self, model: Model, specs: Sequence[ToolSpec], port: Port) -> None:
        from harken.daemon.understanding.interpreter import Interpreter

        with loading(model):
            self._interpreter = Interpreter(specs, model.path)
        self._port = port

    def work(self, job: Understand) -> None:
        self._port.send(self._interpreter.interpret(job.text, job.situation))
