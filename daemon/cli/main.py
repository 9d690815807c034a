"""The `harken` command. Each subcommand is imported only when called, which keeps the clients quick."""

from importlib import import_module

import click

from harken.config.errors import HarkenError

COMMANDS = ["run", "demo", "ask", "press", "notify", "tell", "status", "watch", "explain", "models"]
COMMANDS += ["mute", "unmute", "doctor", "selftest", "serve", "hat"]


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"harken.daemon.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except HarkenError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="harken")
def main() -> None:
    """A voice agent that runs wholly on this computer."""
