"""The overlays of a config.txt that take pins from the wiring."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from funfair.daemon.doctor.config_txt import Board, Line, is_on, parameters
from funfair.daemon.doctor.overlay_pins import takes
from funfair.daemon.doctor.problem import Doubt, Problem
from funfair.daemon.doctor.requirements import Requirements
from funfair.drivers.core.settings import SPI_CHIP_SELECTS, SPI_PINS

_I2S = (18, 19, 20, 21)
# These hold for an overlay that is not known, too.
_SOUND_CARD = re.compile(
    r"hifiberry|iqaudio|justboom|allo-|audioinjector|dionaudio|max98357|i2s-|wm8960|seeed-\dmic"
    r"|respeaker|adau|pifi-"
)
_NAMES_A_PIN = re.compile(r".*(pin|gpio|irq|interrupt)|pin_bl")


class Hold(NamedTuple):
    pin: int
    moved_by: str = ""  # the parameter that would move it
    bus: str = ""


class Overlay(NamedTuple):
    name: str
    given: dict[str, str]
    line: Line

    def number(self, parameter: str, default: int | None) -> int | None:
        try:
            return int(self.given[parameter], 16 if "x" in self.given[parameter] else 10)
        except (KeyError, ValueError):
            return default

    @property
    def chip_selects(self) -> tuple[int, dict[int, int | None]] | None:
        """If it sets an SPI bus up: that bus, and each chip-select's pin."""
        if not (match := re.fullmatch(r"spi([01])-(\d)cs", self.name)):
            return None
        usual = SPI_CHIP_SELECTS[int(match[1])][: int(match[2])]
        return int(match[1]), {n: self.number(f"cs{n}_pin", pin) for n, pin in enumerate(usual)}

    def holds(self, pi5: bool) -> Iterator[Hold]:
        words = takes(self.name, pi5)
        if words is None:
            words = ["I2S"] if _SOUND_CARD.match(self.name) else []
        movable: dict[str, int | None] = {}
        if not self.chip_selects:
            movable = dict.fromkeys(filter(_NAMES_A_PIN.fullmatch, self.given))
        for word in words:
            parameter, _, default = word.partition("=")
            if default:
                movable[parameter] = int(default)
            else:
                yield from self._fixed(word)
        for parameter, usual in movable.items():
            pin = self.number(parameter, usual)
            unused = {"noints", f"no-{parameter.removesuffix('-pin')}"} & self.given.keys()
            if pin is not None and not unused:
                yield Hold(pin, parameter)
        if self.chip_selects:
            number, selects = self.chip_selects
            lines: tuple[int, ...] = SPI_PINS[number]
            if is_on(self.given.get("no_miso")):
                lines = lines[::2]
            for pin in (*lines, *selects.values()):
                if pin is not None:
                    yield Hold(pin, bus=f"SPI{number}")

    def _fixed(self, word: str) -> Iterator[Hold]:
        """The pins of one word of `overlay_pins`."""
        if word == "I2S":
            yield from map(Hold, _I2S)
        elif word.startswith("SPI"):
            chosen = self._chosen(r"spi([01])[-_]([012])")
            for bus, *selects in chosen or [list(map(int, word[3:].split(".")))]:
                yield from (Hold(pin, bus=f"SPI{bus}") for pin in SPI_PINS[bus])
                yield from (Hold(p) for n, p in enumerate(SPI_CHIP_SELECTS[bus]) if n in selects)
        elif ":" in word:
            name, _, usual = word.partition(":")
            *_, pair = [list(map(int, usual.split(","))), *self._chosen(r"pins_(\d+)_(\d+)")]
            yield from (Hold(pin, bus=name) for pin in pair)
            if is_on(self.given.get("ctsrts")):
                yield from (Hold(pin + 2) for pin in pair)
        else:
            first, _, last = word.partition("-")
            yield from map(Hold, range(int(first), int(last or first) + 1))

    def _chosen(self, pattern: str) -> list[list[int]]:
        """The numbers in the name of each parameter that has this pattern."""
        matches = filter(None, (re.search(pattern, name) for name in self.given))
        return [list(map(int, match.groups())) for match in matches]


def clashes(lines: Iterable[Line], needs: Requirements, board: Board) -> Iterator[Problem]:
    """The lines that take from the wiring what no later line can give back, or that may."""
    for overlay in _overlays(lines):
        if board is not None:
            yield from _judge(overlay, needs, "pi5" in board)
            continue
        older, pi5 = (list(_judge(overlay, needs, is_pi5)) for is_pi5 in (False, True))
        if older == pi5 or all(found and not isinstance(found[0], Doubt) for found in (older, pi5)):
            yield from older
        else:  # it depends on which Pi the card goes into
            for where, found in (("before the Pi 5", older), ("on a Pi 5", pi5)):
                yield from (Doubt(f"{where}, {what}", fix) for what, fix in found)


def _judge(overlay: Overlay, needs: Requirements, pi5: bool) -> Iterator[Problem]:
    line = overlay.line
    taken = [
        hold
        for hold in dict.fromkeys(overlay.holds(pi5))
        if hold.pin in needs.pins and not (hold.bus and hold.bus == needs.buses.get(hold.pin))
    ]
    fix = f"take out {line.place}"
    if taken:
        pins = ", ".join(f"GPIO{hold.pin} from {needs.pins[hold.pin]}" for hold in taken)
        if all(hold.moved_by for hold in taken):
            fix += f", or give it a free pin with {' and '.join(h.moved_by for h in taken)}"
        yield Problem(f"{line.text} takes {pins}", f"{fix}, and reboot")
    elif overlay.chip_selects:
        bus, selects = overlay.chip_selects
        for number, pin in needs.chip_selects.get(bus, {}).items():
            if selects.get(number) != pin:
                what = f"{line.text} leaves {needs.pins[pin]} no chip-select on GPIO{pin}"
                yield Problem(what, f"{fix}, and run `funfair boot-settings` again")
    elif needs.pins and takes(overlay.name, pi5) is None:
        loads = " and ".join(f"GPIO{pin} ({needs.pins[pin]})" for pin in needs.load_pins)
        yield Doubt(
            f"Funfair does not know which pins {line.text} takes",
            f"compare `dtoverlay -h {overlay.name}`, or its maker's pinout, with `funfair check`"
            + (f"; above all, it must leave {loads} alone" if loads else ""),
        )


def _overlays(lines: Iterable[Line]) -> list[Overlay]:
    """A `dtparam` that holds pins counts as an overlay."""
    overlays: list[Overlay] = []
    of_the_board: dict[str, Overlay] = {}
    latest: dict[str, str] = {}
    for line in lines:
        if line.key == "dtoverlay":
            name, *rest = re.split("[,: ]", line.value, maxsplit=1)
            latest = parameters("".join(rest))
            overlays.append(Overlay(name.strip().removesuffix("-overlay"), latest, line))
        elif line.key == "dtparam":
            given = parameters(line.value)
            for name, value in given.items():
                if name in ("act_led_gpio", "pwr_led_gpio"):
                    of_the_board[name] = Overlay("act-led", {"gpio": value}, line)
                elif name == "i2s" and is_on(value):
                    of_the_board[name] = Overlay("i2s-dac", {}, line)
                elif name == "i2s" and line.sure:
                    of_the_board.pop(name, None)
                else:
                    latest[name] = value  # the overlay above takes those that it knows
    return [*(overlay for overlay in overlays if overlay.name), *of_the_board.values()]
