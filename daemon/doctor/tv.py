"""The checks of a TV as the matrix, and of sound through the Pi."""

import os
from collections.abc import Iterator

from funfair.daemon.doctor.machine import Machine
from funfair.daemon.doctor.problem import REINSTALL, Problem, as_problem
from funfair.daemon.doctor.requirements import Requirements
from funfair.drivers.buses import sound_card
from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.framebuffer import NO_TV, connectors
from funfair.drivers.sound import own_tunes
from funfair.drivers.sound.alsa import AlsaMp3Settings, AlsaSettings
from funfair.drivers.tv.hdmi import HdmiSettings

FORCE_HDMI = (
    "if it is on, add video=HDMI-A-1:1280x720@60D to the line in /boot/firmware/cmdline.txt, "
    "and reboot"
)
ELSEWHERE = 'set output = "hdmi" or "usb"'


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
        yield from _permission(machine, file, "video")
        if machine.unit("funfair-console.socket").get("ActiveState") not in (None, "active"):
            yield Problem(
                "the console helper's socket is closed, so text may show on the TV",
                "sudo systemctl restart funfair-console.socket funfair",
            )


def sound(machine: Machine, needs: Requirements) -> Iterator[Problem]:
    users = [each for each in needs.devices.values() if isinstance(each, AlsaSettings)]
    if users and not machine.exists("/usr/bin/aplay"):
        yield Problem("aplay, which plays the sound, is missing", "sudo apt install alsa-utils")
    for output in dict.fromkeys(settings.output for settings in users):
        yield from _output(machine, needs, output)
    if users and machine.has_service_user:
        for file in machine.glob("/dev/snd/pcmC*p"):
            yield from _permission(machine, file, "audio")
    if isinstance(settings := needs.devices.get("mp3"), AlsaMp3Settings):
        yield from _own_tunes(machine, settings.folder)


def _output(machine: Machine, needs: Requirements, output: str) -> Iterator[Problem]:
    cards = sound_card.cards(machine.root)
    wants_jack = output == "jack" or "Headphones" in output
    if wants_jack and needs.pwm_block:
        yield Problem(
            "the jack and the matrix both need the Pi's PWM hardware",
            f"{ELSEWHERE}; or give the matrix hardware_pulsing = false, and it will flicker more",
        )
    elif wants_jack and machine.is_pi5:
        yield Problem("a Pi 5 has no jack", ELSEWHERE)
    elif wants_jack and not any(card.kind == "jack" for card in cards):
        yield Problem(
            "the jack is off",
            "put dtparam=audio=on in config.txt, take any modprobe.blacklist=snd_bcm2835 out of "
            "cmdline.txt, and reboot",
        )
    elif output in ("auto", "hdmi", "usb"):
        try:
            device = sound_card.choose_device(output, machine.root)
        except DeviceError as error:
            yield as_problem("sound", str(error), "plug it in, or change `output`")
            return
        if device == "default" and all(card.kind == "hdmi" for card in cards):
            clash = "; the jack cannot play beside a PWM matrix" * needs.pwm_block
            yield Problem(
                f"there is nothing to play the sound on{clash}", "plug in a TV or a USB speaker"
            )


def _own_tunes(machine: Machine, folder: str) -> Iterator[Problem]:
    files = machine.glob(f"{folder}/*")
    if files and not machine.has_library("miniaudio"):
        yield Problem("the library miniaudio, for your own tunes, is missing", REINSTALL)
        return
    for fault in own_tunes.faults(machine.path(folder)):
        yield Problem(fault, "mend it or take it out; the game's own tune plays meanwhile")
    if not (files and machine.has_service_user):
        return
    if folder.startswith(("/home/", "/root/", "/tmp/")):
        yield Problem(f"the service cannot see {folder}", "move the tunes to /etc/funfair/sounds")
    for file in filter(machine.exists, (folder, *files)):
        if not machine.service_may(file, os.R_OK):
            yield Problem(f"the service may not read {file}", f"sudo chmod -R a+rX {folder}")


def _permission(machine: Machine, file: str, group: str) -> Iterator[Problem]:
    if not machine.service_may(file, os.R_OK | os.W_OK):
        yield Problem(
            f"the service may not open {file}",
            f"sudo chgrp {group} {file} && sudo chmod g+rw {file}",
        )
