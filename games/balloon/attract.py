"""What Balloon shows in attract mode: the end of a game, and how to play, in pictures."""

from collections.abc import Iterator
from copy import copy
from functools import partial

from funfair.games.balloon import drawing
from funfair.games.balloon.dealer import HAND
from funfair.games.balloon.deck import DECK, EFFECT_CARDS, Card
from funfair.games.balloon.pictures import PLAYER_COLOURS
from funfair.games.balloon.presenter import FRAME_SECONDS
from funfair.games.balloon.rules import FULL, JUST_OVER_FULL, Table
from funfair.games.balloon.scene import Scene
from funfair.games.kit import LARGE, Canvas, Stage, Translator, colours, lesson
from funfair.games.kit.colours import BLACK, GREY, WHITE

CARDS = {card.name: card for card in DECK}
# Five players, from a volume of 25: a scare, a let-off, and the brink.
DEMO_VOLUME = 25.0
DEMO_CARDS = ("Gust", "Hiss", "Brink", "Puff")
CHOOSING_FRAMES = 7
READING_SECONDS = 0.8  # a long line rests for so long, and no scene lasts until it has scrolled
FRAMES_PER_PERCENT = 0.3


def show_demo(stage: Stage, deals: bool) -> None:
    scenes = list(_last_round(stage, deals))
    began, size = stage.now, stage.wiring.matrix_size

    def frame() -> None:
        age = stage.now - began
        scene = scenes[min(round(age / FRAME_SECONDS), len(scenes) - 1)]
        stage.digits.show(scene.short_name)
        if "matrix" not in stage.wiring.devices:
            return
        if (since_pop := age - len(scenes) * FRAME_SECONDS) < 0:
            stage.matrix.show(drawing.play(size, scene, age % READING_SECONDS, None, None))
        else:
            drawing.pop(canvas := Canvas(size), since_pop, stage.say)
            if since_pop >= drawing.POP_SECONDS:
                drawing.loser(canvas, scene, canvas.height // 2 - 8 - 5 * (size[1] > 32))
            stage.matrix.show(canvas.image)

    stage.every(FRAME_SECONDS, frame)
    frame()


def _last_round(stage: Stage, deals: bool) -> Iterator[Scene]:
    """One scene for each frame, by the game's own rules."""
    volume = DEMO_VOLUME
    table = Table(5, "standard", 1, stage.random, lambda: volume)
    table.waiting[5] += CARDS["Imp"], CARDS["Fuse"]
    for card in map(CARDS.__getitem__, DEMO_CARDS):
        if table.cards_played:
            table.pass_turn()
        # Each scene keeps the table as it stood.
        turn = Scene(
            "turn", "standard", 5, copy(table), volume, 0, None, None, (), 0, True, stage.say
        )
        hand = stage.random.sample([other for other in EFFECT_CARDS if other != card], HAND - 1)
        hand.insert(2, card)
        for frame in range(CHOOSING_FRAMES):
            yield turn._replace(choices=hand, chosen=min(frame // 2, 2)) if deals else turn
        for move in table.play(card):
            start, volume = volume, min(volume + move.amount, JUST_OVER_FULL)
            frames = max(4, round(abs(volume - start) * FRAMES_PER_PERCENT))
            acting = turn._replace(state="acting", move=move, flow=1 if move.amount > 0 else -1)
            for frame in range(frames):
                yield acting._replace(volume=start + (volume - start) * (frame + 1) / frames)


def show_help(stage: Stage, deals: bool) -> None:
    say = stage.say
    playing = partial(_choosing, say) if deals else _inserting
    stage.digits.show(say("PUFF"))
    lesson.show(
        stage,
        [
            lesson.Step(1.8, say("choose" if deals else "card in"), playing),
            lesson.Step(0.9, say("up"), partial(_moving_air, CARDS["Gust"], 50)),
            lesson.Step(0.8, say("down"), partial(_moving_air, CARDS["Whoosh"], 90)),
            lesson.Step(1.5, say("you lose"), partial(_going_over, say)),
            lesson.Step(1, say("guard"), partial(_waiting, CARDS["Guardian"], "-25")),
            lesson.Step(1, say("imp"), partial(_waiting, CARDS["Imp"], "+40?")),
            lesson.Step(1, say("cork"), partial(_waiting, CARDS["Cork"], "=0?")),
            lesson.Step(1, say("fuse"), partial(_waiting, CARDS["Fuse"], "+ + +")),
        ],
    )


def _inserting(canvas: Canvas, progress: float) -> None:
    """A card slides into the slot, and out again."""
    y = round(11 * min(1, 2.6 * progress, 3.5 * (1 - progress)))
    canvas.rect(8, y, 15, 15, WHITE)
    canvas.rect(9, y + 1, 13, 13, BLACK)
    canvas.image.paste(drawing.icon(CARDS["Gust"]), (10, y + 2))
    canvas.rect(4, 18, 23, 8, colours.dim(GREY, 0.6))
    canvas.rect(6, 18, 19, 1, BLACK)
    arrow = "..#.. ..#.. ##### .###. ..#.."
    arrow = arrow if progress < 0.7 else " ".join(reversed(arrow.split()))
    canvas.sprite(26, 7, arrow, {"#": colours.YELLOW})


def _choosing(say: Translator, canvas: Canvas, progress: float) -> None:
    """`select` moves from one card to the next, and `start` plays it."""
    moved, playing = progress > 0.25, progress > 0.55
    for index, name in enumerate(("Whoosh", "Gust")):
        if index or not playing:
            icon = drawing.icon(CARDS[name], 1 if index == moved else 0.45)
            canvas.image.paste(icon, (3 + 15 * index, 1))
    canvas.outline(2 + 15 * moved, 0, 13, 13, WHITE if playing else PLAYER_COLOURS[0])
    down = 0.25 < progress < 0.45 or progress > 0.75
    canvas.rect(0, 19 + 2 * down, 5, 3 - 2 * down, colours.YELLOW)
    canvas.rect(0, 22, 5, 1, GREY)
    canvas.text(say("start" if playing else "select"), 18, colours.YELLOW if down else GREY, x=8)


def _moving_air(card: Card, volume: float, canvas: Canvas, progress: float) -> None:
    flow = 1 if card.amount > 0 else -1
    drawing.game_balloon(canvas, volume + card.amount * progress, flow, 22, 22, 10, progress)
    canvas.image.paste(drawing.icon(card), (0, 4))
    canvas.text(f"{card.amount:+}", 18, x=0)


def _going_over(say: Translator, canvas: Canvas, progress: float) -> None:
    if progress < 0.55:
        volume = min(FULL + 1, 85 + 40 * progress)
        drawing.game_balloon(canvas, volume, 1, 22, 22, 10, progress)
        canvas.text(f"{volume:.0f}", 18, x=0)
    else:
        drawing.pop(canvas, progress - 0.55, say)
        canvas.rect(0, 17, canvas.width, 9, BLACK)
        canvas.text(f">{FULL}", 18, colours.ORANGE, font=LARGE)


def _waiting(card: Card, effect: str, canvas: Canvas, progress: float) -> None:
    """A card, the mark that it leaves under a player's number, and what it will do to them."""
    canvas.image.paste(drawing.icon(card), (0, 2))
    canvas.text(">", 5, GREY, x=15)
    canvas.rect(23, 1, 7, 7, PLAYER_COLOURS[1])
    canvas.text("2", 2, BLACK, x=25)
    drawing.mark(canvas, 12 + round(13 * min(1, 3 * progress)), 10, card)
    canvas.text(effect, 17, colours.YELLOW, font=LARGE)
