"""A passive piezo."""

from typing import Any

from funfair.drivers.buzzer import BuzzerSettings
from funfair.drivers.sim.wires import WiredModel
from funfair.drivers.sim.world import World


class BuzzerModel(WiredModel):
    def __init__(self, settings: BuzzerSettings, world: World) -> None:
        super().__init__(world)
        self._wire = world.wire(settings.pin, self)

    def get(self) -> dict[str, Any]:
        return {"hz": 0 if self.fault == "absent" else round(self._wire.hz)}
