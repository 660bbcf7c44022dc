"""Whatever happens to the broker or the bridge, play goes on and the venue gets each play once."""

import json

import pytest

from funfair.daemon.mqtt import session

PLAY = "funfair/hall/play"


def scores_heard(listener):
    return [json.loads(payload)["score"] for payload in listener.on(PLAY)]


def assert_delivers(venue, hall, listener, scores):
    """One more play shows that nothing else was still to come."""
    hall.play(999)
    venue.until(lambda: 999 in scores_heard(listener))
    assert scores_heard(listener) == [*scores, 999]


def bookmarked(hall, play_id):
    paths = hall.folder.glob("funfair_*.json")
    return [json.loads(path.read_text())["play_id"] for path in paths] == [play_id]


def test_plays_made_before_the_broker_was_ever_up(venue):
    venue.mosquitto.kill()
    hall = venue.add("hall", joined=False)
    hall.play(1)
    hall.start_bridge()
    venue.until(lambda: bookmarked(hall, 1))
    hall.play(2)
    hall.play(3)
    venue.mosquitto.start()
    assert_delivers(venue, hall, venue.listen(), [2, 3])


@pytest.mark.parametrize("power_cut", [False, True])
def test_a_broker_that_restarts_with_nothing_retained(venue, caplog, power_cut):
    hall = venue.add("hall")
    hall.play(1)
    venue.until(lambda: bookmarked(hall, 1))
    venue.mosquitto.kill()
    venue.until(lambda: "cannot reach the broker" in caplog.text)
    hall.play(2)
    if power_cut:
        hall.end_bridge()
        hall.end_daemon()
        hall.start_daemon()
        hall.start_bridge()
    hall.play(3)
    venue.mosquitto.start()
    assert_delivers(venue, hall, venue.listen(), [2, 3])
    venue.until(lambda: [play["score"] for play in venue.survey()["plays"]] == [999, 3, 2, 1])
    assert [score for _, score, _, _ in venue.scores()] == [999, 3, 2, 1]
    venue.until(lambda: venue.cabinet("hall")["online"])


def test_a_broker_that_freezes_with_a_play_on_its_way(venue, monkeypatch, caplog):
    monkeypatch.setattr(session, "KEEPALIVE_SECONDS", 1)
    hall, listener = venue.add("hall"), venue.listen()
    hall.play(1)
    venue.until(lambda: bookmarked(hall, 1))
    venue.mosquitto.freeze()
    hall.play(2)
    venue.until(lambda: "does not answer" in caplog.text)
    hall.play(3)
    venue.mosquitto.thaw()
    assert_delivers(venue, hall, listener, [1, 2, 3])
    venue.until(lambda: venue.cabinet("hall")["online"])


def test_a_bridge_that_ends_before_it_has_noted_what_it_sent(venue):
    hall, listener = venue.add("hall"), venue.listen()
    (bookmark,) = hall.folder.glob("funfair_*.json")
    before = bookmark.read_bytes()
    hall.play(1)
    venue.until(lambda: scores_heard(listener))
    hall.end_bridge()
    bookmark.write_bytes(before)
    hall.play(2)
    hall.start_bridge()
    assert_delivers(venue, hall, listener, [1, 2])


def test_a_long_outage_is_caught_up_in_order(venue, monkeypatch):
    monkeypatch.setattr("funfair.daemon.storage.scores.store.PAGE_PLAYS", 4)
    hall, listener = venue.add("hall"), venue.listen()
    hall.end_bridge()
    for score in range(10):
        hall.play(score)
    hall.start_bridge()
    assert_delivers(venue, hall, listener, range(10))


def test_a_history_from_a_backup_is_not_sent_again_and_hides_no_new_play(venue):
    hall, listener = venue.add("hall"), venue.listen()
    hall.play(1)
    backup = (hall.folder / "scores.sqlite3").read_bytes()
    hall.play(2)
    hall.play(3)
    venue.until(lambda: bookmarked(hall, 3))
    hall.end_daemon()
    (hall.folder / "scores.sqlite3").write_bytes(backup)
    hall.start_daemon()
    for score in (4, 5, 6):
        hall.play(score)
    assert_delivers(venue, hall, listener, [1, 2, 3, 4, 5, 6])


def test_a_bookmark_that_cannot_be_written_is_a_problem_and_stops_nothing(venue):
    hall, listener = venue.add("hall"), venue.listen()
    (hall.folder / "funfair_hall.json.new").mkdir()
    hall.play(1)
    assert_delivers(venue, hall, listener, [1])
    (problem,) = venue.until(lambda: venue.cabinet("hall")["problems"])
    assert problem == f"cannot write {hall.folder}/funfair_hall.json: Is a directory"
