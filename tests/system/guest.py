"""An image in QEMU as a Cortex-A72 with no network, reached by a root shell on its serial port."""

import json
import re
import socket
import subprocess
import time

# The guest's clock counts instructions, and skips the time in which it idles. However slow or busy the host,
# Harken's timeouts then see one steady computer.
QEMU = "qemu-system-aarch64 -M virt -cpu cortex-a72 -m 2G -icount shift=0,sleep=off -nic none -display none"
TIMER_HZ = 62_500_000
"""QEMU's, with one instruction a nanosecond."""
CORES = 4
"""A Pi's. The guest has one, so its kernel is told of a faster timer, and fits all their work in a second."""
KERNEL_OPTIONS = (
    "root=PARTUUID=4841524b-02 rw quiet loglevel=1 console=ttyAMA0 systemd.show_status=0 "
    "systemd.debug_shell=ttyAMA0 systemd.mask=serial-getty@ttyAMA0.service "
    # While it waits for the disk, its clock skips to the next timer. Keep one near, and the boot patient.
    "nohz=off systemd.default_device_timeout_sec=0 systemd.default_timeout_start_sec=0 "
    # A real ALSA card, and the power key's line left free to be the button.
    "modules_load=snd-aloop module_blacklist=gpio_keys"
)
GUEST_PATIENCE_S, HOST_PATIENCE_S = 600, 7200


class Guest:
    def __init__(self, image, kernel_folder):
        self._serial, serial = socket.socketpair()
        self._monitor, monitor = socket.socketpair()
        command = [*QEMU.split(), "-dtb", _device_tree(image.with_suffix(".dtb")), "-append", KERNEL_OPTIONS]
        command += ["-kernel", kernel_folder / "vmlinuz", "-initrd", kernel_folder / "initrd.img"]
        # What the guest has handed to its disk outlives QEMU anyway, so it need not wait for the host's disk.
        command += ["-drive", f"file={image},format=raw,if=virtio,cache=unsafe"]
        for name, end in (("serial", serial), ("monitor", monitor)):
            command += ["-chardev", f"socket,id={name},fd={end.fileno()},logfile={image}.{name}"]
            command += [f"-{name}", f"chardev:{name}"]
        with serial, monitor:
            self._qemu = subprocess.Popen(command, pass_fds=[serial.fileno(), monitor.fileno()])
        self._serial.settimeout(HOST_PATIENCE_S)
        self._began = time.monotonic()

    def __enter__(self):
        try:
            self._read_until(r"# ")
            self.run("stty -echo; bind 'set enable-bracketed-paste off'; set +mH; PS1=")
            self.run("export TERM=dumb SYSTEMD_PAGER=")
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
        """Raises line 3 of the GPIO chip for a moment."""
        self._monitor.sendall(b"system_powerdown\n")

    def run(self, command):
        self._serial.sendall(f"{command}; echo END-OF-$((1+1))\n".encode())
        output = self._read_until(r"END-OF-2\n").strip()
        print(f"[{time.monotonic() - self._began:.0f} s] # {command}\n{output[-5000:]}", flush=True)
        return output

    def journal(self, match):
        return [
            json.loads(line) for line in self.run(f"journalctl -q --all -o json {match} | cat").splitlines()
        ]

    def wait_for_entry(self, match):
        """The first of this boot. Meanwhile it shows what Harken logs."""
        show = "journalctl -qb -u harken --cursor-file=/run/shown -o short-monotonic | cat"
        found = f"journalctl -qb {match} | grep -q ."
        self.run(f"for _ in {{1..{GUEST_PATIENCE_S}}}; do {show}; {found} && break; sleep 1; done; {show}")
        entries = self.journal(f"-b {match}")
        assert entries, f"Nothing was logged with {match}"
        return entries[0]

    def _read_until(self, pattern):
        text = ""
        while not (end := re.search(pattern, text)):
            data = self._serial.recv(65_536)
            assert data, f"QEMU has ended after: {text}"
            text += data.decode(errors="replace").replace("\r", "")
        return text[: end.start()]


def _device_tree(file):
    subprocess.run([*QEMU.split(), "-M", f"dumpdtb={file}"], check=True)
    subprocess.run(
        ["fdtput", "--type=u", file, "/timer", "clock-frequency", str(TIMER_HZ * CORES)], check=True
    )
    return file
