"""The /proc and /sys of a board, in a folder."""

from gpiozero.pins.mock import MockPin

from harken.config import profiles

PI4 = "raspberrypi,4-model-b\0brcm,bcm2711\0"
PI5 = "raspberrypi,5-model-b\0brcm,bcm2712\0"
HDMI = ("vc4-hdmi-0", "MAI PCM i2s-hifi-0")


class Grounded(MockPin):
    """The pin of a button that is stuck."""

    def _get_state(self):
        return False


class Machine:
    def __init__(self, folder, monkeypatch):
        self._folder = folder
        monkeypatch.setattr(profiles, "ROOT", folder)
        monkeypatch.setenv("PATH", str(folder / "bin"), prepend=":")
        for variable in ("CONFIGURATION_DIRECTORY", "STATE_DIRECTORY", "RUNTIME_DIRECTORY"):
            monkeypatch.setenv(variable, str(folder))

    def write(self, path, text):
        (self._folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self._folder / path).write_text(text)

    def become(self, compatible):
        self.write("sys/firmware/devicetree/base/compatible", compatible)

    def plug(self, *cards):
        """Each is a card's name and its stream's, as the kernel prints them."""
        numbered = list(enumerate([HDMI, *cards]))
        listed = [f"{n:2} [{name[:15]:15}]: driver - {name}\n{'':22}{name}\n" for n, (name, _) in numbered]
        streams = [
            f"{n:02}-00: {pcm} : {pcm} : playback 1{' : capture 1' * bool(n)}\n" for n, (_, pcm) in numbered
        ]
        self.write("proc/asound/cards", "".join(listed))
        self.write("proc/asound/pcm", "".join(streams))

    def install(self, program, script=""):
        """A stand-in for one of the Pi's own programs, which notes how it is called."""
        self.write(f"bin/{program}", f'#!/bin/sh\necho {program} "$@" >>{self._folder}/calls\n{script}\n')
        (self._folder / "bin" / program).chmod(0o755)

    @property
    def calls(self):
        return (self._folder / "calls").read_text().splitlines()
