import pytest

from funfair.games.kit import Track, tune


def test_notes_have_their_pitch_and_length():
    assert tune("A4 C4:2 | - Bb4:.5 A#4", 0.1) == (
        (440, 0.1),
        (261.6, 0.2),
        (0, 0.1),
        (466.2, 0.05),
        (466.2, 0.1),
    )
    assert Track(100, "two notes", 0.25, "C5 D5:3").seconds == 1


def test_a_wrong_note_is_named():
    with pytest.raises(ValueError, match="'H4' is not a note"):
        tune("A4 H4")
