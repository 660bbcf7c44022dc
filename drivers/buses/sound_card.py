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

# On its cable, a pad is a USB sound card for the headset socket that it has.
GAMEPADS = {
    "054c:09cc",  # DualShock 4, second version
    "054c:0ba0",  # its wireless adapter
    "054c:0ce6",  # DualSense
    "054c:0df2",  # DualSense Edge
}
EDID_BLOCK_BYTES = 128
CTA_BLOCK, BASIC_AUDIO = 0x02, 0x40  # a block's first byte, and a flag in its fourth

NO_HDMI_SOUND = "the screen takes no sound, as on DVI or with a video= that ends in D"
PLAIN_WORDS = {"audio open error: Unknown error 524": NO_HDMI_SOUND}
# How `aplay` tells the sizes that it got: when it refuses them, and when it takes them.
SIZES = re.compile(r"\((\d+) == (\d+)\)|buffer_size *: (\d+)\s+period_size *: (\d+)")


class Card(NamedTuple):
    number: int
    name: str
    driver: str
    usb_id: str

    @property
    def kind(self) -> str | None:
        if self.driver == "USB-Audio":
            return "gamepad" if self.usb_id in GAMEPADS else "usb"
        if self.name.startswith("vc4hdmi"):
            return "hdmi"
        return "jack" if self.name == "Headphones" else None

    @property
    def socket(self) -> str:
        """For an HDMI card: the video socket that it plays through."""
        return "HDMI-A-2" if self.name == "vc4hdmi1" else "HDMI-A-1"

    @property
    def device(self) -> str:
        """The Pi's HDMI takes only IEC958 frames, which its `sysdefault` makes."""
        return f"{'sysdefault' if self.kind == 'hdmi' else 'plughw'}:CARD={self.name}"


def cards(root: Path) -> list[Card]:
    """Those that can play: a webcam's microphone is a USB card too."""

    def read(name: str) -> str:
        try:
            return (root / "proc/asound" / name).read_text(errors="replace")
        except OSError:
            return ""

    listing = re.findall(r"^ *(\d+) \[(\S+) *\]: (.*?) - ", read("cards"), re.M)
    return [
        Card(int(number), name, driver, read(f"card{number}/usbid").strip())
        for number, name, driver in listing
        if any(root.glob(f"dev/snd/pcmC{number}D*p"))
    ]


def _says_it_is_mute(root: Path, socket: str) -> bool:
    """Whether the screen's EDID, in which it describes itself, leaves sound out."""
    for file in root.glob(f"sys/class/graphics/fb*/device/drm/card*/card*-{socket}/edid"):
        if edid := file.read_bytes():
            starts = range(EDID_BLOCK_BYTES, len(edid) - 3, EDID_BLOCK_BYTES)
            return not any(edid[at] == CTA_BLOCK and edid[at + 3] & BASIC_AUDIO for at in starts)
    return False


def choose_devices(output: str, root: Path = Path("/")) -> list[str]:
    """ALSA's names for an `output` of the config, with what is plugged in now, best first."""
    if output not in ("auto", "usb", "hdmi", "jack"):
        return [output]
    present, sockets = cards(root), connectors(root)
    screens = [card for card in present if card.kind == "hdmi" and sockets.get(card.socket)]
    mute = [card for card in screens if _says_it_is_mute(root, card.socket)]
    mute += [card for card in present if card.kind == "gamepad"]
    heard = [
        card for card in present if card not in mute and (card.kind != "hdmi" or card in screens)
    ]

    def of_kind(*kinds: str | None) -> list[str]:
        return [card.device for kind in kinds for card in heard if card.kind == kind]

    if output != "auto":
        devices = of_kind(output)
    else:
        # Unless the owner has changed it, ALSA's default is card 0.
        default = [] if any(card.number == 0 for card in mute) else ["default"]
        devices = [*of_kind("usb", "hdmi", "jack"), *default, *of_kind(None)]
    if devices:
        return devices
    if screens and output in ("auto", "hdmi"):
        raise DeviceError("the screen says that it has no speaker, or is on DVI; use a USB speaker")
    raise DeviceError(
        {
            "auto": "there is nothing to play the sound on; plug in a TV or a USB speaker",
            "usb": "no USB speaker is plugged in",
            "hdmi": "no TV is on HDMI; switch it on, and check its cable",
            "jack": "the jack is off, or this Pi has none; run `funfair doctor`",
        }[output]
    )


class SoundCard:
    """Mono, 16 bits. Besides the card's buffer, a period waits in `aplay` and a block in the pipe.

    A card plays one period while the next is filled. We ask for periods of one block, but a card
    may have none so short, as the Pi's jack has not. It then gets a buffer of two of its own.
    """

    def __init__(self, device: str, rate: int, buffer_ms: int) -> None:
        self.device = device
        self._rate = rate
        self._said = ""
        buffer = BLOCK_SAMPLES * round(buffer_ms / 1000 * rate / BLOCK_SAMPLES)
        try:
            self._start(BLOCK_SAMPLES, buffer)
        except DeviceError:
            if not SIZES.search(self._said):
                raise
        buffer, period = self._sizes()
        if buffer < 2 * period:
            self.close()
            self._start(period, 2 * period)
            buffer, period = self._sizes()
        self.buffer_ms = round(1000 * buffer / rate)
        self._play_silence((buffer + period) // BLOCK_SAMPLES)  # after these, the card is playing

    def _start(self, period: int, buffer: int) -> None:
        command = [
            *("aplay", "--quiet", "--verbose", f"--device={self.device}", "--file-type=raw"),
            f"--format=S16_{'LE' if sys.byteorder == 'little' else 'BE'}",
            *("--channels=1", f"--rate={self._rate}"),
            *(f"--period-size={period}", f"--buffer-size={buffer}"),
        ]
        try:
            self._player = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=os.environ | {"LC_ALL": "C"},  # because its words are read
            )
        except OSError as error:
            raise DeviceError("aplay is missing: sudo apt install alsa-utils") from error
        assert self._player.stdin
        assert self._player.stderr
        self._pipe, self._complaints = self._player.stdin, self._player.stderr
        os.set_blocking(self._complaints.fileno(), False)
        # A pipe of one page counts as writable only when it is empty, so no sound queues in it.
        fcntl.fcntl(self._pipe, fcntl.F_SETPIPE_SZ, 1)
        self._play_silence(1)  # it takes the whole of this only once it has set the card up
        self._said = self.complaints()

    def _sizes(self) -> tuple[int, int]:
        """The buffer and the period that the card gave, in samples."""
        if not (told := SIZES.search(self._said)):
            self.close()
            raise DeviceError(f"aplay did not say how it set {self.device} up")
        buffer, period = (int(size) for size in told.groups() if size)
        return buffer, period

    def _play_silence(self, blocks: int) -> None:
        for _ in range(blocks):
            self.play(bytes(2 * BLOCK_SAMPLES), OPEN_SECONDS)

    def play(self, block: bytes, patience: float = STALL_SECONDS) -> None:
        """Returns when the next block is wanted."""
        try:
            self._pipe.write(block)
            pipe = select.poll()
            pipe.register(self._pipe, select.POLLOUT)
            events = pipe.poll(1000 * patience)
            if events and events[0][1] & select.POLLERR:
                raise BrokenPipeError
            cause = None if events else "it has stopped taking sound"
        except BrokenPipeError:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._player.wait(STALL_SECONDS)
            self._said = self.complaints()
            last = re.findall(r"^aplay: \w+:\d+: (.*)", self._said, re.M) or ["aplay ended"]
            cause = PLAIN_WORDS.get(last[-1], last[-1])
        if cause:
            self.close()
            raise DeviceError(f"cannot play to {self.device} ({cause}); run `funfair doctor`")

    def complaints(self) -> str:
        """Call this now and then, or `aplay` could block on a pipe that is full of them."""
        return (self._complaints.read() or b"").decode(errors="replace")

    def close(self) -> None:
        self._player.kill()
        self._player.wait()
        self._pipe.close()
        self._complaints.close()
