"""`funfair scores`."""

import itertools
import json
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from typing import Any

import click

from funfair.daemon.cli.options import with_client
from funfair.daemon.cli.printing import print_table
from funfair.daemon.cli.status import json_option
from funfair.daemon.client import export
from funfair.daemon.client.blocking import Client
from funfair.daemon.escaping import printable
from funfair.daemon.storage.scores.plays import Period, count_plays

DATE = click.DateTime(["%Y-%m-%d"])
EARLIEST, LATEST = date(1000, 1, 1), date(3000, 1, 1)
HISTORY_PLAYS = 20
# An option that is ignored in silence could clear more than was meant.
_NOT_WITH = {
    "blank": ("game", "today", "history", "daily", "since", "until", "limit", "clear", "csv"),
    "clear": ("daily", "since", "until", "csv"),
    "today": ("since", "until"),
    "daily": ("limit",),
    "csv": ("json",),
}


@click.command()
@click.argument("game", required=False)
@click.option("--today", is_flag=True, help="Use today's boards, and not the all-time ones.")
@click.option("--history", is_flag=True, help="Show the latest plays; with --csv, every play.")
@click.option("--daily", is_flag=True, help="Show the totals of each day and game.")
@click.option("--since", type=DATE, metavar="YYYY-MM-DD", help="The first day of the history.")
@click.option("--until", type=DATE, metavar="YYYY-MM-DD", help="The last day of the history.")
@click.option("--limit", type=click.IntRange(1, 1000), help="How many to show.")
@click.option("--clear", is_flag=True, help="Empty the boards. The history stays.")
@click.option("--blank", metavar="NAME", help="Take this name off every play.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, for a spreadsheet.")
@json_option
@with_client
def scores(client: Client, **options: Any) -> None:
    """Show the best scores of one game, or of all."""
    _check({name.removeprefix("as_") for name, value in options.items() if value}, options)
    game, today = options["game"], options["today"]
    form = "csv" if options["as_csv"] else "json" if options["as_json"] else "table"
    since, until = (datetime.now(),) * 2 if today else (options["since"], options["until"])
    plays = _every_play(client, game, since, until)
    if options["blank"] is not None:
        _blank(client, options["blank"], form)
    elif options["clear"]:
        client.call("control.ClearScores", game=game, today=today)
    elif options["daily"]:
        _show_days(export.daily_totals(plays), form)
    elif not options["history"]:
        reply = client.call("control.Scores", game=game, limit=options["limit"], today=today)
        _show_plays("scores", reply["scores"], form)
    elif form == "csv" and not options["limit"]:
        _write_csv(export.PLAY_COLUMNS, export.play_rows(plays))
    elif since or until:
        latest = deque(plays, maxlen=options["limit"] or HISTORY_PLAYS)
        _show_plays("plays", list(reversed(latest)), form)
    else:
        reply = client.call("control.History", game=game, limit=options["limit"])
        _show_plays("plays", reply["plays"], form)


def _check(given: set[str], options: dict[str, Any]) -> None:
    for option, others in _NOT_WITH.items():
        for other in others:
            if {option, other} <= given:
                named = "a game" if other == "game" else f"--{other}"
                raise click.UsageError(f"--{option} does not go with {named}")
    if given & {"since", "until"} and not given & {"history", "daily"}:
        raise click.UsageError("--since and --until go with --history or --daily")
    if {"since", "until"} <= given and options["since"] > options["until"]:
        raise click.UsageError("--since is after --until")


def _every_play(
    client: Client, game: str | None, since: datetime | None, until: datetime | None
) -> Iterator[dict[str, Any]]:
    """The oldest first. Both days are included."""
    which = {
        "game": game,
        "since": since and _local_day(since).since,
        "until": until and _local_day(until).until,
    }
    after = None
    while page := client.call("control.Plays", **which, after=after)["plays"]:
        yield from page
        after = page[-1]["play_id"]


def _local_day(moment: datetime) -> Period:
    return Period.local_day(min(max(moment.date(), EARLIEST), LATEST))


def _blank(client: Client, name: str, form: str) -> None:
    reply = client.call("control.BlankName", player=name)
    if not (count := reply["plays"]):
        raise click.ClickException(f"no play has the name {printable(name)}")
    said = f"Took the name off {count_plays(count)}."
    click.echo(json.dumps(reply) if form == "json" else said)


def _show_plays(kind: str, plays: list[dict[str, Any]], form: str) -> None:
    if form == "csv":
        _write_csv(export.PLAY_COLUMNS, export.play_rows(plays))
    elif form == "json":
        click.echo(json.dumps({kind: plays}))
    elif plays:
        rows = (
            (
                p["game"],
                p["score"],
                p["outcome"],
                export.local_time(p["ended_at"])[:16],
                p["player"],
            )
            for p in plays
        )
        print_table(("Game", "Score", "Outcome", "When", "Player"), rows)
    else:
        click.echo(f"No {kind} yet.")


def _show_days(days: Sequence[tuple[str, str, int, float, int]], form: str) -> None:
    columns = export.DAY_COLUMNS
    if form == "csv":
        _write_csv(columns, ((day, export.as_text(game), *rest) for day, game, *rest in days))
    elif form == "json":
        click.echo(json.dumps({"days": [dict(zip(columns, day, strict=True)) for day in days]}))
    elif days:
        print_table([column.capitalize() for column in columns], days)
    else:
        click.echo("No plays yet.")


def _write_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    rows = iter(rows)
    first = list(itertools.islice(rows, 1))  # so that a refused call prints no headings
    try:
        export.write_csv(columns, itertools.chain(first, rows))
    except BrokenPipeError:
        raise  # as after `| head`; click ends quietly
    except OSError as error:
        raise click.ClickException(f"cannot write the CSV: {error.strerror}") from error
