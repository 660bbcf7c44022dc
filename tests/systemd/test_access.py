"""Which kinds of device a config opens to the daemon. tests/system shows the kernel obeying."""

import re

import pytest

from funfair.daemon.system.access import update

INPUT, VIDEO, SOUND = 13, 29, 116
TV = "[devices.matrix]\nchip = 'hdmi'\n"


class Unit:
    def __init__(self, folder):
        self.config = folder / "funfair.toml"
        self.drop_in = folder / "funfair.service.d/access.conf"

    def save(self, text):
        self.config.write_text(text, encoding="utf-8")
        return update(self.config, self.drop_in)

    def allowed(self):
        text = self.drop_in.read_text() if self.drop_in.exists() else ""
        return {int(major) for major in re.findall(r"^DeviceAllow=char-(\d+) rw$", text, re.M)}


@pytest.fixture
def unit(tmp_path):
    return Unit(tmp_path)


@pytest.mark.parametrize(
    ("text", "majors"),
    [
        ("", set()),
        ("name = 'key.west'\n[devices.matrix]\n[devices.buttons]\nstart = 7", set()),
        (TV, {INPUT, VIDEO}),
        (TV + "simulate = true", set()),
        (TV + "Simulate = 'True'", set()),
        ("[Devices.Matrix]\nChip = ' HDMI '\nsimulate = 'false'", {INPUT, VIDEO}),
        ("\ufeff[devices.buzzer]\r\nchip = 'ALSA'\r\n", {SOUND}),
        ("[devices.accelerometer]\nchip = 'gamepad'", {INPUT}),
        ("[devices.buttons]\nstart = 'Gamepad.start'", {INPUT}),
        (TV + "[devices.buttons]\nstart = [7, 'key.enter']", {INPUT, VIDEO}),
    ],
)
def test_it_allows_what_the_config_uses(unit, text, majors):
    assert unit.save(text) == bool(majors)
    assert unit.allowed() == majors


def test_it_follows_an_edit_and_troubles_systemd_only_for_a_change(unit):
    assert [unit.save(text) for text in (TV, "volume = 3\n" + TV, "", "")] == [1, 0, 1, 0]
    assert unit.allowed() == set()


@pytest.mark.parametrize("text", ["[devices", "devices = 3", "[devices.matrix]\nchip = 3"])
def test_a_broken_config_takes_nothing_from_the_running_daemon(unit, text, capsys):
    unit.save(TV)

    assert not unit.save(text)
    assert unit.allowed() == {INPUT, VIDEO}
    assert "has a mistake" in capsys.readouterr().out
