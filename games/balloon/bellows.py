"""Works the pump and the valve, and keeps count of the air: there is no pressure sensor."""

from collections.abc import Callable

from msgspec import Struct

from funfair.games.balloon.rules import JUST_OVER_FULL
from funfair.games.kit import Event, Stage, Timer, air, phrase

RENEW_SECONDS = air.LEASE_SECONDS / 5
REST_SECONDS = air.REST_SECONDS + 0.1
SILENCE_SECONDS = 2.0  # a stroke that is not heard of for so long has been lost
JITTER_PERCENT = 0.5  # a stroke that is over by no more counts as exact, or luck picks the loser


class _Errand(Struct):
    target: float | None  # None: wherever the present stroke stops
    intensity: int
    then: Callable[[], object]


class _Stroke(Struct):
    number: int
    start: float
    target: float
    heard_at: float

    @property
    def sign(self) -> int:
        return 1 if self.target > self.start else -1


class Bellows:
    """An errand takes one stroke, or more if it is interrupted.

    It moves on only from the stage's timers, which a pause freezes, so nothing starts in a pause.
    """

    def __init__(self, stage: Stage) -> None:
        self.volume = 0.0
        self._stage = stage
        self._pump = stage.device("pump", air.Pump)
        self._valve = stage.device("valve", air.Valve)
        self._errand: _Errand | None = None
        self._stroke: _Stroke | None = None
        self._strokes = 0
        self._rested_at = 0.0
        self._timer: Timer | None = None

    @property
    def busy(self) -> bool:
        return self._errand is not None

    @property
    def flow(self) -> int:
        """1 while the pump runs, -1 while the valve does, and otherwise 0."""
        return self._stroke.sign if self._stroke else 0

    @property
    def venting(self) -> bool:
        vent = self._stage.latest(air.VentState)
        return vent is not None and vent.began_at is not None and not vent.finished

    @property
    def known_empty(self) -> bool:
        return self._vent_is_newer_than_pumping() and not self.venting

    @property
    def burst(self) -> bool:
        pump = self._stage.latest(air.PumpState)
        return pump is not None and pump.burst

    def mark_burst(self, burst: bool) -> None:
        self._pump.mark_burst(burst)

    def percent_in(self, pump_seconds: float) -> float:
        pump = self._stage.latest(air.PumpState)
        return 100 * pump_seconds / (pump.fill_seconds if pump else 9)

    def empty(self) -> None:
        """Vent, unless a vent that began after the last pumping has done it or is doing it."""
        if not self._vent_is_newer_than_pumping():
            self._valve.vent()

    def move_to(self, volume: float, intensity: int, then: Callable[[], object]) -> None:
        self._errand = _Errand(round(volume, 6), intensity, then)
        self._go_on()

    def cut_short(self, then: Callable[[], object]) -> None:
        """Stop pumping, and go on once the pump has said how far it got."""
        self._errand = _Errand(None, 0, then)
        if self._stroke is None:
            self._go_on()
        else:
            self._pump.stop()

    def handle(self, event: Event) -> None:
        stroke = self._stroke
        if not isinstance(event, air.AirMoved | air.StrokeEnded):
            return
        if stroke is None or event.stroke != stroke.number:
            return
        stroke.heard_at = self._stage.now
        moved = min(event.percent, abs(stroke.target - stroke.start))
        self.volume = round(stroke.start + stroke.sign * moved, 6)
        if isinstance(event, air.StrokeEnded):
            if event.cause == "done":
                self.volume = stroke.target
            if self._stage.rules_version >= 2:
                self._count_the_rest(stroke, event)
            elif event.cause in ("lease", "limit"):
                self._stage.pause(phrase("pump cut off"))  # since version 2, the cabinet does it
            self._end_stroke()

    def _count_the_rest(self, stroke: _Stroke, ended: air.StrokeEnded) -> None:
        if ended.percent > abs(stroke.target - stroke.start) + JITTER_PERCENT:  # a stall
            self.volume = max(0.0, round(stroke.start + stroke.sign * ended.percent, 6))
        elif ended.cause == "full":  # it can take no more, wherever the owner has set the limit
            self.volume = max(self.volume, JUST_OVER_FULL)
        else:
            return
        if self._errand is not None:
            self._errand.target = None

    def _vent_is_newer_than_pumping(self) -> bool:
        vent, pump = self._stage.latest(air.VentState), self._stage.latest(air.PumpState)
        if vent is None or vent.began_at is None:
            return False
        return pump is None or pump.started_at is None or pump.started_at <= vent.began_at

    def _go_on(self) -> None:
        errand, stage = self._errand, self._stage
        assert errand is not None
        self._set_timer(None)
        if errand.target is None or errand.target == self.volume:
            self._errand = None
            errand.then()
        elif self.venting or stage.now < self._rested_at:
            self._set_timer(stage.after(RENEW_SECONDS, self._go_on))
        else:
            self._strokes += 1
            self._stroke = stroke = _Stroke(self._strokes, self.volume, errand.target, stage.now)
            begin = self._pump.inflate if stroke.sign > 0 else self._valve.deflate
            begin(stroke.number, abs(stroke.target - stroke.start), errand.intensity)
            self._set_timer(stage.every(RENEW_SECONDS, lambda: self._tend(stroke)))

    def _tend(self, stroke: _Stroke) -> None:
        if self._stage.now - stroke.heard_at > SILENCE_SECONDS:
            self._stage.pause(
                phrase("no word from the pump" if stroke.sign > 0 else "no word from the valve")
            )
            self._end_stroke()
        elif stroke.sign > 0:
            self._pump.renew()

    def _end_stroke(self) -> None:
        self._stroke = None
        self._rested_at = self._stage.now + REST_SECONDS
        self._set_timer(self._stage.after(0, self._go_on))

    def _set_timer(self, timer: Timer | None) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = timer
