"""A cabinet that has several languages: choosing one, the owner's corrections, and recordings."""

import subprocess
import sys

import pytest

from funfair.daemon.config.advice import advice
from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.loader import Source, load_config
from funfair.daemon.storage.contents import find_files
from funfair.daemon.tools.replay import read_recording, replay
from funfair.games.kit import Game, Press

from rig import CONFIGS, Rig, installed

CONFIG = """
languages = ["de", "en", "fr"]
offer = ["toy", "other"]
[attract]
after_seconds = 20
[staff]
[devices.matrix]
chip = "hdmi"
[devices.digits]
chip = "hdmi"
[devices.buttons]
"""
PINS = {"start": 5, "select": 6, "stop": 13}


class Toy(Game):
    title = "Toy"

    def start(self):
        self.stage.digits.show(self.stage.say("green"))

    def handle(self, event):
        if event == Press("select"):
            self.stage.digits.show(self.stage.say("red"))
            self.stage.finish("won", 3)


class Other(Toy):
    title = "Other"


@pytest.fixture(autouse=True)
def _games():
    with installed(toy=Toy, other=Other):
        yield


def config(folder, buttons=PINS, more="", **catalogues):
    path = folder / "funfair.toml"
    path.write_text(CONFIG + "".join(f"{name} = {PINS[name]}\n" for name in buttons) + more)
    for name, text in catalogues.items():
        (folder / "languages").mkdir(exist_ok=True)
        (folder / "languages" / f"{name}.po").write_text(text, encoding="utf-8")
    return path


def seen(rig):
    status = rig.status
    return status["language"], status["game"], status["phase"]


@pytest.mark.parametrize(
    "buttons", [PINS, ("start", "select"), ("start", "stop"), ("start",)], ids="+".join
)
def test_a_hold_picks_a_language_and_a_press_does_its_usual_job(tmp_path, buttons):
    button = "select" if "select" in buttons else "start"
    with Rig(tmp_path, config(tmp_path, buttons)) as rig:
        assert f"Halte {button} gedrückt" in rig.status["caption"]
        rig.press(button, 1.3)
        assert seen(rig) == ("en", "toy", "idle")
        rig.press(button, 2.5)
        assert seen(rig) == ("de", "toy", "idle")
        rig.press(button, 1.3)
        rig.press(button)
        assert seen(rig)[1:] == (("other", "idle") if button == "select" else ("toy", "playing"))
        assert seen(rig)[0] == "en"


def test_a_button_named_language_needs_only_a_press(tmp_path):
    with Rig(tmp_path, config(tmp_path, more="[devices.buttons.extra]\nlanguage = 19")) as rig:
        rig.press("language")
        rig.press("select", 1.3)
        assert seen(rig) == ("en", "other", "idle")


@pytest.mark.parametrize(
    "held", [("stop", "select"), ("select", "start"), ("start", "select"), ("start",)], ids="+".join
)
def test_opening_the_staff_menu_changes_no_language(tmp_path, held):
    with Rig(tmp_path, config(tmp_path, {"start", *held})) as rig:
        for button in held:
            rig.set("buttons", **{button: True})
            rig.wait(0.3)
        rig.until(lambda: rig.screen == "staff", 11, step=0.5)
        assert seen(rig) == ("de", "toy", "idle")
        assert rig.details["item"] == "volume"
        assert rig.status["caption"].startswith("Personalmenü: Lautstärke")


def test_the_first_language_returns_for_attract_mode_which_then_alternates(tmp_path):
    with Rig(tmp_path, config(tmp_path)) as rig:
        rig.do("set_language", "fr")
        rig.wait(19)
        assert rig.status["language"] == "fr"
        rig.wait(1.1)
        assert (rig.status["language"], rig.screen) == ("de", "attract")
        shown = {}
        for _ in range(42):
            shown[rig.details["showing"], rig.details["language"]] = None
            rig.wait(1)
        assert [language for _, language in shown] == ["de", "en", "en", "fr", "fr", "de"]
        assert len(shown) == 6


def test_the_first_language_returns_with_no_attract_mode_too(tmp_path):
    with Rig(tmp_path, config(tmp_path), "attract.after_seconds=3600", "blank_seconds=90") as rig:
        rig.do("set_language", "fr")
        rig.wait(61)
        assert (rig.status["language"], rig.screen) == ("de", "title")
        rig.wait(30)
        assert rig.screen == "blank"


def test_a_play_keeps_its_language_and_replays_after_a_correction(tmp_path):
    path = config(tmp_path, de='msgid "red"\nmsgstr "Röte"\n')
    with Rig(tmp_path, path) as rig:
        rig.do("start")
        rig.wait(1.1)
        rig.do("set_language", "fr")
        rig.press("select")
        assert rig.get("digits")["text"].lower().replace("0", "o") == "roet"
        assert rig.status["last_result"]["outcome"] == "won"
        assert rig.status["caption"].startswith("Tu as gagné")
    config(tmp_path, de='msgid "red"\nmsgstr "Rot"\n')
    (file,) = (tmp_path / "recordings").iterdir()
    recording = read_recording(file)
    assert recording.header.language == "de"
    assert replay(recording) == (("won", 3), None, [])


def test_an_owner_adds_a_language_and_a_backup_takes_it(tmp_path):
    path = config(tmp_path, nl='msgid "Press start to play!"\nmsgstr "Druk op start!"\n')
    with Rig(tmp_path, path, 'languages=["NL"]') as rig:
        assert (rig.status["language"], rig.status["caption"]) == ("nl", "Druk op start!")
    assert "languages/nl.po" in find_files(path, tmp_path)


def test_a_region_and_one_game_can_have_words_of_their_own(tmp_path):
    own = {"de_CH": 'msgid "red"\nmsgstr "root"\n', "toy.de": 'msgid "blue"\nmsgstr "bläu"\n'}
    setup = load_config(Source(config(tmp_path, **own), ['languages=["de-ch"]'])).setup
    toy, other = (setup.games[name].translators["de_CH"] for name in ("toy", "other"))
    assert [toy("red"), toy("blue"), other("blue")] == ["root", "bläu", "blau"]


def test_a_bad_correction_is_named_and_the_cabinets_own_words_stand_in(tmp_path):
    wrong = 'msgid "Score: {score}."\nmsgstr "{punkte}"\n\nmsgid "red"\nmsgstr "★"\n'
    loaded = load_config(Source(config(tmp_path, de=wrong, fr="bonjour")))
    german, french = loaded.warnings
    assert "de.po: line 1" in german
    assert "{punkte}" in german
    assert "fr.po: is not used, as line 1" in french
    assert loaded.setup.translators["de"]("Score: {score}.", score=3) == "Ergebnis: 3."
    assert any("de.po: line 4: the screens cannot draw ★" in each for each in advice(loaded))


@pytest.mark.parametrize("name", ["de.po.txt", "german.po", "tyo.de.po"])
def test_a_file_that_is_wrongly_named_is_pointed_out(tmp_path, name):
    path = config(tmp_path, de="", **{"toy.de": ""})
    (tmp_path / "languages" / name).touch()
    (note,) = (each for each in advice(load_config(Source(path))) if "is not used" in each)
    assert name in note


@pytest.mark.parametrize(
    ("languages", "cause"),
    [
        ('["German"]', "not a language's code"),
        ('["../de"]', "not a language's code"),
        ('["nl"]', "no translation for nl; choose from de, en, es, fr, or write .*nl.po"),
        ("[]", "languages"),
    ],
)
def test_a_language_that_cannot_be_spoken_is_refused(tmp_path, languages, cause):
    with pytest.raises(ConfigError, match=cause):
        load_config(Source(config(tmp_path), [f"languages={languages}"]))


def test_an_english_cabinet_imports_no_catalogue():
    code = (
        "import sys, pathlib, funfair.daemon.service\n"
        "from funfair.daemon.config.loader import Source, load_config\n"
        "load_config(Source(pathlib.Path(sys.argv[1])))\n"
        "print([m for m in sys.modules if m.endswith(('babel', '.catalogues', '.languages'))])"
    )
    command = [sys.executable, "-c", code, CONFIGS / "funfair.toml"]
    assert subprocess.check_output(command, text=True) == "[]\n"
