import re
from dataclasses import FrozenInstanceError, dataclass

import pytest

from harken.daemon.runtime import precompiled

PATTERN = r"(?P<verb>feed|walk) the (cat|dog)s?"


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("CACHE_DIRECTORY", str(tmp_path))
    monkeypatch.setattr(precompiled, "NEW_BYTES", 0)
    return tmp_path / "precompiled" / "toy"


def start():
    re.purge()
    with precompiled.precompiled("toy"):

        @dataclass(frozen=True)
        class Pet:
            name: str = "Tom"

        return re.compile(PATTERN, re.IGNORECASE), Pet


def test_a_second_start_compiles_nothing_writes_nothing_and_behaves_alike(file, monkeypatch):
    start()
    written = file.stat().st_mtime_ns

    with monkeypatch.context() as patch:
        patch.setattr("re._parser.parse", None)
        patch.setattr(precompiled, "compile", None, raising=False)
        pattern, kind = start()

    re.purge()
    assert pattern == re.compile(PATTERN, re.IGNORECASE)
    assert pattern.fullmatch("Feed the cats").group("verb", 2) == ("Feed", "cat")
    assert kind() == kind("Tom") != kind("Rex")
    with pytest.raises(FrozenInstanceError):
        kind().name = "Rex"
    assert file.stat().st_mtime_ns == written


def test_a_damaged_file_is_made_again(file):
    start()
    sound = file.read_bytes()
    file.write_bytes(sound[:-9] + bytes(9))

    assert start()[0].fullmatch("walk the dog")
    assert file.read_bytes()[-9:] == sound[-9:]


def test_a_bad_pattern_fails_as_usual_and_nothing_is_noted_after_loading(file):
    with pytest.raises(re.error), precompiled.precompiled("toy"):
        re.compile("(")
    re.compile("the safe's code is 1234")
    start()

    assert b"1234" not in file.read_bytes()
