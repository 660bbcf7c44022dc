"""Push buttons: on the Pi's pins, on the expander's, or on a gamepad or keyboard."""

import threading
from collections.abc import Callable, Iterator
from functools import partial
from typing import Self

from funfair.drivers.buses.errors import SettingError
from funfair.drivers.buses.gatekeeper import Gatekeeper
from funfair.drivers.core.board import Board
from funfair.drivers.core.debounce import FILTER_SECONDS, Debouncer
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator, ProcedureError
from funfair.drivers.core.pins import Pin
from funfair.drivers.core.settings import Claim, DeviceSettings
from funfair.drivers.mcp23017 import OUTPUT_ONLY, Mcp23017
from funfair.games.core.events import BUTTONS
from funfair.games.kit import Press, Release

PULLED_UP_ON_THE_BOARD = (Pin(2), Pin(3))


class Sources(tuple[Pin | str, ...]):
    """All that works one button: pins, and controls such as "gamepad.start"."""

    @classmethod
    def parse(cls, written: object) -> Self:
        return cls(map(_parse_source, written if isinstance(written, list) else [written]))


def _parse_source(written: object) -> Pin | str:
    if not str(written).strip().lower().startswith(("gamepad", "key")):
        try:
            return Pin.parse(written)
        except ValueError as error:
            if not str(written).isalpha():
                raise
            raise ValueError(f'{error}, or a control such as "key.enter"') from None
    from funfair.drivers.gamepad.controls import parse_control

    return parse_control(written)


class ButtonSettings(DeviceSettings, frozen=True, kw_only=True):
    start: Sources | None = None
    select: Sources | None = None
    stop: Sources | None = None
    red: Sources | None = None
    green: Sources | None = None
    yellow: Sources | None = None
    blue: Sources | None = None
    normally_closed: tuple[str, ...] = ()
    """The buttons that open when pressed. A broken wire then reads as a press."""
    active_high: tuple[str, ...] = ()
    """The buttons that lead to 3.3 V, and not to ground."""

    @property
    def sources(self) -> dict[str, Sources]:
        return {name: sources for name in BUTTONS if (sources := getattr(self, name))}

    @property
    def names(self) -> list[str]:
        return list(self.sources)

    @property
    def wires(self) -> list[tuple[str, Pin]]:
        return [
            (name, source)
            for name, sources in self.sources.items()
            for source in sources
            if isinstance(source, Pin)
        ]

    @property
    def pins(self) -> dict[str, Pin]:
        """Of each button that has any, the first."""
        pins: dict[str, Pin] = {}
        for name, pin in self.wires:
            pins.setdefault(name, pin)
        return pins

    @property
    def bindings(self) -> dict[str, list[str]]:
        """Each button's controls on a gamepad or keyboard."""
        return {
            name: [source for source in sources if isinstance(source, str)]
            for name, sources in self.sources.items()
        }

    @property
    def controls(self) -> list[str]:
        return [control for controls in self.bindings.values() for control in controls]

    @property
    def reads_input(self) -> bool:
        return bool(self.controls)

    def claims(self) -> Iterator[Claim]:
        if not self.sources:
            raise SettingError("", "no pin is named; name one, or leave the table out")
        for key in ("normally_closed", "active_high"):
            for name in getattr(self, key):
                if name not in self.pins:
                    wired = ", ".join(self.pins) or "none"
                    raise SettingError(key, f"{name!r} is not a button on a pin; those are {wired}")
        owners: dict[str, str] = {}
        for name, controls in self.bindings.items():
            for control in controls:
                if owners.setdefault(control, name) != name:
                    raise SettingError(name, f"{control} works {owners[control]} already")
        for name, pin in self.wires:
            if pin in PULLED_UP_ON_THE_BOARD and name in self.active_high:
                raise SettingError(name, f"the Pi pulls {pin} up, so it cannot be active_high")
            if pin.chip and pin.number in OUTPUT_ONLY:
                raise SettingError(name, f"{pin} can only be an output; use any pin but 7 and 15")
            yield Claim(pin, name)


class Buttons(Driver):
    """A button is down while any of its sources is. One that is down at the start is a `Press`."""

    Settings = ButtonSettings

    def __init__(self, settings: ButtonSettings, board: Board, report: Report) -> None:
        self._settings = settings
        self._bindings = settings.bindings
        self._held_by: dict[str, set[Pin | None]] = {name: set() for name in settings.names}
        self._lock = threading.Lock()  # each kind of source reports from its own thread
        self._last_pressed: Pin | None = None
        self._on_pi: list[tuple[int, Callable[[bool], None], bool]] = []
        # The first is its own, so a stuck I2C bus spares the Pi's pins.
        buses: list[Gatekeeper] = []
        if any(not pin.chip for _, pin in settings.wires):
            self._gpio = board.gpio()
            buses.append(self._gpio)
        self._expanders = {
            pin.chip: board.driver(pin.chip, Mcp23017) for _, pin in settings.wires if pin.chip
        }
        buses += [expander.bus for expander in self._expanders.values()]
        if settings.reads_input:
            from funfair.drivers.gamepad.hub import hub_of

            self._hub = hub_of(board)
            self._hub.join(settings.controls, self._plugged, self._controls_moved)
            buses.append(self._hub)
        super().__init__(buses[0], report, *self._expanders.values())
        for name, pin in settings.wires:
            self._add_wire(name, pin)

    def set_up(self) -> Steps:
        for number, on_level, active_high in self._on_pi:
            self._gpio.watch_switch(number, on_level, active_high)
        self.check()
        yield 2 * FILTER_SECONDS  # so that a button that is down is known before any play starts
        if self._settings.reads_input:
            yield from self._hub.set_up()

    def check(self) -> None:
        for number, on_level, _ in self._on_pi:
            on_level(self._gpio.is_closed(number))

    def view(self) -> dict[str, bool]:
        return {name: bool(sources) for name, sources in self._held_by.items()}

    def self_test(self, operator: Operator) -> None:
        for name, pin in self._settings.wires:
            self._try_wire(operator, name, pin)
        if self._settings.reads_input:
            from funfair.drivers.gamepad.learning import try_controls

            if not self._hub.offer.has_kind_of(self._settings.controls):
                operator.say(f"Only the wires were tried: {self.note}.")
            try_controls(operator, self._hub, "buttons", self._settings.sources)

    def _try_wire(self, operator: Operator, name: str, pin: Pin) -> None:
        settings = self._settings
        request = (
            f"Press {name}, on {pin}." if len(settings.sources[name]) > 1 else f"Press {name}."
        )
        rail = "3.3 V" if name in settings.active_high else "ground"
        if pin in self._held_by[name]:
            raise ProcedureError(
                f"{name} reads as pressed already; check its wires to {pin} and to {rail}, "
                "and whether normally_closed and active_high suit it"
            )
        operator.say(request)
        advice = f"{name} was not pressed; check its wires to {pin} and to {rail}"
        pressed = operator.expect(Press, advice, lambda press: press.button in settings.pins).button
        if pressed != name:
            operator.confirm(
                f"That was {pressed}. Was it a slip of the finger?",
                f"{name} is wired to {settings.pins[pressed]}, but the config says {pin}",
            )
            operator.say(request)
            operator.expect(Press, advice, Press(name).__eq__)
        if self._last_pressed != pin:
            raise ProcedureError(f"that was not the {name} on {pin}; check that button's wires")

    def _add_wire(self, name: str, pin: Pin) -> None:
        inverted, active_high = (
            name in names for names in (self._settings.normally_closed, self._settings.active_high)
        )
        expander = self._expanders[pin.chip] if pin.chip else None
        is_closed = expander.is_closed if expander else self._gpio.is_closed
        contact = Debouncer(
            expander.bus if expander else self._gpio,
            lambda: is_closed(pin.number) != inverted,
            partial(self._hold, name, pin),
        )

        def on_level(closed: bool) -> None:
            contact.edge(closed != inverted)

        if expander:
            expander.add_switch(pin.number, on_level, active_high)
        else:
            self._on_pi.append((pin.number, on_level, active_high))

    def _controls_moved(self) -> None:
        for name, controls in self._bindings.items():
            self._hold(name, None, self._hub.is_held(controls))

    def _hold(self, name: str, source: Pin | None, held: bool) -> None:
        """None stands for all gamepads and keyboards."""
        with self._lock:
            sources = self._held_by[name]
            was_down = bool(sources)
            (sources.add if held else sources.discard)(source)
            if sources and not was_down:
                self._last_pressed = source
                self.report(Press(name))
            elif was_down and not sources:
                self.report(Release(name))

    def _plugged(self) -> None:
        """Something that is missing is named, but stops the cabinet only if no button works."""
        offer, settings = self._hub.offer, self._settings
        dead = [
            name
            for name, controls in self._bindings.items()
            if name not in settings.pins and not offer.reaches(controls)
        ]
        lacking = [control for name in dead for control in self._bindings[name]]
        absence = offer.absence(settings.controls, lacking)
        self.set_unfit(absence if dead == settings.names else None)
        self.set_note(f"{absence}, so nothing works {', '.join(dead)}" if dead else absence)
