"""Asks every link once, side by side, for the commands that have no daemon."""

import asyncio
from collections.abc import Awaitable, Iterable
from typing import TypeVar

from harken.config.links import Links
from harken.daemon.links import configured
from harken.daemon.links.link import Link
from harken.daemon.runtime.messages import Health
from harken.daemon.skills.toolbox import Toolbox

T = TypeVar("T")

PATIENCE_S = 20


def health(settings: Links) -> list[Health]:
    offering = configured.ToolLinks(settings)
    unmade = offering.unmade
    engines = [configured.engine(settings, role, unmade.append) for role in configured.ENGINES]
    links: list[Link] = [*offering.all, *filter(None, engines)]
    problems = _together(link.check(PATIENCE_S) for link in links)
    return [
        *(Health(link.server.part, problem) for link, problem in zip(links, problems, strict=True)),
        *unmade,
    ]


def add_tools(settings: Links, toolbox: Toolbox) -> None:
    links = configured.ToolLinks(settings).all
    for link, tools in zip(links, _together(link.current_tools(PATIENCE_S) for link in links), strict=True):
        toolbox.offer(link.server.part, tools)


def _together(requests: Iterable[Awaitable[T]]) -> list[T]:
    async def gather() -> list[T]:
        return await asyncio.gather(*requests)

    return asyncio.run(gather())
