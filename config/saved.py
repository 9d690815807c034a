"""Reads TOML as the editors of Windows and macOS save it."""

import codecs
import tomllib
from pathlib import Path
from typing import Any

from harken.config.errors import HarkenError

# TextEdit curls quotes as they are typed, and an option-space looks like any other space.
PLAIN = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u00a0", '"""\'\' ')


def parse(content: bytes, file: Path) -> dict[str, Any]:
    if content.startswith(b"{\\rtf"):
        raise HarkenError(f"{file} is rich text. In TextEdit, choose Format, Make Plain Text, and save it.")
    text = _decode(content).replace("\r\n", "\n").replace("\r", "\n")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        # Only as a second try, since curled quotes inside a proper string are the writer's own.
        return tomllib.loads(text.translate(PLAIN))


def _decode(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252")  # Notepad's "ANSI".
