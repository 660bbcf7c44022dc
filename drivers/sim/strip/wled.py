"""A WLED controller. Nothing that is sent to it reaches a network."""

import errno
import math
import os
from typing import Any, Literal

from funfair.drivers.sim.core.model import Input, parse
from funfair.drivers.sim.core.world import World
from funfair.drivers.sim.strip.leds import LedsModel
from funfair.drivers.strip.wled import WledSettings

OWN_EFFECT_AFTER_SECONDS = 2.5
GIVES_UP_SECONDS = 3.0  # Linux, on a host that does not answer


class WledInput(Input):
    refuses: bool


class WledModel(LedsModel):
    """Strict: it drops a malformed packet, and after a silence it shows an effect of its own."""

    def __init__(self, settings: WledSettings, world: World) -> None:
        super().__init__(settings, "rgb", world)
        world.hosts[settings.address] = self
        self._type: Literal[0x0B, 0x1B] = 0x1B if settings.white else 0x0B
        self._frame = bytearray(self.levels)
        self._heard_at = -math.inf
        self._error: tuple[float, int] | None = None
        self._refuses = False

    def set(self, value: dict[str, Any]) -> None:
        self._refuses = parse(value, WledInput).refuses

    def get(self) -> dict[str, Any]:
        own_effect = self.world.now() - self._heard_at > OWN_EFFECT_AFTER_SECONDS
        shown = super().get()
        return shown | {"own_effect": own_effect, "lit": shown["lit"] or own_effect}

    def send(self, data: bytes) -> None:
        """As on a socket, the loss of one packet is reported when a later one is sent."""
        self.hold_if_hung()
        now = self.world.now()
        if self._error and now >= self._error[0]:
            code, self._error = self._error[1], None
            raise OSError(code, os.strerror(code))
        if self.fault == "absent":
            self._error = self._error or (now + GIVES_UP_SECONDS, errno.EHOSTUNREACH)
        elif self._refuses:
            self._error = (now, errno.ECONNREFUSED)
        else:
            self._error = None
            self._receive(self.garbled(data))

    def close(self) -> None:
        """A simulated network holds no socket."""

    def _receive(self, packet: bytes) -> None:
        flags, sequence, kind, destination = packet[:4]
        offset, length = int.from_bytes(packet[4:8], "big"), int.from_bytes(packet[8:10], "big")
        data = packet[10:]
        is_ddp = flags in (0x40, 0x41) and sequence < 16 and (kind, destination) == (self._type, 1)
        if not (is_ddp and length == len(data) <= min(1440, len(self._frame) - offset)):
            self.bad_frames += 1
            return
        self._heard_at = self.world.now()
        self._frame[offset : offset + length] = data
        if flags & 1:
            self.light(bytes(self._frame))
