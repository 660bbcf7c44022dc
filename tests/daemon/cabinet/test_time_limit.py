"""`max_play_seconds`, on the simulated cabinet and on a bench."""

import pytest

from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.loader import Source, load_config
from funfair.daemon.tools.replay import read_recording, replay
from funfair.games.kit import Game, GameSettings, Needs, air
from funfair.games.kit.duel import Duel, DuelSettings
from funfair.games.kit.testing import Bench, Cable

from rig import CONFIGS, Rig, installed


class Endless(Game):
    """Scores a point each second, and pumps."""

    title = "Endless"

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(uses=("pump", "digits"))

    def start(self):
        self.score = 0
        self.stage.every(0.99, self.tick)

    def tick(self):
        self.score += 1
        self.stage.digits.show(str(self.score))


class Rally(Duel[DuelSettings]):
    title = "Rally"
    messages = {"ball": ()}  # noqa: RUF012
    score = 7


def result_of(rig):
    return rig.status["last_result"]["outcome"], rig.status["last_result"]["score"]


def replayed(folder):
    (path,) = folder.glob("recordings/*")
    return replay(read_recording(path))


def test_the_play_ends_on_time_keeps_its_score_asks_for_initials_and_replays(tmp_path):
    overrides = ("game=endless", "max_play_seconds=12", "initials=true")
    with installed(endless=Endless), Rig(tmp_path, "maze", *overrides) as rig:
        rig.do("start")
        rig.wait(1)
        assert "left" not in rig.status["caption"]
        rig.do("pause")
        rig.wait(30)
        rig.do("resume")
        rig.wait(10.9)
        assert (rig.phase, rig.status["caption"]) == ("playing", "At most 5 seconds are left.")
        rig.wait(0.2)
        assert (rig.phase, result_of(rig)) == ("over", ("time_up", 12))
        assert rig.status["caption"].startswith("Time is up! Score: 12.")
        rig.until(lambda: rig.screen == "initials")
        assert replayed(tmp_path) == (("time_up", 12), None, [])


@pytest.mark.parametrize(
    ("game", "score"),
    [
        ("maze", 0),
        ("balloon", None),
        ("coach", 0),
        ("simon", None),
        ("simon-classic", None),
        ("mastermind", None),
        ("mastermind-solo", None),
    ],
)
def test_each_built_in_game_is_ended_and_replays(tmp_path, game, score):
    with Rig(tmp_path, "funfair", f"game={game}", f"games.{game}.max_play_seconds=1") as rig:
        rig.do("start")
        rig.wait(1.5)
        assert (rig.screen, result_of(rig)) == ("game", ("time_up", score))
        assert replayed(tmp_path) == (("time_up", score), None, [])


def test_the_pump_stops(tmp_path):
    class Pumping(Endless):
        def start(self):
            pump = self.stage.device("pump", air.Pump)
            self.stage.device("valve", air.Valve).vent()  # the pump runs only into counted air
            self.stage.after(39, lambda: pump.inflate(1, 100, air.FULL_INTENSITY))
            self.stage.every(0.1, pump.renew)

    with installed(pumping=Pumping), Rig(tmp_path, "funfair", "max_play_seconds=40") as rig:
        rig.do("select", "pumping")
        rig.do("start")
        rig.wait(39.9)
        assert rig.get("pump")["on"]
        rig.wait(0.11)
        assert not rig.get("pump")["on"]


@pytest.mark.parametrize("device", ["matrix", "lcd", "digits", "buzzer"])
def test_each_kind_of_display_warns(device):
    def shown(**limit):
        bench = Bench(Endless, devices=[device], **limit)
        bench.start()
        bench.wait(19)
        before = bench.calls(device)[-1:]
        bench.wait(6)
        return before, bench.calls(device)[-1:]

    (before, after), (before_free, after_free) = shown(max_play_seconds=30), shown()
    assert before == before_free
    assert after != after_free


@pytest.mark.parametrize(
    ("members", "result"),
    [
        ({"lowest_score_wins": True}, ("time_up", None)),
        ({"lowest_score_wins": True, "score_so_far": lambda _: 99}, ("time_up", 99)),
        ({"start": lambda _: None, "details": lambda _: {"score": 4}}, ("time_up", 4)),
        ({"start": lambda _: None, "score": lambda _: 4}, ("time_up", None)),
        ({"start": lambda g: g.stage.after(3, lambda: g.stage.finish("won", 1))}, ("won", 1)),
    ],
)
def test_the_score_so_far_of_somebodys_own_game(members, result):
    bench = Bench(type("Own", (Endless,), members), max_play_seconds=3)
    bench.start()
    bench.wait(5)
    assert bench.result == result


def test_a_score_that_is_no_whole_number_is_the_games_mistake():
    bench = Bench(type("Own", (Endless,), {"score_so_far": lambda _: "3"}), max_play_seconds=1)
    bench.start()
    with pytest.raises(ValueError, match="a score is a whole number"):
        bench.wait(1)


def linked(*limits):
    return [Bench(Rally, devices=["matrix", "link"], max_play_seconds=each) for each in limits]


def test_linked_plays_end_together_however_long_one_waited_or_paused():
    one, other = linked(10, 10)
    cable = Cable(one, other)
    one.start()
    cable.wait(20)
    other.start()
    cable.wait(2)
    other.press("start")
    cable.wait(20)
    other.press("start")
    cable.wait(7)
    assert (one.phase, other.phase) == ("playing", "playing")
    cable.wait(2)
    assert one.result == other.result == ("time_up", 7)


@pytest.mark.parametrize(("limit", "score"), [(60, 7), (None, None)])
def test_a_rival_with_a_longer_limit_keeps_its_score(limit, score):
    one, other = linked(3, limit)
    cable = Cable(one, other)
    one.start()
    other.start()
    cable.wait(5)
    assert (one.result, other.result) == (("time_up", 7), ("opponent_left", score))


def limits(*overrides):
    games = load_config(Source(CONFIGS / "funfair.toml", overrides)).setup.games
    return {name: offer.max_play_seconds for name, offer in games.items()}


def test_a_games_limit_overrules_the_cabinets():
    found = limits(
        "max_play_seconds=90", "games.maze.max_play_seconds=30", "games.coach.max_play_seconds=0"
    )
    assert (found["maze"], found["coach"], found["simon"]) == (30, None, 90)
    with pytest.raises(ConfigError, match=r"games.maze.max_play_seconds: must be a number"):
        limits("games.maze.max_play_seconds=-1")


def test_a_game_whose_own_setting_has_that_name_keeps_it():
    class Own(Endless):
        class Settings(GameSettings, frozen=True):
            max_play_seconds: int = 5

    with installed(own=Own):
        source = Source(CONFIGS / "maze.toml", ["games.own.max_play_seconds=8"])
        offer = load_config(source).setup.games["own"]
    assert (offer.settings.max_play_seconds, offer.max_play_seconds) == (8, None)
