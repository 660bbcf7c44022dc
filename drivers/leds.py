"""LEDs and lamps, each lit by a high pin."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import field

from funfair.drivers.buses.errors import SettingError
from funfair.drivers.buses.gatekeeper import Job
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator
from funfair.drivers.core.pins import Pin
from funfair.drivers.core.settings import BY_NAME, Claim, DeviceSettings
from funfair.drivers.mcp23017 import Mcp23017
from funfair.games.kit.colours import OF_BUTTON


class LedSettings(DeviceSettings, frozen=True, kw_only=True):
    red: Pin | None = None
    green: Pin | None = None
    yellow: Pin | None = None
    blue: Pin | None = None
    extra: Annotated[dict[str, Pin], BY_NAME] = field(default_factory=dict)
    """More lamps, by any names. One that is named after a button is that button's lamp."""

    @property
    def pins(self) -> dict[str, Pin]:
        pins = {"red": self.red, "green": self.green, "yellow": self.yellow, "blue": self.blue}
        return {name: pin for name, pin in pins.items() if pin is not None} | self.extra

    @property
    def names(self) -> list[str]:
        return list(self.pins)

    def claims(self) -> Iterator[Claim]:
        if not self.pins:
            raise SettingError("", "no pin is named; name one, or leave the table out")
        for name, pin in self.pins.items():
            if name in self.extra and name in OF_BUTTON:
                raise SettingError(f"extra.{name}", "move it up, into [devices.leds]")
            yield Claim(pin, f"extra.{name}" if name in self.extra else name)


class Leds(Driver):
    """Runs on the GPIO gatekeeper if it has any Pi pin, so that a stuck I2C bus spares those."""

    Settings = LedSettings

    def __init__(self, settings: LedSettings, board: Board, report: Report) -> None:
        self._pins = pins = settings.pins
        self._on_pi = {name: pin.number for name, pin in pins.items() if not pin.chip}
        self._on_expanders: dict[Mcp23017, dict[str, int]] = {}
        for name, pin in pins.items():
            if pin.chip:
                expander = board.driver(pin.chip, Mcp23017)
                expander.add_output(pin.number)
                self._on_expanders.setdefault(expander, {})[name] = pin.number
        if self._on_pi:
            self._gpio = board.gpio()
        bus = self._gpio if self._on_pi else next(iter(self._on_expanders)).bus
        super().__init__(bus, report, *self._on_expanders)
        self._lit: frozenset[str] = frozenset()

    def show(self, *lamps: str) -> None:
        """Light these, and no others."""
        if frozenset(lamps) == self._lit:
            return
        self._lit = frozenset(lamps)
        for expander, numbers in self._on_expanders.items():
            expander.set_outputs(self._levels(numbers))
        if self._on_pi:
            self.run_once(self._write_pi_pins)

    def clear(self) -> None:
        self.show()

    def set_up(self) -> Steps:
        self._write_pi_pins()
        return ()

    def close(self, then: Job) -> None:
        self.clear()  # now: by `leave_safe`, the expander may have closed on its own bus
        super().close(then)

    def view(self) -> dict[str, bool]:
        return {name: name in self._lit for name in self._pins}

    def self_test(self, operator: Operator) -> None:
        for name, pin in self._pins.items():
            self.show(name)
            if name not in OF_BUTTON:
                advice = f"{pin} goes high to light it; a 12 V lamp needs a driver, as a ULN2803 is"
                operator.confirm(f"Is the lamp {name} lit, and no other?", advice)
                continue
            operator.confirm(
                f"Is the {name} LED lit, and no other?",
                f"the {name} LED's long leg goes to {pin} through a resistor, its short to ground",
            )

    def _write_pi_pins(self) -> None:
        if self._on_pi:
            self._gpio.write(self._levels(self._on_pi))

    def _levels(self, numbers: dict[str, int]) -> dict[int, bool]:
        return {number: name in self._lit for name, number in numbers.items()}
