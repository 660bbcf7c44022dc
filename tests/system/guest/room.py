"""What stands around a bare Pi: a TV to look at and listen to, a gamepad and a keyboard."""

import array
import contextlib
import json
import mmap
import os
import re
import subprocess
import time
import tty

from evdev import AbsInfo, UInput, ecodes
from PIL import Image


def ask_qemu(command, **arguments):
    with open(os.open("/dev/ttyS2", os.O_RDWR | os.O_NOCTTY), "r+b", buffering=0) as port:
        tty.setraw(port)
        port.write(b'{"execute": "qmp_capabilities"}\n')  # after the first time, it is refused
        request = {"execute": command, "arguments": arguments, "id": "ours"}
        port.write(json.dumps(request).encode() + b"\n")
        reply = next(json.loads(line) for line in port if b'"ours"' in line)
    assert "return" in reply, reply


def look(name=None):
    """QEMU's dump of its screen. One with a name is also kept as a PNG, beside the logs."""
    if name:
        ask_qemu("screendump", filename=f"pictures/{name}.png", format="png")
    ask_qemu("screendump", filename="screen.ppm")
    with (
        open(os.open("/dev/vdc", os.O_RDONLY | os.O_DIRECT), "rb", buffering=0) as disk,
        mmap.mmap(-1, 4 << 20) as dump,  # aligned, as a direct read must be
    ):
        disk.readinto(dump)
        header = re.match(rb"P6\s(\d+) (\d+)\s255\s", dump[:32])
        return Image.frombytes("RGB", (int(header[1]), int(header[2])), dump[header.end() :])


def listen(seconds):
    """The samples that the sound card plays."""
    command = ["arecord", "-q", "-D", "plughw:Loopback,1", "-t", "raw", "-f", "S16_LE"]
    command += ["-r", "22050", "-d", str(seconds)]
    return array.array("h", subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def type_keys(*chords):
    """Each is a key, or several with "+" between. The keyboard plugged in last types them."""
    for chord in chords:
        ask_qemu("send-key", keys=[{"type": "qcode", "data": key} for key in chord.split("+")])
        time.sleep(0.3)


@contextlib.contextmanager
def usb_keyboard():
    ask_qemu("device_add", driver="usb-kbd", id="spare")
    try:
        yield
    finally:
        ask_qemu("device_del", id="spare")


class Pad(UInput):
    """A wired Xbox 360 pad, as the kernel's xpad driver presents one."""

    def __init__(self):
        names = "A B X Y TL TR SELECT START MODE THUMBL THUMBR"
        buttons = [ecodes.ecodes[f"BTN_{name}"] for name in names.split()]
        stick, hat = AbsInfo(0, -32768, 32767, 16, 128, 0), AbsInfo(0, -1, 1, 0, 0, 0)
        axes = [(code, stick) for code in (ecodes.ABS_X, ecodes.ABS_Y)]
        axes += [(code, stick) for code in (ecodes.ABS_RX, ecodes.ABS_RY)]
        axes += [(code, hat) for code in (ecodes.ABS_HAT0X, ecodes.ABS_HAT0Y)]
        super().__init__(
            {ecodes.EV_KEY: buttons, ecodes.EV_ABS: axes},
            name="Microsoft X-Box 360 pad",
            vendor=0x045E,
            product=0x028E,
        )

    def hold(self, button, down=True):
        self.write(ecodes.EV_KEY, ecodes.ecodes[f"BTN_{button}"], int(down))
        self.syn()

    def tap(self, button):
        for down in (True, False):
            self.hold(button, down)
            time.sleep(0.2)

    def lean(self, x, y):
        self.write(ecodes.EV_ABS, ecodes.ABS_X, round(32767 * x))
        self.write(ecodes.EV_ABS, ecodes.ABS_Y, round(32767 * y))
        self.syn()
