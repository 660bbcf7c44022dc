"""Opening hours, and what an owner sets while the cabinet runs."""

import time
from datetime import datetime

import pytest

from funfair.daemon.cabinet import hours
from funfair.daemon.config.top_level import Hours
from funfair.games.engine import WrongPhaseError

from rig import FakeTime, Rig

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


def test_closed_it_is_dark_and_silent_and_starts_no_game(tmp_path):
    with cabinet(tmp_path, "2027-01-15 08:59", *NINE_TO_FIVE) as rig:
        for button in ("start", "start", "stop"):
            rig.press(button)
            rig.wait(1)
        assert (rig.screen, rig.screenshot().getbbox()) == ("closed", None)
        assert (rig.get("mp3")["track"], rig.get("digits")["text"].strip()) == (None, "")
        with pytest.raises(WrongPhaseError, match="closed"):
            rig.do("start")
        rig.wait(57)
        assert rig.screen == "title"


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
        rig.result_of(rig.cabinet.overrule_hours(True))
        assert rig.screen == "title"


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
