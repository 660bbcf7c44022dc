"""Makes docs/pictures: bots play the simulated cabinet, and Chromium photographs its panel."""

import io
import sys
from pathlib import Path

from PIL import Image, ImageDraw

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from bots import BOTS
from live import Daemon
from panel_support import DESK, PHONE, PLAIN, CardPlayer, Visitor, chromium, opened, panel

PICTURES = Path(__file__).parents[2] / "docs" / "pictures"
SETTINGS = (
    "name=hall-east",
    "games.maze.levels=2",
    "devices.valve.empty_seconds=1",
    "devices.pump.fill_seconds=3",
    "games.balloon.inflate_scale=0.6",
    "games.mastermind.think_seconds=0.2",
    "games.simon.think_seconds=0.2",
    "games.simon.step_seconds=2",
)
NIGHT = "#150a33"


class Model(Visitor):
    """Its bots work the socket, which is quicker than the page on a slow machine."""

    def __init__(self, page, daemon):
        super().__init__(page, daemon)
        self.set, self._call = daemon.set, daemon.call

    def begin(self, game, player=None):
        self._call("Stop")
        self._call("Select", game=game)
        self._call("Start", player=player)

    def pose(self, game):
        """Play until the game is at its most telling, as often as that takes."""
        bot, telling = {
            "maze": (BOTS["maze"], lambda d: d["level"] == 2 and sum(d["ball"]) > 40),
            "balloon": (lambda _seed: CardPlayer(3), lambda d: d["volume"] > 65 and turn(d)),
            "mastermind": (BOTS["mastermind"], lambda d: len(d["guesses"]) > 2 and d["my_turn"]),
            "simon": (BOTS["simon"], lambda d: d["length"] > 1 and any(self.get("leds").values())),
            "coach": (BOTS["coach"], lambda d: d["score"] >= 3 and in_open_water()),
            "whack": (BOTS["whack"], lambda d: d["seconds_left"] < 5 and len(d["moles"]) > 2),
        }[game]

        def turn(details):
            return details["state"] == "turn"

        def in_open_water():
            ours = self.get("radio")["boats"][0]
            return ours["speed"] > 0.6 and 0.3 < ours["x"] < 0.8 and 0.3 < ours["y"] < 0.75

        for seed in range(10):
            self.begin(game)
            if self.play(bot(seed), enough=telling)["phase"] == "playing":
                break
        else:
            raise SystemExit(f"{game} never got far enough for its picture")
        self.page.mouse.move(0, 0)
        self.page.evaluate("stage.scrollIntoView()")  # a click may have scrolled a phone's page
        if game not in ("maze", "coach", "whack"):  # the others hold still for the page
            self.page.wait_for_timeout(400)
        return Image.open(io.BytesIO(self.page.screenshot()))


def side_by_side(screens, margin=48, corner=44):
    width, height = screens[0].size
    size = (len(screens) * (width + margin) + margin, height + 2 * margin)
    sheet = Image.new("RGB", size, NIGHT)
    rounded = Image.new("L", (width, height))
    ImageDraw.Draw(rounded).rounded_rectangle((0, 0, width, height), corner, fill=255)
    for place, screen in enumerate(screens):
        left = margin + place * (width + margin)
        frame = (left - 14, margin - 14, left + width + 14, margin + height + 14)
        ImageDraw.Draw(sheet).rounded_rectangle(frame, corner + 14, "black", "#5b4a9c", 3)
        sheet.paste(screen, (left, margin), rounded)
    return sheet


def save(name, picture):
    path = PICTURES / f"{name}.webp"
    picture.save(path, quality=82, method=6)
    print(f"{path.name}: {path.stat().st_size // 1024} KiB")


def photograph_the_booth():
    with (
        Daemon("booth", "--seed", 7, "--set", "name=hall-east", *PLAIN) as daemon,
        panel(daemon.socket) as url,
        chromium() as browser,
        opened(browser, url, muted=False, **DESK, device_scale_factor=1.25) as page,
    ):
        save("whack", Model(page, daemon).pose("whack"))


def main():
    PICTURES.mkdir(exist_ok=True)
    photograph_the_booth()
    flags = [word for setting in SETTINGS for word in ("--set", setting)]
    with (
        Daemon("funfair", "--seed", 7, *flags, *PLAIN) as daemon,
        panel(daemon.socket) as url,
        chromium() as browser,
    ):
        with opened(browser, url, muted=False, **PHONE, device_scale_factor=1.5) as page:
            model = Model(page, daemon)
            save(
                "phones", side_by_side([model.pose(game) for game in ("maze", "balloon", "coach")])
            )
        with opened(browser, url, muted=False, **DESK, device_scale_factor=1.25) as page:
            model = Model(page, daemon)
            for seed, player in enumerate(("ACE", "ZAP", "POW")):  # so that there are scores
                model.begin("maze", player)
                model.play(BOTS["maze"](seed))
            for game in ("maze", "balloon", "mastermind", "simon", "coach"):
                save(game, model.pose(game))


if __name__ == "__main__":
    main()
