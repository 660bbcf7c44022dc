"""Keeps the scores' bests and the EEPROM's in step."""

from collections.abc import Callable, Mapping

from funfair.daemon.storage.scores.store import Scores


class BestsCopy:
    """A best leaves the chip only by being beaten or cleared.

    So it outlasts a game that fails to load, and a score file that is locked or damaged.
    """

    def __init__(self, scores: Scores, store: Callable[[dict[str, int]], object]) -> None:
        self._scores = scores
        self._store = store
        self._kept: dict[str, int] | None = None  # until the chip has been read
        self._cleared: set[str | None] = set()

    def chip_was_read(self, bests: Mapping[str, int]) -> None:
        # Only once: when the chip returns from a fault, it may hold a best that was cleared since.
        if self._kept is None:
            self._kept = dict(bests)
        self.update()

    def clear(self, game: str | None) -> None:
        """With None, every game's."""
        self._cleared.add(game)
        self._scores.clear(game)
        self.update()

    def update(self) -> None:
        if self._kept is None:
            return
        kept = {game: best for game, best in self._kept.items() if not self._cleared & {game, None}}
        self._cleared.clear()
        self._scores.adopt(kept)
        self._kept = kept | self._scores.bests
        self._store(self._kept)
