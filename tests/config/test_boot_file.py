"""harken.toml on the boot partition."""

import pytest

from harken.config import lastgood
from harken.config.errors import HarkenError
from harken.config.loader import gather, load
from tests.rig.machine import Machine

TEXT = '# Küche\ntimezone = "Europe/Oslo"\n[listen]\nmode = "open"\n'


@pytest.fixture
def boot(tmp_path, monkeypatch):
    Machine(tmp_path, monkeypatch).write("harken.toml", 'timezone = "Asia/Tokyo"\nlog.level = "debug"')
    monkeypatch.setenv("HARKEN_BOOT_DIRECTORY", str(tmp_path / "boot"))
    (tmp_path / "boot").mkdir()
    return tmp_path / "boot"


@pytest.mark.parametrize("name", ["harken.toml", "harken.toml.txt"])
@pytest.mark.parametrize(
    "content",
    [
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff" + TEXT).encode("utf-16-be"),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("cp1252"),
        TEXT.replace(' "', "\u00a0\u201c").replace('"', "\u201d").encode(),
    ],
)
def test_it_is_read_however_it_was_saved_and_overrides_the_other_file(boot, name, content):
    (boot / name).write_bytes(content)

    settings = load()

    assert (settings.timezone, settings.listen.mode, settings.log.level) == ("Europe/Oslo", "open", "debug")


def test_curled_quotes_inside_a_string_stay(boot):
    (boot / "harken.toml").write_text('conversation.instructions = "Say \u201cyes\u201d."')

    assert load().conversation.instructions == "Say \u201cyes\u201d."


def test_rich_text_is_named_as_such(boot):
    (boot / "harken.toml.rtf").write_bytes(rb"{\rtf1\ansi board = auto}")

    with pytest.raises(HarkenError, match="Make Plain Text"):
        load()


def test_a_mistake_is_blamed_on_the_file_that_has_it(boot):
    (boot / "harken.toml").write_text("log.levl = 'info'")

    with pytest.raises(HarkenError, match=r"boot/harken\.toml: unknown key log\.levl"):
        load(None, ["log.transcripts=true"])


def test_the_last_good_settings_come_back_and_are_written_only_once(boot):
    (boot / "harken.toml").write_text(TEXT + "[notify]\nquiet_hours = [22:00:00, 07:00:00]")
    good, copy = load(), boot.parent / "last-good-settings.json"
    lastgood.remember(gather())
    written = copy.stat().st_ino

    lastgood.remember(gather())

    assert lastgood.recall() == good
    assert copy.stat().st_ino == written


@pytest.mark.parametrize("damage", [b"", b"\xff", b"[[1, 2]]", b'[["", {"gone": 1}]]', b"7"])
def test_a_damaged_copy_gives_the_defaults(boot, damage):
    (boot.parent / "last-good-settings.json").write_bytes(damage)

    assert lastgood.recall().timezone == ""
