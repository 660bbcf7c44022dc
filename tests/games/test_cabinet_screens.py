"""Every screen that the cabinet and the kit draw, in every language and on every display."""

import functools
import os
from datetime import date, datetime
from unittest.mock import Mock, patch

import pytest

from funfair.daemon.tools import translations
from funfair.drivers.tv.messages import Sign
from funfair.drivers.tv.sign import draw_sign
from funfair.games.core.events import BUTTONS
from funfair.games.engine import Engine, Setup
from funfair.games.engine.bench import _FakeHost
from funfair.games.engine.catalogues import Catalogues
from funfair.games.engine.kinds import BUILT_IN
from funfair.games.engine.lobby import names
from funfair.games.engine.lobby.boards import Place
from funfair.games.engine.lobby.closed_sign import Reopening
from funfair.games.engine.offer import offer
from funfair.games.kit import Game, Needs, Press, Release, Wiring, air, peer
from funfair.games.kit.duel import Computer, Duel, DuelSettings

import catalogue_support
from screen_support import LANGUAGES, SIZES, Proofreader, save_sheet

AS_IS = ("Toy", "Duo", "duo", "toy", "Go!", "ABC", "hall", "10.0.0.7", "A1", "FUNFAIR", "a-z")
# English shows these ids as they are, so 32 pixels break them in mid-word.
LONG_IN_ENGLISH = ("accelerometer", "expander", "opponent left", "suspended")
ANSWERS = ("no network", "only when installed", "failed: see the log", "unplug in 20 s")
PLACES = (Place(1200, "ABC", is_last_play=True), Place(90, None))


class Toy(Game):
    title, how_to_play = "Toy", "Go!"

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(uses=("pump",))

    def start(self):
        pass


class Duo(Duel):
    title = "Duo"

    def make_computer(self, first):
        return Mock(Computer, move=lambda: None, reply=lambda: None)


@functools.cache
def translator(language):
    return Catalogues().translator(language)


class Tour:
    """An engine with a made-up cabinet. It keeps a picture of each screen that it is led to."""

    def __init__(self, language, size, lcd):
        self.pictures, self.now, self.screen = [], 0.0, "lcd" if lcd else "matrix"
        devices = frozenset(("buttons", self.screen, "leds", "buzzer", "mp3", "link"))
        self.wiring = Wiring(devices, frozenset(BUTTONS), size, lamps=names.COLOURS)
        self.language = language

    def begin(self, game="toy", till=None, limit=None, languages=(), **rules):
        says = {code: translator(code) for code in (*languages, self.language)}
        settings = {"toy": Toy.Settings(), "duo": DuelSettings(opponent="link")}
        games = {
            name: offer(kind, settings[name], self.wiring)._replace(
                translators=says, max_play_seconds=limit, lacking=()
            )
            for name, kind in (("toy", Toy), ("duo", Duo))
        }
        self.host = _FakeHost(self.wiring, 0, None)
        self.lobby = lobby = Mock(till=till, volume=20, brightness_percent=100)
        lobby.board.side_effect = lambda _game, today: PLACES[: 2 - today]
        lobby.venue_board.return_value = [Place(5, "ABC", cabinet="hall")]
        lobby.healths.return_value = [("pump", "A1"), ("valve", None)]
        lobby.games_set_aside = ["toy"]
        lobby.address.return_value = ANSWERS[0]
        lobby.plays_today.return_value = 7
        setup = Setup(games, game, self.wiring, translators=says, **rules)
        self.engine = Engine(setup, self.host, lambda: self.now, lobby)
        return self.engine

    def see(self, label, after=0.0):
        """It jumps in time, so an animation is drawn once and not at every step."""
        self.now += after
        self.engine.advance()
        while self.engine.next_due <= self.now:
            self.engine.advance()
        self.engine.caption(self.engine.details())
        assert not (self.engine.problems and "broke" not in label), self.engine.problems
        calls = self.host.calls[self.screen]
        if calls and calls[-1].method == "show":
            self.pictures.append((label, calls[-1].args[0]))

    def press(self, *buttons):
        for button in buttons:
            self.now += 0.6
            self.engine.handle(Press(button))
            self.engine.handle(Release(button))
            self.see(button)


def between_plays(tour):
    engine = tour.begin(attract_seconds=20)
    tour.see("title")
    tour.see("hint", 4.5)
    tour.see("attract", 16)
    while b'"duo"' not in engine.details():
        for _ in range(4):
            tour.see("attract", 1)
    engine.stop()
    for device in names.DEVICES:
        tour.host.unplugged = {device}
        needs = Needs(devices=(device,))
        engine.setup.games["toy"] = engine.setup.games["toy"]._replace(needs=needs)
        engine.devices_changed()
        tour.see(device)
    tour.begin(languages=["fr" if tour.language == "de" else "de"])
    tour.see("language", 4.5)
    tour.engine.handle(Press("select"))
    tour.see("picked", 1)


def closed(tour):
    engine, today = tour.begin(), date(2027, 1, 3)
    days = [f"2027-01-{day:02} 18:30" for day in range(3, 10)] + ["2027-01-03 10:00"]
    days += [f"{2027 + (month > 9)}-{month:02}-28 10:00" for month in range(1, 13)]
    for day in days:
        engine.set_open(False, Reopening(datetime.fromisoformat(day), today))
        tour.see("closed")
    engine.set_open(False, Reopening(datetime(2027, 1, 3, 9), date(2027, 1, 1)))
    tour.see("closed")


def a_play(tour):
    engine = tour.begin(pause_seconds=60)
    engine.start()
    for because in ("requested", *names.PAUSES, *air._TRIPS.values()):
        engine.interrupt(because)
        tour.see("paused")
        engine.resume()
    engine.pause()
    tour.see("paused", 46)
    engine.resume()
    engine.handle(air.AirMoved(1, 0, waiting=True))
    tour.see("emptying")
    tour.see("countdown", 106)
    tour.see("abandoned", 20)
    for outcome in names.OUTCOMES:
        engine.start()
        tour.host._best = None if outcome != "won" else 120
        engine.run.finish(outcome, 120)
        engine.devices_changed()
        tour.see(outcome, 0.6)
        tour.see(outcome, 1.3)
    engine.start()
    engine.run.after(0.1, lambda: 1 / 0)
    tour.see("broke", 0.2)

    engine = tour.begin(limit=30, initials=True)
    engine.start()
    for _ in range(32):
        tour.see("time limit", 1)
    engine.stop()
    engine.start()
    engine.run.finish("won", 1200)
    engine.devices_changed()
    tour.see("initials", 3)
    tour.see("initials", 2)
    tour.press("start", "start", "start")


def coins(tour):
    for credits, price in ((0, 1), (0, 2), (1, 1), (12, 1)):
        tour.begin(till=Mock(credits=credits, per_play=price, coins=40))
        tour.see("price")


def staff_menu(tour):
    engine = tour.begin(
        till=Mock(credits=1, per_play=1, coins=40, add=lambda _: None), staff_code=["red"]
    )
    tour.lobby.power_off.side_effect = ANSWERS[1:]
    engine.handle(Press("stop"))
    engine.handle(Press("select"))
    tour.see("staff", 5)
    tour.press("red")
    while (item := engine._scene._menu.item) != "exit":
        if item == "button test":
            tour.press("start", "blue")
            tour.see("not heard", 11)
            tour.press("start", *sorted(set(BUTTONS) - {"stop"}))
        else:
            tour.press(*["start"] * (6 if item in ("lamp test", "power") else 3))
        if item == "devices":
            tour.lobby.healths.return_value = []
            tour.see("all ok", 0.1)
        tour.press("select")


@patch("funfair.games.kit._duel_screens.FRAME_SECONDS", 1.2)  # one frame for each page
def duel(tour):
    def pages(label):
        for _ in range(10 if label == "result" else 4):
            tour.see(label, 1.2)

    def hear(kind, *values):
        match = tour.host.calls["link"][0].args[0]
        tour.engine.handle(kind(match, *values))
        pages(kind.__name__)

    def against_a_rival():
        engine = tour.begin("duo")
        engine.start()
        hear(peer.PeerFound, 2, 1)
        return engine

    engine = tour.begin("duo")
    for wanted in ("duo", "toy", None):
        engine.handle(peer.WaitingOnLink(wanted))
        pages("duel")
    engine.start()
    pages("seeking")
    engine.run.game.computer_offered = True
    pages("seeking")
    engine.handle(peer.WaitingOnLink("duo"))
    engine.run.game.handle(Press("start"))
    engine.run.game.end(False)
    pages("computer")
    against_a_rival()
    hear(peer.PeerStatus, True)
    hear(peer.PeerSilent, True)
    hear(peer.PeerLeft, "quit")
    for won in (True, False, None):
        against_a_rival().run.game.end(won)
        tour.engine.handle(peer.WaitingOnLink("duo"))
        pages("result")


@functools.cache
def proofread(language, size, lcd=False):
    tour = Tour(language, size, lcd)
    with Proofreader((*AS_IS, *LONG_IN_ENGLISH * (language == "en"))) as proof:
        for part in (between_plays, closed, a_play, coins, staff_menu, *[duel] * (not lcd)):
            part(tour)
    if "FUNFAIR_SHEETS" in os.environ:
        different = {picture.tobytes(): (label, picture) for label, picture in tour.pictures}
        pictures = {f"{n} {label}": each for n, (label, each) in enumerate(different.values())}
        save_sheet(f"cabinet-{language}-{'lcd' if lcd else '{}x{}'.format(*size)}", pictures, 15)
    return proof


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("display", [*SIZES, "lcd"], ids=str)
def test_each_screen_is_whole(language, display):
    proof = (
        proofread(language, (64, 64), True) if display == "lcd" else proofread(language, display)
    )
    assert proof.faults == []


def test_the_tour_misses_no_text_of_the_screens():
    """A sentence is for the status, and is not drawn."""
    folders = (catalogue_support.ROOT / "games" / name for name in ("engine", "kit"))
    sources = (path for folder in folders for path in folder.rglob("*.py"))
    messages = {message for path in sources for message in translations.messages_in(path)}
    texts = {each if isinstance(each, str) else each[0] for each in messages}
    drawn = {text for text in texts if not (text[0].isupper() and text[-1] in ".!…")}
    seen = {text for size in SIZES for text in proofread("de", size).asked}
    assert drawn - seen - {"{name} so far."} == {"more"}  # that is for 32x64


def test_every_type_of_device_has_a_name_to_translate():
    assert sorted(names.DEVICES) == sorted(BUILT_IN)


def test_the_cabinets_catalogues_are_complete():
    assert list(catalogue_support.gaps_of(catalogue_support.CABINET)) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_tvs_sign_is_whole(language):
    say = translator(language)
    with Proofreader(AS_IS) as proof:
        for devices in (["pump", "valve", "radio"], ["accelerometer"], list(names.DEVICES)):
            words = ("simulated", "boats", "{count} parts", *devices)
            draw_sign(Sign(devices, translations={text: say(text) for text in words}))
    assert proof.faults == []
