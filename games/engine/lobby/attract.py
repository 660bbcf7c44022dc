"""The pages of attract mode."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from funfair.games.engine.lobby import captions
from funfair.games.engine.lobby.boards import BOARD_SECONDS, BoardPicture, Place
from funfair.games.engine.lobby.picture import Picture
from funfair.games.engine.lobby.posters import HELP_SECONDS, HowToPlay, MoreGames, Poster
from funfair.games.engine.offer import Offer
from funfair.games.engine.run import Role
from funfair.games.kit import Game, Translator

TITLE_SECONDS = 4.0
DEMO_SECONDS = 6.0
POSTER_SECONDS = 4.0
MORE_GAMES_SECONDS = 3.0


class Page(NamedTuple):
    game: str
    name: str
    seconds: float
    picture: Callable[[int], Picture]
    """The cabinet's own, at each step. It also stands in for a game that raises."""
    role: Role | None = None
    """The game's method that shows this page, if it has one."""
    caption: str = ""


def pages_of(
    name: str, offer: Offer, boards: Iterable[tuple[str, Sequence[Place]]], shown: str, read: str
) -> Iterator[Page]:
    """The pictures are in the language `shown`, and the captions in the language `read`."""
    game, say, read_out = offer.game, offer.translators[shown], offer.translators[read]
    title, how_to_play = offer.title_in(say.language), read_out(game.how_to_play)
    poster = partial(Poster, title, say=say)
    if game.show_title is not Game.show_title:
        yield Page(name, "title", TITLE_SECONDS, poster, "show_title")
    if game.show_demo is not Game.show_demo:
        yield Page(name, "demo", DEMO_SECONDS, poster, "show_demo")
    else:
        yield Page(name, "demo", POSTER_SECONDS, poster)
    words = partial(HowToPlay, title, say(game.how_to_play), say=say)
    if game.show_help is not Game.show_help:
        yield Page(name, "help", HELP_SECONDS, words, "show_help", how_to_play)
    elif game.how_to_play:
        yield Page(name, "help", HELP_SECONDS, words, caption=how_to_play)
    last: Sequence[Place] = ()
    for label, places in boards:
        if places and places != last:  # on a first day, the two boards are the same
            last = places
            picture = partial(BoardPicture, title, label, (*places,), say=say)
            caption = captions.board(read_out, label, places)
            yield Page(name, label, BOARD_SECONDS, picture, caption=caption)


def more_games(after: str, games: Sequence[Offer], say: Translator, read_out: Translator) -> Page:
    picture = partial(MoreGames, tuple(game.title_in(say.language) for game in games), say=say)
    caption = captions.more_games(read_out, [game.title_in(read_out.language) for game in games])
    return Page(after, "more games", MORE_GAMES_SECONDS, picture, caption=caption)
