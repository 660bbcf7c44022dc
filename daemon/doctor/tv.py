"""The checks of a TV as the matrix."""

import os
from collections.abc import Iterator

from funfair.daemon.doctor.machine import Machine
from funfair.daemon.doctor.problem import Problem
from funfair.daemon.doctor.requirements import Requirements
from funfair.drivers.buses.framebuffer import NO_TV, connectors
from funfair.drivers.tv.hdmi import HdmiSettings

FORCE_HDMI = (
    "if it is on, add video=HDMI-A-1:1280x720@60D to the line in /boot/firmware/cmdline.txt, "
    "and reboot; HDMI then carries no sound"
)


def screen(machine: Machine, needs: Requirements) -> Iterator[Problem]:
    if not isinstance(settings := needs.devices.get("matrix"), HdmiSettings):
        return
    file = settings.framebuffer
    name = machine.kernel_name(file)
    if not machine.exists(file):
        others = ", ".join(machine.glob("/dev/fb*"))
        fix = f"correct `framebuffer`: there is {others}" if others else f"{NO_TV}; {FORCE_HDMI}"
        yield Problem(f"there is no {file} for the matrix", fix)
        return
    if (sockets := connectors(machine.root, name)) and not any(sockets.values()):
        yield Problem("no screen is plugged in", f"{NO_TV}; {FORCE_HDMI}")
    if (bits := machine.read(f"/sys/class/graphics/{name}/bits_per_pixel")) not in ("", "16", "32"):
        yield Problem(
            f"the screen has {bits} bits a pixel, not 16 or 32",
            "add video=HDMI-A-1:1280x720-32@60 to the line in cmdline.txt, and reboot",
        )
    if machine.unit("display-manager.service").get("ActiveState") == "active":
        yield Problem(
            "a desktop has the screen",
            "sudo systemctl set-default multi-user.target && sudo reboot",
        )
    if machine.has_service_user:
        yield from permission(machine, file, "video")
        if machine.unit("funfair-console.socket").get("ActiveState") not in (None, "active"):
            yield Problem(
                "the console helper's socket is closed, so text may show on the TV",
                "sudo systemctl restart funfair-console.socket funfair",
            )


def permission(machine: Machine, file: str, group: str) -> Iterator[Problem]:
    if not machine.service_may(file, os.R_OK | os.W_OK):
        yield Problem(
            f"the service may not open {file}",
            f"sudo chgrp {group} {file} && sudo chmod g+rw {file}",
        )
