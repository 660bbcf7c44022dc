"""Finds the kernel's chip for the Pi's header, and says how that chip treats a released pin."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from funfair.drivers.buses.errors import DeviceError, explain_open_failure

HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
CONSUMER = "funfair"  # what `gpioinfo` shows beside a line


def import_gpiod() -> Any:
    advice = "run `sudo make install`, or `pip install 'gpiod>=2.1'`"
    try:
        import gpiod
    except ImportError as error:
        raise DeviceError(f"the gpiod library is missing; {advice}") from error
    if not hasattr(gpiod, "request_lines"):
        raise DeviceError(f"the gpiod library is version 1, and Funfair needs 2; {advice}")
    return gpiod


def read_label(path: Path) -> str:
    with import_gpiod().Chip(str(path)) as chip:
        return str(chip.get_info().label)


def find_header_chip(
    dev: Path = Path("/dev"), label_of: Callable[[Path], str] = read_label
) -> Path:
    """By its label, because its number changes with the kernel: a Pi 5 has had 4, 0 and 15."""
    unopened = None
    for path in sorted(dev.glob("gpiochip*")):
        if path.is_symlink():  # Raspberry Pi OS makes gpiochip4 a link, which comes and goes
            continue
        try:
            if label_of(path) in HEADER_LABELS:
                return path
        except OSError as error:
            unopened = unopened or explain_open_failure(str(path), error, "try again")
    raise unopened or DeviceError(
        "this computer has no Raspberry Pi header; use a Pi, or simulate the device"
    )


def persistent_outputs_problem(root: Path = Path("/")) -> str | None:
    """What is wrong, if this kernel lets a pin go on driving after its owner has died."""
    for switch in root.glob("sys/module/pinctrl_*/parameters/persist_gpio_outputs"):
        if switch.read_text().strip() == "Y":
            return (
                "this kernel leaves a pin high after a crash (persist_gpio_outputs), so only "
                "safe-off would stop the pump; run `sudo funfair boot-settings --apply` and reboot"
            )
    return None
