"""All that another package's device may use.

Of these classes' methods, only those that docs/adding-a-device.md names are public.
What a model needs is in `funfair.drivers.kit.sim`, so that a real cabinet never imports it.
"""

from funfair.drivers.buses.errors import DeviceError, SettingError
from funfair.drivers.core.board import Board
from funfair.drivers.core.contact import Contact
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.load import Load, LoadSettings
from funfair.drivers.core.operator import Operator, ProcedureError
from funfair.drivers.core.pins import Pin
from funfair.drivers.core.settings import Claim, DeviceSettings, I2cSettings
from funfair.games.core.ports import DeviceKind, LoadPort, Port

__all__ = [
    "Board",
    "Claim",
    "Contact",
    "DeviceError",
    "DeviceKind",
    "DeviceSettings",
    "Driver",
    "I2cSettings",
    "Load",
    "LoadPort",
    "LoadSettings",
    "Operator",
    "Pin",
    "Port",
    "ProcedureError",
    "Report",
    "SettingError",
    "Steps",
]
