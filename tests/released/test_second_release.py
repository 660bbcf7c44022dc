"""What febc736 wrote, or was given, keeps working."""

import asyncio
import runpy
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from funfair.daemon.cli import main
from funfair.daemon.mqtt.play_feed import PlayFeed

from rig import Rig, installed

SECOND = Path(__file__).with_name("febc736")
BESTS = {"maze": 650, "balloon": 5, "mastermind": 5, "simon": 7, "coach": 9, "simon-classic": 3}
ENDINGS = {
    "maze": "won, score 410",
    "balloon": "player 2 lost, score 5",
    "mastermind": "won, score 5",
    "mastermind-solo": "won, score 5",
    "mastermind-solo-pressed-twice": "lost",
    "mastermind-solo-double-enter": "stopped",
    "simon": "won, score 4",
    "simon-classic": "lost, score 3",
    "simon-classic-no-answer": "lost",
    "coach": "finished, score 9",
    "coach-unattended": "finished, score 5",
    "catch": "finished, score 0",
}


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture
def plug_in():
    with installed(catch=runpy.run_path(SECOND / "plug_in/catch.py")["Catch"]):
        yield


@pytest.mark.parametrize("config", sorted(SECOND.glob("configs/*")), ids=lambda path: path.stem)
def test_a_config_starts_its_game(tmp_path, config):
    with Rig(tmp_path, config) as rig:
        rig.wait(1)
        rig.do("start")
        assert rig.phase == "playing"
        assert {device["state"] for device in rig.status["devices"]} == {"ok"}


@pytest.mark.parametrize("through_a_backup", [False, True])
def test_the_scores_and_overrides_open_whole(tmp_path, through_a_backup):
    if through_a_backup:
        run("restore", SECOND / "backup.zip", "--state-dir", tmp_path)
        assert (tmp_path / "funfair.toml").read_text() == (SECOND / "configs/maze.toml").read_text()
        assert (tmp_path / "sounds/002-hush é.wav").stat().st_size == 244
        assert '"fill_seconds": 3' in (tmp_path / "calibration.json").read_text()
    else:
        for name in ("scores.sqlite3", "overrides.json"):
            shutil.copy(SECOND / name, tmp_path)
    with Rig(tmp_path, SECOND / "configs/funfair.toml") as rig:
        scores, status = rig.cabinet.scores, rig.status
        plays = rig.result_of(scores.history(None, 100))
        assert [play.play_id for play in plays] == list(range(15, 0, -1))
        assert scores.bests.items() >= BESTS.items()
        assert [play.player for play in scores.board("maze", today=False)] == ["Özlem"]
        assert not scores.board("simon", today=True)
        assert (status["volume"], status["open"], status["problems"]) == (7, False, [])
        assert rig.cabinet.lobby.brightness_percent == 40


def test_the_bridge_goes_on_from_its_bookmark(tmp_path):
    class Cabinet:
        name, plays, asked = "Hall", SimpleNamespace(plays=[]), []

        async def plays_after(self, play_id):
            self.asked.append(play_id)
            return [SimpleNamespace(play_id=14, ended_at="2027-01-15T10:00:00Z")] * (play_id < 14)

    shutil.copytree(SECOND / "mqtt", tmp_path, dirs_exist_ok=True)
    asyncio.run(PlayFeed(Cabinet(), tmp_path).catch_up(None, None))
    assert (min(Cabinet.asked), Cabinet.asked[-1]) == (13, 14)


@pytest.mark.parametrize(("name", "ending"), ENDINGS.items())
def test_a_recording_ends_as_it_did(plug_in, name, ending):
    assert f"({ending})" in run("replay", SECOND / f"recordings/{name}.jsonl")
