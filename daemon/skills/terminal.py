"""Reading and typing in tmux panes. A round trip is: send, wait, read."""

from dataclasses import replace

from harken.config.terminal import Terminal
from harken.daemon.agenda import phrases
from harken.daemon.agent.kinds import Duration, Name, Text
from harken.daemon.agent.tool import Refusal, Reply, Tool, tool
from harken.daemon.skills.context import Context
from harken.daemon.skills.keys import tmux_key
from harken.daemon.skills.quoting import last_lines
from harken.daemon.skills.tmux import Panes

LONGEST_WAIT = 30
USUAL_LINES = 3
MOST_LINES = 20


@tool("terminal.list", changes=False)
def list_panes(context: Context) -> str:
    """Say which terminal panes can be used."""
    there = Panes(context.settings.terminal).open()
    gone = [name for name in context.settings.terminal.panes if name not in there]
    sentences = (
        [f"I can reach {phrases.counted(len(there), 'pane')}: {phrases.joined(there)}."] if there else []
    )
    return " ".join(sentences + ([f"I can't find {phrases.joined(gone, 'or')}."] if gone else []))


@tool("terminal.read", changes=False)
def read(context: Context, pane: Name | None = None, lines: int = USUAL_LINES) -> Reply:
    """Read the last lines of a terminal pane."""
    if not 1 <= lines <= MOST_LINES:
        raise Refusal(f"I can read from 1 to {MOST_LINES} lines.")
    pane = _named(context, pane)
    shown = last_lines(Panes(context.settings.terminal).lines(pane), lines)
    return Reply(
        f'The {pane} pane shows: "{shown}"' if shown else f"The {pane} pane is empty.", {"pane": pane}
    )


@tool("terminal.send", confirm="always")
def send(context: Context, text: Text, pane: Name | None = None, enter: bool = True) -> Reply:
    """Type a command or other text in a terminal pane, and press Enter."""
    if enter:
        shortcuts = context.settings.terminal.shortcuts
        text = next((shortcuts[words] for words in shortcuts if words.casefold() == text.casefold()), text)
    if not text.isprintable():  # A hidden newline would run more than was confirmed.
        raise Refusal("I can only type one line of ordinary characters.")
    pane = _named(context, pane)
    Panes(context.settings.terminal).type(pane, text, enter=enter)
    return Reply(f"Sent to the {pane} pane." if enter else "Typed.", {"pane": pane})


@tool("terminal.key", confirm="always")
def press(context: Context, key: Name, pane: Name | None = None) -> Reply:
    """Press one key in a terminal pane, such as enter, up or control c."""
    if (known := tmux_key(key)) is None:
        raise Refusal("I don't know that key.")
    pane = _named(context, pane)
    Panes(context.settings.terminal).press(pane, known)
    return Reply("Pressed.", {"pane": pane})


@tool("wait", examples=["wait [for] {seconds}"], changes=False, timeout=LONGEST_WAIT + 5)
def wait(context: Context, seconds: Duration) -> str:
    """Wait from 1 to 30 seconds, for a command in a terminal to finish."""
    if not 1 <= seconds <= LONGEST_WAIT:
        raise Refusal(f"I can wait from 1 to {LONGEST_WAIT} seconds.")
    if not context.programs.sleep(seconds):
        raise Refusal("I stopped waiting.")
    return f"I waited {phrases.duration(seconds)}."


def tools_for(settings: Terminal) -> list[Tool]:
    if not settings.socket:
        return []
    return [list_panes, *(_fitted(each, settings) for each in (read, send, press)), wait]


def _fitted(general: Tool, settings: Terminal) -> Tool:
    """With several panes one must be named, so that the confirmation says where the keys will go."""
    spec = general.with_choices(pane=settings.panes).spec
    parameters = tuple(
        replace(each, required=len(settings.panes) > 1) if each.name == "pane" else each
        for each in spec.parameters
    )
    return replace(general, spec=replace(spec, parameters=parameters, confirm=settings.confirm))


def _named(context: Context, pane: str | None) -> str:
    return pane or next(iter(context.settings.terminal.panes))
