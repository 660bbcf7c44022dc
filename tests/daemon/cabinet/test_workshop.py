import pytest

from funfair.daemon.client.blocking import Client, ClientError

from live import Daemon, until


@pytest.fixture
def daemon():
    with Daemon("maze") as daemon:
        yield daemon


def games_are_back(daemon):
    try:
        daemon.call("Start")
    except ClientError:
        return False
    return True


def test_a_self_test_passes_or_fails_by_the_answers(daemon):
    passed = daemon.cli("selftest", "buzzer", input="y\n" * 9)
    assert (passed.returncode, "passed" in passed.stdout) == (0, True)
    failed = daemon.cli("selftest", "buzzer", input="n\n")
    assert (failed.returncode, "FAILED" in failed.stdout) == (1, True)
    assert games_are_back(daemon)


def test_a_calibration_outlives_a_restart(daemon):
    daemon.set("accelerometer", x=0.15, y=0, z=0.98)
    assert "Stored" in daemon.cli("calibrate", "accelerometer", input="\n" * 9).stdout
    daemon.end()
    daemon.start().set("accelerometer", x=0.15, y=0, z=0.98)
    daemon.call("Start")
    first = daemon.status()["details"]
    until(lambda: daemon.status()["details"]["seconds_left"] < first["seconds_left"] - 0.7)
    assert daemon.status()["details"]["ball"] == first["ball"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [(("calibrate", "mp3"), "nothing to calibrate"), (("selftest", "lcd"), "the config has none")],
)
def test_what_cannot_be_done_is_refused(daemon, command, cause):
    refused = daemon.cli(*command)
    assert (refused.returncode, cause in refused.stdout + refused.stderr) == (1, True)


def test_a_play_is_never_cut_short(daemon):
    daemon.call("Start")
    with pytest.raises(ClientError, match="a game is in play"):
        daemon.converse("SelfTest", "buzzer")
    assert daemon.status()["phase"] == "playing"


@pytest.mark.parametrize("ending", ["leave", "Stop", "Reload", "button"])
def test_games_wait_until_the_procedure_ends(daemon, ending):
    with Client(daemon.socket) as client:
        lines = client.stream("workshop.SelfTest", device="buzzer")
        next(lines)
        assert not games_are_back(daemon)
        if ending == "button":
            daemon.set("buttons", stop=True)
        elif ending != "leave":
            daemon.call(ending)
        if ending != "leave":
            with pytest.raises(ClientError, match="cut short"):
                list(lines)
    until(lambda: games_are_back(daemon))
