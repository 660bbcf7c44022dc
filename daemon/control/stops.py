"""Which calls are a stop, and which ones a stop cancels."""

from funfair.daemon.control.varlink import Call
from funfair.games.core.events import NO_CARD

# What a simulated device is set to when a player lets go of it.
HANDS_OFF: dict[str, dict[str, int]] = {
    "accelerometer": {"x": 0, "y": 0, "z": 1},
    "card_reader": {"code": NO_CARD},
    "sticks": {"speed": 0, "turn": 0, "aux": 0},
    "touch": {},
}


def is_a_stop(call: Call) -> bool:
    if call.method == "org.funfair.control.Stop":
        return not call.parameters
    return _presses(call) and str((call.parameters or {}).get("button")).lower() == "stop"


def sets_going(call: Call) -> bool:
    """Whether it could begin a play or a test, or make a move. Letting go cannot."""
    match call.method.removeprefix("org.funfair."), call.parameters:
        case "sim.Set", {"device": "card_reader" | "touch" as device, "value": value}:
            return bool(value != HANDS_OFF[device])
        case "sim.Set", {"device": str(device), "value": dict(value)}:
            return device.lower() == "buttons" and any(value.values()) and not value.get("stop")
        case "control.Select" | "control.Start" | "control.Resume", _:
            return True
        case "workshop.SelfTest" | "workshop.Calibrate", _:
            return True
    return _presses(call) and not is_a_stop(call)


def _presses(call: Call) -> bool:
    if call.method == "org.funfair.control.Hold":
        return (call.parameters or {}).get("action") == "press"
    return call.method == "org.funfair.control.Press"
