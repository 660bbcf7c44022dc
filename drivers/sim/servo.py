"""A servo, which follows the pulses of its channel."""

from typing import Any

from funfair.drivers.servo import ServoSettings
from funfair.drivers.sim.core.wires import WiredModel
from funfair.drivers.sim.core.world import World
from funfair.drivers.sim.pca9685 import Pca9685Model


class ServoModel(WiredModel):
    """Strict: it is limp unless its pulses come at about 50 Hz."""

    def __init__(self, settings: ServoSettings, world: World) -> None:
        super().__init__(world)
        self._settings = settings
        self._chip = world.model(str(settings.pin.chip), Pca9685Model)
        self.chips |= {str(settings.pin.chip)}

    def get(self) -> dict[str, Any]:
        settings = self._settings
        pulse_us = self._chip.pulse_us(settings.pin.number)
        if pulse_us is None or not 40 <= self._chip.hz <= 60:
            return {"released": True, "pulse_us": pulse_us, "degrees": None}
        share = (pulse_us - settings.min_pulse_us) / (settings.max_pulse_us - settings.min_pulse_us)
        degrees = round(180 * (1 - share if settings.reversed else share))
        return {"released": False, "pulse_us": pulse_us, "degrees": degrees}
