"""What a game is."""

import sys
from collections.abc import Mapping, Sequence
from typing import ClassVar, Generic, TypeVar

from msgspec import Struct

from funfair.games.core import checks as check
from funfair.games.core.events import Event
from funfair.games.core.sound_files import SoundFile
from funfair.games.kit._music import Track
from funfair.games.kit._stage import Stage, Wiring
from funfair.games.kit._translator import Translator


class GameSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The keys of `[games.NAME]`. Give each a default."""


class Needs(Struct, frozen=True, kw_only=True):
    """The devices and buttons that a game asks for. Every game gets `start` without asking."""

    devices: tuple[str, ...] = ()
    """The game cannot start without these devices, and pauses when one goes down."""
    buttons: tuple[str, ...] = ()
    """The game cannot start without these buttons."""
    uses: tuple[str, ...] = ()
    """The game uses these devices if the cabinet has them."""
    uses_buttons: tuple[str, ...] = ()
    """The game uses these buttons if the cabinet has them."""
    on_title: tuple[str, ...] = ()
    """Inputs that its title screen listens to."""
    directions: bool = False
    """It is steered by `Direction` events: from a pad, tilt, sticks or the colour buttons."""
    lamps: tuple[str, ...] = ()
    """Lamps that it lights if they are wired, besides the four colours and its buttons' lamps."""

    def __post_init__(self) -> None:
        for field in ("devices", "uses", "on_title", "buttons", "uses_buttons", "lamps"):
            if isinstance(names := getattr(self, field), str):
                raise TypeError(f"{field} is a tuple, so write ({names!r},) with its comma")
            for name in names:
                check.text(name, "a name in Needs")


S = TypeVar("S", bound=GameSettings)


class Game(Generic[S]):
    """The base class of a game. Each title screen and each play gets a new instance."""

    title: ClassVar[str]
    how_to_play: ClassVar[str] = ""
    Settings: ClassVar[type[GameSettings]] = GameSettings
    tracks: ClassVar[Sequence[Track | SoundFile]] = ()
    lowest_score_wins: ClassVar[bool] = False
    rules_version: ClassVar[int] = 1
    """Add 1 when you change anything but a picture. See `Stage.rules_version` for old plays."""

    shows_result: ClassVar[bool] = False
    """True if it draws a result screen of its own after `finish`. Otherwise the cabinet does."""
    panel_props: ClassVar[Mapping[str, object]] = {}
    """What the panel needs to draw the game's cards or keypad. docs/panel.md lists the keys."""
    _offered_unasked: ClassVar[bool] = True
    _based_on: ClassVar[str | None] = None
    """For a preset, the name of its game."""
    _owners_title: ClassVar[str | None] = None
    """The title on this cabinet, if that is not the game's own. It is never translated."""
    _track_numbers: ClassVar[Mapping[int, int]] = {}
    """The cabinet's number for each of its tracks whose own number another game has."""
    _source_files: ClassVar[tuple[str, ...]] = ()
    """The files of this class and its base classes. Its catalogues lie beside them."""

    start_pauses: bool = True
    """While this is false, `start` comes to `handle` like any other button."""

    def __init_subclass__(cls, **options: object) -> None:
        super().__init_subclass__(**options)
        if file := getattr(sys.modules.get(cls.__module__), "__file__", None):
            cls._source_files = (file, *cls._source_files)

    def __init__(self, stage: Stage, settings: S) -> None:
        self.stage = stage
        self.settings = settings

    @classmethod
    def needs(cls, settings: S, wiring: Wiring) -> Needs:
        """Say what the game asks of a cabinet that has these settings and this wiring."""
        return Needs()

    @classmethod
    def _how_to_play_on(cls, wiring: Wiring, say: Translator) -> str:
        """For a game whose controls differ from cabinet to cabinet."""
        return say(cls.how_to_play)

    def show_title(self) -> None:
        """Draw the title screen. It is called once, so use `screens.animate` for movement."""

    def show_demo(self) -> None:
        """Show the game playing itself, for 6 s of attract mode. No events come meanwhile."""

    def show_help(self) -> None:
        """Show how to play, for 9 s of attract mode. No events come meanwhile."""

    def handle_on_title(self, event: Event) -> None:
        """Act on an event that comes while the title screen is showing."""

    def start(self) -> None:
        """Begin a play: set up its state, its timers and its picture."""
        raise NotImplementedError("a game needs a method called start")

    def handle(self, event: Event) -> None:
        """Act on an event of the play. Events also come during a pause, and after `finish`."""

    def pause(self) -> None:
        """Called at a pause. Loads and sound have stopped, and a notice covers the screens."""

    def resume(self) -> None:
        """Called when the pause is over. Start any music again here."""

    def stop(self) -> None:
        """Called if the play is stopped, abandoned, out of time or raises, before `finish`."""

    def score_so_far(self) -> int | None:
        """The score that is stored if the cabinet's time limit ends the play now.

        By default it is `self.score`, or else the `score` in `details`. Where the lowest score
        wins it is None, since a play that was not finished would otherwise be a record.
        """
        if self.lowest_score_wins:
            return None
        score = self.score if hasattr(self, "score") else self.details().get("score")
        return score if isinstance(score, int) else None

    @property
    def _is_held_up(self) -> bool:
        """Its player cannot play, and is not to blame. That time is not counted, nor paid for."""
        return False

    def details(self) -> dict[str, object]:
        """What `funfair status` shows, as JSON values. Anybody may read it, so put in no secret.

        Two keys are for the panel: `prompt`, a sentence that says what to do now, and `controls`.
        docs/panel.md describes both.
        """
        return {}
