"""What tilt and sticks on a gamepad share."""

import math
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from funfair.drivers.buses.errors import SettingError
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator, ProcedureError
from funfair.drivers.core.settings import DeviceSettings
from funfair.drivers.gamepad.controls import Controls
from funfair.drivers.gamepad.hub import hub_of
from funfair.drivers.gamepad.learning import try_controls

SETTLE_SECONDS = 1.0


def usual(pad: str, key: str) -> Controls:
    return Controls((f"gamepad.{pad}", f"key.{key}"))


class GamepadSettings(DeviceSettings, frozen=True, kw_only=True):
    reads_input: ClassVar[bool] = True
    extras: ClassVar[tuple[str, ...]] = ()
    """The keys that most games can do without."""

    chip: Literal["gamepad"] = "gamepad"
    dead_zone_percent: Annotated[float, Meta(ge=0, le=50)] = 15
    """So much of a stick's throw on either side of the middle counts as the middle."""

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
    """It is down while nothing that is plugged in can work one of its directions."""

    table: ClassVar[str]

    def __init__(self, settings: GamepadSettings, board: Board, report: Report) -> None:
        self.hub = hub_of(board)
        super().__init__(self.hub, report)
        self._bindings = settings.bindings
        self._controls = settings.controls
        self._extras = settings.extras
        self._dead_zone = settings.dead_zone_percent / 100
        self.hub.join(self._controls, self._plugged)

    def set_up(self) -> Steps:
        return self.hub.set_up()

    def self_test(self, operator: Operator) -> None:
        try_controls(operator, self.hub, self.table, self._bindings)
        operator.wait(SETTLE_SECONDS)
        if (rest := self.hub.level(self._controls)) > self._dead_zone:
            enough = 5 * math.ceil(20 * rest + 0.5)
            cure = f"set dead_zone_percent = {enough} under [devices.{self.table}]"
            raise ProcedureError(
                f"a stick rests {round(100 * rest)} % off centre; "
                + (cure if enough <= 50 else "let go of it, or use another pad")
            )

    def position(self, negative: str, positive: str) -> float:
        """From -1 to 1, between two keys of the table."""
        return self._level(positive) - self._level(negative)

    def _level(self, key: str) -> float:
        beyond = self.hub.level(self._bindings[key]) - self._dead_zone
        return max(0.0, beyond / (1 - self._dead_zone))

    def _plugged(self) -> None:
        plugged_in = self.hub.plugged_in
        dead = plugged_in.unreached(self._bindings)
        controls = [control for key in dead for control in self._bindings[key]]
        cause = plugged_in.absence(controls, controls)
        if cause and plugged_in.reaches(self._controls):
            cause += f", so nothing works {', '.join(dead)}"
        works = plugged_in.reaches(self._controls) and set(dead) <= set(self._extras)
        self.set_unfit(None if works else cause)
        self.set_note(cause)
