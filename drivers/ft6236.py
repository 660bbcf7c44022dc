"""FT6236: the touch controller on the LCD's glass."""

import math
from collections.abc import Iterator

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import Timer
from funfair.drivers.buses.i2c import NoAnswerError
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator, ProcedureError
from funfair.drivers.core.pins import Pin
from funfair.drivers.core.settings import Claim, I2cAddress, I2cSettings, require_pi_pin
from funfair.drivers.core.symptom import Symptom
from funfair.games.kit import Touch

TOUCHES = 0x02  # their number; the first one's X and Y follow
CHIP_ID = 0xA3

IDENTITIES = (0x36, 0x06, 0x64)  # FT6236, FT6206, and FT6236U or FT6336U
LIFTED = 0x40  # set in the events "up" and "ignore"
WAKE_SECONDS = 0.3  # after its reset line rises
POLL_SECONDS = 0.01
QUIET_SAMPLES = 3  # in mid-press, it gives single samples with no touch
STUCK_SECONDS = 30.0
STUCK_PIXELS = 10

WIDTH, HEIGHT = 320, 240


class TouchSettings(I2cSettings, frozen=True, kw_only=True):
    address: I2cAddress = 0x38
    interrupt_pin: Pin | None = None
    """Left out, the chip is polled."""
    swap_xy: bool = True
    """The chip's X runs along the LCD's short side."""
    flip_x: bool = True
    """Mirror left and right."""
    flip_y: bool = False
    """Mirror top and bottom."""

    def claims(self) -> Iterator[Claim]:
        yield from super().claims()
        require_pi_pin("interrupt_pin", self.interrupt_pin, "it tells the Pi to read the touch")
        if self.interrupt_pin:
            yield Claim(self.interrupt_pin, "interrupt_pin")


class Ft6236(Driver):
    """Reports `Touch` once for each finger that comes down: x and y, in the LCD's pixels."""

    Settings = TouchSettings

    def __init__(self, settings: TouchSettings, board: Board, report: Report) -> None:
        self._i2c = board.i2c(settings, "hold its RESET pin high")
        super().__init__(self._i2c.bus, report)
        self._settings = settings
        pin = settings.interrupt_pin
        self._interrupt = (board.gpio(), pin.number) if pin else None
        self._polling: Timer | None = None
        self._held = False
        self._quiet = 0
        self._resting_at: tuple[int, int] | None = None
        self._misses = 0
        self._stuck = Symptom(STUCK_SECONDS, self.bus.now)
        self._line_is_active = False
        self._line_moved_at = self.bus.now()
        self._unannounced = False
        self._line_is_dead = False

    def set_up(self) -> Steps:
        try:
            self._identify()
        except NoAnswerError:
            yield WAKE_SECONDS
            self._identify()
        if self._interrupt:
            gpio, number = self._interrupt
            gpio.watch_edges(number, self._interrupted)

    def check(self) -> None:
        self._identify()
        if self._polling is None:
            self._read()
        # A touch that was seen at the last check has had time to move the line.
        line_is_quiet = self.bus.now() - self._line_moved_at > STUCK_SECONDS
        self._line_is_dead = line_is_quiet and (self._line_is_dead or self._unannounced)
        is_touched = self._resting_at is not None
        self._unannounced = bool(self._interrupt) and is_touched and not self._line_is_active
        if self._stuck.lasts(is_touched):
            self.set_unfit("it feels a touch that never ends; wipe the glass, and loosen its frame")
        elif self._line_is_dead:
            self.set_unfit("a touch does not move its interrupt line; check `interrupt_pin`")
        else:
            self.set_unfit(None)

    def listening_changed(self) -> None:
        self._stop_polling()
        self._start_polling()

    def self_test(self, operator: Operator) -> None:
        touches = []
        for corner in ("top left", "top right"):
            operator.say(f"Touch the LCD near its {corner} corner.")
            advice = "no touch was felt; check the ribbon and the interrupt line"
            touch = operator.expect(Touch, advice)
            touches.append((touch.x, touch.y))
        (x, y), (then_x, then_y) = touches
        if math.dist(*touches) < HEIGHT / 4:
            raise ProcedureError("both touches were felt in one place; check the ribbon")
        if abs(then_y - y) > abs(then_x - x):
            raise ProcedureError("the axes are crossed; change swap_xy")
        backwards = ["flip_x"] * (then_x < x) + ["flip_y"] * (y > HEIGHT / 2)
        if backwards:
            raise ProcedureError(f"the touch is mirrored; change {' and '.join(backwards)}")

    def _identify(self) -> None:
        if (identity := self._i2c.read(CHIP_ID)[0]) not in IDENTITIES:
            raise DeviceError(
                f"the chip says that it is 0x{identity:02X}, not an FT6236 (0x36); "
                "check the part and its wiring"
            )

    def _interrupted(self, active: bool, _at: float) -> None:
        if active != self._line_is_active:
            self._line_is_active, self._line_moved_at = active, self.bus.now()
        if active:
            self.run_once(self._start_polling)

    def _start_polling(self) -> None:
        if self.listening and self._polling is None:
            self._quiet = 0
            self._polling = self.every(POLL_SECONDS, self._poll)
            self._poll()

    def _stop_polling(self) -> None:
        if self._polling is not None:
            self._polling.cancel()
        self._polling = None

    def _read(self) -> tuple[int, int] | None:
        """Where a finger is on the glass. It also notes whether that is where it was before."""
        count, x_high, x_low, y_high, y_low = self._i2c.read(TOUCHES, 5)
        finger = (x_high & 0x0F) << 8 | x_low, (y_high & 0x0F) << 8 | y_low
        # An idle chip may give FF in every register.
        if count not in (1, 2) or x_high & LIFTED or max(finger) > WIDTH:
            self._misses += 1
            if self._misses >= QUIET_SAMPLES:
                self._resting_at = None
            return None
        self._misses = 0
        if self._resting_at is None or math.dist(finger, self._resting_at) > STUCK_PIXELS:
            self._resting_at = finger
            self._stuck.lasts(False)
        return finger

    def _poll(self) -> None:
        if finger := self._read():
            self._quiet = 0
            if not self._held:
                self._held = True
                self.report(Touch(*self._on_lcd(*finger)))
            return
        self._quiet += 1
        if self._quiet >= QUIET_SAMPLES:
            self._held = False
            if self._interrupt:
                self._stop_polling()

    def _on_lcd(self, x: int, y: int) -> tuple[int, int]:
        settings = self._settings
        if settings.swap_xy:
            x, y = y, x
        x, y = min(x, WIDTH - 1), min(y, HEIGHT - 1)
        return WIDTH - 1 - x if settings.flip_x else x, HEIGHT - 1 - y if settings.flip_y else y
