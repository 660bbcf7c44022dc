"""The banner that asks for a coin, or says how many credits there are."""

import math

from msgspec import Struct
from PIL import Image

from funfair.games.engine.lobby.covers import Banner, Notice, ResultCard
from funfair.games.engine.lobby.host import Till
from funfair.games.engine.output_set import Cover
from funfair.games.engine.scenes.scene import Covering, Scene
from funfair.games.kit import Translator
from funfair.games.kit.colours import BLACK

NEWS_SECONDS = 2.0
TURN_SECONDS = 2.0
BLINK_SECONDS = 0.25


class Tagged(Struct, frozen=True):
    """The banner, over whatever else covers the screens."""

    under: Cover | None
    banner: Banner

    @property
    def opaque(self) -> bool:
        return bool(self.under and self.under.opaque)

    @property
    def words(self) -> str:
        return self.banner.words

    def drawn_over(self, size: tuple[int, int], frame: Image.Image | None) -> Image.Image:
        beneath = self.under.drawn_over(size, frame) if self.under else frame
        if beneath and isinstance(self.under, ResultCard):  # or the top of its prompt would show
            beneath.paste(BLACK, (0, size[1] * 5 // 6, *size))
        return self.banner.drawn_over(size, beneath)


class PriceTag:
    def __init__(self, till: Till) -> None:
        self._till = till
        self._changed_at = self._refused_at = -math.inf

    def credits_changed(self, now: float) -> None:
        self._changed_at, self._refused_at = now, -math.inf

    def charge(self, now: float) -> bool:
        """Returns whether a play was paid for. If not, the request for a coin blinks."""
        if not (is_paid := self._till.charge()):
            self._changed_at, self._refused_at = -math.inf, now
        return is_paid

    def over(self, covering: Covering, scene: Scene, say: Translator, now: float) -> Covering:
        under, until = covering
        is_shown, changes_at = self._timing(under, scene, now + 1e-6)
        is_news = now + 1e-6 < self._changed_at + NEWS_SECONDS
        if (lacking := self._lacking) and not is_news:
            text = say.plural("insert {count} coin", "insert {count} coins", lacking)
            banner = Banner(text, words=say("coin"))
        else:
            text = say.plural("{count} credit", "{count} credits", self._till.credits)
            banner = Banner(text, words=say("Cr {credits}", credits=self._till.credits))
        return Tagged(under, banner) if is_shown else under, min(until, changes_at)

    def caption(self, scene: Scene, say: Translator) -> str:
        if not _invites_a_play(scene):
            return ""
        if lacking := self._lacking:
            return say.plural("Insert {count} coin first.", "Insert {count} coins first.", lacking)
        till = self._till
        return say(
            "Credits: {credits}. A play costs {price}.", credits=till.credits, price=till.per_play
        )

    @property
    def _lacking(self) -> int:
        return max(0, self._till.per_play - self._till.credits)

    def _timing(self, under: Cover | None, scene: Scene, now: float) -> tuple[bool, float]:
        """Whether the banner is shown, and until when that holds."""
        if scene.screen == "staff":
            return False, math.inf
        if now < self._changed_at + NEWS_SECONDS:
            return True, self._changed_at + NEWS_SECONDS
        if not _invites_a_play(scene):
            return False, math.inf
        if now < self._refused_at + NEWS_SECONDS:
            return _by_turns(self._refused_at, BLINK_SECONDS, now)
        if isinstance(under, Banner | Notice):
            return False, math.inf
        if self._lacking and scene.screen == "title":
            return True, math.inf
        return _by_turns(scene.since, TURN_SECONDS, now)


def _invites_a_play(scene: Scene) -> bool:
    return scene.engine.is_open and scene.invites_a_play


def _by_turns(since: float, seconds: float, now: float) -> tuple[bool, float]:
    turn = (now - since) // seconds
    return turn % 2 == 0, since + (turn + 1) * seconds
