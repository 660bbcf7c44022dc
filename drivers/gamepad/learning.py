"""The self-test of anything on a gamepad. It learns an odd pad, and prints the config for it."""

import json
from collections import deque
from collections.abc import Collection, Mapping, Sequence

from funfair.drivers.core.operator import Operator, ProcedureError
from funfair.drivers.gamepad.abilities import Spellings
from funfair.drivers.gamepad.controls import kind_of
from funfair.drivers.gamepad.hub import InputHub

PATIENCE_SECONDS = 20
LOOK_SECONDS = 0.05


def try_controls(
    operator: Operator,
    hub: InputHub,
    table: str,
    keys: Mapping[str, Sequence[object]],
    extra: Collection[str] = (),
) -> None:
    """`keys` has what the config's table says now. Pins in it are kept as they are.

    Those of them that are in `extra` stand in a table of that name.
    """
    learnt: dict[str, list[str]] = {}
    taken: dict[Spellings, str] = {}
    for key, sources in keys.items():
        written = list(map(str, sources))
        if not hub.plugged_in.has_kind_of(written):
            continue
        control = _next_press(operator, hub, key, f"On the gamepad or keyboard, press {key}.")
        if control in taken:
            again = f"That one is {taken[control]} already. Press another for {key}."
            if (control := _next_press(operator, hub, key, again)) in taken:
                raise ProcedureError(f"{taken[control]} and {key} need a control each")
        taken[control] = key
        if set(written).isdisjoint(control):
            kept = [each for each in written if kind_of(each) != kind_of(control[0])]
            learnt[key] = [*kept, control[0]]
    if learnt:
        for key, sources in keys.items():  # a control that was learnt gives up its other job
            lost = {name for control, owner in taken.items() if owner != key for name in control}
            written = learnt.get(key, list(map(str, sources)))
            if not lost.isdisjoint(written):
                learnt[key] = [each for each in written if each not in lost]
        tables: dict[str, list[str]] = {}
        for key in (key for key in keys if key in learnt):
            heading = f"[devices.{table}.extra]" if key in extra else f"[devices.{table}]"
            name = key if key.isascii() else json.dumps(key, ensure_ascii=False)
            tables.setdefault(heading, [heading]).append(f"{name} = {json.dumps(learnt[key])}")
        operator.say("\n".join(line for lines in tables.values() for line in lines))
        raise ProcedureError(
            "those are not the controls that the config names; to use them, put the lines above "
            "in place of the config's own, and reload"
        )


def _next_press(operator: Operator, hub: InputHub, key: str, request: str) -> Spellings:
    pressed: deque[Spellings] = deque(maxlen=100)
    before, hub.on_press = hub.on_press, pressed.append
    try:
        operator.say(request)
        for _ in range(round(PATIENCE_SECONDS / LOOK_SECONDS)):
            operator.wait(LOOK_SECONDS)
            if pressed and pressed[0] not in hub.held:  # one push may move several controls
                return pressed[0]
    finally:
        hub.on_press = before
    if pressed:
        raise ProcedureError(f"{pressed[0][0]} was never let go; check whether it sticks")
    raise ProcedureError(f"nothing was pressed for {key}; if the pad has a mode button, try that")
