"""Telling the owner: in a plain file on the card, and in the daemon's status."""

from collections.abc import Sequence

from funfair.daemon.card import layout
from funfair.daemon.card.layout import Places
from funfair.daemon.storage.files import replace_file

PREFIX = "the SD card: "


def write_report(places: Places, *sections: tuple[str, Sequence[str]]) -> None:
    """Each section is a sentence and its lines. The card is written only if that is news."""
    text = "\n".join(
        "".join([f"{sentence}\n", *(f"  {line}\n" for line in lines)])
        for sentence, lines in sections
    )
    report, data = places.card / layout.REPORT, text.encode(errors="replace")
    try:
        if not report.is_file() or report.read_bytes() != data:
            replace_file(report, data)
    except OSError as error:
        set_problems(places, "report", [f"{layout.REPORT} cannot be written: {error.strerror}"])


def set_problems(places: Places, subject: str, problems: Sequence[str]) -> None:
    text = "".join(f"{PREFIX}{problem}\n" for problem in problems)
    replace_file(places.problems / f"{subject}.txt", text.encode(errors="replace"))


def lines_of(error: Exception) -> list[str]:
    if isinstance(error, OSError):
        return [": ".join(map(str, filter(None, [error.filename, error.strerror or error])))]
    return list(map(str, error.args))
