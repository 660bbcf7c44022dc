"""A pin, of the Pi or of a chip such as an expander, and the ways in which people name one."""

import re

from funfair.games.core.checks import NAME

# Position on the 40-pin header, by BCM number.
HEADER = (27, 28, 3, 5, 7, 29, 31, 26, 24, 21, 19, 23, 32, 33, 8, 10, 36, 11, 12, 35, 38, 40, 15,
          16, 18, 22, 37, 13)  # fmt: skip
CHIP_PINS = 16  # an MCP23017 and a PCA9685 have as many
OUTPUT_ONLY = (7, 15)  # of an expander: as inputs, GPA7 and GPB7 can corrupt SDA
OWN_CHIP = "*"  # stands for its own name, in a claim that a chip makes of one of its pins

_PIN = re.compile(rf"(gpio|bcm|board|{NAME.pattern}\.|)\s*([0-9]{{1,3}})", re.IGNORECASE)


class Pin:
    """`chip` is the name of the device whose pin it is, or None for one of the Pi's own."""

    __slots__ = ("chip", "number")

    def __init__(self, number: int, chip: str | None = None) -> None:
        self.number = number
        self.chip = chip

    @classmethod
    def parse(cls, written: object) -> "Pin":
        match = _PIN.fullmatch(str(written).strip())
        if not match:
            raise ValueError(
                f'{written!r:.60} is not a pin; write 7, "GPIO7", "BCM7", "BOARD26" or "expander.0"'
            )
        scheme, number = match[1].lower(), int(match[2])
        if scheme == "board":
            if number not in HEADER:
                raise ValueError(f"header pin {number} is not a GPIO")
            return cls(HEADER.index(number))
        if scheme.endswith("."):
            if number >= CHIP_PINS:
                raise ValueError("a chip's pins are 0 to 15; on an expander, port B is 8 to 15")
            return cls(number, scheme.removesuffix("."))
        if number >= len(HEADER):
            hint = f"they go from 0 to {len(HEADER) - 1}"
            if number in HEADER:
                hint = f'for a place on the header, write "BOARD{number}"'
            raise ValueError(f"there is no GPIO{number}; {hint}")
        return cls(number)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pin) and (self.chip, self.number) == (other.chip, other.number)

    def __hash__(self) -> int:
        return hash((self.chip, self.number))

    def __repr__(self) -> str:
        return f"{self.chip}.{self.number}" if self.chip else f"GPIO{self.number}"
