"""`funfair sim card`."""

import re
import time

import click

from funfair.daemon.cli.options import with_client
from funfair.daemon.client.blocking import Client
from funfair.games.balloon.deck import DECK, EMPTY_SLOT

READ_SECONDS = 0.5  # the reader wants 0.2 s of a card, and then 0.2 s of an empty slot
NAMES = ", ".join(f"{each.name} ({each.code})" for each in DECK)


@click.command(epilog=f"The cards: {NAMES}.")
@click.argument("words", metavar="CARD", nargs=-1, required=True)
@click.option("--leave", is_flag=True, help="Leave it in the slot, until `funfair sim card out`.")
@with_client
def card(client: Client, words: tuple[str, ...], leave: bool) -> None:
    """Push a card into the reader and pull it out: `card gust`, `card player 2`, `card 7`."""
    code = code_of(" ".join(words))

    def show_reader(holes: int) -> None:
        client.call("sim.Set", device="card_reader", value={"code": holes})
        time.sleep(READ_SECONDS)

    if client.call("sim.Get", device="card_reader")["value"]["code"] != EMPTY_SLOT:
        show_reader(EMPTY_SLOT)
    if code != EMPTY_SLOT:
        try:
            show_reader(code)
        finally:
            if not leave:
                show_reader(EMPTY_SLOT)


def code_of(written: str) -> int:
    """From a card's name, its kind ("devil", "pump up 30") or its holes."""
    if written in map(str, range(EMPTY_SLOT + 1)):
        return int(written)
    wanted = _squeezed(written)
    if wanted in ("out", "empty"):
        return EMPTY_SLOT
    found = [
        each
        for each in DECK
        if wanted in map(_squeezed, (each.name, each.kind, f"{each.kind} {each.amount}"))
    ]
    if len(found) == 1:
        return found[0].code
    choices = ", ".join(each.name for each in found or DECK)
    raise click.UsageError(f"{written[:40]!r} is not one card; give 0 to 31, or one of {choices}")


def _squeezed(name: str) -> str:
    return re.sub(r"[\s_+-]", "", name.lower())
