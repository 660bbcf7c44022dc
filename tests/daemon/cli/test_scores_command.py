import contextlib
import csv
import io
import json
import sqlite3

import pytest
from click.testing import CliRunner
from time_zone import time_zone as time_zone

from funfair.daemon.cli import main
from funfair.daemon.client.blocking import Client
from funfair.daemon.client.export import as_text, write_csv

from live import Daemon, until

NASTY = "a\x1b[2J\x9b\n\u202eb"
SPELT_OUT = r"a\x1b[2J\x9b\n\u202eb"
PLAYS = [
    *[("simon", "lost", 1, "2020-01-01T12:00:00Z", 6, None)] * 2100,
    ("maze", "won", -5, "2020-03-01T23:59:59Z", 90, "=1+1"),
    ("maze", "abandoned", None, "2020-03-02T00:00:00Z", 120, 'Zoë, "Z"'),
    ("maze", NASTY, 7, "2020-03-02T23:59:59Z", 30, "RUD"),
    ("maze", "restored", 8, "2020-03-02T12:00:00Z", 0, None),
    ("maze", "won", 9, "no date", 60, None),
]


@pytest.fixture(scope="module")
def daemon():
    with Daemon("maze") as daemon:
        with contextlib.closing(sqlite3.connect(daemon.state / "scores.sqlite3")) as file, file:
            columns = "game, outcome, score, ended_at, seconds, player, ranked"
            file.executemany(
                f"INSERT INTO plays ({columns}) VALUES (?,?,?,?,?,?,?3 NOTNULL)", PLAYS
            )
        yield daemon


@pytest.fixture
def run(daemon, time_zone):
    time_zone("UTC0")

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, ["--socket", str(daemon.socket), *arguments])
        assert result.exit_code == status, result.output
        return result.output

    return run


def rows(text):
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:])))


def test_the_csv_has_every_play_once_and_names_stay_text(run):
    plays = rows(run("scores", "--history", "--csv"))
    assert [int(play["play_id"]) for play in plays] == list(range(1, len(PLAYS) + 1))
    assert [(play["score"], play["player"]) for play in plays[-5:-3]] == [
        ("-5", "'=1+1"),
        ("", 'Zoë, "Z"'),
    ]
    assert (plays[0]["local_time"], plays[-1]["local_time"]) == ("2020-01-01 12:00:00", "")


@pytest.mark.parametrize(
    "text",
    [
        "+1",
        "-A",
        "@SUM(1)",
        " =1",
        "007",
        "1/2",
        "1E5",
        "TRUE",
        "Mar-1",
        "$5",
        "wahr",
        "5 pm",
        "(5)",
        "5 €",
        "#N/A",
        "1 Okt",
    ],
)
def test_what_a_spreadsheet_would_change_is_marked_as_text(text):
    assert (as_text(text), as_text("3PO")) == (f"'{text}", "3PO")


def test_names_stay_as_they_are_and_a_semicolon_begins_no_formula(capsysbinary):
    write_csv(["name"], [map(as_text, ["Mark", "Trudy", "R2D2", "a;b", "a;=1+1"])])
    assert capsysbinary.readouterr().out.splitlines()[1] == b"""Mark,Trudy,R2D2,"a;b","a;'=1+1\""""


@pytest.mark.parametrize(
    ("zone", "ids"), [("UTC0", [2102, 2103, 2104]), ("CET-1", [2101, 2102, 2104])]
)
def test_dates_are_whole_local_days(run, time_zone, zone, ids):
    time_zone(zone)
    day = ("scores", "--history", "--since", "2020-03-02", "--until", "2020-03-02")
    assert [int(play["play_id"]) for play in rows(run(*day, "--csv"))] == ids
    assert [play["play_id"] for play in json.loads(run(*day, "--json"))["plays"]] == ids[::-1]


def test_the_first_and_last_dates_there_are_will_do(run):
    found = run("scores", "maze", "--history", "--csv", "--since=0001-01-01", "--until=9999-12-31")
    assert len(rows(found)) == 4


def test_daily_totals(run):
    assert [list(day.values()) for day in rows(run("scores", "--daily", "--csv"))] == [
        ["", "maze", "1", "1.0", "0"],
        ["2020-01-01", "simon", "2100", "210.0", "0"],
        ["2020-03-01", "maze", "1", "1.5", "0"],
        ["2020-03-02", "maze", "2", "2.5", "1"],
    ]


def test_a_name_is_shown_until_it_is_blanked(run):
    assert ("RUD" in run("scores"), run("scores", "--today")) == (True, "No scores yet.\n")
    assert run("scores", "--blank", "rud") == "Took the name off 1 play.\n"
    assert "RUD" not in run("scores") + run("scores", "--history")
    assert "no play has the name rud" in run("scores", "--blank", "rud", status=1)


def test_clearing_today_leaves_the_all_time_board(run):
    before = run("scores")
    run("scores", "--clear", "--today")
    assert run("scores") == before


@pytest.mark.parametrize(
    "arguments",
    [
        "--clear --until 2020-01-01",
        "--since 2020-01-01",
        "--daily --since 2020-01-02 --until 2020-01-01",
        "--daily --since 1/2/2020",
        "--csv --json",
    ],
)
def test_options_that_make_no_sense_together_are_refused(run, arguments):
    run("scores", *arguments.split(), status=2)


def test_a_check_names_what_is_wrong_in_one_line(run, daemon):
    daemon.call("Reload")
    until(lambda: daemon.status()["problems"])
    (line,) = run("status", "--check", status=1).splitlines()
    assert "1 play with a cell that makes no sense, from play_id 2105" in line


def test_a_games_text_cannot_steer_the_terminal(run, daemon, monkeypatch):
    assert SPELT_OUT in run("scores")
    assert SPELT_OUT in run("scores", "--history", "--csv")
    status = daemon.status() | {"problems": []}
    (game, *_) = daemon.call("ListGames")["games"]
    reply = status | {"games": [game | {"title": NASTY}]}
    monkeypatch.setattr(Client, "call", lambda *_: reply)
    monkeypatch.setattr(Client, "stream", lambda *_: [reply])
    assert run("status", "--check") == "All is well.\n"
    reply |= {
        "paused_because": NASTY,
        "details": {NASTY: 1},
        "problems": [NASTY],
        "last_result": {"game": "maze", "outcome": NASTY, "score": 1, "player": NASTY},
        "devices": [{"name": "mp3", "state": "down", "simulated": True, "detail": NASTY}],
    }
    counts = [run(command).count(SPELT_OUT) for command in ("status", "watch", "games")]
    assert counts == [6, 2, 1]
    assert run("status", "--check", status=1) == f"mp3 is down: {SPELT_OUT}; {SPELT_OUT}\n"
