"""What cloud-init's hook, `funfair-card.service` and `funfair-backup.service` run, as root."""

import os
import sys

from funfair.daemon.card import first_boot
from funfair.daemon.card.layout import Places
from funfair.daemon.card.system import System


def main(job: str) -> None:
    os.umask(0o022)
    system = System(Places())
    if job == "first-boot":
        with system.alone():
            installed = first_boot.install(system)
        if installed:
            python = str(system.places.current / "bin/python")
            os.execv(python, [python, "-I", "-m", "funfair.daemon.card", "settle"])
        return

    # These need the libraries that the install brings.
    from funfair.daemon.card.changes import Changes
    from funfair.daemon.card.keeping import keep_backup

    if job == "self-test":
        return
    with system.alone():
        if job == "backup":
            keep_backup(system)
        else:
            {"settle": Changes.settle, "take": Changes.take}[job](Changes(system))


main(sys.argv[1])
