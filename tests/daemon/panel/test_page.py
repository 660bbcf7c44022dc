"""The page in Chromium: what it shows, and what its controls do."""

import shutil
from collections import Counter

import pytest
from playwright.sync_api import expect

from funfair.games.balloon.deck import EFFECT_CARDS
from funfair.games.mastermind import sounds

from live import CONFIGS, Daemon, until
from panel_support import PHONE, Visitor, opened, panel, serving

TOKEN = "a sixteen+ letter tökén"
NOTE_CALLS = """
    const send = WebSocket.prototype.send;
    window.calls = [];
    WebSocket.prototype.send = function (text) {
        calls.push(JSON.parse(text));
        send.call(this, text);
    };"""
NOTHING_IS_SIMULATED = """
    const parse = JSON.parse;
    JSON.parse = (text) => parse(text, (key, value) => (key === "simulated" ? false : value));"""
NOTE_SOUNDS = """
    window.heard = { tracks: [], hertz: [] };
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function () {
        heard.tracks.push({ seconds: this.buffer.duration, loop: this.loop, stopped: false });
        const track = heard.tracks.at(-1);
        this.stop = () => (track.stopped = true);
        start.call(this);
    };
    AudioParam.prototype.setValueAtTime = (hz) => heard.hertz.push(hz);"""


@pytest.fixture(scope="module")
def cabinet():
    quick = ("--set", "devices.valve.empty_seconds=1", "--set", "devices.pump.fill_seconds=2")
    with Daemon("funfair", *quick) as daemon, panel(daemon.socket) as url:
        yield daemon, url


@pytest.fixture
def daemon(cabinet):
    daemon = cabinet[0]
    daemon.call("Stop")
    daemon.call("Select", game="maze")
    return daemon


@pytest.fixture
def url(cabinet):
    return cabinet[1]


@pytest.fixture
def page(browser, daemon, url):
    with opened(browser, url, before=NOTE_CALLS) as page:
        yield page


@pytest.fixture
def visitor(page, daemon):
    return Visitor(page, daemon)


def sent(page, method):
    calls = page.evaluate("calls")
    return [call["parameters"] for call in calls if call["method"] == method]


def test_it_shows_what_the_chosen_game_uses_and_how_to_play_it(visitor, page, daemon):
    parts = {"#tilt", "#balloon", "#hand", "#lcd", "#light", "#wheel", "#pond", "#sticks", "#shake"}
    used = {
        "maze": {"#tilt"},
        "balloon": {"#balloon", "#hand"},
        "mastermind": {"#lcd", "#light"},
        "simon": {"#lcd", "#wheel"},
        "coach": {"#pond", "#sticks", "#shake"},
    }
    for game in daemon.call("ListGames")["games"]:
        visitor.choose(game["title"])
        assert {part for part in parts if page.locator(part).is_visible()} == used[game["name"]]
        assert page.locator("#how-to-play").inner_text() == game["how_to_play"]
        shown = page.locator(".arcade:visible").evaluate_all(
            "all => all.map(b => b.dataset.colour)"
        )
        assert sorted(shown) == sorted(game["buttons"])


def test_the_matrix_has_each_led_in_its_place_and_colour(visitor, page):
    visitor.start()
    x, y = visitor.details["goal"]
    colour_at = """(canvas, [x, y]) => {
        const pitch = canvas.width / 64;
        return [...canvas.getContext("2d").getImageData(x * pitch, y * pitch, 1, 1).data];
    }"""

    def goal_is_lit():
        red, green, blue, _ = page.locator("#matrix").evaluate(colour_at, [x + 0.5, y + 0.5])
        between = page.locator("#matrix").evaluate(colour_at, [x + 1, y + 1])
        return green > 128 and green > 1.5 * max(red, blue) and between[1] < green * 0.7

    until(goal_is_lit)


def test_the_digits_show_their_segments(visitor, page, daemon):
    visitor.choose("Mastermind")
    expect(page.locator("#digits")).to_have_attribute("aria-label", "The digits show CodE")
    patterns = page.locator("#digits g").evaluate_all(
        """all => all.map(({ children }) => [...children]
            .reduce((sum, segment, bit) => sum + (segment.matches(".lit") << bit), 0))"""
    )
    assert patterns == [0x39, 0x5C, 0x5E, 0x79]


def test_arrow_keys_tilt_until_they_are_let_go_or_the_window_is_left(visitor, page, daemon):
    page.keyboard.down("ArrowRight")
    page.keyboard.down("ArrowUp")
    until(lambda: (felt := daemon.get("accelerometer"))["x"] > 0.3 and felt["y"] > 0.3)
    page.keyboard.up("ArrowUp")
    until(lambda: (felt := daemon.get("accelerometer"))["x"] > 0.3 and felt["y"] == 0)
    page.evaluate("dispatchEvent(new Event('blur'))")
    until(lambda: daemon.get("accelerometer") == {"x": 0, "y": 0, "z": 1})


def test_each_click_is_one_press_however_quick_or_slow(visitor, page):
    visitor.choose("Simon")
    visitor.start()
    until(lambda: page.keyboard.press("Space") or visitor.soon(lambda: visitor.details["my_turn"]))
    red = visitor.button("red")
    red.click()
    red.click(delay=500)
    until(lambda: visitor.details["entered"] == 2)
    page.keyboard.press("g")  # which queues behind any press too many
    until(lambda: {"device": "buttons", "value": {"green": False}} in sent(page, "sim.Set"))
    moves = [call["value"]["red"] for call in sent(page, "sim.Set") if "red" in call["value"]]
    assert moves == [True, False, True, False]


def test_a_focused_button_is_worked_by_enter_and_not_start(visitor, page, daemon):
    visitor.button("Coach").focus()
    page.keyboard.press("Enter")
    expect(page.locator("#title")).to_have_text("Coach")
    visitor.button("blue").focus()
    page.keyboard.press("Enter")
    until(lambda: len(sent(page, "sim.Set")) == 2)
    assert [call["value"] for call in sent(page, "sim.Set")] == [{"blue": True}, {"blue": False}]


def test_a_card_is_inserted_and_pulled_by_hand(visitor, page, daemon):
    visitor.choose("Balloon")
    page.get_by_label("Pull each card out for me").uncheck()
    visitor.start()
    page.get_by_role("button", name="Player 2").click()
    until(lambda: visitor.details["players"] == 2)
    assert daemon.get("card_reader") == {"code": 17}
    visitor.button("Pull out Player 2").click()
    expect(page.locator("#prompt")).to_contain_text("Player 1, play a card")

    cards = page.locator("#hand button b")
    before = cards.all_inner_texts()
    page.keyboard.press("3")
    until(lambda: visitor.details["state"] != "turn")
    expect(page.locator("#events")).to_contain_text(
        "aiming" if visitor.details["held"] else f"player 1 plays {before[2]}"
    )
    page.keyboard.press("p")
    until(lambda: daemon.get("card_reader") == {"code": 31})


def test_the_deal_holds_the_whole_deck_and_replaces_only_the_card_played(visitor, page):
    drawn, kept = page.evaluate(
        """async () => {
            const { Deal } = await import("./parts/deal.js");
            const deal = new Deal((await (await fetch("props.json")).json()).deck);
            const [first, ...others] = deal.hand(1).map(({ code }) => code);
            const drawn = [first, ...others];
            for (let play = 0; play < 200; play++) {
                deal.spend(1, 0);
                drawn.push(deal.hand(1)[0].code);
            }
            return [drawn, others.every((code, place) => deal.hand(1)[place + 1].code === code)];
        }"""
    )
    deck = Counter({card.code: card.copies for card in EFFECT_CARDS})
    assert Counter(drawn[: deck.total()]) == deck
    assert kept


def test_the_balloon_swells_with_the_simulated_one(visitor, page, daemon):
    visitor.choose("Balloon")
    widths = []
    for percent in (10, 90, 0):
        until(lambda: not daemon.get("valve")["open"])
        daemon.set("pump", balloon=percent)
        expect(page.locator("#balloon")).to_have_attribute("aria-valuenow", str(percent))
        widths.append(page.locator(".swell").bounding_box()["width"])
    assert widths[1] > 2 * widths[0] > 2 * widths[2]


def test_a_code_is_typed_and_the_room_lit(visitor, page, daemon):
    visitor.choose("Mastermind")
    visitor.start()
    for key in "7", "Backspace", *"0123k":
        page.keyboard.press(key)
    until(lambda: visitor.details["state"] == "guessing")
    page.keyboard.type("4567k")
    assert until(lambda: visitor.details["guesses"])[0]["digits"] == [4, 5, 6, 7]

    corner = "lcd => lcd.getContext('2d').getImageData(0, lcd.height - 1, 1, 1).data[0]"
    assert page.locator("#lcd").evaluate(corner) < 50
    page.get_by_label("Room light").fill("4")
    until(lambda: page.locator("#lcd").evaluate(corner) > 200)
    assert daemon.get("light") == {"lux": 10_000}


def test_a_device_is_unplugged_and_plugged_in_again(visitor, page, daemon):
    visitor.start()
    row = page.locator("[data-device=accelerometer]")
    visitor.button("Unplug accelerometer").click()
    expect(row).to_contain_text("down, unplugged")
    expect(row).to_contain_text(daemon.device("accelerometer")["detail"])
    expect(page.locator("#prompt")).to_have_text("Check the accelerometer: it is down.")

    visitor.button("Plug in accelerometer").click()
    expect(row).to_contain_text("ok, simulated")
    expect(page.locator("#prompt")).to_have_text("Paused. Press start to go on.")


def test_a_real_cabinet_is_watched_and_its_buttons_are_pressed_remotely(browser, daemon, url):
    with opened(browser, url, before=NOTE_CALLS + NOTHING_IS_SIMULATED) as page:
        visitor = Visitor(page, daemon)
        visitor.start()
        assert not page.locator("#tilt").is_visible()
        assert not page.get_by_role("button", name="Unplug").count()
        expect(page.locator("#sound")).to_have_attribute("aria-pressed", "false")

        visitor.button("Simon").click()
        expect(page.locator("#complaint")).to_contain_text("while the cabinet is playing")
        page.keyboard.press("Escape")
        until(lambda: daemon.status()["phase"] == "idle")
        assert {"button": "start"} in sent(page, "control.Press")
        assert not sent(page, "sim.Set")


def test_it_sounds_the_track_and_the_buzzer_until_it_is_muted(browser, daemon, url):
    with opened(browser, url, before=NOTE_SOUNDS) as page:
        visitor = Visitor(page, daemon)
        visitor.choose("Mastermind")
        visitor.start()
        loop = "heard.tracks.find(({ loop }) => loop)"
        assert until(lambda: page.evaluate(loop))["seconds"] == pytest.approx(
            sounds.THINKING.seconds, 0.01
        )
        page.keyboard.press("3")
        assert until(lambda: page.evaluate("heard.hertz")) == [hz for hz, _ in sounds.DIGITS[3]]

        page.locator("#sound").click()
        until(lambda: page.evaluate(loop)["stopped"])


def test_it_fits_a_narrow_phone(browser, daemon, url):
    size = {"viewport": {"width": 320, "height": 700}}
    with opened(browser, url, **{**PHONE, **size}) as page:
        visitor = Visitor(page, daemon)
        controls = {
            "Tilt Maze": "#tilt",
            "Balloon": "#hand",
            "Mastermind": "#lcd",
            "Coach": "#sticks",
        }
        for title, control in controls.items():
            visitor.choose(title)
            daemon.call("Start")
            for part in ("#matrix", "#buttons", control):
                expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
            assert page.evaluate("document.body.scrollWidth") == 320


def test_it_outlives_its_daemon_and_shows_the_log_as_text(browser, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    config = shutil.copy(CONFIGS / "maze.toml", tmp_path / f"{markup}.toml")
    with Daemon(config) as daemon, panel(daemon.socket) as url, opened(browser, url) as page:
        visitor = Visitor(page, daemon)
        daemon.end()
        expect(page.locator("#trouble")).to_contain_text(f"No daemon is running on {daemon.socket}")

        daemon.start()
        expect(page.locator("#trouble")).to_be_empty()
        daemon.call("Reload")
        expect(page.locator("#events")).to_contain_text(markup)
        assert not page.locator("#events img").count()
        visitor.start()


def test_it_outlives_its_panel_and_takes_a_token(browser, daemon):
    env = {"FUNFAIR_PANEL_TOKEN": TOKEN}
    command = ("panel", "--socket", daemon.socket, "--host", "127.0.0.2", "--port")
    with serving(*command, 0, env=env) as first, opened(browser, first.urls[0]) as page:
        page.get_by_label("token").fill(TOKEN)
        page.keyboard.press("Enter")
        visitor = Visitor(page, daemon)
        assert page.url == first.urls[0]

        first.terminate()
        assert first.wait() == 0
        expect(page.locator("#trouble")).not_to_be_empty()
        with serving(*command, page.evaluate("location.port"), env=env):
            expect(page.locator("#trouble")).to_be_empty()
            visitor.choose("Simon")
