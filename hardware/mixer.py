"""A sound card's mixer, through amixer. A control is named as `amixer contents` lists it."""

import re
import subprocess
from collections.abc import Mapping
from contextlib import suppress

LISTED = re.compile(r"iface=MIXER,name='(.*)'(?:,index=(\d+))?\n(?:  ;.*\n)*  : values=(.*)")


def apply(card: int, controls: Mapping[str, int | str]) -> None:
    """One that the card refuses is passed over, since the rest may well do. `harken doctor` names it."""
    for control, value in controls.items():
        name, _, index = control.partition(",")
        _amixer(card, "cset", "--", f"iface=MIXER,name='{name}',index={index or 0}", str(value))


def read(card: int) -> dict[str, list[str]]:
    """Each control's value on each channel."""
    controls = LISTED.findall(_amixer(card, "contents"))
    return {name + (index and f",{index}"): values.split(",") for name, index, values in controls}


def _amixer(card: int, *arguments: str) -> str:
    with suppress(OSError, subprocess.SubprocessError):
        command = ["amixer", "--card", str(card), *arguments]
        return subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True, timeout=2)
    return ""
