"""All that can be asked of a cabinet over MQTT. None of it starts a game or the pump."""

import re
from typing import NamedTuple

from funfair.daemon.mqtt.messages import MessageError, printable

LARGEST_COMMAND = 128


class Command(NamedTuple):
    """A call on the control socket."""

    method: str
    parameters: dict[str, object]


def parse_command(control: str, payload: bytes, retained: bool) -> Command:
    """`control` is what follows `set/` in the topic."""
    if retained:  # it would be obeyed again at every connection, for ever
        raise MessageError("it is retained; publish it without the retain flag")
    if len(payload) > LARGEST_COMMAND:
        raise MessageError(f"it has {len(payload)} bytes, and the limit is {LARGEST_COMMAND}")
    word = payload.decode(errors="replace").strip().lower()
    match control, word:
        case "game", _ if re.fullmatch(r"[\w.-]+", word):
            return Command("control.Select", {"game": word})
        case "volume", _ if whole := re.fullmatch(r"([0-9]{1,2})(\.0+)?", word):
            return Command("control.SetVolume", {"volume": int(whole[1])})
        case "language", _ if re.fullmatch(r"[a-z0-9_-]{2,8}", word):
            return Command("control.SetLanguage", {"language": word})
        case "open", "on":
            return Command("control.Open", {})
        case "open", "off":
            return Command("control.Close", {})
        case "stop", "press":
            return Command("control.Stop", {})
    if control not in _TAKES:
        raise MessageError(f"there is no such control; there are {', '.join(_TAKES)}")
    raise MessageError(f"it takes {_TAKES[control]}, not '{printable(word)}'")


_TAKES = {
    "game": "a game's name",
    "volume": "a whole number from 0 to 30",
    "open": "ON or OFF",
    "stop": "PRESS",
    "language": "a language's code, such as de",
}
