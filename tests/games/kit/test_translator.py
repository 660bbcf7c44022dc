"""A game's own catalogue, as its author writes it."""

import importlib.util
import sys
import zlib

import pytest

from funfair.daemon.tools import translations
from funfair.games.engine import po_files
from funfair.games.engine.catalogues import Catalogues
from funfair.games.kit import ENGLISH, SMALL
from funfair.games.kit.testing import Bench

PONG = """
from funfair.games.kit import Game, phrase

class Pong(Game):
    title = "Ping pong"

    def start(self):
        say = self.stage.say
        self.stage.digits.show(say("level {level}", level=3))
        self.lives = [say.plural("{count} life", "{count} lives", n) for n in (0, 1, 2)]
        self.stage.finish(phrase("too slow"))
"""
FRENCH = """
msgid "level {level}"
msgstr "étape {level}"

msgid "{count} life"
msgid_plural "{count} lives"
msgstr[0] "{count} vie"
msgstr[1] "{count} vies"
"""


@pytest.fixture
def pong(tmp_path, monkeypatch):
    (tmp_path / "pong.py").write_text(PONG)
    spec = importlib.util.spec_from_file_location("pong", tmp_path / "pong.py")
    monkeypatch.setitem(sys.modules, "pong", module := importlib.util.module_from_spec(spec))
    spec.loader.exec_module(module)
    return module.Pong


def shown(bench):
    bench.start()
    return bench.calls("digits")[-1].args[0], bench.game.lives, bench.result[0]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("pong.fr.po", FRENCH.encode()),
        ("languages/fr.po", FRENCH.encode()),
        ("pong.fr.po", FRENCH.replace("\n", "\r\n").encode("utf-8-sig")),
    ],
)
def test_two_benches_differ_in_language_and_agree_on_the_outcome(pong, tmp_path, name, data):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(data)
    french, english = Bench(pong, language="fr"), Bench(pong)
    assert shown(french) == ("étape 3", ["0 vie", "1 vie", "2 vies"], "too slow")
    assert shown(english) == ("level 3", ["0 lives", "1 life", "2 lives"], "too slow")


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ("étape {niveau}", "line 2: .* has {niveau}, which the English has not"),
        ("étape {level.real}", "has {level.real}"),
        ("étape {level:s}", "has {level:s}"),
        ("étape {}", "has {}"),
        ("étape", "lacks {level}"),
        pytest.param("{level}" + "e" * 1000, "far too long", id="long"),
        ("étape {level", "a brace with no partner"),
    ],
)
def test_a_wrong_placeholder_is_named_and_costs_only_its_own_text(pong, tmp_path, wrong, cause):
    (tmp_path / "pong.fr.po").write_text(FRENCH.replace("étape {level}", wrong), encoding="utf-8")
    with pytest.raises(ValueError, match=cause):
        Bench(pong, language="fr")
    say = Catalogues().translator("fr", pong)
    assert say("level {level}", level=3) == "level 3"
    assert say.plural("{count} life", "{count} lives", 2) == "2 vies"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (FRENCH.encode("latin-1"), "not in UTF-8"),
        (FRENCH.encode("utf-16"), "not in UTF-8"),
        (FRENCH.encode() + b"level = niveau\n", r"line 9 \(level = niveau\)"),
        (b"#" * 3_000_000, "over 2 MB"),
    ],
    ids=["latin-1", "utf-16", "stray line", "huge"],
)
def test_a_bad_file_is_named_and_left_out(pong, tmp_path, data, cause):
    (tmp_path / "pong.fr.po").write_bytes(data)
    with pytest.raises(ValueError, match=f"pong.fr.po: is not used, as .*{cause}"):
        Bench(pong, language="fr")
    assert Catalogues().translator("fr", pong)("level {level}", level=3) == "level 3"


def test_a_compiled_catalogue_is_used_only_while_its_source_is_unchanged(pong, tmp_path):
    source = tmp_path / "pong.fr.po"
    source.write_text(FRENCH.replace("étape", "built"), encoding="utf-8")
    built, _ = po_files.compiled(source, "fr")
    source.write_text(FRENCH, encoding="utf-8")
    (tmp_path / f"pong.fr.{zlib.crc32(source.read_bytes()):08x}.mo").write_bytes(built)
    assert shown(Bench(pong, language="fr"))[0] == "built 3"
    source.write_text(FRENCH.replace("étape", "niveau"), encoding="utf-8")
    assert shown(Bench(pong, language="fr"))[0] == "niveau 3"


def test_fitting_takes_the_first_that_fits_or_else_the_last():
    texts = [ENGLISH.fitting(width, "press start", "start") for width in (64, 32, 1)]
    assert texts == ["press start", "start", "start"]


def test_an_update_adds_the_new_messages_and_loses_no_translation(pong, tmp_path):
    path, messages = tmp_path / "pong.fr.po", list(translations.messages_in(tmp_path / "pong.py"))
    path.write_text(FRENCH, encoding="utf-8")
    for kept in ([], messages):
        path.write_text(translations.updated(path, "fr", kept), encoding="utf-8")
    assert shown(Bench(pong, language="fr"))[:2] == ("étape 3", ["0 vie", "1 vie", "2 vies"])
    assert list(translations.gaps(path, "fr", messages)) == [
        '"Ping pong" has no translation',
        '"too slow" has no translation',
    ]


def test_a_long_word_is_broken_at_a_hyphen_or_a_soft_one():
    assert SMALL.wrap("Be\xadstell\xadnum\xadmer Karten-Leser", 32) == [
        "Be\xadstell-",
        "num\xadmer",
        "Karten-",
        "Leser",
    ]
