"""The music. The frenzy is the round's own tune, a tone higher and much faster."""

from funfair.games.kit import Track

TITLE = Track(
    51, "whack title", 0.14,
    "F4 - A4 - C5 A4 F5:2 | - E5 D5 C5 D5:2 A4:2 | Bb4 - D5 - G5 F5 E5 C5 | F5:2 C5 A4 F5:4",
    bass="F2:2 C3:2 F2:2 C3:2 D3:2 A2:2 D3:2 A2:2 Bb2:2 G2:2 C3:2 C2:2 F2:2 C3:2 F2:4",
    drums="k.s.k.sh",
)  # fmt: skip
PLAYING = Track(
    52, "whack playing", 0.17,
    "F4 - A4 C5 - A4 F4 - | G4 - Bb4 D5 - Bb4 G4 - | A4 C5 F5 - E5 D5 C5 A4 | G4 - C5 - C4:2 -:2 |"
    "F4 - A4 C5 - F5 A5 - | G5 F5 D5 Bb4 - D5 F5 - | C5 A4 C5 F5 E5 C5 G4 E5 | F5 - C5 - F4:2 -:2",
    bass="F2:2 C3:2 F2:2 C3:2 G2:2 D3:2 G2:2 D3:2 F2:2 C3:2 A2:2 C3:2 C3:2 G2:2 C3:2 E2:2 "
    "F2:2 C3:2 F2:2 C3:2 Bb2:2 F2:2 Bb2:2 F2:2 F2:2 A2:2 C3:2 G2:2 F2:2 C3:2 F2:4",
    drums="k.s.k.sh",
)  # fmt: skip
FRENZY = Track(
    53, "whack frenzy", 0.09,
    "G4 G4 B4 D5 D5 B4 G4 B4 | A4 A4 C5 E5 E5 C5 A4 C5 | B4 D5 G5 G5 F#5 E5 D5 B4 |"
    "A4 D5 F#5 A5 F#5 D5 F#5 A5",
    bass="G2:2 D3:2 G2:2 D3:2 A2:2 E3:2 A2:2 E3:2 G2:2 D3:2 B2:2 D3:2 D3:2 A2:2 D3:2 F#2:2",
    drums="khsh",
)  # fmt: skip
RESULT = Track(
    54, "whack result", 0.12,
    "C5 C5 C5 F5:3 A5:2 | G5 G5 G5 Bb5:3 D6:2 | C6:2 A5 F5 G5:2 C6:2 | F6:8",
    bass="F2:4 F3:4 G2:4 Bb2:4 C3:4 C2:4 F2:8",
    drums="k.hhs.h.",
)  # fmt: skip
ALL = (TITLE, PLAYING, FRENZY, RESULT)
