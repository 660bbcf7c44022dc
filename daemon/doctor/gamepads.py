"""The checks of gamepads and keyboards. They look in /sys, since the daemon has taken them."""

import os
from collections.abc import Iterator
from pathlib import PurePath
from types import SimpleNamespace

from funfair.daemon.doctor.machine import Machine
from funfair.daemon.doctor.problem import REINSTALL, Problem
from funfair.daemon.doctor.requirements import Requirements
from funfair.drivers.gamepad.abilities import Abilities, PluggedIn

BITS_IN_A_WORD = 64
PLUG_IN = (
    "plug one in, with a cable that carries data; for a Bluetooth one, run "
    "`sudo rfkill unblock bluetooth`, and pair it with bluetoothctl"
)
LEARN = "name controls that it has: `funfair selftest` learns them, and prints the lines"


def gamepads(machine: Machine, needs: Requirements) -> Iterator[Problem]:
    unwired = {
        f"devices.{device}.{'extra.' * (key in getattr(settings, 'extra', ()))}{key}": controls
        for device, settings in needs.devices.items()
        for key, controls in getattr(settings, "bindings", {}).items()
        if key not in (*getattr(settings, "pins", ()), *getattr(settings, "extras", ()))
    }
    wanted = {
        control
        for settings in needs.devices.values()
        for control in getattr(settings, "controls", ())
    }
    if not wanted:
        return
    for library in ("evdev", "inotify_simple"):
        if not machine.has_library(library):
            yield Problem(
                f"the library {library}, for gamepads and keyboards, is missing", REINSTALL
            )

    present: set[str] = set()
    for file in machine.glob("/dev/input/event*"):
        if not (abilities := _abilities(machine, file)).is_wanted(wanted):
            continue
        present |= abilities.controls
        if machine.has_service_user and not machine.service_may(file, os.R_OK):
            yield Problem(
                f"the service may not open {file}",
                f"sudo chgrp input {file} && sudo chmod g+rw {file}; if plugging it in again "
                "undoes that, look in /etc/udev/rules.d for the rule that does",
            )
    plugged_in = PluggedIn(frozenset(present))
    if dead := plugged_in.unreached(unwired):
        lacking = [control for key in dead for control in unwired[key]]
        yield Problem(
            f"{plugged_in.absence(lacking, lacking)}, so nothing works {', '.join(dead)}",
            LEARN if plugged_in.has_kind_of(lacking) else PLUG_IN,
        )


def _abilities(machine: Machine, file: str) -> Abilities:
    folder = f"/sys/class/input/{PurePath(file).name}/device"

    def codes(kind: str) -> list[int]:
        words = machine.read(f"{folder}/capabilities/{kind}").split()
        return [
            place * BITS_IN_A_WORD + bit
            for place, word in enumerate(reversed(words))
            for bit in range(BITS_IN_A_WORD)
            if int(word, 16) >> bit & 1
        ]

    ids = {
        name: int(machine.read(f"{folder}/id/{name}") or "0", 16)
        for name in ("bustype", "vendor", "product")
    }
    return Abilities(SimpleNamespace(**ids), codes("key"), codes("abs"))
