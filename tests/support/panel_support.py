"""A panel in a process of its own, Chromium, and a visitor who plays through the page alone."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from funfair.games.engine import DEAF_SECONDS

import needs
from live import FUNFAIR, PATIENCE_SECONDS

UNUSED_FEATURES = (
    # Even with no window, Chromium would draw its toolbar and address bar as pages of their own.
    "InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton",
    "SpareRendererForSitePerProcess",
    # This list replaces Playwright's, so it repeats those that could reach out or upset a test.
    "AimEnabled,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints",
    "PreconnectToSearch,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding",
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose",
)
QUIET_CHROMIUM = (
    f"--disable-features={','.join(UNUSED_FEATURES)}",
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*",
)
DESK = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 760}, "is_mobile": True, "has_touch": True}
SMALL_SCREENS = ((667, 331), (844, 340), (375, 553))  # what phones leave beside their own bars
PLAIN = ("--set", "initials=false", "--set", "attract.after_seconds=3600")
NOTE_CALLS = """
    const send = WebSocket.prototype.send;
    window.calls = [];
    WebSocket.prototype.send = function (text) {
        calls.push(JSON.parse(text));
        send.call(this, text);
    };"""
BUTTON_KEYS = {"start": "Enter", "select": "Space", "stop": "Escape"}
STEP_SECONDS = 0.05


@contextlib.contextmanager
def serving(*arguments, pages=1, env=None):
    """Run `funfair panel` or `funfair demo`. The process has the `urls` that it printed."""
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("FUNFAIR_")}
    command = [FUNFAIR, *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=inherited | (env or {})
    ) as process:
        try:
            process.urls = []
            while len(process.urls) < pages:
                line = process.stdout.readline()
                assert line, f"{command} printed no address"
                process.urls += re.findall(r"http://\S+", line)
            yield process
        finally:
            process.send_signal(signal.SIGTERM)
            try:
                process.wait(PATIENCE_SECONDS)
            finally:
                process.kill()


@contextlib.contextmanager
def panel(socket, *flags, env=None):
    """Yields its address."""
    with serving("panel", "--socket", socket, "--port", 0, *flags, env=env) as process:
        yield process.urls[0]


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: while Playwright runs, no other test could use asyncio."""
    with chromium() as launched:
        yield launched


@contextlib.contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    needs.require(path, "chromium")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET_CHROMIUM)


@contextlib.contextmanager
def opened(browser, url, before=None, muted=True, **options):
    """A page, which must raise nothing, break no rule of its policy, and ask no other host."""
    mistakes = []
    origin = re.match(r"http://[^/]+/", url).group()

    def logged(message):
        if message.type == "error" and not re.search("WebSocket|net::ERR|401", message.text):
            mistakes.append(message.text)

    with browser.new_context(**{**DESK, "reduced_motion": "reduce", **options}) as context:
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        page = context.new_page()
        page.on("pageerror", lambda error: mistakes.append(error.stack))
        page.on("console", logged)
        page.on("request", lambda asked: asked.url.startswith(origin) or mistakes.append(asked.url))
        page.mistakes = mistakes
        if muted:  # which spares the panel from synthesising the tracks
            page.add_init_script('localStorage.sound ??= "off"')
        if before:
            page.add_init_script(before)
        page.goto(url)
        try:
            yield page
        finally:
            print(*mistakes, sep="\n", end="")  # pytest shows it if the test has failed
    assert not mistakes, mistakes


@contextlib.contextmanager
def borrowed(page, daemon):
    """A visitor at a page that a module's tests share, since opening one costs more than a test."""
    daemon.call("Stop")
    daemon.call("Select", game="maze")
    page.set_viewport_size(DESK["viewport"])
    expect(page.locator("#title")).to_have_text("Tilt Maze")
    expect(page.locator("body")).to_have_attribute("data-phase", "idle")
    page.evaluate("window.calls = []; document.activeElement.blur(); scrollTo(0, 0)")
    visitor = Visitor(page, daemon)
    yield visitor
    visitor.let_go()
    mistakes, page.mistakes[:] = page.mistakes[:], []
    assert not mistakes, mistakes


class Visitor:
    """A `cabinet` for the bots. It looks through the socket, but acts only through the page."""

    def __init__(self, page, daemon):
        self.page = page
        self.get, self.screenshot, self.status = daemon.get, daemon.screenshot, daemon.status
        self._gripped = self._box = None
        expect(page.locator("main:not([inert])")).to_be_attached()

    @property
    def details(self):
        return self.status()["details"]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def sent(self, method):
        """The parameters of each such call, from a page that was opened with NOTE_CALLS."""
        calls = self.page.evaluate("calls")
        return [call["parameters"] for call in calls if call["method"] == method]

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def hears(self, words):
        expect(self.page.locator("#prompt")).to_contain_text(words)

    def choose(self, title):
        self.button(title).click()
        expect(self.page.locator("#title")).to_have_text(title)

    def start(self):
        time.sleep(DEAF_SECONDS)  # the cabinet ignores start so long after a change of phase
        self.button("start").click()
        expect(self.page.locator("body")).to_have_attribute("data-phase", "playing")

    def soon(self, condition, seconds=2):
        deadline = time.monotonic() + seconds
        while not (value := condition()) and time.monotonic() < deadline:
            time.sleep(0.02)
        return value

    def play(self, bot, enough=lambda details: False, seconds=4 * PATIENCE_SECONDS):
        """Until the play is over, or has gone far `enough`. Returns the status."""
        deadline = time.monotonic() + seconds
        while (status := self.status())["phase"] == "playing" and not enough(status["details"]):
            began = time.monotonic()
            assert began < deadline, status
            bot.step(status["details"], self)
            time.sleep(max(0, began + STEP_SECONDS - time.monotonic()))
        return status

    def let_go(self):
        if self._gripped:
            self.page.mouse.up()
        self._gripped = None

    def set(self, device, **value):
        getattr(self, f"_set_{device}")(**value)

    def _set_buttons(self, **buttons):
        for name, held in buttons.items():
            move = self.page.keyboard.down if held else self.page.keyboard.up
            move(BUTTON_KEYS.get(name, name[0]))

    def _set_accelerometer(self, x=0, y=0, z=1):
        if self.page.locator("#tilt").is_visible():
            self._drag("#tilt", 0.5 + 0.8 * x, 0.5 - 0.8 * y)
        else:
            (self.page.keyboard.down if x or y else self.page.keyboard.up)("x")

    def _set_sticks(self, speed=0, turn=0, aux=0):
        self._drag("#sticks", 0.5 - 0.4 * turn, 0.5 - 0.4 * speed)

    def _set_touch(self, x=None, y=None):
        if x is None:
            self.let_go()
        elif not self._gripped:
            self._drag("#lcd-glass", x / 320, y / 240, from_middle=False)

    def _drag(self, selector, across, down, from_middle=True):
        if self._gripped != selector:
            self.let_go()
            self._box = self.page.locator(selector).bounding_box()
            self._point(*((0.5, 0.5) if from_middle else (across, down)))
            self.page.mouse.down()
            self._gripped = selector
        self._point(across, down)

    def _point(self, across, down):
        box = self._box
        self.page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])


class CardPlayer:
    """The balloon's bot for the page, which deals the hands. It pumps up whenever it can."""

    def __init__(self, players):
        self._players = players

    def step(self, details, visitor):
        state = details["state"]
        cards = visitor.page.locator("#hand button[aria-disabled=false]")
        if state not in ("players", "turn", "aiming") or details["card_in_slot"]:
            return
        if not (names := cards.all_inner_texts()):
            return
        wanted = {"players": f"Player {self._players}", "aiming": "Player 1"}.get(state, "\nUp ")
        place = next((place for place, name in enumerate(names) if wanted in name), 0)
        cards.nth(place).click()
        visitor.soon(lambda: visitor.details["state"] != state)
