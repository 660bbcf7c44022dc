"""The balloon game's screens, for a matrix of 32x32 or more."""

import functools
import math

from PIL import Image

from funfair.games.balloon import pictures
from funfair.games.balloon.deck import Card, Kind
from funfair.games.balloon.pictures import PLAYER_COLOURS
from funfair.games.balloon.rules import FULL, WEATHER, Table
from funfair.games.balloon.scene import Scene
from funfair.games.kit import LARGE, Canvas, Translator, colours, phrase
from funfair.games.kit.colours import BLACK, GREEN, GREY, WHITE, Colour, blend, dim

POP_SECONDS = 0.9
MODE_HINTS = {
    phrase("standard"): phrase("just the cards"),
    phrase("heaven"): phrase("it sinks at times"),
    phrase("hell"): phrase("it grows at times"),
    phrase("provocation"): phrase("starts at 40"),
}
CARD_HINTS = {
    Kind.CHANGE_OF_COURSE: phrase("turn"),
    Kind.ANGEL: phrase("later"),
    Kind.DEVIL: phrase("a rival risks +40"),
    Kind.BLOCK: phrase("may stop a rival's card"),
    Kind.SUDDEN_DEATH: phrase("hurry a rival"),
    Kind.FIFTY_FIFTY: phrase("half up or half down"),
    Kind.UP_AND_DOWN: phrase("+35 or -35"),
    Kind.YIN_YANG: phrase("to 99"),
}


def title(size: tuple[int, int], now: float, best: int | None, say: Translator) -> Image.Image:
    canvas = Canvas(size)
    width, height = size
    for index, colour in enumerate(PLAYER_COLOURS):
        x = (2 * index + 1) * width // 10 + round(1.5 * math.sin(now * 1.5 + index * 2))
        y = height + 14 - round(now * (5 + index * 7 % 5) + index * 31 + 25) % (height + 24)
        _balloon(canvas, x, y, 3 + height // 32, dim(colour, 0.7), now + index)
    tall = height > 32
    top = 20 if tall else 8
    canvas.rect(0, top - 2, width, 11, BLACK)
    canvas.heading(say("Balloon"), top, colours.YELLOW if now % 1 < 0.5 else colours.ORANGE)
    canvas.rect(0, height - (16 if tall and best else 8), width, 16, BLACK)
    if tall and best:
        record = say("best {score} cards" if width > 32 else "best {score}", score=best)
        canvas.scroll(record, height - 14, now, GREY)
    canvas.scroll(say.fitting(width, "press start", "start"), height - 6 - tall, now, _prompt(now))
    return canvas.image


def play(
    size: tuple[int, int], scene: Scene, age: float, error: str | None, best: int | None
) -> Image.Image:
    """`age` is the time in this state, and `error` is why a card has just been refused."""
    canvas = Canvas(size)
    if scene.table is None:
        _setting_up(canvas, scene, age)
    elif scene.state == "over":
        _ending(canvas, scene, scene.table, age, best)
    elif canvas.height > 32 and canvas.width > 32:
        _tall_table(canvas, scene, scene.table, age)
    elif canvas.height > 32:
        _narrow_table(canvas, scene, scene.table, age)
    else:
        _short_table(canvas, scene, scene.table, age)
    if error:
        canvas.rect(0, canvas.height - 7, canvas.width, 7, dim(colours.RED, 0.6))
        canvas.scroll(scene.say(error, players=scene.players), canvas.height - 6, 3 * age, WHITE)
    return canvas.image


def _setting_up(canvas: Canvas, scene: Scene, age: float) -> None:
    choice, count, say = scene.choice, scene.players or 0, scene.say
    hint, prompt = "", say("select or start")
    if scene.state == "new_balloon":
        heading, _, value = say("fit a new balloon").rpartition(" ")
        prompt = say("then start")
    elif isinstance(choice, int):
        heading, value, count = say("players"), str(choice), choice
    elif isinstance(choice, str):
        heading, value, hint = say("mode"), say(choice), say(MODE_HINTS[choice])
    elif scene.state == "players":
        heading, value, prompt = say("players?"), "2 - 5", say("player card in")
        hint = say("Brink: mode" if scene.mode == "standard" and age % 4 > 2 else scene.mode)
        count = 2 + int(age) % 4
    else:
        heading, value = say("ready"), say(scene.mode)
        dots = "." * (int(age * 2) % 4)
        prompt = say("emptying") + dots if scene.slot_is_empty else say("take card out")
    tall = canvas.height > 32
    canvas.scroll(heading, 3 if tall else 1, age, WHITE)
    if LARGE.width(value) <= canvas.width:
        canvas.heading(value, 12 if tall else 9, colours.YELLOW)
    else:
        canvas.scroll(value, 13 if tall else 10, age, colours.YELLOW)
    canvas.scroll(hint, 48 if tall else 19, age, GREY)
    canvas.scroll(prompt, canvas.height - 6, age, _prompt(age))
    if tall and (scene.state == "new_balloon" or isinstance(choice, str)):
        volume, flow = _preview(scene, age)
        game_balloon(canvas, volume, flow, canvas.width // 2, 43, 11, age)
    elif tall:
        radius = 5 if canvas.width > 32 else 2
        for index in range(count):
            x = canvas.width // 2 + (radius + 1) * (2 * index - count + 1)
            y = 37 + round(1.4 * math.sin(age * 3 + index))
            _balloon(canvas, x, y, radius + (radius < 5), PLAYER_COLOURS[index], age + index)


def _preview(scene: Scene, age: float) -> tuple[float, int]:
    """The volume and the flow that show what a mode does."""
    if isinstance(scene.choice, str) and scene.choice in WEATHER:
        flow = 1 if WEATHER[scene.choice] > 0 else -1
        return 60 + flow * 30 * (age % 2 - 1), flow
    return (70 if scene.choice == "provocation" else 35), 0


def _tall_table(canvas: Canvas, scene: Scene, table: Table, age: float) -> None:
    """The seats on top, the balloon in the middle, and then a hand of cards or two lines."""
    choosing = bool(scene.choices)
    game_balloon(canvas, scene.volume, scene.flow, canvas.width // 2, 41, 14, age)
    _seats(canvas, table, canvas.width // 2, age)
    _gauge(canvas, scene.volume, 1, 23, 20)
    canvas.text(_percent(scene.volume), 17, _danger(scene.volume), x=1)
    if card := _card_in_play(scene):
        canvas.image.paste(icon(card), (canvas.width - 12, 32))
    heading, prompt = _words(scene)
    if choosing:
        _hand(canvas, scene, 44)
    else:
        canvas.scroll(heading, 49, age, PLAYER_COLOURS[table.player - 1])
    canvas.scroll(prompt, 58, age, WHITE if choosing else _prompt(age))


def _narrow_table(canvas: Canvas, scene: Scene, table: Table, age: float) -> None:
    """Whose turn it is on top, then the balloon, one card, and two lines."""
    colour, choice = PLAYER_COLOURS[table.player - 1], scene.choice
    game_balloon(canvas, scene.volume, scene.flow, canvas.width // 2, 39, 12, age)
    canvas.text(_percent(scene.volume), 1, _danger(scene.volume), x=0, font=LARGE)
    canvas.text(scene.short_name, 1, colour, x=canvas.width, align="right", font=LARGE)
    _waiting(canvas, table.waiting[table.player], 0, 9, 8, rows=1)
    heading, prompt = _words(scene)
    if card := choice if isinstance(choice, Card) else _card_in_play(scene):
        canvas.image.paste(icon(card), (canvas.width // 2 - 6, 44))
    else:
        canvas.scroll(heading, 49, age, colour)
    canvas.scroll(prompt, 58, age, WHITE if scene.choices else _prompt(age))


def _short_table(canvas: Canvas, scene: Scene, table: Table, age: float) -> None:
    """The balloon on the left, one card on the right, and a line below."""
    wide, colour = canvas.width > 32, PLAYER_COLOURS[table.player - 1]
    game_balloon(canvas, scene.volume, scene.flow, 9, 22, 7, age)
    if wide:
        _seats(canvas, table, 41, age, pitch=9)
        canvas.text(_percent(scene.volume), 17, _danger(scene.volume), x=21, font=LARGE)
    else:
        canvas.text(scene.short_name, 0, colour, x=32, align="right")
        canvas.text(_percent(scene.volume), 0, _danger(scene.volume), x=0)
        _waiting(canvas, table.waiting[table.player], 20, 6, 3, rows=1)
    choice = scene.choice
    if card := choice if isinstance(choice, Card) else _card_in_play(scene):
        canvas.image.paste(icon(card), (canvas.width - 12, 14 if wide else 12))
    heading, prompt = _words(scene)
    canvas.scroll(prompt if scene.choices else f"{heading} {prompt}".strip(), 26, age, colour)


def _words(scene: Scene) -> tuple[str, str]:
    """What is happening, and what to do about it."""
    choice, move, say = scene.choice, scene.move, scene.say
    who = say("player {player}", player=scene.player)
    if isinstance(choice, Card):
        return who, _hint(choice, say)
    if scene.state == "finale":
        return say("uh-oh"), say("ears!")
    if scene.state == "acting" and move:
        return move.words(say), f"{move.amount:+.0f}" if move.amount else ""
    if scene.state == "aiming":
        return say("aim at whom?"), say(
            "player card in" if scene.slot_is_empty else "take card out"
        )
    if not scene.slot_is_empty:
        return who, say("take card out")
    return who, say("hurry!" if scene.table and scene.table.fuse else "play a card")


def _hint(card: Card, say: Translator) -> str:
    if card.kind is Kind.PLAYER:
        return say("aim at P{player}", player=card.amount)
    amount = f"{card.amount:+}" if card.amount and not card.aimed else ""
    return " ".join(filter(None, (say(card.name), amount, say(CARD_HINTS.get(card.kind, "")))))


def _card_in_play(scene: Scene) -> Card | None:
    if scene.move:
        return scene.move.card
    return scene.held or (scene.table.fuse if scene.table and scene.flow else None)


def _seats(canvas: Canvas, table: Table, middle: int, age: float, pitch: int = 12) -> None:
    for seat, waiting in table.waiting.items():
        x = middle - table.players * pitch // 2 + (seat - 1) * pitch + (pitch - 7) // 2
        colour, playing = PLAYER_COLOURS[seat - 1], seat == table.player
        if playing:
            canvas.rect(x, 0, 7, 7, colour)
            arrow = "#. ## #." if table.direction > 0 else ".# ## .#"
            gap = int(pitch > 9)
            at = x + 7 + gap if table.direction > 0 else x - 2 - gap
            canvas.sprite(at, 2, arrow, {"#": WHITE if age % 1 < 0.7 else GREY})
        canvas.text(str(seat), 1, BLACK if playing else colour, x=x + 2)
        _waiting(canvas, waiting, x, 8, 2)


def _waiting(canvas: Canvas, cards: list[Card], x: int, y: int, across: int, rows: int = 2) -> None:
    room = across * rows
    for index, card in enumerate(cards[:room]):
        down, along = divmod(index, across)
        if index == room - 1 and len(cards) > room:
            canvas.text("+", y + 4 * down - 1, WHITE, x=x + 4 * along)
        else:
            mark(canvas, x + 4 * along, y + 4 * down, card)


def mark(canvas: Canvas, x: int, y: int, card: Card) -> None:
    canvas.sprite(x, y, pictures.MARKS[card.kind], {"#": pictures.colour_of(card), "w": WHITE})


def _hand(canvas: Canvas, scene: Scene, y: int) -> None:
    pitch = min(15, (canvas.width - 1) // len(scene.choices))
    left = (canvas.width - pitch * (len(scene.choices) - 1) - pictures.SIZE) // 2
    for index, card in enumerate(scene.choices):
        if isinstance(card, Card):
            chosen = index == scene.chosen
            canvas.image.paste(icon(card, 1 if chosen else 0.55), (left + index * pitch, y + 1))
    x = left + scene.chosen * pitch
    canvas.outline(x - 1, y, 13, 13, PLAYER_COLOURS[scene.player - 1])


def pop(canvas: Canvas, age: float, say: Translator) -> None:
    middle_x, middle_y = canvas.width // 2, canvas.height * 2 // 5
    for shred in range(36):
        angle, reach = shred * 2.4, (10 + shred * 7 % 23) * math.sqrt(age) * 1.5
        x = middle_x + round(reach * math.cos(angle))
        y = middle_y + round(reach * math.sin(angle) + 5 * age * age)
        ink = dim(colours.RED if shred % 3 else WHITE, 1 if age < POP_SECONDS else 0.35)
        canvas.rect(x, y, 1 + shred % 2, 2 - shred % 2, ink)
    if age < POP_SECONDS:
        scale = 2 if canvas.width > 32 else 1
        canvas.text(say("POP!"), middle_y - 4 * scale, colours.YELLOW, font=LARGE, scale=scale)


def loser(canvas: Canvas, scene: Scene, y: int) -> None:
    tall = canvas.height > 32
    canvas.text(scene.short_name, y, PLAYER_COLOURS[scene.player - 1], font=LARGE, scale=1 + tall)
    canvas.heading(scene.say("LOSES"), y + (18 if tall else 8), colours.ORANGE)


def _ending(canvas: Canvas, scene: Scene, table: Table, age: float, best: int | None) -> None:
    say = scene.say
    pop(canvas, age, say)
    if age < POP_SECONDS:
        return
    tall = canvas.height > 32
    score = table.cards_played
    loser(canvas, scene, 6 if tall else 1)
    canvas.scroll(say("{count} cards", count=score), 38 if tall else 19, age, WHITE)
    if tall:
        if score > (best or 0):
            canvas.scroll(say.fitting(canvas.width, "new best!", "best!"), 46, age, colours.PINK)
        else:
            canvas.scroll(say("best {score}", score=best), 46, age, GREY)
    canvas.text(say.fitting(canvas.width, "start: again", "start"), canvas.height - 6, _prompt(age))


def game_balloon(
    canvas: Canvas, volume: float, flow: int, x: int, neck: int, most: int, age: float
) -> None:
    """It swells, reddens, and grows more anxious."""
    share = min(volume / FULL, 1.1)
    radius = most * (0.3 + 0.7 * share)
    if share > 0.85 or flow > 0:
        x += int(age * 15) % 2
    _balloon(canvas, x, neck, radius, _danger(volume), None)
    if radius >= 5.5:
        y, apart = neck - round(1.2 * radius), round(radius * 0.35)
        for eye in (x - apart - 1, x + apart - 1):
            canvas.rect(eye, y - 2, 2, 2 + (share > 0.85), BLACK)
        mouths = ("#....# .####.", "...... .####.", ".####. #....#", "..##.. .#..#. ..##..")
        mouth = mouths[(share > 0.45) + (share > 0.7) + (share > 0.9)]
        canvas.sprite(x - 3, y + 1 + int(radius // 6), mouth, {"#": BLACK})
    if flow:
        for side in (-1, 1):
            away = 3 + round(-flow * age * 15) % 5
            canvas.rect(x + side * away - 1, neck + 1, 2, 1, colours.CYAN)


def _balloon(
    canvas: Canvas, x: int, neck: int, radius: float, colour: Colour, sway: float | None
) -> None:
    """Its neck is at (x, neck). With `sway`, a string hangs from it."""
    height = round(2.1 * radius)
    shade = dim(colour, 0.6)
    for row in range(height):
        down = (row + 0.5) / height * 2 - 1
        half = max(1, round(radius * math.sqrt(1 - down * down) * (0.97 - 0.14 * down)))
        canvas.rect(x - half, neck - height + row, 2 * half, 1, shade)
        canvas.rect(x - half, neck - height + row, 2 * half - 1 - half // 6, 1, colour)
    shine = max(1, round(radius / 6))
    top = neck - height + max(1, round(radius * 0.3))
    canvas.rect(x - round(radius * 0.55), top, shine, shine, blend(colour, WHITE, 0.8))
    canvas.sprite(x - 2, neck, ".##. ####" if radius > 5 else ".##.", {"#": shade})
    if sway is not None:
        for row in range(1, 8):
            canvas.dot(x + round(math.sin(sway * 3 - row * 0.7) * row / 6), neck + row, GREY)


def _gauge(canvas: Canvas, volume: float, x: int, y: int, height: int) -> None:
    lit = math.ceil(height * min(volume, FULL) / FULL)
    for row in range(height):
        colour = dim(_danger(FULL * row / height), 1 if row < lit else 0.15)
        canvas.rect(x, y + height - 1 - row, 3, 1, colour)


def _percent(volume: float) -> str:
    """Never 100 while there is room left."""
    return str(math.floor(volume))


def _danger(volume: float) -> Colour:
    share = min(volume / FULL, 1)
    if share < 0.5:
        return blend(GREEN, colours.YELLOW, 2 * share)
    return blend(colours.YELLOW, colours.RED, 2 * share - 1)


def _prompt(now: float) -> Colour:
    return dim(GREEN, 0.6 + 0.4 * abs(now * 0.8 % 1 * 2 - 1))


@functools.cache
def icon(card: Card, brightness: float = 1) -> Image.Image:
    icon = Canvas((pictures.SIZE, pictures.SIZE))
    if card.kind is Kind.PLAYER:
        icon.rect(1, 1, 9, 9, dim(pictures.colour_of(card), brightness))
        icon.text(str(card.amount), 2, BLACK, x=3, font=LARGE)
    else:
        for (x, y), colour in pictures.dots_of(card).items():
            icon.dot(x, y, dim(colour, brightness))
    return icon.image
