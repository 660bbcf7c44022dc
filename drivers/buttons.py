"""Buttons, beams and coin lines: on pins, or on a gamepad or keyboard."""

import re
import threading
from collections.abc import Collection, Iterator
from functools import partial
from typing import Annotated, Self

from msgspec import Meta, Struct, field

from funfair.drivers.buses.errors import SettingError
from funfair.drivers.core.board import Board
from funfair.drivers.core.contact import Contact
from funfair.drivers.core.debounce import FILTER_SECONDS, SETTLE_SECONDS, Timing
from funfair.drivers.core.driver import Driver, Health, Report, Steps
from funfair.drivers.core.operator import Operator, ProcedureError
from funfair.drivers.core.pins import OUTPUT_ONLY, Pin
from funfair.drivers.core.settings import BY_NAME, Claim, DeviceSettings
from funfair.games.core.checks import nearest
from funfair.games.core.events import BUTTONS
from funfair.games.kit import Press, Release

PULLED_UP_ON_THE_BOARD = (Pin(2), Pin(3))
EXTRA_SETTLE_SECONDS = 0.01  # any of them may be a coin line, with pulses and gaps of 20 ms
SLOWEST_STOP_SECONDS = 0.02

FilterMs = Annotated[float, Meta(ge=0, le=1000)]


class Sources(tuple[Pin | str, ...]):
    """All that works one button: pins, and controls such as "gamepad.start"."""

    @classmethod
    def parse(cls, written: object) -> Self:
        return cls(map(_parse_source, written if isinstance(written, list) else [written]))


def _parse_source(written: object) -> Pin | str:
    name = str(written).strip().lower()
    on_a_chip = re.fullmatch(r"(?!key\.|gamepad\.)\S+\.[0-9]+", name)  # as "keypad.0" is
    if on_a_chip or not name.startswith(("gamepad", "key")):
        try:
            return Pin.parse(written)
        except ValueError as error:
            if not str(written).isalpha():
                raise
            raise ValueError(f'{error}, or a control such as "key.enter"') from None
    from funfair.drivers.gamepad.controls import parse_control

    return parse_control(written)


class OwnTiming(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    filter_ms: FilterMs | None = None
    settle_ms: Annotated[float, Meta(ge=0, le=10_000)] | None = None


class ButtonSettings(DeviceSettings, frozen=True, kw_only=True):
    start: Sources | None = None
    select: Sources | None = None
    stop: Sources | None = None
    red: Sources | None = None
    green: Sources | None = None
    yellow: Sources | None = None
    blue: Sources | None = None
    extra: Annotated[dict[str, Sources], BY_NAME] = field(default_factory=dict)
    """More buttons, by any names."""
    sensors: tuple[str, ...] = ()
    """The extra buttons that no finger works, such as a beam or a coin line."""
    filter_ms: FilterMs = 1000 * FILTER_SECONDS
    """A change that is shorter than this is taken for a spike."""
    timing: Annotated[dict[str, OwnTiming], BY_NAME] = field(default_factory=dict)
    """A button's own `filter_ms` and `settle_ms`."""
    normally_closed: tuple[str, ...] = ()
    """The buttons that open when pressed. A broken wire then reads as a press."""
    active_high: tuple[str, ...] = ()
    """The buttons that lead to 3.3 V, and not to ground."""

    @property
    def sources(self) -> dict[str, Sources]:
        every = {name: getattr(self, name) for name in BUTTONS} | self.extra
        return {name: sources for name, sources in every.items() if sources}

    def key_of(self, name: str) -> str:
        return f"extra.{name}" if name in self.extra else name

    def timing_of(self, name: str) -> Timing:
        own = self.timing.get(name, OwnTiming())
        settle = EXTRA_SETTLE_SECONDS if name in self.extra else SETTLE_SECONDS
        return Timing(
            (self.filter_ms if own.filter_ms is None else own.filter_ms) / 1000,
            settle if own.settle_ms is None else own.settle_ms / 1000,
        )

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
        for name in self.extra:
            if name in (*BUTTONS, "sensors", "filter_ms", "normally_closed", "active_high"):
                raise SettingError(f"extra.{name}", "move it up, into [devices.buttons]")
        for key in ("normally_closed", "active_high", "timing"):
            _require_among(key, getattr(self, key), self.pins, "a button on a pin")
        _require_among("sensors", self.sensors, self.extra, "an extra button")
        stop = "stop" if self.stop else "start"
        if stop in self.pins and max(self.timing_of(stop)) > SLOWEST_STOP_SECONDS:
            key = f"timing.{stop}" if stop in self.timing else "filter_ms"
            raise SettingError(key, f"{stop} stops the cabinet, so its times are 20 ms at most")
        owners: dict[str, str] = {}
        for name, controls in self.bindings.items():
            for control in controls:
                if owners.setdefault(control, name) != name:
                    raise SettingError(
                        self.key_of(name), f"{control} works {owners[control]} already"
                    )
        for name, pin in self.wires:
            if pin in PULLED_UP_ON_THE_BOARD and name in self.active_high:
                raise SettingError(
                    self.key_of(name), f"the Pi pulls {pin} up, so it cannot be active_high"
                )
            if pin.chip and pin.number in OUTPUT_ONLY:
                raise SettingError(
                    self.key_of(name), f"{pin} can only be an output; use any pin but 7 and 15"
                )
            yield Claim(pin, self.key_of(name))


def _require_among(key: str, names: Collection[str], valid: Collection[str], what: str) -> None:
    for name in names:
        if name not in valid:
            near = nearest(name, valid)
            hint = f"did you mean {near}?" if near else f"those are {', '.join(valid) or 'none'}"
            raise SettingError(key, f"{name!r:.60} is not {what}; {hint}")


class Buttons(Driver):
    """A button is down while any of its sources is. One that is down at the start is a `Press`."""

    Settings = ButtonSettings

    def __init__(self, settings: ButtonSettings, board: Board, report: Report) -> None:
        self._settings = settings
        self._bindings = settings.bindings
        self._held_by: dict[str, set[Pin | None]] = {name: set() for name in settings.names}
        self._lock = threading.Lock()  # each kind of source reports from its own thread
        self._last_pressed: Pin | None = None
        self._contacts = {
            (name, pin): Contact(
                board,
                pin,
                partial(self._hold, name, pin),
                settings.timing_of(name),
                inverted=name in settings.normally_closed,
                active_high=name in settings.active_high,
                brief=name in settings.sensors,
            )
            for name, pin in settings.wires
        }
        # The first is its own, so a stuck I2C bus spares the Pi's pins.
        contacts = sorted(self._contacts.values(), key=lambda contact: contact.chip is not None)
        buses = [contact.bus for contact in contacts]
        if settings.reads_input:
            from funfair.drivers.gamepad.hub import hub_of

            self._hub = hub_of(board)
            self._hub.join(settings.controls, self._plugged, self._controls_moved)
            buses.append(self._hub)
        self._on_chip: dict[Driver | None, set[str]] = {}
        for (name, _), contact in self._contacts.items():
            self._on_chip.setdefault(contact.chip, set()).add(name)
        super().__init__(buses[0], report, *self._on_chip)

    def set_up(self) -> Steps:
        for contact in self._contacts.values():
            contact.set_up()
        # So that a stop or a start that is down is known before any play starts.
        yield 2 * max(self._settings.timing_of(name).filter_seconds for name in ("stop", "start"))
        if self._settings.reads_input:
            yield from self._hub.set_up()

    def check(self) -> None:
        for contact in self._contacts.values():
            contact.check()

    def health_of(self, parts: Collection[str]) -> Health:
        return self.health_on(
            chip for chip, names in self._on_chip.items() if not names.isdisjoint(parts)
        )

    def view(self) -> dict[str, bool]:
        return {name: bool(sources) for name, sources in self._held_by.items()}

    def self_test(self, operator: Operator) -> None:
        for name, pin in self._settings.wires:
            self._try_wire(operator, name, pin)
        if self._settings.reads_input:
            from funfair.drivers.gamepad.learning import try_controls

            if not self._hub.plugged_in.has_kind_of(self._settings.controls):
                operator.say(f"Only the wires were tried: {self.note}.")
            try_controls(
                operator, self._hub, "buttons", self._settings.sources, self._settings.extra
            )

    def _try_wire(self, operator: Operator, name: str, pin: Pin) -> None:
        settings = self._settings
        request = f"Set off {name}" if name in settings.sensors else f"Press {name}"
        request += f", on {pin}." if len(settings.sources[name]) > 1 else "."
        rail = "3.3 V" if name in settings.active_high else "ground"
        if pin in self._held_by[name] and name in settings.sensors:
            operator.say(f"{name} is set off already, so clear it first.")
        elif pin in self._held_by[name]:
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
        plugged_in, settings = self._hub.plugged_in, self._settings
        dead = [name for name in plugged_in.unreached(self._bindings) if name not in settings.pins]
        lacking = [control for name in dead for control in self._bindings[name]]
        absence = plugged_in.absence(settings.controls, lacking)
        self.set_unfit(absence if dead == settings.names else None)
        self.set_note(f"{absence}, so nothing works {', '.join(dead)}" if dead else absence)
