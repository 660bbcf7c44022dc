"""Makes the picture and the sounds that a new game starts with."""

from pathlib import Path

from funfair.drivers.sound.synthesiser import as_wav, render
from funfair.games.kit import Canvas, Track

STAR = "...y... ..yyy.. yyyyyyy .yyyyy. .yy.yy. y.....y"
SOUNDS = {
    "ding.wav": Track(0, "ding", 0.08, "E6 G6 C7:3"),
    "music.wav": Track(
        0,
        "music",
        0.18,
        "C4 - E4 G4 A4:2 G4 - | F4 - A4 F4 E4:2 D4 - | C4 - E4 G4 C5:2 A4 - | G4 F4 E4 D4 C4:3 -",
        bass="C3:4 A2:4 F2:4 G2:4",
        drums="k.h.s.h.",
    ),
}


def write_starter_files(folder: Path) -> None:
    canvas = Canvas((7, 6))
    canvas.sprite(0, 0, STAR)
    canvas.image.save(folder / "star.png", transparency=(0, 0, 0))
    for name, track in SOUNDS.items():
        (folder / name).write_bytes(as_wav(render(track)))
