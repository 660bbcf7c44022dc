"""The lines of config.txt and cmdline.txt that a wiring needs, and putting them there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

from funfair.daemon.doctor import overlays
from funfair.daemon.doctor.config_txt import Board, Line, assignments, in_force, read_lines
from funfair.daemon.doctor.problem import Doubt, Problem
from funfair.daemon.doctor.requirements import UART_PINS, Requirements
from funfair.daemon.storage.files import replace_file
from funfair.drivers.buses.spi import LARGEST_MESSAGE
from funfair.drivers.core.settings import SPI_CHIP_SELECTS

BOOT_FOLDER = Path("/boot/firmware")

BEGIN = "# Begin Funfair: `funfair boot-settings --apply` rewrites these lines"
END = "# End Funfair"
_OUR_LINES = re.compile(
    rf"^\n?{re.escape(BEGIN)}\n(?:(?!{re.escape(BEGIN)}).*\n)*?{END}$\n?", re.MULTILINE
)
BUFSIZ = "spidev.bufsiz="
_STEADY_CORE_CLOCK = (  # a Pi 5's SPI has a clock of its own
    ("pi0", "core_freq=250"),
    ("pi3", "core_freq=250"),
    ("pi4", "core_freq=500"),
    ("pi4", "core_freq_min=500"),
)
_SERIAL_CONSOLE = re.compile(r"console=(serial0|ttyS0|ttyAMA0)(,.*)?")


class BootError(Exception):
    """The text says why the boot settings cannot be worked out or written."""


class Setting(NamedTuple):
    text: str
    why: str
    section: str = "all"  # the boards that config.txt applies it to


class Change(NamedTuple):
    file: str
    verb: str  # "add" or "remove"
    text: str
    why: str


def config_settings(needs: Requirements) -> Iterator[Setting]:
    """Every `dtparam` comes before the overlays, which would take it for their own."""
    if chips := needs.files.get("/dev/i2c-1"):
        yield Setting("dtparam=i2c_arm=on", f"I2C for {', '.join(chips)}")
        if len(chips) > 1:
            yield Setting("dtparam=i2c_arm_baudrate=400000", "several chips share the I2C bus")
    elif needs.pins.keys() & {2, 3}:
        yield Setting("dtparam=i2c_arm=off", "I2C's pins are used for something else")
    if chips := needs.files.get("/dev/i2c-0"):
        yield Setting("dtparam=i2c_vc=on", f"I2C0 for {', '.join(chips)}")

    if 0 in needs.chip_selects:
        yield Setting("dtparam=spi=on", f"SPI for {_on_spi(needs, 0)}")
    elif needs.pins.keys() & {7, 8, 9, 10, 11}:
        yield Setting("dtparam=spi=off", "SPI's pins are used for something else")

    if needs.header_uart:
        yield Setting("enable_uart=1", f"the serial port for {needs.pins[14]}")
        yield Setting("dtparam=uart0_console=on", "a Pi 5's serial0 on pins 14 and 15", "pi5")
    elif needs.pins.keys() & UART_PINS:
        yield Setting("enable_uart=0", "the serial port's pins are used for something else")

    if needs.pins.keys() & {0, 1}:
        yield Setting("force_eeprom_read=0", "pins 0 and 1 are not a HAT's")
    if needs.pwm_block:
        yield Setting("dtparam=audio=off", "the matrix needs the sound's PWM hardware")
    if needs.load_pins:
        loads = ", ".join(needs.pins[pin] for pin in needs.load_pins)
        pins = ",".join(map(str, needs.load_pins))
        yield Setting(f"gpio={pins}=op,dl,pd", f"{loads} off from power-on")
    if needs.high_pins:
        pins = ",".join(map(str, needs.high_pins))
        yield Setting(f"gpio={pins}=op,dh,pu", "the servos released from power-on")
    if held := ", ".join(needs.pins[pin] for pin in needs.load_pins + needs.high_pins):
        yield Setting("dtparam=strict_gpiod=on", f"{held} let go of after a crash")
    for board, line in _STEADY_CORE_CLOCK if needs.strip_frame_bytes else ():
        yield Setting(line, f"a steady SPI clock for the strip, under [{board}]", board)
    for bus in sorted(needs.chip_selects):
        yield from _spi_overlay(needs, bus)


def _on_spi(needs: Requirements, bus: int) -> str:
    return ", ".join(needs.pins[pin] for pin in needs.chip_selects[bus].values())


def _spi_overlay(needs: Requirements, bus: int) -> Iterator[Setting]:
    used = needs.chip_selects[bus]
    usual = dict(enumerate(SPI_CHIP_SELECTS[bus]))
    spare = {number: pin for number, pin in usual.items() if number not in used}
    if bus == 0 and used | spare == usual and needs.pins.keys().isdisjoint(spare.values()):
        return
    # An overlay has every chip-select up to the highest, and the kernel drives them all.
    total = max(used) + 1
    for number, pin in spare.items():
        if number < total and pin in needs.pins:
            raise BootError(
                f"SPI{bus}'s unused chip-select {number} would take GPIO{pin} from "
                f"{needs.pins[pin]}; number that bus's chip-selects from 0, with no gap"
            )
    pins = ",".join(f"cs{number}_pin={pin}" for number, pin in sorted(used.items()))
    yield Setting(f"dtoverlay=spi{bus}-{total}cs,{pins}", f"chip-selects for {_on_spi(needs, bus)}")


def kernel_settings(needs: Requirements) -> Iterator[Setting]:
    if needs.matrix:
        yield Setting("isolcpus=3", "a core of its own keeps the matrix from flickering")
    if needs.pwm_block:
        yield Setting("modprobe.blacklist=snd_bcm2835", "the matrix library will not run beside it")
    if needs.strip_frame_bytes > LARGEST_MESSAGE:
        yield Setting(f"{BUFSIZ}65536", "a frame of the strip must go in one transfer")


@dataclass(frozen=True)
class _Firmware:
    """How one Pi would read a config.txt in one folder."""

    folder: Path
    board: Board

    def lines(self, config: str, section: str = "all") -> Iterator[Line]:
        board = self.board if section == "all" else frozenset([section])
        return read_lines(config, self.folder, board)

    def lacking(self, config: str, wanted: list[Setting]) -> list[Setting]:
        return [
            setting
            for setting in wanted
            if not assignments(Line(setting.text, "", sure=True)).items()
            <= in_force(self.lines(config, setting.section)).items()
        ]

    def is_another_boards_clock(self, setting: Setting) -> bool:
        """Such a line is written with the rest, for a card that moves, but is never missed."""
        is_ours = self.board is None or setting.section in self.board
        return setting.text.startswith("core_freq") and not is_ours

    def cmdline(self, config: str) -> Path:
        """The file that the kernel's command line is read from."""
        settings = in_force(self.lines(config))
        if settings.get("boot_ramdisk") == "1":
            raise BootError(
                "with boot_ramdisk=1 the Pi boots from boot.img; change the files in it"
            )
        prefix, name = settings.get("os_prefix", ""), settings.get("cmdline", "cmdline.txt")
        if prefix is None or name is None:
            raise BootError(
                "config.txt sets cmdline or os_prefix under a filter, so it is not clear which "
                "file has the kernel's command line; set it under [all]"
            )
        return self.folder / (name if name.startswith("/") else prefix + name).lstrip("/")


def _without_our_lines(config: str) -> str:
    # What the owner has put below our lines must stay under [all].
    return _OUR_LINES.sub(lambda ours: "[all]\n" if config[ours.end() :].strip() else "", config)


def _with_our_lines(config: str, settings: list[Setting]) -> str:
    if not settings:
        return config
    # An empty dtoverlay ends the overlay above, so that a dtparam is the board's again.
    lines = ["", BEGIN, "[all]", "dtoverlay="]
    for setting in settings:
        if setting.section == "all":
            lines += [f"# {setting.why}", setting.text]
        else:
            lines += [f"# {setting.why}", f"[{setting.section}]", setting.text, "[all]"]
    return config.removesuffix("\n") + "\n" + "\n".join([*lines, END, ""])


@dataclass(frozen=True)
class Plan:
    changes: list[Change]
    new_texts: dict[Path, str]
    clashes: list[Problem]
    """The owner's lines that hold a pin of the wiring. Only the owner can settle those."""
    doubts: list[Doubt]
    """The owner's lines that may hold one."""

    def apply(self) -> list[Path]:
        """Write the files that change, and return their backups."""
        try:
            return [_replace(path, text) for path, text in self.new_texts.items()]
        except PermissionError as error:
            raise BootError(f"no permission to write {error.filename}; use sudo") from error
        except OSError as error:
            raise BootError(f"cannot write the boot files: {error}") from error


def plan(needs: Requirements, folder: Path, board: Board = None) -> Plan:
    """The owner's lines of config.txt stay as they are: ours come last, and so override them."""
    if (folder / "firmware/config.txt").exists():
        raise BootError(f"the Pi does not read {folder}/config.txt; it is in {folder}/firmware")
    firmware = _Firmware(folder, board)
    try:
        # Latin-1 carries any byte through unchanged.
        config = (folder / "config.txt").read_text("latin-1")
        if "\0" in config:
            raise BootError(f"the Pi cannot read {folder}/config.txt; save it as UTF-8")
        cmdline = firmware.cmdline(config)
        edits = {
            folder / "config.txt": _edit_config(config, needs, firmware),
            cmdline: _edit_cmdline(cmdline.read_text("latin-1"), needs, cmdline.name),
        }
        found = list(overlays.clashes(firmware.lines(_blank_our_lines(config)), needs, board))
    except OSError as error:
        raise BootError(f"cannot read {error.filename}: {error.strerror}") from error
    return Plan(
        [change for _, changes in edits.values() for change in changes],
        {path: text for path, (text, changes) in edits.items() if changes},
        [each for each in found if not isinstance(each, Doubt)],
        [each for each in found if isinstance(each, Doubt)],
    )


def _blank_our_lines(config: str) -> str:
    """The owner's lines keep their numbers."""
    return _OUR_LINES.sub(lambda ours: "[all]" + "\n" * ours[0].count("\n"), config)


def from_scratch(needs: Requirements) -> list[Change]:
    """The changes to boot files that have nothing in them but the stock serial console."""
    return [
        *_edit_config("", needs, _Firmware(BOOT_FOLDER, None))[1],
        *_edit_cmdline("console=serial0,115200", needs, "cmdline.txt")[1],
    ]


def _edit_config(config: str, needs: Requirements, firmware: _Firmware) -> tuple[str, list[Change]]:
    owners = _without_our_lines(config)
    wanted = list(config_settings(needs))
    # Long wires need a slower bus, so an owner who has set its speed has the last word.
    if "dtparam i2c_arm_baudrate" in in_force(firmware.lines(owners)):
        wanted = [setting for setting in wanted if "i2c_arm_baudrate" not in setting.text]
    changes = [
        Change("config.txt", "add", each.text, each.why)
        for each in firmware.lacking(config, wanted)
        if not firmware.is_another_boards_clock(each)
    ]
    for line in "".join(_OUR_LINES.findall(config)).splitlines():
        is_setting = re.match(r"\w+=.", line)
        if is_setting and line not in (setting.text for setting in wanted):
            changes.append(Change("config.txt", "remove", line, "it is no longer needed"))
    return _with_our_lines(owners, firmware.lacking(owners, wanted)), changes


def _edit_cmdline(cmdline: str, needs: Requirements, file: str) -> tuple[str, list[Change]]:
    # The firmware reads only the first line.
    first_line, _, rest = cmdline.partition("\n")
    words = first_line.split()
    changes = []
    if needs.pins.keys() & UART_PINS:
        for word in [word for word in words if _SERIAL_CONSOLE.fullmatch(word)]:
            words.remove(word)
            changes.append(Change(file, "remove", word, "a console on pins 14 and 15"))
    # An owner who isolates cores has chosen which.
    isolates = any(word.startswith("isolcpus=") for word in words)
    sizes = re.findall(r"\bspidev\.bufsiz=(\d+)", first_line)  # the last one counts
    for setting in kernel_settings(needs):
        if setting.text.startswith(BUFSIZ):
            is_there = bool(sizes) and int(sizes[-1]) >= needs.strip_frame_bytes
        else:
            is_there = setting.text in words or (isolates and setting.text.startswith("isolcpus="))
        if not is_there:
            words.append(setting.text)
            changes.append(Change(file, "add", setting.text, setting.why))
    return " ".join(words) + "\n" + rest, changes


def _replace(path: Path, text: str) -> Path:
    """A Pi does not boot from half a file, so the new one is whole before it takes the name."""
    backups = (path.with_name(f"{path.name}.funfair-{number}") for number in count(1))
    backup = next(candidate for candidate in backups if not candidate.exists())
    replace_file(backup, path.read_bytes())
    replace_file(path, text.encode("latin-1"))
    return backup
