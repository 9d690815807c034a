import pytest

from harken.config.errors import HarkenError
from harken.config.loader import load


@pytest.fixture
def file(tmp_path):
    return tmp_path / "harken.toml"


def test_an_override_goes_on_top_of_the_file(file):
    file.write_text('[listen]\nmode = "button"\npatience = 2\n')

    listen = load(file, ["listen.mode=open"]).listen

    assert (listen.mode, listen.patience) == ("open", 2)


def test_a_file_saved_on_windows_reads_the_same(file):
    file.write_bytes(b'\xef\xbb\xbf[listen]\r\nmode = "open"\r\n')

    assert load(file).listen.mode == "open"


def test_a_number_is_text_where_the_setting_is_text(file):
    file.touch()

    assert load(file, ["audio.input=8960"]).audio.input == "8960"


def test_a_models_path_is_relative_to_the_file(file):
    file.write_text('[models]\nllm = "./mine.gguf"\n')

    assert load(file).models.llm == str(file.parent / "mine.gguf")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            b'[listen]\nmoed = "open"',
            r"harken.toml: unknown key listen.moed. The nearest valid key is listen.mode",
        ),
        (b'mode = "open"', r"nearest valid key is listen.mode"),
        (b'[listen]\nmode = "loud"', r"harken.toml: listen.mode: .*'open'"),
        (b"[gpio]\nbutton = 99", r"gpio.button: .*53"),
        (b'timezone = "Oslo"', r"timezone: not a time zone"),
        (b"[listen]\nmode = open", r"not valid TOML.*line 2"),
        (b"\x81\x00", r"Save it again as UTF-8"),
        (b"a = " + b"[" * 5000, r"nested too deeply"),
        (b"#" * (2 << 20), r"over 1 MiB"),
    ],
    ids=range(9),
)
def test_a_mistake_is_named(file, content, message):
    file.write_bytes(content)

    with pytest.raises(HarkenError, match=message):
        load(file)


@pytest.mark.parametrize(
    "override", ["listen.mode", "=open", "listen=open", "listen.mode.x=1", "a" * 9000 + "=1"]
)
def test_a_bad_override_is_blamed_on_the_option(file, override):
    file.touch()

    with pytest.raises(HarkenError, match="--set"):
        load(file, [override])
