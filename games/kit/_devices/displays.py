"""The screens, the digits and the LEDs."""

from PIL import Image

from funfair.games.core import checks as check
from funfair.games.kit._devices.base import Device
from funfair.games.kit._outputs import Digits, Leds, Screen
from funfair.games.kit.colours import OF_BUTTON

LONGEST_TEXT = 1000


class Display(Device):
    def clear(self) -> None:
        self._sink.display(self._name, None)


class ScreenOutput(Display):
    names = ("matrix", "lcd")

    def show(self, frame: Image.Image) -> None:
        size = self._sink.size_of(self._name)
        wanted = f"the {self._name} takes RGB images of {size}"
        if not isinstance(frame, Image.Image):
            raise TypeError(f"{wanted}, such as a canvas's `image`, not {type(frame).__name__}")
        if frame.mode != "RGB" or frame.size != size:
            raise ValueError(f"{wanted}, not {frame.mode} of {frame.size}")
        self._sink.display(self._name, (frame.copy(),))


class DigitsOutput(Display):
    names = ("digits",)

    def show(self, text: str) -> None:
        check.text(text, "what the digits show")
        check.number(len(text), "the length of the digits' text", 0, LONGEST_TEXT)
        self._sink.display(self._name, (text,))


class LedsOutput(Display):
    names = ("leds",)

    def show(self, *colours: str) -> None:
        for colour in colours:
            check.one_of(colour, OF_BUTTON, "an LED")
        self._sink.display(self._name, colours)


implements: tuple[type[Screen], type[Digits], type[Leds]] = ScreenOutput, DigitsOutput, LedsOutput
