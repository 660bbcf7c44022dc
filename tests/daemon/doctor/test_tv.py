"""Each test spoils one thing on a made-up Pi 4 with a TV, and reads what the doctor says."""

import os

import pytest

from funfair.daemon.doctor import sound, tv
from funfair.daemon.doctor.machine import Machine
from funfair.daemon.doctor.requirements import Requirements
from funfair.drivers.matrix.hub75 import MatrixSettings
from funfair.drivers.sound.alsa import AlsaMp3Settings, AlsaSettings
from funfair.drivers.tv.hdmi import HdmiSettings

from tv_support import fit_cards, write

PWM_MATRIX = MatrixSettings(mapping="adafruit-hat-pwm")


class Pi:
    def __init__(self, root):
        self.root = root
        self.devices = {
            "matrix": HdmiSettings(),
            "mp3": AlsaMp3Settings(),
            "buzzer": AlsaSettings(),
        }
        self.units = {"funfair-console.socket": "active"}
        for name in ("dev/fb0", "usr/bin/aplay"):
            write(root / name)
        write(root / "proc/device-tree/model", "Raspberry Pi 4 Model B")
        write(root / "sys/class/graphics/fb0/bits_per_pixel", "16\n")
        write(root / "etc/passwd", f"funfair:x:{os.getuid() + 1}:1::/:/bin/false\n")
        write(root / "etc/group", f"video:x:{(root / 'dev/fb0').stat().st_gid}:\n")
        fit_cards(root, "jack hdmi0 hdmi1", 1)

    def play_to(self, output):
        self.devices |= {
            "mp3": AlsaMp3Settings(output=output),
            "buzzer": AlsaSettings(output=output),
        }

    def says(self):
        def show(command):
            return f"ActiveState={self.units.get(command.split()[-1], 'inactive')}"

        machine, needs = Machine(self.root, lambda _name: True, show), Requirements(self.devices)
        problems = [*tv.screen(machine, needs), *sound.check(machine, needs)]
        return "\n".join(f"{what} -> {fix}" for what, fix in problems)


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path)


@pytest.mark.parametrize("output", ["auto", "hdmi", "jack"])
def test_a_healthy_pi_has_no_problems(pi, output):
    pi.play_to(output)
    assert pi.says() == ""


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda pi: (pi.root / "dev/fb0").unlink(), "no /dev/fb0 for the matrix -> switch the TV"),
        (lambda pi: (pi.root / "dev/fb0").rename(pi.root / "dev/fb1"), "there is /dev/fb1"),
        (lambda pi: (pi.root / "dev/fb0").chmod(0o600), "sudo chgrp video /dev/fb0"),
        (lambda pi: (pi.root / "dev/snd/pcmC1D0p").chmod(0o600), "sudo chgrp audio"),
        (lambda pi: (pi.root / "usr/bin/aplay").unlink(), "apt install alsa-utils"),
        (lambda pi: fit_cards(pi.root, "jack", None), "no screen is plugged in"),
        (lambda pi: fit_cards(pi.root, "", 1), "nothing to play the sound on"),
        (lambda pi: write(pi.root / "sys/class/graphics/fb0/bits_per_pixel", "8"), "8 bits"),
        (lambda pi: write(pi.root / "etc/funfair/sounds/002.mp3"), "002.mp3 holds no MP3"),
        (lambda pi: pi.units.update({"display-manager.service": "active"}), "a desktop"),
        (lambda pi: pi.units.clear(), "console helper's socket is closed"),
        (lambda pi: fit_cards(pi.root, "pad", 1), "nothing to play the sound on"),
        (lambda pi: fit_cards(pi.root, "hdmi0", 1, "dvi"), "no speaker, or is on DVI"),
        (lambda pi: write(pi.root / "proc/cmdline", "ro video=HDMI-A-1:1280x720@60D"), "the D off"),
        (lambda pi: write(pi.root / "proc/cmdline", "video=HDMI-A-1:D,rotate=90 ro"), "the D off"),
        (lambda pi: pi.play_to("usb"), "no USB speaker"),
    ],
)
def test_one_fault_is_one_problem(pi, spoil, said):
    spoil(pi)
    (line,) = pi.says().splitlines()
    assert said in line


@pytest.mark.parametrize("output", ["jack", "plughw:CARD=Headphones"])
def test_the_jack_clashes_with_a_pwm_matrix_and_with_no_other(pi, output):
    pi.play_to(output)
    pi.devices["matrix"] = PWM_MATRIX
    assert pi.says().startswith("the jack and the matrix both need the Pi's PWM")
    pi.devices["matrix"] = MatrixSettings(mapping="adafruit-hat")
    assert pi.says() == ""


def test_an_owner_whose_jack_went_with_the_pwm_matrix_is_told_why(pi):
    pi.devices["matrix"] = PWM_MATRIX
    fit_cards(pi.root, "hdmi0 hdmi1", None)
    assert "the jack cannot play beside a PWM matrix" in pi.says()


def test_a_jack_that_is_off_is_told_from_one_that_is_not_there(pi):
    pi.play_to("jack")
    fit_cards(pi.root, "hdmi0", 1)
    assert "dtparam=audio=on" in pi.says()
    write(pi.root / "proc/device-tree/model", "Raspberry Pi 5 Model B")
    assert "a Pi 5 has no jack" in pi.says()
