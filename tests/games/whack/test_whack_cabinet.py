"""Whack-a-Mole on whole cabinets: the booth, and those that were wired before it came."""

from importlib.metadata import EntryPoint

import pytest

from funfair.daemon.config.games import catalogue
from funfair.daemon.config.loader import Source, load_config
from funfair.games.kit import Game

from rig import Rig
from whack_bot import WhackBot

COLOURS_AND_DIGITS = """
[devices.buttons]
start = 5
red = 6
green = 12
yellow = 13
blue = 16
[devices.digits]
chip = "tm1637"
data_pin = 20
clock_pin = 21
"""


class Own(Game):
    title = "Own"


def test_a_coin_buys_a_play_that_works_every_part_of_the_booth(tmp_path):
    with Rig(tmp_path, "booth", *WhackBot.QUICK) as rig:
        rig.wait(1)
        rig.press("start")
        assert rig.phase == "idle"
        rig.press("coin")
        rig.press("start")
        bot, lit, strips = WhackBot(slip_percent=0), set(), set()
        while rig.phase == "playing":
            bot.step(rig.details, rig)
            rig.wait(0.05)
            lit.update(name for name, on in rig.get("leds").items() if on)
            strips.add(str(rig.get("glow")["pixels"]))
        assert rig.status["last_result"]["score"] > 20
        assert rig.status["credits"] == 0
        assert len(lit) == 9
        assert len(strips) > 20
        assert (rig.get("bell")["pulses"], rig.get("bell")["on"]) == (5, False)
        assert rig.get("flap")["degrees"] > 30
        assert {device["state"] for device in rig.status["devices"]} == {"ok"}


@pytest.mark.parametrize("name", ["zap", "whack"])
def test_a_cabinet_that_began_on_its_owners_game_still_does(tmp_path, monkeypatch, name):
    (path := tmp_path / "own.toml").write_text(COLOURS_AND_DIGITS)
    entry = EntryPoint(name, f"{__name__}:Own", catalogue.ENTRY_POINT_GROUP)
    monkeypatch.setattr(catalogue, "entry_points", lambda group: [entry])
    catalogue.installed_games.cache_clear()
    try:
        config = load_config(Source(path))
    finally:
        catalogue.installed_games.cache_clear()
    assert config.setup.games[config.setup.first_game].game is Own
    assert not config.setup.games["whack"].lacking
    assert config.warnings == []
