"""Makes docs/pictures/attract.gif: one round of attract mode, with made-up scores."""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from PIL import Image, ImageChops

from rig import Rig

GAMES = 'offer=["maze", "balloon", "mastermind-solo", "simon-classic", "whack", "coach"]'
FRAME_SECONDS = 0.1
LED_PIXELS = 4


def as_leds(frame):
    large = frame.resize((frame.width * LED_PIXELS, frame.height * LED_PIXELS), Image.NEAREST)
    grid = Image.new("RGB", large.size, "white")
    for at in range(LED_PIXELS - 1, large.width, LED_PIXELS):
        grid.paste((90, 90, 90), (at, 0, at + 1, large.height))
        grid.paste((90, 90, 90), (0, at, large.width, at + 1))
    return ImageChops.multiply(large, grid).quantize(64)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Rig(Path(folder), "funfair", GAMES) as rig:
        for score, name in [(2140, "AAA"), (1875, "ZIP"), (1320, "FOX"), (700, "OWL")]:
            rig.cabinet.scores.add("maze", "won", score, 60, name)
        rig.until(lambda: rig.screen == "attract", 60, step=FRAME_SECONDS)
        frames, shown = [], set()
        while len(shown) == 1 or not shown or rig.details["showing"] != "maze":
            shown.add(rig.details["showing"])
            frames.append(as_leds(rig.drivers["matrix"].view()))
            rig.wait(FRAME_SECONDS)
    frames[0].save(
        Path(__file__).parents[2] / "docs/pictures/attract.gif",
        save_all=True,
        append_images=frames[1:],
        duration=round(1000 * FRAME_SECONDS),
        loop=0,
    )
