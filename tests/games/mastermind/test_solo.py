import pytest

from funfair.games.engine.catalogues import Catalogues
from funfair.games.kit import ENGLISH, Touch, Wiring
from funfair.games.kit.testing import Bench
from funfair.games.mastermind.game import Mastermind
from funfair.games.mastermind.solo import MastermindSolo

from duel_support import dial
from mastermind_bot import feedback

OK_KEY = Touch(100, 200)


def started(**options):
    bench = Bench(MastermindSolo, **options)
    bench.start()
    return bench


def guess(bench, digits):
    for button in ("select", *dial(digits), "start"):
        bench.press(button)


def test_it_begins_with_a_guess_and_scores_the_tries():
    bench = started()
    code = bench.game.cypher
    bench.press("start")
    assert (bench.details["my_turn"], bench.details["guesses"]) == (True, [])
    guess(bench, (0, 1, 2, 3))
    (first,) = bench.details["guesses"]
    assert (first["exact"], first["misplaced"]) == feedback(code, (0, 1, 2, 3))
    guess(bench, code)
    assert (bench.result, bench.details["won"]) == (("won", 2), True)


def test_the_last_try_may_win_and_after_it_the_code_is_shown():
    for last_is_right, result in ((True, ("won", 2)), (False, ("lost", None))):
        bench = started(settings={"tries": 2})
        code = bench.game.cypher
        wrong = ((code[0] + 1) % 8, *code[1:])
        guess(bench, wrong)
        assert (bench.details["tries_left"], bench.game._view().revealed) == (1, None)
        guess(bench, code if last_is_right else wrong)
        assert (bench.result, bench.game._view().revealed) == (result, code)


def test_one_seed_is_one_puzzle():
    codes = [started(seed=seed).game.cypher for seed in (5, 5, 6)]
    assert codes[0] == codes[1] != codes[2]


def test_sending_twice_keeps_the_clue_but_half_a_code_is_too_short():
    bench = started(devices=("buttons", "matrix", "lcd", "touch"))
    guess(bench, (0, 1, 2, 3))
    clue = bench.details["prompt"]
    bench.press("start")
    bench.send(OK_KEY)
    assert (bench.details["prompt"], "exact" in clue) == (clue, True)
    bench.send(Touch(10, 100))
    bench.send(OK_KEY)
    assert bench.details["prompt"].startswith("Too short")


@pytest.mark.parametrize("game", [Mastermind, MastermindSolo])
@pytest.mark.parametrize(
    ("devices", "buttons", "named"),
    [
        ("matrix", "select red green yellow blue", (False, True)),
        ("matrix lcd", "select red green yellow blue", (False, True)),
        ("lcd touch", "select", (True, False)),
        ("lcd touch", "select red green yellow blue", (True, True)),
    ],
)
def test_the_help_names_only_the_controls_that_are_wired(game, devices, buttons, named):
    wiring = Wiring(frozenset(devices.split()), frozenset(buttons.split()))
    german = game._how_to_play_on(wiring, Catalogues().translator("de", game))
    assert "Ziffern" in german
    assert "im Spiel" in german
    words = game._how_to_play_on(wiring, ENGLISH)
    assert ("LCD" in words, "colour button" in words) == named
