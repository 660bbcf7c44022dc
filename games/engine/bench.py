"""`Bench`, which games reach as `funfair.games.kit.testing`."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

import msgspec
from PIL import Image

from funfair.games.core.checks import is_misspelt_button, one_of
from funfair.games.core.events import BUTTONS, Event, Press, Reading, Release
from funfair.games.core.ports import Port
from funfair.games.engine import DEAF_SECONDS, Engine, Setup
from funfair.games.engine.offer import offer
from funfair.games.engine.output_set import port_of
from funfair.games.engine.run import InitialState, Result, Role, Run
from funfair.games.engine.scenes.scene import Scene
from funfair.games.kit import Game, Needs, Wiring
from funfair.games.kit.colours import OF_BUTTON

_USUAL_DEVICES = ("buttons", "matrix", "digits", "leds", "buzzer", "mp3")


class Call(NamedTuple):
    method: str
    args: tuple[Any, ...]


class Bench:
    """Plays a game in a test, from its title screen on. The game's exceptions reach the test."""

    def __init__(
        self,
        game: type[Game[Any]],
        *,
        settings: Mapping[str, object] | None = None,
        devices: Collection[str] | None = None,
        buttons: Collection[str] | None = None,
        matrix_size: tuple[int, int] = (64, 64),
        seed: int = 0,
        best: int | None = None,
        strip_lengths: Mapping[str, int] | None = None,
        language: str = "en",
        max_play_seconds: float | None = None,
        lamps: Collection[str] | None = None,
        sensors: Collection[str] = (),
    ) -> None:
        """Left out, `devices` is a matrix, digits, LEDs and sound, and all that the game needs.

        It may be a dict of each device's type, such as {"matrix": "matrix", "bell": "coil"}.
        Left out, `buttons` is the usual seven and all that the game names, and `lamps` is the four
        colours, one for each extra button that is not among `sensors`, and all that the game names.
        A strip has 60 LEDs, unless `strip_lengths` says otherwise, as in {"glow": 144}.
        With a `language` such as "de", a mistake in the game's catalogue is raised here.
        """
        chosen = msgspec.convert(dict(settings or {}), game.Settings)
        wiring = _wiring(
            _USUAL_DEVICES if devices is None else devices,
            BUTTONS if buttons is None else buttons,
            lamps,
            sensors,
            matrix_size,
        )
        needs = game.needs(chosen, wiring)
        if isinstance(needs, Needs):  # `offer` says what is wrong with anything else
            if devices is None:
                devices = wiring.devices.union(needs.devices)
            if buttons is None:
                named = (*needs.buttons, *needs.uses_buttons)
                buttons = (*BUTTONS, *(name for name in named if not is_misspelt_button(name)))
            wiring = _wiring(devices, buttons, lamps, sensors, matrix_size, needs.lamps)
        wiring = msgspec.structs.replace(wiring, strip_lengths=tuple((strip_lengths or {}).items()))
        self.now = 0.0
        self._host = _FakeHost(wiring, seed, best)
        offered = offer(game, chosen, wiring)._replace(max_play_seconds=max_play_seconds)
        setup = Setup({"game": offered}, "game", wiring)
        if language != "en":
            setup = _translated(setup, language)
        self._engine = Engine(setup, self._host, lambda: self.now)
        self._raise_errors()

    def start(self) -> None:
        """Start a play, and wait until `start` and `select` are heard again."""
        self._engine.start()
        self.wait(DEAF_SECONDS)

    def show_demo(self) -> None:
        """Put the game's demonstration on the screens, as attract mode would."""
        self._engine.enter(_OnShow(self._engine, "show_demo"))
        self._raise_errors()

    def show_help(self) -> None:
        self._engine.enter(_OnShow(self._engine, "show_help"))
        self._raise_errors()

    def send(self, event: Event) -> None:
        """Give the game any event, such as `Direction("up")` or a `Tilt`."""
        if isinstance(event, Press | Release):
            one_of(event.button, self._engine.setup.wiring.buttons.union(BUTTONS), "a button")
        self._engine.handle(event)
        self._raise_errors()

    def press(self, button: str, seconds: float = 0.05) -> None:
        self.send(Press(button))
        self.wait(seconds)
        self.send(Release(button))

    def wait(self, seconds: float) -> None:
        end = self.now + seconds
        while (due := self._engine.next_due) <= end:
            self.now = max(self.now, due)
            self._engine.advance()
        self.now = end
        self._engine.advance()
        self._raise_errors()

    def unplug(self, device: str) -> None:
        self._host.unplugged.add(device)
        self._engine.devices_changed()
        self._raise_errors()

    def plug_in(self, device: str) -> None:
        self._host.unplugged.discard(device)
        self._engine.devices_changed()

    @property
    def phase(self) -> str:
        return self._engine.phase

    @property
    def game(self) -> Any:
        """The instance that is running: the title screen's, or the play's."""
        return self._engine.run and self._engine.run.game

    @property
    def details(self) -> dict[str, Any]:
        details: dict[str, Any] = msgspec.json.decode(self._engine.details())
        self._raise_errors()
        return details

    @property
    def result(self) -> tuple[str, int | None] | None:
        """The outcome and the score of the last play that ended."""
        return self._host.result

    def calls(self, device: str) -> list[Call]:
        """The calls that a device has had, oldest first. A screen keeps only its last call."""
        return self._host.calls[device]

    def picture(self, screen: str = "matrix") -> Image.Image | None:
        """What a screen shows; None if it is clear."""
        calls = self.calls(screen)
        return calls[-1].args[0] if calls and calls[-1].method == "show" else None

    def _raise_errors(self) -> None:
        self._engine.details()  # the daemon asks after every step, and a game may raise there
        run = self._engine.run
        for error in (self._host.last_play and self._host.last_play.error, run and run.error):
            if isinstance(error, Exception):
                raise error


def _translated(setup: Setup, language: str) -> Setup:
    from funfair.games.engine.catalogues import Catalogues

    catalogues = Catalogues()
    setup = catalogues.translated(setup, [language])
    if catalogues.mistakes:
        raise ValueError("\n".join(catalogues.mistakes))
    return setup


def _wiring(
    devices: Collection[str],
    buttons: Collection[str],
    lamps: Collection[str] | None,
    sensors: Collection[str],
    matrix_size: tuple[int, int],
    more_lamps: Collection[str] = (),
) -> Wiring:
    in_order = sorted(buttons) if isinstance(buttons, set | frozenset) else buttons
    extra = tuple(name for name in dict.fromkeys([*in_order, *sensors]) if name not in BUTTONS)
    if lamps is None:
        lamps = [*OF_BUTTON, *(name for name in extra if name not in sensors), *more_lamps]
    return Wiring(
        frozenset(devices),
        frozenset([*buttons, *sensors]),
        matrix_size,
        types=tuple(devices.items()) if isinstance(devices, Mapping) else (),
        extra_buttons=extra,
        lamps=tuple(dict.fromkeys(lamps)) if "leds" in devices else (),
        sensors=tuple(sensors),
    )


class _OnShow(Scene):
    screen = "attract"

    def __init__(self, engine: Engine, role: Role) -> None:
        super().__init__(engine)
        self._role: Role = role

    def begin(self) -> None:
        run = self.new_run(self.engine.game, self._role)
        run.may_clear_best = False
        run.outputs.held_back = Port
        run.begin(self._role)

    def heard(self, event: Event) -> None:
        if event.by_player:
            self.engine.show_title()


class _FakeDriver:
    def __init__(self, calls: list[Call], keep_all: bool) -> None:
        self._calls = calls
        self._keep_all = keep_all

    def __getattr__(self, method: str) -> Callable[..., None]:
        def note(*args: Any) -> None:
            if not self._keep_all:
                self._calls.clear()
            self._calls.append(Call(method, args))

        return note


class _FakeHost:
    def __init__(self, wiring: Wiring, seed: int, best: int | None) -> None:
        self.calls: dict[str, list[Call]] = defaultdict(list)
        self.drivers = {
            name: _FakeDriver(self.calls[name], keep_all=name not in ("matrix", "lcd"))
            for name in wiring.devices
        }
        self._ports = {name: port_of(name, wiring) or Port for name in wiring.devices}
        self.readings: dict[type[Reading], Reading] = {}
        self.unplugged: set[str] = set()
        self.result: Result | None = None
        self.last_play: Run | None = None
        self._seed = seed - 1
        self._best = best

    def halt(self) -> None:
        for name, driver in self.drivers.items():
            if self._ports[name]._stopped_by_pause:
                driver.stop()

    def allow(self, devices: Collection[str]) -> None:
        """No driver here has a load."""

    def trouble(self, device: str, parts: Collection[str] | None = None) -> str | None:
        return "unplugged" if device in self.unplugged else None

    def listen(self, devices: Collection[str]) -> None:
        """The test itself chooses what to send."""

    def best(self, game: str) -> int | None:
        return self._best

    def clear_best(self, game: str) -> None:
        self._best = None

    def next_seed(self) -> int:
        self._seed += 1
        return self._seed

    def play_began(self, initial: InitialState, player: str | None) -> None:
        """Nothing is recorded."""

    def play_heard(self, run: Run, event: Event | None) -> None:
        """Nothing is recorded, but the game may have shown what type a device is."""
        self._ports |= {name: type(port) for name, port in run.outputs.ports.items()}

    def play_ended(self, run: Run, result: Result) -> None:
        self.result, self.last_play = result, run
