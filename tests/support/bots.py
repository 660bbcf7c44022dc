"""Each game's bot, by the game's name."""

from balloon_bot import BalloonBot
from coach_bot import CoachBot
from mastermind_bot import MastermindBot, MastermindSoloBot
from maze_bot import MazeBot
from simon_bot import SimonBot, SimonClassicBot
from whack_bot import WhackBot

BOTS = {
    "maze": MazeBot,
    "balloon": BalloonBot,
    "mastermind": MastermindBot,
    "simon": SimonBot,
    "coach": CoachBot,
    "simon-classic": SimonClassicBot,
    "mastermind-solo": MastermindSoloBot,
    "whack": WhackBot,
}
