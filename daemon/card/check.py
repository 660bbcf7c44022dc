"""Checks the owner's files. That runs their games, so on a Pi it is run in the daemon's sandbox."""

import json
import sys
from pathlib import Path
from typing import NamedTuple

from funfair.daemon.card.owners_files import SOUNDS
from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.loader import Source, load_config
from funfair.drivers.sound import own_tunes


class Findings(NamedTuple):
    mistakes: list[str]
    """With these the daemon would not start."""
    faults: list[str]
    """The games, tunes and translations that it would go without."""
    has_led_matrix: bool = False


def examine(config: Path) -> Findings:
    def relative(lines: tuple[str, ...]) -> list[str]:
        folder = str(config.with_name("_")).removesuffix("_")  # with this system's own slash
        return [line.replace(folder, "") for line in lines]

    try:
        checked = load_config(Source(config, for_the_service=True))
    except ConfigError as error:
        return Findings(relative(error.args), [])
    faults = (*checked.warnings, *own_tunes.faults(config.with_name(SOUNDS)))
    is_led = any(name == "matrix" and claim.gpio is not None for name, claim in checked.claims)
    return Findings([], relative(faults), is_led)


if __name__ == "__main__":
    findings = examine(Path(sys.argv[1]))
    print(f"\n{json.dumps(findings._asdict())}")  # on a line of its own, whatever a game printed
