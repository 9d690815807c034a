"""Brings up a Raspberry Pi's sound board, which shows as a card only once its overlay is loaded."""

import subprocess
from pathlib import Path

from harken.config.errors import HarkenError
from harken.config.profiles import GENERIC, Board, boards, sound_cards

OWN_OVERLAYS = Path("/usr/share/harken/overlays")
I2C_BUS = "1"


def bring_up(wanted: Board) -> Board:
    """Loads overlays until the next boot, so nothing is written. Gives the board that they were for."""
    board = _probe() if wanted.name == GENERIC else wanted
    if board.overlay and not board.is_among(sound_cards()):
        name, *parameters = board.overlay.split(",")
        folder = ["-d", str(OWN_OVERLAYS)] if (OWN_OVERLAYS / f"{name}.dtbo").exists() else []
        _run("dtoverlay", *folder, name, *parameters)
    port = board.settings.get("gpio", {}).get("apa102", {}).get("spi")
    if port and not Path(f"/dev/spidev{port}").exists():
        _run("dtparam", "spi=on")
    _run("udevadm", "settle")
    return board


def _probe() -> Board:
    if not Path(f"/dev/i2c-{I2C_BUS}").exists():
        _run("dtparam", "i2c_arm=on")
        _run("modprobe", "i2c-dev")
        _run("udevadm", "settle")
    for board in boards().values():
        address = board.i2c_address
        # It prints the address if something answers there, and "UU" if a driver has that already.
        if address and f" {address:02x} " in _run("i2cdetect", "-y", I2C_BUS, hex(address), hex(address)):
            return board
    return boards()[GENERIC]


def _run(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except FileNotFoundError:
        cause = "it is not installed"
    except subprocess.CalledProcessError as error:
        cause = error.stderr.strip() or f"status {error.returncode}"
    raise HarkenError(
        f"`{' '.join(command)}` failed: {cause}. Name the board's overlay in config.txt instead."
    )
