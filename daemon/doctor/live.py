"""What only the running daemon knows. It owns the buses, so the doctor probes no chip itself."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from funfair.daemon.client.blocking import Client, ClientError
from funfair.daemon.doctor.problem import Problem, as_problem
from funfair.drivers.core.settings import DeviceSettings


def devices(socket: Path | None, configured: Mapping[str, DeviceSettings]) -> Iterator[Problem]:
    try:
        with Client(socket) as client:
            status = client.call("control.Status")
    except ClientError as error:
        yield as_problem("the devices were not checked", str(error), "mend the problems above")
        return
    if differ := configured.keys() ^ {device["name"] for device in status["devices"]}:
        yield Problem(
            f"the daemon runs an earlier config, which differs in {', '.join(sorted(differ))}",
            "funfair reload",
        )
    for device in status["devices"]:
        if device["state"] == "down":
            name = device["name"]
            log = "journalctl -t funfair -t funfair-matrix -n 20"
            yield as_problem(
                f"{name} is down", device["detail"], f"mend those above, or see: {log}"
            )
    for problem in status["problems"]:
        yield as_problem("the daemon reports", problem, "see: journalctl -u funfair")
