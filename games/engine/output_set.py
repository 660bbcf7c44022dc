"""All the outputs of one run: what they have been told, and what covers the screens."""

import logging
import struct
import zlib
from collections.abc import Collection, Mapping
from typing import Any, ClassVar, Protocol

import msgspec
from PIL import Image

from funfair.games.kit import LCD_SIZE
from funfair.games.kit._devices import KINDS, Device, kind_of_device
from funfair.games.kit._devices.displays import Display
from funfair.games.kit._devices.sound import Sound

log = logging.getLogger("funfair.games")

DISPLAYS = tuple(name for name, kind in KINDS.items() if issubclass(kind, Display))
SOUNDS = tuple(name for name, kind in KINDS.items() if issubclass(kind, Sound))

_ENCODER = msgspec.msgpack.Encoder(enc_hook=repr)  # the hook is for a `range`


class Cover(Protocol):
    """What the cabinet shows over a game's picture."""

    opaque: ClassVar[bool]
    """It takes the place of all that the game shows, on the digits and the LEDs too."""

    @property
    def words(self) -> str:
        """For the digits of a cabinet that has no screen."""

    def drawn_over(self, size: tuple[int, int], frame: Image.Image | None) -> Image.Image: ...


class OutputSet:
    """The `Sink` of a run's devices."""

    def __init__(
        self, game: str, drivers: Mapping[str, Any], matrix_size: tuple[int, int], digests: bool
    ) -> None:
        self.digest = self.picture_digest = 0
        """CRCs of every call so far and its time, for a replay. The screens' calls are apart."""
        self.frames = 0
        self.at = 0.0
        self.open = True
        self.playing = False
        self.declared: Collection[str] = ()
        self.held_back: Collection[str] = ()
        """The devices whose calls are dropped."""
        self.backdrops: Mapping[str, Cover] = {}
        """What a screen shows until the game first uses it."""
        self._game = game
        self._drivers = drivers
        self._sizes = {"matrix": matrix_size, "lcd": LCD_SIZE}
        self._keep_digests = digests
        self._devices: dict[str, Device] = {}
        self._shown: dict[str, tuple[Any, ...] | None] = {}
        self._cover: Cover | None = None
        self._warned: set[str] = set()

    def device(self, name: str) -> Any:
        kind = kind_of_device(name)
        return self._devices.setdefault(name, kind(name, self))

    # What the devices call.

    def size_of(self, screen: str) -> tuple[int, int]:
        return self._sizes[screen]

    def send(self, device: str, method: str, args: tuple[object, ...]) -> None:
        if not self.open:
            return
        if self._keep_digests:
            self.digest = self._crc(self.digest, device, method, args)
        if device in self._drivers and device not in self.held_back:
            getattr(self._drivers[device], method)(*args)

    def display(self, device: str, content: tuple[Any, ...] | None) -> None:
        if not self.open:
            return
        if device in self._sizes:
            self.frames += bool(content) and (device == "matrix" or "matrix" not in self._drivers)
            if self._keep_digests:
                pixels = content and zlib.crc32(content[0].tobytes())
                self.picture_digest = self._crc(self.picture_digest, device, pixels)
        elif self._keep_digests:
            self.digest = self._crc(self.digest, device, content)
        self._shown[device] = content
        if device in self._drivers and not (self._cover and self._cover.opaque):
            self._refresh(device)

    def warn(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            log.warning("%s: %s", self._game, text, extra={"FUNFAIR_GAME": self._game})

    # What the cabinet calls.

    def cover(self, cover: Cover | None) -> None:
        """With None, take it away."""
        if cover != self._cover:
            self._cover = cover
            self.refresh_all()

    def blank(self) -> None:
        self._shown.clear()
        self._cover, self.backdrops = None, {}
        self.refresh_all()

    def refresh_all(self) -> None:
        """This also clears what an earlier game left on a display that this one does not use."""
        for device in DISPLAYS:
            if device in self._drivers:
                self._refresh(device)

    def _refresh(self, device: str) -> None:
        driver, shown, cover = self._drivers[device], self._shown.get(device), self._cover
        if size := self._sizes.get(device):
            if device not in self._shown and (backdrop := self.backdrops.get(device)):
                shown = (backdrop.drawn_over(size, None),)
            if cover:
                shown = (cover.drawn_over(size, shown[0] if shown else None),)
        elif cover and cover.words and device == "digits" and self._has_no_screen:
            shown = (cover.words,)
        elif cover and cover.opaque:
            shown = None
        if shown is None:
            driver.clear()
        else:
            driver.show(*shown)

    @property
    def _has_no_screen(self) -> bool:
        return self._sizes.keys().isdisjoint(self._drivers)

    def _crc(self, so_far: int, *call: object) -> int:
        return zlib.crc32(struct.pack("<d", self.at) + _ENCODER.encode(call), so_far)
