"""The first boot, on a made-up Pi."""

import itertools
import subprocess
import sys
import zipfile

import pytest

from funfair.daemon.card import product

from card_support import Pi, PowerCut, write


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path)


def test_it_installs_the_cards_files_and_says_so(pi):
    write(pi.places.card, {"games/quiz.py": "quiz", "README.txt": "", "games.txt": "evil"})

    report = pi.boot()

    assert pi.settings == {"funfair.toml": "volume = 1\n", "games/quiz.py": "quiz"}
    assert "This card was taken" in report
    assert "games.txt is not used" in report
    assert "Funfair one is running." in report
    assert pi.reboots == 0


def test_it_reboots_once_for_new_boot_settings(pi):
    write(pi.places.card, {"funfair.toml": "needs_i2c = 1"})

    pi.boot()
    pi.boot()

    assert (pi.reboots, pi.installs) == (1, 1)


def test_it_waits_for_the_network_and_then_the_clock(pi):
    pi.network_from, pi.clock_from = 1000, 1050

    pi.boot()

    assert pi.seconds == 1050
    assert {"Waiting for the network", "Waiting for the clock"} <= set(pi.screen)
    assert any("plug in a cable" in line for line in pi.screen)


def test_a_network_that_blocks_time_servers_only_delays_it(pi):
    pi.clock_from = 10**9

    assert "is running" in pi.boot()


def test_a_failed_install_is_tried_again_less_and_less_often(pi):
    pi.install_failures = 5

    assert "is running" in pi.boot()
    assert pi.seconds == 30 + 60 + 300 + 900 + 900
    assert "apt failed" in pi.screen


def test_a_mistake_waits_for_its_owner(pi):
    write(pi.places.card, {"funfair.toml": "\ncolume = 1"})
    assert "funfair.toml, line 2: colume: unknown key" in pi.boot()

    write(pi.places.card, {"funfair.toml": "volume = 2"})
    assert "is running" in pi.boot()


def test_a_config_that_was_mended_over_ssh_is_not_overwritten(pi):
    write(pi.places.card, {"funfair.toml": "colume = 1"})
    pi.boot()
    write(pi.places.settings, {"funfair.toml": "volume = 9"})

    assert "funfair.toml was changed over SSH" in pi.boot()
    assert pi.settings == {"funfair.toml": "volume = 9"}


def test_a_backup_is_restored_at_the_first_boot_only(pi):
    write(pi.places.card, {"backup.zip": '[{"play_id": 1, "game": "maze", "score": 7}]'})

    pi.boot()
    pi.play(8)
    pi.boot()

    assert [play["score"] for play in pi.plays] == [7, 8]


def test_a_power_cut_at_any_step_only_delays_it(tmp_path):
    for step in itertools.count(1):
        pi = Pi(tmp_path / str(step))
        pi.cut_at = step
        try:
            pi.boot()
            break
        except PowerCut:
            assert "Funfair one is running." in pi.boot()
            assert pi.settings == {"funfair.toml": "volume = 1\n"}
    assert step > 5


def test_it_runs_from_the_wheel_with_no_library_installed(tmp_path):
    (tmp_path / "funfair.whl").write_bytes(product.pack())
    zipfile.ZipFile(tmp_path / "funfair.whl").extractall(tmp_path)

    script = "import funfair.daemon.card.first_boot as it; print(it.__file__)"
    found = subprocess.check_output([sys.executable, "-S", "-B", "-E", "-c", script], cwd=tmp_path)

    assert found.decode().startswith(str(tmp_path))
