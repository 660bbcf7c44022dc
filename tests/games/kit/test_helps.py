"""What the kit gives every game, used as an author would."""

import pytest

from funfair.games.engine.blame import blame
from funfair.games.kit import Canvas, Direction, Game, Needs, Tilt, colours, screens
from funfair.games.kit.testing import Bench

ON_A_PAD = ("buttons", "matrix", "accelerometer")


class Steered(Game):
    title = "A title that is far too long for the matrix"

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(devices=("matrix",), directions=True)

    def show_title(self):
        screens.animate(self.stage, lambda canvas: canvas.scroll(self.title, 0, self.stage.now))

    def show_demo(self):
        self.stage.buzzer.play([(440, 1)])
        screens.animate(self.stage, lambda canvas: canvas.dot(0, 0, colours.RED))

    def show_help(self):
        self.stage.after(1, lambda: 1 / 0)

    def start(self):
        self.ways = []

    def handle(self, event):
        if isinstance(event, Direction):
            self.ways.append(event.way)


def test_a_sprite_can_be_several_lines_and_scaled_in_the_usual_colours():
    canvas = Canvas((4, 4))
    rows = """
        #r
        .b
    """
    canvas.sprite(0, 0, rows, scale=2)
    corners = [canvas.image.getpixel(at) for at in ((1, 1), (3, 1), (1, 3), (3, 3))]
    assert corners == [colours.WHITE, colours.RED, colours.BLACK, colours.BLUE]


def test_a_long_line_rests_and_then_scrolls_with_no_timer_of_the_games():
    bench = Bench(Steered)
    first = bench.picture().tobytes()
    bench.wait(0.5)
    assert bench.picture().tobytes() == first
    bench.wait(1)
    assert bench.picture().tobytes() != first


def test_buttons_tilt_and_a_test_all_steer():
    bench = Bench(Steered, devices=ON_A_PAD)
    bench.start()
    bench.press("red")
    for event in (Tilt(0, 0.5, 1), Tilt(0, 0.45, 1), Direction("down")):
        bench.send(event)
    assert bench.game.ways == ["left", "up", "down"]


def test_a_bench_shows_the_demonstration_in_silence_until_a_press():
    bench = Bench(Steered)
    bench.show_demo()
    bench.wait(6)
    assert bench.picture().getpixel((0, 0)) == colours.RED
    assert "play" not in [call.method for call in bench.calls("buzzer")]
    bench.press("red")
    assert bench.picture().getpixel((0, 0)) != colours.RED


def test_a_mistake_in_the_help_is_raised_in_the_test():
    bench = Bench(Steered)
    bench.show_help()
    with pytest.raises(ZeroDivisionError):
        bench.wait(1)


class UnspeakableError(Exception):
    def __str__(self):
        raise ValueError


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (UnspeakableError(), "UnspeakableError"),
        (ValueError("a\nb\udc80"), "ValueError: a b "),
        (ValueError("x" * 9999), "ValueError: " + "x" * 200),
    ],
)
def test_any_exception_becomes_one_short_line(error, words):
    assert blame(error, "game") == words
