"""The parts of the bridge that have no I/O."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from funfair.daemon.config.top_level import LOUDEST
from funfair.daemon.control.varlink import Call, Router, VarlinkError
from funfair.daemon.control.venue_methods import VenueMethods
from funfair.daemon.mqtt import discovery
from funfair.daemon.mqtt.broker import Broker, BrokerError
from funfair.daemon.mqtt.commands import parse_command
from funfair.daemon.mqtt.messages import Boards, MessageError, decode
from funfair.daemon.mqtt.survey import summarise
from funfair.daemon.mqtt.topics import Topics, cabinet_of

import venue_fuzz_support
from venue_fuzz_support import ENTRY


@pytest.mark.parametrize(
    ("address", "found", "tls"),
    [
        ("office.local", "office.local:1883", False),
        (" Office:1884 ", "office:1884", False),
        ("mqtt://[::1]:1884/", "[::1]:1884", False),
        ("mqtts://office", "office:8883", True),
        ("office:8883", "office:8883", True),
    ],
)
def test_an_address_as_people_type_it(address, found, tls):
    broker = Broker.at(address)
    assert (str(broker), bool(broker.tls)) == (found, tls)


@pytest.mark.parametrize(
    "address", ["", ":1883", "a:0", "a:65536", "a:b", "a..b", "http://a", "a/b", "me:secret@a:1883"]
)
def test_a_bad_address_is_refused_and_not_repeated(address):
    with pytest.raises(BrokerError) as refusal:
        Broker.at(address)
    assert "secret" not in str(refusal.value)


NAMES = st.text("a_5f/+#%2 .é🎈", min_size=1, max_size=8)


@given(NAMES, NAMES)
def test_any_name_has_topics_of_its_own(name, other):
    topics = Topics(name)
    assert re.fullmatch(r"funfair/[^/+#\s]+/state", topics["state"])
    assert re.fullmatch(r"[\w-]+", topics.device_id, re.ASCII)
    assert cabinet_of(topics["state"]) == name
    assert (topics.device_id == Topics(other).device_id) == (name == other)


@pytest.mark.parametrize(
    ("control", "payload"),
    [
        ("volume", "-1"),
        ("volume", "1.5"),
        ("volume", "nan"),
        ("volume", "\u0663"),
        ("game", ""),
        ("game", '{"method": "Start"}'),
        ("open", "maybe"),
        ("stop", ""),
        ("press", "start"),
        ("", "PRESS"),
    ],
)
def test_a_malformed_command_is_refused(control, payload):
    with pytest.raises(MessageError):
        parse_command(control, payload.encode(), retained=False)


def test_the_volume_slider_covers_the_cabinets_range():
    assert discovery.LOUDEST == LOUDEST


@pytest.mark.parametrize(
    ("payload", "why"),
    [
        (b" " * 300_000, "the limit is 262144"),
        (b'{"x":' + b"[" * 100_000, "recursion"),
        (b'{"day": "\xff"}', "(?i)utf-8"),
        (b'{"format": 2, "day": "2027-01-15", "boards": []}', r"\$\.format"),
    ],
    ids=["large", "deep", "not UTF-8", "newer"],
)
def test_a_message_that_cannot_be_read(payload, why):
    with pytest.raises(MessageError, match=why):
        decode(payload, Boards)


def test_the_venues_boards_follow_each_games_own_order_and_the_day():
    def boards(day, score, ended_at):
        entries = [{**ENTRY, "score": score, "ended_at": ended_at}]
        each = [
            {"game": game, "lowest_score_wins": game == "golf", "best": entries, "today": entries}
            for game in ("maze", "golf")
        ]
        return json.dumps({"day": day, "boards": each, "of a later version": 1}).encode()

    def order(day):
        return " ".join(s["game"][0] + s["cabinet"] for s in summarise(retained, day)["scores"])

    retained = {
        "funfair/A/boards": boards("2027-01-15", 5, "2027-01-15T10:00:00Z"),
        "funfair/B/boards": boards("2027-01-15", 9, "2027-01-15T09:00:00Z"),
        "funfair/C/boards": boards("2027-01-14", 5, "2027-01-14T09:00:00Z"),
    }
    assert order(None) == "gC gA gB mB mC mA"
    assert order("2027-01-15") == "gA gB mB mA"


@pytest.mark.parametrize("name", venue_fuzz_support.TARGETS)
@given(data=st.data())
def test_a_seed_with_some_bytes_changed_finds_no_fault(name, data):
    target, seeds = venue_fuzz_support.TARGETS[name]
    seed = data.draw(st.sampled_from(list(seeds())))
    at = data.draw(st.integers(0, len(seed)))
    put = data.draw(st.sampled_from([b"", b"\\u001b", b"%1b", b"9" * 30]) | st.binary(max_size=3))
    target(seed[:at] + put + seed[at + data.draw(st.integers(0, 2)) :])


def test_the_daemon_checks_and_limits_the_venues_scores():
    def offer(*scores):
        router.call(Call("org.funfair.venue.SetScores", {"scores": list(scores)}))

    shown = []
    router = Router([VenueMethods(shown.append, id)])
    score = {"game": "maze", "score": 1, "cabinet": "hall"}
    for bad in ({"player": "\n"}, {"cabinet": "x" * 65}, {"score": 2**63}, {"score": "1"}):
        with pytest.raises(VarlinkError, match="InvalidParameter"):
            offer(score | bad)
    with pytest.raises(VarlinkError, match="InvalidParameter"):
        offer(*[score] * 101)
    offer(*[score] * 9, score | {"game": "simon"})
    assert [[each.game for each in scores] for scores in shown] == [["maze"] * 5 + ["simon"]]
