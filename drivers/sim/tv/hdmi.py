"""A TV, and the helper that paints it."""

from typing import Any

from PIL import Image

from funfair.drivers.buses.framebuffer import UNPLUGGED, Mode
from funfair.drivers.sim.core.helper import HelpedModel, SimHelper
from funfair.drivers.sim.core.world import World
from funfair.drivers.sim.gamepad.desk import Desk
from funfair.drivers.tv.hdmi import BUS, HdmiSettings
from funfair.drivers.tv.messages import Options, Scene
from funfair.drivers.tv.painter import Painter
from funfair.drivers.tv.surface import Surface

FULL_HD = Mode(1920, 1080, 32, 4 * 1920)


class HdmiModel(HelpedModel):
    def __init__(self, settings: HdmiSettings, world: World) -> None:
        super().__init__(world)
        world.helpers[BUS] = helper = SimHelper(Options | Scene, UNPLUGGED)
        helper.models.append(self)
        self._size = settings.size
        self._rotation_degrees = settings.rotation_degrees
        Desk.of(world)  # the driver watches the keyboard
        self._dark = Scene(Image.new("RGB", settings.size).tobytes())
        self._frames = 0
        self.power_on()

    @property
    def scene(self) -> Scene:
        return self._dark if self.fault == "absent" else self._scene

    def power_on(self) -> None:
        self._scene = self._dark

    def take(self, message: Options | Scene) -> None:
        if isinstance(message, Scene):
            self._frames += message.pixels != self._scene.pixels
            self._scene = message

    def picture(self) -> Image.Image:
        return Image.frombytes("RGB", self._size, self.scene.pixels)

    def screen(self, mode: Mode = FULL_HD) -> Image.Image:
        """The whole TV. It is painted only when somebody looks."""
        surface = Surface(bytearray(mode.start + mode.line_bytes * mode.height), mode)
        Painter(surface, self._size, self._rotation_degrees).paint(self.scene)
        return surface.picture()

    def get(self) -> dict[str, Any]:
        return {"frames": self._frames, "lit": any(self.scene.pixels)}
