"""`funfair cards`."""

from pathlib import Path

import click

from funfair.daemon.cli.options import FILE, writing


@click.command()
@click.argument("file", type=FILE)
@click.option(
    "--language",
    type=click.Choice(["en", "de", "fr", "es"], case_sensitive=False),
    default="en",
    help="The language of the cards' names and texts.",
)
def cards(file: Path, language: str) -> None:
    """Write the balloon game's deck as a PDF, to print at true size on A4 or Letter."""
    from funfair.daemon.tools.deck.sheets import deck_pdf

    pdf = deck_pdf(language)
    with writing(file):
        file.write_bytes(pdf)
    click.echo(f"Wrote {file}. Print it at 100 % on thick card, cut it, and punch the black dots.")
