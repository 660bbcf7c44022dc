"""The staff menu. Press `select` for the next item, and `start` to change or try it."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple, Self

from msgspec.structs import replace

from funfair.games.engine.lobby import checkup, names
from funfair.games.engine.lobby.host import LobbyHost, Till
from funfair.games.engine.lobby.picture import Picture
from funfair.games.kit import LARGE, SMALL, Canvas, Stage, phrase
from funfair.games.kit.colours import BLUE, GREEN, GREY, WHITE, YELLOW, dim

VOLUMES = (0, 5, 10, 15, 20, 25, 30)
BRIGHTNESSES = (20, 40, 60, 80, 100)
NUDGES = {"red": -1, "blue": 1}


class Item(NamedTuple):
    """Its heading and its prompt are in English. Its values have been translated."""

    heading: str
    value: Callable[[], str]
    prompt: str = ""
    work: Callable[[int], str | None] = lambda _way: None
    """Takes 1, or -1 for back. What it returns is shown in the value's place."""
    asks_first: bool = False
    leave: Callable[[], object] = lambda: None


class Menu:
    def __init__(self, lobby: LobbyHost, code: Sequence[str], stage: Stage, track: int) -> None:
        """The tests use the outputs of `stage`, and the sound test plays `track`."""
        self.closed = False
        self.button_test = checkup.ButtonTest(stage.wiring.pushed, stage.say)
        self._say = stage.say
        self._lobby = lobby
        self._code = list(code)
        self._typed: list[str] = []
        self._at = self._step = 0
        self._pressed_at = 0.0
        self._said: str | None = None
        self._asking = False
        self._address = self._say(lobby.address())
        lamps, aside = stage.wiring.lamps, " ".join(lobby.games_set_aside)
        tests = [
            Item(
                phrase("button test"),
                lambda: self.button_test.words,
                phrase("begin"),
                self._test_buttons,
            )
        ]
        if lamps:
            tests.append(
                self._test(phrase("lamp test"), lambda step: checkup.light(stage, lamps, step))
            )
        if stage.wiring.devices & {"buzzer", "mp3"}:
            tests.append(
                self._test(phrase("sound test"), lambda step: checkup.sound(stage, track, step))
            )
        self._items = [
            *(_items_of(lobby.till) if lobby.till else ()),
            Item(
                phrase("volume"),
                lambda: str(lobby.volume),
                phrase("change"),
                self._change_volume,
            ),
            Item(
                phrase("brightness"),
                lambda: f"{lobby.brightness_percent}%",
                phrase("change"),
                self._dim,
            ),
            Item(phrase("devices"), self._health, phrase("next"), self._next_device),
            *tests,
            *(
                [Item(phrase("set aside"), lambda: aside, phrase("bring back"), self._bring_back)]
                if aside
                else []
            ),
            Item(phrase("address"), lambda: self._address),
            Item(phrase("plays today"), lambda: str(lobby.plays_today())),
            Item(
                phrase("today's board"),
                lambda: "",
                phrase("clear"),
                self._clear_today,
                asks_first=True,
            ),
            Item(phrase("power"), lambda: "", phrase("off"), self._power_off, asks_first=True),
            Item(phrase("exit"), lambda: "", phrase("exit"), self._exit),
        ]

    @property
    def locked(self) -> bool:
        return self._typed != self._code

    @property
    def item(self) -> str:
        """The English heading of what is on show."""
        return phrase("code") if self.locked else self._items[self._at].heading

    def press(self, button: str, now: float) -> None:
        item, self._pressed_at = self._items[self._at], now
        was_asking, self._asking, self._said = self._asking, False, None
        if self.locked:
            self._typed.append(button)
            self.closed = self.locked and len(self._typed) == len(self._code)
        elif self.button_test.running:
            self.button_test.press(button, now)
        elif button == "select":
            item.leave()
            self._at, self._step = (self._at + 1) % len(self._items), 0
        elif button == "start" and item.asks_first and not was_asking:
            self._asking = True
        elif button == "start" or (button in NUDGES and not item.asks_first):
            self._said = item.work(NUDGES.get(button, 1))

    def picture(self, seconds: float) -> "MenuPicture":
        say, item, heading = self._say, self._items[self._at], self._say(self.item)
        if self.locked:
            return MenuPicture(
                heading, ("+" * len(self._typed)).ljust(len(self._code), "_"), say=say
            )
        if self.button_test.running:
            return MenuPicture(heading, item.value(), seconds=seconds, say=say)
        value, prompt = self._said or item.value(), say(item.prompt)
        if self._asking:
            value, prompt = say("sure? press start again"), say("yes")
        return MenuPicture(heading, value, prompt, (self._at, len(self._items)), seconds, say=say)

    def _test(self, heading: str, show: Callable[[int], str]) -> Item:
        """`show` sets the outputs for a step of the test. Step 0 switches them off."""

        def work(way: int) -> str:
            self._step += way
            return show(self._step)

        return Item(heading, lambda: "", phrase("try"), work, leave=lambda: show(0))

    def _test_buttons(self, _way: int) -> None:
        self.button_test.begin(self._pressed_at)

    def _change_volume(self, way: int) -> None:
        self._lobby.set_volume(_step(VOLUMES, self._lobby.volume, way))

    def _dim(self, way: int) -> None:
        self._lobby.set_brightness(_step(BRIGHTNESSES, self._lobby.brightness_percent, way))

    def _next_device(self, way: int) -> None:
        self._step = (self._step + way) % (len(self._lobby.healths()) + 1)

    def _health(self) -> str:
        say = self._say
        healths = sorted(self._lobby.healths(), key=lambda health: health[1] is None)
        if self._step == 0:
            down = sum(cause is not None for _, cause in healths)
            return say("{count} down", count=down) if down else say("all ok")
        name, cause = healths[self._step - 1]
        device = name if say.language == "en" else names.shown(say, name)
        if cause:
            return say("{device} down: {cause}", device=device, cause=cause)
        return say("{device} ok", device=device)

    def _clear_today(self, _way: int) -> str:
        self._lobby.clear_today()
        return self._say("cleared")

    def _power_off(self, _way: int) -> str:
        return self._say(self._lobby.power_off())

    def _bring_back(self, _way: int) -> None:
        self._lobby.bring_back()

    def _exit(self, _way: int) -> None:
        self.closed = True


def _items_of(till: Till) -> list[Item]:
    return [
        Item(phrase("credits"), lambda: str(till.credits), phrase("add one"), till.add),
        Item(phrase("coins taken"), lambda: str(till.coins)),
    ]


def _step(choices: Sequence[int], value: int, way: int) -> int:
    """The next choice that way, round from the other end after the last."""
    onwards = choices[::way]
    return next((each for each in onwards if (each - value) * way > 0), onwards[0])


class MenuPicture(Picture, frozen=True):
    opaque: ClassVar[bool] = False  # so that the lamp test reaches the LEDs
    heading: str
    value: str
    prompt: str = ""
    place: tuple[int, int] = (0, 0)
    seconds: float = 0.0

    @property
    def words(self) -> str:
        return f"{self.heading} {self.value}"

    def for_the_lcd(self) -> Self:
        return replace(self, seconds=round(self.seconds * 2) / 2)

    def draw(self, canvas: Canvas) -> None:
        tall = canvas.height >= 48
        canvas.rect(0, 0, canvas.width, 9 if tall else 7, dim(BLUE, 0.5))
        canvas.scroll(self.heading, 2 if tall else 1, self.seconds, WHITE)
        middle = canvas.height // 2
        lines = SMALL.wrap(self.value, canvas.width)
        if LARGE.width(self.value) <= canvas.width:
            canvas.text(self.value, middle - 5, YELLOW, font=LARGE)
        elif tall and len(lines) <= 4 and " ".join(lines) == self.value:
            canvas.paragraph(self.value, middle - 3 - 7 * len(lines) // 2, YELLOW)
        else:
            canvas.scroll(self.value, middle - 4, self.seconds, YELLOW)
        at, count = self.place
        if self.prompt:
            prompt = self.say("start: {action}", action=self.prompt)
            canvas.scroll(prompt, canvas.height - (18 if tall else 9), self.seconds, GREEN)
        if tall and count:
            canvas.scroll(self.say("select: next"), canvas.height - 11, self.seconds, GREY)
        pitch = 4 if 4 * count <= canvas.width else 2
        for index in range(count):
            x = (canvas.width - pitch * count) // 2 + pitch * index + 1
            height, colour = (2, WHITE) if index == at else (1, GREY)
            canvas.rect(x, canvas.height - 2, pitch // 2, height, colour)
