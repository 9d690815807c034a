"""The `harken` command. Each subcommand is imported only when called, which keeps the clients quick."""

from importlib import import_module
from typing import TYPE_CHECKING

import click

from harken.config.errors import HarkenError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

COMMANDS = ["run", "demo", "ask", "press", "notify", "tell", "status", "watch", "explain", "models"]
COMMANDS += ["mute", "unmute", "reload", "doctor", "selftest", "serve"]
HIDDEN = ["hat"]
DAEMONS = ["run", "serve"]


class Commands(click.Group):
    """The group of subcommands, which imports each only when it is wanted."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS + HIDDEN:
            return None
        command: click.Command = getattr(import_module(f"harken.daemon.cli.commands.{cmd_name}"), cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in DAEMONS or ctx.resilient_parsing:
            return super().resolve_command(ctx, args)
        from harken.daemon.runtime.collector import seldom_collecting

        with seldom_collecting():
            return super().resolve_command(ctx, args)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        """By name alone. click would import every command for its help, while someone waits at a Tab."""
        from click.shell_completion import CompletionItem

        names = [CompletionItem(name) for name in COMMANDS if name.startswith(incomplete)]
        return names + click.Command.shell_complete(self, ctx, incomplete)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except HarkenError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="harken")
def main() -> None:
    """A voice agent that runs wholly on this computer."""
