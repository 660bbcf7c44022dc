"""The wiring check: nothing is claimed twice, and nothing is wired to a chip that is not there."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import msgspec

from funfair.daemon.config.errors import Mistakes
from funfair.drivers.buses.errors import SettingError
from funfair.drivers.core.pins import CHIP_PINS, HEADER, OWN_CHIP, Pin
from funfair.drivers.core.settings import Claim, DeviceFile, DeviceSettings, Resource
from funfair.games.core.checks import nearest

Devices = Mapping[str, DeviceSettings]
Claimed = tuple[str, Claim]  # a claim, with the device that makes it

# The pins that an Adafruit Bonnet or HAT covers, and brings out to no pad.
NO_PAD = (Pin(0), Pin(1))


def check_wiring(
    devices: Devices, flawed: Mapping[str, Collection[str]] = {}, types: Mapping[str, str] = {}
) -> list[Claimed]:
    """Of a `flawed` device, only the keys that are listed there are known to be right.

    A device that is not in `types` is of the type that it is named after.
    """
    types = {name: name for name in (*devices, *flawed)} | dict(types)
    mistakes = Mistakes()
    claims: list[Claimed] = []
    for device, settings in devices.items():
        try:
            for claim in settings.claims():
                if device not in flawed or claim.key.partition(".")[0] in flawed[device]:
                    claims.append((device, _named(claim, device)))
        except SettingError as error:
            if device not in flawed:
                mistakes.add(f"devices.{device}.{error.key}", str(error))

    blamed: set[str | None] = set()
    for device, claim in claims:
        key = f"devices.{device}.{claim.key}"
        if claim.chip not in blamed and (mistake := _wrong_chip(claim, types)):
            blamed.add(claim.chip)  # once is enough
            mistakes.add(key, mistake)
        if _is_dead_output(devices, device, claim):
            mistakes.add(
                key,
                f"the matrix library makes {claim.resource} an input on an Adafruit board; "
                "use it only for a button or an interrupt",
            )
    mistakes.extend(_clashes(devices, types, claims))
    _check_real_loads(devices, mistakes)
    mistakes.raise_if_any()
    return claims


def _named(claim: Claim, device: str) -> Claim:
    if isinstance(pin := claim.resource, Pin) and pin.chip == OWN_CHIP:
        return claim._replace(resource=Pin(pin.number, device))
    return claim


def _wrong_chip(claim: Claim, types: Mapping[str, str]) -> str | None:
    chip = claim.chip
    wanted = claim.chip_type if isinstance(claim.resource, Pin) else chip
    if chip is None or types.get(chip) == wanted:
        return None
    if chip in types:
        return f'{claim.resource} will not do: {chip} is of type "{types[chip]}", not "{wanted}"'
    table = f"[devices.{chip}] table" + ("" if chip == wanted else f' with type = "{wanted}"')
    near = nearest(chip, [name for name in types if types[name] == wanted])
    hint = f"; did you mean {near}?" if near else ""
    return f"{claim.resource} needs a {table}, and there is none{hint}"


def _check_real_loads(devices: Devices, mistakes: Mistakes) -> None:
    real = [name for name, each in devices.items() if each.is_load and not each.simulate]
    if real in ([], ["valve"]):  # a valve alone does no harm
        return
    if "pump" in real and "valve" in devices and devices["valve"].simulate:
        mistakes.add(
            "devices.valve",
            "is simulated while the pump is real, so nothing would let the air out; "
            "simulate both or neither",
        )
    buttons = devices.get("buttons")
    if getattr(buttons, "reads_input", False) and "stop" not in getattr(buttons, "pins", ()):
        mistakes.add(
            "devices.buttons.stop",
            f"a real {real[0]} needs its stop on a wire, since a gamepad can be unplugged or go "
            'flat; give it a pin too, as in stop = [PIN, "key.esc"]',
        )


def advice(
    devices: Devices, claims: Sequence[Claimed], types: Mapping[str, str] = {}
) -> Iterator[str]:
    """What is valid, but will not work as its builder hopes."""
    if "pump" in devices and "valve" not in devices:
        yield (
            "devices.pump: there is no [devices.valve] to let the air out, so the pump will not run"
        )
    yield from _polled_pulses(devices)
    for device, claim in claims:
        if claim.resource in NO_PAD and has_adafruit_board(devices):
            yield (
                f"devices.{device}.{claim.key}: an Adafruit Bonnet or HAT has no pad for "
                f"{claim.resource}, so it takes a stacking header, and a HAT has its own EEPROM "
                f"there{_way_out(devices, types, claims, (device, claim))}"
            )


def _polled_pulses(devices: Devices) -> Iterator[str]:
    buttons: Any = devices.get("buttons")
    for name, pin in getattr(buttons, "wires", ()):
        is_polled = pin.chip and not getattr(devices[pin.chip], "interrupt_pin", None)
        if is_polled and (name in buttons.sensors or name in buttons.timing):
            yield (
                f"devices.buttons.{buttons.key_of(name)}: {pin.chip} is only read every 10 ms, so "
                f"a short pulse on {pin} can be missed; give devices.{pin.chip} an interrupt_pin, "
                "or use one of the Pi's own pins"
            )


def has_adafruit_board(devices: Devices) -> bool:
    return getattr(devices.get("matrix"), "mapping", "").startswith("adafruit")


def _is_dead_output(devices: Devices, device: str, claim: Claim) -> bool:
    """The library does this behind the kernel's back, so a dead output would raise no error."""
    return (
        claim.resource == Pin(18)
        and getattr(devices.get("matrix"), "mapping", None) == "adafruit-hat"
        and device != "buttons"
        and claim.key != "interrupt_pin"
    )


def _clashes(
    devices: Devices, types: Mapping[str, str], claims: Sequence[Claimed]
) -> Iterator[str]:
    owners: dict[Resource, Claimed] = {}
    for second in claims:
        claim = second[1]
        # Two names for one port, such as ttyUSB0 and its link in by-id, are one port.
        resource = claim.resource
        if isinstance(resource, DeviceFile):
            resource = DeviceFile(os.path.realpath(resource.path))
        first = owners.setdefault(resource, second)
        if first is not second and not _may_share(claim, first[1]):
            yield (
                f"{claim.resource} is claimed twice: by {_claimant(*first)} "
                f"and by {_claimant(*second)}{_way_out(devices, types, claims, second, first)}"
            )


def _may_share(one: Claim, other: Claim) -> bool:
    on_one_bus = bool(one.shared_as) and one.shared_as == other.shared_as
    return on_one_bus or (one.open_drain and other.open_drain)


def _claimant(device: str, claim: Claim) -> str:
    if claim.shared_as:
        return f"devices.{device} (as {claim.shared_as})"
    return f"devices.{device}.{claim.key}"


def _way_out(
    devices: Devices, types: Mapping[str, str], claims: Sequence[Claimed], *claimants: Claimed
) -> str:
    """The free pins to which one of these could move."""
    taken = {claim.resource for _, claim in claims}
    if has_adafruit_board(devices):
        taken.update(NO_PAD)
    pins = [Pin(number) for number in range(len(HEADER))]
    ending = ""
    for device, claim in claimants:
        chosen = device in ("buttons", "leds")
        if not chosen and getattr(devices[device], claim.key, None) != claim.resource:
            continue  # a bus or a mapping has chosen the pin
        chips = [name for name in devices if types.get(name, name) == claim.chip_type]
        on_chips = [Pin(number, chip) for chip in chips for number in range(CHIP_PINS)]
        untaken = [pin for pin in pins + on_chips if pin not in taken]
        if free := [pin for pin in untaken if _suits(devices, device, claim.key, pin)]:
            return f"; free for {device}.{claim.key}: {', '.join(map(str, free))}"
        ending = "; no other pin that would do is free"
    return ending


def _suits(devices: Devices, device: str, key: str, pin: Pin) -> bool:
    settings = devices[device]
    values = msgspec.structs.asdict(settings)
    value = (pin,) if device == "buttons" else pin  # a button has a list of sources
    table, _, name = key.partition(".")
    values[table] = values[table] | {name: value} if name else value
    try:
        list(type(settings)(**values).claims())
    except ValueError:
        return False
    return not _is_dead_output(devices, device, Claim(pin, key))
