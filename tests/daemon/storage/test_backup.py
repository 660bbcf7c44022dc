import contextlib
import itertools
import json
import os
import shutil
import sqlite3
import unicodedata
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from funfair.daemon.cli import main
from funfair.daemon.paths import SYSTEM_CONFIG
from funfair.daemon.storage import contents as listed
from funfair.daemon.storage import files, replacement
from funfair.daemon.storage.backup import BackupError, unpack_backup, write_backup
from funfair.daemon.storage.contents import SOUNDS
from funfair.daemon.storage.replacement import UnfinishedError
from funfair.daemon.storage.restore import restore_backup
from funfair.drivers.sound.alsa import AlsaMp3Settings

from live import Daemon
from rig import Rig

RELEASED = Path(__file__).parents[2] / "released/38f4a8e"


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert (result.exit_code, type(result.exception or SystemExit())) == (status, SystemExit)
    return result.output


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def plays(state):
    with contextlib.closing(sqlite3.connect(state / "scores.sqlite3")) as file:
        return file.execute("SELECT * FROM plays").fetchall()


@pytest.fixture
def old(tmp_path):
    (state := tmp_path / "old #1?").joinpath("sounds").mkdir(parents=True)
    for name in ("scores.sqlite3", "calibration.json", "configs/maze.toml"):
        shutil.copy(RELEASED / name, state)
    (state / "overrides.json").write_text("{}")
    (state / "sounds/001 é.mp3").write_bytes(b"tune")
    (state / "games.txt").write_text("/home/pi/catch")
    (state / "recordings").mkdir()
    (state / "recordings/000001-maze.jsonl").write_text("a play")
    os.utime(state / "overrides.json", (0, 0))
    return state


@pytest.fixture
def backup(tmp_path, old):
    run(
        "backup", file := tmp_path / "backup.zip", "--state-dir", old, "--config", old / "maze.toml"
    )
    return file


@pytest.fixture
def new(tmp_path):
    (state := tmp_path / "new").mkdir()
    for name in ("scores.sqlite3", "scores.sqlite3-journal", "funfair.toml"):
        (state / name).write_text(f"the earlier {name}")
    return state


def test_a_fresh_card_is_brought_to_the_same_state(tmp_path, old, backup):
    state, config = tmp_path / "var/funfair", tmp_path / "etc/cabinet.toml"
    run("restore", backup, "--state-dir", state, "--config", config)
    assert plays(state) == plays(old)
    beside = contents(config.parent)
    beside["maze.toml"] = beside.pop("cabinet.toml")
    assert beside.keys() == {"maze.toml", "games.txt", "sounds/001 é.mp3"}
    unread = {"scores.sqlite3": None}
    assert contents(state) | beside | unread == contents(old) | unread


def test_the_tunes_that_are_backed_up_are_those_that_the_service_plays():
    assert Path(AlsaMp3Settings().folder) == SYSTEM_CONFIG.with_name(SOUNDS)


def test_what_is_replaced_is_set_aside_each_time(old, backup, new):
    before = contents(new)
    for _ in range(2):
        run("restore", backup, "--state-dir", new)
    assert (new / "funfair.toml.before-restore-1").read_bytes() == before.pop("funfair.toml")
    assert contents(new / "before-restore-1") == before
    assert contents(new / "sounds.before-restore-1") == contents(old / "sounds")
    assert plays(new) == plays(new / "before-restore-2") == plays(old)


def test_under_sudo_the_files_go_to_the_folders_owner(backup, new, monkeypatch):
    given = {}
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setattr(os, "chown", lambda path, *owner: given.update({path.name: owner}))
    run("restore", backup, "--state-dir", new)
    assert given.keys() >= {"scores.sqlite3", "calibration.json", "sounds", "001 é.mp3"}
    assert set(given.values()) == {(new.stat().st_uid, new.stat().st_gid)}


def test_a_failure_half_way_is_undone(backup, new, monkeypatch):
    before, rename = contents(new), Path.rename

    def fail_at_the_sounds(source, target):
        if target == new / "sounds":
            raise OSError(5, "Input/output error")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", fail_at_the_sounds)
    assert "nothing was restored" in run("restore", backup, "--state-dir", new, status=1)
    assert contents(new) == before
    assert not (new / "before-restore-1").exists()


def manifest(*files, **changes):
    fields = {"format": "funfair-backup", "version": 1, "funfair": "1", "files": files}
    return {"backup.json": json.dumps(fields | changes)}


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"photo.jpg": ""}, "it has no backup.json"),
        ({"backup.json": "[]"}, "not a Funfair backup"),
        (manifest(format="other"), "another program's"),
        (manifest(version=3), "upgrade Funfair"),
        (manifest("calibration.json"), "calibration.json"),
        (manifest("sounds/../x") | {"sounds/../x": ""}, "it holds 'sounds/../x'"),
        (manifest("scores.sqlite3") | {"scores.sqlite3": "x" * 200}, "not a database"),
    ],
)
def test_a_foreign_file_is_refused_before_anything_changes(tmp_path, new, members, cause):
    with zipfile.ZipFile(file := tmp_path / "other.zip", "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    before = contents(new)
    assert cause in run("restore", file, "--state-dir", new, status=1)
    assert contents(new) == before


def test_any_wrong_or_missing_byte_is_refused_or_does_no_harm(tmp_path):
    (config := tmp_path / "a.toml").write_text("volume = 3")
    write_backup(file := tmp_path / "backup.zip", config, tmp_path / "no state")
    whole, refused = file.read_bytes(), 0
    for at, byte in enumerate(whole):
        for data in (whole[:at], whole[:at] + bytes([byte ^ 0xFF]) + whole[at + 1 :]):
            file.write_bytes(data)
            try:
                unpack_backup(file, tmp_path / "out")
            except BackupError:
                refused += 1
            else:
                assert contents(tmp_path / "out") == {"funfair.toml": b"volume = 3"}
    assert refused > len(whole)


def test_a_backup_replaces_only_a_backup_and_only_with_a_good_one(old, backup):
    run("backup", backup, "--state-dir", old)
    assert "not a backup" in run("backup", old / "scores.sqlite3", "--state-dir", old, status=1)
    assert "nothing to back up" in run("backup", backup, "--state-dir", old / "typo", status=1)
    assert "no folder" in run("backup", old / "usb/b.zip", "--state-dir", old, status=1)
    good = backup.read_bytes()
    (old / "scores.sqlite3").write_text("x" * 200)
    assert "not a database" in run("backup", backup, "--state-dir", old, status=1)
    assert backup.read_bytes() == good


def test_a_running_cabinet_can_be_backed_up_but_not_restored(tmp_path):
    file = tmp_path / "backup.zip"
    with Daemon("maze") as daemon:
        for method in ("Start", "Stop", "Start"):
            daemon.call(method)
        run("backup", file, "--socket", daemon.socket)
        assert "stop it first" in run("restore", file, "--state-dir", daemon.state, status=1)
        assert daemon.status()["phase"] == "playing"
    run("restore", file, "--state-dir", tmp_path)
    assert [play[1:3] for play in plays(tmp_path)] == [("maze", "stopped")]
    assert (tmp_path / "funfair.toml").read_bytes() == daemon.config.read_bytes()


def begin_again(state):
    (state / "scores.sqlite3").write_text("junk" * 50)
    with Rig(state, "maze") as rig:
        for _ in range(12):  # more than the backup has
            rig.cabinet.scores.add("maze", "won", 1, 1)
        rig.wait()
        assert "have begun again" in str(rig.status["problems"])


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (begin_again, "holds 10 plays that this cabinet no longer has"),
        (lambda state: (state / "scores.sqlite3").unlink(), "holds 10 plays"),
        (lambda state: (state / "scores.sqlite3").write_text(""), "no such table"),
        (lambda state: (state / "calibration.json").write_text(""), "holds a calibration"),
        (lambda state: (state / "calibration.json").unlink(), "holds a calibration"),
    ],
)
def test_the_only_good_copy_is_not_replaced(old, backup, mishap, cause):
    good = backup.read_bytes()
    mishap(old)
    assert cause in run("backup", backup, "--state-dir", old, status=1)
    assert backup.read_bytes() == good


def test_after_a_restore_the_scores_are_no_longer_said_to_have_begun_again(old, backup):
    begin_again(old)
    run("restore", backup, "--state-dir", old)
    with Rig(old, "maze") as rig:
        assert rig.cabinet.scores.problems == []
    assert (old / "before-restore-1/scores.sqlite3.damaged-1").exists()


@pytest.mark.parametrize("top", ["cabinet/", "Desktop\\cabinet\\"])
def test_a_backup_that_was_zipped_again_is_the_same(tmp_path, backup, top):
    with (
        zipfile.ZipFile(backup) as first,
        zipfile.ZipFile(file := tmp_path / "2.zip", "w") as again,
    ):
        again.writestr(f"{top}.DS_Store", "")
        for name in first.namelist():
            as_macos_has_it = unicodedata.normalize("NFD", name).encode().decode("cp437")
            again.writestr(top + as_macos_has_it, first.read(name))
            again.writestr(f"__MACOSX/{top}._{name}", "")
    for each in (backup, file):
        run("restore", each, "--state-dir", tmp_path / each.stem)
    assert contents(tmp_path / "2") == contents(tmp_path / "backup")


def test_tunes_are_taken_from_the_folder_that_the_config_names(tmp_path, old):
    (config := tmp_path / "a.toml").write_text(f"devices.mp3.folder = '{old}/sounds'")
    run("backup", file := tmp_path / "a.zip", "--state-dir", old, "--config", config)
    assert "copy them there" in run("restore", file, "--state-dir", tmp_path / "out")
    assert contents(tmp_path / "out/sounds") == {"001 é.mp3": b"tune"}


def test_a_part_may_be_a_pattern_or_a_tree(tmp_path, monkeypatch):
    more = [listed.Part("*.png", True), listed.Part("games", True, "**/*")]
    monkeypatch.setattr(listed, "PARTS", (*listed.PARTS, *more))
    wanted = {"funfair.toml", "Logo.PNG", "games/catch/catch.py"}
    for name in (*wanted, "._Logo.PNG", "games/__pycache__/catch.pyc", "notes.txt"):
        (path := tmp_path / "a" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("")
    run("backup", tmp_path / "a.zip", "--state-dir", tmp_path / "a")
    run("restore", tmp_path / "a.zip", "--state-dir", tmp_path / "b")
    assert contents(tmp_path / "b").keys() == wanted


def test_a_backup_removes_what_a_killed_one_left_but_not_a_running_ones(tmp_path, old):
    with files.scratch_folder(tmp_path) as running:
        (tmp_path / ".funfair-a1b2c3d4").mkdir()
        run("backup", tmp_path / "a.zip", "--state-dir", old)
        assert list(tmp_path.glob(".*")) == [running]


class Cut:
    """Strikes at the nth rename, removal or sync. After a kill, no later one happens either."""

    class Killed(BaseException):
        pass

    def __init__(self, patch, nth, error):
        self.left, self._error = nth, error
        for name in ("rename", "replace", "unlink", "rmdir"):
            patch.setattr(os, name, self._counted(getattr(os, name)))
        patch.setattr(os, "fsync", self._counted(lambda _: None))

    def _counted(self, call):
        def counted(*arguments, **options):
            self.left -= 1
            if self.left == 0 or (self.left < 0 and self._error is self.Killed):
                raise self._error
            return call(*arguments, **options)

        return counted


@pytest.mark.parametrize("error", [Cut.Killed, KeyboardInterrupt, OSError])
def test_a_restore_is_all_or_nothing_wherever_it_is_cut_off(tmp_path, monkeypatch, error):
    def cabinet(name, text):
        for file in ("etc/funfair.toml", "var/calibration.json", f"var/{text}/1"):
            (path := tmp_path / name / file).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return tmp_path / name / "etc/funfair.toml", tmp_path / name / "var"

    monkeypatch.setattr(os, "fsync", lambda _: None)
    write_backup(file := tmp_path / "a.zip", *cabinet("source", "recordings"))
    cabinet("before", "other")
    restore_backup(file, *cabinet("after", "other"))
    ends, seen = [contents(tmp_path / name) for name in ("before", "after")], set()
    for nth in itertools.count(1):
        config, state = cabinet(str(nth), "other")
        with monkeypatch.context() as patch, contextlib.suppress(error, UnfinishedError):
            cut = Cut(patch, nth, error)
            restore_backup(file, config, state)
        if cut.left > 0:
            break
        replacement.finish(state)
        shown = {k: v for k, v in contents(tmp_path / str(nth)).items() if "/." not in k}
        seen.add(ends.index(shown))
        restore_backup(file, config, state)
        assert list((tmp_path / str(nth)).rglob(".*")) == []
    assert seen == {0, 1}


def test_a_daemon_finishes_a_restore_that_had_taken_its_config_away(old, backup, monkeypatch):
    def killed_after_the_config(source, target):
        if not config.exists():
            raise SystemExit
        return rename(source, target)

    rename = Path.rename
    daemon = Daemon(config := old / "maze.toml")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", killed_after_the_config)
        with pytest.raises(SystemExit):
            restore_backup(backup, config, daemon.state)
    with daemon:
        assert len(daemon.call("History")["plays"]) == 10
        assert "has now been finished" in daemon.log
    assert list(old.glob(".*")) == []


def test_each_step_of_a_restore_is_on_the_disk_before_the_next(backup, new, monkeypatch):
    synced, unsynced_folders, renamed = set(), set(), []

    def watched(rename):
        def call(source, target):
            assert not unsynced_folders
            if replacement.INCOMING in source.parts or replacement.MARKER in source.name:
                assert {each.stat().st_ino for each in (source, *source.rglob("*"))} <= synced
            unsynced_folders.update(each.parent.stat().st_ino for each in (source, target))
            renamed.append(target.name)
            return rename(source, target)

        return call

    def fsync(descriptor):
        synced.add(inode := os.fstat(descriptor).st_ino)
        unsynced_folders.discard(inode)

    monkeypatch.setattr(os, "fsync", fsync)
    for name in ("rename", "replace"):
        monkeypatch.setattr(Path, name, watched(getattr(Path, name)))
    restore_backup(backup, new / "funfair.toml", new)
    assert (renamed[1], unsynced_folders) == (replacement.MARKER, set())


def test_another_users_unfinished_restore_is_not_carried_out(tmp_path, monkeypatch):
    (tmp_path / replacement.MARKER).write_text(str(tmp_path / "list"))
    (tmp_path / "list").write_text("{}")
    monkeypatch.setattr(os, "fstat", lambda _: os.stat_result((0,) * 4 + (54321,) + (0,) * 5))
    assert "another user" in run("restore", "--finish", "--state-dir", tmp_path, status=1)
    assert "not finished" in run("backup", tmp_path / "a.zip", "--state-dir", tmp_path, status=1)
