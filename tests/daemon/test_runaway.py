"""A call into a game that does not return: it is broken off, or else the game is set aside."""

import contextlib
import os
import signal
import sys
import threading
import types

import pytest

from funfair.daemon import runaway
from funfair.daemon.config.loader import Source, load_config
from funfair.daemon.runaway import Culprit, Line, NeverReturnsError, Watch
from funfair.daemon.storage.stuck_games import StuckGames
from funfair.games.kit import Game, Needs
from funfair.games.kit.testing import Bench

from live import Daemon, funfair, until
from rig import CONFIGS, Rig, installed

GAME = """\
import re
from funfair.games.kit import Game, Needs
class Loop(Game):
    title = "Loop"
    @classmethod
    def needs(cls, settings, wiring):
        return Needs()
    def start(self):
        {}
"""


class Looping:
    """A game's `start` on a thread, and a watch on it whose clock the test moves."""

    def __init__(self, body):
        self.now, self.done = 0.0, False
        self.entered = threading.Event()
        module = types.ModuleType("loop")
        module.test = self
        exec(compile(GAME.format(body), "/games/loop.py", "exec"), vars(module))
        self.thread = threading.Thread(target=self._play, args=[module.Loop], daemon=True)
        self.thread.start()
        assert self.entered.wait(60)
        self.watch._seconds_without_a_core = lambda: 0.0

    def _play(self, game):
        self.watch, self.error = Watch(2.0, lambda: self.now), None
        try:
            Bench(game).start()
        except BaseException as error:
            self.error = error

    def look(self, times, gap=0.1):
        for _ in range(times):
            self.now += gap
            has_hope = self.watch.look()
        return has_hope

    def end(self):
        self.done = True
        self.thread.join(60)
        return self.error and (self.error.__cause__ or self.error)


@pytest.fixture(autouse=True)
def quick_turns():
    before = sys.getswitchinterval()
    sys.setswitchinterval(0.0005)
    yield
    sys.setswitchinterval(before)


LOOP = "while not test.done: test.entered.is_set() or test.entered.set()"


def test_an_endless_loop_is_broken_off():
    game = Looping(LOOP)
    game.look(23)
    game.thread.join(60)
    assert isinstance(game.end(), NeverReturnsError)


def test_a_process_that_stood_still_for_an_hour_blames_no_game():
    game = Looping(LOOP)
    assert game.look(5, gap=3600)
    assert game.end() is None


def test_the_wait_for_a_core_on_a_busy_machine_does_not_count():
    game = Looping(LOOP)
    game.watch._seconds_without_a_core = lambda: 0.9 * game.now
    assert game.look(100)
    assert game.end() is None


def test_a_call_that_blocks_is_given_up_with_its_line():
    (lock := threading.Lock()).acquire()
    Looping.lock = lock
    game = Looping("test.entered.set(); test.lock.acquire()")
    until(lambda: sys._current_frames()[game.thread.ident].f_code.co_name == "start")
    try:
        assert not game.look(40)
        assert str(game.watch.stuck_at) == "loop.py, line 9"
    finally:
        lock.release()
        game.end()


def test_a_file_that_sleeps_while_it_loads_is_broken_off(tmp_path):
    (tmp_path / "sleepy.py").write_text("import time\ntime.sleep(1000)")
    checked = funfair("check", "--config", "tv", "--game", tmp_path)
    assert "sleepy.py, line 2: NeverReturnsError" in checked.stderr


def test_details_that_had_to_be_broken_off_are_not_asked_for_again(tmp_path):
    asked = []

    class Nosy(Game):
        title = "Nosy"
        needs = classmethod(lambda *_: Needs())

        def details(self):
            asked.append(self)
            raise NeverReturnsError

    with installed(nosy=Nosy), Rig(tmp_path, "maze", 'game="nosy"') as rig:
        rig.press("stop")
        assert "NeverReturnsError" in rig.status["problems"][0]
    assert len(asked) == len(set(asked))


def test_the_staff_menu_brings_a_game_back(tmp_path):
    source = Source(CONFIGS / "starter.toml", simulate=True, set_aside={"simon": "it froze"})
    with Rig(tmp_path, "starter") as rig:
        rig.cabinet.configure(load_config(source))
        asked = []
        rig.cabinet.lobby.bring_back = lambda: asked.append(True)
        rig.set("buttons", stop=True, select=True)
        rig.until(lambda: rig.screen == "staff")
        rig.set("buttons", stop=False, select=False)
        rig.wait(1)
        rig.until(lambda: rig.details["item"] == "set aside" or rig.press("select"))
        assert rig.details["value"] == "simon"
        rig.press("start")
        assert asked


def test_a_game_that_is_loading_stays_in_the_note_while_attract_mode_moves_on(tmp_path):
    note, path = runaway.Note(), tmp_path / "stuck"
    with path.open("wb") as file, contextlib.closing(note):
        note._file = file.fileno()  # `open` would take this process's signals
        note.name_game("maze")
        with note.naming("pupil"):
            note.name_game("simon")
            assert path.read_text().strip() == "pupil"
        assert path.read_text().strip() == "simon"


def culprit(path, is_certain=True):
    return Culprit("loop", [Line(str(path), 9)], is_certain, path.stat().st_mtime_ns)


def test_a_game_stays_aside_over_restarts_until_its_file_changes(tmp_path):
    (path := tmp_path / "loop.py").touch()
    StuckGames(tmp_path).blame(culprit(path))
    assert "loop.py, line 9" in StuckGames(tmp_path).review()["loop"]
    os.utime(path, (5, 5))
    assert StuckGames(tmp_path).review() == {}


def test_a_game_that_was_only_running_at_an_abort_gets_a_second_chance(tmp_path):
    (path := tmp_path / "loop.py").touch()
    for set_aside in ([], ["loop"]):
        StuckGames(tmp_path).blame(culprit(path, is_certain=False))
        assert list(StuckGames(tmp_path).review()) == set_aside


def test_the_unit_keeps_the_note_over_a_restart():
    unit = (CONFIGS.parent / "systemd" / "funfair.service").read_text()
    assert "\nRuntimeDirectoryPreserve=restart\n" in unit


def test_a_loop_in_funfair_itself_is_no_games_fault():
    engine, daemon = runaway._CALLERS[1], runaway._DAEMON
    stack = [f"{engine}engine.py", f"{daemon}/supervisor.py", "/site-packages/systemd/daemon.py"]
    assert runaway.game_lines([Line(file, 1) for file in stack]) == []


def test_an_installed_game_that_holds_the_gil_is_set_aside_by_the_next_daemon(tmp_path):
    (tmp_path / "loop.py").write_text(GAME.format('re.match("(a+)+b", "a" * 99)'))
    (info := tmp_path / "loop-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: loop\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[funfair.games]\nloop = loop:Loop\n")
    env = {"PYTHONPATH": str(tmp_path), "WATCHDOG_USEC": "400000"}
    with Daemon("maze", "--set", 'game="loop"', env=env) as daemon:
        daemon.client._send("control.Start", {}, more=False)
        until(lambda: b"loop.py" in daemon.socket.with_suffix(".sock.stuck").read_bytes())
        daemon.end(signal.SIGKILL)
        status = daemon.start().status()
        (problem,) = status["problems"]
        assert "loop is set aside, because it froze the cabinet at loop.py, line 9" in problem
        assert status["game"] == "maze"
        daemon.call("BringBack")
        assert (daemon.status()["game"], daemon.status()["problems"]) == ("loop", [])


def test_a_screen_that_had_to_be_broken_off_is_not_tried_again(tmp_path):
    tried = []

    def loops(name):
        tried.append(name)
        raise NeverReturnsError

    class Slow(Game):
        title = "Slow"
        needs = classmethod(lambda *_: Needs())

        def show_title(self):
            loops("title")

        def show_demo(self):
            self.stage.after(1, lambda: loops("demo"))

        def show_help(self):
            loops("help")

    overrides = 'game="slow"', 'offer=["slow"]', "attract.after_seconds=1"
    with installed(slow=Slow), Rig(tmp_path, "maze", *overrides) as rig:
        rig.wait(45)
        rig.press("start")
        assert (rig.screen, len(rig.status["problems"])) == ("title", 3)
    assert tried == ["title", "demo", "help"]
