"""Changes that are made on the card, on a made-up Pi."""

import itertools
import shutil

import pytest

from funfair.daemon.card.keeping import keep_backup

from card_support import Pi, PowerCut, contents, write

FIRST = {"funfair.toml": "volume = 1\n", "games/quiz/quiz.py": "quiz", "logo.png": "logo"}
SECOND = {"funfair.toml": "volume = 2\n", "games/quiz/quiz.py": "quiz 2", "logo.png": "logo 2"}


def set_up(root):
    pi = Pi(root)
    write(pi.places.card, FIRST)
    pi.boot()
    pi.play(7)
    pi.stops = pi.steps = 0
    return pi


@pytest.fixture
def pi(tmp_path):
    return set_up(tmp_path)


def test_with_no_change_nothing_is_stopped_or_written(pi):
    report = (pi.places.card / "report.txt").stat().st_ino
    write(pi.places.card, FIRST | {"._funfair.toml": "", "games/.DS_Store": ""})

    pi.boot()

    assert (pi.stops, pi.problems) == (0, "")
    assert (pi.places.card / "report.txt").stat().st_ino == report


def test_changes_additions_and_deletions_are_taken_and_other_files_stay(pi):
    write(pi.places.settings, {"panel.env": "secret"})
    shutil.rmtree(pi.places.card / "games/quiz")
    new = {"funfair.toml": "volume = 2\n", "sounds/002-waltz.mp3": "waltz"}
    write(pi.places.card, new)

    assert "This card was taken" in pi.boot()
    assert pi.settings == new | {"logo.png": "logo", "panel.env": "secret"}
    assert not (pi.places.settings / "games/quiz").exists()
    assert pi.installs == 1


def test_a_bad_file_changes_nothing_and_is_named_at_each_boot(pi):
    write(pi.places.card, SECOND | {"funfair.toml": "volume = 2\r\n\r\ncolume = 3\r\n"})

    for _ in range(2):
        report = pi.boot()
        assert "Nothing was taken" in report
        assert "funfair.toml, line 3: colume" in report
        assert "funfair.toml, line 3: colume" in pi.problems
    assert (pi.settings, pi.stops) == (FIRST, 0)


def test_a_broken_game_is_refused_unless_it_was_broken_already(pi):
    write(pi.places.settings, {"games/mine.py": "broken"})
    write(pi.places.card, {"games/new.py": "broken"})
    assert "Nothing was taken" in pi.boot()
    assert ("games/new.py" in pi.report, "games/mine.py" in pi.report) == (True, False)

    write(pi.places.card, {"games/new.py": "mended"})
    assert "This card was taken" in pi.boot()


def test_a_config_that_an_editor_renamed_is_named(pi):
    config = pi.places.card / "funfair.toml"
    shutil.copy(config, config.with_name("funfair.toml.txt"))
    assert "funfair.toml.txt is not used" in pi.boot()
    assert "funfair.toml.txt" in pi.problems

    config.unlink()
    assert "funfair.toml is missing" in pi.boot()
    assert "funfair.toml.txt is not used" in pi.report
    assert pi.settings == FIRST


def test_a_config_with_which_it_does_not_start_is_taken_back(pi):
    write(pi.places.card, SECOND | {"funfair.toml": "hangs = true"})

    assert "did not start" in pi.boot()
    assert pi.settings == FIRST
    assert "is running" in pi.report


def test_a_new_led_matrix_brings_its_library(pi):
    write(pi.places.card, {"funfair.toml": "matrix_pin = 7"})

    pi.boot()

    assert pi.installs == 2


def test_a_change_over_ssh_stays_beside_the_cards_other_changes(pi):
    write(pi.places.settings, {"funfair.toml": "volume = 9\n"})
    write(pi.places.card, {"logo.png": "logo 2"})

    assert "funfair.toml was changed over SSH" in pi.boot()
    assert pi.settings == FIRST | {"funfair.toml": "volume = 9\n", "logo.png": "logo 2"}


def test_a_file_changed_in_both_places_is_taken_only_on_the_owners_word(pi):
    write(pi.places.settings, {"funfair.toml": "volume = 9\n"})
    write(pi.places.card, SECOND)
    copy = pi.places.card / "on-the-cabinet/funfair.toml"

    for _ in range(2):
        assert "funfair.toml was changed both here and over SSH" in pi.boot()
    assert pi.settings == FIRST | {"funfair.toml": copy.read_text()}

    copy.unlink()
    write(pi.places.settings, {"funfair.toml": "volume = 10\n"})
    assert "changed both" in pi.boot(), "the owner has not seen this one"

    copy.unlink()
    pi.boot()
    assert pi.settings == SECOND


def test_a_release_installed_over_ssh_is_not_replaced_in_silence(pi):
    pi.reinstate(write(pi.places.home / "by-hand", {"wheel": "three"}))
    pi.boot()
    write(pi.places.card, {"funfair.whl": "two"})

    assert "funfair.whl was changed both" in pi.boot()
    assert pi.release == "three"


def test_a_damaged_memory_overwrites_nothing(pi):
    write(pi.places.memory, {"memory.json": "{"})
    write(pi.places.card, SECOND)

    assert "Nothing was taken" in pi.boot()
    assert pi.settings == FIRST


def test_an_upgrade_comes_with_the_other_changes(pi):
    write(pi.places.card, SECOND | {"funfair.whl": "two"})

    assert "Funfair two is running." in pi.boot()
    assert (pi.settings, len(pi.plays)) == (SECOND, 1)
    assert not pi.places.fallback.exists()


def test_with_no_network_it_plays_on_and_upgrades_at_a_later_boot(pi):
    write(pi.places.card, SECOND | {"funfair.whl": "two"})
    pi.network_from = 200

    assert "needs the internet" in pi.boot()
    assert (pi.settings, pi.stops) == (FIRST, 0)
    assert "Funfair two is running." in pi.boot()


@pytest.mark.parametrize(
    ("wheel", "cause"),
    [
        ("never-starts", "did not start"),
        ("never-starts rewrites-scores", "The scores are as they were"),
        ("crashes", "did not keep running"),
        ("rewrites-scores", "did not have all the scores"),
        ("breaks-matrix", "these did not work: matrix"),
        ("deaf", "could not read this card"),
    ],
)
def test_an_unhealthy_upgrade_is_taken_back_and_not_tried_again(pi, wheel, cause):
    plays = pi.plays
    write(pi.places.card, {"funfair.whl": wheel})

    for _ in range(2):
        assert cause in pi.boot()
        assert "Funfair one is running." in pi.report
        assert (pi.plays, pi.installs) == (plays, 2)


def test_the_owner_can_try_an_upgrade_again_or_do_without_it(pi):
    write(pi.places.card, SECOND | {"funfair.whl": "crashes"})
    pi.boot()
    assert pi.settings == FIRST

    (pi.places.card / "report.txt").unlink()
    pi.boot()
    assert pi.installs == 3

    (pi.places.card / "funfair.whl").unlink()
    pi.boot()
    assert (pi.settings, pi.release) == (SECOND, "one")


@pytest.mark.parametrize("wheel", ["one", "two", "rewrites-scores"])
def test_a_power_cut_at_any_step_leaves_all_or_nothing_and_every_score(tmp_path, wheel):
    for step in itertools.count(1):
        pi = set_up(tmp_path / str(step))
        write(pi.places.card, SECOND | {"funfair.whl": wheel})
        pi.cut_at = step
        try:
            pi.boot()
            break
        except PowerCut:
            assert pi.settings in (FIRST, SECOND)
        if wheel != "rewrites-scores":
            pi.play(8)  # before the card's unit has had its turn
        assert "is running." in pi.boot()
        expected = (FIRST, "one", 1) if wheel == "rewrites-scores" else (SECOND, wheel, 2)
        assert (pi.settings, pi.release, len(pi.plays)) == expected, step
    assert step > 8


def test_the_backup_is_written_only_after_a_change(pi):
    backup = pi.places.card / "backup.zip"
    keep_backup(pi)
    backup.write_bytes(first := backup.read_bytes().replace(b"maze", b"MAZE"))

    keep_backup(pi)
    assert backup.read_bytes() == first

    pi.play(8)
    keep_backup(pi)
    assert b'"score": 8' in backup.read_bytes()


@pytest.mark.parametrize("cause", ["no longer has", "no room"])
def test_a_backup_that_fails_keeps_the_last_and_is_reported(pi, cause, monkeypatch):
    keep_backup(pi)
    card = contents(pi.places.card)
    if cause == "no room":
        pi.play(8)
        monkeypatch.setattr("funfair.daemon.card.keeping.SPARE_BYTES", 2**60)
    else:
        write(pi.places.state, {"scores.sqlite3": "[]"})

    keep_backup(pi)

    assert cause in pi.problems
    assert contents(pi.places.card) == card
