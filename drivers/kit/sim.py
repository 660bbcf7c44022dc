"""All that another package's model may use."""

from funfair.drivers.sim.core.load import LoadModel
from funfair.drivers.sim.core.model import Input, RegisterModel, parse
from funfair.drivers.sim.core.wires import WiredModel
from funfair.drivers.sim.core.world import World

__all__ = ["Input", "LoadModel", "RegisterModel", "WiredModel", "World", "parse"]
