"""Opening hours, and what an owner sets while the cabinet runs."""

import random
import time
from datetime import date, datetime, timedelta
from types import SimpleNamespace

import pytest

from funfair.daemon.cabinet import hours
from funfair.daemon.config.dates import DateError
from funfair.daemon.config.hours import Hours, Times
from funfair.daemon.config.loader import Source, load_config
from funfair.games.engine import WrongPhaseError
from funfair.games.engine.lobby.closed_sign import Reopening
from funfair.games.kit import ENGLISH

from rig import CONFIGS, FakeTime, Rig

NINE_TO_FIVE = ('hours.open="09:00"', 'hours.close="17:00"')


@pytest.fixture(autouse=True)
def in_britain(monkeypatch, tmp_path):
    monkeypatch.setattr(hours, "TIMESYNC", tmp_path / "timesync")
    monkeypatch.setattr(hours, "CLOCK_CHIPS", tmp_path / "rtc")
    monkeypatch.setenv("TZ", "GMT0BST,M3.5.0/1,M10.5.0")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


def set_clock(clock, when):
    clock.wall_offset = datetime.fromisoformat(when).timestamp() - clock.now()


def cabinet(folder, when, *overrides):
    set_clock(clock := FakeTime(), when)
    return Rig(folder, "maze", *overrides, time=clock)


def is_open_at(rig, when):
    set_clock(rig.time, when)
    rig.wait(6)
    assert rig.status["open"] == (rig.screen != "closed")
    return rig.status["open"]


@pytest.mark.parametrize(
    ("opens", "closes", "days", "when", "is_open"),
    [
        (9, 17, None, "2027-01-15 08:59", False),
        (9, 17, None, "2027-01-15 09:00", True),
        (9, 17, None, "2027-01-15 17:00", False),
        (20, 2, ["fri"], "2027-01-15 01:00", False),
        (20, 2, ["fri"], "2027-01-15 23:00", True),
        (20, 2, ["friday"], "2027-01-16 01:59", True),
        (20, 2, ["fri"], "2027-01-16 21:00", False),
        (0, 0, ["sat", "sun"], "2027-01-17 23:59", True),
        (0, 0, ["sat", "sun"], "2027-01-18 00:00", False),
    ],
)
def test_the_hours(opens, closes, days, when, is_open):
    opens, closes = (datetime(2000, 1, 1, hour).time() for hour in (opens, closes))
    local = datetime.fromisoformat(when)
    assert Hours(open=opens, close=closes, days=days).include(local) == is_open


def test_closed_it_is_silent_and_starts_no_game(tmp_path):
    with cabinet(tmp_path, "2027-01-15 08:59", *NINE_TO_FIVE) as rig:
        for button in ("start", "start", "stop"):
            rig.press(button)
            rig.wait(1)
        assert (rig.screen, rig.status["opens_at"]) == ("closed", "2027-01-15T09:00:00Z")
        assert (rig.get("mp3")["track"], rig.get("digits")["text"].strip()) == (None, "")
        with pytest.raises(WrongPhaseError, match="closed"):
            rig.do("start")
        rig.wait(57)
        assert (rig.screen, rig.status["opens_at"]) == ("title", None)


def test_the_sign_is_dim_and_moves_and_goes_dark_until_a_press(tmp_path):
    with cabinet(tmp_path, "2027-01-15 20:00", *NINE_TO_FIVE) as rig:
        rig.wait(1)
        first = rig.screenshot()
        assert rig.status["caption"].endswith("closed. Opens sat at 09:00.")
        assert 0 < max(high for _, high in first.getextrema()) < 128
        rig.wait(60)
        assert rig.screenshot().getbbox() not in (None, first.getbbox())
        rig.wait(240)
        assert rig.screenshot().getbbox() is None
        for button in ("start", "stop"):
            rig.press(button)
            rig.wait(1)
            assert (rig.screen, bool(rig.screenshot().getbbox())) == ("closed", True)
            rig.wait(300)
            assert rig.screenshot().getbbox() is None


@pytest.mark.parametrize(
    ("opens", "phrases"),
    [
        ("2027-01-15 09:00", ("opens today", "at 09:00")),
        ("2027-01-16 00:00", ("opens sat",)),
        ("2027-01-21 17:30", ("opens thu", "at 17:30")),
        ("2027-01-22 09:00", ("opens 22 jan", "at 09:00")),
        ("2028-01-22 00:00", ("opens 22 jan 2028",)),
    ],
)
def test_the_signs_words(opens, phrases):
    assert Reopening(datetime.fromisoformat(opens), date(2027, 1, 15)).phrases(ENGLISH) == phrases


def test_a_play_ends_first(tmp_path):
    with cabinet(tmp_path, "2027-01-15 16:59:58", *NINE_TO_FIVE) as rig:
        rig.do("start")
        rig.wait(3)
        assert (rig.phase, rig.status["open"]) == ("playing", False)
        rig.game.stage.finish("lost")
        rig.wait(3)
        rig.press("start")
        assert rig.phase == "over"
        rig.wait(15)
        assert rig.screen == "closed"


def test_they_follow_a_change_of_the_clocks(tmp_path):
    with cabinet(tmp_path, "2027-03-27 12:00", *NINE_TO_FIVE) as rig:
        assert not is_open_at(rig, "2027-03-27T08:30Z")
        assert is_open_at(rig, "2027-03-28T08:30Z")
        assert not is_open_at(rig, "2027-03-28T16:30Z")


def test_a_clock_that_has_not_been_set_leaves_it_open_and_says_so(tmp_path):
    with cabinet(tmp_path, "1970-01-01 03:00", *NINE_TO_FIVE) as rig:
        assert (rig.screen, rig.status["problems"]) == ("title", [hours.NOT_SET])
        hours.TIMESYNC.mkdir()
        assert is_open_at(rig, "2027-01-15 03:00")
        (hours.TIMESYNC / "synchronized").touch()
        assert not is_open_at(rig, "2027-01-15 03:00")
        assert rig.status["problems"] == []


@pytest.mark.parametrize(("chip_says", "is_set"), [(1_800_000_005, True), (12, False)])
def test_a_clock_chip_counts_if_it_agrees(chip_says, is_set):
    hours.TIMESYNC.mkdir()
    (hours.CLOCK_CHIPS / "rtc0").mkdir(parents=True)
    (hours.CLOCK_CHIPS / "rtc0/since_epoch").write_text(f"{chip_says}\n")
    assert hours.clock_is_set(1_800_000_000) == is_set


def test_an_owner_overrules_them_until_they_next_change_even_over_a_restart(tmp_path):
    with cabinet(tmp_path, "2027-01-15 12:00", *NINE_TO_FIVE) as rig:
        rig.result_of(rig.cabinet.overrule_hours(False))
    with cabinet(tmp_path, "2027-01-15 13:00", *NINE_TO_FIVE) as rig:
        assert rig.screen == "closed"
        assert is_open_at(rig, "2027-01-16 09:00")
        assert not is_open_at(rig, "2027-01-16 18:00")
        rig.result_of(rig.cabinet.overrule_hours(True))
        assert is_open_at(rig, "2027-01-17 08:00")
        assert not is_open_at(rig, "2027-01-17 17:00")


def test_with_no_hours_it_stays_closed_until_it_is_opened(tmp_path):
    with cabinet(tmp_path, "2027-01-15 12:00") as rig:
        rig.result_of(rig.cabinet.overrule_hours(False))
        assert not is_open_at(rig, "2027-02-15 12:00")
        assert (rig.status["opens_at"], rig.screenshot().getbbox()) == (None, None)
        rig.result_of(rig.cabinet.overrule_hours(True))
        assert rig.screen == "title"


def test_a_reload_with_other_hours_ends_an_opening_by_hand_in_their_time(tmp_path):
    with cabinet(tmp_path, "2027-01-11 20:00", *NINE_TO_FIVE, 'hours.days=["sat"]') as rig:
        rig.result_of(rig.cabinet.overrule_hours(True))
        rig.cabinet.configure(load_config(Source(CONFIGS / "maze.toml", NINE_TO_FIVE, True)))
        assert is_open_at(rig, "2027-01-12 03:00")
        assert not is_open_at(rig, "2027-01-13 03:00")


def test_closed_by_hand_and_started_with_no_clock_it_says_that_it_is_closed(tmp_path):
    with cabinet(tmp_path, "2027-01-15 12:00", *NINE_TO_FIVE) as rig:
        rig.result_of(rig.cabinet.overrule_hours(False))
    with cabinet(tmp_path, "1970-01-01 03:00", *NINE_TO_FIVE) as rig:
        assert (rig.screen, rig.status["problems"]) == ("closed", [hours.NOT_SET_AND_CLOSED])
        assert not is_open_at(rig, "2027-01-15 13:00")
        assert is_open_at(rig, "2027-01-16 09:00")


@pytest.mark.parametrize(("config", "opens"), [((), "00:00"), (NINE_TO_FIVE, "09:00")])
def test_closed_until_a_date_outlasts_a_restart(tmp_path, config, opens):
    with cabinet(tmp_path, "2027-01-15 12:00", *config) as rig:
        with pytest.raises(DateError, match="it is 2027-01-15 here"):
            rig.result_of(rig.cabinet.overrule_hours(False, date(2027, 1, 15)))
        rig.result_of(rig.cabinet.overrule_hours(False, date(2027, 2, 1)))
    with cabinet(tmp_path, "2027-01-20 12:00", *config) as rig:
        assert (rig.screen, rig.status["opens_at"]) == ("closed", f"2027-02-01T{opens}:00Z")
        assert not is_open_at(rig, "2027-01-31 23:59")
        assert is_open_at(rig, f"2027-02-01 {opens}")


def test_a_date_is_watched_for_as_soon_as_it_is_given(tmp_path):
    with cabinet(tmp_path, "2027-01-15 23:59") as rig:
        rig.result_of(rig.cabinet.overrule_hours(False, date(2027, 1, 16)))
        assert rig.screen == "closed"
        rig.wait(61)
        assert rig.screen == "title"


@pytest.mark.parametrize(("starts", "is_open"), [("16:00", False), ("23:00", True)])
def test_a_closing_that_an_earlier_release_stored(tmp_path, starts, is_open):
    door = f'{{"open": false, "until": {datetime(2027, 1, 15, 17).timestamp()}}}'
    (tmp_path / "overrides.json").write_text(f'{{"version": 1, "door": {door}}}')
    late = ('hours.open="09:00"', 'hours.close="23:30"')
    with cabinet(tmp_path, f"2027-01-15 {starts}", *late) as rig:
        assert rig.status["open"] == is_open


HALF_HOUR = 1800
DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


class Oracle:
    """Random hours, as a plain list of the half hours in which they are open."""

    def __init__(self, luck, today):
        def times():
            halves = (luck.choice([0, 2, 3, 4, 5, 6, luck.randrange(48)]) for _ in "oc")
            opens, closes = (datetime.min + timedelta(minutes=30 * half) for half in halves)
            return {"open": opens.time(), "close": closes.time()}

        usual, days = times(), luck.sample(DAYS, luck.randint(1, 7))
        own = {day: times() for day in luck.sample(DAYS, luck.randint(0, 3))}
        closed = [today + timedelta(days=luck.randrange(9)) for _ in range(luck.randint(0, 4))]
        tables = {day: Times(**each) for day, each in own.items()}
        self.hours = Hours(**usual, days=days, closed=closed, **tables)
        self._open = set()
        for day in (today + timedelta(days=ahead) for ahead in range(-25, 60)):
            name = DAYS[day.weekday()]
            if day not in closed and (name in own or name in days):
                mine = own.get(name, usual)
                local = datetime.combine(day, mine["open"])
                for _ in range(48):
                    self._open.add(local)
                    if (local := local + timedelta(minutes=30)).time() == mine["close"]:
                        break

    def is_open(self, when):
        return datetime.fromtimestamp(when // HALF_HOUR * HALF_HOUR) in self._open

    def next_time(self, is_open, start):
        later = range((start // HALF_HOUR + 1) * HALF_HOUR, start + 25 * 86_400, HALF_HOUR)
        return next((when for when in (start, *later) if self.is_open(when) == is_open), None)


class Remembered:
    stored = SimpleNamespace(door=None)

    def change(self, door):
        self.stored = SimpleNamespace(door=door)


@pytest.mark.parametrize(
    ("zone", "clocks_change"),
    [
        ("GMT0BST,M3.5.0/1,M10.5.0", "2027-03-28"),
        ("GMT0BST,M3.5.0/1,M10.5.0", "2027-10-31"),
        ("CST5CDT,M3.2.0/0,M11.1.0/1", "2027-03-14"),  # Cuba has no midnight that day
        ("LHS-10:30LHD-11,M10.1.0,M4.1.0", "2027-04-04"),  # by half an hour
        ("UTC0", "2028-02-29"),
    ],
)
def test_it_agrees_with_a_plain_oracle_whatever_happens(monkeypatch, zone, clocks_change):
    monkeypatch.setenv("TZ", zone)
    time.tzset()
    for seed in range(12):
        live_through(random.Random(f"{clocks_change} {seed}"), date.fromisoformat(clocks_change))


def live_through(luck, day):
    def wall():
        return now

    now = int(datetime.combine(day, datetime.min.time()).timestamp()) - luck.randrange(86_400)
    oracle, overrides = Oracle(luck, day), Remembered()
    opener = hours.OpeningHours(overrides, wall)
    by_hand = since = until = None
    for _ in range(40):
        step = luck.choice(["wait"] * 6 + ["jump", "reload", "boot", "open", "close", "until"])
        if step == "wait":
            now += luck.choice([1, HALF_HOUR - now % HALF_HOUR, luck.randrange(30_000)])
        elif step == "jump":
            now += luck.randrange(-200_000, 200_000)
        elif step == "reload":
            oracle = Oracle(luck, day)
        elif step == "boot":
            true_time, now = now, 1000
            opener = hours.OpeningHours(overrides, wall)
            opener.hours = oracle.hours
            opener.look()
            assert opener.is_open == (by_hand is not False) == (opener.problem == hours.NOT_SET)
            now = true_time
        opener.hours = oracle.hours
        if step == "until":
            by_hand, until = False, date.fromtimestamp(now) + timedelta(days=luck.randint(1, 3))
            opener.overrule(False, until)
        elif step in ("open", "close"):
            if step == "open" or by_hand is not False:
                by_hand, since, until = step == "open", now, None
            opener.overrule(step == "open")
        ends = now
        if by_hand is not None:
            if until:
                ends = int(datetime.combine(until, datetime.min.time()).timestamp())
            else:
                since = min(since, now)
                ends = oracle.next_time(by_hand, since)
            if ends is not None and ends <= now:
                by_hand, ends = None, now
        opener.look()
        is_open = oracle.is_open(now) if by_hand is None else by_hand
        opens_at = None if is_open or ends is None else oracle.next_time(True, ends)
        assert (opener.is_open, opener.opens_at) == (is_open, opens_at), (step, oracle.hours, now)


def test_a_volume_holds_until_the_configs_own_changes(tmp_path):
    with Rig(tmp_path, "maze") as rig:
        rig.cabinet.lobby.set_volume(7)
    for configured, heard in [(20, 7), (12, 12), (20, 20)]:
        with Rig(tmp_path, "maze", f"volume={configured}") as rig:
            assert rig.status["volume"] == heard


@pytest.mark.parametrize(
    ("text", "kept_as"),
    [('{"version": 1,', "overrides.json.damaged-1"), ('{"version": 2}', "overrides.json")],
)
def test_a_file_that_cannot_be_read_is_reported_and_kept(tmp_path, text, kept_as):
    (tmp_path / "overrides.json").write_text(text)
    with Rig(tmp_path, "maze") as rig:
        assert "was not restored" in rig.status["problems"][0]
        rig.cabinet.lobby.set_volume(7)
    assert (tmp_path / kept_as).read_text() == text
