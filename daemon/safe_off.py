"""Switches the loads and the buzzer off, and releases the servos, after the daemon has gone.

It works from notes that the daemon left, so a config that has changed since does not matter. A
load stays on while this starts, so until the pins are low it imports not even pathlib or json.
"""

from __future__ import annotations

import os

from funfair.drivers.buses import gpio_ioctl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from pathlib import Path
    from typing import Any

# Each note is named after the socket, with one of these after it.
PINS = ".low"  # the header's chip, if it is known; then a line for each pin, such as "19 pump"
CHIPS = ".chips"  # for each chip that goes on by itself: a pin to drive high or null, and a write


def leave_note(socket: Path, devices: Mapping[str, Any]) -> None:
    import json

    real = {name: each for name, each in devices.items() if not each.simulate}
    pins = [f"{pin} {name}" for name, one in real.items() if (pin := one.safe_off_pin) is not None]
    chips = {
        name: (each.safe_high_pin, each.safe_off_write)
        for name, each in real.items()
        if each.safe_off_write
    }
    header = ""
    if pins:
        from contextlib import suppress

        with suppress(Exception):  # the driver will say why, and safe-off will look again
            header = _find_header()
    for ending, note in ((PINS, "\n".join([header, *pins])), (CHIPS, json.dumps(chips))):
        draft = socket.with_name(f"{socket.name}.draft")
        draft.write_text(note, "utf-8")
        draft.replace(f"{socket}{ending}")


def read_note(socket: Path | str) -> tuple[str, dict[str, int]]:
    """The header's chip, and each device's pin. With no note, the daemon never reached its pins."""
    header, *lines = _read(f"{socket}{PINS}").split("\n")
    return header, {name: int(pin) for pin, name in (line.split(" ", 1) for line in lines)}


def run(socket: Path | str) -> None:
    """What the unit and `funfair safe-off` call. Raises `SystemExit` if anything may be on."""
    try:
        try:
            header, pins = read_note(socket)
            all_low = _drive(header, pins, "low", print)
        finally:
            import json

            chips = json.loads(_read(f"{socket}{CHIPS}") or "{}")
            all_stopped = not chips or stop_chips(chips, print)
    except Exception as error:  # whatever went wrong, the pump may be running
        raise SystemExit(f"safe-off failed; cut the 12 V supply: {error}") from error
    if not (pins or chips):
        print("safe-off: the daemon drove no real pump, valve or buzzer")
    if not (all_low and all_stopped):
        raise SystemExit(1)


def stop_chips(chips: Mapping[str, Any], say: Callable[[str], object]) -> bool:
    """The pins come first, since an I2C bus may hang. Returns whether all went well."""
    from contextlib import closing

    from funfair.drivers.buses.errors import DeviceError
    from funfair.drivers.buses.i2c import ATTEMPTS, LinuxI2c

    pins = {name: pin for name, (pin, _) in chips.items() if pin is not None}
    try:
        all_stopped = _drive("", pins, "high", say)
    except DeviceError as error:
        all_stopped = False
        say(f"safe-off: {error}")
    for name, (_, (bus, address, register, value)) in chips.items():
        for _ in range(ATTEMPTS):
            try:
                with closing(LinuxI2c(bus)) as port:
                    port.write(address, register, bytes([value]))
            except (OSError, DeviceError) as error:
                cause = error
            else:
                say(f"safe-off: {name}'s servos released")
                break
        else:
            all_stopped = False
            say(f"safe-off: cannot release {name}'s servos; cut their supply: {cause}")
    return all_stopped


def _drive(header: str, pins: Mapping[str, int], level: str, say: Callable[[str], object]) -> bool:
    """Try every pin, whatever happens to the others. Returns whether all were driven."""
    all_driven = True
    for name, number in pins.items():
        header = header or _find_header()
        try:
            gpio_ioctl.drive_and_release(header, number, high=level == "high")
            say(f"safe-off: {name} (GPIO{number}) driven {level}")
        except OSError as error:
            all_driven = False
            say(f"safe-off: cannot drive {name} (GPIO{number}) {level}: {error.strerror}")
    return all_driven


def _find_header() -> str:
    from funfair.drivers.buses.gpio_chip import find_header_chip

    return str(find_header_chip())


def _read(path: str) -> str:
    if not os.path.exists(path):
        return ""
    with open(path, encoding="utf-8") as file:
        return file.read()
