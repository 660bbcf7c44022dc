"""What a monitor makes of a reply to Status."""

from collections.abc import Mapping
from typing import Any


def troubles(status: Mapping[str, Any]) -> list[str]:
    """Each device that is not working, and each other problem. Empty if all is well."""
    devices = [
        f"{device['name']} is {device['state']}"
        + (f": {device['detail']}" if device["detail"] else "")
        for device in status["devices"]
        if device["state"] != "ok"
    ]
    return [*devices, *status["problems"]]
