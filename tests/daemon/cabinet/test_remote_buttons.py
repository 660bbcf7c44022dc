"""Buttons that a client holds down."""

import pytest

from funfair.daemon.cabinet.remote_buttons import LEASE_SECONDS, RemoteButtons

from rig import Rig


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path, "funfair", "staff.code=[]") as rig:
        buttons = RemoteButtons(rig.cabinet.game)
        rig.move = lambda action, *names: [rig.result_of(buttons.move(n, action)) for n in names]
        rig.wait(1)
        yield rig


@pytest.mark.parametrize(
    ("gap_seconds", "screen"), [(1, "staff"), (LEASE_SECONDS + 0.1, "title")], ids=["kept", "lost"]
)
def test_a_hold_opens_the_staff_menu_only_while_its_client_keeps_it_up(rig, gap_seconds, screen):
    rig.move("press", "stop", "select")
    for _ in range(6):
        rig.wait(gap_seconds)
        rig.move("keep", "stop", "select")
    assert rig.screen == screen


def test_only_a_press_is_a_press(rig):
    rig.move("keep", "start")
    rig.move("release", "start")
    assert rig.phase == "idle"
    for _ in range(2):
        rig.move("press", "start")
        rig.wait(1)
        assert rig.phase == "playing"
    rig.move("release", "start")
    rig.move("press", "start")
    assert rig.phase == "paused"
