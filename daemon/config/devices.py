"""Reads the `[devices.NAME]` tables, and finds the driver and the model of each."""

import contextlib
import pkgutil
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from funfair.daemon.config.conversion import build, choose, read_keys
from funfair.daemon.config.errors import ConfigError, Mistakes
from funfair.drivers.buses.errors import SettingError
from funfair.drivers.core.driver import Driver
from funfair.drivers.core.load import Load
from funfair.drivers.core.settings import DeviceSettings
from funfair.games.core.checks import NAME, nearest, suggest
from funfair.games.core.ports import DeviceKind, LoadPort
from funfair.games.engine.kinds import BUILT_IN, ONLY_ONE, plug_ins


class Devices(NamedTuple):
    settings: dict[str, DeviceSettings]
    """In the order in which they start."""
    types: dict[str, str]
    flawed: dict[str, Collection[str]]
    """For each table with a mistake, the keys that are right.

    Such a device is made of those keys, if they are enough, so that its pins are checked too.
    """
    skipped: dict[str, str]
    """Why each device whose plug-in is broken was left out."""


def driver_class(type_name: str, chip: str | None = None) -> Any:
    kind = _kind(type_name)
    driver = _resolve(kind.driver, chip)
    if not (issubclass(driver, Driver) and issubclass(driver.Settings, DeviceSettings)):
        raise TypeError("its driver is not a Driver with DeviceSettings")
    if not issubclass(driver, Load) == driver.Settings.is_load == issubclass(kind.port, LoadPort):
        raise TypeError("a load needs all three of Load, LoadSettings and LoadPort")
    return driver


def model_class(type_name: str, chip: str | None = None) -> Any:
    return _resolve(_kind(type_name).model, chip)


def read_types(tables: Mapping[str, dict[str, Any]], mistakes: Mistakes) -> dict[str, str]:
    """Take the `type` out of each table."""
    types = {}
    for name, table in tables.items():
        with mistakes.noted():
            types[name] = _type_of(name, table.pop("type", None))
    return _in_starting_order(types)


def read_devices(
    tables: Mapping[str, dict[str, Any]],
    types: Mapping[str, str],
    simulated: Mapping[str, bool],
    mistakes: Mistakes,
    hints: Mapping[str, str],
) -> Devices:
    """`simulated` overrides the `simulate` key of the devices that it names."""
    devices = Devices({}, {}, {}, {})
    for name in types:
        key, table, own = f"devices.{name}", tables[name], Mistakes()
        values: dict[str, Any] = {}
        try:
            with own.noted():
                kind = _settings_class(types[name], table, key)
                values = read_keys(table, kind, key, own, hints)
                if name in simulated:
                    values["simulate"] = simulated[name]
                if (settings := _built(kind, values, key, is_flawed=bool(own))) is not None:
                    devices.settings[name] = settings
        except BaseException as error:  # another package may fail in any way at all
            if types[name] in BUILT_IN:
                raise
            cause = f"the device type {types[name]} was skipped: {error!r}"
            cause = plug_ins().skipped.get(types[name], cause)
            devices.skipped[name] = f"{key} is left out: {cause}"
            continue
        devices.types[name] = types[name]
        if own:
            devices.flawed[name] = values.keys()
            mistakes += own
    with mistakes.noted():
        return _completed(devices)
    return devices


def _built(
    kind: type[DeviceSettings], values: dict[str, Any], key: str, is_flawed: bool
) -> DeviceSettings | None:
    """None if the keys that are right, in a table with mistakes, do not make a device."""
    try:
        settings = build(kind, values, key)
        with contextlib.suppress(SettingError):  # the wiring's check reports those
            list(settings.claims())  # so that a plug-in that fails here is only skipped
    except (TypeError, ConfigError):
        if is_flawed:
            return None
        raise
    return settings


def _in_starting_order(types: Mapping[str, str]) -> dict[str, str]:
    order = [*BUILT_IN, *types.values()]
    return dict(sorted(types.items(), key=lambda device: order.index(device[1])))


def _kind(type_name: str) -> DeviceKind:
    return BUILT_IN.get(type_name) or plug_ins().kinds[type_name]


def _resolve(names: str | Mapping[str, str], chip: str | None) -> Any:
    name = names if isinstance(names, str) else names[chip or next(iter(names))]
    return pkgutil.resolve_name(name)


def _type_of(name: str, written: object) -> str:
    """A table with no `type` key is of the type that it is named after."""
    key = f"devices.{name}"
    wanted = str(name if written is None else written).strip().lower()
    known = [*BUILT_IN]
    if wanted not in known:
        known += [*plug_ins().kinds, *plug_ins().skipped]
    if written is None and wanted not in known:
        own = "" if nearest(name, known) else "a name of your own needs a `type`, or "
        raise ConfigError.at(
            "devices", f"there is no device {name!r:.60}; {own}{suggest(name, known)}"
        )
    type_name = choose(wanted, known, f"{key}.type", "type of device")
    if type_name != name:
        if type_name in ONLY_ONE:
            raise ConfigError.at(key, f"a cabinet has one {type_name}: [devices.{type_name}]")
        if name in BUILT_IN:
            raise ConfigError.at(key, f"{name} is another type of device; choose another name")
        if not NAME.fullmatch(name):
            raise ConfigError.at(key, "a name is up to 32 letters, digits, hyphens and underscores")
    return type_name


def _settings_class(type_name: str, table: dict[str, Any], key: str) -> type[DeviceSettings]:
    chips, chip = _kind(type_name).driver, None
    if "chip" in table and not isinstance(chips, str):
        chip = choose(table["chip"], chips, f"{key}.chip", "chip")
    kind: type[DeviceSettings] = driver_class(type_name, chip).Settings
    if chip and "chip" not in kind.__struct_fields__:  # the default chip, by its name
        del table["chip"]
    return kind


def _completed(devices: Devices) -> Devices:
    """Settle what one device's table leaves to another's."""
    whole: dict[str, Any] = dict(devices.settings)

    def chip(name: str) -> str | None:
        return getattr(whole.get(name), "chip", None)

    for name in ("digits", "leds"):
        if chip("matrix") == "hdmi" and (name not in whole or chip(name) == "hdmi"):
            drawn = whole.get(name) or driver_class(name, "hdmi").Settings()
            whole[name] = replace(drawn, simulate=whole["matrix"].simulate)
        elif chip(name) == "hdmi":
            raise ConfigError.at(
                f"devices.{name}.chip", 'the TV draws them only if the matrix has chip = "hdmi" too'
            )
    if chip("leds") == "hdmi" and whole["leds"].extra is None and "buttons" in whole:
        buttons = whole["buttons"]
        pushed = tuple(name for name in buttons.extra if name not in buttons.sensors)
        whole["leds"] = replace(whole["leds"], extra=pushed)
    if chip("buzzer") == chip("mp3") == "alsa":
        # A sound card takes one stream, so they are mixed into one.
        outputs = {whole[name].output for name in ("mp3", "buzzer")} - {"auto"}
        if len(outputs) == 1:
            (output,) = outputs
            whole |= {name: replace(whole[name], output=output) for name in ("mp3", "buzzer")}
    types = _in_starting_order({name: name for name in whole} | devices.types)
    settings = {name: whole[name] for name in types if name in whole}
    return devices._replace(settings=settings, types=types)
