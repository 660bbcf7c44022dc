"""Whack-a-Mole on a bench."""

import itertools

import msgspec
import pytest
from PIL import ImageStat

from funfair.games.kit import Press, Release, colours
from funfair.games.kit.testing import Bench
from funfair.games.whack import tracks
from funfair.games.whack.game import Whack

from whack_bot import STEP_SECONDS, WhackBot

COLOURS = ("red", "green", "yellow", "blue")
BOOTH = {"leds": "leds", "mp3": "mp3", "bell": "coil", "flap": "servo", "glow": "strip"}


def moles(count):
    return tuple(f"mole{number + 1}" for number in range(count))


class Stall(Bench):
    """A bench that a bot can play. Its rounds last 10 s."""

    def __init__(self, holes=COLOURS, devices=("leds",), settings=(), **options):
        settings = {"seconds": 10, **dict(settings)}
        buttons = ("start", *holes)
        super().__init__(Whack, buttons=buttons, devices=devices, settings=settings, **options)

    def set(self, _device, **buttons):
        for name, is_down in buttons.items():
            self.send(Press(name) if is_down else Release(name))

    def steps(self, *bots):
        """Start a play, and yield after each step of it."""
        self.start()
        while self.phase == "playing":
            for bot in bots:
                bot.step(self.details, self)
            self.wait(STEP_SECONDS)
            yield

    def play(self, *bots):
        for _ in self.steps(*bots):
            pass
        return self.result

    def last(self, device):
        return self.calls(device)[-1].args


@pytest.mark.parametrize("holes", [COLOURS, moles(3), moles(9), moles(20)])
def test_the_lamps_show_the_moles_and_the_score_is_stored(holes):
    stall, seen = Stall(holes), set()
    for _ in stall.steps(WhackBot()):
        details = stall.details
        if details["state"] == "playing":
            assert set(stall.last("leds")) | set(details["kings"]) == set(details["moles"])
            seen.update(details["moles"])
    assert len(seen) >= min(len(holes), 7)
    assert stall.result == ("finished", stall.details["score"])
    assert stall.result[1] > 20


def test_left_alone_it_is_for_one_player_and_ends_with_no_score():
    assert Stall().play() == ("finished", None)


@pytest.mark.parametrize(
    ("sides", "outcome"),
    [([COLOURS[:2]], "player 1 won"), ([COLOURS[2:]], "player 2 won"), ([], "drawn")],
)
def test_two_players_have_a_winner_and_no_place_on_the_board(sides, outcome):
    stall = Stall(settings={"players": 2})
    assert stall.play(*(WhackBot(holes=side) for side in sides)) == (outcome, None)


def test_the_right_end_of_the_top_row_asks_for_two_players():
    stall = Stall(moles(9))
    stall.start()
    assert stall.last("leds") == ("mole1", "mole3")
    stall.press("mole3")
    assert stall.details["players"] == 2
    assert set(stall.last("leds")) == {"mole1", "mole4", "mole7", "mole3", "mole6", "mole9"}


def test_the_owner_can_name_the_buttons():
    stall = Stall(("cat", "dog", "hen", *COLOURS), settings={"buttons": ["Hen", "cat", "dog"]})
    assert stall.details["holes"] == ["hen", "cat", "dog"]
    assert stall.play(WhackBot())[1] > 20


@pytest.mark.parametrize(
    ("buttons", "cause"),
    [
        (["red", "blue"], ">= 3"),
        (moles(21), "<= 20"),
        (["red", "blue", "Red"], "has red twice"),
        (["red", "blue", "stop"], "cannot have stop"),
    ],
)
def test_a_bad_list_of_buttons_is_refused(buttons, cause):
    with pytest.raises(msgspec.ValidationError, match=cause):
        Stall(settings={"buttons": buttons})


@pytest.mark.parametrize("holes", [COLOURS, moles(9), moles(20)])
def test_it_can_be_played_by_the_digits_alone(holes):
    stall = Stall(holes, devices=("digits",), settings={"players": 1})
    for _ in stall.steps():
        (text,) = stall.last("digits")
        if stall.details["state"] == "playing" and text.strip("_"):
            place = len(text.rstrip("_")) if holes == COLOURS else int(text)
            stall.press(holes[place - 1])
    assert stall.result[1] > 50
    assert stall.last("digits") == (str(stall.result[1]),)


def test_the_lcd_alone_shows_a_mole_within_a_tenth_of_a_second():
    stall = Stall(devices=("lcd",), settings={"players": 1})
    stall.start()
    while not stall.details["moles"]:
        stall.wait(STEP_SECONDS)
    stall.wait(0.1)
    (hole,) = stall.details["moles"]
    place = COLOURS.index(hole)
    field = stall.picture("lcd").crop((80 * place, 40, 80 * (place + 1), 240))
    assert colours.OF_BUTTON[hole] in {colour for _, colour in field.getcolors()}


def test_the_bell_rings_for_go_for_the_king_and_three_times_before_the_end():
    stall = Stall(moles(9), BOOTH)
    stall.play(WhackBot(slip_percent=0))
    assert [call.method for call in stall.calls("bell")].count("pulse") == 1 + 1 + 3
    angles = [call.args[0] for call in stall.calls("flap")]
    assert angles == sorted(angles)
    assert angles[0] == 0
    assert angles[-1] > 30


def test_a_device_that_only_has_the_bells_name_is_left_alone():
    stall = Stall(devices={"leds": "leds", "bell": "servo"})
    stall.play(WhackBot())
    assert stall.calls("bell") == []


def test_a_pause_stops_the_clock_and_the_music_comes_back():
    stall = Stall(devices=BOOTH, settings={"players": 1})
    stall.start()
    stall.wait(4)
    stall.press("start")
    before = stall.details
    stall.wait(20)
    stall.press("start", 0)
    assert stall.details == before
    assert before["moles"]
    assert stall.last("mp3") == (tracks.PLAYING.number, True)


@pytest.mark.parametrize("limit", [15, 20])
def test_under_a_time_limit_the_round_is_shorter_and_ends_properly(limit):
    stall = Stall(settings={"seconds": 30}, max_play_seconds=limit)
    assert stall.play(WhackBot())[0] == "finished"


def most_flashes_in_a_second(levels):
    """A flash is a rise of a tenth of full brightness, after such a fall."""
    rises, extreme, is_rising = [], levels[0], False
    for step, level in enumerate(levels):
        if (level > extreme) == is_rising:
            extreme = level
        elif abs(level - extreme) >= 25:
            extreme, is_rising = level, not is_rising
            rises += [step] * is_rising
    return max((sum(0 <= other - step < 20 for other in rises) for step in rises), default=0)


@pytest.mark.parametrize("players", [1, 2])
def test_nothing_large_flashes_more_than_three_times_a_second(players):
    assert most_flashes_in_a_second([0, 0, 255, 255, 0] * 8) == 4
    stall, frames = Stall(moles(4), BOOTH | {"matrix": "matrix"}, matrix_size=(32, 32)), []
    result = (stall.wait(STEP_SECONDS) for _ in range(60))
    for _ in itertools.chain(stall.steps(WhackBot(1, 0.1, 10, players)), result):
        (strip,) = stall.last("glow")
        tenths = [sum(map(sum, strip[at : at + 6])) / 18 for at in range(0, 60, 6)]
        lamps = [255 * (hole in stall.last("leds")) for hole in moles(4)]
        frames.append([ImageStat.Stat(stall.picture().convert("L")).mean[0], *tenths, *lamps])
    assert 1 <= max(map(most_flashes_in_a_second, zip(*frames, strict=True))) <= 3
