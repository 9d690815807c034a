"""Finds the built-in skills: the modules of `harken.daemon.skills`, which explains their convention."""

import math
import pkgutil
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

from harken.daemon import skills
from harken.daemon.skills.helpers.setup import Setup
from harken.daemon.tools.tool import Tool


def skill_modules() -> list[ModuleType]:
    """Imports them all. They are always in the same order."""
    names = (found.name for found in pkgutil.iter_modules(skills.__path__) if not found.ispkg)
    modules = (import_module(f"{skills.__name__}.{name}") for name in sorted(names))
    return sorted(modules, key=lambda module: getattr(module, "RANK", math.inf))


def built_in_tools(setup: Setup) -> Iterator[Tool]:
    """The tools that the skills offer on this device, always in the same order."""
    for module in skill_modules():
        if hasattr(module, "tools_for"):
            yield from module.tools_for(setup)
        else:
            yield from (member for member in vars(module).values() if isinstance(member, Tool))
