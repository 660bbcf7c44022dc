"""The checks of the computer. Each yields the problems that it finds, with their fixes."""

import contextlib
import os
import re
from collections.abc import Callable, Iterator

from funfair.daemon import paths
from funfair.daemon.doctor import boot_settings, gamepads, sound, tv
from funfair.daemon.doctor.config_txt import board_of
from funfair.daemon.doctor.machine import Machine
from funfair.daemon.doctor.problem import APPLY, REINSTALL, Doubt, Problem, as_problem
from funfair.daemon.doctor.requirements import UART_PINS, Requirements
from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.spi import BUFSIZ
from funfair.drivers.core.settings import HEADER_UARTS

FIRMWARE_LOG = "`sudo vclog --msg` shows what the firmware made of config.txt"


def _plan(machine: Machine, needs: Requirements) -> boot_settings.Plan:
    folder = machine.path(boot_settings.BOOT_FOLDER)
    return boot_settings.plan(needs, folder, board_of(machine.model))


def _boot_fix(machine: Machine, needs: Requirements, setting: str, otherwise: str) -> str:
    """`boot-settings` is the fix only if it would change a line with `setting` in it."""
    if not machine.is_pi:
        return "use a Raspberry Pi, or `funfair demo`"
    try:
        changes = _plan(machine, needs).changes
    except boot_settings.BootError:
        return "mend the boot files first, as said above"
    if any(setting in change.text for change in changes):
        return APPLY
    return f"the boot files are right, so reboot if they are new; if not, {otherwise}"


def boot_files(machine: Machine, needs: Requirements) -> Iterator[Problem]:
    if not machine.is_pi:
        return
    try:
        plan = _plan(machine, needs)
    except boot_settings.BootError as error:
        yield Problem(str(error), "then see what is needed with `funfair boot-settings`")
        return
    yield from plan.clashes
    yield from plan.doubts
    if plan.changes:
        edits = "; ".join(f"{change.verb} {change.text}" for change in plan.changes)
        yield Problem(f"the boot files do not suit the wiring: {edits}", APPLY)


def buses(machine: Machine, needs: Requirements) -> Iterator[Problem]:
    if needs.gpio_chip and not machine.glob("/dev/gpiochip*"):
        yield Problem("this computer has no GPIO pins", "use a Raspberry Pi, or `funfair demo`")
    elif needs.gpio_chip and machine.has_library("gpiod"):
        try:
            machine.header_chip()
        except DeviceError as error:
            fix = "run the doctor with sudo, to see whether the service may"
            yield as_problem("the header's pins were not found", str(error), fix)
    if needs.matrix and machine.is_pi5 and not machine.exists("/dev/pio0"):
        yield Problem(
            "there is no /dev/pio0, through which a Pi 5 drives the matrix",
            "sudo apt update && sudo apt full-upgrade && sudo rpi-eeprom-update -a && sudo reboot",
        )
    if needs.matrix and machine.is_pi5 and needs.matrix.pi5_problem:
        yield Problem(needs.matrix.pi5_problem, "set row_address_type to 0 or 2, or use a Pi 4")
    for file, devices in needs.files.items():
        if not machine.exists(file):
            what = f"there is no {file} for {', '.join(devices)}"
            yield Problem(what, _how_to_get(file, machine, needs))


def _how_to_get(file: str, machine: Machine, needs: Requirements) -> str:
    if match := re.fullmatch(r"/dev/i2c-(\d+)", file):
        if machine.exists(f"/sys/bus/i2c/devices/i2c-{match[1]}"):
            return "the bus is on, and lacks only its device file: sudo modprobe i2c-dev"
        if int(match[1]) > 1:
            return f"add that bus's overlay, such as dtoverlay=i2c{match[1]}, to config.txt"
        return _boot_fix(machine, needs, "i2c", FIRMWARE_LOG)
    if file not in needs.ports:
        return _boot_fix(machine, needs, "spi", FIRMWARE_LOG)
    if file not in HEADER_UARTS:
        others = ", ".join(machine.glob("/dev/serial/by-id/*")) or "none"
        return f"plug its adapter in, or correct `port` (adapters plugged in now: {others})"
    if machine.exists(port := f"/dev/{_header_tty(machine)}"):
        return f'the serial port is on: under [devices.{needs.ports[file]}], set port = "{port}"'
    return _boot_fix(machine, needs, "uart", FIRMWARE_LOG)


def _header_tty(machine: Machine) -> str:
    """The kernel's name for the serial port on pins 14 and 15, whether it is on or not."""
    if machine.is_pi5:
        return "ttyAMA0"
    if machine.exists("/dev/serial0"):
        return machine.kernel_name("/dev/serial0")
    # Bluetooth has the full UART, which is at this address, unless an overlay takes it back.
    full = machine.read("/proc/device-tree/aliases/serial0").endswith("7e201000")
    return "ttyAMA0" if full else "ttyS0"


def permissions(machine: Machine, needs: Requirements) -> Iterator[Problem]:
    if not machine.has_service_user:
        yield Problem("the service is not installed: there is no user funfair", REINSTALL)
        return
    chips = []
    with contextlib.suppress(DeviceError):  # `buses` has reported it
        chips = [machine.header_chip()] if needs.gpio_chip else []
    for file in filter(machine.exists, (*chips, *needs.files)):
        if not machine.service_may(file, os.R_OK | os.W_OK):
            group = "dialout" if file in needs.ports else re.findall("gpio|i2c|spi", file)[0]
            yield Problem(
                f"the service may not open {file}",
                f"sudo chgrp {group} {file} && sudo chmod g+rw {file}; if a reboot undoes that, "
                "look in /etc/udev/rules.d for the rule that does",
            )
    config = str(paths.SYSTEM_CONFIG)
    if machine.exists(config) and not machine.service_may(config, os.R_OK):
        yield Problem(f"the service may not read {config}", f"sudo chmod a+r {config}")


def serial_console(machine: Machine, needs: Requirements) -> Iterator[Problem]:
    users = {machine.kernel_name(port): device for port, device in needs.ports.items()}
    for pin in UART_PINS & needs.pins.keys():
        users.setdefault(_header_tty(machine), needs.pins[pin])
    consoles = re.findall(r"\bconsole=(\w+)", machine.read("/proc/cmdline"))
    for tty, device in users.items():
        what = f"a login console on {tty} is in the way of {device}"
        getty = f"serial-getty@{tty}.service"
        if tty in consoles:
            fix = f"take console={tty} out of cmdline.txt, and reboot"
            if tty == _header_tty(machine):
                fix = _boot_fix(machine, needs, "console=", FIRMWARE_LOG)
            yield Problem(what, fix)
        elif machine.path(f"/etc/systemd/system/getty.target.wants/{getty}").is_symlink():
            yield Problem(what, f"sudo systemctl disable --now {getty}")


def port_names(machine: Machine, needs: Requirements) -> Iterator[Problem]:
    for port, device in needs.ports.items():
        if not machine.exists(port):
            continue
        tty = machine.kernel_name(port)
        if re.fullmatch(r"/dev/tty(USB|ACM)\d+", port):
            yield Problem(
                f"{port} may be another adapter after the next boot",
                f'under [devices.{device}], set port = "{_lasting_name(tty, machine)}"',
            )
        elif port == "/dev/serial0" and tty == "ttyAMA10":
            otherwise = f'under [devices.{device}], set port = "/dev/ttyAMA0"'
            yield Problem(
                f"{port} is the Pi 5's debug connector, not pins 14 and 15",
                _boot_fix(machine, needs, "uart", otherwise),
            )
        elif tty == machine.kernel_name("/dev/serial1"):
            yield Problem(
                f"{port} leads to the Bluetooth chip, not to pins 14 and 15",
                f'under [devices.{device}], set port = "/dev/serial0"',
            )


def _lasting_name(tty: str, machine: Machine) -> str:
    by_id = {machine.kernel_name(link): link for link in machine.glob("/dev/serial/by-id/*")}
    by_path = {machine.kernel_name(link): link for link in machine.glob("/dev/serial/by-path/*")}
    # Twin adapters with no serial number share one id, and only their sockets tell them apart.
    twins = len(by_id) < len(by_path)
    return (by_path if twins else by_id).get(tty, "/dev/serial/by-id/...")


def kernel_modules(machine: Machine, needs: Requirements) -> Iterator[Problem]:
    if needs.pwm_block and "snd_bcm2835" in machine.modules:
        yield Problem(
            "the sound module snd_bcm2835 holds the PWM that the matrix needs",
            _boot_fix(machine, needs, "snd_bcm2835", "take it out of /etc/modules"),
        )
    if (largest := machine.read(str(BUFSIZ))) and int(largest) < needs.strip_frame_bytes:
        yield Problem(
            f"a frame of the strip is {needs.strip_frame_bytes} bytes, and spidev.bufsiz "
            f"lets only {largest} go in one transfer",
            _boot_fix(machine, needs, "spidev.bufsiz", "look in /etc/modprobe.d for another size"),
        )


def outputs_after_a_crash(machine: Machine, needs: Requirements) -> Iterator[Problem]:
    if not (needs.load_pins and machine.is_pi):
        return
    driver = "pinctrl_rp1" if machine.is_pi5 else "pinctrl_bcm2835"
    persists = machine.read(f"/sys/module/{driver}/parameters/persist_gpio_outputs")
    loads = ", ".join(needs.pins[pin] for pin in needs.load_pins)
    risk = f"after a crash, the kernel would go on driving {loads}"
    upgrade = "sudo apt update && sudo apt full-upgrade && sudo reboot"
    if not persists:
        yield Problem(f"this kernel is too old for strict_gpiod: {risk}", upgrade)
    elif persists != "N":
        yield Problem(
            f"strict_gpiod is off: {risk}", _boot_fix(machine, needs, "strict_gpiod", upgrade)
        )


def libraries(machine: Machine, needs: Requirements) -> Iterator[Problem]:
    for library, needed, purpose in (
        ("gpiod", needs.gpio_chip, "the GPIO pins"),
        ("lgpio", "buzzer" in needs.pins.values(), "the buzzer's tones"),
        ("spidev", needs.chip_selects, "SPI"),
        ("rgbmatrix", needs.matrix, "the matrix"),
        ("systemd.daemon", machine.has_service_user, "the service"),
    ):
        if needed and not machine.has_library(library):
            yield Problem(f"the library {library}, for {purpose}, is missing", REINSTALL)


def power(machine: Machine, _needs: Requirements) -> Iterator[Problem]:
    fix = (
        "use the Pi's official supply with a short cable, and feed the matrix and the pump "
        "from supplies of their own"
    )
    for name in machine.glob("/sys/class/hwmon/*/name"):
        alarm = name.removesuffix("name") + "in0_lcrit_alarm"
        if machine.read(name) == "rpi_volt" and machine.read(alarm) == "1":
            yield Problem("under-voltage: the Pi's supply is too low now", fix)
            return
    kernel_log = machine.output_of("journalctl --dmesg")
    if dips := re.findall(r"Under-?voltage detected", kernel_log):
        yield Problem(f"under-voltage: dips in the Pi's supply since boot: {len(dips)}", fix)


def lasting_state(machine: Machine, _needs: Requirements) -> Iterator[Problem]:
    state = machine.path(paths.SYSTEM_STATE).resolve()
    mounts = (line.split()[1:3] for line in machine.read("/proc/mounts").splitlines())
    # Of two file systems on one folder, the later hides the earlier.
    kinds = {machine.path(folder).resolve(): kind for folder, kind in mounts}
    kind = next((kinds[folder] for folder in (state, *state.parents) if folder in kinds), None)
    if machine.has_service_user and kind in ("overlay", "tmpfs", "ramfs"):
        yield Problem(
            f"{paths.SYSTEM_STATE} is on {kind}, so scores and settings vanish at each reboot",
            "sudo raspi-config nonint disable_overlayfs && sudo reboot"
            if kind == "overlay"
            else "take that mount out of /etc/fstab, and reboot",
        )


def units(machine: Machine, needs: Requirements) -> Iterator[Problem]:
    if not machine.has_service_user:
        return
    service = machine.unit("funfair.service")
    if service.get("LoadState") != "loaded":
        yield Problem("systemd has no funfair.service", REINSTALL)
        return
    if service["UnitFileState"] == "disabled":
        yield Problem("the service does not start at power-on", "sudo systemctl enable funfair")
    if service["ActiveState"] == "inactive":
        yield Problem("the service is stopped", "sudo systemctl start funfair")
    elif service["ActiveState"] == "failed" or service["SubState"] == "auto-restart":
        yield Problem(
            f"the service has failed: {service['StatusText'] or service['Result']}",
            "mend what `journalctl -u funfair -n 20` shows, then: sudo systemctl restart funfair",
        )
    elif needs.matrix and machine.unit("funfair-matrix.socket")["ActiveState"] != "active":
        yield Problem("the matrix helper's socket is closed", "sudo systemctl restart funfair")


def journal(machine: Machine, _needs: Requirements) -> Iterator[Problem]:
    # journald empties this folder as soon as it has moved to the card.
    if machine.has_service_user and machine.glob("/run/log/journal/*/system.journal"):
        yield Doubt(
            "the log is kept only in RAM, so it is lost when the plug is pulled",
            f"{REINSTALL}; if that does not help, look for the last Storage= line in "
            "`systemd-analyze cat-config systemd/journald.conf`",
        )


CHECKS: dict[str, Callable[[Machine, Requirements], Iterator[Problem]]] = {
    "Boot files": boot_files,
    "Buses": buses,
    "Permissions": permissions,
    "Serial console": serial_console,
    "Serial port names": port_names,
    "Kernel modules": kernel_modules,
    "Outputs after a crash": outputs_after_a_crash,
    "Libraries": libraries,
    "TV": tv.screen,
    "Sound": sound.check,
    "Gamepads and keyboards": gamepads.gamepads,
    "Power": power,
    "Lasting scores": lasting_state,
    "Service": units,
    "Log": journal,
}
