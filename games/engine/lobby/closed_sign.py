"""The sign of a cabinet that is closed. All its words are in this file, as whole phrases."""

from datetime import date, datetime, time
from typing import NamedTuple

from funfair.games.engine.lobby.picture import Picture
from funfair.games.kit import SMALL, Canvas
from funfair.games.kit.colours import ORANGE, WHITE, dim

CLOSED = "closed"
OPENS_TODAY = "opens today"
OPENS_THIS_WEEK = "opens {weekday}"
OPENS_ON_A_DATE = "opens {day} {month}"
OPENS_NEXT_YEAR = "opens {day} {month} {year}"
AT_A_TIME = "at {hour:02}:{minute:02}"
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

BRIGHTNESS = 0.45


class Reopening(NamedTuple):
    """In local time."""

    at: datetime
    today: date

    @property
    def phrases(self) -> tuple[str, ...]:
        at = self.at
        days = (at.date() - self.today).days
        if days <= 0:
            phrase = OPENS_TODAY
        elif days < 7:
            phrase = OPENS_THIS_WEEK
        else:
            phrase = OPENS_ON_A_DATE if days < 300 else OPENS_NEXT_YEAR
        day = phrase.format(
            weekday=WEEKDAYS[at.weekday()], day=at.day, month=MONTHS[at.month - 1], year=at.year
        )
        if at.time() == time():
            return (day,)
        return day, AT_A_TIME.format(hour=at.hour, minute=at.minute)


class ClosedSign(Picture, frozen=True):
    """Each `step` has another place, so that the sign does not burn into a screen."""

    phrases: tuple[str, ...]
    step: int

    @property
    def words(self) -> str:
        return CLOSED

    def draw(self, canvas: Canvas) -> None:
        lines = [(CLOSED, ORANGE)]
        lines += [(line, WHITE) for each in self.phrases for line in SMALL.wrap(each, canvas.width)]
        pitch = SMALL.height + (2 if canvas.height > 32 else 1)
        room = max(0, canvas.height - len(lines) * pitch)
        top = (room // 2 + self.step * pitch // 2) % (room + 1)
        for index, (line, ink) in enumerate(lines):
            canvas.text(line, top + index * pitch, dim(ink, BRIGHTNESS))
