"""Which controls an input device has, and what a config lacks among those that are plugged in."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from funfair.drivers.buses.input_ports import BUS_CEC
from funfair.drivers.gamepad.controls import GAMEPAD, KEYBOARD, KEYS, MOST_AXES, WORDS, kind_of
from funfair.drivers.gamepad.layouts import is_gamepad, layout_of

Spellings = tuple[str, ...]
"""The names of one control, with the best first: ("gamepad.south", "gamepad.button1")."""


class Abilities:
    """`info` has the device's `bustype`, `vendor` and `product`."""

    def __init__(self, info: Any, keys: Collection[int], axes: Collection[int]) -> None:
        if info.bustype == BUS_CEC:  # every HDMI socket has the keys of a TV's remote control
            keys = ()
        self.keys: dict[int, Spellings] = {key: (KEYS[key],) for key in keys if key in KEYS}
        self.ends: dict[tuple[int, str], Spellings] = {}
        """Of each axis, "+" and "-"."""
        self.triggers: Collection[int] = ()
        if is_gamepad(keys):  # some arcade encoders are both
            self._add_pad(info, [key for key in keys if key not in KEYS], axes)
        self.controls = {
            name for each in (*self.keys.values(), *self.ends.values()) for name in each
        }

    @property
    def can_type(self) -> bool:
        return {"key.a", "key.space"} <= self.controls

    def is_wanted(self, controls: Collection[str]) -> bool:
        """Whether a config with these controls takes the device for itself.

        It takes a pad that lacks them, so that the self-test can learn it, and a whole keyboard
        that lacks them, so that nobody types at the login prompt behind the picture.
        """
        kinds = set(map(kind_of, controls))
        return (
            not self.controls.isdisjoint(controls)
            or (GAMEPAD in kinds and GAMEPAD in map(kind_of, self.controls))
            or (KEYBOARD in kinds and self.can_type)
        )

    def _add_pad(self, info: Any, keys: Collection[int], axes: Collection[int]) -> None:
        layout = layout_of(info.vendor, info.product, keys, axes)

        def spell(numbered: str) -> Spellings:
            return tuple(
                f"gamepad.{each}" for each in (layout.names.get(numbered), numbered) if each
            )

        self.triggers = layout.triggers
        self.keys |= {key: spell(name) for key, name in layout.buttons.items()}
        self.ends = {
            (axis, sign): spell(f"axis{axis}{sign}")
            for axis in axes
            for sign in "+-"
            if axis < MOST_AXES
        }


class PluggedIn(NamedTuple):
    """All the controls of the devices that are plugged in."""

    controls: frozenset[str] = frozenset()
    obstacle: str | None = None
    """Why some device cannot be had."""

    def reaches(self, controls: Iterable[str]) -> bool:
        return not self.controls.isdisjoint(controls)

    def unreached(self, bindings: Mapping[str, Collection[str]]) -> list[str]:
        """The keys of a table that name controls, none of which is plugged in."""
        return [key for key, named in bindings.items() if named and not self.reaches(named)]

    def has_kind_of(self, controls: Iterable[str]) -> bool:
        return not set(map(kind_of, self.controls)).isdisjoint(map(kind_of, controls))

    def absence(self, controls: Iterable[str], dead: Iterable[str] = ()) -> str | None:
        """Says which kinds of device `controls` lack, and which of `dead` a present kind lacks."""
        missing = {WORDS[kind_of(each)] for each in controls if not self.has_kind_of([each])}
        lacking = dict.fromkeys(each for each in dead if self.has_kind_of([each]))
        parts = [f"nothing that is plugged in has {' or '.join(lacking)}"] if lacking else []
        if missing:
            why = f": {self.obstacle}" if self.obstacle else " is plugged in"
            parts.append(f"no {' or '.join(sorted(missing))}{why}")
        return ", and ".join(parts) or None
