"""Three potentiometers on the ADC: speed, turn, and one to spare."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator
from funfair.drivers.core.settings import AdcChannel, AdcInput, Claim, DeviceSettings
from funfair.drivers.core.symptom import Symptom
from funfair.drivers.mcp3008 import FULL_SCALE, Mcp3008
from funfair.games.kit import boats

# What a person does for +1 and for -1.
MOVES = {
    "speed": ("forward", "back"),
    "turn": ("left", "right"),
    "aux": ("up", "down"),
}
RAIL_CODES = 8  # this near to ground or 3.3 V, an input may be on no stick at all
STEADY_CODES = 64  # no hand moves a stick further between two reads
SPRUNG = ("speed", "turn")  # aux may be a knob, which stays where it is left
RAILED_SECONDS = 30.0
SHORTEST_THROW_CODES = 100
END_ZONE = 0.04  # of a throw: a stick at its stop must always reach 1
SMALLEST_CHANGE = 0.02  # less is the converter's own flicker


class SticksSettings(DeviceSettings, frozen=True, kw_only=True):
    speed_channel: AdcChannel = 5
    """The ADC channel of the speed stick's wiper."""
    turn_channel: AdcChannel = 6
    """The ADC channel of the turn stick's wiper."""
    aux_channel: AdcChannel = 7
    """The ADC channel of the aux stick's or knob's wiper."""
    dead_zone_percent: Annotated[float, Meta(ge=0, le=50)] = 8
    """So much of the throw on either side of the middle counts as the middle."""
    end_resistors: bool = False
    """Each stick has a resistor at both ends, so a reading at either rail is a broken wire."""

    @property
    def channels(self) -> dict[str, int]:
        return {name: getattr(self, f"{name}_channel") for name in MOVES}

    def claims(self) -> Iterator[Claim]:
        for name, channel in self.channels.items():
            yield Claim(AdcInput(channel), f"{name}_channel")


class Travel(Struct, frozen=True):
    """Each stick's codes at -1, at rest and at +1. They fall if it is wired the other way round."""

    speed: tuple[int, int, int] = (0, 512, FULL_SCALE)
    turn: tuple[int, int, int] = (0, 512, FULL_SCALE)
    aux: tuple[int, int, int] = (0, 512, FULL_SCALE)


def position(code: int, travel: tuple[int, int, int], dead_zone: float) -> float:
    least, middle, most = travel
    sign, end = (1, most) if (code - middle) * (most - middle) >= 0 else (-1, least)
    share = ((code - middle) / (end - middle) - dead_zone) / (1 - END_ZONE - dead_zone)
    return sign * round(min(1.0, share), 2) if share >= 0.005 else 0.0


class Sticks(Driver):
    """Reports `Sticks` when one has moved: speed, turn and aux, each from -1 to 1."""

    Settings = SticksSettings
    Calibration = Travel
    sample_seconds = 0.04

    def __init__(self, settings: SticksSettings, board: Board, report: Report) -> None:
        self._adc = board.driver("adc", Mcp3008)
        super().__init__(self._adc.bus, report, self._adc)
        self._settings = settings
        self._channels = settings.channels
        self._codes: dict[str, int] = {}
        self._reported: list[float] | None = None
        self._railed = {name: Symptom(RAILED_SECONDS, self.bus.now) for name in SPRUNG}

    def set_up(self) -> Steps:
        self.check()
        return ()

    def check(self) -> None:
        codes = {name: self._read(name) for name in MOVES}
        if max(codes.values()) <= RAIL_CODES:
            raise DeviceError("all three sticks read 0; check their plug and their 3.3 V")
        for name, code in codes.items():
            if self._settings.end_resistors and _is_at_a_rail(code):
                raise DeviceError(f"the {name} stick is past its travel; check its three wires")
        self._codes = codes
        # A player may hold a stick at its end for a whole play, but nobody does between plays.
        unheld = not self.listening or self.health.state == "down"
        stuck = [
            name
            for name, spell in self._railed.items()
            if spell.lasts(unheld and _is_at_a_rail(codes[name]))
        ]
        self.set_unfit(
            f"the {stuck[0]} stick stays at its end; check its spring and its three wires"
            if stuck
            else None
        )

    def listening_changed(self) -> None:
        self._reported = None
        if self.listening:
            self.sample()

    def sample(self) -> None:
        self.check()
        dead_zone = self._settings.dead_zone_percent / 100
        positions = [
            position(code, getattr(self.calibration, name), dead_zone)
            for name, code in self._codes.items()
        ]
        if self._reported is None or any(map(_has_moved, self._reported, positions)):
            self._reported = positions
            self.report(boats.Sticks(*positions))

    def adopt(self, calibration: Travel) -> None:
        for name in MOVES:
            low, middle, high = sorted(travel := getattr(calibration, name))
            if middle != travel[1] or min(middle - low, high - middle) < SHORTEST_THROW_CODES:
                raise ValueError(
                    f"the {name} stick must move well to both sides of its middle, but it read "
                    f"{travel}; check that its wiper is on channel {self._channels[name]}"
                )
        super().adopt(calibration)

    def self_test(self, operator: Operator) -> None:
        advice = "check the channels, and run `funfair calibrate sticks`"
        for name, moves in MOVES.items():
            for move, end in zip(moves, (1, -1), strict=True):
                operator.say(f"Push the {name} stick fully {move}.")
                self.run(self.listening_changed)  # it may be there already
                operator.expect(
                    boats.Sticks,
                    f"the {name} stick never read fully {move}; {advice}",
                    partial(_is_at, name, end),
                )
        operator.say("Let go of the sticks.")
        self.run(self.listening_changed)
        operator.expect(
            boats.Sticks,
            f"speed and turn do not rest at 0; {advice}",
            lambda sticks: sticks.speed == sticks.turn == 0,
        )

    def calibrate(self, operator: Operator) -> Travel:
        def codes_after(request: str) -> dict[str, int]:
            operator.ask(f"{request} Ready?")
            self.run(self.listening_changed)
            operator.expect(boats.Sticks, "the sticks gave no reading", seconds=2)
            return self._codes

        rest = codes_after("Let go of the sticks, and put aux in its middle.")
        travel = {}
        for name, moves in MOVES.items():
            most, least = (codes_after(f"Hold {name} fully {move}.")[name] for move in moves)
            travel[name] = (least, rest[name], most)
        return Travel(**travel)

    def _read(self, name: str) -> int:
        """Of two reads that agree, the second: the first carries some of the channel before."""
        channel = self._channels[name]
        for _ in range(2):
            first, second = self._adc.read(channel), self._adc.read(channel)
            if abs(first - second) <= STEADY_CODES:
                return second
        raise DeviceError(f"the {name} stick jumps about; check its wiper on channel {channel}")


def _is_at_a_rail(code: int) -> bool:
    return min(code, FULL_SCALE - code) <= RAIL_CODES


def _has_moved(before: float, now: float) -> bool:
    return now != before and (abs(now - before) >= SMALLEST_CHANGE - 1e-9 or now in (-1, 0, 1))


def _is_at(stick: str, position: float, sticks: boats.Sticks) -> bool:
    return bool(getattr(sticks, stick) == position)
