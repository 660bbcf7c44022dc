"""Fuzz targets for what arrives over MQTT. fuzz_targets.py says what a target is."""

import json
from types import SimpleNamespace

from funfair.daemon.control.varlink import LARGEST_REQUEST, Call, Router
from funfair.daemon.control.venue_methods import VenueMethods
from funfair.daemon.mqtt.commands import parse_command
from funfair.daemon.mqtt.messages import Boards, MessageError
from funfair.daemon.mqtt.neighbours import Neighbours
from funfair.daemon.mqtt.survey import KINDS, summarise

HARMLESS = {
    f"control.{name}" for name in ("Select", "SetVolume", "SetLanguage", "Open", "Close", "Stop")
}
ENTRY = {"play_id": 1, "score": 90, "ended_at": "2027-01-15T08:00:00Z", "player": "ADA"}


def command(data):
    control, _, payload = data.partition(b"||")
    try:
        method, parameters = parse_command(control.decode(errors="replace"), payload, False)
        assert method in HARMLESS
        logged = "".join(map(str, parameters.values()))
    except MessageError as error:
        logged = str(error)
    assert logged.isprintable()


def command_seeds():
    yield from (b"game||maze", b"volume||12.0", b"open||ON", b"open||OFF", b"stop||PRESS")
    yield b"language||de"


def _texts(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _texts(each)


def venue(data):
    """Whatever another cabinet says, only printable text comes out, and the daemon takes it."""
    name, _, payload = data.partition(b"||")
    topic = f"funfair/{name.decode(errors='replace').replace('/', '')}"
    found = summarise({f"{topic}/{kind}": payload for kind in KINDS})
    assert all(text.isprintable() for text in _texts(found))
    json.dumps(found, allow_nan=False)

    games = [{"name": "maze", "lowest_score_wins": False}]
    neighbours = Neighbours(
        SimpleNamespace(name="own", games=games, boards=Boards(day="2027-01-15", boards=[]))
    )
    neighbours.hear(f"{topic}/boards", payload)
    scores = {"scores": neighbours.best()}
    assert len(json.dumps(scores)) < LARGEST_REQUEST
    Router([VenueMethods(id, id)]).call(Call("org.funfair.venue.SetScores", scores))


def venue_seeds():
    board = {"game": "maze", "lowest_score_wins": False, "best": [ENTRY], "today": [ENTRY]}
    state = {"version": "1", "game": "maze", "phase": "idle", "screen": "title", "open": True}
    state |= {"volume": 20, "plays_today": 1, "problems": ["\x1b[2J"], "bests": {"maze": 90}}
    play = {**ENTRY, "game": "maze", "outcome": "won", "seconds": 30.5}
    for message in ({"day": "2027-01-15", "boards": [board]}, state, {"plays": [play]}):
        yield b"hall%20east||" + json.dumps(message).encode()


TARGETS = {"command": (command, command_seeds), "venue": (venue, venue_seeds)}
