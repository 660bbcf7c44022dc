"""Everything that a game may use. It keeps working in later releases.

The names below are public. So are the names without a leading underscore in the modules `air`,
`boats`, `booth`, `colours`, `duel`, `lesson`, `peer`, `screens` and `testing`.
"""

from funfair.games.core.events import Direction, Event, Light, Press, Reading, Release, Tilt, Touch
from funfair.games.core.sound_files import SoundFile
from funfair.games.kit._canvas import Canvas
from funfair.games.kit._files import load_picture, load_sound
from funfair.games.kit._font import LARGE, SMALL, Font
from funfair.games.kit._game import Game, GameSettings, Needs
from funfair.games.kit._music import Track, tune
from funfair.games.kit._outputs import LCD_SIZE, Buzzer, Digits, Leds, Mp3, Screen
from funfair.games.kit._stage import Stage, Timer, Wiring
from funfair.games.kit._translator import ENGLISH, Translator, phrase

__all__ = [
    "ENGLISH",
    "LARGE",
    "LCD_SIZE",
    "SMALL",
    "Buzzer",
    "Canvas",
    "Digits",
    "Direction",
    "Event",
    "Font",
    "Game",
    "GameSettings",
    "Leds",
    "Light",
    "Mp3",
    "Needs",
    "Press",
    "Reading",
    "Release",
    "Screen",
    "SoundFile",
    "Stage",
    "Tilt",
    "Timer",
    "Touch",
    "Track",
    "Translator",
    "Wiring",
    "load_picture",
    "load_sound",
    "phrase",
    "tune",
]
