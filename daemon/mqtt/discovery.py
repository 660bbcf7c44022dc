"""The message from which Home Assistant makes a cabinet into one device."""

import json
from collections.abc import Iterable, Mapping, Sequence

from funfair.daemon import VERSION
from funfair.daemon.mqtt.messages import LONGEST_PROBLEM, State
from funfair.daemon.mqtt.topics import OFFLINE, ONLINE, Topics

ONLINE_SECONDS = 25  # how long one "online" counts for
LOUDEST = 30

Component = dict[str, object]


def optional_sensors(state: State) -> set[str]:
    """The keys of those that a change of the config can take away."""
    counts = () if state.credits is None else ("credits", "coins")
    language = () if state.languages == ("en",) else ("language",)
    return {*counts, *language, *(f"best_{game}" for game in state.bests)}


def describe(
    topics: Topics,
    state: State,
    titles: Mapping[str, str],
    choices: Sequence[str],
    gone: Iterable[str] = (),
) -> object:
    """`titles` are those of the games that have a best score, and `choices` can be selected.

    Home Assistant keeps an entity that is merely left out, so sensors that are `gone` are named.
    """

    def entity(platform: str, name: str, **more: object) -> Component:
        available = {"availability_topic": topics["availability"]}
        return {"platform": platform, "name": name, **available, **more}

    def reading(platform: str, name: str, value: str, **more: object) -> Component:
        source = {"state_topic": topics["state"], "value_template": f"{{{{ {value} }}}}"}
        return entity(platform, name, **source, **more)

    def control(platform: str, key: str, value: str, **more: object) -> Component:
        return reading(platform, key.title(), value, command_topic=topics[f"set/{key}"], **more)

    cause = f"(value_json.problems | join('; ') or 'none')[:{LONGEST_PROBLEM}]"
    components = {
        # This one is never unavailable, so that an alert can wait for it to turn off. The delay
        # covers a cabinet that died while the broker was down, whose will nobody sends.
        "online": {
            "platform": "binary_sensor",
            "name": "Online",
            "device_class": "connectivity",
            "state_topic": topics["availability"],
            "payload_on": ONLINE.decode(),
            "payload_off": OFFLINE.decode(),
            "off_delay": ONLINE_SECONDS,
        },
        "problem": reading(
            "binary_sensor",
            "Problem",
            "'ON' if value_json.problems else 'OFF'",
            device_class="problem",
            json_attributes_topic=topics["state"],
            json_attributes_template=f"{{{{ {{'cause': {cause}}} | to_json }}}}",
        ),
        "cause": reading("sensor", "Cause", cause, icon="mdi:alert-circle-outline"),
        "phase": reading("sensor", "Phase", "value_json.phase", icon="mdi:play-pause"),
        "plays_today": reading(
            "sensor",
            "Plays today",
            "value_json.plays_today",
            state_class="total_increasing",
            icon="mdi:counter",
        ),
        "game": control("select", "game", "value_json.game", options=choices, icon="mdi:gamepad"),
        "volume": control(
            "number", "volume", "value_json.volume", min=0, max=LOUDEST, icon="mdi:volume-high"
        ),
        "open": control("switch", "open", "'ON' if value_json.open else 'OFF'", icon="mdi:store"),
        "opens_at": reading("sensor", "Opens at", "value_json.opens_at", device_class="timestamp"),
        "stop": entity("button", "Stop", command_topic=topics["set/stop"], icon="mdi:stop"),
    }
    if state.credits is not None:
        components["credits"] = reading(
            "sensor", "Credits", "value_json.credits", icon="mdi:ticket"
        )
        components["coins"] = reading(
            "sensor",
            "Coins taken",
            "value_json.coins",
            state_class="total_increasing",
            icon="mdi:cash-multiple",
        )
    if "language" in optional_sensors(state):
        components["language"] = control(
            "select", "language", "value_json.language", options=state.languages, icon="mdi:web"
        )
    removals = {key: {"platform": "select" if key == "language" else "sensor"} for key in gone}
    for game, title in titles.items():
        best = f"value_json.bests.get({json.dumps(game)})"
        components[f"best_{game}"] = reading("sensor", f"Best {title}", best, icon="mdi:trophy")
    for key, component in components.items():
        component["unique_id"] = f"{topics.device_id}_{key}"
    return {
        "device": {
            "identifiers": [topics.device_id],
            "name": topics.name,
            "manufacturer": "Funfair",
            "model": "Cabinet",
            "sw_version": VERSION,
        },
        "origin": {"name": "Funfair", "sw_version": VERSION},
        "components": components | removals,
    }
