"""One cabinet on a real Mosquitto: what it tells, and what it obeys."""

import asyncio
import json
from datetime import date

import pytest

from funfair.daemon.config.loader import Source, load_config
from funfair.daemon.mqtt import bridge, follower, session
from funfair.daemon.mqtt.broker import BrokerError
from funfair.daemon.mqtt.survey import forget
from funfair.daemon.mqtt.topics import Topics

from rig import CONFIGS, Rig


def rename(member, name):
    source = Source(CONFIGS / "maze.toml", (f"name={name}",), simulate=True)
    member.rig.cabinet.configure(load_config(source))


def test_it_tells_of_its_game_and_of_a_fault_until_that_is_mended(venue):
    hall = venue.add("hall")
    told = venue.cabinet("hall")
    assert (told["game"], told["phase"], told["open"]) == ("maze", "idle", True)
    assert (told["problems"], told["plays_today"], told["bests"]) == ([], 0, {"maze": None})
    hall.rig.fault("accelerometer", "absent")
    (problem,) = venue.until(lambda: venue.cabinet("hall")["problems"])
    assert problem.startswith("accelerometer is down: no answer at 0x53")
    hall.rig.fault("accelerometer", "none")
    venue.until(lambda: not venue.cabinet("hall")["problems"])
    hall.rig.do("start")
    venue.until(lambda: venue.cabinet("hall")["phase"] == "playing")


def test_each_control_works(venue):
    hall, staff = venue.add("hall", "funfair"), venue.listen()
    for control, payload, key, value in (
        ("game", "Simon\n", "game", "simon"),
        ("volume", "7.0", "volume", 7),
        ("open", "OFF", "open", False),
        ("open", "on", "open", True),
    ):
        staff.publish(f"funfair/hall/set/{control}", payload)
        venue.until(lambda key=key, value=value: venue.cabinet("hall")[key] == value)
    hall.rig.do("start")
    assert hall.rig.phase == "playing"
    staff.publish("funfair/hall/set/stop", "PRESS")
    venue.until(lambda: hall.rig.phase != "playing")


def test_a_bad_command_is_ignored_and_logged(venue, caplog):
    staff = venue.listen("nothing")
    staff.publish("funfair/hall/set/volume", "1", retain=True)
    hall = venue.add("hall")
    assert "ignored funfair/hall/set/volume: it is retained" in caplog.text
    for control, payload, retain, why in (
        ("open", "OFF", True, "set/open: it is retained"),
        ("volume", " " * 1_000_000 + "2", False, "it has 1000001 bytes, and the limit is 128"),
        ("volume", b"\xff\x1b[2J", False, "a whole number from 0 to 30, not '\ufffd?[2j'"),
        ("volume", "31", False, "ignored SetVolume 31"),
        ("game", "chess", False, "there is no game 'chess'"),
        ("start", "PRESS", False, "set/start: there is no such control"),
        ("stop/../start", "PRESS", False, "/start: there is no such control"),
    ):
        caplog.clear()
        staff.publish(f"funfair/hall/set/{control}", payload, retain)
        venue.until(lambda why=why: why in caplog.text)
    status = hall.rig.status
    assert (status["volume"], status["open"], status["phase"]) == (20, True, "idle")


def test_a_daemon_that_dies_is_offline_and_takes_no_command_later(venue, caplog):
    hall, staff = venue.add("hall"), venue.listen()
    hall.end_daemon()
    venue.until(lambda: staff.last("funfair/hall/availability") == b"offline")
    staff.publish("funfair/hall/set/volume", "3")
    venue.until(lambda: "the cabinet is offline" in caplog.text)
    hall.start_daemon()
    venue.until(lambda: staff.last("funfair/hall/availability") == b"online")
    assert hall.rig.status["volume"] == 20


def test_a_daemon_that_freezes_is_offline(venue, monkeypatch):
    assert follower.ASK_SECONDS + follower.ANSWER_SECONDS < 30
    monkeypatch.setattr(follower, "ASK_SECONDS", 0.1)
    monkeypatch.setattr(follower, "ANSWER_SECONDS", 0.5)
    hall = venue.add("hall")
    hall.frozen = True
    venue.until(lambda: not venue.cabinet("hall")["online"])
    hall.frozen = False
    venue.until(lambda: venue.cabinet("hall")["online"])


def test_a_bridge_that_ends_leaves_its_cabinet_offline(venue):
    hall, staff = venue.add("hall"), venue.listen()
    hall.end_bridge()
    venue.until(lambda: staff.last("funfair/hall/availability") == b"offline")


def test_online_lapses_even_if_no_will_is_sent(venue, monkeypatch):
    monkeypatch.setattr(bridge, "ONLINE_SECONDS", 2)
    monkeypatch.setattr(bridge, "HEARTBEAT_SECONDS", 1000)
    monkeypatch.setattr(session.Session, "set_will", lambda *_: None)
    staff = venue.listen()
    venue.add("hall", joined=False).start_bridge()
    venue.until(lambda: staff.last("funfair/hall/availability") == b"online")
    venue.until(lambda: venue.run(asyncio.sleep(0.2)) or not venue.cabinet("hall")["online"])


def test_two_cabinets_with_one_name_are_reported_until_one_is_renamed(venue, monkeypatch, caplog):
    monkeypatch.setattr(bridge, "HEARTBEAT_SECONDS", 0.3)
    first, second = venue.add("hall"), venue.add("hall")
    first.play(10)
    second.play(20)
    (problem,) = venue.until(lambda: venue.cabinet("hall")["problems"])
    assert problem == "two cabinets are named hall; give one another name in its config"
    venue.until(lambda: caplog.text.count("two cabinets are named hall") >= 2)
    assert caplog.text.count("joined the broker") == 2, "they threw each other off"
    venue.until(lambda: first.rig.status["problems"] == second.rig.status["problems"] == [problem])
    rename(second, "foyer")
    venue.until(lambda: first.rig.status["problems"] == second.rig.status["problems"] == [])
    venue.until(lambda: venue.cabinet("hall").get("problems") == [])
    venue.until(lambda: venue.scores() == [("maze", 20, None, "foyer"), ("maze", 10, None, "hall")])
    venue.until(lambda: all(c["online"] and not c["problems"] for c in venue.survey()["cabinets"]))


def test_a_renamed_cabinet_leaves_nothing_under_its_old_name(venue):
    hall = venue.add("hall")
    hall.play(10)
    venue.until(venue.scores)
    rename(hall, "foyer")
    venue.until(lambda: venue.cabinet("foyer").get("online"))
    late = venue.listen()
    late.publish("last", "")
    venue.until(lambda: late.on("last"))
    assert not [topic for _, topic, _ in late.heard if "hall" in topic]
    venue.until(lambda: [p.name for p in hall.folder.glob("funfair_*")] == ["funfair_foyer.json"])


def test_topics_that_somebody_deletes_come_back(venue):
    hall, staff = venue.add("hall"), venue.listen()
    hall.play(10)
    venue.until(venue.scores)
    for topic in Topics("hall").retained:
        staff.publish(topic, "", retain=True)
    venue.until(lambda: venue.scores() and venue.cabinet("hall")["online"])


def test_only_a_cabinet_that_has_gone_can_be_forgotten(venue):
    hall, staff = venue.add("hall"), venue.listen()
    with pytest.raises(BrokerError, match="hall is online"):
        venue.run(forget(venue.broker, "hall"))
    hall.end_bridge()
    venue.until(lambda: not venue.cabinet("hall")["online"])
    venue.run(forget(venue.broker, "hall"))
    assert venue.survey()["cabinets"] == []
    venue.until(lambda: staff.last("homeassistant/device/funfair/hall/config") == b"")
    with pytest.raises(BrokerError, match="knows no cabinet named hall"):
        venue.run(forget(venue.broker, "hall"))


def test_discovery_names_only_topics_that_the_bridge_serves(venue):
    venue.add("hall")
    staff = venue.listen()
    found = json.loads(venue.until(lambda: staff.last("homeassistant/device/funfair/hall/config")))
    assert found["components"]["game"]["options"] == ["maze"]
    for component in found["components"].values():
        for key, topic in component.items():
            if key == "command_topic":
                assert topic.removeprefix("funfair/hall/set/") in ("game", "volume", "open", "stop")
            elif key.endswith("_topic"):
                venue.until(lambda topic=topic: staff.last(topic))


@pytest.mark.parametrize("bridge_restarts", [False, True])
def test_a_game_that_has_gone_is_taken_out_of_home_assistant(venue, bridge_restarts):
    def told():
        payloads = staff.on("homeassistant/device/funfair/hall/config")
        return [json.loads(payload)["components"].get("best_simon") for payload in payloads]

    hall, staff = venue.add("hall", "funfair"), venue.listen()
    venue.until(told)
    if bridge_restarts:
        hall.end_bridge()
    hall.end_daemon()
    hall.config = "maze"
    hall.start_daemon()
    if bridge_restarts:
        hall.start_bridge()
    venue.until(lambda: told()[-1] is None)
    assert told()[0]["name"] == "Best Simon"
    assert told()[-2] == {"platform": "sensor"}


def test_home_assistant_has_the_credits_only_while_the_cabinet_takes_coins(venue, tmp_path):
    def told():
        payloads = staff.on("homeassistant/device/funfair/hall/config")
        return [json.loads(payload)["components"].get("credits") for payload in payloads]

    config = tmp_path / "coins.toml"
    coins = "[credits]\n[devices.buttons.extra]\ncoin = 'key.c'\n"
    config.write_text((CONFIGS / "maze.toml").read_text() + coins)
    hall, staff = venue.add("hall", config), venue.listen()
    hall.rig.cabinet.add_credits(3)
    venue.until(lambda: venue.cabinet("hall")["credits"] == 3 and told())
    assert told()[0]["value_template"] == "{{ value_json.credits }}"
    rename(hall, "hall")  # to a config with no credits
    venue.until(lambda: told()[-1] is None)
    assert told()[-2] == {"platform": "sensor"}


def test_home_assistant_is_told_when_a_closed_cabinet_opens_again(venue):
    hall, staff = venue.add("hall"), venue.listen()
    assert venue.cabinet("hall")["opens_at"] is None
    hall.rig.cabinet.overrule_hours(False, date(2199, 1, 6))
    assert venue.until(lambda: venue.cabinet("hall")["opens_at"]) == hall.rig.status["opens_at"]
    told = venue.until(lambda: staff.on("homeassistant/device/funfair/hall/config"))
    sensor = json.loads(told[0])["components"]["opens_at"]
    assert sensor["device_class"] == "timestamp"
    assert sensor["value_template"] == "{{ value_json.opens_at }}"


def test_home_assistant_can_choose_the_language(venue, tmp_path):
    def told():
        payloads = staff.on("homeassistant/device/funfair/hall/config")
        return [json.loads(payload)["components"].get("language") for payload in payloads]

    config = tmp_path / "german.toml"
    config.write_text('languages = ["de", "en"]\n' + (CONFIGS / "maze.toml").read_text())
    hall, staff = venue.add("hall", config), venue.listen()
    venue.until(told)
    assert (venue.cabinet("hall")["language"], told()[0]["options"]) == ("de", ["de", "en"])
    staff.publish(told()[0]["command_topic"], "en")
    venue.until(lambda: venue.cabinet("hall")["language"] == "en")
    rename(hall, "hall")  # to an English config
    venue.until(lambda: told()[-1] is None)
    assert told()[-2] == {"platform": "select"}


def test_the_problems_of_a_bridge_that_has_died_lapse(tmp_path):
    with Rig(tmp_path, "maze") as rig:
        rig.cabinet.set_venue_problems(["two cabinets are named hall"])
        rig.wait(2 * bridge.HEARTBEAT_SECONDS)
        assert rig.status["problems"] == ["two cabinets are named hall"]
        rig.wait(11)
        assert rig.status["problems"] == []
