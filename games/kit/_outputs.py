"""What a game drives. No call waits or returns anything; one to a missing device is lost."""

from collections.abc import Sequence
from typing import Protocol

from PIL import Image

LCD_SIZE = (320, 240)


class Screen(Protocol):
    def show(self, frame: Image.Image) -> None:
        """Show an RGB image of the screen's own size."""

    def clear(self) -> None: ...


class Digits(Protocol):
    def show(self, text: str) -> None:
        """Text that is too long is shown in turns, word by word."""

    def clear(self) -> None: ...


class Leds(Protocol):
    def show(self, *colours: str) -> None:
        """Light these of "red", "green", "yellow" and "blue", and no others."""

    def clear(self) -> None: ...


class Buzzer(Protocol):
    def play(self, notes: Sequence[tuple[float, float]]) -> None:
        """Play (hertz, seconds) pairs, such as `tune` makes."""

    def stop(self) -> None: ...


class Mp3(Protocol):
    def play(self, track: int, loop: bool = False) -> None:
        """Play the `Track` that has this number."""

    def stop(self) -> None: ...
