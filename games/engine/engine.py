"""Takes commands and events, and moves from scene to scene."""

import contextlib
import logging
import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import msgspec

from funfair.games.core.events import Event, Press, Reading, Release
from funfair.games.engine.blame import blame
from funfair.games.engine.host import (
    DeviceDownError,
    Host,
    Setup,
    UnknownGameError,
    WrongPhaseError,
)
from funfair.games.engine.lobby import captions
from funfair.games.engine.lobby.closed_sign import Reopening
from funfair.games.engine.lobby.covers import Notice
from funfair.games.engine.lobby.host import LobbyHost
from funfair.games.engine.output_set import Cover
from funfair.games.engine.run import Paused, Resumed, Role, Run, Stopped
from funfair.games.engine.runner import Runner
from funfair.games.engine.scenes.closed import Closed
from funfair.games.engine.scenes.idle import Blank, Title
from funfair.games.engine.scenes.language import LanguagePicker
from funfair.games.engine.scenes.play import BY_REQUEST, Play
from funfair.games.engine.scenes.scene import DEAF_SECONDS, Phase, Scene, ScreenName
from funfair.games.engine.scenes.staff import OpeningHold
from funfair.games.kit import Translator

if TYPE_CHECKING:
    from funfair.games.engine.scenes.price_tag import PriceTag

log = logging.getLogger("funfair.games")

HOLD_TO_STOP_SECONDS = 2.0
ROLES = {
    "start": "its last play",
    "show_title": "its title screen",
    "show_demo": "its demonstration",
    "show_help": "its how-to-play screen",
}


class Engine:
    def __init__(
        self,
        setup: Setup,
        host: Host,
        clock: Callable[[], float],
        lobby: LobbyHost | None = None,
        is_open: bool = True,
        on_run: Callable[[str], object] = lambda _game: None,
    ) -> None:
        """`on_run` hears the name of each game before any of its code runs."""
        self.setup = setup
        self.host = host
        self.lobby = lobby
        self.till = lobby.till if lobby else None
        self._price_tag: PriceTag | None = None
        if self.till:
            from funfair.games.engine.scenes import price_tag

            self._price_tag = price_tag.PriceTag(self.till)
        self.clock = clock
        self.runner = Runner(host, clock, on_run)
        self.game = self.wanted_game = setup.first_game
        self.language = next(iter(setup.translators))
        self.phase: Phase = "idle"
        self.touched_at = clock()
        self.deaf_until = -math.inf
        self.problems: tuple[str, ...] = ()
        self._errors: dict[tuple[str, Role], str] = {}
        self.is_open = is_open
        self.reopening: Reopening | None = None
        self._scene: Scene = Blank(self)
        self._cover: Cover | None = None
        self._cover_changes_at = math.inf
        self._staff_hold = OpeningHold(self)
        self._picker = LanguagePicker(self)
        self._start_held_since: float | None = None
        self.show_title()
        self._settle()

    # Commands. Each takes effect before it returns, or raises.

    def select(self, game: str) -> None:
        self._require("select a game", "idle", "over")
        if game not in self.setup.games:
            raise UnknownGameError(f"there is no game {game!r}")
        if lacking := self.setup.games[game].lacking:
            hint = self.setup.games[game].hints.get(lacking[0], "")
            raise DeviceDownError(lacking[0], f"{game} needs it, and the config has none{hint}")
        self.game = self.wanted_game = game
        self.show_title()
        self._settle()

    def start(self, player: str | None = None, seed: int | None = None) -> None:
        """Unlike a start by the button, this costs no credits."""
        self._require_a_start()
        self._begin_play(player, seed)

    def pause(self) -> None:
        self._require("pause", "playing")
        self.interrupt(BY_REQUEST)

    def interrupt(self, because: str) -> None:
        """Pause the play, if there is one."""
        if self.phase == "playing":
            self._deliver(Paused(because))

    def resume(self) -> None:
        self._require("resume", "paused")
        self._require_devices()
        self.touched_at = self.clock()
        self.host.allow(self.setup.games[self.game].devices)
        self._deliver(Resumed())

    def stop(self, outcome: str = "stopped") -> None:
        self.host.halt()
        self._start_held_since = None  # or its release would count as a press
        self._picker.is_a_press = False
        if self.phase in ("playing", "paused"):
            self._deliver(Stopped(outcome))
        if self.screen not in ("title", "closed"):
            self.show_title(muted=True)
        self._settle()

    def set_open(self, is_open: bool, reopening: Reopening | None = None) -> None:
        """A play goes on to its end after closing time, and so does the staff menu."""
        was_open, self.is_open = self.is_open, is_open
        self.reopening = reopening
        if is_open != was_open and self.phase == "idle" and self.screen != "staff":
            self.show_title(muted=True)
        self._settle()

    def set_language(self, language: str, notice: Notice | None = None) -> None:
        """It must be one of the setup's languages. A play that has begun keeps its language."""
        self.language, self.touched_at = language, self.clock()
        if self.screen in ("title", "attract", "blank"):
            self.show_title(muted=True, notice=notice)
        self._settle()

    def shut_down(self) -> None:
        if self.till:
            self.till.settle(refund=True)
        self.stop()
        self.enter(Blank(self))

    # What happens to it.

    def handle(self, event: Event, generation: int | None = None) -> None:
        if isinstance(event, (Press, Release)) and event.button in self.setup.wiring.sensors:
            return self._sensed(event)
        if isinstance(event, Reading):
            self.host.readings[type(event)] = event
        if event.by_player:
            self.touched_at = self.clock()
        if isinstance(event, Press):
            self._pressed(event.button)
        elif isinstance(event, Release):
            self._released(event.button)
        elif isinstance(event, Reading) or generation in (None, self.runner.generation):
            self._scene.heard(event)
        self._settle()

    def note_held(self, button: str) -> None:
        """A stop has cancelled this press, but holding the button may still open the staff menu."""
        self._staff_hold.pressed(button)

    def devices_changed(self) -> None:
        self._settle()

    def credits_changed(self) -> None:
        """A coin wakes the cabinet, but does not keep an idle play or staff menu from ending."""
        if self._price_tag:
            self._price_tag.credits_changed(self.clock())
            if self.screen in ("title", "closed"):
                self.touched_at = self.clock()
            elif self.screen in ("attract", "blank"):
                self._scene.heard(Press("coin"))
            self._settle()

    def best_changed(self) -> None:
        if self.screen == "title" and self.run and self.run.best != self.host.best(self.game):
            self.show_title(muted=True)
            self._settle()

    @property
    def next_due(self) -> float:
        holds = min(self._hold_stops_at, self._staff_hold.due, self._picker.due)
        return min(self.runner.next_due, self._scene.due, self._cover_changes_at, holds)

    def advance(self) -> None:
        """Do whatever is due."""
        self._deliver(None)
        now = self.clock()
        if now >= self._hold_stops_at:
            self.stop()
        elif now >= self._staff_hold.due:
            self._staff_hold.open_menu()
        elif now >= self._picker.due:
            self._picker.time_up()
        elif now >= self._scene.due:
            self._scene.time_up()
        else:
            return
        self._settle()

    @property
    def screen(self) -> ScreenName:
        return self._scene.screen

    @property
    def say(self) -> Translator:
        return self.setup.translators[self.language]

    @property
    def seen_at(self) -> float:
        return max(self.touched_at, self.runner.player_seen_at)

    @property
    def run(self) -> Run | None:
        """None while the cabinet is dark."""
        return self.runner.run

    def details(self) -> bytes:
        details = self._scene.details()
        if self.run is not None and not self.run.open:  # the game may have raised just now
            self._settle()
        return details

    def caption(self, details: bytes) -> str:
        """What the screens show, in sentences. `details` is what `details()` has just given."""
        caption = self._scene.caption(self._cover, msgspec.json.decode(details))
        if self._price_tag:
            return captions.joined(caption, self._price_tag.caption(self._scene, self.say))
        return caption

    # What the scenes call.

    def enter(self, scene: Scene) -> None:
        self._scene.leave()
        self._scene = scene
        scene.begin()
        self._follow_phase()

    def start_by_button(self) -> None:
        self._require_a_start()
        if self._price_tag is None or self._price_tag.charge(self.clock()):
            self._begin_play(None, None)

    def show_title(self, muted: bool = False, notice: Notice | None = None) -> None:
        self.enter(Title(self, muted, notice) if self.is_open else Closed(self))

    def trouble(self, game: str) -> DeviceDownError | None:
        for device, cause in self.setup.games[game].troubles(self.host.trouble).items():
            return DeviceDownError(device, cause)
        return None

    def games_that_can_run(self) -> list[str]:
        """Those that are offered, in the order in which `select` comes to them."""
        games = self.setup.games
        names = [name for name, offer in games.items() if offer.on_select and not offer.lacking]
        after = names.index(self.game) + 1 if self.game in names else 0
        return [name for name in names[after:] + names[:after] if not self.trouble(name)]

    def note_error(self, game: str, role: Role, error: Exception | None) -> None:
        """An error stays among `problems` until that part of the game has run without one."""
        if error is not None:
            words = blame(error, self.setup.games[game].game.__module__)
            self._errors[game, role] = f"{words} ({game}, in {ROLES[role]})"
        elif self._errors.pop((game, role), None) is None:
            return
        self.problems = tuple(self._errors.values())

    # Buttons.

    def _sensed(self, event: Press | Release) -> None:
        """A sensor, such as a beam, is heard only by a game whose `Needs` name it."""
        if self.screen in ("title", "game") and event.button in self.setup.games[self.game].buttons:
            if self.phase == "playing":
                self.touched_at = self.clock()
            tell = self._scene.pressed if isinstance(event, Press) else self._scene.released
            tell(event.button)
            self._settle()

    def _pressed(self, button: str) -> None:
        self._staff_hold.pressed(button)
        self._picker.cancel()
        if button == "stop":
            self.stop()
        elif self._staff_hold.takes(button) or (
            self._start_held_since is None and self._picker.takes(button)
        ):
            return
        elif self.screen in ("blank", "attract"):
            self._scene.pressed(button)
        elif button == "start" and "stop" not in self.setup.wiring.buttons:
            self._start_held_since = self.clock()
        else:
            self._act_on(button)

    def _released(self, button: str) -> None:
        self._staff_hold.released(button)
        if self._picker.released(button):
            self._act_on(button)
        if button == "start" and self._start_held_since is not None:
            pressed_at, self._start_held_since = self._start_held_since, None
            if pressed_at >= self.deaf_until:
                self._act_on(button)
        self._scene.released(button)

    def _act_on(self, button: str) -> None:
        if button not in ("start", "select") or self.clock() >= self.deaf_until:
            with contextlib.suppress(DeviceDownError, WrongPhaseError):  # the screen shows why
                self._scene.pressed(button)

    @property
    def _hold_stops_at(self) -> float:
        since = self._start_held_since
        return math.inf if since is None else since + HOLD_TO_STOP_SECONDS

    # Keeping all in step.

    def _deliver(self, event: Event | None) -> None:
        self.runner.deliver(event)
        self._settle()

    def _settle(self) -> None:
        scene = None
        while scene is not self._scene:
            scene = self._scene
            scene.follow()
        self._follow_phase()
        now = self.clock()
        shown, until = scene.covering(now)
        self._cover = shown
        if self._price_tag:
            shown, until = self._price_tag.over((shown, until), scene, self.say, now)
        self._cover_changes_at = max(until, now + 1e-6)
        if self.run is not None:
            self.run.outputs.light(scene.glow)
            self.run.outputs.cover(shown)

    def _follow_phase(self) -> None:
        if (phase := self._scene.phase) != self.phase:
            self.phase = phase
            if phase != "over":  # a play that ends sets its own, longer time
                self.deaf_until = self.clock() + DEAF_SECONDS
            fields = {"FUNFAIR_GAME": self.game, "FUNFAIR_PHASE": phase}
            log.info("%s is %s", self.game, phase, extra=fields)

    def _begin_play(self, player: str | None, seed: int | None) -> None:
        self.enter(Play(self, player, self.host.next_seed() if seed is None else seed))
        self._settle()

    def _require_a_start(self) -> None:
        self._require("start", "idle", "over")
        if not self.is_open:
            raise WrongPhaseError("the cabinet is closed; `funfair open` opens it")
        self._require_devices()

    def _require_devices(self) -> None:
        if trouble := self.trouble(self.game):
            raise trouble

    def _require(self, action: str, *phases: Phase) -> None:
        self._deliver(None)
        if self.phase not in phases:
            raise WrongPhaseError(f"cannot {action} while the cabinet is {self.phase}")
