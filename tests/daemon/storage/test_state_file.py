import errno
import os
import threading

import msgspec
import pytest

from funfair.daemon.storage.disk import RETRY_SECONDS, Disk
from funfair.daemon.storage.state_file import StateFile

from rig import FakeTime, Rig


class Counts(msgspec.Struct, frozen=True):
    version: int = 1
    left: int = 0
    right: int = 0


@pytest.fixture
def time():
    return FakeTime()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "counts.json"


@pytest.fixture
def opened(time, path):
    (disk := Disk(time)).start()
    return lambda: StateFile(path, Counts(), disk, "the count")


def fill_the_disk(monkeypatch):
    def refuse(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", refuse)


def huge(path):
    with path.open("wb") as file:
        file.truncate(2**30)


SPOILERS = {
    "cut off": lambda path: path.write_text('{"version": 1, "le'),
    "empty": lambda path: path.write_text(""),
    "not text": lambda path: path.write_bytes(b"\xff\xa5"),
    "deep": lambda path: path.write_text('{"left":' + "[" * 100_000),
    "huge": huge,
    "a pipe": os.mkfifo,
}


@pytest.mark.parametrize("spoil", SPOILERS.values(), ids=SPOILERS)
def test_a_damaged_file_is_reported_and_set_aside_by_the_next_change(time, path, opened, spoil):
    spoil(path)
    inode, counts = path.stat().st_ino, opened()
    assert counts.problem.startswith(f"the count was not restored: {path}")
    counts.change(left=1)
    time.wait()
    assert (counts.problem, opened().stored.left) == (None, 1)
    assert path.with_name("counts.json.damaged-1").stat().st_ino == inode


@pytest.mark.parametrize("text", ["{", '{"version": 2}'])
def test_changes_are_saved_once_a_file_in_the_way_is_deleted(time, path, opened, text):
    path.write_text(text)
    counts = opened()
    path.unlink()
    counts.change(left=1)
    time.wait()
    assert (counts.problem, opened().stored.left) == (None, 1)


@pytest.mark.parametrize("later", [FakeTime.close, lambda time: time.wait(RETRY_SECONDS)])
def test_a_failed_write_is_tried_again(time, path, opened, monkeypatch, later):
    counts = opened()
    with monkeypatch.context() as patch:
        fill_the_disk(patch)
        counts.change(left=1)
        time.wait(3 * RETRY_SECONDS)
        assert "No space" in counts.problem
        assert list(path.parent.iterdir()) == []
    later(time)
    assert (counts.problem, opened().stored.left) == (None, 1)


def test_a_change_from_another_thread_is_not_lost(time, opened):
    counts = opened()
    other = threading.Thread(target=lambda: counts.change(right=1))

    def interrupted(old):
        other.start()
        other.join(0.02)  # ample time for it to get in between, if it could
        return msgspec.structs.replace(old, left=1)

    counts.update(interrupted)
    other.join()
    time.wait()
    assert opened().stored == Counts(left=1, right=1)


def test_a_cabinet_saves_its_volume_as_it_stops_if_there_is_room_by_then(tmp_path, monkeypatch):
    with Rig(tmp_path, "maze") as rig, monkeypatch.context() as patch:
        fill_the_disk(patch)
        rig.cabinet.lobby.set_volume(3)
        rig.wait()
        assert "will not outlive a restart" in rig.status["problems"][0]
    with Rig(tmp_path, "maze") as rig:
        assert rig.status["volume"] == 3


def test_a_reload_takes_up_overrides_that_have_been_mended(tmp_path):
    (path := tmp_path / "overrides.json").write_text("{")
    with Rig(tmp_path, "maze") as rig:
        path.write_text('{"version": 1, "brightness_percent": 40}')
        rig.cabinet.configure(rig.cabinet.config)
        assert (rig.cabinet.lobby.brightness_percent, rig.status["problems"]) == (40, [])
