"""What tilt and sticks on a gamepad share."""

from typing import ClassVar, Literal

from funfair.drivers.buses.errors import SettingError
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator
from funfair.drivers.core.settings import DeviceSettings
from funfair.drivers.gamepad.controls import Controls
from funfair.drivers.gamepad.hub import hub_of
from funfair.drivers.gamepad.learning import try_controls


def usual(pad: str, key: str) -> Controls:
    return Controls((f"gamepad.{pad}", f"key.{key}"))


class GamepadSettings(DeviceSettings, frozen=True, kw_only=True):
    reads_input: ClassVar[bool] = True

    chip: Literal["gamepad"] = "gamepad"

    def __post_init__(self) -> None:
        if not self.controls:
            raise SettingError("", "no control is named; name one, or leave the table out")

    @property
    def bindings(self) -> dict[str, Controls]:
        values = {key: getattr(self, key) for key in self.__struct_fields__}
        return {key: value for key, value in values.items() if isinstance(value, Controls)}

    @property
    def controls(self) -> list[str]:
        return [control for controls in self.bindings.values() for control in controls]


class GamepadDriver(Driver):
    """It is down while neither a gamepad nor a keyboard can work it."""

    table: ClassVar[str]

    def __init__(self, settings: GamepadSettings, board: Board, report: Report) -> None:
        self.hub = hub_of(board)
        super().__init__(self.hub, report)
        self._bindings = settings.bindings
        self._controls = settings.controls
        self.hub.join(self._controls, self._plugged)

    def set_up(self) -> Steps:
        return self.hub.set_up()

    def self_test(self, operator: Operator) -> None:
        try_controls(operator, self.hub, self.table, self._bindings)

    def position(self, negative: str, positive: str) -> float:
        """From -1 to 1, between two keys of the table."""
        return self.hub.level(self._bindings[positive]) - self.hub.level(self._bindings[negative])

    def _plugged(self) -> None:
        hub, controls = self.hub, self._controls
        self.set_unfit(None if hub.reaches(controls) else hub.absence(controls))
