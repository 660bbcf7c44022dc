"""First boot: an ordinary user installs Funfair on a Debian that has never heard of it."""

from pathlib import Path
from zipfile import ZipFile

import pytest
from guest import CHECKOUT, CONFIG, CURRENT, MATRIX_WHEEL, WIRING, make, shell, unit

BOOT_CONFIG = Path("/boot/firmware/config.txt")


@pytest.fixture(scope="module", autouse=True)
def checkout():
    shell(f"cp -r /payload/funfair {CHECKOUT}", "owner")
    Path("/etc/pip.conf").write_text("[global]\nno-index = yes\nfind-links = /payload/wheels\n")
    BOOT_CONFIG.parent.mkdir()
    BOOT_CONFIG.write_text("dtparam=audio=on\n")
    BOOT_CONFIG.with_name("cmdline.txt").write_text("console=serial0,115200 rootwait\n")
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
    said = make(f"install CONFIG={WIRING}")

    assert unit("ActiveState") == "active"
    assert Path("/dev/i2c-1").exists()
    assert CONFIG.read_text() == WIRING.read_text()
    assert "dtparam=i2c_arm=on" in said
    assert "owner has joined the group funfair" in said


def test_the_boot_files_and_the_checkout_are_untouched():
    assert BOOT_CONFIG.read_text() == "dtparam=audio=on\n"
    assert shell(f"diff -r /payload/funfair {CHECKOUT}") == ""


@pytest.mark.parametrize("module", ["PIL", "spidev", "systemd"])
def test_it_stands_on_apts_library(module):
    file = shell(f"{CURRENT}/bin/python -c 'import {module}; print({module}.__file__)'")

    assert file.startswith("/usr/lib/python3/dist-packages/")


def test_the_shell_completes_its_commands():
    script = "source /usr/local/share/bash-completion/completions/funfair"
    script += (
        '; COMP_WORDS=(funfair doc) COMP_CWORD=1; _funfair_completion funfair; echo "$COMPREPLY"'
    )

    assert shell(script) == "doctor\n"
