"""What Simon shows in attract mode: a round being played, and how to play it, in pictures."""

from typing import NamedTuple

from funfair.games.kit import LARGE, SMALL, Canvas, Stage, Translator, colours
from funfair.games.simon import drawing
from funfair.games.simon.console import Console
from funfair.games.simon.rules import COLOURS
from funfair.games.simon.view import View

DEMO_BEAT_SECONDS = 0.15
HELP_BEAT_SECONDS = 0.25

EYE = "...#####... .##.....##. #...ooo...# #...o.o...# #...ooo...# .##.....##. ...#####..."
TICK = "........##. .......##.. .##...##... ..##.##.... ...###..... ....#......"
ARROW = "......#.... ......##... #########.. ##########. #########.. ......##... ......#...."
HAND = "..#.... ..#.... ..####. #.##### ####### .###### ..####."
HAND_WITH_EDGE = (
    "..ooo.... ..o#o.... ..o#oooo. ooo####oo o#o#####o o#######o oo######o .oo####oo ..oooooo."
)


def show_demo(stage: Stage, for_two: bool) -> None:
    views, began = _round(stage, for_two), stage.now

    def view() -> View:
        return views[round((stage.now - began) / DEMO_BEAT_SECONDS) % len(views)]

    console = Console(stage, view)
    console.switch_on()
    stage.every(DEMO_BEAT_SECONDS, console.refresh)


def _round(stage: Stage, for_two: bool) -> list[View]:
    """One view for each beat of six seconds."""
    sequence = stage.random.sample(range(len(COLOURS)), 4)
    sequence.append(stage.random.randrange(len(COLOURS)))
    base = View(
        "watching", rival=stage.say("cpu") if for_two else None, rival_lives=2, longest=3, wanted=4
    )

    def run_through(view: View, count: int) -> list[View]:
        beats = [view] * 2
        for index, colour in enumerate(sequence[:count]):
            view = view._replace(entered=index + 1)
            beats += [view._replace(lit=colour)] * 2 + [view]
        return beats

    wanted = 5 if for_two else 4
    views = run_through(base, 4) + run_through(
        base._replace(state="entering", wanted=wanted), wanted
    )
    if for_two:
        return views + [views[-1]] * 3 + [base._replace(state="waiting", verdict=(True, True))] * 7
    views += [views[-1]._replace(state="right", longest=4)] * 4
    return views + run_through(base._replace(wanted=5, longest=4), 3)


class _Beat(NamedTuple):
    sign: str
    word: str
    trail: tuple[int, ...]
    """The colours so far."""
    lit: int | None = None
    finger: int | None = None


def show_help(stage: Stage, for_two: bool) -> None:
    beats, began = _lesson(for_two, stage.say), stage.now
    shown = None

    def step() -> None:
        nonlocal shown
        beat = beats[round((stage.now - began) / HELP_BEAT_SECONDS) % len(beats)]
        if beat == shown:
            return
        shown = beat
        if "matrix" in stage.wiring.devices:
            stage.matrix.show(_draw(stage.wiring.matrix_size, beat).image)
        if "lcd" in stage.wiring.devices:
            stage.lcd.show(drawing.enlarged(_draw(drawing.COARSE_LCD, beat)))
        stage.leds.show(*(() if beat.lit is None else (COLOURS[beat.lit],)))

    stage.every(HELP_BEAT_SECONDS, step)
    step()


def _lesson(for_two: bool, say: Translator) -> list[_Beat]:
    """Nine seconds of beats."""

    def run_through(sign: str, word: str, sequence: tuple[int, ...], skip: int = 0) -> list[_Beat]:
        beats = [_Beat(sign, word, sequence[:skip])] * 2
        for index, colour in list(enumerate(sequence))[skip:]:
            beat = _Beat(sign, word, sequence[: index + 1], colour, None if sign == EYE else colour)
            beats += [beat] * 2 + [beat._replace(lit=None)]
        return [*beats, beats[-1]]

    short, longer = (0, 1), (0, 1, 2)
    beats = run_through(EYE, say("watch"), short) + run_through(HAND, say("copy"), short)
    if for_two:
        beats += (
            run_through("+1", say("add"), longer, skip=2) + [_Beat("+1", say("add"), longer)] * 2
        )
        beats += [_Beat(ARROW, say("start"), longer)] * 6
        return beats + [_Beat(TICK, say("sent"), longer)] * 5
    beats += [_Beat(TICK, say("right"), short)] * 4
    return beats + run_through(EYE, "+1", longer) + [_Beat(HAND, "+1", ())] * 3


def _draw(size: tuple[int, int], beat: _Beat) -> Canvas:
    canvas = Canvas(size)
    if canvas.height > 32:
        _caption(canvas, beat, canvas.width // 2, 2, large=True)
        middles = drawing.pads(canvas, 13, (25, (canvas.height - 26) // 2), beat.lit)
        _trail(canvas, beat.trail, canvas.width // 2, canvas.height - 7)
    elif canvas.width > 32:
        _sign(canvas, beat.sign, 10, 4)
        canvas.text(beat.word, 14, x=15, align="centre")
        middles = drawing.pads(canvas, 0, (15, 15), beat.lit, middle=47)
        _trail(canvas, beat.trail, 15, 24)
    else:
        _caption(canvas, beat, 16, 0, large=False)
        middles = drawing.pads(canvas, 9, (15, 11), beat.lit)
    if beat.finger is not None:
        x, y = middles[beat.finger]
        palette = {"#": colours.WHITE, "o": colours.BLACK}
        canvas.sprite(x, y + (0 if beat.lit is not None else 2), HAND_WITH_EDGE, palette)
    return canvas


def _caption(canvas: Canvas, beat: _Beat, middle: int, y: int, large: bool) -> None:
    """The picture, and the word beside it. Where both do not fit, the picture stands alone."""
    font = LARGE if large else SMALL
    gap = 15 if large else 12
    if (width := gap + font.width(beat.word)) <= canvas.width:
        _sign(canvas, beat.sign, middle - width // 2, y)
        canvas.text(beat.word, y + (not large), x=middle - width // 2 + gap, font=font)
    else:
        _sign(canvas, beat.sign, middle - 5, y)


def _sign(canvas: Canvas, sign: str, x: int, y: int) -> None:
    if sign == "+1":
        canvas.text(sign, y, colours.YELLOW, x=x, font=LARGE)
    else:
        ink = colours.GREEN if sign in (TICK, ARROW) else colours.WHITE
        canvas.sprite(x + 2 * (sign == HAND), y, sign, {"#": ink, "o": colours.CYAN})


def _trail(canvas: Canvas, trail: tuple[int, ...], middle: int, y: int) -> None:
    for index, colour in enumerate(trail):
        canvas.sprite(
            middle - 10 + 8 * index, y, drawing.SHAPES[colour], {"#": drawing.PADS[colour]}
        )
