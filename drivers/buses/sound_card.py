"""A sound card, played through ALSA's `aplay`."""

import contextlib
import fcntl
import os
import re
import select
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.framebuffer import connectors

BLOCK_SAMPLES = 128
STALL_SECONDS = 1.0
OPEN_SECONDS = 2.5  # on a Pi that is still booting


class Card(NamedTuple):
    number: int
    name: str
    driver: str

    @property
    def kind(self) -> str | None:
        if self.driver == "USB-Audio":
            return "usb"
        if self.name.startswith("vc4hdmi"):
            return "hdmi"
        return "jack" if self.name == "Headphones" else None

    @property
    def device(self) -> str:
        """The Pi's HDMI takes only IEC958 frames, which its `sysdefault` makes."""
        return f"{'sysdefault' if self.kind == 'hdmi' else 'plughw'}:CARD={self.name}"


def cards(root: Path) -> list[Card]:
    """Those that can play: a webcam's microphone is a USB card too."""
    listing = root / "proc/asound/cards"
    text = listing.read_text(errors="replace") if listing.exists() else ""
    return [
        Card(int(number), name, driver)
        for number, name, driver in re.findall(r"^ *(\d+) \[(\S+) *\]: (.*?) - ", text, re.M)
        if any(root.glob(f"dev/snd/pcmC{number}D*p"))
    ]


def choose_device(output: str, root: Path = Path("/")) -> str:
    """ALSA's name for an `output` of the config, with what is plugged in now."""
    if output not in ("auto", "usb", "hdmi", "jack"):
        return output
    sockets = connectors(root)

    def is_heard(card: Card) -> bool:
        socket = "HDMI-A-2" if card.name == "vc4hdmi1" else "HDMI-A-1"
        return card.kind != "hdmi" or sockets.get(socket, False)

    heard = list(filter(is_heard, cards(root)))
    for kind in ("usb", "hdmi", "jack") if output == "auto" else (output,):
        for card in heard:
            if card.kind == kind:
                return card.device
    if output == "auto":
        return "default"
    raise DeviceError(
        {
            "usb": "no USB speaker is plugged in",
            "hdmi": "no TV is on HDMI; switch it on, and check its cable",
            "jack": "the jack is off, or this Pi has none; run `funfair doctor`",
        }[output]
    )


class SoundCard:
    """Mono, 16 bits. Besides the card's own blocks, one waits in `aplay` and one in the pipe."""

    def __init__(self, device: str, rate: int, buffer_ms: int) -> None:
        self._device = device
        blocks = round(buffer_ms / 1000 * rate / BLOCK_SAMPLES)
        command = [
            *("aplay", "--quiet", f"--device={device}", "--file-type=raw", "--channels=1"),
            f"--format=S16_{'LE' if sys.byteorder == 'little' else 'BE'}",
            f"--rate={rate}",
            f"--period-size={BLOCK_SAMPLES}",
            f"--buffer-size={BLOCK_SAMPLES * blocks}",
        ]
        try:
            self._player = subprocess.Popen(
                command, bufsize=0, stdin=subprocess.PIPE, stderr=subprocess.PIPE
            )
        except OSError as error:
            raise DeviceError("aplay is missing: sudo apt install alsa-utils") from error
        assert self._player.stdin
        assert self._player.stderr
        self._pipe, self._complaints = self._player.stdin, self._player.stderr
        os.set_blocking(self._complaints.fileno(), False)
        # A pipe of one page counts as writable only when it is empty, so no sound queues in it.
        fcntl.fcntl(self._pipe, fcntl.F_SETPIPE_SZ, 1)
        for _ in range(blocks + 2):  # once it has taken these, the card is playing
            self.play(bytes(2 * BLOCK_SAMPLES), OPEN_SECONDS)

    def play(self, block: bytes, patience: float = STALL_SECONDS) -> None:
        """Returns when the next block is wanted."""
        try:
            self._pipe.write(block)
            _, wanted, _ = select.select([], [self._pipe], [], patience)
            cause = None if wanted else "it has stopped taking sound"
        except BrokenPipeError:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._player.wait(STALL_SECONDS)
            said = self.complaints().strip().rpartition("\n")[2]
            cause = re.sub(r"^aplay: \w+:\d+: ", "", said) or "aplay ended"
        if cause:
            self.close()
            raise DeviceError(f"cannot play to {self._device} ({cause}); run `funfair doctor`")

    def complaints(self) -> str:
        """Call this now and then, or `aplay` could block on a pipe that is full of them."""
        return (self._complaints.read() or b"").decode(errors="replace")

    def close(self) -> None:
        self._player.kill()
        self._player.wait()
        self._pipe.close()
        self._complaints.close()
