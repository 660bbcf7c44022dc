"""A file in place of the framebuffer, and ALSA's `file` plug-in in place of a sound card.

Run as a module, it is the TV's real helper on such a file.
"""

import cmath
import fcntl
import json
import os
import runpy
import struct
from pathlib import Path

from funfair.drivers.buses.framebuffer import Mode
from funfair.drivers.buses.helper import Child
from funfair.drivers.core.board import Linux
from funfair.drivers.sound.synthesiser import SAMPLE_RATE
from funfair.drivers.tv.surface import Surface

REAL_IOCTL = fcntl.ioctl
CARDS = {
    "jack": "[Headphones     ]: bcm2835_headpho - bcm2835 Headphones",
    "hdmi": "[vc4hdmi        ]: vc4-hdmi - vc4-hdmi",
    "hdmi0": "[vc4hdmi0       ]: vc4-hdmi - vc4-hdmi-0",
    "hdmi1": "[vc4hdmi1       ]: vc4-hdmi - vc4-hdmi-1",
    "usb": "[UACDemoV10     ]: USB-Audio - UACDemoV1.0",
    "webcam": "[Webcam         ]: USB-Audio - C270 HD Webcam",
    "pad": "[Controller     ]: USB-Audio - DualSense Wireless Controller",
    "hat": "[sndrpihifiberry]: RPi-simple - snd_rpi_hifiberry_dac",
}
USB_IDS = {"usb": "1908:2070", "pad": "054c:0ce6"}
EDIDS = {
    "tv": bytes(128) + b"\x02\x03\x20\xf0" + bytes(124),
    "monitor": bytes(128) + b"\x02\x03\x20\xb0" + bytes(124),
    "dvi": bytes(128),
    "forced": b"",
}
requests = []


def plug_in(path, mode):
    """Make the file, full of the console's white text."""
    path.with_suffix(".mode").write_text(json.dumps(mode))
    with path.open("r+b" if path.exists() else "wb") as file:
        file.write(b"\xff" * (mode.start + mode.line_bytes * mode.height))


def mode_of(path):
    return Mode(*json.loads(path.with_suffix(".mode").read_text()))


def look_at(path):
    return Surface(bytearray(path.read_bytes()), mode_of(path)).picture()


def ioctl(descriptor, request, argument=0):
    """Answers with the byte offsets that linux/fb.h has on a 64-bit machine."""
    if request >> 8 != ord("F"):
        return REAL_IOCTL(descriptor, request, argument)
    requests.append(request)
    mode = mode_of(Path(os.readlink(f"/proc/self/fd/{descriptor}")))
    if request == 0x4600:
        reply = bytearray(160)
        red = 0 if mode.red_first else {16: 11}.get(mode.bits, 16)
        struct.pack_into("2I", reply, 0, mode.width, mode.height)
        struct.pack_into("2I", reply, 20, mode.start // mode.line_bytes, mode.bits)
        struct.pack_into("I", reply, 32, red)
        return bytes(reply)
    if request == 0x4602:
        return bytes(48) + struct.pack("I", mode.line_bytes) + bytes(28)
    return argument


class Helpers(Linux):
    """Starts the real helpers, and keeps them for a test to look at."""

    def __init__(self):
        self.children = []

    def open_helper(self, module, _name):
        self.children.append(Child("tv_support" if ".tv." in module else module))
        return self.children[-1]


def into_file(path):
    """An `output` at which ALSA writes what is played to a file."""
    return f"file:FILE={path},FORMAT=raw"


def strength(samples, hz):
    """The amplitude of one pitch."""
    turn = -2j * cmath.pi * hz / SAMPLE_RATE
    total = sum(sample * cmath.exp(turn * n) for n, sample in enumerate(samples))
    return 2 * abs(total) / max(1, len(samples))


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o664)


def fit_cards(root, names, tv, screen="tv"):
    """Give a made-up Pi these sound cards, and a TV on HDMI socket 1, 2 or None."""
    lines = [f" {n} {CARDS[name]}\n{'':22}More\n" for n, name in enumerate(names.split())]
    write(root / "proc/asound/cards", "".join(lines) or "--- no soundcards ---\n")
    for n, name in enumerate(names.split()):
        write(root / f"dev/snd/pcmC{n}D0{'c' if name == 'webcam' else 'p'}")
        if name in USB_IDS:
            write(root / f"proc/asound/card{n}/usbid", USB_IDS[name] + "\n")
    for n in (1, 2):
        status = root / f"sys/class/graphics/fb0/device/drm/card1/card1-HDMI-A-{n}/status"
        write(status, "connected\n" if n == tv else "disconnected\n")
        status.with_name("edid").write_bytes(EDIDS[screen] if n == tv else b"")


if __name__ == "__main__":
    fcntl.ioctl = ioctl
    runpy.run_module("funfair.drivers.tv.helper", run_name="__main__")
