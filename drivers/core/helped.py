"""A driver whose heavy work is done by a helper process, which several drivers may share."""

import logging

import msgspec

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import Gatekeeper
from funfair.drivers.buses.helper import Answer, Check, Port
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps

log = logging.getLogger(__name__)

START_SECONDS = 15.0  # a new Python process, on a Pi 3 that is still booting
ANSWER_SECONDS = 3.0
POLL_SECONDS = 0.05


class HelperProcess:
    """One life of a helper. Once it has failed, every call raises the same cause."""

    def __init__(self, name: str, port: Port) -> None:
        self.failure: str | None = None
        self.asked = 0
        self.answered = 0
        self.trouble = (0, "")  # the last answer that told of any, and what it said
        self.note: str | None = None
        self._name = name
        self._port = port

    def send(self, message: object) -> bool:
        """False if the helper is too far behind to take it."""
        self._require_alive()
        try:
            self._port.send(msgspec.msgpack.encode(message))
        except BlockingIOError:
            return False
        except OSError as error:
            raise self.fail("exited") from error
        return True

    def count_answers(self) -> int:
        """Take in those that have come."""
        self._require_alive()
        try:
            while (data := self._port.receive()) is not None:
                answer = msgspec.msgpack.decode(data, type=Answer)
                self.answered += 1
                self.note = answer.note
                if answer.trouble:
                    self.trouble = (self.answered, answer.trouble)
                for warning in answer.warnings:
                    log.warning("%s", warning)
        except OSError as error:
            raise self.fail("exited") from error
        return self.answered

    def fail(self, how: str) -> DeviceError:
        if self.failure is None:
            self.failure = f"the helper process for {self._name} {how}; see the log"
            self._port.close()
        return DeviceError(self.failure)

    def _require_alive(self) -> None:
        if self.failure is not None:
            raise DeviceError(self.failure)


class HelperBus(Gatekeeper):
    def __init__(self, name: str, module: str, board: Board) -> None:
        super().__init__(name, board.time)
        self._module = module
        self._backend = board.backend
        self._process: HelperProcess | None = None

    def process(self) -> HelperProcess:
        if self._process is None or self._process.failure:
            port = self._backend.open_helper(self._module, self.name)
            self._process = HelperProcess(self.name, port)
        return self._process

    def _release(self) -> None:
        if self._process is not None:
            self._process.fail("was closed")


class HelpedDriver(Driver):
    helper: HelperProcess

    def __init__(self, bus: str, module: str, board: Board, report: Report) -> None:
        """Drivers that name the same `bus` share one process, which runs `module`."""
        self._helper_bus = board.bus(bus, lambda: HelperBus(bus, module, board))
        super().__init__(self._helper_bus, report)

    def connect(self, options: object) -> Steps:
        """For `set_up`: start the helper if none runs, and wait until it has its device open."""
        self.helper = self._helper_bus.process()
        self.helper.send(options)
        return self._ask()

    def check(self) -> None:
        self.perform(self._ask())

    def _ask(self) -> Steps:
        helper = self.helper
        deadline = self.bus.now() + (ANSWER_SECONDS if helper.answered else START_SECONDS)

        def wait() -> float:
            if self.bus.now() > deadline:
                raise helper.fail("does not answer")
            return POLL_SECONDS

        while not helper.send(Check()):
            yield wait()
        question = helper.asked = helper.asked + 1
        while helper.count_answers() < question:
            yield wait()
        self.set_note(helper.note)
        answer, cause = helper.trouble
        if answer >= question:
            raise DeviceError(cause)
