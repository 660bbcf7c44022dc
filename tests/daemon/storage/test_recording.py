import json

import pytest
from PIL import Image

from funfair.daemon.tools.replay import RecordingError, parse_recording, read_recording, replay
from funfair.games.kit import Canvas
from funfair.games.maze.game import Maze
from funfair.games.maze.rules import Attempt

from bots import BOTS
from live import funfair
from maze_bot import MazeBot
from rig import Rig


def recordings(folder):
    return sorted((folder / "recordings").glob("*.jsonl"))


def roll_for(rig, seconds):
    rig.do("start")
    rig.set("accelerometer", x=-0.2, y=0.2, z=0.95)
    rig.wait(seconds)
    rig.do("stop")


@pytest.fixture(scope="module")
def lines(tmp_path_factory):
    folder = tmp_path_factory.mktemp("state")
    with Rig(folder, "maze") as rig:
        roll_for(rig, 2)
    return recordings(folder)[0].read_text().splitlines()


@pytest.mark.parametrize("game", BOTS)
def test_a_play_with_a_pause_replays_exactly_in_another_process(tmp_path, game):
    bot = BOTS[game](1)
    with Rig(tmp_path, "funfair", f"game={game}", *bot.QUICK) as rig:
        rig.do("start")
        rig.wait(1.3)
        rig.do("pause")
        rig.wait(2.1)
        rig.do("resume")
        rig.play(bot)
        assert rig.phase == "over"
        outcome = rig.status["last_result"]["outcome"]
    replayed = funfair("replay", *recordings(tmp_path))
    assert replayed.returncode == 0, replayed.stderr
    assert f"{game}: the outputs are identical" in replayed.stdout
    assert f"({outcome}" in replayed.stdout


def test_a_gif_lasts_as_long_as_the_play(tmp_path, lines):
    (tmp_path / "play.jsonl").write_text("\n".join(lines))
    assert funfair("replay", tmp_path / "play.jsonl", "--gif", tmp_path / "a.gif").returncode == 0
    with Image.open(tmp_path / "a.gif") as gif:
        milliseconds = 0
        for frame in range(gif.n_frames):
            gif.seek(frame)
            milliseconds += gif.info["duration"]
        assert gif.size == (256, 256)
        assert milliseconds == pytest.approx(2000 + 2000, abs=100)  # the last frame is held


@pytest.mark.parametrize("where", [(Attempt, "step"), (Maze, "handle"), (Maze, "details")])
def test_a_game_that_raised_raises_again(tmp_path, monkeypatch, where):
    original = getattr(*where)

    def raise_after_a_second(self, *args):
        attempt = getattr(self, "attempt", self)
        if attempt and attempt.seconds - attempt.seconds_left > 1:
            raise ZeroDivisionError
        return original(self, *args)

    monkeypatch.setattr(*where, raise_after_a_second)
    with Rig(tmp_path, "maze") as rig:
        rig.do("start")
        rig.wait(2)
        assert (rig.phase, rig.status["last_result"]["outcome"]) == ("idle", "error")
    assert isinstance(replay(read_recording(*recordings(tmp_path))).error, ZeroDivisionError)


@pytest.mark.parametrize("tail", ["", "\0" * 100])
def test_a_cut_off_file_replays_as_far_as_it_goes(lines, tail):
    text = "\n".join(lines[:101])
    for cut in range(1, len(lines[100]) + 2):
        recording = parse_recording(text[:-cut] + tail)
        assert (len(recording.steps), recording.end) == (99, None)
    assert replay(recording) == (None, None, [])
    assert recording.seconds > 0.9


def test_a_file_that_an_editor_saved_replays(tmp_path, lines):
    (tmp_path / "play.jsonl").write_bytes("\r\n".join([*lines, "", ""]).encode("utf-8-sig"))
    assert replay(read_recording(tmp_path / "play.jsonl")).result.outcome == "stopped"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"settings": {"time_scale": 2}}, "differs: the outputs part ways"),
        ({"rules_version": 99}, "was played under newer rules"),
        ({"version": 99, "wiring": None}, "is from a newer Funfair"),
        ({"game": "chess"}, "'chess', which is not installed"),
        ({"format": "other"}, "is not a Funfair recording"),
        ({"settings": {"levels": 0}}, "is not a Funfair recording"),
    ],
)
def test_another_header(lines, change, message):
    header = json.dumps(json.loads(lines[0]) | change)
    with pytest.raises(RecordingError, match=message):
        replay(parse_recording("\n".join([header, *lines[1:]])))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("garbage", "damaged at line 51"),
        ('[0.5, 0, ["no_such_event"]]', "damaged at line 51"),
        ("[1e300, 0, null]", "its time jumps"),
        ("[-1, 0, null]", "its time jumps"),
    ],
)
def test_a_damaged_line(lines, line, message):
    with pytest.raises(RecordingError, match=message):
        replay(parse_recording("\n".join([*lines[:50], line, *lines[50:]])))


def test_changed_art_is_reported_and_the_rest_is_still_checked(lines, monkeypatch):
    monkeypatch.setattr(Canvas, "rect", lambda *_: None)
    monkeypatch.setattr(Canvas, "text", lambda *_, **__: None)
    replayed = replay(parse_recording("\n".join(lines)))
    assert replayed.result.outcome == "stopped"
    assert [note.split(" could")[0] for note in replayed.not_compared] == ["The pictures"]


def test_a_recording_of_older_rules_is_played_by_them_and_has_its_result_checked(
    lines, monkeypatch
):
    recorded, start = Maze.rules_version, Maze.start

    def polished_start(self):
        start(self)
        self.stage.buzzer.play([(440, 1)])
        if self.stage.rules_version > recorded or not keeps_old_rules:
            self.stage.finish("lost")

    monkeypatch.setattr(Maze, "rules_version", recorded + 1)
    monkeypatch.setattr(Maze, "start", polished_start)
    keeps_old_rules = True
    assert "Sounds and other" in replay(parse_recording("\n".join(lines))).not_compared[0]
    keeps_old_rules = False
    with pytest.raises(RecordingError, match="ends differently: lost"):
        replay(parse_recording("\n".join(lines)))


def test_a_gif_never_replaces_its_recording(tmp_path, lines):
    (tmp_path / "play").write_text("\n".join(lines))
    (tmp_path / "link.gif").symlink_to(tmp_path / "play")
    refused = funfair("replay", tmp_path / "play", "--gif", tmp_path / "link.gif")
    assert "would overwrite the recording" in refused.stderr
    assert (tmp_path / "play").read_text() == "\n".join(lines)


def test_the_oldest_recordings_make_room_and_other_files_stay(tmp_path):
    (tmp_path / "recordings").mkdir()
    (tmp_path / "recordings" / "notes.txt").write_text("mine")
    for number in range(1, 6):
        (tmp_path / "recordings" / f"{number:06}-maze.jsonl").write_bytes(bytes(300_000))
    with Rig(tmp_path, "maze", "recordings_megabytes=1", "games.maze.time_scale=10") as rig:
        roll_for(rig, 60)
    assert [path.name[:6] for path in recordings(tmp_path)] == ["000004", "000005", "000006"]
    assert sum(path.stat().st_size for path in recordings(tmp_path)) <= 1_000_000
    assert read_recording(recordings(tmp_path)[-1]).end is None
    assert (tmp_path / "recordings" / "notes.txt").read_text() == "mine"


def test_a_short_play_is_written_once_and_only_if_wanted(tmp_path):
    for megabytes in (0, 1):
        with Rig(tmp_path, "maze", f"recordings_megabytes={megabytes}", *MazeBot.QUICK) as rig:
            rig.do("start")
            rig.wait(5)
            assert recordings(tmp_path) == []
            rig.do("stop")
            assert len(recordings(tmp_path)) == megabytes


def test_a_play_that_could_not_be_written_is_tried_again(tmp_path, lines):
    (in_the_way := tmp_path / "recordings").write_text("")
    with Rig(tmp_path, "maze") as rig:
        roll_for(rig, 2)
        assert "not being recorded" in rig.status["problems"][0]
        in_the_way.unlink()
    assert recordings(tmp_path)[0].read_text().splitlines() == lines
