"""All the outputs of one run: what they have been told, and what covers the screens."""

import logging
import struct
import zlib
from collections.abc import Collection, Mapping
from typing import Any, Protocol

import msgspec
from PIL import Image

from funfair.games.core.checks import one_of
from funfair.games.core.pixels import levels_of
from funfair.games.core.ports import Display, Port
from funfair.games.engine.glow import Glow
from funfair.games.engine.kinds import BUILT_IN, ONLY_ONE, kind_named
from funfair.games.kit import LCD_SIZE, Mp3, Wiring
from funfair.games.kit.colours import OF_BUTTON

log = logging.getLogger("funfair.games")

USUAL_STRIP_LENGTH = 60  # for a strip that the cabinet lacks
_ENCODER = msgspec.msgpack.Encoder(enc_hook=repr)  # the hook is for a `range`


class Cover(Protocol):
    """What the cabinet shows over a game's picture."""

    @property
    def opaque(self) -> bool:
        """It takes the place of all that the game shows, on the digits and the LEDs too."""

    @property
    def words(self) -> str:
        """For the digits of a cabinet that has no screen."""

    def drawn_over(self, size: tuple[int, int], frame: Image.Image | None) -> Image.Image: ...


def port_of(device: str, wiring: Wiring) -> type[Port] | None:
    """None if nothing says what type it is: the cabinet lacks it, or a `Bench` was not told."""
    kind = kind_named(wiring.type_of(device)) if device in wiring.devices else BUILT_IN.get(device)
    return kind.port if kind else None


class OutputSet:
    """The `Sink` of a run's devices."""

    def __init__(
        self, game: str, drivers: Mapping[str, Any], wiring: Wiring, digests: bool
    ) -> None:
        self.digest = self.picture_digest = 0
        """CRCs of every call so far and its time, for a replay. The screens' calls are apart."""
        self.frames = 0
        self.at = 0.0
        self.open = True
        self.playing = False
        self.declared: Collection[str] = ()
        self.lamps = {*OF_BUTTON, *wiring.lamps}
        self.tracks: Collection[object] = ()
        self.track_numbers: Mapping[Any, int] = {}
        """The numbers by which the drivers know some of the game's tracks."""
        self.held_back: type[Port] | tuple[()] = ()
        """Calls to ports of this class are dropped, unless they are displays."""
        self.backdrops: Mapping[str, Cover] = {}
        """What a screen shows until the game first uses it."""
        self.glow: Glow | None = None
        """What a strip shows until the game first uses it, and under an opaque cover."""
        self._game = game
        self._drivers = drivers
        self._sizes = {"matrix": wiring.matrix_size, "lcd": LCD_SIZE}
        self._strips = [name for name in drivers if wiring.type_of(name) == "strip"]
        self._strip_lengths = dict(wiring.strip_lengths)
        self._keep_digests = digests
        self._wiring = wiring
        self._shown: dict[str, tuple[Any, ...] | None] = {}
        self._cover: Cover | None = None
        self._called: set[str] = set()
        self._warned: set[str] = set()
        self.ports = {
            name: port._joined(name, self) for name in drivers if (port := port_of(name, wiring))
        }

    def device(self, name: str, kind: type[Port] = Port) -> Any:
        if name not in self.ports:
            one_of(name, {*ONLY_ONE, *self._wiring.devices, *self.declared}, "a device")
            self.ports[name] = (port_of(name, self._wiring) or kind)._joined(name, self)
        if not isinstance(port := self.ports[name], kind):
            raise TypeError(f"{name} is a {type(port).__name__}, not a {kind.__name__}")
        return port

    # What the ports call.

    def size_of(self, display: str) -> tuple[int, int]:
        return self._sizes.get(display) or (self._strip_lengths.get(display, USUAL_STRIP_LENGTH), 1)

    def send(self, device: str, method: str, args: tuple[object, ...]) -> None:
        if not self.open:
            return
        if self._keep_digests:
            self.digest = self._crc(self.digest, device, method, args)
        if device in self._drivers and not isinstance(self.ports[device], self.held_back):
            self._called.add(device)
            if args and isinstance(self.ports[device], Mp3):
                args = (self.track_numbers.get(args[0], args[0]), *args[1:])
            getattr(self._drivers[device], method)(*args)

    def display(self, device: str, content: tuple[Any, ...] | None) -> None:
        if not self.open:
            return
        if device in self._sizes:
            self.frames += bool(content) and (device == "matrix" or "matrix" not in self._drivers)
            if self._keep_digests:
                pixels = content and zlib.crc32(levels_of(content[0]))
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

    def light(self, glow: Glow | None) -> None:
        if glow is not self.glow:
            self.glow = glow
            for strip in self._strips:
                self._refresh(strip)

    def close(self) -> None:
        """The game has left the screen."""
        self.open = False
        for device in self._called:
            if self.ports[device]._rests_afterwards:
                self._drivers[device].rest()

    def blank(self) -> None:
        self._shown.clear()
        self._cover, self.backdrops = None, {}
        self.refresh_all()

    def refresh_all(self) -> None:
        """This also clears what an earlier game left on a display that this one does not use."""
        for device, port in self.ports.items():
            if isinstance(port, Display) and device in self._drivers:
                self._refresh(device)

    def _refresh(self, device: str) -> None:
        driver, shown, cover = self._drivers[device], self._shown.get(device), self._cover
        is_the_games = device in self._shown and not (cover and cover.opaque)
        if self.glow and device in self._strips and not is_the_games:
            driver.animate(self.glow)
            return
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
