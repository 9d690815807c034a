"""Hardware that this computer lacks, behind the libraries that would reach it."""

from contextlib import nullcontext
from types import SimpleNamespace

import pyaudio
import pytest

from harken.config.schema import Audio
from harken.hardware import gpiochip, portaudio
from harken.hardware.buffers import Intake
from harken.hardware.card import Format


class FussyCard:
    """PyAudio with one card, which takes one format."""

    def __init__(self, format):
        self._takes = format.rate, format.channels, portaudio.SAMPLES[format.sample]
        channels = dict.fromkeys(["maxInputChannels", "maxOutputChannels"], format.channels)
        self._device = {"index": 0, "name": "USB Fussy", "defaultSampleRate": float(format.rate), **channels}

    def get_device_count(self):
        return 1

    def get_device_info_by_index(self, _):
        return self._device

    def is_format_supported(self, rate, **options):
        for side in {name.partition("_")[0] for name in options}:
            if (rate, options[f"{side}_channels"], options[f"{side}_format"]) != self._takes:
                raise ValueError("Invalid sample rate")

    def open(self, rate, channels, format, stream_callback, **_):
        if (rate, channels, format) != self._takes:
            raise OSError("Invalid sample rate")
        self.callback = stream_callback
        return SimpleNamespace(get_output_latency=float)

    def terminate(self):
        pass


@pytest.mark.parametrize("only", [Format(16_000, 6, "int32"), Format(44_100, 2), Format(96_000, 1)], ids=str)
def test_a_card_is_opened_at_the_only_format_that_it_takes(monkeypatch, only):
    monkeypatch.setattr(pyaudio, "PyAudio", lambda: FussyCard(only))

    connection = portaudio.PortAudioCard(Audio()).open(print, bytes)

    assert connection.capture == connection.playback == only


def test_an_overflow_is_counted_and_the_stream_goes_on(monkeypatch):
    card, intake = FussyCard(Format(48_000, 1)), Intake(buffers=10)
    monkeypatch.setattr(pyaudio, "PyAudio", lambda: card)
    portaudio.PortAudioCard(Audio()).open(intake.put, bytes)

    _, verdict = card.callback(b"ab", 1, None, pyaudio.paInputOverflow)
    card.callback(b"cd", 1, None, 0)

    assert verdict == pyaudio.paContinue
    assert (intake.take(wanted=4, timeout=0).pcm, intake.lost) == (b"abcd", 1)


@pytest.mark.parametrize("number", [0, 4])
def test_the_headers_chip_is_found_by_its_label_whatever_its_number(tmp_path, monkeypatch, number):
    for each in range(5):
        (tmp_path / f"gpiochip{each}").write_text("pinctrl-rp1" if each == number else "gpio-brcmstb")

    def chip(path):
        label = (tmp_path / path).read_text()
        return nullcontext(SimpleNamespace(get_info=lambda: SimpleNamespace(label=label)))

    monkeypatch.setattr(gpiochip, "DEV", tmp_path)
    monkeypatch.setattr(gpiochip.gpiod, "Chip", chip)

    assert gpiochip.find_chip("pinctrl-rp1") == str(tmp_path / f"gpiochip{number}")
