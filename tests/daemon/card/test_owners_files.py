"""Files as laptops leave them."""

import pytest

from funfair.daemon.card.owners_files import OwnersFiles, with_line_number

from card_support import write

CONFIG = """\ufeff# colume
volume = 3\r
offer = [\r
  "maze",\r
]\r
[Devices.Pump]\r
# pin = 1\r
PIN = 99\r
[devices.valve]\r
pin = 98\r
"""


def test_any_letter_case_gets_the_name_that_the_pi_looks_for(tmp_path):
    config = '\ufeff[[attract.pages]]\r\npicture = "Größe.png"\r\n'
    names = ("GRO\u0308ßE.PNG", "Games/Quiz.PY", "Games/Ball.PNG", "SOUNDS/002-WALTZ.MP3")
    write(tmp_path, {"FUNFAIR.TOML": config, **dict.fromkeys(names, "")})

    assert set(OwnersFiles(tmp_path).files) == {
        *("funfair.toml", "Größe.png", "games/Quiz.py", "games/Ball.PNG", "sounds/002-waltz.mp3")
    }


@pytest.mark.parametrize(
    "name",
    ["._logo.png", "games/._quiz.py", "games/Thumbs.db", "__MACOSX/a.png", "funfair.toml~",
     "games/__pycache__/a.pyc", "REPORT.TXT", "on-the-cabinet/funfair.toml", "funfair.toml.old-1"],
)  # fmt: skip
def test_litter_is_passed_over_in_silence(tmp_path, name):
    owners = OwnersFiles(write(tmp_path, {name: ""}))

    assert (owners.files, owners.notes) == ({}, [])


@pytest.mark.parametrize("name", ["Funfair.toml.TXT", "games/quiz.py.txt", "games.txt", "quiz.py"])
def test_another_file_that_is_not_taken_is_named(tmp_path, name):
    owners = OwnersFiles(write(tmp_path, {name: ""}))

    assert owners.files == {}
    assert owners.notes[0].startswith(f"{name} is not used")


@pytest.mark.parametrize(
    ("key", "line"),
    [("volume", 2), ("offer[0]", 3), ("devices.pump.pin", 8), ("devices.valve.pin", 10),
     ("devices.valve.missing", 9)],
)  # fmt: skip
def test_a_mistake_gets_its_line(tmp_path, key, line):
    config = write(tmp_path, {"funfair.toml": CONFIG}) / "funfair.toml"

    said = with_line_number(f"funfair.toml: {key}: wrong", config)

    assert said == f"funfair.toml, line {line}: {key}: wrong"


@pytest.mark.parametrize("mistake", ["funfair.toml: game: none", "games/volume.py: line 3: no"])
def test_a_mistake_with_no_line_in_the_config_stays_as_it_is(tmp_path, mistake):
    config = write(tmp_path, {"funfair.toml": CONFIG}) / "funfair.toml"

    assert with_line_number(mistake, config) == mistake
