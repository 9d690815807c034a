"""Writes the manual's pages that come from the code. Run it with `make docs`."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from pydantic import BaseModel

from harken.config.schema import Settings
from harken.daemon import app
from harken.daemon.actors.session.attention import Addressing
from harken.daemon.actors.session.commitment import Commitment
from harken.daemon.actors.stage import Stage
from harken.daemon.runtime.actor import Actor
from harken.daemon.runtime.machine import SubMachine
from harken.daemon.scheduler.rings import ActiveRing
from harken.daemon.tasks.task import Task
from harken.fsm.table import ANY, STAY

STATES = """# States

Generated from the tables in `fsm/` by `make docs`. An arrow shows the message, and in brackets the guard
that must agree. Messages that change no state are left out.
"""

SETTINGS = """# Settings

Generated from `config/` by `make docs`.

Harken reads `~/.config/harken/harken.toml`, or `/etc/harken/harken.toml` as a service, or the file given to
`--config`. Every key is optional. `--set listen.mode=open` overrides one for a single run. The file is UTF-8
or UTF-16, and a model's relative path starts from the file's folder.

A Pi's service also reads `harken.toml` on the [boot partition](installing.md#settings-on-the-card). A
[board's profile](installing.md#boards) changes some of the defaults below.

## Ways of writing a value

What can mean only one thing is taken. Anything else is an error that names the file, the key and the cure.
[`harken doctor`](troubleshooting.md#harken-doctor) then checks that the programs, tools and panes exist.

| Kind | Also taken | Refused |
|---|---|---|
| Keys and fixed choices | Any case, and `-` or a space for `_` | A key that is set twice |
| Numbers | `"17"`, `"GPIO17"`, `"1,5"`, `"80%"` for a volume, `"2 min"` for a duration | Any other unit |
| Quiet hours | `[22, 7]`, `[2200, 700]`, `["10pm", "7:00"]`, `"22:00-07:00"` | `22.5` |
| Time zones | Any case, and a space for `_` | `PST`, `UTC+2`, or a city alone |
| Lists | One sentence with no brackets, or names in one string with commas between | |
| Entries | `[agents]` or `[agents.Tutor]` for `[[agents]]` | |
| Programs | `"backup --to '/my disk'"`, split as a shell would split it | Unquoted pipes, `$`, `*` and `>` |
| Paths | `~` for the home folder of the user that Harken runs as | |

In a program that is written as a list, the arguments reach it unchanged. The exception is a `~` that leads to
a file on this computer. For a shell, write `["sh", "-c", "..."]`. A number such as `22.5` is refused as a
time because it may mean 22:30 or 22:50.
"""


def diagram(actor: type[Actor] | type[Task] | type[SubMachine]) -> Iterator[str]:
    table = actor.table
    purpose = sys.modules[actor.__module__].__doc__ or ""
    yield from [f"## {actor.__name__}", "", purpose.splitlines()[0], "", "```mermaid", "stateDiagram-v2"]
    yield f"    [*] --> {table.initial}"
    arrows = defaultdict(list)
    for row in table.rows:
        for source in ["any"] if row.sources == ANY else row.sources.split():
            if row.dest not in (STAY, source):
                arrows[source, row.dest].append(f"{row.event} [{row.when}]" if row.when else row.event)
    for (source, dest), labels in arrows.items():
        yield f"    {source} --> {dest}: {', '.join(labels)}"
    yield from ["```", ""]


def reference(section: type[BaseModel], name: str = "", heading: str = "Top level") -> Iterator[str]:
    yield from [f"## {heading}", "", "| Key | Default | Meaning |", "|---|---|---|"]
    inner = []
    for key, field in section.model_fields.items():
        kinds = (field.annotation, *get_args(field.annotation))
        if tables := [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, BaseModel)]:
            title = f"`[[{name}{key}]]`" if ... in kinds else f"`[{name}{key}]`"
            inner += reference(tables[0], f"{name}{key}.", title)
            continue
        default = "required" if field.is_required() else ""
        if not (field.is_required() or field.default_factory or field.default is None):
            default = f"`{json.dumps(field.default, default=str)}`"
        choices = ", ".join(f"`{kind}`" for kind in kinds if isinstance(kind, str))
        meaning = " ".join((field.description or "").split()).replace("|", "\\|")
        yield f"| `{key}` | {default} | {meaning}{f' One of {choices}.' if choices else ''} |"
    yield from ["", *inner]


def pages() -> dict[str, str]:
    diagrams = [
        line
        for actor in (Stage, *reversed(app.ACTORS), Task, Commitment, Addressing, ActiveRing)
        for line in diagram(actor)
    ]
    return {
        "states.md": "\n".join([STATES, *diagrams]),
        "settings.md": "\n".join([SETTINGS, *reference(Settings)]),
    }


if __name__ == "__main__":
    for page, text in pages().items():
        Path(__file__).with_name(page).write_text(text)
