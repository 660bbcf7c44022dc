"""Every screen of the built-in games, in every language. Most states are drawn directly."""

from itertools import count, product
from random import Random
from typing import get_args
from unittest.mock import Mock

import pytest

from funfair.drivers.digits import segments
from funfair.games.balloon import drawing as balloon
from funfair.games.balloon.deck import EFFECT_CARDS, PLAYER_CARDS
from funfair.games.balloon.game import Balloon
from funfair.games.balloon.prompt import prompt as balloons_prompt
from funfair.games.balloon.rules import MODES, Move, Table
from funfair.games.balloon.scene import Scene
from funfair.games.coach import drawing as coach
from funfair.games.coach.game import Coach
from funfair.games.coach.states import State
from funfair.games.core.events import BUTTONS
from funfair.games.engine import po_files
from funfair.games.engine.catalogues import Catalogues
from funfair.games.kit import LCD_SIZE, SMALL, Canvas, Wiring, air
from funfair.games.kit.boats import Sticks
from funfair.games.kit.testing import Bench
from funfair.games.mastermind import lcd as masterminds_lcd
from funfair.games.mastermind import matrix as mastermind
from funfair.games.mastermind.cyphers import Guess
from funfair.games.mastermind.game import Mastermind
from funfair.games.mastermind.solo import MastermindSolo
from funfair.games.mastermind.view import View as MastermindView
from funfair.games.maze import drawing as maze
from funfair.games.maze.game import Maze
from funfair.games.simon import drawing as simon
from funfair.games.simon.classic import SimonClassic
from funfair.games.simon.game import Simon
from funfair.games.simon.view import View as SimonView
from funfair.games.whack import drawing as whack
from funfair.games.whack import view as whacks
from funfair.games.whack.game import Whack
from funfair.games.whack.layout import Layout
from funfair.games.whack.presenter import COARSE_LCD
from funfair.games.whack.rules import Round

from catalogue_support import catalogue_of, gaps_of
from screen_support import LANGUAGES, SIZES, Proofreader, save_sheet

CATALOGUES = Catalogues()
LOGOS = ("simon", "mastermind", "coach")
BROKEN_IN_ENGLISH = "checking..."  # it is one pixel too wide for the smallest matrix


def mazes_screens(size, say):
    for now, best in ((0, None), (3, 9990), (10, 9990)):
        yield maze.title(size, now, best, say)
    yield maze.level_up(size, 0.5, 10, 9990, say)
    for how, (now, best) in product(maze.ENDINGS, ((0, 9990), (1.5, None))):
        yield maze.ending(size, now, how, 1230, best, say)


def coachs_screens(size, say):
    for now, best in ((0, None), (3, 180)):
        yield coach.title(size, now, "red", best, say)
    for score, best in ((1, 180), (120, 180), (120, None)):
        yield coach.ending(size, 0, "red", score, best, say)
    view = coach.View(State.PAIRED, 12, 3, "red", Sticks(), 0, 0, 120, 0.5, "")
    for state, prompts in coach.PROMPTS.items():
        for turn in range(len(prompts)):
            boat = None if state is State.UNPAIRED else view.boat
            yield coach.session(size, 3 * turn, view._replace(state=state, boat=boat), say)
    for news in (*coach.NEWS.values(), "red", "blue", "toot!", "deposed!", "steer!"):
        yield coach.session(size, 0, view._replace(news=news), say)
    yield coach.session(size, 0, view._replace(sticks=Sticks(1, 0), morale=-8), say)


def balloons_screens(size, say):
    for best in (None, 24):
        yield balloon.title(size, 0, best, say)
    table = Table(5, "standard", 1, Random(0), lambda: 50)
    setup = Scene("players", "standard", 5, None, 100, 0, None, None, (), 0, True, say)
    turn = setup._replace(state="turn", table=table)
    aiming = turn._replace(state="aiming", held=EFFECT_CARDS[7])
    ready = setup._replace(state="getting_ready")
    lit = Table(2, "standard", 1, Random(0), lambda: 50)
    lit.waiting[1].append(EFFECT_CARDS[9])
    moves = [Move(mode, amount=10) for mode in MODES[1:]]
    for card in EFFECT_CARDS * 2:  # by the second time round, some wait at this seat
        moves += table.play(card, 1)
    moves += lit.play(lit.fuse, 1)
    scenes = [
        setup._replace(state="new_balloon"),
        setup._replace(choices=[2]),
        *(setup._replace(state="mode", choices=[mode]) for mode in MODES),
        *(setup, ready, ready._replace(slot_is_empty=False)),
        *(turn, turn._replace(table=lit), turn._replace(state="card_out", slot_is_empty=False)),
        *(aiming, aiming._replace(slot_is_empty=False), aiming._replace(choices=PLAYER_CARDS)),
        *(turn._replace(choices=[card]) for card in EFFECT_CARDS),
        *(turn._replace(state="acting", move=m) for m in {m.caption: m for m in moves}.values()),
        turn._replace(state="finale"),
    ]
    for scene in scenes:
        assert "{" not in balloons_prompt(scene, "player 1 to {players}")
        yield balloon.play(size, scene, 0, None, None)
    yield balloon.play(size, setup, 3, None, None)
    yield balloon.play(size, turn, 0, "player 1 to {players}", None)
    for age, best in ((0, None), (1, None), (1, 30)):
        yield balloon.play(size, turn._replace(state="over"), age, None, best)


class Page(Canvas):
    lines = frozenset()

    def text(self, text, y, *args, **options):
        if len(text) > 1:
            self.lines |= {(text, y)}
        super().text(text, y, *args, **options)


def in_turns(draw, size, view):
    """Lines that do not fit together take turns, so it draws until no new words come."""
    seen = set()
    for turn in count():
        draw(canvas := Page(size), view, 0.1 + 1.2 * turn)
        if canvas.lines <= seen:
            return
        seen |= canvas.lines
        yield canvas.image


def simons_screens(size, say):
    alone = SimonView("entering", wanted=12, longest=11, say=say)
    duel = alone._replace(rival=say("rival"))
    views = [
        *(view._replace(state="title", best=12) for view in (alone, duel)),
        *(view._replace(state="lost", best=best) for view, best in ((alone, 1), (duel, 20))),
        *(duel._replace(state=state) for state in ("choosing", "won")),
        *(duel._replace(entered=entered) for entered in (0, 11, 12, 13)),
        duel._replace(too_short=True),
        duel._replace(verdict=(False, False)),
        duel._replace(state="watching", verdict=(False, True)),
        duel._replace(state="waiting", verdict=(True, True)),
        duel._replace(state="waiting", trouble=say("link lost")),
        duel._replace(state="correcting", verdict=(True, False)),
        alone._replace(state="correcting", verdict=(True, False), too_slow=True),
        alone._replace(state="right"),
    ]
    for view in views:
        yield from in_turns(simon.draw, simon.COARSE_LCD if size == LCD_SIZE else size, view)


def masterminds_screens(size, say):
    code, guesses = (1, 2, 3, 4), (Guess((1, 2, 4, 5), 2, 1),) * 10
    solo = MastermindView("guessing", tries_left=10, say=say)
    duel = solo._replace(rival=say("rival"), cypher=code)
    late = duel._replace(guesses=guesses, rival_guesses=guesses)
    setting = duel._replace(state="setting_cypher", cypher=None)
    views = [
        solo._replace(state="title", best=10),
        duel._replace(state="title", best_cleared=True),
        *(setting, setting._replace(filled=4), setting._replace(on_buttons=False)),
        *(solo, solo._replace(guesses=guesses[:1], filled=4), solo._replace(too_short=True)),
        *(duel._replace(state=each) for each in ("awaiting_cypher", "awaiting_feedback")),
        *(duel._replace(too_short=True), late._replace(state="waiting")),
        duel._replace(state="waiting", doubted=True),
        duel._replace(state="waiting", trouble=say("rival paused")),
        late._replace(state="won", revealed=code, invitation=say("rival wants a rematch")),
        late._replace(state="lost", doubted=True),
        solo._replace(state="lost", revealed=code),
    ]
    if size == LCD_SIZE:
        views += (
            duel._replace(state=s, computer_offered=True) for s in ("seeking", "opponent_left")
        )
        for view in views:
            # The LCD ends a line of the result with "..." if it is too long.
            lines = view.result_lines if view.state in ("won", "lost") else []
            assert all(SMALL.width(text) <= masterminds_lcd.KEYPAD_MIDDLE for text, _ in lines)
            yield masterminds_lcd.draw(view)
    else:
        for view in views:
            yield from in_turns(mastermind.draw, size, view)


def whacks_screens(size, say):
    layout = Layout(Whack.Settings(), Wiring(frozenset(), frozenset(BUTTONS)))
    ends = ((None, [0]), (9, [188]), (188, [9]), (9, [188, 88]), (9, [8, 9]), (9, [188, 188]))
    for best, scores in ends:
        round_ = Round(layout.shares(len(scores)), 0, 30, 1)
        for lawn, score in zip(round_.lawns, scores, strict=True):
            lawn.score, lawn.streak = score, score % 7
        round_.step(27)
        for state, age in product(get_args(whacks.State), (1.1, 1.3)):
            whack.draw(canvas := Canvas(size), whacks.View(layout, state, age, round_, best), say)
            yield canvas.image


def lesson(game, size, say, devices):
    """It runs on a stage that skips from frame to frame, where a `Bench` would draw them all."""
    screen, frames, pictures = "lcd" if size == LCD_SIZE else "matrix", [], []
    stage = Mock(now=0.0, say=say, random=Random(0), rules_version=game.rules_version)
    buttons = frozenset(() if devices else BUTTONS)
    stage.wiring = Wiring(frozenset({screen, *devices}), buttons, size)
    stage.every = lambda _seconds, frame: frames.append(frame)
    getattr(stage, screen).show = pictures.append
    game(stage, game.Settings()).show_help()
    for step in range(1, 12):
        stage.now = 0.75 * step
        frames[0]()
    return pictures


# Each lesson is a game, and the devices that it teaches in place of the buttons.
GAMES = {
    "maze": (mazes_screens, [(Maze, ())], SIZES),
    "coach": (coachs_screens, [(Coach, ())], SIZES),
    "balloon": (balloons_screens, [(Balloon, ()), (Balloon, ["card_reader"])], SIZES),
    "simon": (simons_screens, [(Simon, ()), (SimonClassic, ())], (*SIZES, LCD_SIZE)),
    "mastermind": (
        masterminds_screens,
        [(Mastermind, ()), (MastermindSolo, ["touch"])],
        (*SIZES, LCD_SIZE),
    ),
    "whack": (whacks_screens, [(Whack, ())], (*SIZES, COARSE_LCD)),
}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", GAMES)
def test_every_screen_is_translated_and_whole(name, language):
    screens, lessons, sizes = GAMES[name]
    say, faults = CATALOGUES.translator(language, lessons[0][0]), []
    for size in sizes:
        with Proofreader(as_is=(*LOGOS, *[BROKEN_IN_ENGLISH] * (language == "en"))) as proof:
            pictures = [*screens(size, say)]
            for game, devices in lessons:
                pictures += lesson(game, size, say, devices)
        faults += (f"{size}: {fault}" for fault in proof.faults)
        labelled = {str(number): each for number, each in enumerate(pictures)}
        save_sheet(f"{name}-{language}-{size[0]}x{size[1]}", labelled)
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("name", GAMES)
def test_every_text_has_its_translations(name):
    assert list(gaps_of(name)) == []


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_the_digits_can_show_their_texts(language):
    """A question mark stands for a character that seven segments cannot make."""
    entries = [
        entry
        for name in GAMES
        for entry in po_files.read(catalogue_of(name, language), language)
        if any("seven-segment" in comment for comment in entry.user_comments)
    ]
    assert len(entries) == 15
    for entry in entries:
        shown = segments.decode(segments.encode(entry.string.format(player=1), language))
        assert shown.count("?") == entry.id.count("?"), entry.string


def test_a_play_in_german_says_its_prompt_in_german_and_keeps_its_ids_in_english():
    bench = Bench(Balloon, devices=("buttons", "pump", "valve", "card_reader"), language="de")
    bench.start()
    bench.send(air.CardRead(EFFECT_CARDS[0].code))
    assert bench.details["prompt"].startswith("Karte abgelehnt: Spieler 2 bis 5. Wie viele")
    assert (bench.details["refused"], bench.details["mode"]) == ("player 2 to 5", "standard")
