"""What the models of all loads share."""

from typing import Any

from funfair.drivers.core.load import LoadSettings
from funfair.drivers.sim.core.model import Fault
from funfair.drivers.sim.core.wires import WiredModel
from funfair.drivers.sim.core.world import World


class LoadModel(WiredModel):
    """It knows nothing but its pin, and counts the time for which that is high."""

    def __init__(self, settings: LoadSettings, world: World) -> None:
        super().__init__(world)
        self._account: tuple[float, float | None] = (0.0, None)  # seconds on, and on since when
        self._wire = world.wire(settings.pin, self)
        self._wire.on_level = self._level_changed

    def switched(self, on: bool) -> None:
        """The pin has changed. This runs on the GPIO gatekeeper."""

    @property
    def on(self) -> bool:
        return self._wire.level

    @property
    def on_seconds(self) -> float:
        seconds, since = self._account
        return seconds if since is None else seconds + self.world.now() - since

    def get(self) -> dict[str, Any]:
        return {"on": self.on, "on_seconds": round(self.on_seconds, 6)}

    def set_fault(self, fault: Fault) -> None:
        super().set_fault(fault)
        if fault in ("absent", "hang"):
            self._wire.drive(False)  # a dead pin leaves the gate to its pull-down

    def _level_changed(self, on: bool) -> None:
        self._account = (self.on_seconds, self.world.now() if on else None)
        self.switched(on)
