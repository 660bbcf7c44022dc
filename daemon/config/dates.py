"""Dates as people type them."""

import re
import unicodedata
from datetime import date, datetime, time
from typing import Self

YEARS = range(2000, 2200)
LONGEST = 60
# In English, German, French and Spanish, without accents. The first three letters or more will do.
MONTHS = (
    "january januar janvier enero",
    "february februar fevrier febrero",
    "march marz maerz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august aout agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember decembre diciembre",
)
_WEEKDAY = r"(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?"
_PADDING = rf"(?<=\d)(st|nd|rd|th|er)\b|\b(the|of|de|{_WEEKDAY})\b"


class DateError(ValueError):
    """The text says what to write instead."""


class TypedDate(date):
    """A setting of this type is read by `parse_date`."""

    @classmethod
    def parse(cls, value: object) -> Self:
        if isinstance(value, datetime) and value.time() == time():
            value = value.date()
        return cls.fromordinal(parse_date(str(value)).toordinal())


def parse_date(text: str) -> date:
    shown = repr(text[:LONGEST])
    readings = sorted(_readings(text)) if len(text) <= LONGEST else []
    if len(readings) > 1:
        cures = " or ".join(f"{day} for {day.day} {day:%B}" for day in readings)
        raise DateError(f"{shown} could have the day or the month first; write {cures}")
    if not readings:
        raise DateError(f"{shown} is not a date with its whole year, such as 2027-12-24")
    return readings[0]


def _readings(text: str) -> set[date]:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).strip().lower()
    plain = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", plain)
    parts = re.findall(r"\d+|[a-z]+", re.sub(_PADDING, " ", plain))
    if len(parts) != 3:
        return set()
    first, second, third = parts
    orders = [(first, second, third), (third, second, first), (third, first, second)]
    readings = (_date(year, month, day) for year, month, day in orders)
    return {reading for reading in readings if reading}


def _date(year: str, month: str, day: str) -> date | None:
    named = [
        number
        for number, names in enumerate(MONTHS, 1)
        if len(month) >= 3 and f" {month}" in f" {names}"
    ]
    try:
        found = date(int(year), named[0] if len(named) == 1 else int(month), int(day))
    except (ValueError, OverflowError):
        return None
    return found if found.year in YEARS else None
