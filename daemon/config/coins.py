"""What `[credits]` means for the button that it names."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from funfair.daemon.config.errors import ConfigError
from funfair.games.core.checks import nearest
from funfair.games.kit import Wiring

PULSE_SECONDS = 0.02  # the shortest pulse, and gap, that an acceptor gives


def mark_as_a_sensor(button: str, buttons_table: dict[str, Any]) -> None:
    """So that the owner need not say twice that no finger works it."""
    extra, sensors = buttons_table.get("extra"), buttons_table.get("sensors", [])
    if isinstance(extra, dict) and isinstance(sensors, list) and button in map(str.lower, extra):
        buttons_table["sensors"] = [*(name for name in sensors if name != button), button]


def without_the_coin_button(wiring: Wiring, button: str) -> Wiring:
    """The games and the staff menu never hear it. It stays a sensor, so that the panel has it."""
    if button not in wiring.buttons:
        near = nearest(button, wiring.buttons)
        cure = f"did you mean {near}?" if near else "give it a pin in [devices.buttons.extra]"
        raise ConfigError.at("credits.button", f"there is no button {button!r:.40}; {cure}")
    extra = tuple(name for name in wiring.extra_buttons if name != button)
    return replace(wiring, buttons=wiring.buttons - {button}, extra_buttons=extra)


def advice(button: str, buttons: Any) -> Iterator[str]:
    if button in buttons.pins and sum(buttons.timing_of(button)) > PULSE_SECONDS:
        yield (
            f"credits.button: {button} would miss pulses of 20 ms; unless the acceptor's are "
            f"longer, keep the sum of filter_ms and settle_ms in [devices.buttons.timing.{button}] "
            "to 20 or less"
        )
