"""`funfair doctor` and `funfair boot-settings`, as their user sees them."""

import shutil

import pytest
from click.testing import CliRunner

from funfair.daemon.cli import main
from funfair.daemon.doctor import boot_settings, checks
from funfair.daemon.doctor.problem import as_problem

from live import CONFIGS, Daemon, until

STARTER = CONFIGS / "starter.toml"


def funfair(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture(scope="module")
def daemon():
    with Daemon("starter") as daemon:
        yield daemon


@pytest.fixture
def doctor(monkeypatch, daemon):
    """The computer that runs the tests is no cabinet, so only the daemon is examined."""
    monkeypatch.setattr(checks, "CHECKS", {})
    return lambda config=STARTER, socket=daemon.socket: funfair(
        "doctor", "--config", config, "--socket", socket
    )


def test_a_healthy_cabinet(doctor):
    result = doctor()

    assert result.exit_code == 0
    assert "No problem found" in result.output
    assert "note  Config\n      staff: any visitor who holds stop and select" in result.output


def test_a_problem_with_the_computer_is_printed_with_its_fix(doctor):
    checks.CHECKS["Power"] = lambda _machine, _needs: [checks.Problem("too low", "a new supply")]

    result = doctor()

    assert result.exit_code == 1
    assert "FAIL  Power\n      too low\n        fix: a new supply\nok    Devices\n" in result.output


def test_a_doubt_is_printed_and_fails_nothing(doctor):
    checks.CHECKS["Log"] = lambda _machine, _needs: [checks.Doubt("in RAM", "install")]

    result = doctor()

    assert result.exit_code == 0
    assert "note  Log\n      in RAM\n" in result.output


def test_a_chip_that_does_not_answer(doctor, daemon):
    daemon.fault("accelerometer", "absent")
    until(lambda: daemon.device("accelerometer")["state"] == "down")

    result = doctor()
    daemon.fault("accelerometer", "none")
    until(lambda: daemon.device("accelerometer")["state"] == "ok")

    assert result.exit_code == 1
    assert "accelerometer is down: no answer at 0x53 on /dev/i2c-1\n" in result.output
    assert "fix: check SDA and SCL, or try address = 0x1D" in result.output


def test_a_device_that_was_added_without_a_reload(doctor, tmp_path):
    config = shutil.copy(STARTER, tmp_path)
    with open(config, "a") as file:
        file.write("[devices.expander]\n")

    assert "differs in expander\n        fix: funfair reload" in doctor(config).output


def test_no_daemon(doctor, tmp_path):
    assert "not checked: no daemon is running" in doctor(socket=tmp_path / "none").output


def test_a_bad_config_is_the_only_finding(doctor, tmp_path):
    (tmp_path / "bad.toml").write_text("volum = 3\n")

    result = doctor(tmp_path / "bad.toml")

    assert result.exit_code == 1
    assert "did you mean volume?" in result.output
    assert "Devices" not in result.output


@pytest.mark.parametrize(
    "cause", ["no permission to open /dev/i2c-1", "the library exited; it needs root"]
)
def test_the_doctor_never_sends_its_patient_to_the_doctor(cause):
    problem = as_problem("it is down", f"{cause}: run `funfair doctor` for the fix", "see the log")

    assert problem == (f"it is down: {cause}", "see the log")


@pytest.fixture
def boot(tmp_path, monkeypatch):
    monkeypatch.setattr(boot_settings, "BOOT_FOLDER", tmp_path)
    return tmp_path


def test_boot_files_change_only_when_asked(boot):
    (boot / "config.txt").write_text("")
    (boot / "cmdline.txt").write_text("rootwait\n")

    assert "dtparam=i2c_arm=on" in funfair("boot-settings", "--config", STARTER).output
    assert (boot / "config.txt").read_text() == ""
    assert "config.txt.funfair-1" in funfair("boot-settings", "--config", STARTER, "--apply").output
    assert "already suit" in funfair("boot-settings", "--config", STARTER).output


@pytest.mark.parametrize("config", sorted(CONFIGS.glob("*.toml")), ids=lambda path: path.stem)
def test_off_a_pi_each_shipped_wiring_says_what_a_pi_would_need(boot, config):
    result = funfair("boot-settings", "--config", config)

    assert result.exit_code == 0
    assert "A Pi would need" in result.output
    assert ("no change" if config.stem == "tv" else "dtparam=") in result.output


def test_an_overlay_on_a_pin_of_the_wiring_is_never_called_done(boot):
    (boot / "config.txt").write_text("dtoverlay=hifiberry-dac\n")
    (boot / "cmdline.txt").write_text("rootwait\n")

    result = funfair("boot-settings", "--config", "starter", "--apply")

    assert result.exit_code == 1
    assert "GPIO19 from pump" in result.output
    assert "take out line 1 of config.txt" in result.output
    assert (boot / "config.txt").read_text() == "dtoverlay=hifiberry-dac\n"


def test_applying_to_a_folder_with_no_boot_files_fails(boot):
    result = funfair("boot-settings", "--config", STARTER, "--apply", "--boot-dir", boot / "card")

    assert result.exit_code == 1
    assert "card/config.txt: No such file" in result.output
