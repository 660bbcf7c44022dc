"""Dates as people type them, and the keys of `[hours]`."""

import tomllib
from datetime import date, datetime

import pytest

from funfair.daemon.config.conversion import read_table
from funfair.daemon.config.dates import parse_date
from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.hours import Hours

SATURDAYS = 'sat = {open = "10:00", close = "14:00"}\n'
USUAL = 'open = "09:00"\nclose = "17:00"\n'


def read(text):
    return read_table(tomllib.loads(text), Hours, "hours")


@pytest.mark.parametrize(
    "typed",
    [
        *("2027-12-24", "20271224", "2027-12-24T00:00:00", '" 2027/12/24 "', '"2027年12月24日"'),
        *('"24.12.2027"', '"24/12/2027"', '"12/24/2027"', '"24-Dec-2027"', '"24 décembre 2027"'),
        *('"Friday, December 24th, 2027"', '"24. Dez. 2027"', '"24 de diciembre de 2027"'),
    ],
)
def test_christmas_eve(typed):
    assert read(f"closed = [{typed}]").closed == [date(2027, 12, 24)]


@pytest.mark.parametrize(("typed", "month"), [("5/5/2027", 5), ("2027-1-5", 1), ("5 Mar 2027", 3)])
def test_a_small_day_that_has_one_reading(typed, month):
    assert parse_date(typed) == date(2027, month, 5)


@pytest.mark.parametrize(
    ("text", "mistake"),
    [
        ('closed = ["01/02/2027"]', "write 2027-01-02 for 2 January or 2027-02-01 for 1 February"),
        ('closed = ["1.2.2027"]', "could have the day or the month first"),
        ('closed = ["24.12.27"]', "not a date with its whole year"),
        ('closed = ["2027-02-29"]', "not a date"),
        ('closed = ["2027-24-12"]', "not a date"),
        ('closed = ["1 jui 2027"]', "not a date"),
        ("closed = [2027-12-24T14:00:00]", "not a date"),
        ("", "hours.open: is missing"),
        ('open = "09:00"\n' + SATURDAYS, "hours.close: is missing"),
        ('sat.open = "10:00"', "hours.sat: has no `close`"),
        (SATURDAYS + 'saturday.open = "11:00"', "is given twice"),
    ],
)
def test_a_mistake_is_refused_with_its_cure(text, mistake):
    with pytest.raises(ConfigError, match=mistake):
        read(text)


@pytest.mark.parametrize(
    ("text", "open_at", "closed_at"),
    [
        (SATURDAYS, "25 10:00", "24 12:00"),
        (USUAL + SATURDAYS, "24 16:00", "25 16:00"),
        (USUAL + 'saturday.close = "20:00"', "25 19:59", "25 08:59"),
        ("closed = [2027-12-24]", "25 00:00", "24 00:00"),
        ('open = "20:00"\nclose = "02:00"\nclosed = [2027-12-24]', "24 01:00", "25 01:00"),
    ],
)
def test_what_is_left_out(text, open_at, closed_at):
    assert read(text).include(datetime.fromisoformat(f"2027-12-{open_at}"))
    assert not read(text).include(datetime.fromisoformat(f"2027-12-{closed_at}"))


def test_a_closed_date_that_is_years_away_is_found():
    start = datetime(2027, 1, 1).timestamp()
    closes = read("closed = [2199-12-24]").next_time(False, start)
    assert closes == datetime(2199, 12, 24).timestamp()
