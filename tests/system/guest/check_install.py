"""First boot: an ordinary user installs Funfair on a Debian that has never heard of it."""

from pathlib import Path
from zipfile import ZipFile

import pytest
from guest import CHECKOUT, CONFIG, CURRENT, MATRIX_WHEEL, check_out, make, shell, unit, until

BOOT_CONFIG = Path("/boot/firmware/config.txt")
PIP_SETTINGS = "[global]\nno-index = yes\nfind-links = /payload/stock/wheels\ncompile = no\n"
# Like Raspberry Pi OS's rule for /dev/gpiochip4, it makes its link only where there is none.
TOGGLING_RULE = 'KERNEL=="gpiochip2", TEST!="/dev/old-name", SYMLINK+="old-name"\n'
LOG_IN_RAM = Path("/usr/lib/systemd/journald.conf.d/40-rpi-volatile-storage.conf")


@pytest.fixture(scope="module", autouse=True)
def checkout():
    check_out()
    Path("/etc/pip.conf").write_text(PIP_SETTINGS)
    LOG_IN_RAM.parent.mkdir(exist_ok=True)
    LOG_IN_RAM.write_text("[Journal]\nStorage=volatile\n")
    with ZipFile(MATRIX_WHEEL, "w") as wheel:
        wheel.write(Path(__file__).with_name("rgbmatrix.py"), "rgbmatrix.py")
        for name, text in {
            "METADATA": "Metadata-Version: 2.1\nName: rgbmatrix\nVersion: 0\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "RECORD": "",
        }.items():
            wheel.writestr(f"rgbmatrix-0.dist-info/{name}", text)


def test_without_sudo_it_says_what_to_type():
    assert "sudo make install" in shell(f"make -C {CHECKOUT} install", "owner", status=None)


def test_one_command_installs_and_starts_it():
    rules = Path("/run/udev/rules.d")
    rules.mkdir(exist_ok=True)
    (rules / "60-old-name.rules").write_text(TOGGLING_RULE)
    shell("udevadm control --reload && udevadm trigger --settle --subsystem-match=gpio")
    until(Path("/dev/old-name").exists)

    said = make("install CONFIG=tv")

    assert unit("ActiveState") == "active"
    assert Path("/dev/i2c-1").exists()
    assert CONFIG.read_text() == (CHECKOUT / "config/tv.toml").read_text()
    assert "matrix library" not in said
    assert "owner has joined the group funfair" in said


def test_the_pins_are_open_to_their_group_and_other_programs_keep_their_link():
    shell("udevadm settle")

    assert shell("stat --format '%G %a' /dev/gpiochip2") == "gpio 660\n"
    assert Path("/dev/old-name").exists()


def test_the_boot_files_and_the_checkout_are_untouched():
    assert BOOT_CONFIG.read_text() == "dtparam=audio=on\n"
    assert shell(f"diff -r /payload/funfair {CHECKOUT}") == ""


@pytest.mark.parametrize("module", ["PIL", "evdev", "spidev", "systemd"])
def test_it_stands_on_apts_library(module):
    file = shell(f"{CURRENT}/bin/python -c 'import {module}; print({module}.__file__)'")

    assert file.startswith("/usr/lib/python3/dist-packages/")


def test_gpiod_is_version_2_whatever_apt_has():
    version = shell(f"{CURRENT}/bin/python -c 'import gpiod; print(gpiod.__version__)'")

    assert version.startswith("2.")


def test_the_shell_completes_its_commands():
    script = "source /usr/local/share/bash-completion/completions/funfair"
    script += (
        '; COMP_WORDS=(funfair doc) COMP_CWORD=1; _funfair_completion funfair; echo "$COMPREPLY"'
    )

    assert shell(script) == "doctor\n"
