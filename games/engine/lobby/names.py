"""Names that stay English in the socket and the files, and are translated where they are shown."""

from funfair.games.kit import Translator, phrase

# These are listed so that the catalogue has them.
OUTCOMES = (
    phrase("won"), phrase("lost"), phrase("drawn"), phrase("finished"), phrase("time_up"),
    phrase("opponent_left"),
)  # fmt: skip
PAUSES = (phrase("suspended"),)
BOARDS = phrase("today"), phrase("all time"), phrase("venue")
COLOURS = phrase("red"), phrase("green"), phrase("yellow"), phrase("blue")
DEVICES = (
    phrase("accelerometer"), phrase("adc"), phrase("buttons"), phrase("buzzer"),
    phrase("card_reader"), phrase("coil"), phrase("digits"), phrase("eeprom"),
    phrase("expander"), phrase("lcd"), phrase("leds"), phrase("light"),
    phrase("link"), phrase("matrix"), phrase("mp3"), phrase("network"),
    phrase("pump"), phrase("pwm"), phrase("radio"), phrase("servo"),
    phrase("sticks"), phrase("strip"), phrase("touch"), phrase("valve"),
)  # fmt: skip


def shown(say: Translator, name: str) -> str:
    """One that the catalogues lack, such as the owner's name for a device, is shown as it is."""
    return say(name).replace("_", " ")


def of_language(say: Translator) -> str:
    """Each catalogue translates "English" as the name of its own language."""
    name = say("English")
    return say.language if name == "English" and say.language[:2] != "en" else name
