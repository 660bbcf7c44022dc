"""What a driver raises."""

import errno


class DeviceError(Exception):
    """A device misbehaves. The text names the cause in words that its builder can act on."""


class SettingError(ValueError):
    """One key of a device's table does not fit with the others."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(cause)
        self.key = key


def explain_open_failure(path: str, error: OSError, if_missing: str) -> DeviceError:
    """Say why a device file would not open."""
    if error.errno == errno.ENOENT:  # pyserial raises no FileNotFoundError
        return DeviceError(f"{path} does not exist; {if_missing}")
    if error.errno == errno.EACCES:
        return DeviceError(f"no permission to open {path}; run `funfair doctor` for the fix")
    return DeviceError(f"cannot open {path}: {error.strerror or error}")
