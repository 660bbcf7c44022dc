"""How soon the status shows what a sensor has told a game."""

import pytest

from funfair.games.kit import Game, Needs, Tilt

from rig import Rig, installed


class Level(Game):
    title = "Level"
    frame_seconds = None
    x = asked = 0

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(devices=("accelerometer",))

    def start(self):
        if self.frame_seconds:
            self.stage.every(self.frame_seconds, self.stage.notice_player)

    def handle(self, event):
        if isinstance(event, Tilt):
            self.x = round(event.x, 1)

    def details(self):
        self.asked += 1
        return {"x": self.x, "asked": self.asked}


@pytest.mark.parametrize(("frame_seconds", "most_asked"), [(None, 110), (1, 110), (1 / 60, 70)])
def test_a_reading_shows_by_the_next_frame_or_at_once(tmp_path, frame_seconds, most_asked):
    game = type("Level", (Level,), {"frame_seconds": frame_seconds})
    with installed(level=game), Rig(tmp_path, "maze", "game=level") as rig:
        rig.do("start")
        rig.wait(1.1)
        before = rig.details["asked"]
        rig.set("accelerometer", x=0.5)
        rig.wait(0.03)
        assert rig.details["x"] == 0.5
        rig.wait(0.97)
        assert rig.details["asked"] - before <= most_asked
