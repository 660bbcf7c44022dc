"""Which of a pad's buttons and axes is which. Makers, and the kernel's drivers, disagree."""

from collections.abc import Collection
from typing import NamedTuple

from funfair.drivers.gamepad.controls import MOST_BUTTONS

# The kernel's codes.
KEY_BACK, KEY_HOMEPAGE = 158, 172
BTN_MISC = 0x100
BTN_JOYSTICK = 0x120
BTN_GAMEPAD = 0x130
BTN_C = 0x132
BTN_DIGI = 0x140
BTN_DPAD_UP = 0x220
BTN_TRIGGER_HAPPY = 0x2C0
ABS_X, ABS_Y, ABS_Z, ABS_RX, ABS_RY, ABS_RZ = range(6)
ABS_GAS, ABS_BRAKE = 9, 10
ABS_HAT0X, ABS_HAT0Y = 16, 17

LOGITECH, SONY, NINTENDO = 0x046D, 0x054C, 0x057E
EIGHTBITDO, SHANWAN = 0x2DC8, 0x2563

# From BTN_GAMEPAD on. The kernel's "north" is an Xbox pad's X, which lies to the west.
XBOX_CODES = "south east - west north - l1 r1 l2 r2 select start home l3 r3"
COMPASS_CODES = "south east - north west - l1 r1 l2 r2 select start home l3 r3"

# A pad with no driver of its own only numbers its buttons. These are the usual orders.
ENCODER_ORDER = "north east south west l1 r1 l2 r2 select start l3 r3 home"
CONSOLE_ORDER = "west south east north l1 r1 l2 r2 select start l3 r3 home"
# Lettered as Nintendo's pads are, with A to the east. Home is in one place or the other.
EIGHTBITDO_ORDER = "east south home north west - l1 r1 l2 r2 select start home l3 r3"
# 8BitDo's other pads, such as the M30 and most Ultimates, are lettered as an Xbox pad is.
_EIGHTBITDO_PRODUCTS = (
    0x2830, 0x2862, 0x2865, 0x3010, 0x3101, 0x3102, 0x3103, 0x3104, 0x3230, 0x3810, 0x3820,
    0x5103, 0x5104, 0x5109, 0x5111, 0x5112, 0x6000, 0x6001, 0x6002, 0x6006, 0x6007, 0x6009,
    0x6100, 0x6101, 0x6102, 0x9000, 0x9001, 0x9012, 0x9015, 0x9018, 0x9020, 0xAB21,
)  # fmt: skip
_EIGHTBITDO_OLD_FIRMWARE = (
    (0x1002, 0x9000), (0x1235, 0xAB21), (0x2002, 0x9000),
    (0x2810, 0x0009), (0x2820, 0x0009), (0x3820, 0x0009),
)  # fmt: skip
ORDERS = {
    **{(EIGHTBITDO, product): EIGHTBITDO_ORDER for product in _EIGHTBITDO_PRODUCTS},
    **dict.fromkeys(_EIGHTBITDO_OLD_FIRMWARE, EIGHTBITDO_ORDER),
    **{(SHANWAN, product): ENCODER_ORDER for product in (0x0523, 0x0575, 0x0578, 0x057A)},
    (0x045E, 0x02E0): "south east west north l1 r1 select start l3 r3",  # Xbox One S, first kind
    (0x0583, 0x2060): "east south north west l1 r1 select start",  # iBuffalo SNES
    (NINTENDO, 0x2009): "south east west north l1 r1 l2 r2 select start l3 r3 home",  # Switch Pro
    (SONY, 0x0CDA): "north east south west l2 r2 l1 r1 select start",  # PlayStation Classic
}

_LEFT_HAND = {
    f"axis{axis}{sign}": name
    for across, along in ((ABS_X, ABS_Y), (ABS_HAT0X, ABS_HAT0Y))
    for axis, names in ((across, ("left", "right")), (along, ("up", "down")))
    for sign, name in zip("-+", names, strict=True)
}


class Layout(NamedTuple):
    buttons: dict[int, str]
    """The numbered name of each key code, such as "button1"."""
    names: dict[str, str]
    """The everyday name, such as "south", of each numbered button or end of an axis."""
    triggers: Collection[int]
    """The axes that rest at one end, and not in the middle."""


def is_gamepad(keys: Collection[int]) -> bool:
    """A pad's motion sensors and touchpad are devices of their own, with none of these keys."""
    return any(BTN_JOYSTICK <= key < BTN_DIGI for key in keys)


def layout_of(vendor: int, product: int, keys: Collection[int], axes: Collection[int]) -> Layout:
    in_order = sorted(keys, key=lambda key: (key < BTN_MISC, key))[:MOST_BUTTONS]
    buttons = {key: f"button{number}" for number, key in enumerate(in_order, 1)}

    if order := _order_of(vendor, product, keys):
        by_key = dict(zip(in_order, order.split(), strict=False))
    else:
        codes = COMPASS_CODES if vendor in (SONY, NINTENDO) else XBOX_CODES
        by_key = dict(enumerate(codes.split(), BTN_GAMEPAD))
    by_key |= {KEY_BACK: "select", KEY_HOMEPAGE: "home"}  # an Xbox pad, over Bluetooth
    by_key |= enumerate(("up", "down", "left", "right"), BTN_DPAD_UP)
    if not order and ABS_HAT0X not in axes:  # a wireless Xbox 360 pad
        by_key |= enumerate(("left", "right", "up", "down"), BTN_TRIGGER_HAPPY)
    names = {buttons[key]: name for key, name in by_key.items() if key in buttons and name != "-"}

    triggers: tuple[int, ...]
    if ABS_GAS in axes:
        right_stick, triggers = ABS_RZ, (ABS_BRAKE, ABS_GAS)
    elif ABS_RY in axes and (not order or len(in_order) <= 11):
        right_stick, triggers = ABS_RY, (ABS_Z, ABS_RZ)
    else:
        right_stick, triggers = ABS_RZ, ()
    names |= _LEFT_HAND
    names |= {f"axis{right_stick}-": "right_stick_up", f"axis{right_stick}+": "right_stick_down"}
    names |= {f"axis{axis}+": name for axis, name in zip(triggers, ("l2", "r2"), strict=False)}
    return Layout(buttons, names, triggers)


def _order_of(vendor: int, product: int, keys: Collection[int]) -> str | None:
    """None if the key codes themselves say which button is which."""
    if BTN_GAMEPAD in keys and BTN_C not in keys:  # only plain numbering gives a pad a C button
        return None
    if (vendor, product) in ORDERS:
        return ORDERS[vendor, product]
    if BTN_GAMEPAD not in keys:
        return CONSOLE_ORDER if vendor == LOGITECH else ENCODER_ORDER
    # A pad that is made for Android has 15 or more, with gaps left to suit the kernel's codes.
    return CONSOLE_ORDER if sum(BTN_GAMEPAD <= key < BTN_DIGI for key in keys) < 15 else None
