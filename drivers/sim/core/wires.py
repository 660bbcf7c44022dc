"""Simulated pins: a wire joins a model to a pin of the Pi or of a chip."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPWMPin

from funfair.drivers.core.pins import CHIP_PINS
from funfair.drivers.sim.core.model import Fault, Model


class Wire:
    def __init__(self) -> None:
        self.level = False  # what the Pi or the chip drives
        self.hz = 0.0
        self._grounded_by: set[object] = set()
        self.lifted = False  # whether the model joins it to 3.3 V
        self.owner: Model | None = None
        self.on_level: Callable[[bool], object] = lambda _level: None
        self.on_moved: Callable[[], object] = lambda: None

    def drive(self, level: bool) -> None:
        if level != self.level:
            self.level = level
            self.on_level(level)

    @property
    def grounded(self) -> bool:
        """Whether any model pulls it low."""
        return bool(self._grounded_by)

    def ground(self, grounded: bool, by: object = None) -> None:
        """Models that share a wire each say who they are."""
        before = self.grounded
        (self._grounded_by.add if grounded else self._grounded_by.discard)(by)
        if self.grounded != before:
            self.on_moved()

    def lift(self, lifted: bool) -> None:
        if lifted != self.lifted:
            self.lifted = lifted
            self.on_moved()

    def reads_high(self, pulled_up: bool) -> bool:
        return self.lifted or (pulled_up and not self.grounded)

    def require_working(self) -> None:
        if self.owner is not None and self.owner.fault in ("absent", "hang"):
            raise OSError("the pin does not respond")


class ChipModel(Model):
    """A chip with pins of its own, which a config names as "NAME.0" and so on."""

    @cached_property
    def wires(self) -> list[Wire]:
        return [Wire() for _ in range(CHIP_PINS)]


class WiredModel(Model):
    """A part on plain pins, which has no way to fail that a driver could see.

    So its faults fall on what drives it: its Pi pins refuse to work, or its chips take them.
    """

    chips: frozenset[str] = frozenset()

    def set_fault(self, fault: Fault) -> None:
        super().set_fault(fault)
        for chip in self.chips:
            self.world.models[chip].set_fault(fault)


class WiredPin(MockPWMPin):  # type: ignore[misc]
    """gpiozero's mock pin, joined to a wire."""

    _state: float

    def __init__(self, factory: "WiredFactory", info: Any) -> None:
        super().__init__(factory, info)
        self._wire = factory.wires[self._number]
        self._wire.on_moved = self._follow_wire

    def tell_edges(self) -> None:
        """None waits: a wire tells of each as it happens."""

    def _follow_wire(self) -> None:
        if self._function == "input":
            (self.drive_high if self._wire.reads_high(self._pull == "up") else self.drive_low)()

    def _set_pull(self, value: str) -> None:
        super()._set_pull(value)
        self._follow_wire()

    def _get_state(self) -> float:
        self._wire.require_working()
        return float(self._state)

    def _set_state(self, value: float) -> None:
        self._wire.require_working()
        super()._set_state(value)
        self._wire.hz = (self._frequency or 0.0) if 0 < value < 1 else 0.0
        self._wire.drive(value > 0)

    def _change_state(self, value: float) -> bool:
        """Unlike gpiozero's own, keep no history: it would grow for ever."""
        changed, self._state = self._state != value, value
        self._last_change = self.factory.now()
        return bool(changed)


class WiredFactory(MockFactory):  # type: ignore[misc]
    def __init__(self, wires: dict[int, Wire], now: Callable[[], float]) -> None:
        super().__init__(pin_class=WiredPin)
        self.wires = wires
        self.now = now
