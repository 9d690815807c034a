"""A cache on disk for what Python compiles at every start: regular expressions and dataclasses' methods.

Bytecode files hold neither, and together they are a quarter of the work of starting. Python has no public way
to keep them, so this stands in for one function of `re` and one of `dataclasses` while a process loads.
"""

import dataclasses
import gc
import marshal
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

from harken.daemon.runtime import kept

COLLECT_EVERY = 100_000
"""Objects. Nearly all that loading makes is there to stay, so looking for garbage in it is wasted."""
NEW_BYTES = 100_000
"""Less is soon compiled. A few patterns are made from sets, and so differ at every start."""

_compiler = vars(re)["_compiler"]
_compile, _engine = _compiler.compile, _compiler._sre


@contextmanager
def precompiled(name: str) -> Iterator[None]:
    """Reuses what the last block of this name compiled, and keeps what this one does.

    It is for loading alone, since a pattern that is made from a person's words must not reach the disk.
    """
    file, thresholds = f"precompiled/{name}", gc.get_threshold()
    programs = _Programs(kept.load(file, sys.version))
    gc.set_threshold(COLLECT_EVERY)
    _compiler.compile, _compiler._sre = programs.compile_pattern, programs.noting_engine
    vars(dataclasses)["exec"] = programs.execute
    try:
        yield
    finally:
        _compiler.compile, _compiler._sre = _compile, _engine
        vars(dataclasses).pop("exec", None)
        gc.set_threshold(*thresholds)
        used, is_worth_saving = programs.take()
    if is_worth_saving:
        kept.save(file, sys.version, marshal.dumps(used))


class _Programs:
    """Compiled programs by their whole source, so that none can be out of date."""

    def __init__(self, data: bytes | None) -> None:
        self._known: dict[object, bytes] = marshal.loads(data) if data else {}
        self._used: dict[object, bytes] = {}
        self._noted: dict[object, tuple[object, ...]] = {}
        self.noting_engine = SimpleNamespace(**vars(_engine) | {"compile": self._note})

    def compile_pattern(self, pattern: object, flags: int = 0) -> object:
        if not isinstance(pattern, str):
            return _compile(pattern, flags)

        def make() -> object:
            _compile(pattern, flags)
            return self._noted.pop(pattern, None)

        arguments = self._recall((pattern, int(flags)), make)
        return _engine.compile(pattern, *arguments) if arguments else _compile(pattern, flags)

    def execute(self, source: str, *scopes: dict[str, Any]) -> None:
        exec(self._recall(source, lambda: compile(source, "<string>", "exec")), *scopes)

    def take(self) -> tuple[dict[object, bytes], bool]:
        """The programs that were used, and whether much of them is new. Their memory is given up."""
        used, known, self._used, self._known = self._used, self._known, {}, {}
        new = sum(len(used[source]) for source in used.keys() - known.keys())
        return used, new > NEW_BYTES

    def _recall(self, source: object, make: Callable[[], Any]) -> Any:
        program = self._known.get(source) or self._used.get(source) or marshal.dumps(make())
        self._used[source] = program
        return marshal.loads(program)

    def _note(self, pattern: object, flags: int, code: list[int], *groups: object) -> object:
        self._noted[pattern] = (int(flags), list(map(int, code)), *groups)
        return _engine.compile(pattern, flags, code, *groups)
