"""The cabinet's own sentences for the status's `caption`, which says what the screens show.

It is all that a screen reader hears, and is read again whenever it changes. Each text here is one
or more whole sentences, so that it can be translated. They are joined, but never taken apart.
"""

import math
from collections.abc import Mapping, Sequence

from funfair.games.engine.lobby.boards import Place
from funfair.games.engine.lobby.initials import BACK, Entry
from funfair.games.engine.lobby.staff import MenuPicture
from funfair.games.engine.offer import Offer

Details = Mapping[str, object]

COUNTDOWN_STEP_SECONDS = 5  # a screen reader could not keep up with every second

CLOSED = "The cabinet is closed."
ASLEEP = "The cabinet is asleep. Press a button to wake it."
BUSY = "The cabinet is busy with a test or a restart."
START = "Press start to play!"
OTHER_GAMES = "Press select for another game."
ABANDONED = "The last game ended, as nobody was playing."
BROKE = "Sorry, the last game broke."
EMPTYING = "The balloon is being emptied."
NEW_BEST = "That is a new best!"
INITIALS_NEXT = "You are on the board! Get ready to sign it."
AGAIN = "Press start to play again."
CLOSING = "It is closing time."


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


# What a game's details say.


def prompt(details: Details) -> str:
    return words if isinstance(words := details.get("prompt"), str) else ""


def whose_turn(details: Details) -> str:
    player = details.get("player")
    return f"It is player {player}'s turn." if isinstance(player, int) else ""


def invitation(details: Details, games: Mapping[str, Offer]) -> str:
    match details.get("opponent_wants"):
        case "game":
            return "A rival is waiting!"
        case "rematch":
            return "Your rival wants a rematch!"
        case "another_game":
            game = str(details.get("peer_waits_for"))
            return f"Your rival wants to play {games[game].title if game in games else game}."
    return ""


def playing(details: Details, games: Mapping[str, Offer]) -> str:
    if details.get("opponent_silent"):
        return "The link to your rival is lost. Waiting for it…"
    if details.get("opponent_paused"):
        return "Your rival has paused."
    if details.get("state") != "seeking" or not details.get("opponent"):
        return prompt(details)
    offer = "Or press start to play the computer." if details.get("computer_offered") else ""
    return joined("Looking for a rival…", invitation(details, games), offer)


# A play.


def down(device: str) -> str:
    return f"Check the {device.replace('_', ' ')}: it is down."


def paused(because: str) -> str:
    return joined(f"Paused: {because}." if because else "Paused.", "Press start to go on.")


def countdown(seconds_left: int | None) -> str:
    if seconds_left is None:
        return ""
    seconds = math.ceil(seconds_left / COUNTDOWN_STEP_SECONDS) * COUNTDOWN_STEP_SECONDS
    return f"Play on, or the game ends within {seconds} seconds."


def result(outcome: str, score: int | None) -> str:
    own = outcome.replace("_", " ")
    verdict = {
        "won": "You win!",
        "lost": "Bad luck!",
        "drawn": "A draw!",
        "finished": "Game over!",
        "time_up": "Time is up!",
        "opponent_left": "Your rival has left.",
    }.get(outcome, f"{own[:1].upper()}{own[1:]}!")
    return joined(verdict, "" if score is None else f"Score: {score}.")


def initials(entry: Entry, has_select: bool) -> str:
    if entry.complete:
        return f"Signed {entry.name}."
    return joined(
        f"{entry.name} so far." if entry.name else "Sign the board!",
        "Rub one out." if entry.letter == BACK else f"Letter: {entry.letter}.",
        "Select changes it, and start takes it." if has_select else "Start takes it.",
    )


# Attract mode, and the staff menu.


def on_show(title: str) -> str:
    return f"On show: {title}. Press a button to choose it."


def board(label: str, places: Sequence[Place]) -> str:
    heading = {
        "today": "These are today's best scores.",
        "all time": "These are the best scores of all time.",
        "venue": "These are the venue's best scores.",
    }[label]
    rows = ((place.player, place.cabinet, str(place.score)) for place in places[:3])
    return joined(heading, *(f"{', '.join(filter(None, row))}." for row in rows))


def more_games(titles: Sequence[str]) -> str:
    return f"Press select for more games: {', '.join(titles)}."


def staff(menu: MenuPicture) -> str:
    shown = f"{menu.heading}: {menu.value}" if menu.value else menu.heading
    return joined(
        f"Staff menu: {shown}.",
        menu.prompt and f"Start: {menu.prompt}.",
        "Select: next." if menu.place[1] else "",
    )
