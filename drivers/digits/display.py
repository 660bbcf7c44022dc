"""Seven-segment digits, whichever chip lights them."""

from typing import Annotated

from msgspec import Meta

from funfair.drivers.buses.gatekeeper import Gatekeeper, Priority, Timer
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator
from funfair.drivers.core.settings import DeviceSettings
from funfair.drivers.digits import segments
from funfair.games.kit import Translator

PAGE_SECONDS = 0.6
BLINK_SECONDS = 0.08  # between two pages that look the same, as in "11" on one digit


class DigitSettings(DeviceSettings, frozen=True, kw_only=True):
    count: Annotated[int, Meta(ge=1, le=8)] = 4
    """How many digits there are."""


class Digits(Driver):
    """A chip's driver adds `write`, and `configure` if the chip needs setting up."""

    def __init__(
        self, settings: DigitSettings, bus: Gatekeeper, report: Report, chip: Driver | None = None
    ) -> None:
        super().__init__(bus, report, chip)
        self._count = settings.count
        self._text = ""
        self._language = "en"
        self._pages = [[0] * self._count]
        self._lit = self._pages[0]
        self._turn: Timer | None = None
        self._writing = False

    def configure(self) -> None:
        """Prepare the chip and its pins."""

    def write(self, patterns: list[int]) -> Steps:
        """Light these patterns, the leftmost first."""
        raise NotImplementedError

    def show(self, text: str) -> None:
        if text != self._text:
            self._show_pages(text, segments.pages(text, self._count, self._language))

    def set_language(self, say: Translator) -> None:
        self._language, text = say.language.partition("_")[0], self._text
        if not text.isascii():
            self._show_pages(text, segments.pages(text, self._count, self._language))

    def clear(self) -> None:
        self.show("")

    def set_up(self) -> Steps:
        self.configure()
        self._writing = False
        yield from self.write(self._pages[0])
        self.run_once(self._begin, Priority.BULK)

    def leave_safe(self) -> Steps:
        return self.write([0] * self._count)

    def view(self) -> dict[str, object]:
        return {"text": segments.decode(self._lit).strip(), "segments": self._lit}

    def self_test(self, operator: Operator) -> None:
        operator.say("Each segment lights in turn: round from the top, the middle, the point.")
        operator.say("A clock module has no points, and lights its colon instead.")
        for bit in range(8):
            self._show_pages(f"segment {bit}", [[1 << bit] * self._count])
            operator.wait(0.5)
        operator.confirm(
            "Did each light alone, in that order, on every digit?",
            "check the wires; on a 74HC595, see segment_order and common_anode",
        )
        self.show(number := "12345678"[: self._count])
        operator.confirm(f"Does it read {number}?", "check `count`, and the order of the digits")

    def _show_pages(self, text: str, pages: list[list[int]]) -> None:
        self._text, self._pages = text, pages
        self.run_once(self._begin, Priority.BULK)

    def _begin(self) -> None:
        if self._turn is not None:
            self._turn.cancel()
        self._turn_to(self._pages, 0)

    def _turn_to(self, pages: list[list[int]], index: int) -> None:
        if index and pages[index] == self._lit != pages[-1]:
            self._light(pages[-1])
            self._turn = self.later(BLINK_SECONDS, lambda: self._turn_to(pages, index))
            return
        self._light(pages[index])
        if len(pages) > 1:
            following = (index + 1) % len(pages)
            self._turn = self.later(PAGE_SECONDS, lambda: self._turn_to(pages, following))

    def _light(self, patterns: list[int]) -> None:
        """One write finishes before the next begins, and only the newest waits."""
        self._lit = patterns
        if self._writing:
            return

        def written() -> None:
            self._writing = False
            if self._lit is not patterns:
                self._light(self._lit)

        self._writing = True
        self.perform(self.write(patterns), written, Priority.BULK)
