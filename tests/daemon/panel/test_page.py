"""The page in Chromium: what it shows, and what its controls do."""

from collections import Counter

import pytest
from playwright.sync_api import expect

from funfair.games.balloon.deck import DECK, EFFECT_CARDS
from funfair.games.engine import DEAF_SECONDS
from funfair.games.kit import tune
from funfair.games.mastermind import sounds

from live import Daemon, until
from panel_support import NOTE_CALLS, PLAIN, SMALL_SCREENS, Visitor, borrowed, opened, panel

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
LAYOUT_FAULTS = """(parts) => {
    document.querySelector("#stage").scrollIntoView();
    const faults = document.body.scrollWidth > innerWidth ? ["the page is too wide"] : [];
    for (const part of parts) {
        const box = document.querySelector(part).getBoundingClientRect();
        const { top, left, bottom, right, height } = box;
        const inside = top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth;
        if (!inside || height < 24) faults.push(`${part} is not in view`);
    }
    for (const label of document.querySelectorAll(".ticket, .arcade, .card, .card b, #prompt")) {
        if (!label.checkVisibility()) continue;
        const small = parseFloat(getComputedStyle(label).fontSize) < 11;
        const wide = label.scrollWidth > label.clientWidth + 1;
        const tall = label.matches(".card") && label.scrollHeight > label.clientHeight;
        if (small || wide || tall) faults.push(label.textContent);
    }
    return faults;
}"""


@pytest.fixture(scope="module")
def cabinet():
    quick = ("--set", "devices.valve.empty_seconds=1", "--set", "devices.pump.fill_seconds=2")
    with Daemon("funfair", *quick, *PLAIN) as daemon, panel(daemon.socket) as url:
        yield daemon, url


@pytest.fixture(scope="module")
def shared_page(browser, cabinet):
    with opened(browser, cabinet[1], before=NOTE_CALLS + NOTE_SOUNDS) as page:
        yield page


@pytest.fixture
def visitor(shared_page, cabinet):
    with borrowed(shared_page, cabinet[0]) as visitor:
        yield visitor


@pytest.fixture
def page(visitor):
    return visitor.page


@pytest.fixture
def daemon(visitor, cabinet):
    return cabinet[0]


def test_it_shows_what_the_chosen_game_uses_and_how_to_play_it(visitor, page, daemon):
    parts = {"#tilt", "#balloon", "#hand", "#lcd", "#light", "#wheel", "#pond", "#sticks", "#shake"}
    used = {
        "maze": {"#tilt"},
        "balloon": {"#balloon", "#hand"},
        "mastermind": {"#lcd", "#light"},
        "simon": {"#lcd", "#wheel"},
        "coach": {"#pond", "#sticks", "#shake"},
        "whack": {"#lcd"},
    }
    for game in daemon.call("ListGames")["games"]:
        daemon.call("Select", game=game["name"])
        expect(page.locator("#title")).to_have_text(game["title"])
        wanted = used[game["name"].partition("-")[0]]
        assert {part for part in parts if page.locator(part).is_visible()} == wanted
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
    until(lambda: {"device": "buttons", "value": {"green": False}} in visitor.sent("sim.Set"))
    moves = [call["value"]["red"] for call in visitor.sent("sim.Set") if "red" in call["value"]]
    assert moves == [True, False, True, False]


def test_a_focused_button_is_worked_by_enter_and_not_start(visitor, page, daemon):
    visitor.choose("Coach")
    visitor.button("blue").focus()
    page.keyboard.press("Enter")
    until(lambda: len(visitor.sent("sim.Set")) == 2)
    assert [call["value"] for call in visitor.sent("sim.Set")] == [{"blue": True}, {"blue": False}]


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
        """async (deck) => {
            const { Deal } = await import("./parts/deal.js");
            const deal = new Deal(deck, -1);
            const [first, ...others] = deal.hand(1).map(({ code }) => code);
            const drawn = [first, ...others];
            for (let play = 0; play < 200; play++) {
                deal.offer(1, 0, play);
                deal.follow({ cards_played: play + 1 });
                drawn.push(deal.hand(1)[0].code);
            }
            return [drawn, others.every((code, place) => deal.hand(1)[place + 1].code === code)];
        }""",
        [card._asdict() for card in DECK],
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


def test_a_real_cabinet_is_watched_and_its_buttons_are_pressed_remotely(browser, daemon, cabinet):
    with opened(browser, cabinet[1], NOTE_CALLS + NOTHING_IS_SIMULATED, muted=False) as page:
        visitor = Visitor(page, daemon)
        visitor.start()
        assert not page.locator("#tilt").is_visible()
        assert not page.get_by_role("button", name="Unplug").count()
        expect(page.locator("#sound")).to_have_attribute("aria-pressed", "false")

        visitor.button("Simon").click()
        expect(page.locator("#complaint")).to_contain_text("while the cabinet is playing")
        page.keyboard.press("Escape")
        until(lambda: daemon.status()["phase"] == "idle")
        assert {"button": "start", "action": "release"} in visitor.sent("control.Hold")
        assert not visitor.sent("sim.Set")


def test_it_sounds_the_track_and_the_buzzer_until_it_is_muted(visitor, page):
    visitor.choose("Mastermind")
    visitor.start()
    page.locator("#sound").click()
    loop = "heard.tracks.find(({ loop }) => loop)"
    seconds = until(lambda: page.evaluate(loop))["seconds"]
    assert seconds == pytest.approx(sounds.THINKING.seconds, 0.01)
    page.evaluate("heard.hertz = []")
    page.keyboard.press("3")
    assert until(lambda: page.evaluate("heard.hertz")) == [hz for hz, _ in tune(*sounds.digit(3))]

    page.locator("#sound").click()
    until(lambda: page.evaluate(loop)["stopped"])


def test_the_old_track_is_not_looped_while_the_module_has_yet_to_take_its_order(page):
    late = {"track": 21, "asked_for": 22, "loop": True, "tracks_begun": 2}
    play = """async (views) => {
        const { Speaker } = await import("./parts/sound.js");
        const speaker = new Speaker();
        heard.tracks = [];
        for (const view of views) await speaker.followTrack(view);
        return heard.tracks.splice(0).map(({ seconds }) => seconds);
    }"""
    lengths = page.evaluate(play, [late, late | {"track": 22}])
    assert lengths == [pytest.approx(sounds.THINKING.seconds, 0.01)]


def test_an_effect_sounds_once_over_the_music_and_ends_when_it_is_taken_away(page):
    begin = """async () => {
        const { Speaker } = await import("./parts/sound.js");
        window.speaker = new Speaker();
        heard.tracks = [];
        await speaker.followTrack({ track: 22, asked_for: 22, loop: true, tracks_begun: 1 });
        const [old, fresh] = [[1, 22], [2, 22]];
        for (const effects of [[old], [old, fresh], [old, fresh]]) speaker.followEffects(effects);
    }"""
    page.keyboard.press("Shift")  # a browser is silent until it is touched
    page.evaluate(begin)
    stopped = "heard.tracks.map(({ stopped }) => stopped)"
    until(lambda: page.evaluate(stopped) == [False, False])
    page.evaluate("speaker.followEffects([])")
    assert page.evaluate(stopped) == [False, True]


@pytest.mark.parametrize(
    ("game", "controls"),
    [
        ("maze", ["#tilt"]),
        ("balloon", ["#balloon", "#slot", "#hand"]),
        ("mastermind", ["#lcd"]),
        ("simon", ["#wheel"]),
        ("coach", ["#pond", "#sticks", "#shake"]),
    ],
)
def test_a_small_screen_holds_picture_and_controls_and_is_legible(
    visitor, page, daemon, game, controls
):
    visitor.resize(*SMALL_SCREENS[0])
    daemon.call("Select", game=game)
    daemon.call("Start")
    expect(page.locator("#buttons")).to_be_in_viewport(ratio=0.99)  # it has scrolled by itself
    expect(page.locator("body")).to_have_attribute("data-phase", "playing")
    for size in (*SMALL_SCREENS, (320, 640)):
        visitor.resize(*size)
        faults = page.evaluate(LAYOUT_FAULTS, ["#matrix", "#prompt", "#buttons", *controls])
        assert not faults, size


def test_a_reload_while_paused_leaves_start_in_view(visitor, page, daemon):
    visitor.resize(*SMALL_SCREENS[0])
    daemon.call("Start")
    daemon.call("Pause")
    page.reload()
    expect(visitor.button("start")).to_be_in_viewport(ratio=0.99)


def test_every_cards_name_is_below_its_coloured_band(visitor, page):
    visitor.choose("Balloon")
    faults = """async (deck) => {
        const { cardFace } = await import("./parts/card_faces.js");
        return deck.filter((card) => {
            const faces = [1, 2, 3, 4].map((key) => cardFace(card, `${key}`));
            hand.replaceChildren(...faces);
            const [face] = faces;
            const band = getComputedStyle(face).backgroundImage.match(/([.0-9]+)px/)[1];
            const overflows = face.scrollHeight > face.clientHeight + 12;  // its key hangs below
            return face.querySelector("b").offsetTop < band || overflows;
        }).map(({ name }) => name);
    }"""
    for size in ((1280, 800), (800, 600), *SMALL_SCREENS):
        visitor.resize(*size)
        assert not page.evaluate(faults, [card._asdict() for card in DECK]), size
    page.reload()


def test_a_ticket_asks_before_it_ends_a_play_and_stop_is_always_in_reach(visitor, page, daemon):
    def ask():
        visitor.button("Simon").click()
        expect(page.get_by_role("dialog")).to_contain_text("End this game of Tilt Maze")

    def play():
        daemon.call("Start")
        expect(page.locator("body")).to_have_attribute("data-phase", "playing")

    def on_a_phone():
        visitor.resize(*SMALL_SCREENS[0])
        page.locator("#volume").scroll_into_view_if_needed()

    for hinder, stop in (
        (ask, lambda: page.keyboard.press("Escape")),
        (ask, visitor.button("stop").click),
        (page.locator("#volume").focus, lambda: page.keyboard.press("Alt+Escape")),
        (on_a_phone, visitor.button("Send stop").click),
        (ask, visitor.button("Send stop").click),
    ):
        play()
        hinder()
        stop()
        expect(page.locator("body")).to_have_attribute("data-phase", "idle")
        expect(page.get_by_role("dialog")).to_be_hidden()
    assert not visitor.sent("control.Select")

    play()
    ask()
    page.keyboard.press("Enter")  # which answers no
    expect(page.locator("#cabinet")).to_be_focused()
    assert daemon.status()["phase"] == "playing"
    visitor.button("Simon").click()
    visitor.button("End it").click()
    expect(page.locator("#title")).to_have_text("Simon")


def test_enter_starts_the_game_that_the_keyboard_chose_and_waits_for_typed_digits(visitor, page):
    visitor.button("Mastermind").focus()
    page.keyboard.press("Enter")
    expect(page.locator("#title")).to_have_text("Mastermind")
    page.wait_for_timeout(DEAF_SECONDS * 1000)
    page.keyboard.press("Enter")
    visitor.hears("Choose your secret code")
    page.wait_for_timeout(DEAF_SECONDS * 1000)
    page.keyboard.type("123")
    page.keyboard.press("Enter")
    visitor.hears("Too short")
    page.keyboard.type("4")
    page.keyboard.press("Enter")
    visitor.hears("Your guess!")


def test_a_reload_keeps_the_hands_and_takes_the_card_out(visitor, page, daemon):
    deal_to_two(visitor)
    stack_the_hand(visitor, "Hiss", "Whoosh", "Puff", "Gust")
    page.get_by_label("Pull each card out for me").uncheck()
    page.keyboard.press("1")
    until(lambda: visitor.details["cards_played"])
    page.reload()
    visitor.hears("Player 2, play a card")  # which waits for an empty slot
    second_hand = page.locator("#hand button b").all_inner_texts()
    page.reload()
    expect(page.locator("#hand button b")).to_have_text(second_hand)

    page.get_by_label("Pull each card out for me").check()
    stack_the_hand(visitor, "Hiss", player=2)
    page.keyboard.press("1")
    visitor.hears("Player 1, play a card")
    assert page.locator("#hand button b").all_inner_texts()[1:] == ["Whoosh", "Puff", "Gust"]


def test_a_player_card_that_is_clicked_as_soon_as_it_is_offered_is_played(visitor, page):
    deal_to_two(visitor)
    stack_the_hand(visitor, "Fuse")
    page.evaluate(
        """new MutationObserver((_, watcher) => {
            const card = document.querySelectorAll("#hand [data-suit=player]")[1];
            if (card) (watcher.disconnect(), card.click());
        }).observe(hand, { childList: true })"""
    )
    page.keyboard.press("1")
    visitor.hears("The Fuse is burning! Player 2, play a card.")


def test_the_wordiest_cards_and_prompt_fit_a_small_screen(visitor, page):
    deal_to_two(visitor)
    by_text = sorted(EFFECT_CARDS, key=lambda card: len(card.effect))
    by_word = sorted(EFFECT_CARDS, key=lambda card: max(map(len, card.name.split())))
    stack_the_hand(visitor, *(card.name for card in (*by_text[-2:], *by_word[-2:])))
    wordy = "Card refused: player 2 to 5. How many are playing? Insert that card. The mode is calm."
    for size in SMALL_SCREENS:
        visitor.resize(*size)
        page.locator("#prompt").evaluate("(prompt, words) => (prompt.textContent = words)", wordy)
        assert not page.evaluate(LAYOUT_FAULTS, ["#matrix", "#prompt", "#buttons", "#hand"]), size


def deal_to_two(visitor):
    visitor.choose("Balloon")
    visitor.page.get_by_label("Pull each card out for me").check()
    visitor.start()
    visitor.page.get_by_role("button", name="Player 2").click()
    visitor.hears("Player 1, play a card")


def stack_the_hand(visitor, *names, player=1):
    codes = [next(card.code for card in EFFECT_CARDS if card.name == name) for name in names]
    visitor.page.evaluate(
        """([player, codes]) => {
            const deal = JSON.parse(localStorage.deal);
            deal.hands[player].splice(0, codes.length, ...codes);
            localStorage.deal = JSON.stringify(deal);
        }""",
        [player, codes],
    )
    volume = visitor.page.locator("#volume")  # any change of status lays the hand out again
    volume.fill(str((int(volume.input_value()) + 1) % 30))
    expect(visitor.page.locator("#hand button b").first).to_have_text(names[0])
