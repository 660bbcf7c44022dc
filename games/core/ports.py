"""A port is the class through which a game calls a device.

It checks the arguments, and sends the call on to the driver. Live play, `Bench` and a replay all go
through the same ports, so a mistake raises the same error in each, in the game's own call.
"""

from collections.abc import Collection, Mapping
from typing import ClassVar, NamedTuple, Protocol, Self

from funfair.games.core.events import Event

LEASE_SECONDS = 0.25
REST_SECONDS = 0.5


class Sink(Protocol):
    """Where the calls go that have passed their checks."""

    @property
    def declared(self) -> Collection[str]:
        """The devices that the game's `Needs` name."""

    @property
    def lamps(self) -> Collection[str]:
        """The four colours, the lamps that are wired, and those that the game's `Needs` name."""

    @property
    def tracks(self) -> Collection[object]:
        """The game's `tracks`."""

    @property
    def playing(self) -> bool: ...

    def size_of(self, display: str) -> tuple[int, int]: ...

    def send(self, device: str, method: str, args: tuple[object, ...]) -> None: ...

    def display(self, device: str, content: tuple[object, ...] | None) -> None:
        """Give a display the arguments of its `show`, or with None clear it."""

    def warn(self, text: str) -> None: ...


class Port:
    """No call waits or returns anything. A call to a device that the cabinet lacks is dropped.

    A device that takes no calls, such as a sensor, has this class itself as its port.
    """

    _name: str
    _sink: Sink
    _stopped_by_pause: ClassVar[bool] = False
    """The cabinet stops it when a play pauses or ends. `Bench` shows that as a call of `stop`."""
    _rests_afterwards: ClassVar[bool] = False
    """The cabinet calls its `rest` when a game that has called it leaves the screen."""

    @classmethod
    def _joined(cls, name: str, sink: Sink) -> Self:
        port = cls()
        port._name, port._sink = name, sink
        return port

    def _send(self, method: str, *args: object) -> None:
        """Call the driver's method of this name."""
        self._sink.send(self._name, method, args)


class Display(Port):
    """A device that shows something until it is changed. Only displays work in attract mode."""

    def clear(self) -> None:
        self._sink.display(self._name, None)


class Sound(Port):
    _stopped_by_pause = True

    def stop(self) -> None:
        self._send("stop")


class LoadPort(Port):
    """The port of a part that does harm if it is left on."""

    _stopped_by_pause = True

    def stop(self) -> None:
        """Switch it off. This is allowed at any time."""
        self._send("stop")

    def _start(self, method: str, *args: object) -> None:
        """Like `_send`, for a call that switches it on. Outside a play, the call is dropped."""
        if self._name not in self._sink.declared:
            raise ValueError(f"a game that uses the {self._name} must name it in its Needs")
        if self._sink.playing:
            self._send(method, *args)
        else:  # no mistake of the game's: a pause can come between any two events
            self._sink.warn(f"{method} was refused, since the {self._name} runs only in a play")


class DeviceKind(NamedTuple):
    """One type of device: what a game calls, what it hears, and the code behind those."""

    driver: str | Mapping[str, str]
    """The driver, as "module:Class", so that it is imported only if a config has the device.

    For a choice of chips, map each value of the key `chip` to a driver. The first is the default.
    """
    model: str | Mapping[str, str]
    """The simulated part, named in the same way."""
    port: type[Port] = Port
    events: tuple[type[Event], ...] = ()
    only_one: bool = False
    """If true, a cabinet has at most one such device, which is named after its type."""
