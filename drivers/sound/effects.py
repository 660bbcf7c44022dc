"""The effects that are sounding over the music."""

MOST_AT_ONCE = 4


class Effects:
    """Each has a serial number, and a listener follows the whole list.

    It begins each effect that is new to it, and ends each that has gone. So however often a game
    asks, nothing piles up.
    """

    def __init__(self) -> None:
        self.newest: tuple[tuple[int, int], ...] = ()
        """(serial number, track's number) pairs. Some may have played to their end."""
        self._serial = 0

    def begin(self, number: int) -> None:
        self._serial += 1
        self.newest = (*self.newest, (self._serial, number))[-MOST_AT_ONCE:]

    def end_all(self) -> None:
        self.newest = ()
