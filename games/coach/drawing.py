"""The coach's screens, for a matrix of 32x32 or more."""

import math
from typing import NamedTuple

from PIL import Image

from funfair.games.coach import pictures
from funfair.games.coach.states import GRUMBLING, OURS, Cause, State
from funfair.games.kit import LARGE, SMALL, Canvas, Translator, colours, phrase
from funfair.games.kit.boats import Sticks, notch
from funfair.games.kit.colours import OF_BUTTON, Colour, blend, dim

NEWS = {
    Cause.WON: phrase("aye aye!"),
    Cause.LOST: phrase("too late"),
    Cause.MORALE: phrase("quelled"),
    Cause.JETTISON: phrase("splash!"),
    Cause.SILENCE: phrase("no reply"),
}
# Text in the buttons' own red and blue is too dark for some eyes.
INKS = {"red": (255, 80, 60), "blue": (70, 130, 255)}
# What the player can do: in full, for 32 pixels, and its colour. Several take turns.
Prompt = tuple[str, str, Colour]
PROMPTS: dict[State, tuple[Prompt, ...]] = {
    State.STARTUP: ((phrase("calling our boat"), phrase("calling"), colours.CYAN),),
    State.UNPAIRED: (
        (phrase("seeking a boat"), phrase("seeking"), colours.CYAN),
        (phrase("blue: swap team"), phrase("b: team"), INKS["blue"]),
    ),
    State.ASSERTING: ((phrase("red: take it!"), phrase("hit red"), INKS["red"]),),
    State.AWAITING_RESULT: ((phrase("asking the boat"), phrase("asking"), colours.CYAN),),
    State.PAIRED: (
        (phrase("sticks: steer"), phrase("steer"), colours.CYAN),
        (phrase("green: horn"), phrase("g: horn"), colours.GREEN),
        (phrase("yellow: jettison"), phrase("y: quit"), colours.YELLOW),
    ),
    State.MUTINY: ((phrase("shake it down!"), phrase("shake!"), colours.YELLOW),),
    State.SUPPRESSING: ((phrase("back to work!"), phrase("order!"), colours.ORANGE),),
}
SLOW_DOWN: Prompt = (phrase("slow down!"), phrase("slower!"), colours.ORANGE)
# By the speed's notch: what it does to morale.
STRAIN = (
    *[(".#. ### .#.", colours.GREEN)] * 3,
    *[("### ### ###", colours.YELLOW)] * 2,
    *[("#.# .#. #.#", colours.ORANGE)] * 2,
    ("#.# .#. #.#", (255, 60, 30)),
)
FLAGS = {"red": "|##... |####. |##### |..... |.....", "blue": "|##### |#...# |##### |..... |....."}
FRAME: Colour = (45, 45, 55)
BOX = 15


class View(NamedTuple):
    state: State
    boat: int | None
    morale: int | None
    team_colour: str
    sticks: Sticks
    shake: float
    distance: float
    score: int
    time_left: float  # from 1 down to 0
    news: str  # in English, like the prompts


def _pulse(now: float, per_second: float) -> float:
    return abs(now * per_second % 1 * 2 - 1)


def session(size: tuple[int, int], now: float, view: View, say: Translator) -> Image.Image:
    canvas = Canvas(size)
    if canvas.height > 32 and canvas.width > 32:
        _scene(canvas, 8, 37, now, view)
        pictures.face(canvas, 1, 40, view.morale)
        canvas.text(say("morale"), 40, colours.GREY, x=15)
        if view.morale is not None:
            colour = pictures.mood_colour(view.morale)
            canvas.text(f"{view.morale:+}" if view.morale else "0", 46, colour, x=15)
        _morale_bar(canvas, 1, 53, 2, view)
        _sticks(canvas, 45, 40, view.sticks)
    else:
        if canvas.width > 32:
            scene = Canvas((28, 19))
            _scene(scene, 0, 19, now, view)
            canvas.image.paste(scene.image, (0, 7))
        elif canvas.height > 32:
            _scene(canvas, 8, 37, now, view)
        left, top = canvas.width - 32, canvas.height - 24
        pictures.face(canvas, left, top, view.morale)
        _morale_bar(canvas, left, top + 13, 0.5, view)
        _sticks(canvas, left + 13, top, view.sticks)
    _header(canvas, now, view, say)
    _advice(canvas, now, view, say)
    return canvas.image


def _header(canvas: Canvas, now: float, view: View, say: Translator) -> None:
    canvas.rect(0, 0, math.ceil(canvas.width * view.time_left), 1, dim(colours.GREY, 0.7))
    team, wide = INKS[view.team_colour], canvas.width > 32
    if view.state in (State.MUTINY, State.SUPPRESSING):
        alarm = blend(colours.RED, colours.WHITE, 0.6 * _pulse(now, 2))
        canvas.text(say("mutiny!"), 2, alarm, x=1)
        if not wide:
            return
    else:
        canvas.sprite(1, 2, FLAGS[view.team_colour], {"#": team, "|": colours.GREY})
        boat = say("boat {boat}", boat=view.boat) if view.boat else say("no boat")
        canvas.text(boat if wide else str(view.boat or "--"), 2, team, x=9)
    canvas.text(str(view.score), 2, colours.WHITE, x=canvas.width - 1, align="right")


def _scene(canvas: Canvas, top: int, bottom: int, now: float, view: View) -> None:
    roomy = bottom - top > 20
    waterline = bottom - (9 if roomy else 3)
    x = (canvas.width - pictures.SHIP_SIZE[0]) // 2
    mutiny = view.state in (State.MUTINY, State.SUPPRESSING)
    if mutiny:
        glow = dim(colours.RED, 0.08 + 0.14 * _pulse(now, 2))
        canvas.rect(0, top, canvas.width, waterline - top + 1, glow)
        x += round(math.sin(now * 40) * (0.6 + 2 * view.shake))
    elif roomy:
        pictures.clouds(canvas, top + 1, now, view.distance)
    if view.state in OURS:
        colour = colours.PURPLE if mutiny else OF_BUTTON[view.team_colour]
        pictures.ship(canvas, x, waterline, now, colour, view.morale)
    elif view.state in (State.ASSERTING, State.AWAITING_RESULT):
        pictures.ship(canvas, x, waterline, now, colours.GREEN, None)
    else:
        _radio_waves(canvas, waterline, now, OF_BUTTON[view.team_colour])
    pictures.sea(canvas, waterline, bottom - waterline, now, view.distance)
    if view.state is State.PAIRED:
        pictures.wake(canvas, x, waterline, now, notch(view.sticks.speed) / 7)


def _radio_waves(canvas: Canvas, waterline: int, now: float, colour: Colour) -> None:
    middle, tip = canvas.width // 2, waterline - 9
    canvas.rect(middle, tip, 1, 10, colours.GREY)
    canvas.rect(middle - 2, waterline - 2, 5, 3, colour)
    canvas.rect(middle - 1, tip - 1, 3, 2, colour)
    for ring in range(3):
        age = (now * 0.7 + ring / 3) % 1
        reach = 4 + age * (middle - 6)
        for down in range(-2 - round(4 * age), 3 + round(4 * age)):
            across = round(math.sqrt(reach * reach - down * down))
            for x in (middle - across, middle + across):
                canvas.dot(x, tip + down, dim(colours.CYAN, 1 - age))


def _morale_bar(canvas: Canvas, x: int, y: int, pixels_per_point: float, view: View) -> None:
    """It grows from its middle. In a mutiny it shows how far the shake has got."""
    half = round(10 * pixels_per_point)
    canvas.rect(x, y, 2 * half + 1, 2, FRAME)
    if view.state is State.MUTINY:
        canvas.rect(x, y, round((2 * half + 1) * view.shake), 2, colours.CYAN)
    elif view.morale is not None:
        length = math.ceil(abs(view.morale) * pixels_per_point)
        left = x + half - length * (view.morale < 0)
        canvas.rect(left, y, length + 1, 2, pictures.mood_colour(view.morale))
        canvas.rect(x + half, y, 1, 2, colours.WHITE)


def _sticks(canvas: Canvas, x: int, y: int, sticks: Sticks) -> None:
    half = BOX // 2
    canvas.outline(x, y, BOX, BOX, FRAME)
    canvas.rect(x + half, y, 1, BOX, dim(FRAME, 0.6))
    canvas.rect(x, y + half, BOX, 1, dim(FRAME, 0.6))
    across, down = (half - round(axis * (half - 1)) for axis in (sticks.turn, sticks.speed))
    shape, colour = STRAIN[abs(notch(sticks.speed))]
    canvas.sprite(x + across - 1, y + down - 1, shape, {"#": colour})
    canvas.rect(x + BOX + 1, y, 2, BOX, dim(FRAME, 0.6))
    canvas.rect(x + BOX + 1, y + half - round(sticks.aux * half), 2, 1, colours.PINK)


def _advice(canvas: Canvas, now: float, view: View, say: Translator) -> None:
    prompts = PROMPTS[view.state]
    prompt = prompts[int(now / 3) % len(prompts)]
    straining = abs(notch(view.sticks.speed)) > 4
    if view.state is State.PAIRED and straining and (view.morale or 0) <= GRUMBLING:
        prompt = SLOW_DOWN
    elif view.news and (view.state is not State.ASSERTING or now % 1 < 0.5):
        prompt = (view.news, view.news, colours.WHITE)
    long, short, colour = prompt
    _prompt(canvas, say.fitting(canvas.width, long, short), colour, 1.0)


def _prompt(canvas: Canvas, text: str, colour: Colour, brightness: float) -> None:
    canvas.text(text, canvas.height - 5 - (canvas.height > 32), dim(colour, brightness))


def _seascape(canvas: Canvas, waterline: int, now: float, team_colour: str, speed: float) -> None:
    x = (canvas.width - pictures.SHIP_SIZE[0]) // 2
    pictures.ship(canvas, x, waterline, now, OF_BUTTON[team_colour], 8)
    pictures.sea(canvas, waterline, 7 if canvas.height > 32 else 4, now, now * speed)
    pictures.wake(canvas, x, waterline, now, speed)


def title(
    size: tuple[int, int], now: float, team_colour: str, best: int | None, say: Translator
) -> Image.Image:
    canvas = Canvas(size)
    if canvas.height > 32:
        wide = canvas.width > 32
        canvas.text("COACH", 3 if wide else 7, colours.YELLOW, font=LARGE, scale=1 + wide)
        pictures.clouds(canvas, 21, now, now / 2)
        _seascape(canvas, 41, now, team_colour, 0.7)
        line = say.fitting(canvas.width, "boat captain", "captain")
        if best is not None:
            line = say("best {score}", score=best)
        canvas.scroll(line, 50, now, colours.GREY)
    else:
        canvas.heading("COACH", 0, colours.YELLOW)
        _seascape(canvas, 22, now, team_colour, 0.7)
    prompt, colour = say.fitting(canvas.width, "press start", "start"), colours.GREEN
    if canvas.height <= 32 and best is not None and now % 4 > 2:
        line, colour = say("best {score}", score=best), colours.GREY
        prompt = line if SMALL.width(line) <= canvas.width else str(best)
    _prompt(canvas, prompt, colour, 0.5 + 0.5 * _pulse(now, 0.8))
    return canvas.image


def ending(
    size: tuple[int, int],
    now: float,
    team_colour: str,
    score: int,
    best: int | None,
    say: Translator,
) -> Image.Image:
    canvas = Canvas(size)
    heading = say("in command" if canvas.width > 32 else "time up")
    cheer = say.fitting(canvas.width, "new best!", "best!")
    record = score > (best or 0)
    colour = colours.PINK if record else colours.YELLOW
    if canvas.height > 32:
        canvas.text(cheer if record else heading, 2, colours.CYAN)
        large = 2 * LARGE.width(str(score)) <= canvas.width
        canvas.text(str(score), 13 - 4 * large, colour, font=LARGE, scale=1 + large)
        canvas.text(say.plural("second", "seconds", score), 25, colours.GREY)
        _seascape(canvas, 48, now, team_colour, 0.0)
    else:
        canvas.text(cheer if record else heading, 2, colours.CYAN)
        canvas.heading(str(score), 10, colour)
        pictures.sea(canvas, 20, 5, now, 0.0)
    again = say.fitting(canvas.width, "start: again", "start")
    _prompt(canvas, again, colours.GREEN, 0.5 + 0.5 * _pulse(now, 0.8))
    return canvas.image
