"""Each test spoils one thing on a made-up, healthy Pi, and reads what the doctor says."""

import os
import re
from pathlib import Path

import pytest

from funfair.daemon.config.loader import Source, load_config
from funfair.daemon.doctor import boot_settings
from funfair.daemon.doctor.checks import APPLY, CHECKS, FIRMWARE_LOG
from funfair.daemon.doctor.machine import SERVICE_GROUPS, Machine
from funfair.daemon.doctor.requirements import Requirements
from funfair.drivers.core.pins import Pin
from funfair.drivers.matrix.hub75 import MatrixSettings
from funfair.drivers.mcp3008 import AdcSettings
from funfair.drivers.pca9685 import PwmSettings
from funfair.drivers.sound.buzzer import BuzzerSettings
from funfair.drivers.sound.yx5300 import Mp3Settings
from funfair.drivers.strip.ws2812 import Ws2812Settings
from funfair.drivers.tilt.adxl345 import AccelerometerSettings

from live import CONFIGS

RIGHT = "the boot files are right, so reboot if they are new; if not, "
PERSIST = "/sys/module/{}/parameters/persist_gpio_outputs"
DEVICES = {
    "matrix": MatrixSettings(mapping="adafruit-hat-pwm"),
    "accelerometer": AccelerometerSettings(),
    "adc": AdcSettings(chip_select=1),
    "mp3": Mp3Settings(),
    "buzzer": BuzzerSettings(pin=Pin(19)),
}
RUNNING = {
    "LoadState": "loaded",
    "UnitFileState": "enabled",
    "ActiveState": "active",
    "SubState": "running",
    "Result": "success",
    "StatusText": "",
}


class Pi:
    def __init__(self, root):
        self.libraries = {"gpiod", "lgpio", "spidev", "rgbmatrix", "systemd.daemon"}
        self.log = ""
        self.units = {"funfair.service": dict(RUNNING), "funfair-matrix.socket": dict(RUNNING)}
        self.machine = Machine(root, self.libraries.__contains__, self.output_of, Path.read_text)
        self.write("/proc/device-tree/model", "Raspberry Pi 4 Model B Rev 1.4\0")
        self.write("/proc/cmdline", "console=tty1 rootwait\n")
        self.write("/proc/modules", "i2c_dev 16384 0 - Live 0x0\n")
        self.write(PERSIST.format("pinctrl_bcm2835"), "N\n")
        self.write("/sys/class/hwmon/hwmon1/name", "rpi_volt\n")
        self.write("/sys/class/hwmon/hwmon1/in0_lcrit_alarm", "0\n")
        self.write("/boot/firmware/config.txt", "dtparam=audio=on\n")
        self.write("/boot/firmware/cmdline.txt", "console=tty1 rootwait\n")
        boot_settings.plan(Requirements(DEVICES), root / "boot/firmware").apply()
        self.write("/etc/funfair/funfair.toml", mode=0o644)
        for name in ("i2c-1", "spidev0.1", "ttyS0", "ttyAMA0"):
            self.write(f"/dev/{name}")
        self.write("/dev/gpiochip0", "raspberrypi-exp-gpio")
        self.write("/dev/gpiochip15", "pinctrl-bcm2711")
        self.link("/dev/serial0", "ttyS0")
        self.link("/dev/serial1", "ttyAMA0")
        # Every file here has one group, which the service is in, and an owner that it is not.
        self.write("/etc/passwd", f"funfair:x:{os.getuid() + 1}:1::/:/bin/false\n")
        self.write("/etc/group", f"gpio:x:{(root / 'dev/i2c-1').stat().st_gid}:\n")

    def output_of(self, command):
        if command == "journalctl --dmesg":
            return self.log
        unit = self.units[command.removeprefix("systemctl show ")]
        return "".join(f"{key}={value}\n" for key, value in unit.items())

    def write(self, name, text="", mode=0o660):
        path = self.machine.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(mode)

    def link(self, name, target):
        path = self.machine.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.symlink_to(target)

    def remove(self, name):
        self.machine.path(name).unlink()

    def plug_in(self, tty, identity, socket):
        self.write(f"/dev/{tty}")
        self.link(f"/dev/serial/by-id/{identity}", f"../../{tty}")
        self.link(f"/dev/serial/by-path/{socket}", f"../../{tty}")

    def become_a_pi5(self):
        self.write("/proc/device-tree/model", "Raspberry Pi 5 Model B Rev 1.0\0")
        self.write(PERSIST.format("pinctrl_rp1"), "N\n")
        self.write("/dev/pio0")
        self.link("/dev/serial0", "ttyAMA0")
        self.remove("/dev/serial1")

    def problems(self, devices=DEVICES):
        needs = Requirements(devices)
        return [problem for check in CHECKS.values() for problem in check(self.machine, needs)]

    def only_problem(self, **rewired):
        devices = DEVICES | rewired
        if rewired:
            boot_settings.plan(Requirements(devices), self.machine.path("/boot/firmware")).apply()
        (problem,) = self.problems(devices)
        return problem


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path)


def test_a_healthy_pi_has_no_problems(pi):
    assert pi.problems() == []
    pi.become_a_pi5()
    assert pi.problems() == []


def test_every_device_of_the_whole_cabinet_is_looked_for(pi):
    devices = load_config(Source(CONFIGS / "funfair.toml")).devices
    pi.remove("/dev/i2c-1")
    pi.remove("/dev/spidev0.1")

    missing = [problem.what for problem in CHECKS["Buses"](pi.machine, Requirements(devices))]

    assert set(", ".join(what.partition(" for ")[2] for what in missing).split(", ")) == {
        *("expander", "accelerometer", "touch", "light", "eeprom"),
        *("adc", "lcd"),
        *("mp3", "link", "radio"),
    }


def test_a_computer_that_is_no_pi_is_told_so(tmp_path):
    machine = Machine(tmp_path, lambda _name: True, lambda _command: "")
    needs = Requirements({"buzzer": DEVICES["buzzer"]})

    found = [problem.what for check in CHECKS.values() for problem in check(machine, needs)]

    assert found == [
        "this computer has no GPIO pins",
        "the service is not installed: there is no user funfair",
    ]


def test_gpio_chips_of_which_none_is_the_headers(pi):
    pi.remove("/dev/gpiochip15")

    assert "no Raspberry Pi header" in pi.only_problem().what


def test_boot_files_that_lack_a_line(pi):
    pi.write("/boot/firmware/cmdline.txt", "rootwait modprobe.blacklist=snd_bcm2835\n")

    assert pi.only_problem() == ("the boot files do not suit the wiring: add isolcpus=3", APPLY)


@pytest.mark.parametrize(
    ("file", "device"),
    [("/dev/i2c-1", "accelerometer"), ("/dev/spidev0.1", "adc"), ("/dev/ttyS0", "mp3")],
)
def test_a_bus_that_is_off(pi, file, device):
    pi.remove(file)

    file = file.replace("ttyS0", "serial0")
    assert pi.only_problem() == (f"there is no {file} for {device}", RIGHT + FIRMWARE_LOG)


def test_a_bus_that_the_boot_files_leave_off(pi):
    pi.remove("/dev/i2c-1")
    pi.write("/boot/firmware/config.txt", "")

    assert ("there is no /dev/i2c-1 for accelerometer", APPLY) in pi.problems()


@pytest.mark.parametrize(("uart", "tty"), [("7e215040", "ttyS0"), ("7e201000", "ttyAMA0")])
def test_a_serial_port_that_is_on_and_lacks_only_its_link(pi, uart, tty):
    pi.remove("/dev/serial0")
    pi.write("/proc/device-tree/aliases/serial0", f"/soc/serial@{uart}\0")

    assert pi.only_problem().fix.endswith(f'[devices.mp3], set port = "/dev/{tty}"')


def test_boot_settings_are_never_the_fix_when_they_would_change_nothing(pi):
    pi.write("/proc/cmdline", "console=ttyS0,115200\n")
    pi.write("/proc/modules", "snd_bcm2835 24576 0 - Live 0x0\n")
    pi.write(PERSIST.format("pinctrl_bcm2835"), "Y\n")

    assert [problem.fix.startswith(RIGHT) for problem in pi.problems()] == [True] * 3


def test_an_i2c_bus_that_is_on_but_has_no_device_file(pi):
    pi.remove("/dev/i2c-1")
    pi.write("/sys/bus/i2c/devices/i2c-1/name")

    assert "modprobe i2c-dev" in pi.only_problem().fix


def test_a_missing_adapter_lists_those_that_are_there(pi):
    pi.plug_in("ttyUSB0", "usb-FTDI_A1", "usb-0:1.1")

    problem = pi.only_problem(mp3=Mp3Settings(port="/dev/serial/by-id/usb-FTDI_B2"))

    assert "/dev/serial/by-id/usb-FTDI_A1" in problem.fix


@pytest.mark.parametrize(
    ("file", "mode", "fix"),
    [
        ("/dev/gpiochip15", 0o600, "chgrp gpio /dev/gpiochip15"),
        ("/dev/i2c-1", 0o640, "chgrp i2c /dev/i2c-1"),
        ("/dev/spidev0.1", 0o600, "chgrp spi /dev/spidev0.1"),
        ("/dev/ttyS0", 0o620, "chgrp dialout /dev/serial0"),
        ("/etc/funfair/funfair.toml", 0o600, "chmod a+r /etc/funfair/funfair.toml"),
    ],
)
def test_a_file_that_the_service_may_not_use(pi, file, mode, fix):
    pi.machine.path(file).chmod(mode)

    assert fix in pi.only_problem().fix


def test_devices_of_a_group_that_the_service_is_not_in(pi):
    pi.write("/etc/group", pi.machine.read("/etc/group").replace("gpio", "wheel"))

    assert "the service may not open /dev/i2c-1" in [problem.what for problem in pi.problems()]


def test_the_doctor_knows_the_groups_that_the_unit_grants():
    unit = (Path(__file__).parents[3] / "systemd/funfair.service").read_text()
    granted = re.findall(r"^(?:Group|SupplementaryGroups)=(.*)", unit, re.MULTILINE)

    assert set(" ".join(granted).split()) == set(SERVICE_GROUPS)


def test_a_kernel_console_on_the_mp3_modules_port(pi):
    pi.write("/proc/cmdline", "console=ttyS0,115200 console=tty1\n")

    assert pi.only_problem().what == "a login console on ttyS0 is in the way of mp3"


def test_a_console_on_a_pin_that_is_used_as_a_plain_pin(pi):
    pi.write("/proc/cmdline", "console=ttyS0,115200\n")

    problem = pi.only_problem(mp3=Mp3Settings(simulate=True), buzzer=BuzzerSettings(pin=Pin(15)))

    assert problem.what == "a login console on ttyS0 is in the way of buzzer"


def test_a_getty_that_was_enabled_by_hand(pi):
    pi.link("/etc/systemd/system/getty.target.wants/serial-getty@ttyS0.service", "/nowhere")

    assert pi.only_problem().fix == "sudo systemctl disable --now serial-getty@ttyS0.service"


@pytest.mark.parametrize(
    ("second_adapter", "lasting"),
    [("usb-CH340", "by-id/usb-FTDI"), ("usb-FTDI", "by-path/usb-0:1.1")],
    ids=["unlike", "twins"],
)
def test_a_ttyusb_number_gets_a_name_that_lasts(pi, second_adapter, lasting):
    pi.plug_in("ttyUSB1", second_adapter, "usb-0:1.2")
    pi.plug_in("ttyUSB0", "usb-FTDI", "usb-0:1.1")

    problem = pi.only_problem(mp3=Mp3Settings(port="/dev/ttyUSB0"))

    assert problem.fix == f'under [devices.mp3], set port = "/dev/serial/{lasting}"'


def test_a_port_that_leads_to_bluetooth(pi):
    assert "Bluetooth" in pi.only_problem(mp3=Mp3Settings(port="/dev/ttyAMA0")).what


def test_a_pi5_whose_serial0_is_the_debug_connector(pi):
    pi.become_a_pi5()
    pi.write("/dev/ttyAMA10")
    pi.link("/dev/serial0", "ttyAMA10")

    assert "debug connector" in pi.only_problem().what


def test_a_panel_that_a_pi5_cannot_drive(pi):
    pi.become_a_pi5()

    assert "row_address_type" in pi.only_problem(matrix=MatrixSettings(row_address_type=3)).fix


def test_a_pi5_with_no_pio(pi):
    pi.become_a_pi5()
    pi.remove("/dev/pio0")

    assert "/dev/pio0" in pi.only_problem().what


def test_the_sound_module_matters_only_to_a_pwm_matrix(pi):
    pi.write("/proc/modules", "snd_bcm2835 24576 0 - Live 0x0\n")
    check = CHECKS["Kernel modules"]

    assert "snd_bcm2835" in pi.only_problem().what
    assert not list(
        check(pi.machine, Requirements({"matrix": MatrixSettings(mapping="adafruit-hat")}))
    )


@pytest.mark.parametrize(
    ("parameters", "clashes"), [("", 1), (",gpiopin=19", 1), (",gpiopin=25", 0)]
)
def test_one_wire_on_a_pin_in_use(pi, parameters, clashes):
    config = pi.machine.read("/boot/firmware/config.txt")
    pi.write("/boot/firmware/config.txt", f"dtoverlay=w1-gpio{parameters}\n{config}\n")

    assert [problem.what[:17] for problem in pi.problems()] == ["dtoverlay=w1-gpio"] * clashes


def test_strict_gpiod_off(pi):
    pi.write(PERSIST.format("pinctrl_bcm2835"), "Y\n")

    assert pi.only_problem().what.startswith("strict_gpiod is off")


def test_a_pi5_is_judged_by_its_own_pin_driver(pi):
    pi.become_a_pi5()
    pi.write(PERSIST.format("pinctrl_rp1"), "Y\n")

    assert pi.only_problem().what.startswith("strict_gpiod is off")


def test_a_kernel_from_before_strict_gpiod(pi):
    pi.remove(PERSIST.format("pinctrl_bcm2835"))

    assert "full-upgrade" in pi.only_problem().fix


@pytest.mark.parametrize("library", ["gpiod", "lgpio", "spidev", "rgbmatrix", "systemd.daemon"])
def test_a_missing_library(pi, library):
    pi.libraries.remove(library)

    assert library in pi.only_problem().what


def test_under_voltage_now(pi):
    pi.write("/sys/class/hwmon/hwmon1/in0_lcrit_alarm", "1\n")

    assert pi.only_problem().what == "under-voltage: the Pi's supply is too low now"


def test_under_voltage_earlier(pi):
    pi.log = "hwmon hwmon1: Undervoltage detected!\nhwmon hwmon1: Voltage normalised\n" * 2

    assert pi.only_problem().what.endswith("since boot: 2")


@pytest.mark.parametrize(
    ("properties", "what", "fix"),
    [
        ({"LoadState": "not-found"}, "no funfair.service", "make install"),
        ({"UnitFileState": "disabled"}, "power-on", "systemctl enable"),
        ({"ActiveState": "inactive"}, "stopped", "systemctl start"),
        ({"ActiveState": "failed", "StatusText": "volume=99"}, "failed: volume=99", "journalctl"),
        ({"SubState": "auto-restart", "Result": "watchdog"}, "failed: watchdog", "journalctl"),
    ],
)
def test_a_service_that_is_not_running(pi, properties, what, fix):
    pi.units["funfair.service"] |= properties

    problem = pi.only_problem()

    assert what in problem.what
    assert fix in problem.fix


def test_a_closed_matrix_socket(pi):
    pi.units["funfair-matrix.socket"]["ActiveState"] = "failed"

    assert pi.only_problem().what == "the matrix helper's socket is closed"


@pytest.mark.parametrize(
    ("mounts", "kind"),
    [
        ("overlayroot / overlay rw 0 0", "overlay"),
        ("/dev/root / ext4 rw 0 0\ntmpfs /var/lib tmpfs rw 0 0", "tmpfs"),
        ("overlayroot / overlay rw 0 0\n/dev/sda1 /var/lib/funfair ext4 rw 0 0", None),
        ("/dev/root / ext4 rw 0 0\ntmpfs /var/lib/fun tmpfs rw 0 0", None),
    ],
)
def test_scores_that_would_vanish_at_a_reboot(pi, mounts, kind):
    pi.write("/proc/mounts", mounts)

    said = [problem.what.partition(",")[0] for problem in pi.problems()]

    assert said == [f"/var/lib/funfair is on {kind}"] * bool(kind)


def test_a_link_that_leads_the_scores_into_ram(pi):
    pi.write("/proc/mounts", "/dev/root / ext4 rw 0 0\ntmpfs /run tmpfs rw 0 0")
    pi.write("/var/lib/dpkg/status")
    pi.link("/var/lib/funfair", "../../run/scores")

    assert "vanish at each reboot" in pi.only_problem().what


def test_a_log_that_a_pulled_plug_would_wipe(pi):
    pi.write("/run/log/journal/0123abcd/system.journal")

    assert "only in RAM" in pi.only_problem().what


def test_an_overlay_that_the_doctor_does_not_know(pi):
    config = pi.machine.path("/boot/firmware/config.txt")
    config.write_text("dtoverlay=home-made\n" + config.read_text())

    assert "does not know which pins dtoverlay=home-made" in pi.only_problem().what


@pytest.mark.parametrize(
    ("model", "clock"),
    [
        ("3 Model B Plus", ["core_freq=250"]),
        ("4 Model B", ["core_freq=500", "core_freq_min=500"]),
        ("5 Model B", []),
    ],
)
@pytest.mark.parametrize(("count", "size"), [(445, []), (446, ["spidev.bufsiz=65536"])])
def test_a_strip_needs_a_steady_clock_and_room_for_its_frame(pi, model, clock, count, size):
    pi.write("/proc/device-tree/model", f"Raspberry Pi {model}")
    pi.write("/sys/module/spidev/parameters/bufsiz", "4096\n")
    devices = {"glow": Ws2812Settings(count=count), "pwm": PwmSettings(oe_pin=Pin(4))}

    def said(pattern):
        return re.findall(pattern, " ".join(problem.what for problem in pi.problems(devices)))

    assert said(r"(?:core_freq\w*|spidev.bufsiz)=\d+") == clock + size
    assert said("add gpio=4=op,dh,pu")
    boot_settings.plan(Requirements(devices), pi.machine.path("/boot/firmware")).apply()
    assert not said("boot files")
    assert len(said("only 4096 go in one transfer")) == len(size)


@pytest.mark.parametrize(("owners", "changes"), [(32768, 0), (5000, 1)])
def test_an_owners_bufsiz_stays_if_it_is_enough(pi, owners, changes):
    pi.write("/boot/firmware/cmdline.txt", f"rootwait spidev.bufsiz={owners}\n")
    needs = Requirements({"glow": Ws2812Settings(count=600)})
    plan = boot_settings.plan(needs, pi.machine.path("/boot/firmware"))
    assert sum("bufsiz" in change.text for change in plan.changes) == changes
