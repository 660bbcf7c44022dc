"""The changes to the scores. Each is made twice: to the boards at once, and later to the file."""

from concurrent.futures import Future
from typing import Protocol

from msgspec import Struct, structs

from funfair.daemon.storage.scores.file import ScoreFile
from funfair.daemon.storage.scores.plays import Boards, Play, same_name


class Change(Protocol):
    def show(self, boards: Boards) -> None:
        """Until it is written, this is done again whenever the boards are read from the file."""

    def write(self, file: ScoreFile) -> None: ...


class AddedPlay:
    """Its number goes up if the file turns out to hold more plays than was known."""

    commit: Future[bool]
    """Says whether the first try at writing it worked."""

    def __init__(self, play: Play) -> None:
        self.first_id = self.play_id = play.play_id
        self.player = play.player
        self.stored = False
        self._play = play

    @property
    def play(self) -> Play:
        return structs.replace(self._play, play_id=self.play_id, player=self.player)

    def show(self, boards: Boards) -> None:
        self.play_id = max(self.play_id, boards.last_id + 1)
        boards.add(self.play)

    def write(self, file: ScoreFile) -> None:
        self.play_id = max(self.play_id, file.last_id() + 1)
        file.add(self.play)


class RestoredBest(Struct):
    """It counts only if it beats the file's best, which may not be known yet."""

    added: AddedPlay
    lowest_wins: bool

    def show(self, boards: Boards) -> None:
        if boards.is_new_best(self.added.play):
            self.added.show(boards)

    def write(self, file: ScoreFile) -> None:
        play = self.added.play
        scores = [each.score or 0 for each in file.ranking(play.game, self.lowest_wins, 1, None)]
        best = min if self.lowest_wins else max
        if best([*scores, play.score or 0]) not in scores:
            self.added.write(file)


class Signature(Struct):
    added: AddedPlay

    def show(self, boards: Boards) -> None:
        boards.rename(lambda play: play.play_id == self.added.play_id, self.added.player)

    def write(self, file: ScoreFile) -> None:
        file.sign(self.added.play_id, self.added.player)


class Blanking(Struct):
    player: str
    plays_changed: int = 0

    def matches(self, player: str | None) -> bool:
        return player is not None and same_name(player, self.player)

    def show(self, boards: Boards) -> None:
        boards.rename(lambda play: self.matches(play.player), None)

    def write(self, file: ScoreFile) -> None:
        self.plays_changed = file.blank(self.player)


class Clearing(Struct):
    game: str | None
    today_only: bool

    def show(self, boards: Boards) -> None:
        boards.clear(self.game, self.today_only)

    def write(self, file: ScoreFile) -> None:
        file.clear(self.game, self.today_only)
