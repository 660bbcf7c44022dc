"""Draws the Pi's header as SVG, with every wire of a config labelled."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from funfair.daemon.config.wiring import NO_PAD, Claimed, Devices, has_adafruit_board
from funfair.drivers.core.pins import HEADER, Pin
from funfair.drivers.core.settings import Claim, I2cPlace, SpiPlace

WIDTH, ROW, TOP, MARGIN = 1000, 30, 104, 24
INK, FAINT, BOARD = "#1f2328", "#79818b", "#e6efe6"
COLOURS = {"3.3 V": "#c75c00", "5 V": "#cf222e", "Ground": INK}
COLOURS |= {"red": "#cf222e", "green": "#1a7f37", "yellow": "#9a7b00", "blue": "#0969da"}
WIRE_COLOURS = ("#8250df", "#00787a", "#bf3989", "#7d4e24", "#25408f")
LABEL_LETTERS = 42

POWER = {1: "3.3 V", 17: "3.3 V", 2: "5 V", 4: "5 V"}  # the other pins are GPIO, or ground
GROUND_PIN = 6
# As boards print them beside their pads.
PAD_NAMES = {2: "SDA", 3: "SCL", 7: "CE1", 8: "CE0", 9: "MISO", 10: "MOSI", 11: "SCLK"}
PAD_NAMES |= {14: "TX", 15: "RX"}
# As chips' own pins are marked, by the config's key.
CHIP_PINS = {
    "74hc595": {"data": "SER", "clock": "SRCLK", "latch": "RCLK", "enable": "/OE"},
    "tm1637": {"data": "DIO", "clock": "CLK"},
    "max7219": {"data": "DIN", "clock": "CLK", "latch": "LOAD"},
}
COMMON_PINS = {"dc": "D/C", "interrupt": "INT", "chip_select": "CS", "held_high": "reset line"}
ONE_PIN = {"pump": "pump's MOSFET gate", "valve": "valve's MOSFET gate", "buzzer": "buzzer"}
WRITE_ONLY = ("lcd", "digits")


class Wire(NamedTuple):
    label: str
    colour: str


def draw(title: str, devices: Devices, claims: Sequence[Claimed]) -> bytes:
    claims = [(device, claim) for device, claim in claims if _is_wired(devices, device, claim)]
    svg = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg")
    notes = list(_off_the_header(devices, claims))
    bottom = TOP + 20 * ROW
    height = bottom + 20 + 22 * len(notes)
    svg.attrib |= {"viewBox": f"0 0 {WIDTH} {height}", "width": str(WIDTH)}
    svg.attrib |= {"font-family": "Helvetica, Arial, sans-serif", "font-size": "13"}
    _add(svg, "rect", width=WIDTH, height=height, fill="white")
    _add(svg, "text", title, x=MARGIN, y=34, fill=INK, font_size=20, font_weight="bold")
    view = "The Pi's header from above. Pin 1, the square one, is at the SD card's end."
    _add(svg, "text", view, x=MARGIN, y=56, fill=INK)
    if has_adafruit_board(devices):
        pads = "The Adafruit board covers it: each wire is soldered to the pad named above it."
        _add(svg, "text", pads, x=MARGIN, y=74, fill=INK)
    _add(
        svg, "rect", x=WIDTH // 2 - 34, y=TOP - 19, width=68, height=20 * ROW + 8, rx=8, fill=BOARD
    )
    wires = _power_wires(devices, claims) | _signal_wires(devices, claims)
    for place in range(1, 41):
        _draw_pin(svg, place, wires.get(place))
    for row, note in enumerate(notes):
        _add(svg, "text", note, x=MARGIN, y=bottom + 18 + 22 * row, fill=INK)
    ElementTree.indent(svg)
    return bytes(ElementTree.tostring(svg, encoding="utf-8")) + b"\n"


def _is_wired(devices: Devices, device: str, claim: Claim) -> bool:
    """A strip's idle SPI pins, and a PCA9685's second address, only keep other parts away."""
    if devices[device].simulate:
        return False
    if isinstance(claim.resource, I2cPlace):
        return claim.key == "address"
    return not _is_a_strip(devices, device) or "MOSI" in claim.shared_as or claim.key == "host"


def _is_a_strip(devices: Devices, device: str) -> bool:
    return hasattr(devices[device], "max_milliamps")


def _add(svg: ElementTree.Element, tag: str, text: str = "", **attributes: object) -> None:
    written = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
    # XML has no way to hold a control character.
    ElementTree.SubElement(svg, tag, written).text = "".join(filter(str.isprintable, text))


def _pin_name(place: int) -> str:
    if place not in HEADER:
        return POWER.get(place, "Ground")
    number = HEADER.index(place)
    return f"GPIO{number} {PAD_NAMES.get(number, '')}".strip()


def _draw_pin(svg: ElementTree.Element, place: int, wire: Wire | None) -> None:
    side, anchor = (-1, "end") if place % 2 else (1, "start")
    x, y = WIDTH // 2 + side * 15, TOP + (place - 1) // 2 * ROW
    name = _pin_name(place)
    colour = wire.colour if wire else COLOURS.get(name, FAINT)
    if wire:
        _add(svg, "path", d=f"M{x} {y}h{side * 128}", stroke=colour, stroke_width=2)
        lines = textwrap.wrap(wire.label, LABEL_LETTERS)
        for row, line in enumerate(lines):
            at = {"x": x + side * 134, "y": y + 11 + 14 * row - 7 * len(lines)}
            weight = "normal" if colour == FAINT else "bold"
            _add(svg, "text", line, **at, text_anchor=anchor, fill=colour, font_weight=weight)
    box = {"x": x - 12, "y": y - 12, "width": 24, "height": 24, "rx": 2 if place == 1 else 12}
    _add(svg, "rect", "", **box, stroke=colour, fill=colour if wire else "white")
    number = {"x": x, "y": y + 4, "font_size": 11, "fill": "white" if wire else colour}
    _add(svg, "text", str(place), **number, text_anchor="middle")
    at = {"x": x + side * 26, "y": y - 4 if wire else y + 4, "font_size": 11}
    _add(svg, "text", name, **at, text_anchor=anchor, fill=colour)


def _power_wires(devices: Devices, claims: Sequence[Claimed]) -> dict[int, Wire]:
    """A matrix, a strip, a servo and a load have supplies of their own."""
    powered = dict.fromkeys(
        device
        for device, claim in claims
        if isinstance(claim.resource, I2cPlace | SpiPlace)
        or claim.chip == "adc"
        or (device, claim.key) == ("digits", "data_pin")
        or (device == "radio" and claim.gpio is not None)
    )
    wires = {}
    on_five_volts = [device for device, claim in claims if (device, claim.gpio) == ("mp3", 14)]
    if "digits" in powered and getattr(devices["digits"], "chip", None) == "max7219":
        del powered["digits"]
        on_five_volts.append("digits")
    # One label has room for five.
    for place, names in ((1, list(powered)[:5]), (17, list(powered)[5:])):
        if names:
            wires[place] = Wire(", ".join(names), COLOURS["3.3 V"])
    if on_five_volts:
        wires[2] = Wire(", ".join(on_five_volts), COLOURS["5 V"])
    if any(claim.gpio is not None for _, claim in claims):
        wires[GROUND_PIN] = Wire("every part (any ground pin will do)", INK)
    return wires


def _signal_wires(devices: Devices, claims: Sequence[Claimed]) -> dict[int, Wire]:
    on_pin: dict[int, list[Claimed]] = defaultdict(list)
    for device, claim in claims:
        if claim.gpio is not None and not (device in WRITE_ONLY and "MISO" in claim.shared_as):
            on_pin[claim.gpio].append((device, claim))
    wires = {}
    colours: dict[str, str] = {"matrix": FAINT}
    for number, sharers in on_pin.items():
        device, claim = sharers[0]
        group, _, line = claim.shared_as.partition(" ")
        colour = colours.setdefault(
            group or device, WIRE_COLOURS[(len(colours) - 1) % len(WIRE_COLOURS)]
        )
        label = _label(devices, device, claim)
        if line and not _is_a_strip(devices, device):
            label = f"{line} of {', '.join(name for name, _ in sharers)}"
        elif len(sharers) > 1:
            label = f"INT of {', '.join(name for name, _ in sharers)}"
        if claim.resource in NO_PAD and has_adafruit_board(devices):
            label += " (no pad: use a stacking header)"
        wires[HEADER[number]] = Wire(label, COLOURS.get(claim.key, colour))
    return wires


def _label(devices: Devices, device: str, claim: Claim) -> str:
    key = claim.key.removesuffix("_pin").removesuffix("_channel")
    if device in ("buttons", "leds"):
        name = claim.key.removeprefix("extra.")
        if device == "leds":
            return f"{name} {'LED' if name == claim.key else 'lamp'}"
        return name if name in getattr(devices[device], "sensors", ()) else f"{name} button"
    if key == "port" and claim.gpio is not None:
        return f"{device}: its {'RX' if claim.gpio == 14 else 'TX'}"
    if _is_a_strip(devices, device) and claim.gpio is not None:
        return f"{device}: DIN, through a 74AHCT125"
    if hasattr(devices[device], "max_pulse_ms"):
        return f"{device}'s MOSFET gate"
    if key in ("mapping", "channels", "address", "port", "listen", "pin"):
        return ONE_PIN.get(device, device)
    marks = COMMON_PINS | CHIP_PINS.get(getattr(devices[device], "chip", ""), {})
    return marks[key] if key == "held_high" else f"{device}: {marks.get(key, key)}"


def _off_the_header(devices: Devices, claims: Sequence[Claimed]) -> Iterator[str]:
    groups: dict[str, list[str]] = defaultdict(list)
    for device, claim in sorted(claims, key=lambda each: str(each[1].resource).zfill(60)):
        label, resource = _label(devices, device, claim), claim.resource
        if isinstance(resource, I2cPlace):
            groups["I2C addresses"].append(f"{label} 0x{resource.address:02X}")
        elif isinstance(resource, Pin) and resource.chip:
            port, bit = divmod(resource.number, 8)
            mark = f"GP{'AB'[port]}{bit}" if claim.chip_type == "expander" else resource.number
            groups[resource.chip.capitalize()].append(f"{mark} {label}")
        elif claim.chip == "adc":
            groups["ADC"].append(f"CH{str(resource).split()[-1]} {label}")
        elif claim.gpio is None and not isinstance(resource, SpiPlace):
            groups["Ports"].append(f"{label} on {resource}")
    for heading, items in sorted(groups.items()):
        # No-break spaces keep each item on one line.
        unbroken = ";  ".join(item.replace(" ", "\xa0") for item in items)
        for line in textwrap.wrap(f"{heading}: {unbroken}", 140):
            yield line.replace("\xa0", " ")
