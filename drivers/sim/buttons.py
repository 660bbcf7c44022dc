"""Push buttons."""

import math
from functools import partial
from typing import Any

from funfair.drivers.buttons import ButtonSettings
from funfair.drivers.core.pins import Pin
from funfair.drivers.sim.core.model import Fault, parse
from funfair.drivers.sim.core.wires import WiredModel
from funfair.drivers.sim.core.world import World
from funfair.games.core.checks import nearest

SHORTEST_PRESS_SECONDS = 0.013  # beyond the spike filter


class ButtonsModel(WiredModel):
    """Every contact bounces, and no finger is so quick that its tap could pass for a spike."""

    def __init__(self, settings: ButtonSettings, world: World) -> None:
        super().__init__(world)
        self._settings = settings
        self._pins = settings.pins
        self._wires = {pin: world.wire(pin, self) for _, pin in settings.wires}
        if settings.reads_input:
            from funfair.drivers.sim.gamepad.desk import Desk

            self._desk = Desk.of(world)
        self._held = dict.fromkeys(settings.names, False)
        self._held_until = dict.fromkeys(settings.names, -math.inf)
        for name, pin in settings.wires:
            self._touch(name, pin, False)

    def set_fault(self, fault: Fault) -> None:
        super().set_fault(fault)
        if self._settings.reads_input:
            self._desk.set_fault(fault)

    def set(self, value: dict[str, Any]) -> None:
        wanted = parse(value, dict[str, bool])
        if unknown := wanted.keys() - self._held.keys():
            near = nearest(min(unknown), self._held)
            hint = f"did you mean {near}?" if near else f"there are {', '.join(self._held)}"
            raise ValueError(f"no button {min(unknown)!r:.60}; {hint}")
        for name, held in wanted.items():
            if held == self._held[name] or (held and self.fault == "absent"):
                continue
            self._held[name] = held
            if held:
                filter_seconds = self._settings.timing_of(name).filter_seconds
                self._held_until[name] = self.world.now() + filter_seconds + SHORTEST_PRESS_SECONDS
            if held or self.world.now() >= self._held_until[name]:
                self._move(name)
            else:
                self.world.thread.call_at(self._held_until[name], partial(self._move, name))

    def get(self) -> dict[str, Any]:
        return dict(self._held)

    def _move(self, name: str) -> None:
        held = self._held[name]
        if name not in self._pins:
            self._desk.push(self._settings.bindings[name], held)
            return
        for pressed in (held, not held, held):
            self._touch(name, self._pins[name], pressed)

    def _touch(self, name: str, pin: Pin, pressed: bool) -> None:
        wire, closed = self._wires[pin], pressed != (name in self._settings.normally_closed)
        (wire.lift if name in self._settings.active_high else wire.ground)(closed)
