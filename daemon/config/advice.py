"""What is valid in a config, but may not be what its owner wants: for `check` and the doctor."""

import contextlib
import re
from collections.abc import Iterator

from funfair.daemon.config import wiring
from funfair.daemon.config.loader import Config
from funfair.daemon.paths import PICTURES
from funfair.games.kit import SMALL


def advice(config: Config) -> Iterator[str]:
    yield from wiring.advice(config.devices, config.claims, dict(config.setup.wiring.types))
    yield from _near_misses(config)
    yield from _open_staff_menu(config)
    if config.top.credits:
        from funfair.daemon.config import coins

        yield from coins.advice(config.top.credits.button, config.devices["buttons"])
    yield from _undrawable_text(config)
    yield from _owners_translations(config)
    yield from _pictures_elsewhere(config)


def _near_misses(config: Config) -> Iterator[str]:
    for name, offer in config.setup.games.items():
        for lacking, hint in offer.hints.items():
            yield f"{name} cannot be played without its {lacking}{hint}"


def _open_staff_menu(config: Config) -> Iterator[str]:
    setup = config.setup
    buttons, seconds = setup.staff_hold
    # A code is no secret if there is only one button to enter it with.
    can_have_code = len(set(setup.wiring.pushed) - {"stop"}) > 1
    if buttons and not (setup.staff_code and can_have_code):
        cure = "set staff.code" if can_have_code else "wire a select button and set staff.code"
        harms = "add credits, " * bool(config.top.credits) + "clear today's boards or power off"
        yield (
            f"staff: any visitor who holds {' and '.join(buttons)} for {seconds:g} s opens the "
            f"staff menu, and can {harms}; where the public plays, "
            f"{cure}, or leave [staff] out"
        )


def _pictures_elsewhere(config: Config) -> Iterator[str]:
    for page in config.top.attract.pages if config.top.attract else ():
        if page.picture and ("/" in page.picture or not page.picture.lower().endswith(PICTURES)):
            yield (
                f"attract.pages: backups leave out {page.picture}; put it beside the config, "
                f"with a name that ends in one of {', '.join(PICTURES)}"
            )


def _owners_translations(config: Config) -> Iterator[str]:
    games = "|".join(map(re.escape, config.setup.games))
    usual = re.compile(rf"(?:(?:{games})\.)?([a-z]{{2,3}}(?:_[A-Z0-9]+)?)\.po")
    for path in sorted(config.languages_folder.glob("[!.]*")):
        if match := usual.fullmatch(path.name):
            from funfair.games.engine.catalogues import undrawable

            with contextlib.suppress(OSError, ValueError):  # loading the config warns of that
                yield from (f"{path}: {each}" for each in undrawable(path, match[1]))
        elif path.suffix != ".mo":  # Poedit leaves those
            yield f"{path}: is not used; a translation has a name such as de.po or maze.de.po"


def _undrawable_text(config: Config) -> Iterator[str]:
    texts = {"name": config.top.name}
    texts |= {f"the title of {name}": offer.title for name, offer in config.setup.games.items()}
    for number, page in enumerate(config.setup.pages, 1):
        texts[f"attract.pages.{number}.text"] = " ".join(page.text.split())
    for where, text in texts.items():
        if missing := SMALL.missing(text):  # the large font has the same characters
            yield (
                f"{where}: the screens cannot draw {' '.join(missing)}; "
                "docs/languages.md#letters lists what they can"
            )
