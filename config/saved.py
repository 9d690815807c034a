"""Reads TOML as the editors of Windows and macOS save it."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any

from harken.config.errors import HarkenError

# TextEdit curls quotes as they are typed, and an option-space looks like any other space.
PLAIN = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u00a0", '"""\'\' ')
DEEPEST = 16
LONGEST_SHOWN = 100
_KEY = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*{_KEY}[ \t]*){{100}}")


def parse(content: bytes, file: Path) -> dict[str, Any]:
    if content.startswith(b"{\\rtf"):
        raise HarkenError(f"{file} is rich text. In TextEdit, choose Format, Make Plain Text, and save it.")
    text = _decode(content).replace("\r\n", "\n").replace("\r", "\n")
    try:
        return loads(text)
    except tomllib.TOMLDecodeError:
        # Only as a second try, since curled quotes inside a proper string are the writer's own.
        return loads(text.translate(PLAIN))


def loads(text: str) -> dict[str, Any]:
    """Raises `ValueError` too for what is valid TOML, but could be no setting and would fail later."""
    try:
        if _DEEP_KEY.search(text):  # tomllib would take time and memory by the square of its length.
            raise RecursionError
        table = tomllib.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    vet(table)
    return table


def vet(value: object, *keys: str) -> None:
    if len(keys) > DEEPEST:
        raise ValueError("it is nested too deeply")
    match value:
        case dict() | list():
            for key, member in value.items() if isinstance(value, dict) else enumerate(value, 1):
                vet(member, *keys, str(key))
        case int() if value.bit_length() > 64:
            raise ValueError(f"{'.'.join(keys):.{LONGEST_SHOWN}} is too large a number")
        case str() if "\0" in value:
            raise ValueError(f"{'.'.join(keys):.{LONGEST_SHOWN}} cannot hold a NUL character")


def _decode(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252")  # Notepad's "ANSI".
