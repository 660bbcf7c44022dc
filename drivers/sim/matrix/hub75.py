"""The matrix helper and its panel."""

from typing import Any

import msgspec
from PIL import Image

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.matrix.hub75_options import PanelOptions
from funfair.drivers.sim.core.model import Model
from funfair.drivers.sim.core.world import World


class Hub75Model(Model):
    """Strict as the helper is: it checks its options, and takes only whole frames."""

    def __init__(self, settings: PanelOptions, world: World) -> None:
        super().__init__(world)
        world.connect_matrix = self.connect
        self._size = settings.size
        self._frames = 0
        self.power_on()

    def power_on(self) -> None:
        self._frame = bytes(self._size[0] * self._size[1] * 3)

    def picture(self) -> Image.Image:
        return Image.frombytes("RGB", self._size, self._frame)

    def get(self) -> dict[str, Any]:
        return {"frames": self._frames, "lit": any(self._frame)}

    def connect(self, options: bytes) -> "Hub75Model":
        self._size = msgspec.json.decode(options, type=PanelOptions).size
        return self

    def ready(self) -> bool:
        return True

    def send(self, frame: bytes) -> None:
        self.hold_if_hung()
        if self.fault == "absent" or len(frame) != len(self._frame):
            self.power_on()
            raise DeviceError("the matrix helper exited")
        self._frame = self.garbled(frame)
        self._frames += 1

    def close(self) -> None:
        self.power_on()
