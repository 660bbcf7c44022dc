"""One gamepad or keyboard: turns the kernel's events into how far each control is pushed."""

from collections.abc import Iterator

from funfair.drivers.buses.input_ports import (
    EV_ABS,
    EV_KEY,
    EV_SYN,
    SYN_DROPPED,
    SYN_REPORT,
    InputPort,
)
from funfair.drivers.gamepad.abilities import Abilities, Spellings

AUTO_REPEAT = 2


class InputDevice:
    """It begins with nothing pushed, whatever the kernel says.

    Until a pad's first report its axes read 0, which is often one end. And a key that is down now,
    such as the Enter that started the daemon, was not meant for a game.
    """

    def __init__(self, port: InputPort) -> None:
        self.port = port
        capabilities = port.capabilities(absinfo=False)
        keys, axes = capabilities.get(EV_KEY, []), capabilities.get(EV_ABS, [])
        self.abilities = Abilities(port.info, keys, axes)
        self._keys = self.abilities.keys
        self._ranges = {axis: port.absinfo(axis) for axis, _ in self.abilities.ends}
        self._dropped = False
        self.pushed: dict[Spellings, float] = {}
        """From 0 to 1, with no dead zone."""

    def read(self) -> Iterator[None]:
        """Yields each time that `pushed` is whole, so that a quick tap is not lost."""
        for event in self.port.read():
            if (event.type, event.code) == (EV_SYN, SYN_REPORT):
                if self._dropped:
                    self._catch_up()
                yield
            elif (event.type, event.code) == (EV_SYN, SYN_DROPPED):
                self._dropped = True
            elif event.type == EV_KEY and event.code in self._keys and event.value != AUTO_REPEAT:
                self._push(self._keys[event.code], event.value)
            elif event.type == EV_ABS and event.code in self._ranges:
                self._move(event.code, event.value)

    def _catch_up(self) -> None:
        """The kernel's buffer overflowed, and a release may have been among what it dropped."""
        self._dropped = False
        self.pushed = {self._keys[key]: 1.0 for key in self.port.active_keys() if key in self._keys}
        for axis in self._ranges:
            self._move(axis, self.port.absinfo(axis).value)

    def _move(self, axis: int, value: int) -> None:
        least, most = self._ranges[axis].min, self._ranges[axis].max
        if most <= least:
            return
        share = (value - least) / (most - least)
        position = share if axis in self.abilities.triggers else 2 * share - 1
        for sign, reach in (("+", position), ("-", -position)):
            self._push(self.abilities.ends[axis, sign], reach)

    def _push(self, control: Spellings, level: float) -> None:
        if level > 0:
            self.pushed[control] = min(1.0, level)
        else:
            self.pushed.pop(control, None)
