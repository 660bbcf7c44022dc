"""From a card that Imager has written to attract mode, with the real cloud-init."""

from pathlib import Path

import pytest
from machine import SwitchedOffError
from owner import CONFIG, FROM_IMAGER, IMAGERS_FILES, KEY, TAP, hasten, run_card, write

PIP_SETTINGS = "[global]\nno-index = yes\nfind-links = /payload/stock/wheels\ncompile = no"


def test_the_laptop_prepares_the_card(pi):
    with pi.system_in_a_laptop() as run:
        run(f"echo '{PIP_SETTINGS}' >/etc/pip.conf; /payload/guest/lighten")
    with pi.card_in_a_laptop() as boot:
        write(boot, IMAGERS_FILES)
        run_card(boot)
        write(boot / "funfair", {"funfair.toml": CONFIG, "games/tap.py": TAP})
        run_card(boot)
    pi.kernel_words = FROM_IMAGER


def test_it_says_on_the_screen_that_it_waits_for_the_network(pi):
    pi.switch_on()

    pi.ask("until(lambda: 'Funfair: Waiting for the network' in screen_text(), 900, step=1)")


def test_what_imager_wrote_has_been_done(pi):
    assert pi.shell("cat /etc/hostname") == "museum\n"
    assert KEY in pi.shell("cat /home/maker/.ssh/authorized_keys")
    pi.shell("ls /run/owners-bootcmd /root/owners-runcmd")


def test_it_waits_for_the_clock_too(pi):
    pi.shell("busybox ip route add default dev lo")

    pi.ask("until(lambda: 'Funfair: Waiting for the clock' in screen_text(), step=1)")
    pi.shell("busybox ip route del default; test ! -e /opt/funfair")


def test_it_tries_again_after_a_failure(pi):
    pi.shell("mkdir /opt/funfair; systemd-run --unit rival flock /opt/funfair sleep infinity")
    pi.go_online()

    pi.ask("until(lambda: 'another install is running' in report(), 900, step=1)")
    assert "will try again" in pi.report()
    pi.shell("systemctl stop rival")
    pi.ask("until(lambda: 'Funfair: Installing system packages' in screen_text(), 900, step=1)")


def test_after_a_power_cut_in_dpkg_it_installs_and_reboots(pi):
    pi.ask("until(lambda: len(list(Path('/var/lib/dpkg/updates').iterdir())) > 8, 900, step=0.2)")
    pi.pull_the_plug()
    pi.switch_on()
    pi.go_online()

    with pytest.raises(SwitchedOffError):
        pi.await_first_boot()


def test_it_comes_up_in_attract_mode_with_no_network(pi):
    hasten(pi)
    pi.switch_on()

    assert "This card was taken" in pi.await_the_card()
    pi.ask("until(lambda: status()['screen'] == 'attract', 200, step=2)")
    assert pi.status()["problems"] == []
    assert pi.shell("cat /etc/funfair/funfair.toml") == CONFIG
    assert "funfair-first-boot" not in Path("cache/first-boot-console.log").read_text("latin-1")


def test_only_the_boot_settings_have_changed_in_imagers_files(pi):
    pi.switch_off()

    with pi.card_in_a_laptop() as boot:
        assert "dtparam=spi=off" in (boot / "config.txt").read_text()
        assert {name: (boot / name).read_text() for name in IMAGERS_FILES} == IMAGERS_FILES
