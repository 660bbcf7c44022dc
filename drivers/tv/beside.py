"""The digits and LEDs that are drawn beside the matrix. If the TV fails, so do they."""

from typing import Annotated, Literal

from msgspec import Meta

from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator
from funfair.drivers.core.settings import DeviceSettings
from funfair.drivers.digits.display import Digits, DigitSettings
from funfair.drivers.tv.hdmi import Hdmi
from funfair.games.kit.colours import OF_BUTTON


class TvDigitSettings(DigitSettings, frozen=True, kw_only=True):
    chip: Literal["hdmi"] = "hdmi"


class TvLedSettings(DeviceSettings, frozen=True, kw_only=True):
    chip: Literal["hdmi"] = "hdmi"
    extra: Annotated[tuple[str, ...], Meta(max_length=64)] | None = None
    """The names of more lamps. Left out, each extra button that is no sensor has one."""

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*OF_BUTTON, *map(str.lower, self.extra or ())]))


class TvDigits(Digits):
    Settings = TvDigitSettings

    def __init__(self, settings: TvDigitSettings, board: Board, report: Report) -> None:
        self._tv = board.driver("matrix", Hdmi)
        super().__init__(settings, self._tv.bus, report, self._tv)

    def write(self, patterns: list[int]) -> Steps:
        self._tv.show_digits(patterns)
        return ()

    def self_test(self, operator: Operator) -> None:
        self.show(number := "12345678"[: self._count])
        operator.confirm(f"Does the TV read {number}?", "run `funfair selftest matrix`")


class TvLeds(Driver):
    Settings = TvLedSettings

    def __init__(self, settings: TvLedSettings, board: Board, report: Report) -> None:
        self._tv = board.driver("matrix", Hdmi)
        super().__init__(self._tv.bus, report, self._tv)
        self._lamps = dict.fromkeys(settings.names, False)

    def show(self, *names: str) -> None:
        if (lamps := {name: name in names for name in self._lamps}) != self._lamps:
            self._lamps = lamps
            self._tv.show_lamps(lamps)

    def clear(self) -> None:
        self.show()

    def set_up(self) -> Steps:
        self._tv.show_lamps(self._lamps)
        return ()

    def view(self) -> dict[str, bool]:
        return self._lamps

    def self_test(self, operator: Operator) -> None:
        self.show(*self._lamps)
        operator.confirm("Are all the lamps on the TV lit?", "run `funfair selftest matrix`")
