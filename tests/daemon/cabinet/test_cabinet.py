"""The whole path on a fake clock: chip model, gatekeeper, driver, game and back."""

import pytest

from funfair.games.engine import DeviceDownError, WrongPhaseError

from maze_bot import MazeBot
from rig import Rig


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path, "funfair", "blank_seconds=20") as rig:
        yield rig


def device(rig, name):
    return next(each for each in rig.status["devices"] if each["name"] == name)


@pytest.mark.parametrize("config", ["funfair", "starter", "maze"])
def test_the_maze_is_played_from_button_to_score(tmp_path, config):
    with Rig(tmp_path, config, *MazeBot.QUICK) as rig:
        rig.press("start")
        rig.wait(0.5)
        assert rig.get("mp3") == {"track": 2, "volume": 20}
        assert abs(int(rig.get("digits")["text"]) - rig.details["seconds_left"]) <= 1
        rig.play(MazeBot())
        score = rig.details["score"]
        won = {"play_id": 1, "game": "maze", "outcome": "won", "score": score, "stored": True}
        assert rig.status["last_result"] == won | {"player": None}
    with Rig(tmp_path, config) as rig:
        rig.wait(0.1)
        assert rig.get("digits")["text"].strip() == str(score)


def test_select_steps_through_the_offer_and_skips_what_is_down(tmp_path):
    with Rig(tmp_path, "funfair", 'offer=["simon", "maze", "coach"]') as rig:

        def step():
            rig.press("select")
            return rig.status["game"]

        assert [step() for _ in range(4)] == ["coach", "simon", "maze", "coach"]
        rig.fault("accelerometer", "absent")
        rig.wait(3)
        assert [step() for _ in range(2)] == ["simon", "simon"]


def test_an_unplugged_accelerometer_pauses_the_maze_and_comes_back(rig):
    rig.do("start")
    rig.fault("accelerometer", "absent")
    rig.wait(1)
    assert rig.status["paused_because"] == "accelerometer is down"
    assert "no answer at 0x53" in device(rig, "accelerometer")["detail"]
    with pytest.raises(DeviceDownError, match="accelerometer"):
        rig.do("resume")
    rig.fault("accelerometer", "none")
    rig.wait(3)
    ball = rig.details["ball"]
    rig.press("start")
    rig.set("accelerometer", x=0.4, y=0, z=0.9)
    rig.wait(0.5)
    assert rig.details["ball"][0] > ball[0]


def test_the_maze_goes_on_without_its_sound(rig):
    rig.do("start")
    rig.fault("mp3", "absent")
    rig.until(lambda: device(rig, "mp3")["state"] == "down")
    assert rig.phase == "playing"


def test_stop_silences_the_cabinet(rig):
    rig.do("start")
    rig.wait(1)
    rig.press("stop")
    rig.wait(0.5)
    assert (rig.phase, rig.get("mp3")["track"], rig.get("buzzer")["hz"]) == ("idle", None, 0)


def test_a_blanked_cabinet_is_dark_and_samples_nothing(rig):
    def bytes_moved():
        buses = rig.status["performance"]["buses"]
        return sum(bus["bytes"] for bus in buses if bus["name"] != "matrix")

    rig.wait(21)
    assert rig.screenshot().getbbox() is None
    assert rig.get("digits")["text"].strip() == ""
    before = bytes_moved()
    rig.wait(10)
    assert bytes_moved() - before < 1000
    rig.press("start")
    assert rig.phase == "idle"
    assert rig.screenshot().getbbox() is not None


@pytest.mark.parametrize("command", ["pause", "resume"])
def test_a_command_in_the_wrong_phase_is_refused(rig, command):
    with pytest.raises(WrongPhaseError, match=f"cannot {command} while the cabinet is idle"):
        rig.do(command)


def test_play_goes_on_when_nothing_can_be_stored(tmp_path):
    (tmp_path / "file").touch()
    with Rig(tmp_path / "file" / "state", "maze", *MazeBot.QUICK) as rig:
        rig.do("start")
        rig.play(MazeBot())
        status = rig.status
        assert (status["phase"], status["last_result"]["stored"]) == ("over", False)
        assert [problem.split(":")[0] for problem in status["problems"]] == [
            "scores are not being saved",
            "plays are not being recorded",
        ]
