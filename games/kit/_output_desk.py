"""Stands between one game and the drivers: it checks, counts and can cover what the game shows."""

import struct
import zlib
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import msgspec
from PIL import Image

from funfair.games.kit._canvas import Canvas
from funfair.games.kit._font import SMALL
from funfair.games.kit._game import Wiring
from funfair.games.kit._outputs import LCD_SIZE
from funfair.games.kit.colours import GREEN, ORANGE, WHITE

DISPLAYS = ("matrix", "lcd", "digits", "leds")
SOUNDS = ("mp3", "buzzer")


class Notice(NamedTuple):
    heading: str
    text: str = ""
    prompt: str = ""


class OutputDesk:
    def __init__(self, drivers: Mapping[str, Any], wiring: Wiring, keep_digest: bool) -> None:
        self.digest = 0
        """A CRC of every call so far and its time, which a replay must match."""
        self.frames = 0
        self.at = 0.0
        self.muted = False
        self.open = True
        self._drivers = drivers
        self._sizes = {"matrix": wiring.matrix_size, "lcd": LCD_SIZE}
        self._keep_digest = keep_digest
        self._shown: dict[str, tuple[Any, ...]] = {}
        self._notice: Notice | None = None

    def output(self, device: str) -> Any:
        return _Output(self, device)

    def call(self, device: str, method: str, args: tuple[Any, ...], named: dict[str, Any]) -> None:
        if not self.open:
            return
        if device in self._sizes and method == "show":
            args, named = (self._own_frame(device, *args, **named),), {}
        elif device == "digits" and method == "show":
            args, named = (*args, *named.values()), {}
        if self._keep_digest:
            self._add_to_digest(device, method, args, named)
        if device not in self._drivers or (self.muted and device in SOUNDS):
            return
        if device in DISPLAYS and method in ("show", "clear"):
            self._shown.pop(device, None)
            if method == "show":
                self._shown[device] = args
            self._refresh(device)
        else:
            getattr(self._drivers[device], method)(*args, **named)

    def cover(self, notice: Notice | None) -> None:
        """Put a notice over what the game shows, or with None take it away."""
        if notice != self._notice:
            self._notice = notice
            self.refresh_all()

    def blank(self) -> None:
        self._shown.clear()
        self._notice = None
        self.refresh_all()

    def refresh_all(self) -> None:
        """This also clears what an earlier game left on a display that this one does not use."""
        for device in DISPLAYS:
            if device in self._drivers:
                self._refresh(device)

    def _refresh(self, device: str) -> None:
        driver, shown = self._drivers[device], self._shown.get(device)
        if self._notice and device in self._sizes:
            driver.show(
                _with_notice(self._sizes[device], shown[0] if shown else None, self._notice)
            )
        elif self._notice and device == "digits" and not self._sizes.keys() & self._drivers.keys():
            driver.show(f"{self._notice.heading} {self._notice.text}")
        elif shown is None:
            driver.clear()
        else:
            driver.show(*shown)

    def _own_frame(self, device: str, frame: Image.Image) -> Image.Image:
        if frame.mode != "RGB" or frame.size != self._sizes[device]:
            raise ValueError(
                f"the {device} takes RGB images of {self._sizes[device]}, "
                f"not {frame.mode} of {frame.size}"
            )
        self.frames += device == "matrix" or "matrix" not in self._drivers
        return frame.copy()

    def _add_to_digest(
        self, device: str, method: str, args: tuple[Any, ...], named: dict[str, Any]
    ) -> None:
        call = msgspec.msgpack.encode((device, method, args, named), enc_hook=_fingerprint)
        self.digest = zlib.crc32(struct.pack("<d", self.at) + call, self.digest)


class _Output:
    def __init__(self, desk: OutputDesk, device: str) -> None:
        self._desk = desk
        self._device = device

    def __getattr__(self, method: str) -> Callable[..., None]:
        desk, device = self._desk, self._device

        def call(*args: Any, **named: Any) -> None:
            desk.call(device, method, args, named)

        setattr(self, method, call)
        return call


def _fingerprint(value: object) -> int:
    if not isinstance(value, Image.Image):
        raise TypeError(f"an output takes plain values and images, not {type(value).__name__}")
    return zlib.crc32(value.tobytes())


def _with_notice(size: tuple[int, int], frame: Image.Image | None, notice: Notice) -> Image.Image:
    canvas = Canvas(size)
    if frame:
        canvas.image.paste(frame)
        canvas.darken(0.3)
    scale = max(1, size[1] // 64)
    pitch = (SMALL.height + (2 if size[1] > 32 else 1)) * scale
    parts = ((notice.heading, ORANGE), (notice.text, WHITE), (notice.prompt, GREEN))
    lines = [(line, ink) for text, ink in parts for line in SMALL.wrap(text, size[0] // scale)]
    lines = lines[: size[1] // pitch]
    top = (size[1] - len(lines) * pitch) // 2 + scale
    canvas.rect(0, top - 3 * scale, size[0], len(lines) * pitch + 4 * scale, (0, 0, 0))
    for index, (line, ink) in enumerate(lines):
        canvas.text(line, top + index * pitch, ink, scale=scale)
    return canvas.image
