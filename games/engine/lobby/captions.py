"""The cabinet's own sentences for the status's `caption`, which says what the screens show.

It is all that a screen reader hears, and is read again whenever it changes. Each text here is one
or more whole sentences, so that it can be translated. They are joined, but never taken apart.
"""

import math
from collections.abc import Mapping, Sequence

from funfair.games.engine.lobby import names
from funfair.games.engine.lobby.boards import Place
from funfair.games.engine.lobby.initials import BACK, Entry
from funfair.games.engine.lobby.staff import MenuPicture
from funfair.games.engine.offer import Offer
from funfair.games.kit import Translator, phrase

Details = Mapping[str, object]

COUNTDOWN_STEP_SECONDS = 5  # a screen reader could not keep up with every second

CLOSED = phrase("The cabinet is closed.")
ASLEEP = phrase("The cabinet is asleep. Press a button to wake it.")
BUSY = phrase("The cabinet is busy with a test or a restart.")
START = phrase("Press start to play!")
OTHER_GAMES = phrase("Press select for another game.")
ABANDONED = phrase("The last game ended, as nobody was playing.")
BROKE = phrase("Sorry, the last game broke.")
EMPTYING = phrase("The balloon is being emptied.")
NEW_BEST = phrase("That is a new best!")
INITIALS_NEXT = phrase("You are on the board! Get ready to sign it.")
AGAIN = phrase("Press start to play again.")
CLOSING = phrase("It is closing time.")
VERDICTS = {
    "won": phrase("You win!"),
    "lost": phrase("Bad luck!"),
    "drawn": phrase("A draw!"),
    "finished": phrase("Game over!"),
    "time_up": phrase("Time is up!"),
    "opponent_left": phrase("Your rival has left."),
}
BOARDS = {
    "today": phrase("These are today's best scores."),
    "all time": phrase("These are the best scores of all time."),
    "venue": phrase("These are the venue's best scores."),
}


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def sentence(text: str, end: str = ".") -> str:
    return text[:1].upper() + text[1:] + end * (text[-1:] not in ".!?")


# What a game's details say.


def prompt(details: Details) -> str:
    return words if isinstance(words := details.get("prompt"), str) else ""


def whose_turn(say: Translator, details: Details) -> str:
    player = details.get("player")
    return say("It is player {player}'s turn.", player=player) if isinstance(player, int) else ""


def invitation(say: Translator, details: Details, games: Mapping[str, Offer]) -> str:
    match details.get("opponent_wants"):
        case "game":
            return say("A rival is waiting!")
        case "rematch":
            return say("Your rival wants a rematch!")
        case "another_game":
            game = str(details.get("peer_waits_for"))
            title = games[game].title_in(say.language) if game in games else game
            return say("Your rival wants to play {game}.", game=title)
    return ""


def playing(say: Translator, details: Details, games: Mapping[str, Offer]) -> str:
    if details.get("opponent_silent"):
        return say("The link to your rival is lost. Waiting for it…")
    if details.get("opponent_paused"):
        return say("Your rival has paused.")
    if details.get("state") != "seeking" or not details.get("opponent"):
        return prompt(details)
    offer = say("Or press start to play the computer.") if details.get("computer_offered") else ""
    return joined(say("Looking for a rival…"), invitation(say, details, games), offer)


# A play.


def down(say: Translator, device: str) -> str:
    return say("Check the {device}: it is down.", device=names.shown(say, device))


def paused(say: Translator, because: str) -> str:
    why = say("Paused: {reason}.", reason=because) if because else say("Paused.")
    return joined(why, say("Press start to go on."))


def countdown(say: Translator, seconds_left: int | None) -> str:
    if seconds_left is None:
        return ""
    seconds = math.ceil(seconds_left / COUNTDOWN_STEP_SECONDS) * COUNTDOWN_STEP_SECONDS
    return say("Play on, or the game ends within {seconds} seconds.", seconds=seconds)


def result(say: Translator, outcome: str, score: int | None) -> str:
    usual = VERDICTS.get(outcome)
    verdict = say(usual) if usual else sentence(names.shown(say, outcome), "!")
    return joined(verdict, "" if score is None else say("Score: {score}.", score=score))


def initials(say: Translator, entry: Entry, has_select: bool) -> str:
    if entry.complete:
        return say("Signed {name}.", name=entry.name)
    letter = entry.letter
    return joined(
        say("{name} so far.", name=entry.name) if entry.name else say("Sign the board!"),
        say("Rub one out.") if letter == BACK else say("Letter: {letter}.", letter=letter),
        say("Select changes it, and start takes it." if has_select else "Start takes it."),
    )


# Attract mode, and the staff menu.


def on_show(say: Translator, title: str) -> str:
    return say("On show: {game}. Press a button to choose it.", game=title)


def board(say: Translator, label: str, places: Sequence[Place]) -> str:
    rows = ((place.player, place.cabinet, str(place.score)) for place in places[:3])
    return joined(say(BOARDS[label]), *(f"{', '.join(filter(None, row))}." for row in rows))


def more_games(say: Translator, titles: Sequence[str]) -> str:
    return say("Press select for more games: {games}.", games=", ".join(titles))


def staff(menu: MenuPicture) -> str:
    say, shown = menu.say, f"{menu.heading}: {menu.value}" if menu.value else menu.heading
    return joined(
        say("Staff menu: {item}.", item=shown),
        menu.prompt and say("Start: {action}.", action=menu.prompt),
        say("Select: next.") if menu.place[1] else "",
    )
