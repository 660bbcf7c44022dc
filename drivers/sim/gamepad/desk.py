"""The one gamepad and the one keyboard that a simulated cabinet's devices share."""

from collections.abc import Sequence

from funfair.drivers.buses.input_ports import EV_ABS, EV_KEY
from funfair.drivers.gamepad.controls import KEYS, MOST_AXES, MOST_BUTTONS
from funfair.drivers.gamepad.driver import GamepadSettings
from funfair.drivers.gamepad.layouts import BTN_GAMEPAD, BTN_TRIGGER_HAPPY, layout_of
from funfair.drivers.sim.core.model import Fault, Model
from funfair.drivers.sim.core.world import World
from funfair.drivers.sim.gamepad.ports import SimDevice, SimInputs

THROW = 32767
FIRST_REPORT_SECONDS = 0.05


class Desk(SimInputs):
    """The pad has every button and axis that a config can name."""

    def __init__(self) -> None:
        super().__init__()
        keys = [*range(BTN_GAMEPAD, BTN_GAMEPAD + 15)]
        keys += range(BTN_TRIGGER_HAPPY, BTN_TRIGGER_HAPPY + MOST_BUTTONS - len(keys))
        self._layout = layout_of(0, 0, keys, range(MOST_AXES))
        axes = {
            axis: (0 if axis in self._layout.triggers else -THROW, THROW)
            for axis in range(MOST_AXES)
        }
        self.pad = SimDevice("Simulated gamepad", keys, axes)
        self.keyboard = SimDevice("Simulated keyboard", KEYS, {})
        self.set_fault("none")

    @classmethod
    def of(cls, world: World) -> "Desk":
        if not isinstance(world.inputs, Desk):
            world.inputs = cls()
        return world.inputs

    def set_fault(self, fault: Fault) -> None:
        """USB checks what it carries, so every fault ends with the devices gone."""
        for device in (self.pad, self.keyboard):
            (self.plug if fault == "none" else self.unplug)(device)

    def push(self, controls: Sequence[str], level: float, dead_zone: float = 0.0) -> None:
        """Move the first of these so that a driver reads `level`, as nearly as it can."""
        if not controls:
            return
        name = controls[0].removeprefix("gamepad.")
        name = next((raw for raw, known in self._layout.names.items() if known == name), name)
        if name.startswith("axis"):
            reach = level and dead_zone + (1 - dead_zone) * min(1.0, level)
            value = round(THROW * reach)
            self.pad.send(EV_ABS, int(name[4:-1]), value if name.endswith("+") else -value)
            return
        on_pad = name.startswith("button")
        codes = self._layout.buttons if on_pad else KEYS
        code = next(code for code, known in codes.items() if known == name)
        (self.pad if on_pad else self.keyboard).send(EV_KEY, code, level >= 0.5)


class DeskModel(Model):
    def __init__(self, settings: GamepadSettings, world: World) -> None:
        super().__init__(world)
        self._dead_zone = settings.dead_zone_percent / 100
        self.desk = Desk.of(world)
        self._positions: dict[Sequence[str], float] = {}

    def set_fault(self, fault: Fault) -> None:
        super().set_fault(fault)
        self.desk.set_fault(fault)
        if fault == "none":  # the hand is still there, and the pad says so in its first report
            self._positions.clear()
            self.world.thread.call_later(FIRST_REPORT_SECONDS, lambda: self.set(self.get()))

    def move(self, negative: Sequence[str], positive: Sequence[str], position: float) -> None:
        """Only if it has changed: another device's model may be holding the same stick."""
        if position != self._positions.get(positive, 0.0):
            self._positions[positive] = position
            away, towards = (negative, positive) if position > 0 else (positive, negative)
            self.desk.push(away, 0)
            self.desk.push(towards, abs(position), self._dead_zone)
