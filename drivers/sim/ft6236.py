"""The FT6236's registers and interrupt line."""

from typing import Annotated, Any

from msgspec import Meta

from funfair.drivers.ft6236 import TouchSettings
from funfair.drivers.sim.core.model import Input, RegisterModel, parse
from funfair.drivers.sim.core.world import World

FALSE_RELEASE_EVERY = 4  # samples
HELD = 0x80


class Finger(Input):
    x: Annotated[int, Meta(ge=0, le=319)]
    y: Annotated[int, Meta(ge=0, le=239)]


class Ft6236Model(RegisterModel):
    """Strict: idle, it reads FF, and it gives false releases in mid-press.

    The glass is mounted the way round that its settings say.
    """

    identity, vendor = 0x36, 0x11
    interrupt_is_wired = True

    def __init__(self, settings: TouchSettings, world: World) -> None:
        super().__init__(world)
        world.i2c[settings.bus, settings.address] = self
        self._settings = settings
        self._interrupt = world.wire(settings.interrupt_pin) if settings.interrupt_pin else None
        self._finger: Finger | None = None
        self._samples = 0

    def set(self, value: dict[str, Any]) -> None:
        self._finger = parse(value, Finger) if value else None
        if not value:
            self._samples = 0
        if self._interrupt is not None and self.interrupt_is_wired:
            self._interrupt.ground(bool(value) and self.fault != "absent")

    def get(self) -> dict[str, Any]:
        finger = self._finger
        return {"x": finger.x, "y": finger.y} if finger else {}

    def write_register(self, register: int, value: int) -> None:
        """It needs no setting up."""

    def read(self, count: int) -> bytes:
        registers = bytearray(b"\xff" * 256)
        registers[0xA3], registers[0xA8] = self.identity, self.vendor
        if (finger := self._finger) and self._pointer <= 0x02:
            x, y = self._on_glass(finger)
            first = 0 if self._samples == 0 else HELD
            self._samples += 1
            touches = 1 if self._samples % FALSE_RELEASE_EVERY else 0
            registers[0x02:0x07] = touches, first | x >> 8, x & 0xFF, y >> 8, y & 0xFF
        return bytes(registers[self._pointer : self._pointer + count])

    def _on_glass(self, finger: Finger) -> tuple[int, int]:
        settings = self._settings
        x = 319 - finger.x if settings.flip_x else finger.x
        y = 239 - finger.y if settings.flip_y else finger.y
        return (y, x) if settings.swap_xy else (x, y)
