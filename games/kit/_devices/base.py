"""What the classes of all devices share."""

from collections.abc import Collection
from typing import ClassVar, Protocol

from PIL import Image

from funfair.games.core.checks import one_of


class Sink(Protocol):
    """Where the calls go that have passed their checks."""

    @property
    def declared(self) -> Collection[str]:
        """The devices that the game's `Needs` name."""

    @property
    def playing(self) -> bool: ...

    def size_of(self, screen: str) -> tuple[int, int]: ...

    def send(self, device: str, method: str, args: tuple[object, ...]) -> None: ...

    def display(self, device: str, content: tuple[str | Image.Image, ...] | None) -> None:
        """Give a display the arguments of its `show`, or with None clear it."""

    def warn(self, text: str) -> None: ...


class Device:
    """A subclass gives the `names` that it has in the config, and becomes known by them."""

    names: ClassVar[tuple[str, ...]] = ()
    stopped_by_pause: ClassVar[bool] = False
    """The cabinet stops it at each pause and each end, which `Bench` shows as a call of `stop`."""

    def __init_subclass__(cls) -> None:
        KINDS.update(dict.fromkeys(cls.names, cls))

    def __init__(self, name: str, sink: Sink) -> None:
        self._name = name
        self._sink = sink

    def _send(self, method: str, *args: object) -> None:
        self._sink.send(self._name, method, args)


KINDS: dict[str, type[Device]] = {}


def kind_of_device(name: str) -> type[Device]:
    one_of(name, KINDS, "a device")
    return KINDS[name]
