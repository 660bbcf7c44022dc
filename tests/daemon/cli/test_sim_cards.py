import click
import pytest

from funfair.daemon.cli.sim_cards import code_of

from live import Daemon, until


@pytest.mark.parametrize(
    ("written", "code"),
    [("Gust", 7), ("toss up", 13), ("player 2", 17), ("player2", 17), ("devil", 10),
     ("yin-yang", 27), ("let down 15", 1), ("pump up +30", 6), ("12", 12), ("0", 0), ("out", 31)],
)  # fmt: skip
def test_a_card_goes_by_name_kind_or_holes(written, code):
    assert code_of(written) == code


@pytest.mark.parametrize(
    ("written", "offered"), [("pump up", "one of Puff, Gust$"), ("32", "0 to 31"), ("", "Hiss")]
)
def test_anything_else_is_refused_with_the_choices(written, offered):
    with pytest.raises(click.UsageError, match=offered):
        code_of(written)


def test_the_command_feeds_a_running_game():
    with Daemon("balloon") as daemon:
        daemon.call("Start")

        assert daemon.cli("sim", "card", "player", "3", "--leave").returncode == 0
        until(lambda: daemon.status()["details"]["players"] == 3)
        assert daemon.get("card_reader") == {"code": 19}
        assert daemon.cli("sim", "card", "hiss").returncode == 0
        assert daemon.get("card_reader") == {"code": 31}
