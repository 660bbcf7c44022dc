"""Self-tests and calibrations. One runs at a time, on its own thread, while the games wait."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future

from funfair.daemon.cabinet.cabinet import Cabinet
from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.core.driver import OK, Driver
from funfair.drivers.core.operator import E, ProcedureError
from funfair.games.engine import DeviceDownError, WrongPhaseError
from funfair.games.kit import Event, Press

log = logging.getLogger(__name__)

ANSWER_SECONDS = 600.0


class Conversation:
    """The `Operator` of one procedure. `lines` go to the client, and answers come back."""

    def __init__(self, device: str) -> None:
        self.device = device
        self.lines: deque[dict[str, str]] = deque()
        self.outcome: Future[None] = Future()
        self._news = threading.Condition()
        self._reports: deque[Event] = deque(maxlen=10_000)
        self._answers: deque[str] = deque(maxlen=1)
        self._aborted: str | None = None

    def hear(self, device: str, event: Event) -> None:
        if device == self.device:
            with self._news:
                self._reports.append(event)
                self._news.notify()

    def answer(self, text: str) -> None:
        with self._news:
            self._answers.append(text)
            self._news.notify()

    def abort(self, because: str) -> None:
        with self._news:
            self._aborted = because
            self._news.notify()

    def say(self, text: str) -> None:
        self._reports.clear()  # what is asked for now is not answered by what happened before
        self.lines.append({"say": text})

    def ask(self, question: str) -> str:
        return self._question({"ask": question})

    def confirm(self, question: str, otherwise: str) -> None:
        if not self._question({"confirm": question}).strip().lower().startswith("y"):
            raise ProcedureError(otherwise)

    def wait(self, seconds: float) -> None:
        self._wait_for(lambda: False, seconds)

    def expect(
        self,
        kind: type[E],
        otherwise: str,
        such_that: Callable[[E], bool] = lambda _event: True,
        seconds: float = 20.0,
    ) -> E:
        deadline = time.monotonic() + seconds
        while self._wait_for(lambda: self._reports, deadline - time.monotonic()):
            event = self._reports.popleft()
            if isinstance(event, kind) and such_that(event):
                return event
        raise ProcedureError(otherwise)

    def collect(self, kind: type[E], seconds: float) -> list[E]:
        self._reports.clear()
        self.wait(seconds)
        return [event for event in self._reports.copy() if isinstance(event, kind)]

    def _question(self, line: dict[str, str]) -> str:
        self._answers.clear()
        self.lines.append(line)
        if not self._wait_for(lambda: self._answers, ANSWER_SECONDS):
            raise ProcedureError("nobody answered")
        self._reports.clear()
        return self._answers.popleft()

    def _wait_for(self, condition: Callable[[], object], seconds: float) -> bool:
        with self._news:
            met = self._news.wait_for(lambda: self._aborted or condition(), seconds)
        if self._aborted:
            raise ProcedureError(f"it was cut short: {self._aborted}")
        return bool(met)


class Workshop:
    """The control thread begins each procedure."""

    def __init__(self, cabinet: Cabinet) -> None:
        self._cabinet = cabinet
        self._latest: Conversation | None = None

    @property
    def conversation(self) -> Conversation | None:
        """That of the procedure that is running."""
        latest = self._latest
        return None if latest is None or latest.outcome.done() else latest

    def self_test(self, device: str) -> Conversation:
        return self._begin(device, lambda driver, operator: driver.self_test(operator))

    def calibrate(self, device: str) -> Conversation:
        return self._begin(device, self._calibrate)

    def abort(self, because: str) -> list[Future[None]]:
        """Any thread. If a procedure is running, a future says when it has ended."""
        if (conversation := self.conversation) is None:
            return []
        conversation.abort(because)
        self._cabinet.hardware.halt()
        return [conversation.outcome]

    def _begin(
        self, device: str, procedure: Callable[[Driver, Conversation], None]
    ) -> Conversation:
        if self.conversation is not None:
            raise WrongPhaseError("another self-test or calibration is running")
        hardware = self._cabinet.hardware
        if device not in hardware.drivers:
            raise DeviceDownError(device, "the config has none")
        curable = procedure == self._calibrate and hardware.drivers[device].chip_health is OK
        if not curable and (cause := hardware.trouble(device)):
            raise DeviceDownError(device, cause)
        conversation, game = Conversation(device), self._cabinet.game

        def hear(source: str, event: Event) -> None:
            if device != "buttons" and event == Press("stop"):
                conversation.abort("stop was pressed")
            conversation.hear(source, event)

        def run() -> None:
            try:
                lent.result()
                procedure(hardware.drivers[device], conversation)
                if cause := hardware.trouble(device):
                    raise DeviceDownError(device, cause)
            except (DeviceError, TimeoutError) as error:
                cause = str(error) or hardware.trouble(device) or "it did not answer in time"
                raise ProcedureError(cause) from error
            finally:
                game.take_back(hear).result()

        def run_and_report() -> None:
            try:
                run()
            except Exception as error:
                conversation.outcome.set_exception(error)
            else:
                conversation.outcome.set_result(None)

        self._latest, lent = conversation, game.lend(device, hear)
        threading.Thread(target=run_and_report, name="workshop", daemon=True).start()
        return conversation

    def _calibrate(self, driver: Driver, conversation: Conversation) -> None:
        device = conversation.device
        if driver.Calibration is None:
            raise ProcedureError(f"{device} has nothing to calibrate")
        calibration = driver.calibrate(conversation)
        conversation.wait(0)  # raises if it was cut short, as by a reload
        try:
            driver.adopt(calibration)
            simulated = device in self._cabinet.hardware.models
            self._cabinet.calibrations.store(device, calibration, simulated)
        except (OSError, ValueError) as error:
            raise ProcedureError(f"the calibration was not stored: {error}") from error
        self._cabinet.hardware.restore_calibrations()
        log.info("%s was calibrated: %s", device, calibration)
        conversation.say(f"Stored {calibration}.")
