"""Makes the owner's `[[attract.pages]]` ready to show. Each picture is decoded here, and once."""

from pathlib import Path

from funfair.daemon.config.errors import Mistakes
from funfair.daemon.config.top_level import TopLevel, language_code
from funfair.games.engine.lobby.own_page import OwnPage, picture_room
from funfair.games.kit import LCD_SIZE, Wiring


def read_pages(top: TopLevel, folder: Path, wiring: Wiring, mistakes: Mistakes) -> list[OwnPage]:
    # The LCD comes second, since it is too slow for an animation.
    screens = [wiring.matrix_size, LCD_SIZE] if "lcd" in wiring.devices else [wiring.matrix_size]
    ready = []
    for number, page in enumerate(top.attract.pages if top.attract else (), 1):
        frames, ends = {}, list[float]()
        if page.picture:
            from funfair.daemon.config.pictures import PictureError, read_picture

            rooms = [picture_room(size, bool(page.text)) for size in screens]
            try:
                fitted, ends = read_picture(folder / page.picture, rooms)
                frames = dict(zip(screens, fitted, strict=True))
            except PictureError as error:
                mistakes.add(f"attract.pages.{number}.picture", f"{page.picture}: {error}")
        language = page.language and language_code(page.language)
        if language and language not in top.language_codes:
            cause = f"{page.language!r:.40} is not among this cabinet's languages"
            mistakes.add(f"attract.pages.{number}.language", cause)
        ready.append(OwnPage(page.text.strip(), frames, ends, page.seconds, language))
    return ready
