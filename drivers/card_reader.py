"""The punched-card reader: five lamps that face five photoresistors on the ADC."""

import math
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct

from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator, ProcedureError
from funfair.drivers.core.settings import AdcChannel, AdcInput, Claim, DeviceSettings
from funfair.drivers.core.symptom import Symptom
from funfair.drivers.mcp3008 import FULL_SCALE, Mcp3008
from funfair.games.core.events import NO_CARD
from funfair.games.kit import air

SENSORS = 5
EMPTY = NO_CARD
PART_WAY_IN = 0

# On each sensor's own scale: 0 behind card, and 100 behind a hole.
COVERED = 20
OPEN = 60
SETTLE_SECONDS = 0.2
# On a card that creeps in askew, one outer hole is open while the other only glimmers.
GLIMMER = 7
GLIMMER_SETTLE_SECONDS = 0.8

# Between card and hole, of 1023. The least is enough only where it halves the reading.
GOOD_CONTRAST = 60
LEAST_CONTRAST = 20
LONGEST_DARK_SECONDS = 30.0
STUCK_SECONDS = 30.0
SHORTED = FULL_SCALE - 1  # no light brings a photoresistor so near to 0 ohms

# Between them, these show each sensor both ways, and any two that are swapped.
TEST_CARDS = {17: "Player 2", 4: "Guardian", 3: "Ebb", 10: "Imp"}
# Each has holes where the other has none, whichever way up it goes in.
CALIBRATION_CARDS = {27: "Brink", 4: "Guardian"}

Five = Meta(min_length=SENSORS, max_length=SENSORS)
Readings = Annotated[tuple[Annotated[int, Meta(ge=0, le=1023)], ...], Five]


class CardReaderSettings(DeviceSettings, frozen=True, kw_only=True):
    channels: Annotated[tuple[AdcChannel, ...], Five] = (0, 1, 2, 3, 4)
    """The ADC channels of the five photoresistors, from one side of the slot to the other."""

    def claims(self) -> Iterator[Claim]:
        return (Claim(AdcInput(channel), "channels") for channel in self.channels)


class LightLevels(Struct, frozen=True):
    """What each sensor reads, of 1023."""

    behind_card: Readings = (20,) * SENSORS
    behind_hole: Readings = (900,) * SENSORS


def either_way_up(holes: int) -> int:
    return min(holes, int(f"{holes:0{SENSORS}b}"[::-1], 2))


class CardReader(Driver):
    """Reports `CardRead` once for each insertion, and `Slot` when it fills or empties."""

    Settings = CardReaderSettings
    Calibration = LightLevels
    sample_seconds = 0.025

    def __init__(self, settings: CardReaderSettings, board: Board, report: Report) -> None:
        self._adc = board.driver("adc", Mcp3008)
        super().__init__(self._adc.bus, report, self._adc)
        self._channels = settings.channels
        self._raw = [0] * SENSORS
        self._holes: int | None = None  # None while a sensor is neither covered nor open
        self._holes_since = self._glimmered_at = self._lit_at = -math.inf
        self._armed = False
        self._empty: bool | None = None
        self._has_seen_light = False
        self._calibrating = False
        self._in_the_dark = False
        self._stuck = [Symptom(STUCK_SECONDS, self.bus.now) for _ in range(SENSORS)]

    def set_up(self) -> Steps:
        self._holes = None
        self._glance()
        return ()

    def check(self) -> None:
        if not self.listening:
            self._glance()

    def listening_changed(self) -> None:
        self._holes = None
        if self.listening:
            self._glance()

    def sample(self) -> None:
        holes, glimmer = self._read()
        now = self.bus.now()
        if holes != self._holes:
            self._holes, self._holes_since, self._glimmered_at = holes, now, now
        if glimmer:
            self._glimmered_at = now
        settled_at = min(
            self._glimmered_at + SETTLE_SECONDS, self._holes_since + GLIMMER_SETTLE_SECONDS
        )
        if holes is None or now < settled_at - 1e-6:
            return
        self._note_slot(holes == EMPTY)
        if self._armed and holes not in (EMPTY, PART_WAY_IN):
            self._armed = False
            self.report(air.CardRead(either_way_up(holes)))

    def view(self) -> dict[str, object]:
        return {"code": self._holes}

    def adopt(self, calibration: LightLevels) -> None:
        pairs = zip(self._channels, calibration.behind_card, calibration.behind_hole, strict=True)
        for channel, card, hole in pairs:
            if hole - card < min(GOOD_CONTRAST, max(LEAST_CONTRAST, hole / 2)):
                raise ValueError(
                    f"channel {channel} reads {hole} behind a hole and {card} behind card; "
                    "check the cards, its lamp, and the order of `channels`. If both are low, "
                    "give its sensor a larger resistor to ground, such as 10 k"
                )
        if calibration != self.calibration:
            super().adopt(calibration)
            self.set_unfit(None)  # until the next reading, which is judged by the new levels

    def self_test(self, operator: Operator) -> None:
        advice = "run `funfair calibrate card_reader`"
        for code, name in TEST_CARDS.items():
            operator.say(f"Empty the slot, then push in {name} (card {code}).")
            read = operator.expect(air.CardRead, f"no card was read; {advice}").code
            if read != code:
                raise ProcedureError(
                    f"that read as card {read}; check the order of `channels`, or {advice}"
                )

    def calibrate(self, operator: Operator) -> LightLevels:
        levels = {False: [0] * SENSORS, True: [0] * SENSORS}
        self._calibrating = True
        try:
            for code, name in CALIBRATION_CARDS.items():
                operator.ask(f"Push {name} (card {code}) all the way in, and leave it. Ready?")
                samples = []
                for _ in range(10):
                    operator.wait(0.05)
                    samples.append(self._raw)
                for sensor, readings in enumerate(zip(*samples, strict=True)):
                    levels[bool(code >> sensor & 1)][sensor] = round(sum(readings) / len(readings))
            operator.ask("Take it out. Done?")
        finally:
            self._calibrating = False
        return LightLevels(tuple(levels[False]), tuple(levels[True]))

    def _glance(self) -> None:
        """Between games nothing is sampled, but a card may come or go."""
        holes, _ = self._read()
        if not self._in_the_dark:
            self._note_slot(holes == EMPTY)

    def _note_slot(self, empty: bool) -> None:
        self._armed |= empty
        if empty != self._empty:
            self._empty = empty
            self.report(air.Slot(empty))

    def _read(self) -> tuple[int | None, bool]:
        """The holes, and whether a covered sensor glimmers."""
        self._raw = [self._adc.read(channel) for channel in self._channels]
        cards, holes = self.calibration.behind_card, self.calibration.behind_hole
        levels = [
            100 * (reading - card) / (hole - card)
            for reading, card, hole in zip(self._raw, cards, holes, strict=True)
        ]
        self._judge_light(levels)
        if self._in_the_dark or any(COVERED < level < OPEN for level in levels):
            return None, False
        code = sum(1 << sensor for sensor, level in enumerate(levels) if level >= OPEN)
        return code, any(GLIMMER < level <= COVERED for level in levels)

    def _judge_light(self, levels: list[float]) -> None:
        """Too little light makes it unfit and not failed, because calibration may be the cure."""
        now = self.bus.now()
        if max(levels) > GLIMMER or self._calibrating:
            self._lit_at = now
        self._has_seen_light |= min(levels) >= OPEN
        # Some light gets through a card, so much less than that is a lamp or a wire.
        pairs = zip(self._raw, self.calibration.behind_card, strict=True)
        dark = [reading < min(5, card / 3 - 2) for reading, card in pairs]
        advice = "" if any(dark) else "take any card out, or "
        if not self._has_seen_light:
            # With one lamp out, an empty slot has the holes of a real card.
            dark = [level < OPEN for level in levels]
        elif now - self._lit_at > LONGEST_DARK_SECONDS:
            dark = [True] * SENSORS
        channels = [str(c) for c, is_dark in zip(self._channels, dark, strict=True) if is_dark]
        self._in_the_dark = bool(channels)
        stuck = self._find_stuck(levels)
        if not channels:
            self.set_unfit(stuck)
        elif not self._calibrating:
            self.set_unfit(
                f"no light on ADC channel {', '.join(channels)}; {advice}check the lamps and the "
                "sensors' wires. For a dim reader, run `funfair calibrate card_reader`"
            )

    def _find_stuck(self, levels: list[float]) -> str | None:
        """A sensor that is always half lit lets no card be read, and a shorted one gives holes."""
        cause = None
        for sensor, spell in enumerate(self._stuck):
            reading = self._raw[sensor]
            shorted = reading >= SHORTED > self.calibration.behind_hole[sensor]
            if spell.lasts(not self._calibrating and (shorted or COVERED < levels[sensor] < OPEN)):
                cause = (
                    f"ADC channel {self._channels[sensor]} stays at {reading}; take any card out, "
                    "check that sensor's lamp and wires, and run `funfair calibrate card_reader`"
                )
        return cause
