"""Whatever happens to the broker or the bridge, play goes on and the venue gets each play once."""

import json
import os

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
    venue.until(lambda: hall.rig.status["problems"] == [problem])


def backup_of_another_card(venue, *days_ago):
    old = venue.add("old", joined=False)
    for days in days_ago:
        old.time.wall_offset = venue.wall - days * 86_400 - old.time.now()
        old.play(1)
    old.end_daemon()
    return (old.folder / "scores.sqlite3").read_bytes()


def restore(member, scores):
    member.end_daemon()
    (member.folder / "scores.sqlite3").write_bytes(scores)
    member.start_daemon()


@pytest.mark.parametrize("bridge", ["runs on", "is restarted", "was an earlier release"])
@pytest.mark.parametrize("days_ago", [(3, 2, 1), (3, -400, 1)], ids=["in order", "a wrong date"])
def test_a_fresh_card_that_joins_and_is_then_restored_sends_no_old_play(venue, bridge, days_ago):
    backup = backup_of_another_card(venue, *days_ago)
    hall, listener = venue.add("hall"), venue.listen()
    if bridge != "runs on":
        hall.end_bridge()
    if bridge == "was an earlier release":
        (hall.folder / "funfair_hall.json").write_text('{"format":1,"play_id":0,"ended_at":""}')
        os.utime(hall.folder / "funfair_hall.json", (venue.wall, venue.wall))
    restore(hall, backup)
    hall.play(4)
    if bridge != "runs on":
        hall.start_bridge()
    assert_delivers(venue, hall, listener, [4])


def test_a_fresh_card_follows_its_clock_when_that_is_set(venue):
    backup, true_time = backup_of_another_card(venue, 2, 1), venue.wall
    venue.wall -= 400 * 86_400
    hall, listener = venue.add("hall"), venue.listen()
    venue.wall = true_time
    hall.rig.cabinet.lobby.set_volume(3)
    venue.until(lambda: "2027-01-15" in (hall.folder / "funfair_hall.json").read_text())
    restore(hall, backup)
    assert_delivers(venue, hall, listener, [])


def test_scores_that_are_lost_and_then_restored_are_not_sent_again(venue):
    hall, listener = venue.add("hall"), venue.listen()
    hall.play(1)
    backup = (hall.folder / "scores.sqlite3").read_bytes()
    hall.play(2)
    venue.until(lambda: bookmarked(hall, 2))
    hall.time.wall_offset += 600
    venue.wall = hall.time.wall()
    restore(hall, b"junk")
    venue.until(lambda: bookmarked(hall, 0))
    restore(hall, backup)
    assert_delivers(venue, hall, listener, [1, 2])


@pytest.mark.parametrize("name", ["Ж" * 58, "🎡" * 64, "a." * 32])
def test_the_longest_names_have_a_bookmark(venue, name):
    cabinet = venue.add(name)
    cabinet.play(1)
    venue.until(lambda: bookmarked(cabinet, 1))
    assert venue.cabinet(name)["problems"] == []
