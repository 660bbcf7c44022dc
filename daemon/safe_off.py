"""Switches the loads and the buzzer off, and releases the servos, after the daemon has gone.

It works from notes that the daemon left, so a config that has changed since does not matter. It
imports next to nothing, so that it starts fast.
"""

import json
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from funfair.drivers.buses.gpio_chip import CONSUMER, find_header_chip, import_gpiod


def note_path(socket: Path) -> Path:
    return socket.with_name(f"{socket.name}.pins")


def _chips_path(socket: Path) -> Path:
    """A note of its own, so that nothing in it can delay or spoil the loads' turn."""
    return socket.with_name(f"{socket.name}.chips")


def leave_note(socket: Path, devices: Mapping[str, Any]) -> None:
    real = {name: each for name, each in devices.items() if not each.simulate}
    pins = {name: pin for name, each in real.items() if (pin := each.safe_off_pin) is not None}
    chips = {
        name: (each.safe_high_pin, each.safe_off_write)
        for name, each in real.items()
        if each.safe_off_write
    }
    for path, note in ((note_path(socket), pins), (_chips_path(socket), chips)):
        draft = path.with_suffix(".draft")
        draft.write_text(json.dumps(note))
        draft.replace(path)


def read_note(socket: Path) -> dict[str, int]:
    """Each device's pin. With no note, the daemon never reached its pins."""
    return _read(note_path(socket))


def read_chips(socket: Path) -> dict[str, Any]:
    """For each chip that would go on by itself: a pin to drive high or None, and an I2C write."""
    return _read(_chips_path(socket))


def _read(path: Path) -> dict[str, Any]:
    note: dict[str, Any] = json.loads(path.read_text()) if path.exists() else {}
    return note


def drive_low(pins: Mapping[str, int], say: Callable[[str], object]) -> bool:
    """Try every pin, whatever happens to the others. Returns whether all went low."""
    return _drive(pins, "low", say)


def stop_chips(chips: Mapping[str, Any], say: Callable[[str], object]) -> bool:
    """The pins come first, since an I2C bus may hang. Returns whether all went well."""
    from funfair.drivers.buses.errors import DeviceError
    from funfair.drivers.buses.i2c import ATTEMPTS, LinuxI2c

    pins = {name: pin for name, (pin, _) in chips.items() if pin is not None}
    try:
        all_stopped = not pins or _drive(pins, "high", say)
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


def _drive(pins: Mapping[str, int], level: str, say: Callable[[str], object]) -> bool:
    gpiod = import_gpiod()  # not gpiozero, which loads slowly
    chip, line = str(find_header_chip()), gpiod.line
    settings = gpiod.LineSettings(
        direction=line.Direction.OUTPUT,
        output_value=line.Value.INACTIVE if level == "low" else line.Value.ACTIVE,
        # The pull holds it if the kernel makes it an input again.
        bias=line.Bias.PULL_DOWN if level == "low" else line.Bias.PULL_UP,
    )
    all_driven = True
    for name, number in pins.items():
        try:
            gpiod.request_lines(chip, {number: settings}, consumer=CONSUMER).release()
            say(f"safe-off: {name} (GPIO{number}) driven {level}")
        except OSError as error:
            all_driven = False
            say(f"safe-off: cannot drive {name} (GPIO{number}) {level}: {error.strerror}")
    return all_driven
