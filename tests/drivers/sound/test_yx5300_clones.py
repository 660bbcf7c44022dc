"""The modules that are really sold. Captures are from the issues of ghmartin77/DFPlayerAnalyzer."""

import pytest

from funfair.drivers.core.neighbours import Neighbours
from funfair.drivers.sim.sound.yx5300 import Variant
from funfair.games.kit import Track

from chips_support import cause, state, tap
from rig import Parts

EVERY_COMMAND = frozenset(range(256))
NO_REPEAT = frozenset([0x19])
CARD_OUT = bytes.fromhex("7E FF 06 3B 00 00 02 FE BE EF")
CARD_IN = bytes.fromhex("7E FF 06 3A 00 00 02 FE BF EF")
CLONES = {
    "as the datasheet": Variant(),
    "ready after select": Variant(select_reply=0x3F),
    "inserted after select": Variant(select_reply=0x3A),
    "slow, and ready after select": Variant(0x3F, answer_seconds=0.3, busy_seconds=0.3),
    "55 ms": Variant(answer_seconds=0.055, busy_seconds=0.111),
    "111 ms": Variant(answer_seconds=0.111, busy_seconds=0.111),
    "a second": Variant(answer_seconds=1.054, busy_seconds=1.054),
    "quick to answer, but 350 ms busy": Variant(busy_seconds=0.35),
    "always stopped": Variant(reads_zero=True),
    "always stopped, and slow": Variant(reads_zero=True, answer_seconds=0.1, busy_seconds=0.35),
    "no volume query": Variant(ignores=frozenset([0x43]), busy_seconds=0.35),
    "refuses what it can do without": Variant(refuses=frozenset([0x09, 0x19, 0x43])),
}


def cabinet(variant, **table):
    parts = Parts(mp3=table)
    parts.world.track_seconds = {1: 2.0, 2: 60.0}
    parts.models["mp3"].variant = variant
    parts.drivers["mp3"].set_volume(12)
    parts.drivers["mp3"].listen(True)
    return parts


def listen(parts, seconds):
    """Each (track, volume) that was heard, and each state that the device had."""
    heard, states = set(), set()
    for _ in range(seconds * 20):
        parts.wait(0.05)
        states.add(state(parts, "mp3"))
        if (now := parts.get("mp3"))["track"]:
            heard.add((now["track"], now["volume"]))
    return heard, states


@pytest.mark.parametrize(
    ("variant", "table"),
    [
        *((variant, {}) for variant in CLONES.values()),
        (Variant(silent=True, busy_seconds=0.35), {"replies": False}),
        (Variant(0x3F, ignores=frozenset([0x42])), {"replies": False}),
    ],
    ids=[*CLONES, "only RX wired", "no state query"],
)
def test_a_tune_begins_once_at_the_right_volume_and_stops(variant, table):
    with cabinet(variant, **table) as parts:
        sent = tap(parts.models["mp3"], "receive")
        parts.drivers["mp3"].play(2, loop=True)
        assert listen(parts, 20) == ({(2, 12)}, {"ok"})
        assert parts.models["mp3"].tracks_begun == 1
        assert sent.count("7E FF 06 09 00 00 02 FE F0 EF") <= 1
        parts.drivers["mp3"].stop()
        parts.wait(max(0.37, variant.answer_seconds + 0.15))
        assert parts.get("mp3")["track"] is None


@pytest.mark.parametrize(
    "variant",
    [
        Variant(ignores=NO_REPEAT),
        Variant(ignores=NO_REPEAT, reads_zero=True, finished=(0x3D, 0x3D)),
        Variant(ignores=NO_REPEAT, reads_zero=True, finished=(0x4C,)),
        Variant(ignores=NO_REPEAT, finished=()),
    ],
)
def test_a_clone_that_ignores_repeat_is_looped_by_hand(variant):
    with cabinet(variant) as parts:
        parts.drivers["mp3"].play(1, loop=True)
        parts.wait(20)
        assert 5 <= parts.models["mp3"].tracks_begun <= 10


@pytest.mark.parametrize(
    "capture",
    [
        "7E FF 06 42 00 00 02 FE B7 EF",  # a JL AB23A that is playing
        "7E FF 06 42 00 02 01 FE B6 EF",  # an MH3028M that is playing
    ],
)
def test_captured_states_leave_the_tune_alone(capture):
    with cabinet(Variant()) as parts:
        model, send = parts.models["mp3"], parts.models["mp3"].send
        model.send = lambda data: send(bytes.fromhex(capture) if data[3] == 0x42 else data)
        parts.drivers["mp3"].play(2, loop=True)
        assert listen(parts, 10) == ({(2, 12)}, {"ok"})
        assert model.tracks_begun == 1


@pytest.mark.parametrize("quirk", [{"silent": True}, {"refuses": EVERY_COMMAND}])
def test_a_lost_or_refused_answer_does_not_restart_the_music(quirk):
    with cabinet(Variant()) as parts:
        model = parts.models["mp3"]
        parts.drivers["mp3"].play(2, loop=True)
        for _ in range(4):
            parts.wait(3)
            model.variant, sent = Variant(**quirk), tap(model, "receive")
            parts.until(sent.copy)
            model.variant = Variant()
            assert listen(parts, 3) == ({(2, 12)}, {"ok"})
        assert model.tracks_begun == 1


@pytest.mark.parametrize("refuses", [EVERY_COMMAND, EVERY_COMMAND - {0x42}, frozenset([0x0F])])
@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_module_that_refuses_is_down_until_it_obeys(refuses, from_the_start):
    with cabinet(Variant(refuses=refuses) if from_the_start else Variant()) as parts:
        parts.wait(1)
        parts.models["mp3"].variant = Variant(refuses=refuses)
        parts.drivers["mp3"].play(2, loop=True)
        parts.wait(2)
        assert listen(parts, 10) == (set(), {"down"})
        assert "refuses commands (error 1)" in cause(parts, "mp3")
        parts.models["mp3"].variant = Variant()
        parts.wait(3)
        assert listen(parts, 1) == ({(2, 12)}, {"ok"})


def test_the_wrong_form_of_frame_is_named():
    parts = cabinet(Variant())
    parts.models["mp3"]._length = 8
    with parts:
        assert "(error 3); try checksum = false" in cause(parts, "mp3")


def test_a_silent_module_is_told_of_the_setting():
    with cabinet(Variant(silent=True)) as parts:
        assert "set replies = false" in cause(parts, "mp3")


def test_a_silent_module_that_resets_gets_its_volume_again():
    with cabinet(Variant(silent=True), replies=False) as parts:
        parts.wait(3)
        parts.models["mp3"].power_on()
        parts.wait(2.1)
        assert parts.get("mp3")["volume"] == 12


def test_it_is_down_while_its_card_is_out():
    with cabinet(Variant()) as parts:
        parts.wait(3)
        parts.models["mp3"].send(CARD_OUT)
        assert listen(parts, 5) == (set(), {"down"})
        parts.drivers["mp3"].play(3)  # the module answers that it has no such track
        assert listen(parts, 5) == (set(), {"down"})
        parts.models["mp3"].send(CARD_IN)
        parts.until(lambda: state(parts, "mp3") == "ok", 1)


def test_a_card_that_bounces_as_it_goes_in_is_found():
    with cabinet(Variant()) as parts:
        parts.wait(3)
        for message in (CARD_OUT, CARD_IN) * 2:
            parts.models["mp3"].send(message)
            parts.wait(0.3)
        assert listen(parts, 1) == (set(), {"ok"})


def test_a_card_that_came_back_unannounced_is_found_when_it_plays():
    with cabinet(Variant()) as parts:
        parts.wait(3)
        parts.models["mp3"].send(CARD_OUT)
        parts.drivers["mp3"].play(2, loop=True)
        parts.wait(3)
        assert listen(parts, 1) == ({(2, 12)}, {"ok"})


def test_a_spell_of_silence_does_not_put_the_card_back():
    with cabinet(Variant()) as parts:
        parts.wait(3)
        parts.models["mp3"].send(CARD_OUT)
        parts.models["mp3"].variant = Variant(silent=True)
        parts.until(lambda: "no answer" in (cause(parts, "mp3") or ""), 10)
        parts.models["mp3"].variant = Variant()
        assert listen(parts, 10) == (set(), {"down"})
        assert cause(parts, "mp3") == "its card was taken out"


@pytest.mark.parametrize("loop", [False, True])
@pytest.mark.parametrize("reset_seconds", [0.01, 0.5, 1.5])
@pytest.mark.parametrize("clone", ["as the datasheet", "ready after select", "always stopped"])
def test_a_module_that_resets_at_each_play_is_down_until_one_lasts(clone, reset_seconds, loop):
    with cabinet(CLONES[clone]._replace(reset_seconds=reset_seconds)) as parts:
        parts.drivers["mp3"].play(2, loop)
        parts.until(lambda: "resets whenever" in (cause(parts, "mp3") or ""), 12)
        assert listen(parts, 15) == (set(), {"down"})
        parts.drivers["mp3"].stop()
        assert listen(parts, 10) == (set(), {"down"})
        parts.models["mp3"].variant = CLONES[clone]
        parts.drivers["mp3"].play(2, loop)
        parts.wait(7)
        assert listen(parts, 1) == ({(2, 12)}, {"ok"})


def test_a_reset_now_and_then_costs_only_a_moment():
    with cabinet(Variant()) as parts:
        model = parts.models["mp3"]
        for _ in range(4):
            model.variant = Variant(reset_seconds=0.5)
            parts.drivers["mp3"].play(2)
            parts.until(lambda: parts.get("mp3")["volume"] == 12)
            parts.until(lambda: parts.get("mp3")["volume"] == 30)
            model.variant = Variant()
            assert listen(parts, 8) == ({(2, 12)}, {"ok"})


def test_a_card_that_lacks_a_games_track_is_down_and_plays_the_rest():
    with cabinet(Variant()) as parts:
        mp3 = parts.drivers["mp3"]
        mp3.meet(Neighbours({}, {}, {7: Track(7, "fanfare", 1, "C5")}))
        mp3.play(7)
        parts.wait(1)
        assert cause(parts, "mp3") == "its card lacks fanfare; fill it with `funfair sounds`"
        mp3.play(2)
        assert listen(parts, 8) == ({(2, 12)}, {"down"})
        parts.models["mp3"].send(CARD_OUT + CARD_IN)
        parts.until(lambda: state(parts, "mp3") == "ok", 1)
