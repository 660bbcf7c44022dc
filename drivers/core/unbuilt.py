"""Takes the place of a driver that could not be built, so that the rest of the cabinet runs."""

from collections.abc import Callable

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import Gatekeeper
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps


class Unbuilt(Driver):
    """It is down for good, and drops whatever a game asks of it."""

    def __init__(self, error: Exception, board: Board, report: Report) -> None:
        super().__init__(board.bus("unbuilt", lambda: Gatekeeper("unbuilt", board.time)), report)
        self._cause = f"its driver could not be built: {error!r}"

    def set_up(self) -> Steps:
        raise DeviceError(self._cause)

    def __getattr__(self, _method: str) -> Callable[..., None]:
        return lambda *_args: None
