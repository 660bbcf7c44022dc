"""The page in Chromium, around the games: boards, initials, plug-ins, and all that can go wrong."""

import os
import signal
import sqlite3

import pytest
from playwright.sync_api import expect

from funfair.games.engine import DEAF_SECONDS

from live import CONFIGS, Daemon, until
from panel_support import NOTE_CALLS, Visitor, borrowed, opened, panel, serving

TOKEN = "a sixteen+ letter tökén"
MARKUP = "<img src=x onerror=f()>"
PLUG_IN = """
from funfair.games.kit import Direction, Game, Needs, Press

class Walk(Game):
    title = "Walk"
    way = ""

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(directions=True)

    def start(self):
        self.way = "Went"

    def handle(self, event):
        if isinstance(event, Direction):
            self.way += " " + event.way
        elif event == Press("select"):
            self.stage.finish("finished", len(self.way))

    def details(self):
        return {"prompt": self.way}

class Broken(Game):
    title = "Broken"

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(devices=("card_reader",))

    def start(self):
        pass

    def handle(self, event):
        if hasattr(event, "code"):
            raise ValueError(event.code)

class Stall(Game):
    title = "Stall"

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(devices=("bell", "flap", "tickets"))

    def start(self):
        self.stage.output("flap").move(90)
        self.stage.output("tickets").dispense(2)
        self.stage.every(0.1, lambda: self.stage.output("bell").pulse(0.01))
"""
BOOTH = """
[devices]
bell = { type = "coil", pin = 21 }
pwm = {}
flap = { type = "servo", pin = "pwm.0" }
glow = { type = "strip" }
tickets = { type = "dispenser", pin = 13, notch_pin = 12 }
"""


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cabinet")
    (folder / "walk.py").write_text(PLUG_IN)
    (about := folder / "walk-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: walk\nVersion: 1\n")
    (about / "entry_points.txt").write_text(
        "[funfair.games]\nwalk = walk:Walk\nbroken = walk:Broken\nstall = walk:Stall\n"
        "[funfair.devices]\ndispenser = ticket_dispenser:KIND\n"
    )
    write_config(path := folder / f"{MARKUP}.toml")
    return path


def write_config(path, top=""):
    devices = (CONFIGS / "funfair.toml").read_text().partition("\n[devices.")
    path.write_text(f'game = "maze"\ninitials = true\n{top}\n{devices[1]}{devices[2]}')


@pytest.fixture(scope="module")
def daemon(config):
    path = os.pathsep.join([str(config.parent), str(CONFIGS.parent / "docs/example/tickets")])
    with Daemon(config, env={"PYTHONPATH": path}) as daemon:
        yield daemon


@pytest.fixture(scope="module")
def shared_page(browser, daemon):
    with panel(daemon.socket) as url, opened(browser, url, before=NOTE_CALLS) as page:
        yield page


@pytest.fixture
def visitor(shared_page, daemon):
    daemon.call("ClearScores")
    with borrowed(shared_page, daemon) as visitor:
        yield visitor


@pytest.fixture
def page(visitor):
    return visitor.page


def score_a_walk(daemon, player=None):
    daemon.call("Stop")
    daemon.call("Select", game="walk")
    daemon.call("Start", player=player)
    until(lambda: daemon.call("Press", button="select") or daemon.status()["phase"] == "over")
    until(lambda: daemon.status()["last_result"]["stored"])


def test_a_plug_in_is_steered_with_the_arrow_keys_and_has_its_say(visitor, page):
    visitor.choose("Walk")
    visitor.start()
    for key in "Left", "Up", "Up", "Right":
        page.keyboard.press(f"Arrow{key}")
    visitor.button("down").click()
    expect(page.locator("#prompt")).to_have_text("Went left up up right down")
    assert page.locator("#matrix").is_visible()
    assert not page.locator("#tilt, #sticks").filter(visible=True).count()


def test_a_plug_in_gets_the_whole_deck_and_its_mistake_tops_the_page(visitor, page):
    visitor.choose("Broken")
    visitor.start()
    page.get_by_role("button", name="Player 2").click()
    visitor.hears("Sorry, the last game broke.")
    expect(page.locator("#problems")).to_contain_text("ValueError")
    assert (
        page.locator("#problems").bounding_box()["y"] < page.locator("#title").bounding_box()["y"]
    )


def test_initials_are_typed_or_pressed_and_a_ticket_does_not_cut_them_short(visitor, page, daemon):
    score_a_walk(daemon)
    visitor.hears("Sign the board! Letter: A.")
    page.keyboard.type("rz")  # R is otherwise the red button
    page.keyboard.press("Backspace")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    visitor.hears("R- so far. Letter: A.")
    visitor.button("Simon").click()
    visitor.button("Let them sign").click()
    visitor.button("select").click()
    visitor.hears("Letter: B.")
    visitor.button("start").click()
    visitor.hears("Signed R-B.")
    expect(page.locator("#scores .latest bdi")).to_have_text("R-B")


def test_the_boards_follow_the_cabinet_and_a_name_is_text_until_it_is_blanked(
    visitor, page, daemon
):
    names = page.locator("#scores bdi")
    score_a_walk(daemon, MARKUP)
    expect(names).to_have_text([MARKUP])
    daemon.call("ClearScores", today=True)
    score_a_walk(daemon, "Zoë")
    expect(names).to_have_text([MARKUP, "Zoë"])
    visitor.button("Today").click()
    expect(names).to_have_text(["Zoë"])
    visitor.button("All time").click()

    visitor.button("Blank the name Zoë").click()
    visitor.button("Keep it").click()
    visitor.button(f"Blank the name {MARKUP}").click()
    visitor.button("Blank it").click()
    expect(names).to_have_text(["", "Zoë"])

    daemon.call("Stop")
    visitor.hears("Press start to play!")
    daemon.call("ClearScores")
    expect(names).to_have_count(0)
    expect(page.locator("#no-scores")).to_be_visible()


def test_it_outlives_its_daemon_and_shows_a_play_with_no_date(visitor, page, daemon):
    score_a_walk(daemon, "Ann")
    daemon.end()
    expect(page.locator("#trouble")).to_contain_text(f"No daemon is running on {daemon.socket}")
    with sqlite3.connect(daemon.state / "scores.sqlite3") as scores:
        scores.execute("UPDATE plays SET ended_at = 'last week'")
    scores.close()

    daemon.start()
    expect(page.locator("#trouble")).to_be_empty()
    visitor.choose("Walk")
    expect(page.locator("#scores bdi")).to_have_text(["Ann"])
    assert not page.locator("#scores time").count()


def test_a_frozen_daemon_does_not_look_well_and_stop_is_the_last_word(visitor, page, daemon):
    page.wait_for_timeout(DEAF_SECONDS * 1000)
    os.kill(daemon.process.pid, signal.SIGSTOP)
    try:
        page.keyboard.press("Enter")
        page.keyboard.press("Enter")
        page.keyboard.press("Escape")
        expect(page.locator("#stop-news")).to_contain_text("Stop has had no answer")
        expect(page.locator("#trouble")).to_contain_text("The cabinet does not answer")
        page.keyboard.press("Enter")
    finally:
        os.kill(daemon.process.pid, signal.SIGCONT)
    expect(page.locator("#trouble")).to_be_empty()
    expect(page.locator("#stop-news")).to_have_text("The cabinet has now stopped.")
    until(lambda: len(visitor.sent("sim.Set")) == 3)
    assert [call["value"]["start"] for call in visitor.sent("sim.Set")] == [True, False, False]
    assert daemon.status()["phase"] == "idle"
    daemon.call("Start")
    expect(page.locator("body")).to_have_attribute("data-phase", "playing")
    assert not page.locator("#stop-news").inner_text()


def test_it_follows_a_new_config_into_attract_mode_and_shows_the_log_as_text(
    visitor, page, daemon, config
):
    write_config(config, 'offer = ["maze", "simon-classic"]\n[attract]\nafter_seconds = 1')
    try:
        daemon.call("Reload")
        expect(page.locator(".ticket")).to_have_count(2)
        expect(page.locator("#events")).to_contain_text(MARKUP)
        visitor.hears("On show: Tilt Maze. Press a button to choose it.")
        best = {"score": 7, "player": "Ann", "cabinet": "foyer"}
        scores = [best | {"game": game} for game in ("maze", "simon-classic")]
        daemon.call("venue.SetScores", scores=scores)
        visitor.button("Venue").click()
        expect(page.locator("#scores bdi")).to_have_text(["Ann · foyer"])
        daemon.call("Close")
        visitor.hears("The cabinet is closed.")
    finally:
        daemon.call("venue.SetScores", scores=[])
        daemon.call("Open")
        write_config(config)
        daemon.call("Reload")


def test_it_outlives_its_panel_and_asks_for_a_token_that_is_wrong_or_has_changed(browser, daemon):
    command = ("panel", "--socket", daemon.socket, "--host", "127.0.0.2", "--port")
    with (
        serving(*command, 0, env={"FUNFAIR_PANEL_TOKEN": TOKEN}) as first,
        opened(browser, first.urls[0]) as page,
    ):

        def sign_in(token):
            page.get_by_label("token").fill(token)
            page.keyboard.press("Enter")

        sign_in("a-wrong-one")
        expect(page.get_by_role("alert")).to_have_text("That is not the token. Try again.")
        assert "a-wrong-one" not in page.url
        sign_in(f"{TOKEN} ")
        visitor = Visitor(page, daemon)
        assert page.url == first.urls[0]

        first.terminate()
        assert first.wait() == 0
        expect(page.locator("#trouble")).not_to_be_empty()
        visitor.button("Send stop").click()
        expect(page.locator("#stop-news")).to_contain_text("Stop has had no answer")
        port = page.evaluate("location.port")
        with serving(*command, port, env={"FUNFAIR_PANEL_TOKEN": TOKEN[::-1]}):
            expect(page.locator("#why")).to_have_text("The token has changed. Enter the new one.")
            sign_in(TOKEN[::-1])
            Visitor(page, daemon).choose("Simon")


def test_it_draws_the_devices_that_the_owner_has_named(visitor, page, daemon, config):
    config.write_text((CONFIGS / "tv.toml").read_text() + BOOTH)
    try:
        daemon.call("Reload")
        daemon.call("Select", game="stall")
        expect(page.get_by_label("The servo flap is at 0 degrees")).to_be_visible()
        page.wait_for_function(
            "() => document.querySelector('#strips canvas')?.getContext('2d')"
            ".getImageData(0, 0, 1, 1).data[0] > 60"
        )
        daemon.call("Start")
        expect(page.get_by_label("The servo flap is at 90 degrees")).to_be_visible()
        page.wait_for_function("() => document.querySelector('.coil.struck')")
        expect(page.locator("[data-part=tickets] dl")).to_contain_text("paid2")
    finally:
        write_config(config)
        daemon.call("Reload")
    expect(page.locator("#shelf")).to_be_hidden()
