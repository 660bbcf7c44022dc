"""What a strip shows, through the whole cabinet."""

import pytest

from funfair.daemon.tools.replay import read_recording, replay
from funfair.games.engine import glow
from funfair.games.kit import Game, Needs, Press, booth

from rig import Rig, installed

STRIP = ("devices.glow.type=strip", "devices.glow.chip=wled", "devices.glow.host=wled.local")
GLOWS = [each for each in vars(glow).values() if isinstance(each, glow.Glow)]


class Verdict(Game):
    title = "Verdict"

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(uses=("glow",))

    def start(self):
        pass

    def handle(self, event):
        strip = self.stage.device("glow", booth.Strip)
        if event == Press("blue"):
            strip.show([(0, 0, strip.length)])
        elif event in (Press("green"), Press("red")):
            self.stage.finish("won" if event.button == "green" else "player 2 lost")


@pytest.fixture
def rig(tmp_path):
    with (
        installed(verdict=Verdict),
        Rig(tmp_path, "tv", "game=verdict", "devices.glow.count=30", *STRIP) as rig,
    ):
        yield rig


def strongest(rig):
    """Which of red, green and blue the strip has most of, once it has faded in."""
    rig.wait(0.7)
    sums = dict(zip("rgb", map(sum, zip(*rig.get("glow")["pixels"], strict=True)), strict=True))
    return max(sums, key=sums.get) if rig.get("glow")["lit"] else None


@pytest.mark.parametrize(("button", "colour"), [("green", "g"), ("red", "r")])
def test_the_cabinet_lights_a_strip_that_the_game_leaves_alone(rig, button, colour):
    assert strongest(rig) == "r"
    rig.do("start")
    assert strongest(rig) == "b"
    rig.press(button)
    assert strongest(rig) == colour


def test_it_is_lit_in_attract_mode_and_dark_when_closed_or_blank(rig):
    rig.drivers["glow"].animate = (asked := []).append
    rig.until(lambda: rig.screen == "attract", 100, step=1)
    assert asked[-1] == glow.ATTRACT
    del rig.drivers["glow"].animate
    for command in (("set_open", False), ("shut_down",)):
        rig.do(*command)
        rig.wait(5)
        assert strongest(rig) is None
        rig.do("set_open", True)
        assert rig.screen == "blank" or strongest(rig)


def test_a_game_keeps_the_strip_that_it_has_lit_and_its_play_replays(rig, tmp_path):
    rig.do("start")
    rig.press("blue")
    rig.press("green")
    rig.wait(3)
    assert rig.get("glow")["pixels"] == [[0, 0, 30]] * 30
    (path,) = tmp_path.glob("recordings/*")
    assert replay(read_recording(path)) == (("won", None), None, [])
    rig.do("stop")
    assert strongest(rig) == "r"


@pytest.mark.parametrize("each", GLOWS)
def test_no_led_brightens_more_than_three_times_a_second(each):
    frames = [each(tick / 60, 3) for tick in range(int(60 * each.turn_seconds) + 61)]
    for measure in (lambda c: c[0], lambda c: 0.21 * c[0] + 0.72 * c[1] + 0.07 * c[2]):
        levels, rises, low, high = [measure(frame[3:6]) for frame in frames], [], 255, None
        for tick, level in enumerate(levels):  # a swing of a tenth counts
            if high is None and level >= (low := min(low, level)) + 25:
                rises.append(tick)
                high = level
            elif high is not None and level <= (high := max(high, level)) - 25:
                low, high = level, None
        assert all(later - first > 60 for first, later in zip(rises, rises[3:], strict=False))
