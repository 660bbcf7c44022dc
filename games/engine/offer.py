"""A game as one cabinet offers it."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from funfair.games.core.checks import is_misspelt_button, nearest, one_of
from funfair.games.core.events import BUTTONS
from funfair.games.engine.directions import OF_BUTTON, SENSORS
from funfair.games.engine.kinds import BUILT_IN
from funfair.games.kit import ENGLISH, Game, GameSettings, Needs, Translator, Wiring


class Offer(NamedTuple):
    game: type[Game[Any]]
    settings: GameSettings
    needs: Needs
    lacking: tuple[str, ...]
    """The devices and buttons that it needs and the wiring does not have."""
    on_select: bool
    translators: Mapping[str, Translator] = {"en": ENGLISH}
    """By language. Each knows this game's catalogue, and the cabinet's."""
    max_play_seconds: float | None = None
    hints: Mapping[str, str] = {}
    """Words to put after one of `lacking`, if the wiring has nearly that name."""

    @property
    def title(self) -> str:
        # On a bench, it may have no title yet.
        return self.game._owners_title or str(getattr(self.game, "title", ""))

    def title_in(self, language: str) -> str:
        return self.game._owners_title or self.translators[language](self.title)

    @property
    def devices(self) -> tuple[str, ...]:
        """All that it needs or uses."""
        return (*self.needs.devices, *self.needs.uses)

    @property
    def buttons(self) -> tuple[str, ...]:
        """All that it needs or uses, besides those that work the cabinet."""
        return (*self.needs.buttons, *self.needs.uses_buttons)

    def troubles(self, trouble: Callable[[str, Collection[str]], str | None]) -> dict[str, str]:
        """Why each device that it needs is down. Other games' extra buttons do not matter."""
        needed = (*BUTTONS, *self.needs.buttons)
        devices = ("buttons", *self.needs.devices)
        return {device: cause for device in devices if (cause := trouble(device, needed))}


def offer(
    game: type[Game[Any]], settings: GameSettings, wiring: Wiring, on_select: bool = True
) -> Offer:
    needs = needs_of(game, settings, wiring)
    lacking = [device for device in needs.devices if device not in wiring.devices]
    lacking += [
        f"{name} button" for name in ("start", *needs.buttons) if name not in wiring.buttons
    ]
    hints = {each: hint for each in lacking if (hint := _near_miss(each, wiring))}
    return Offer(game, settings, needs, tuple(lacking), on_select, hints=hints)


def _near_miss(lacking: str, wiring: Wiring) -> str:
    name = lacking.removesuffix(" button")
    own_devices = [device for device, _ in wiring.types]
    near = nearest(name, own_devices if name == lacking else wiring.extra_buttons)
    return f" (the config has {near}; did you mean {name}?)" if near else ""


def needs_of(game: type[Game[Any]], settings: GameSettings, wiring: Wiring) -> Needs:
    """What the game asks for, and what follows from that."""
    needs = game.needs(settings, wiring)
    if not isinstance(needs, Needs):
        raise TypeError(f"needs() returns a Needs, not {needs!r:.60}")
    for name in {*needs.devices, *needs.uses, *needs.on_title} - wiring.devices - BUILT_IN.keys():
        # Any name may be a device on another cabinet, so only a near miss can be called a mistake.
        meant = nearest(name, wiring.devices & BUILT_IN.keys())
        if meant and not name.startswith(meant):
            raise ValueError(f"{name!r} is not a device; did you mean {meant}?")
    for name in {*needs.buttons, *needs.uses_buttons} - wiring.buttons - {*BUTTONS}:
        if is_misspelt_button(name):
            one_of(name, BUTTONS, "a button")
    devices, buttons, uses = [*needs.devices], [*needs.buttons], [*needs.uses]
    uses_buttons = [*needs.uses_buttons]
    if "pump" in (*devices, *uses):
        uses.append("valve")
    if needs.directions:
        sensors = [name for name in SENSORS if name in wiring.devices]
        uses += sensors
        uses_buttons += OF_BUTTON
        if not sensors:
            buttons += OF_BUTTON
        elif not wiring.buttons >= OF_BUTTON.keys():
            devices.append(sensors[0])
    return replace(
        needs,
        devices=tuple(dict.fromkeys(devices)),
        buttons=tuple(dict.fromkeys(buttons)),
        uses=tuple(name for name in dict.fromkeys(uses) if name not in devices),
        uses_buttons=tuple(uses_buttons),
    )
