"""How a visitor picks a language, and how the cabinet goes back to its first."""

import math

from funfair.games.engine.lobby import names
from funfair.games.engine.lobby.covers import Banner, Notice
from funfair.games.engine.scenes.scene import EngineView

HOLD_SECONDS = 1.0
STEP_SECONDS = 1.2
NAME_SECONDS = 1.5
LEFT_AFTER_SECONDS = 60.0


class LanguagePicker:
    """Holding one button on the title screen steps through the languages.

    That button then does its usual job as it is let go, and only after a short press.
    """

    def __init__(self, engine: EngineView) -> None:
        self._engine = engine
        self._languages = list(engine.setup.translators)
        self._button = button_of(engine)
        self._steps_at = math.inf
        self._began_with = ""
        self.is_a_press = False
        """The button is down, and letting it go now would do its usual job."""

    def takes(self, button: str) -> bool:
        """The button has been pressed. Returns whether it is to do nothing yet."""
        engine = self._engine
        if button != self._button or engine.screen not in ("title", "attract", "blank"):
            return False
        self._began_with, is_its_own = engine.language, button == "language"
        self._steps_at = engine.clock() + (0 if is_its_own else HOLD_SECONDS)
        is_heard = engine.screen == "title" and engine.clock() >= engine.deaf_until
        self.is_a_press = is_heard and not is_its_own
        return engine.screen == "title"

    def released(self, button: str) -> bool:
        """Returns whether this was a short press, which is still to do its usual job."""
        if button != self._button:
            return False
        was_a_press = self.is_a_press and self._engine.screen == "title"
        self.cancel()
        return was_a_press

    def cancel(self) -> None:
        self._steps_at, self.is_a_press = math.inf, False

    @property
    def due(self) -> float:
        return min(self._steps_at, self._left_at)

    def time_up(self) -> None:
        engine = self._engine
        if engine.clock() < self._steps_at:
            seen_at = engine.seen_at
            engine.set_language(self._languages[0])
            engine.touched_at = seen_at  # nobody has come back
            return
        self.cancel()
        if engine.screen == "title":
            following = others(engine)[0]
            name = names.of_language(engine.setup.translators[following])
            engine.set_language(following, Notice(name, seconds=NAME_SECONDS))
            # One round is enough: the button may be jammed, or held for the staff menu.
            if following != self._began_with:
                self._steps_at = engine.clock() + STEP_SECONDS

    @property
    def _left_at(self) -> float:
        engine, setup = self._engine, self._engine.setup
        if engine.language == self._languages[0] or engine.screen not in ("title", "closed"):
            return math.inf
        attract_seconds = setup.attract_seconds or math.inf
        return engine.seen_at + min(LEFT_AFTER_SECONDS, attract_seconds, setup.blank_seconds)


def button_of(engine: EngineView) -> str | None:
    """None if there is only one language."""
    if len(engine.setup.translators) == 1:
        return None
    wired = engine.setup.wiring.buttons
    return next((name for name in ("language", "select") if name in wired), "start")


def others(engine: EngineView) -> list[str]:
    """In the order in which the button comes to them."""
    languages = list(engine.setup.translators)
    at = languages.index(engine.language)
    return languages[at + 1 :] + languages[:at]


def hints(engine: EngineView) -> list[Banner]:
    """Each is in the language that it offers."""
    button, banners = button_of(engine), []
    for say in map(engine.setup.translators.__getitem__, others(engine)):
        name = names.of_language(say)
        held = say("hold {button}: {language}", button=button, language=name)
        banners.append(Banner(f"{name}?" if button == "language" else held))
    return banners


def caption(engine: EngineView) -> str:
    if (button := button_of(engine)) in (None, "language"):
        return ""
    return engine.say("Hold {button} for another language.", button=button)
