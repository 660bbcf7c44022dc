"""A passive piezo on one of the Pi's pins."""

from collections.abc import Iterable, Iterator, Sequence

from funfair.drivers.buses.gatekeeper import Priority, Timer
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator
from funfair.drivers.core.pins import Pin
from funfair.drivers.core.settings import Claim, DeviceSettings, require_pi_pin

HIGHEST_HZ = 10_000  # lgpio's limit
SHORTEST_BEEP_SECONDS = 0.045  # out of silence, lgpio starts a tone up to 21 ms late


class BuzzerSettings(DeviceSettings, frozen=True, kw_only=True):
    pin: Pin

    def claims(self) -> Iterator[Claim]:
        require_pi_pin("pin", self.pin, "I2C is too slow for a tone")
        yield Claim(self.pin, "pin")

    @property
    def safe_off_pin(self) -> int:
        """A tone that is cut off can leave the pin high."""
        return self.pin.number


def audible(notes: Iterable[tuple[float, float]]) -> Iterator[tuple[float, float]]:
    """Lengthen each short note that follows silence, at the cost of the rests after it."""
    owed, sounding = 0.0, False
    for hz, seconds in notes:
        if not hz:
            repaid = min(owed, seconds / 2)
            owed, seconds = owed - repaid, seconds - repaid
        elif not sounding and seconds < SHORTEST_BEEP_SECONDS:
            owed, seconds = owed + SHORTEST_BEEP_SECONDS - seconds, SHORTEST_BEEP_SECONDS
        sounding = bool(hz)
        yield hz, seconds


class Buzzer(Driver):
    Settings = BuzzerSettings

    def __init__(self, settings: BuzzerSettings, board: Board, report: Report) -> None:
        self._gpio = board.gpio()
        super().__init__(self._gpio, report)
        self._pin = settings.pin
        self._muted = False
        self._tune: tuple[tuple[float, float], ...] = ()
        self._tunes_begun = 0
        self._next_note: Timer | None = None
        self._hz = 0.0

    def play(self, notes: Sequence[tuple[float, float]]) -> None:
        """Play (hertz, seconds) pairs, in place of whatever is playing. 0 Hz is a rest."""
        self._tune = () if self._muted else tuple(notes)
        self._tunes_begun += 1
        self.run_once(self._begin, Priority.URGENT)

    def stop(self) -> None:
        if self._tune:
            self.play(())

    def set_volume(self, volume: int) -> None:
        """A piezo has no volume, but 0 silences it."""
        self._muted = volume == 0
        if self._muted:
            self.stop()

    def halt(self) -> None:
        self.stop()

    def set_up(self) -> Steps:
        self._gpio.claim_buzzer(self._pin.number)
        return self.leave_safe()

    def leave_safe(self) -> Steps:
        self._sound(0)
        return ()

    def view(self) -> dict[str, object]:
        return {"hz": self._hz, "tune": self._tune, "tunes_begun": self._tunes_begun}

    def self_test(self, operator: Operator) -> None:
        self.play([(523, 0.3), (659, 0.3), (784, 0.3)])
        operator.confirm(
            "Did you hear three rising tones?",
            f"it takes a passive piezo between {self._pin} and ground, and a volume above 0",
        )

    def _begin(self) -> None:
        if self._next_note is not None:
            self._next_note.cancel()
        self._play_on(audible(self._tune))

    def _play_on(self, notes: Iterator[tuple[float, float]]) -> None:
        hz, seconds = next(notes, (0, None))
        self._sound(hz)
        if seconds is not None:
            self._next_note = self.later(seconds, lambda: self._play_on(notes))

    def _sound(self, hz: float) -> None:
        self._hz = min(hz, HIGHEST_HZ)
        self._gpio.tone(self._pin.number, self._hz)
