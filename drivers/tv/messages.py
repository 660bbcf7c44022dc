"""What the daemon tells the TV's helper."""

from msgspec import Struct, field


class Options(Struct, tag=True):
    framebuffer: str
    size: tuple[int, int]
    rotation_degrees: int = 0
    at_the_console: bool = False
    """If so, the helper leaves the screen to the text console."""


class Boat(Struct):
    number: int
    x: float
    y: float
    heading_degrees: float
    state: str
    team_colour: str | None


class Sign(Struct):
    """The board beside the matrix. It shows the simulated thing that is in use, if any is."""

    simulated: list[str] = []
    boats: list[Boat] | None = None
    balloon_percent: int | None = None
    translations: dict[str, str] = {}
    """Of its words, since the painter reads no catalogue."""


class Scene(Struct, tag=True):
    """All that is on the screen, so that only the newest matters."""

    pixels: bytes
    digits: list[int] = []
    lamps: dict[str, bool] = {}
    sign: Sign = field(default_factory=Sign)

    @property
    def is_dark(self) -> bool:
        lit = any(self.digits) or any(self.lamps.values())
        return not lit and self.pixels.count(0) == len(self.pixels)
