import click

from harken.daemon.cli.options import client_options
from harken.daemon.control import client


@click.command()
@click.option("--hold", type=click.FloatRange(0, 60), default=0, metavar="SECONDS", help="Keep it down.")
@client_options
def press(hold: float) -> None:
    """Press the button."""
    client.call("press", patience=hold + 10, hold=hold)
