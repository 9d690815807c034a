"""An image in QEMU as a Cortex-A72 with no network, reached by a root shell on its serial port."""

import json
import re
import socket
import subprocess
import time

# The guest's clock counts instructions, one a nanosecond. However slow the emulation, Harken's timeouts
# then see a steady computer, about as fast as one core of a Pi 4.
MACHINE = "-M virt -cpu cortex-a72 -m 2G -icount shift=0,sleep=off -nic none -display none"
KERNEL_OPTIONS = (
    "root=PARTUUID=4841524b-02 rw quiet loglevel=1 console=ttyAMA0 systemd.show_status=0 "
    "systemd.debug_shell=ttyAMA0 systemd.mask=serial-getty@ttyAMA0.service "
    # Its clock races while it waits for the disk.
    "systemd.default_device_timeout_sec=0 systemd.default_timeout_start_sec=0 "
    # A real ALSA card, and the power key's line left free to be the button.
    "modules_load=snd-aloop module_blacklist=gpio_keys"
)
PATIENCE_S = 3600


class Guest:
    def __init__(self, image, kernel_folder):
        self._serial, serial = socket.socketpair()
        self._monitor, monitor = socket.socketpair()
        command = ["qemu-system-aarch64", *MACHINE.split(), "-append", KERNEL_OPTIONS]
        command += ["-kernel", kernel_folder / "vmlinuz", "-initrd", kernel_folder / "initrd.img"]
        command += ["-drive", f"file={image},format=raw,if=virtio"]
        for name, end in (("serial", serial), ("monitor", monitor)):
            command += [
                "-chardev",
                f"socket,id={name},fd={end.fileno()},logfile={image}.{name}",
                f"-{name}",
                f"chardev:{name}",
            ]
        with serial, monitor:
            self._qemu = subprocess.Popen(command, pass_fds=[serial.fileno(), monitor.fileno()])
        self._serial.settimeout(PATIENCE_S)
        self._began = time.monotonic()

    def __enter__(self):
        try:
            self._read_until(r"# ")
            self.run(
                "stty -echo; bind 'set enable-bracketed-paste off'; PS1=; export TERM=dumb SYSTEMD_PAGER="
            )
        except BaseException:
            self.cut_power()
            raise
        return self

    def __exit__(self, *_):
        self.cut_power()

    def cut_power(self):
        self._qemu.kill()
        self._qemu.wait()

    def press(self):
        """Raises line 3 of the GPIO chip for 100 ms."""
        self._monitor.sendall(b"system_powerdown\n")

    def run(self, command):
        self._serial.sendall(f"{command}; echo END-OF-$((1+1))\n".encode())
        output = self._read_until(r"END-OF-2\n").strip()
        print(f"[{time.monotonic() - self._began:.0f} s] # {command}\n{output[:3000]}", flush=True)
        return output

    def journal(self, match):
        return [
            json.loads(line) for line in self.run(f"journalctl -q --all -o json {match} | cat").splitlines()
        ]

    def wait_for_entry(self, match):
        """In this boot. It gives up after half an hour of the guest's time."""
        self.run(f"for _ in {{1..360}}; do journalctl -q -b {match} | grep -q . && break; sleep 5; done")
        entries = self.journal(f"-b {match}")
        assert entries, self.run("journalctl -b -u harken -o cat | tail -30")
        return entries

    def _read_until(self, pattern):
        text = ""
        while not (end := re.search(pattern, text)):
            data = self._serial.recv(65_536)
            assert data, f"QEMU has ended after: {text}"
            text += data.decode(errors="replace").replace("\r", "")
        return text[: end.start()]
