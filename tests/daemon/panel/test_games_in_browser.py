"""Each game is played to its end in Chromium, through the page's controls, on a small screen."""

import itertools

import pytest
from playwright.sync_api import expect

from bots import BOTS
from live import Daemon, until
from panel_support import PLAIN, SMALL_SCREENS, CardPlayer, Visitor, borrowed, opened, panel

SHORT_PLAYS = (
    *itertools.chain(*(bot.QUICK for bot in BOTS.values())),
    "games.maze.traps=false",  # with these two, a slow machine loses no game
    "games.maze.time_scale=10",
    "games.simon.step_seconds=0.15",
    "games.coach.session_seconds=14",
)


@pytest.fixture(scope="module")
def cabinet(browser):
    overrides = itertools.chain(*(("--set", override) for override in SHORT_PLAYS))
    with (
        Daemon("funfair", "--seed", 1, *overrides, *PLAIN) as daemon,
        panel(daemon.socket) as url,
        opened(browser, url, has_touch=True) as page,
    ):
        yield page, daemon


@pytest.fixture
def visitor(cabinet):
    with borrowed(*cabinet) as visitor:
        visitor.resize(*SMALL_SCREENS[0])
        yield visitor


def best_scores(visitor):
    return visitor.page.locator("#scores b")


def test_the_maze_is_won_by_dragging_the_marble(visitor):
    class Roller:
        """On a slow machine the ball overshoots its way, so it often plans a new one."""

        steps = 0

        def step(self, details, visitor):
            if self.steps % 20 == 0:
                self.bot = BOTS["maze"](1)
            self.steps += 1
            self.bot.step(details, visitor)

    visitor.choose("Tilt Maze")
    visitor.start()
    visitor.page.emulate_media(reduced_motion="no-preference")
    result = visitor.play(Roller())["last_result"]

    assert (result["game"], result["outcome"]) == ("maze", "won")
    expect(visitor.page.locator("#confetti i").first).to_be_attached()
    visitor.page.emulate_media(reduced_motion="reduce")
    expect(visitor.page.locator("#prompt")).to_contain_text(f"You win! Score: {result['score']}.")
    expect(best_scores(visitor)).to_have_text([f"{result['score']:,}"])


def test_the_balloon_is_played_with_dealt_cards_until_somebody_loses(visitor):
    visitor.choose("Balloon")
    visitor.start()
    status = visitor.play(CardPlayer(players=3))

    assert status["details"]["players"] == 3
    assert status["last_result"]["outcome"] == f"player {status['details']['loser']} lost"
    expect(visitor.page.locator("#prompt")).to_contain_text(
        f"Player {status['details']['loser']} lost!"
    )


def test_mastermind_is_played_on_the_touch_screen(visitor):
    visitor.choose("Mastermind")
    visitor.start()
    status = visitor.play(BOTS["mastermind"](1, by_touch=True))

    won = status["details"]["won"]
    assert len(status["details"]["guesses"]) > 1
    assert won == (status["details"]["guesses"][-1]["exact"] == 4)
    expect(visitor.page.locator("#prompt")).to_contain_text("You win!" if won else "Bad luck!")


def test_simon_is_played_by_tapping(visitor):
    page = visitor.page
    visitor.choose("Simon")
    visitor.start()

    class Tapper:
        """It goes first, and knows no colour but green."""

        def step(self, details, _visitor):
            if details["state"] == "choosing":
                visitor.button("select").tap()
            elif details["state"] == "entering" and details["entered"] <= details["length"]:
                page.locator("#wheel [data-colour=green]").tap()
            elif details["state"] == "entering":
                visitor.button("start").tap()
            visitor.soon(lambda: visitor.details != details, seconds=1)

    status = visitor.play(Tapper())

    assert (status["details"]["first"], status["details"]["lives"]) == (True, 0)
    expect(page.locator("#prompt")).to_contain_text("Bad luck!")


def test_the_boat_is_driven_into_a_mutiny_and_shaken_out_of_it(visitor):
    page = visitor.page
    visitor.choose("Coach")
    boat = page.locator(".boat", has_text="6")
    moored = boat.bounding_box()
    states = []

    class Captain:
        def step(self, details, _visitor):
            if states[-1:] == [details["state"]]:
                return
            states.append(details["state"])
            if details["state"] == "asserting":
                page.keyboard.press("r")
            elif details["state"] == "mutiny":
                page.keyboard.up("ArrowUp")
                page.keyboard.down("x")
            elif details["state"] == "paired":
                page.keyboard.up("x")

    page.keyboard.down("ArrowUp")
    visitor.start()
    result = visitor.play(Captain())["last_result"]

    assert "paired" in states[states.index("mutiny") :]
    assert boat.bounding_box() != moored
    expect(best_scores(visitor)).to_have_text([str(result["score"])])


def test_the_booth_takes_a_coin_and_its_lit_moles_are_hit_by_mouse_and_by_key(browser):
    with (
        Daemon("booth", "--seed", 1, "--set", "games.whack.pace=0.5", *PLAIN) as daemon,
        panel(daemon.socket) as url,
        opened(browser, url) as page,
    ):
        visitor = Visitor(page, daemon)
        expect(page.locator("#extra-buttons button")).to_have_count(9)
        expect(page.locator("#strips")).to_be_visible()
        expect(page.locator("#cabinet")).to_be_in_viewport(ratio=1)
        visitor.button("coin").click()
        until(lambda: daemon.status()["credits"] == 1)
        visitor.start()

        def scores_with(hit):
            before = visitor.details["score"]
            lit = page.wait_for_selector("#extra-buttons .lit")
            hit(lit)
            return visitor.soon(lambda: visitor.details["score"] > before, seconds=0.5)

        def type_its_key(mole):
            page.keyboard.press(mole.get_attribute("aria-keyshortcuts"))

        until(lambda: visitor.details["moles"])
        until(lambda: scores_with(lambda mole: mole.click()))
        until(lambda: scores_with(type_its_key))


def test_on_a_desk_all_the_tickets_and_the_whole_cabinet_are_in_view(cabinet):
    with borrowed(*cabinet) as visitor:
        expect(visitor.page.locator(".ticket")).to_have_count(8)
        expect(visitor.page.locator("#cabinet")).to_be_in_viewport(ratio=1)
