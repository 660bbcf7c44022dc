"""The one registry of the types of device: Funfair's own, and those of other packages."""

import functools
from collections.abc import Iterable, Mapping
from importlib.metadata import entry_points
from typing import NamedTuple

from msgspec.structs import astuple

from funfair.games import kit
from funfair.games.core.checks import NAME
from funfair.games.core.events import Event, StoredBests, tag_of
from funfair.games.core.ports import DeviceKind, Port
from funfair.games.kit import air, boats, booth, peer

ENTRY_POINT_GROUP = "funfair.devices"


def _own(
    drivers: str | Mapping[str, str],
    port: type[Port] = Port,
    *events: type[Event],
    only_one: bool = True,
) -> DeviceKind:
    """`"eeprom:Eeprom"` names a driver, and its model `EepromModel` in `drivers/sim/eeprom.py`."""

    def named(form: str) -> str | Mapping[str, str]:
        if isinstance(drivers, str):
            return form.format(drivers)
        return {chip: form.format(driver) for chip, driver in drivers.items()}

    driver, model = named("funfair.drivers.{}"), named("funfair.drivers.sim.{}Model")
    return DeviceKind(driver, model, port, events, only_one)


_STROKES = (air.AirMoved, air.StrokeEnded)
_MATCH = (peer.PeerFound, peer.PeerMessage, peer.PeerStatus, peer.PeerSilent, peer.PeerLeft)
_FLEET = (boats.BoatAvailable, boats.BoatTaken, boats.BoatMorale, boats.BoatMutiny)

# In order of starting: first what must be driven low at once, then the chips that others stand on.
BUILT_IN = {
    "pump": _own("air.pump:Pump", air.Pump, *_STROKES, air.PumpState),
    "valve": _own("air.valve:Valve", air.Valve, *_STROKES, air.VentState),
    "coil": _own("coil:Coil", booth.Coil, only_one=False),
    "buzzer": _own({"piezo": "sound.buzzer:Buzzer", "alsa": "sound.alsa:AlsaBuzzer"}, kit.Buzzer),
    "expander": _own("mcp23017:Mcp23017", only_one=False),
    "pwm": _own("pca9685:Pca9685", only_one=False),
    "servo": _own("servo:Servo", booth.Servo, only_one=False),
    "adc": _own("mcp3008:Mcp3008"),
    "buttons": _own("buttons:Buttons", Port, kit.Press, kit.Release),
    "matrix": _own({"hub75": "matrix.hub75:Hub75", "hdmi": "tv.hdmi:Hdmi"}, kit.Screen),
    "leds": _own({"gpio": "leds:Leds", "hdmi": "tv.beside:TvLeds"}, kit.Leds),
    "strip": _own(
        {
            "ws2812": "strip.ws2812:Ws2812",
            "sk6812": "strip.ws2812:Sk6812",
            "wled": "strip.wled:Wled",
        },
        booth.Strip,
        only_one=False,
    ),
    "accelerometer": _own(
        {
            "adxl345": "tilt.adxl345:Adxl345",
            "mpu6050": "tilt.mpu6050:Mpu6050",
            "gamepad": "gamepad.tilt:GamepadTilt",
        },
        Port,
        kit.Tilt,
    ),
    "mp3": _own({"yx5300": "sound.yx5300:Yx5300", "alsa": "sound.alsa:AlsaMp3"}, kit.Mp3),
    "digits": _own(
        {
            "74hc595": "digits.hc595:Hc595",
            "tm1637": "digits.tm1637:Tm1637",
            "max7219": "digits.max7219:Max7219",
            "hdmi": "tv.beside:TvDigits",
        },
        kit.Digits,
    ),
    "card_reader": _own("card_reader:CardReader", Port, air.CardRead, air.Slot),
    "sticks": _own(
        {"mcp3008": "sticks:Sticks", "gamepad": "gamepad.sticks:GamepadSticks"}, Port, boats.Sticks
    ),
    "lcd": _own("ili9341:Ili9341", kit.Screen),
    "touch": _own("ft6236:Ft6236", Port, kit.Touch),
    "light": _own("ltr329:Ltr329", Port, kit.Light),
    "eeprom": _own("eeprom:Eeprom", Port, StoredBests),
    "link": _own("link.serial_link:SerialLink", peer.Peer, peer.WaitingOnLink, *_MATCH),
    "network": _own("link.udp_link:UdpLink", peer.Peer, peer.WaitingOnNetwork, *_MATCH),
    "radio": _own("radio.xbee:Xbee", boats.Radio, *_FLEET),
}
ONLY_ONE = frozenset(name for name, kind in BUILT_IN.items() if kind.only_one)
"""The types of which a cabinet has at most one device, which is named after its type."""


class PlugIns(NamedTuple):
    kinds: dict[str, DeviceKind]
    skipped: dict[str, str]
    """Why each type that failed to load did so."""


@functools.cache
def plug_ins() -> PlugIns:
    """Other packages' types. A cabinet that has only built-in ones never asks."""
    found = PlugIns({}, {})
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda each: each.value):
        name = entry.name.lower()
        try:
            if name in BUILT_IN or name in found.kinds:
                raise ValueError("another type of device has that name")
            found.kinds[name] = _checked(name, entry.load())
        except BaseException as error:  # another package may fail in any way at all
            found.skipped[name] = f"the device type {name} ({entry.value}) was skipped: {error!r}"
    return found


def kind_named(type_name: str) -> DeviceKind | None:
    return BUILT_IN.get(type_name) or plug_ins().kinds.get(type_name)


def events_of(type_names: Iterable[str]) -> dict[str, type[Event]]:
    """Their events, by the tags in a recording. A plug-in's tag begins with its type."""
    return {
        tag_of(event.__name__) if _is_built_in(event) else f"{name}.{tag_of(event.__name__)}": event
        for name in type_names
        if (kind := kind_named(name))
        for event in kind.events
    }


def as_recorded(event: Event) -> object:
    if _is_built_in(type(event)):
        return event
    tags = {kind: tag for tag, kind in events_of(plug_ins().kinds).items()}
    return [tags.get(type(event), type(event).__name__), *astuple(event)]


def _is_built_in(event: type[Event]) -> bool:
    return event.__module__.startswith("funfair.")


def _checked(name: str, kind: object) -> DeviceKind:
    if not NAME.fullmatch(name):
        raise ValueError("its name is not up to 32 letters, digits, hyphens and underscores")
    if not isinstance(kind, DeviceKind):
        raise TypeError("it is not a DeviceKind")
    if not (issubclass(kind.port, Port) and all(issubclass(each, Event) for each in kind.events)):
        raise TypeError("its port is not a Port, or one of its events is not an Event")
    return kind
