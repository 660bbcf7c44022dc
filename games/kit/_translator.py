"""Text in the visitor's language. A message is written in English, and is its own key."""

from collections.abc import Callable
from typing import Self

from funfair.games.kit._font import SMALL

Lookup = Callable[[str, int | None], str | None]
"""Gives the translation of a message, if there is one. The number is a plural's count."""


class Translator:
    """What `stage.say` is. A message that has no translation stays in English."""

    language = "en"
    """Its code, such as "de"."""
    _lookup: Lookup = staticmethod(lambda _message, _count: None)

    @classmethod
    def _using(cls, language: str, lookup: Lookup) -> Self:
        say = cls()
        say.language, say._lookup = language, lookup
        return say

    def __call__(self, message: str, /, **values: object) -> str:
        """Translate a whole phrase, then fill it in: `say("level {level}", level=3)`."""
        text = self._lookup(message, None) or message
        return _filled_in(text, message, values) if values else text

    def plural(self, one: str, many: str, count: int, /, **values: object) -> str:
        """As in `say.plural("{count} life", "{count} lives", 3)`."""
        english = one if count == 1 else many
        return _filled_in(self._lookup(one, count) or english, english, {"count": count, **values})

    def fitting(self, width: int, /, *messages: str, **values: object) -> str:
        """The first text that fits `width` pixels in the small font, or else the last text."""
        for message in messages[:-1]:
            if SMALL.width(text := self(message, **values)) <= width:
                return text
        return self(messages[-1], **values)


ENGLISH = Translator()


def _filled_in(text: str, english: str, values: dict[str, object]) -> str:
    """A translation is checked against its file's `msgid_plural`, which may not be the game's."""
    try:
        return text.format_map(values)
    except (LookupError, ValueError, AttributeError, TypeError):
        return english.format_map(values)


def phrase(message: str) -> str:
    """Mark a text as needing translation, and return it unchanged. Pass it to `say` later."""
    return message
