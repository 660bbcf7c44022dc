"""The sign of a cabinet that is closed. All its words are in this file, as whole phrases."""

from datetime import date, datetime, time
from typing import NamedTuple

from funfair.games.engine.lobby.picture import Picture
from funfair.games.kit import SMALL, Canvas, Translator, phrase
from funfair.games.kit.colours import ORANGE, WHITE, dim

CLOSED = phrase("closed")
SHUT = phrase("shut")  # for a language in which the other does not fit
OPENS_TODAY = phrase("opens today")
OPENS_THIS_WEEK = phrase("opens {weekday}")
OPENS_ON_A_DATE = phrase("opens {day} {month}")
OPENS_NEXT_YEAR = phrase("opens {day} {month} {year}")
AT_A_TIME = phrase("at {hour:02}:{minute:02}")
WEEKDAYS = (
    phrase("mon"), phrase("tue"), phrase("wed"), phrase("thu"),
    phrase("fri"), phrase("sat"), phrase("sun"),
)  # fmt: skip
MONTHS = (
    phrase("jan"), phrase("feb"), phrase("mar"), phrase("apr"),
    phrase("may"), phrase("jun"), phrase("jul"), phrase("aug"),
    phrase("sep"), phrase("oct"), phrase("nov"), phrase("dec"),
)  # fmt: skip

BRIGHTNESS = 0.45


class Reopening(NamedTuple):
    """In local time."""

    at: datetime
    today: date

    def phrases(self, say: Translator) -> tuple[str, ...]:
        at = self.at
        days = (at.date() - self.today).days
        if days <= 0:
            opens = OPENS_TODAY
        elif days < 7:
            opens = OPENS_THIS_WEEK
        else:
            opens = OPENS_ON_A_DATE if days < 300 else OPENS_NEXT_YEAR
        weekday, month = say(WEEKDAYS[at.weekday()]), say(MONTHS[at.month - 1])
        day = say(opens, weekday=weekday, day=at.day, month=month, year=at.year)
        if at.time() == time():
            return (day,)
        return day, say(AT_A_TIME, hour=at.hour, minute=at.minute)


class ClosedSign(Picture, frozen=True):
    """Each `step` has another place, so that the sign does not burn into a screen."""

    phrases: tuple[str, ...]
    step: int

    @property
    def words(self) -> str:
        return self.say(CLOSED)

    def draw(self, canvas: Canvas) -> None:
        lines = [(self.say.fitting(canvas.width, CLOSED, SHUT), ORANGE)]
        lines += [(line, WHITE) for each in self.phrases for line in SMALL.wrap(each, canvas.width)]
        pitch = SMALL.height + (2 if canvas.height > 32 else 1)
        room = max(0, canvas.height - len(lines) * pitch)
        top = (room // 2 + self.step * pitch // 2) % (room + 1)
        for index, (line, ink) in enumerate(lines):
            canvas.text(line, top + index * pitch, dim(ink, BRIGHTNESS))
