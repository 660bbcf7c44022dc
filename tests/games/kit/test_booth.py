"""The ports of a servo and a strip, as a game meets them on `Bench`."""

import pytest

from funfair.games.kit import Game, Needs, booth
from funfair.games.kit.colours import BLUE, GREEN, RED
from funfair.games.kit.testing import Bench


class Stall(Game):
    title = "Stall"

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(devices=("flap", "glow"))

    def start(self):
        self.flap = self.stage.device("flap", booth.Servo)
        self.glow = self.stage.device("glow", booth.Strip)


def playing(**options):
    bench = Bench(Stall, **options)
    bench.start()
    return bench


def test_a_game_learns_the_length_of_its_strip():
    assert playing().game.glow.length == 60
    assert playing(strip_lengths={"glow": 144}).game.glow.length == 144


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ([RED], (RED, RED, RED, RED)),
        ([RED, list(BLUE)], (RED, RED, BLUE, BLUE)),
        ([RED] * 100 + [GREEN] * 300, (RED, GREEN, GREEN, GREEN)),
    ],
)
def test_a_list_of_another_length_is_fitted(given, shown):
    bench = playing(strip_lengths={"glow": 4})
    bench.game.glow.show(given)
    assert bench.calls("glow")[-1] == ("show", (shown,))
    bench.game.glow.show([])
    assert bench.calls("glow")[-1] == ("clear", ())


@pytest.mark.parametrize(
    "given", [RED, None, "red", ["red"], [(256, 0, 0)], [(0.5, 0, 0)], [(1, 2), (3, 4, 5, 6)]]
)
def test_what_is_no_list_of_colours_is_refused_in_the_call(given):
    with pytest.raises((TypeError, ValueError), match="a strip takes a list"):
        playing().game.glow.show(given)


def test_a_servo_stops_at_its_ends_holds_in_a_pause_and_rests_afterwards():
    bench = playing()
    for degrees in (-5, 90, 200):
        bench.game.flap.move(degrees)
    with pytest.raises(ValueError, match="not nan"):
        bench.game.flap.move(float("nan"))
    bench.press("start")
    assert bench.calls("flap") == [("move", (0,)), ("move", (90,)), ("move", (180,))]
    bench.press("stop")
    assert bench.calls("flap")[3:] == [("rest", ())]
