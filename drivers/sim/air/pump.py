"""The pump, and the balloon on its hose."""

from typing import Annotated, Any

from msgspec import Meta

from funfair.drivers.air.pump import PumpSettings
from funfair.drivers.sim.air.balloon import AirModel, Balloon
from funfair.drivers.sim.core.model import Input, parse
from funfair.drivers.sim.core.world import World


class FittedBalloon(Input):
    balloon: Annotated[float, Meta(ge=0, le=150)]


class PumpModel(AirModel):
    def __init__(self, settings: PumpSettings, world: World) -> None:
        super().__init__(settings, world, Balloon(world.now), 100 / settings.fill_seconds)

    def set(self, value: dict[str, Any]) -> None:
        self.balloon.percent = parse(value, FittedBalloon).balloon

    def get(self) -> dict[str, Any]:
        return {**super().get(), "balloon": round(self.balloon.percent, 3)}
