"""Cabinets for the tests of what happens between plays."""

from pathlib import Path

from funfair.games.kit import Game

from rig import Rig, installed

RELEASED = Path(__file__).parents[1] / "released/38f4a8e/configs"
NEW = ("attract.after_seconds=20", "initials=true", "blank_seconds=0")


class Quick(Game):
    """Draws nothing, and is over after a second."""

    title = "Quick"
    how_to_play = "Wait."
    score = 5

    def start(self):
        self.stage.after(1, lambda: self.stage.finish("won", self.score))


def cabinets(tmp_path):
    """For a fixture: yields a maker of rigs, and closes them afterwards."""

    def make(*overrides, config=RELEASED / "funfair.toml", game=Quick):
        with installed(quick=game):
            rigs.append(Rig(tmp_path, config, "game=quick", *overrides))
        return rigs[-1]

    rigs = []
    yield make
    for rig in rigs:
        rig.time.close()


def only(tmp_path, *tables, **buttons):
    pins = "".join(f"{name} = {pin}\n" for name, pin in buttons.items())
    text = "".join(f"[devices.{name}]\n" for name in ("matrix", *tables))
    (tmp_path / "few.toml").write_text(f"{text}[devices.buttons]\n{pins}")
    return tmp_path / "few.toml"


def names(rig, today=False):
    return [play.player for play in rig.cabinet.scores.board("quick", today)]
