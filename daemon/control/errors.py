"""The name on the socket of each thing that can go wrong."""

import logging

from funfair.daemon.config.dates import DateError
from funfair.daemon.config.errors import ConfigError
from funfair.daemon.control.varlink import VarlinkError, control_error
from funfair.daemon.storage.scores.database import StorageError
from funfair.drivers.buses.gatekeeper import BusyError
from funfair.drivers.core.operator import ProcedureError
from funfair.games.engine import DeviceDownError, UnknownGameError, WrongPhaseError

log = logging.getLogger(__name__)


def as_varlink_error(error: BaseException) -> VarlinkError:
    match error:
        case VarlinkError():
            return error
        case WrongPhaseError():
            return control_error("WrongPhase", error)
        case UnknownGameError():
            return control_error("UnknownGame", error)
        case DeviceDownError():
            return control_error("DeviceDown", error, device=error.device)
        case ConfigError():
            return control_error("BadConfig", error)
        case BusyError():
            return control_error("LimitExceeded", error)
        case TimeoutError() | StorageError() | ProcedureError() | DateError():
            return control_error("Failed", error)
    log.error("a call failed", exc_info=error)
    return control_error("Failed", f"{error!r}; the log has more")
