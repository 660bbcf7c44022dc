import contextlib
import os
import sqlite3

import msgspec
import pytest
from time_zone import time_zone as time_zone

from funfair.daemon.storage.scores import database, store
from funfair.daemon.storage.scores.bests_copy import BestsCopy
from funfair.daemon.storage.scores.file import ScoreFile
from funfair.daemon.storage.scores.plays import Play
from funfair.daemon.storage.scores.store import Scores
from funfair.drivers.buses.gatekeeper import Gatekeeper

from rig import FakeTime, Rig

FORMAT_1 = """
CREATE TABLE plays (play_id INTEGER PRIMARY KEY, game TEXT NOT NULL, outcome TEXT NOT NULL,
    score INTEGER, ended_at TEXT NOT NULL, seconds REAL NOT NULL, ranked INTEGER NOT NULL);
CREATE INDEX ranking ON plays (game, score) WHERE ranked;
INSERT INTO plays VALUES (1, 'maze', 'won', 900, '2026-12-25T18:00:00Z', 50.5, 0);
INSERT INTO plays VALUES (2, 'maze', 'won', 700, '2026-12-25T18:05:00Z', 60.0, 1);
PRAGMA user_version = 1;
"""


class Book:
    def __init__(self, folder, time=None):
        self.time = time or FakeTime()
        self.disk = Gatekeeper("disk", self.time)
        self.disk.start()
        self.scores = Scores(folder, self.disk, self.time.wall, {"maze": False, "golf": True})
        self.done(self.scores.sync())

    def board(self, today=False):
        """The maze's, which must be the same in memory as from the file."""
        board = list(self.scores.board("maze", today))
        assert board == self.done(self.scores.ranking("maze", 10, today))
        return [play.score for play in board]

    def done(self, future):
        self.disk.step()
        return future.result(0)

    def add(self, game, score, outcome="won", player=None):
        return self.done(self.scores.add(game, outcome, score, 1, player).commit)

    def ranking(self, game=None):
        return [play.score for play in self.done(self.scores.ranking(game, 10))]

    def history(self):
        return [(play.play_id, play.score) for play in self.done(self.scores.history(None, 10))]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "scores.sqlite3"


def run_sql(file, script):
    connection = sqlite3.connect(file)
    connection.executescript(script)
    connection.close()


def test_scores_are_ranked_each_games_own_way_and_outlive_a_restart(tmp_path):
    book = Book(tmp_path)
    for score in (5, 9, None, 2):
        assert book.add("maze", score)
        assert book.add("golf", score)
    book = Book(tmp_path)
    assert (book.ranking("maze"), book.ranking("golf")) == ([9, 5, 2], [2, 5, 9])
    assert book.scores.bests == {"maze": 9, "golf": 2}
    book.add("maze", 1)
    assert book.history()[0] == (9, 1)


def test_adding_a_play_does_not_touch_the_disk_on_the_callers_thread(tmp_path):
    book = Book(tmp_path)
    commit = book.scores.add("maze", "won", 5, 1).commit
    assert (commit.done(), book.scores.bests, Book(tmp_path).history()) == (False, {"maze": 5}, [])


def test_a_commit_is_synced_with_its_folder(file):
    assert ScoreFile(file).query("PRAGMA synchronous") == [(3,)]


def test_clearing_keeps_the_history_and_other_games(tmp_path):
    book = Book(tmp_path)
    book.add("maze", 5)
    book.add("golf", 3, outcome="'); DROP TABLE plays; --")
    book.done(book.scores.clear("maze"))
    book = Book(tmp_path)
    assert (book.scores.bests, book.history()) == ({"golf": 3}, [(2, 3), (1, 5)])


def test_format_1_opens(tmp_path, file):
    run_sql(file, FORMAT_1)
    book = Book(tmp_path)
    assert (book.ranking(), book.history()) == ([700], [(2, 700), (1, 900)])


@pytest.mark.parametrize("spoilt_from", [0, 4096])
def test_a_damaged_file_is_set_aside(tmp_path, file, spoilt_from):
    run_sql(file, FORMAT_1)
    damaged = file.read_bytes()[:spoilt_from] + b"\xa5" * 8192
    for number in (1, 2):
        file.write_bytes(damaged)
        book = Book(tmp_path)
        assert book.add("maze", 5)
        assert book.ranking() == [5]
        assert (tmp_path / f"scores.sqlite3.damaged-{number}").read_bytes() == damaged
        assert f"damaged-{number}" in Book(tmp_path).scores.problems[0]
    for aside in tmp_path.glob("*damaged*"):
        aside.unlink()
    book.done(book.scores.sync())
    assert book.scores.problems == []


@pytest.mark.parametrize("size", [0, 1, 100, 4096])
def test_a_file_that_is_cut_short_is_reported(tmp_path, file, size):
    run_sql(file, FORMAT_1)
    file.write_bytes(file.read_bytes()[:size])
    assert "damaged-1" in Book(tmp_path).scores.problems[0]


def test_a_first_start_on_a_full_disk_leaves_no_file_that_looks_damaged(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        assert "No space" in Book(tmp_path).scores.write_problem
    assert Book(tmp_path).scores.problems == []


def test_a_newer_format_is_left_alone(tmp_path, file):
    run_sql(file, "PRAGMA user_version = 99")
    before = file.read_bytes()
    book = Book(tmp_path)
    assert not book.add("maze", 5)
    assert "newer Funfair" in book.scores.write_problem
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    ("pragma", "cause"), [("query_only = 1", "readonly"), ("max_page_count = 1", "disk is full")]
)
def test_a_disk_that_takes_nothing_is_reported_and_the_play_is_written_later(
    tmp_path, pragma, cause
):
    book = Book(tmp_path)
    book.scores._file.query(f"PRAGMA {pragma}")  # until the file is next opened
    assert not book.add("maze", 5, outcome="long" * 5000)
    assert cause in book.scores.write_problem
    assert book.scores.bests == {"maze": 5}
    assert book.add("maze", 3)
    assert (book.scores.problems, Book(tmp_path).ranking()) == ([], [5, 3])


def test_only_better_bests_are_adopted_from_the_eeprom(tmp_path):
    book = Book(tmp_path)
    book.add("maze", 5)
    book.scores.adopt({"maze": 4, "golf": 6, "gone": 1})
    assert book.ranking() == [5, 6]


@pytest.fixture
def locked(file, monkeypatch):
    """An editor that holds the file, until it is closed."""
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0)
    run_sql(file, FORMAT_1)
    with contextlib.closing(sqlite3.connect(file)) as editor:
        editor.execute("BEGIN EXCLUSIVE")
        yield editor


def test_when_a_lock_lifts_the_bests_are_read_and_the_plays_renumbered(tmp_path, locked):
    book = Book(tmp_path)
    added = book.scores.add("maze", "won", 7, 1)
    first_id = added.play.play_id
    book.scores.adopt({"maze": 700, "golf": 4})
    book.time.wait(100)
    assert ("locked" in book.scores.problems[0], added.stored) == (True, False)
    locked.close()
    book.time.wait(30)
    assert (book.scores.problems, added.stored, added.play.play_id) == ([], True, 3)
    assert book.done(book.scores.sign(first_id, "AMY"))
    assert [(p.score, p.player) for p in book.scores.board("maze", False)] == [
        (700, None),
        (7, "AMY"),
    ]
    assert [score for _, score in Book(tmp_path).history()] == [4, 7, 700, 900]


def test_a_cabinet_shows_the_best_and_the_right_id_once_a_lock_lifts(tmp_path, locked):
    with Rig(tmp_path, "maze") as rig:
        rig.do("start")
        rig.do("stop")
        locked.close()
        rig.wait(30)
        assert rig.status["last_result"].items() >= {"play_id": 3, "stored": True}.items()
        assert (rig.game.stage.best, rig.status["problems"]) == (700, [])


def test_plays_lost_past_the_queues_limit_are_counted_and_are_not_the_best(
    tmp_path, locked, monkeypatch
):
    monkeypatch.setattr(store, "MOST_UNWRITTEN", 12)
    book = Book(tmp_path)
    for score in range(1015, 1000, -1):
        book.add("maze", score)
    locked.close()
    book.time.wait(30)
    assert book.scores.problems[0].startswith("the history has lost 3 plays")
    assert Book(tmp_path).board() == list(range(1015, 1005, -1))


NONSENSE = ["''", "'now'", "x'ff00'", "CAST(x'ff' AS TEXT)", "9e999", "-1.5", "9223372036854775807"]


@pytest.mark.parametrize(
    "column", ["play_id", "game", "outcome", "score", "ended_at", "seconds", "ranked", "player"]
)
def test_any_cell_may_be_edited_to_nonsense(tmp_path, file, column):
    book = Book(tmp_path)
    book.add("maze", 700)
    values = ["-5", NONSENSE[-1]] if column == "play_id" else NONSENSE
    for _ in values:
        book.add("maze", 1)
    for play_id, value in enumerate(values, 2):
        run_sql(file, f"UPDATE plays SET {column} = {value} WHERE play_id = {play_id}")
    book = Book(tmp_path)
    assert book.add("maze", 800)
    assert (book.board()[:2], book.board(today=True)[:2]) == ([800, 700], [800, 700])
    plays = book.done(book.scores.page(None, None, None))
    assert msgspec.json.decode(msgspec.json.encode(plays), type=list[Play]) == plays
    assert len(plays) == len(values) + 2
    reported = any("makes no sense" in problem for problem in book.scores.problems)
    assert reported == (column not in ("outcome", "player"))  # any text will do for those


def test_a_date_as_a_person_types_it_is_understood(tmp_path, file):
    run_sql(file, FORMAT_1 + "UPDATE plays SET ended_at = '2027-01-15 09:00+01:00'")
    book = Book(tmp_path)
    assert [play.ended_at for play in book.scores.board("maze", True)] == ["2027-01-15T08:00:00Z"]
    assert book.scores.problems == []


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_file_made_from_an_sql_dump_saves_again(tmp_path, file, upgraded):
    run_sql(file, FORMAT_1)
    if upgraded:
        Book(tmp_path).add("golf", 1)
    with contextlib.closing(sqlite3.connect(file)) as original:
        dump = "\n".join(original.iterdump())
    file.unlink()
    run_sql(file, dump)
    assert Book(tmp_path).add("maze", 800, player="BO")
    board = Book(tmp_path).scores.board("maze", False)
    assert [(play.score, play.player) for play in board] == [(800, "BO"), (700, None)]
    assert board[1] == Play(2, "maze", "won", 700, "2026-12-25T18:05:00Z", 60.0)
    assert ScoreFile(file).query("PRAGMA user_version") == [(2,)]


def test_format_1_is_read_on_a_read_only_disk_with_the_new_plays_on_top(
    tmp_path, file, monkeypatch
):
    run_sql(file, FORMAT_1)
    before, connect = file.read_bytes(), sqlite3.connect
    monkeypatch.setattr(
        sqlite3, "connect", lambda path, *a, **k: connect(f"file:{path}?mode=ro", *a, uri=True, **k)
    )
    book = Book(tmp_path)
    assert (book.board(), book.scores.problems) == ([700], [])
    assert not book.add("maze", 800)
    assert (book.board(), book.board(today=True)) == ([800, 700], [800])
    assert book.history() == [(3, 800), (2, 700), (1, 900)]
    assert [play.play_id for play in book.done(book.scores.page(None, None, 1))] == [2, 3]
    assert file.read_bytes() == before


def test_today_is_the_local_day_and_follows_the_clock(tmp_path, time_zone):
    time_zone("AEDT-11")
    book = Book(tmp_path)  # at 19:00
    book.scores.adopt({"maze": 3})
    book.add("maze", 5)
    book.add("maze", None, "abandoned")
    book.time.wait(5 * 3600 - 1)
    changes = book.scores.changes
    assert (book.board(today=True), book.scores.plays_today()) == ([5], 2)
    book.time.wait(1)
    assert book.scores.changes > changes
    assert (book.board(today=True), book.scores.plays_today(), book.board()) == ([], 0, [5, 3])
    book.time.wall_offset -= 3600
    book.scores.plays_today()
    book.time.wait()
    assert (book.board(today=True), book.scores.plays_today()) == ([5], 2)


def test_clearing_today_leaves_the_other_board_and_the_count(tmp_path):
    book = Book(tmp_path)
    book.add("maze", 5)
    book.scores.clear_today()
    book.add("maze", 2)
    for each in (book, Book(tmp_path)):
        assert (each.board(today=True), each.board(), each.scores.plays_today()) == ([2], [5, 2], 2)


def test_a_board_has_ten_places_and_a_tie_goes_to_the_earlier(tmp_path):
    book = Book(tmp_path)
    for score in [1] * 11 + [2]:
        book.add("maze", score)
    assert book.board() == [2] + [1] * 9
    assert [play.play_id for play in book.scores.board("maze", True)] == [12, *range(1, 10)]


def test_plays_after_cleared_ones_were_deleted_reach_the_board(tmp_path, file):
    book = Book(tmp_path)
    book.add("maze", 5)
    book.done(book.scores.clear(None))
    run_sql(file, "DELETE FROM plays")
    Book(tmp_path).add("maze", 1)
    assert Book(tmp_path).board() == [1]


def test_a_blanked_name_goes_from_every_play_and_the_scores_stay(tmp_path):
    book = Book(tmp_path)
    for score, player in enumerate(["RUD", " rud", "Zoë"], 1):
        book.add("maze", score, player=player)
    changes = book.scores.changes
    assert book.done(book.scores.blank("Rud")) == 2
    assert (book.board(), book.scores.changes > changes) == ([3, 2, 1], True)
    assert [play.player for play in book.scores.board("maze", True)] == ["Zoë", None, None]


@pytest.mark.parametrize(
    ("stored", "typed"),
    [("Özlem", "özlem"), ("O\u0308zlem", "ÖZLEM"), ("Groß", "GROSS"), ("İpek", "ipek")],
)
def test_a_name_is_blanked_in_any_case_and_form(tmp_path, stored, typed):
    book = Book(tmp_path)
    for player in (stored, "Ozlem"):
        book.add("maze", 1, player=player)
    assert book.done(book.scores.blank(typed)) == 1
    for each in (book, Book(tmp_path)):
        assert [play.player for play in each.scores.board("maze", False)] == [None, "Ozlem"]


MANY_TIES = """
WITH RECURSIVE each(n) AS (SELECT 3 UNION ALL SELECT n + 1 FROM each WHERE n < 20000)
INSERT INTO plays SELECT n, 'maze', 'won', 1 + n % 3, '2026-01-01T00:00:00Z', 1, 1 FROM each;
"""


def test_a_board_is_read_in_few_steps_despite_many_ties_or_a_clearing(file):
    def best_ids():
        return [
            play.play_id for play in scores.read(lambda: scores.ranking("maze", False, 3, None))
        ]

    run_sql(file, FORMAT_1 + MANY_TIES)
    scores = ScoreFile(file)
    scores.write(lambda: None)
    scores._connection.set_progress_handler(lambda: True, 5000)  # more steps than that fail
    assert best_ids() == [2, 5, 8]
    scores.write(lambda: (scores.clear(None, False), scores.add(Play(30000, "maze", "", 1, "", 1))))
    assert best_ids() == [30000]


def test_the_search_for_damage_holds_up_neither_the_start_nor_a_play(tmp_path, file, monkeypatch):
    def as_a_play_ends(connection):
        if not commits:
            assert scores.bests == {"maze": 700}
            commits.append(scores.add("maze", "won", 800, 1).commit)
        check(connection)
        finished.append(commits[0].done())

    run_sql(file, FORMAT_1 + MANY_TIES)
    check, commits, finished, time = database.check_integrity, [], [], FakeTime()
    monkeypatch.setattr(database, "check_integrity", as_a_play_ends)
    monkeypatch.setattr(database, "_STEPS_BETWEEN_LOOKS", 100)
    (disk := Gatekeeper("disk", time)).start()
    scores = Scores(tmp_path, disk, time.wall, {"maze": False})
    scores.sync()
    time.wait(5)
    assert (finished, scores.problems) == ([True], [])


def test_damage_that_no_board_touches_is_found_too(tmp_path, file):
    run_sql(file, FORMAT_1 + MANY_TIES + "CREATE INDEX unused ON plays (seconds)")
    file.write_bytes(file.read_bytes()[:-4096] + b"\xa5" * 4096)
    assert "damaged-1" in Book(tmp_path).scores.problems[0]


def test_text_that_is_not_unicode_holds_up_no_later_play(tmp_path):
    assert Book(tmp_path).add("maze", 5, outcome="\ud800", player="\udfff")


def test_the_eeprom_keeps_a_best_until_it_is_beaten_or_cleared(tmp_path, locked):
    book, chip = Book(tmp_path), []
    copy = BestsCopy(book.scores, chip.append)
    copy.clear("golf")  # before the chip has answered
    copy.chip_was_read({"maze": 600, "golf": 3, "broken": 9})
    book.add("maze", 7)
    copy.update()
    assert chip[-1] == {"maze": 600, "broken": 9}
    locked.close()
    book.time.wait(30)
    copy.update()
    assert chip[-1] == {"maze": 700, "broken": 9}
    copy.clear(None)
    assert chip[-1] == {}


def test_damage_that_a_reader_finds_is_reported(tmp_path, file):
    book = Book(tmp_path)
    file.write_bytes(b"\xa5" * 8192)
    assert book.history() == []
    assert "damaged-1" in book.scores.problems[0]


def test_a_file_that_is_put_in_its_place_is_the_one_written_to(tmp_path, file):
    book = Book(tmp_path)
    run_sql(tmp_path / "mended", FORMAT_1)
    (tmp_path / "mended").replace(file)
    assert book.add("maze", 5)
    assert book.board() == Book(tmp_path).board() == [700, 5]
