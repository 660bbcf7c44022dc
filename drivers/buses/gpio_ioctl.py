"""Sets one GPIO line and lets it go, by the kernel's own call.

This is for safe-off, where a load is on until it is done. gpiod would do the same, but importing
it takes three times as long as starting Python.
"""

import fcntl
import os
import struct

# From linux/gpio.h: GPIO_V2_GET_LINE_IOCTL, its flags, and struct gpio_v2_line_request.
GET_LINE = 0xC250B407
OUTPUT, PULL_UP, PULL_DOWN = 1 << 3, 1 << 8, 1 << 9
OUTPUT_VALUES = 2
REQUEST = struct.Struct(
    "=I252x32s"  # the first of 64 offsets; the consumer
    "QI20x"  # flags; the number of attributes
    "I4xQQ216x"  # the first of 10 attributes: its kind, its values, and the lines that it is for
    "I24xi"  # the number of lines; the descriptor that the kernel gives back
)


def drive_and_release(chip: str, number: int, high: bool) -> None:
    """The pull holds the level if the kernel makes the line an input again."""
    flags = OUTPUT | (PULL_UP if high else PULL_DOWN)
    request = REQUEST.pack(number, b"funfair", flags, 1, OUTPUT_VALUES, high, 1, 1, -1)
    with open(chip, "r+b", buffering=0) as opened:
        os.close(REQUEST.unpack(fcntl.ioctl(opened, GET_LINE, request))[-1])
