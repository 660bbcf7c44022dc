"""The valve, on the simulated pump's balloon."""

from typing import Any

from funfair.drivers.air.valve import ValveSettings
from funfair.drivers.sim.air.balloon import AirModel, Balloon
from funfair.drivers.sim.core.world import World


class ValveModel(AirModel):
    def __init__(self, settings: ValveSettings, world: World) -> None:
        pump = world.models.get("pump")
        balloon = pump.balloon if isinstance(pump, AirModel) else Balloon(world.now)
        super().__init__(settings, world, balloon, -100 / settings.empty_seconds)

    def get(self) -> dict[str, Any]:
        return {"open": self.on}
