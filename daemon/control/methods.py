"""org.funfair.control."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Annotated, Any, Literal

from msgspec import Meta, to_builtins

from funfair.daemon.cabinet.cabinet import Cabinet
from funfair.daemon.cabinet.remote_buttons import Action, RemoteButtons
from funfair.daemon.cabinet.workshop import Workshop
from funfair.daemon.config.dates import parse_date
from funfair.daemon.config.top_level import LOUDEST, language_code
from funfair.daemon.control.feeds import OutputFeed, PngCache, StatusFeed
from funfair.daemon.control.score_methods import ScoreMethods
from funfair.daemon.control.varlink import Feed, Interface, Parameters, control_error, service_error
from funfair.daemon.logs import Entry
from funfair.daemon.storage.scores.plays import PlayerName
from funfair.games.core.checks import suggest
from funfair.games.core.events import BUTTONS
from funfair.games.core.sound_files import SoundFile
from funfair.games.engine import DeviceDownError, Engine
from funfair.games.engine.lobby import names
from funfair.games.kit import ENGLISH, Track, Translator

MOST_CREDITS_ADDED = 1000

Seed = Annotated[int, Meta(ge=-(2**53), le=2**53)]


class ControlMethods(ScoreMethods, Interface):
    name = "org.funfair.control"

    def __init__(
        self,
        cabinet: Cabinet,
        workshop: Workshop,
        recent: deque[Entry],
        reload: Callable[[], Future[None]],
    ) -> None:
        self._cabinet = cabinet
        self._game = cabinet.game
        self._workshop = workshop
        self._recent = recent
        self._reload = reload
        self._pngs = PngCache()
        self._remote_buttons = RemoteButtons(cabinet.game)

    def status(self) -> Parameters:
        return self._cabinet.status()

    def watch(self) -> Feed:
        return StatusFeed(self._cabinet)

    def outputs(self) -> Feed:
        return OutputFeed(self._cabinet, self._recent, self._pngs)

    def list_games(self, language: str | None = None) -> Parameters:
        setup, hardware = self._cabinet.config.setup, self._cabinet.hardware
        games, venue = [], self._cabinet.lobby.venue_scores
        for name, offer in setup.games.items():
            game, lacking = offer.game, offer.lacking
            buttons = {"start", "select", "stop", *offer.buttons}
            say = offer.translators[self._language(language)] if language else ENGLISH
            games.append(
                {
                    "name": name,
                    "title": say(offer.title),
                    "how_to_play": game._how_to_play_on(setup.wiring, say),
                    "offered": offer.on_select and not lacking,
                    "lacking": lacking,
                    "down": list(offer.troubles(hardware.trouble)),
                    "devices": [each for each in hardware.drivers if each in offer.devices],
                    "buttons": [each for each in setup.wiring.button_names if each in buttons],
                    "best": self._cabinet.scores.bests.get(name),
                    "lowest_score_wins": game.lowest_score_wins,
                    "directions": offer.needs.directions,
                    "venue_scores": [each for each in venue if each.game == name],
                }
            )
        wiring = setup.wiring
        parts = {"buttons": wiring.button_names, "sensors": wiring.sensors, "lamps": wiring.lamps}
        return {"games": games, **parts}

    def panel_props(self, language: str | None = None) -> Parameters:
        games = self._cabinet.config.setup.games
        props = {name: offer.game.panel_props for name, offer in games.items()}
        plain = to_builtins(props, enc_hook=repr)  # one game's mistake spoils no other's
        for name, offer in games.items() if language else ():
            plain[name] = _translated(plain[name], offer.translators[self._language(language)])
        return {"games": plain}

    def translate(self, texts: list[str], language: str | None = None) -> Parameters:
        translators = self._cabinet.config.setup.translators
        say = translators[self._language(language)]
        return {
            "language": say.language,
            "texts": {text: said for text in texts if (said := say(text)) != text},
            "languages": {code: names.of_language(each) for code, each in translators.items()},
        }

    def track(self, number: int) -> Parameters:
        if (track := self._cabinet.hardware.tracks.get(number)) is None:
            raise service_error("InvalidParameter", parameter="number")
        if isinstance(track, SoundFile):
            return Track(number, track.name, 0.0, "")._asdict() | {"file": str(track._path)}
        return track._asdict()

    def select(self, game: str) -> Future[None]:
        name = self._known(game)
        return self._game.request(lambda engine: engine.select(name))

    def start(self, player: PlayerName | None = None, seed: Seed | None = None) -> Future[None]:
        return self._game.request(lambda engine: engine.start(player, seed))

    def open(self) -> Future[None]:
        return self._cabinet.overrule_hours(True)

    def close(self, until: str | None = None) -> Future[None]:
        return self._cabinet.overrule_hours(False, None if until is None else parse_date(until))

    def pause(self) -> Future[None]:
        return self._game.command(Engine.pause)

    def resume(self) -> Future[None]:
        return self._game.request(Engine.resume)

    def stop(self) -> Future[None]:
        stopped = self._game.stop()
        self._workshop.abort("it was told to stop")
        return stopped

    def press(
        self, button: str, seconds: Annotated[float, Meta(ge=0, le=10)] = 0.05
    ) -> Future[None]:
        if self._is_the_coin_button(button):
            return self.add_credits(1)
        if (name := self._known_button(button)) == "stop":
            return self.stop()
        return self._game.press(name, seconds)

    def hold(self, button: str, action: Action) -> Future[None] | None:
        if self._is_the_coin_button(button):
            return self.add_credits(1) if action == "press" else None
        if (name := self._known_button(button)) == "stop" and action == "press":
            self.stop()
        return self._remote_buttons.move(name, action)

    def set_volume(self, volume: Annotated[int, Meta(ge=0, le=LOUDEST)]) -> None:
        self._cabinet.lobby.set_volume(volume)

    def set_language(self, language: str) -> Future[None]:
        code = self._language(language)
        return self._game.command(lambda engine: engine.set_language(code))

    def add_credits(self, count: Annotated[int, Meta(ge=1, le=MOST_CREDITS_ADDED)]) -> Future[None]:
        if self._cabinet.lobby.till is None:
            raise control_error("Failed", "every play is free, as the config has no [credits]")
        return self._cabinet.add_credits(count)

    def screenshot(self, display: Literal["matrix", "lcd"]) -> Parameters:
        hardware = self._cabinet.hardware
        if display not in hardware.drivers:
            raise DeviceDownError(display, "the config has none")
        model: Any = hardware.models.get(display)
        picture: Any = model.picture() if model else hardware.drivers[display].view()
        return {"png": self._pngs.png(f"screenshot of {display}", picture)}

    def bring_back(self) -> Future[None]:
        return self._cabinet.lobby.bring_back()

    def reload(self) -> Future[None]:
        return self._reload()

    def _is_the_coin_button(self, button: str) -> bool:
        """A client's press of it adds a credit, but puts no coin in the box."""
        credits = self._cabinet.config.top.credits
        return credits is not None and credits.button == button.lower()

    def _known_button(self, button: str) -> str:
        """The usual seven can be pressed from here even where they are not wired."""
        known = (*BUTTONS, *self._cabinet.config.setup.wiring.extra_buttons)
        if button.lower() not in known:
            message = f"there is no button {button!r:.60}; {suggest(button, known)}"
            raise service_error("InvalidParameter", parameter="button", message=message)
        return button.lower()

    def _language(self, asked: str | None) -> str:
        """With None, the one that the cabinet speaks now."""
        code = self._cabinet.language if asked is None else language_code(asked)
        if code not in self._cabinet.config.setup.translators:
            raise service_error("InvalidParameter", parameter="language")
        return code


def _translated(props: object, say: Translator, key: str = "") -> object:
    """Only a card's name and effect are for people. Other texts are ids."""
    if isinstance(props, dict):
        return {key: _translated(value, say, key) for key, value in props.items()}
    if isinstance(props, list | tuple):
        return [_translated(each, say) for each in props]
    return say(props) if isinstance(props, str) and key in ("name", "effect") else props
