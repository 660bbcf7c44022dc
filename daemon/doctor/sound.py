"""The checks of sound through the Pi."""

import os
import re
from collections.abc import Iterator

from funfair.daemon.doctor.machine import Machine
from funfair.daemon.doctor.problem import REINSTALL, Problem, as_problem
from funfair.daemon.doctor.requirements import Requirements
from funfair.daemon.doctor.tv import permission
from funfair.drivers.buses import sound_card
from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.sound import own_tunes
from funfair.drivers.sound.alsa import AlsaMp3Settings, AlsaSettings

ELSEWHERE = 'set output = "hdmi" or "usb"'


def check(machine: Machine, needs: Requirements) -> Iterator[Problem]:
    users = [each for each in needs.devices.values() if isinstance(each, AlsaSettings)]
    if users and not machine.exists("/usr/bin/aplay"):
        yield Problem("aplay, which plays the sound, is missing", "sudo apt install alsa-utils")
    for output in dict.fromkeys(settings.output for settings in users):
        yield from _output(machine, needs, output)
    if users and machine.has_service_user:
        for file in machine.glob("/dev/snd/pcmC*p"):
            yield from permission(machine, file, "audio")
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
            best = sound_card.choose_devices(output, machine.root)[0]
        except DeviceError as error:
            yield as_problem("sound", str(error), "plug it in, or change `output`")
            return
        if best == "default" and all(card.kind in ("hdmi", "gamepad") for card in cards):
            clash = "; the jack cannot play beside a PWM matrix" * needs.pwm_block
            yield Problem(
                f"there is nothing to play the sound on{clash}", "plug in a TV or a USB speaker"
            )
        for card in cards:
            if card.kind == "hdmi" and card.device == best:
                yield from _forced_screen(machine, card.socket)


def _forced_screen(machine: Machine, socket: str) -> Iterator[Problem]:
    cmdline = machine.read("/proc/cmdline")
    forced = re.search(rf"\bvideo={socket}:[^\s,]*D(?![^\s,])", cmdline)
    if forced and "drm.edid_firmware=" not in cmdline:
        yield Problem(
            f"HDMI carries no sound with {forced[0]} in cmdline.txt",
            "take the D off, or give the TV's EDID with drm.edid_firmware=, and reboot; "
            "or play through a USB speaker or the jack, and set `output`",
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
