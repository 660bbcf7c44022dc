import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from funfair.daemon.config.conversion import read_table
from funfair.drivers.buses.errors import SettingError
from funfair.drivers.buttons import ButtonSettings
from funfair.drivers.core.operator import ProcedureError
from funfair.drivers.core.pins import Pin

from chips_support import Person, state
from rig import Parts

ON_EXPANDER = {"start": "expander.0", "stop": "expander.1", "red": "expander.9"}
WIRINGS = {
    "pi": {"buttons": {"start": 7, "stop": 8, "red": 1}},
    "interrupt": {"buttons": ON_EXPANDER, "expander": {"interrupt_pin": 0}},
    "polled": {"buttons": ON_EXPANDER, "expander": {}},
}
TAP = [("press", "start"), ("release", "start")]

bounce_ms = st.lists(st.integers(1, 15).map(lambda tenths: tenths / 10), max_size=6)
changes = st.lists(st.tuples(bounce_ms, st.integers(35, 80)), min_size=2, max_size=6)


@pytest.fixture(params=WIRINGS)
def wiring(request):
    return WIRINGS[request.param]


@pytest.fixture
def parts(wiring):
    with Parts(**wiring) as parts:
        yield parts


def wire(parts, wiring, name):
    return parts.world.wire(Pin.parse(wiring["buttons"][name]))


@settings(max_examples=20)
@given(st.fixed_dictionaries(dict.fromkeys(ON_EXPANDER, changes)))
def test_no_press_or_release_is_lost_to_bounce_or_made_by_it(wiring, fingers):
    with Parts(**wiring) as parts:
        for name, script in fingers.items():
            contact, at = wire(parts, wiring, name), 0.0
            for index, (bounces, steady_ms) in enumerate(script):
                held = index % 2 == 0
                levels = [held == (count % 2 == 0) for count in range(len(bounces))] + [held]
                for level, ms in zip(levels, [*bounces, steady_ms], strict=True):
                    parts.world.thread.call_later(at, lambda c=contact, v=level: c.ground(v))
                    at += ms / 1000
        parts.wait(0.6)
        for name, script in fingers.items():
            heard = [kind for kind, button in parts.reports if button == name]
            assert heard == (["press", "release"] * 3)[: len(script)]


@pytest.mark.parametrize("seconds", [0.013, 0.02, 0.022, 0.023])
def test_the_shortest_tap_gets_its_press_and_its_release(parts, wiring, seconds):
    wire(parts, wiring, "start").ground(True)
    parts.wait(seconds)
    wire(parts, wiring, "start").ground(False)
    parts.wait(0.05)
    assert parts.reports == TAP


def test_a_simulated_tap_that_takes_no_time_still_counts(parts):
    parts.set("buttons", start=True)
    parts.set("buttons", start=False)
    parts.wait(0.05)
    assert parts.reports == TAP


def spikes(parts, contact, count, every, width=50e-6):
    level = contact.grounded
    for _ in range(count):
        contact.ground(not level)
        parts.wait(width)
        contact.ground(level)
        parts.wait(every - width)


@pytest.mark.parametrize(("every", "width"), [(0.0303, 50e-6), (0.0303, 0.0015), (0.00033, 50e-6)])
@pytest.mark.parametrize("held", [False, True])
def test_spikes_neither_press_nor_release(parts, wiring, held, every, width):
    parts.set("buttons", stop=held)
    parts.wait(0.05)
    spikes(parts, wire(parts, wiring, "stop"), 100, every, width)
    assert parts.reports == [("press", "stop")] * held


def changed(wiring, **keys):
    return wiring | {"buttons": wiring["buttons"] | keys}


def test_a_motors_noise_does_not_hide_a_normally_closed_stop(wiring):
    with Parts(**changed(wiring, normally_closed=["stop"])) as parts:
        parts.drivers.get("expander", parts.drivers["buttons"]).listen(True)
        wire(parts, wiring, "stop").ground(False)
        spikes(parts, wire(parts, wiring, "stop"), 30, 0.00033)
        assert parts.reports == [("press", "stop")]


@pytest.mark.parametrize("active_high", [[], ["start"]])
@pytest.mark.parametrize("normally_closed", [[], ["start"]])
def test_each_way_of_wiring_a_button(wiring, normally_closed, active_high):
    keys = {"normally_closed": normally_closed, "active_high": active_high}
    with Parts(**changed(wiring, **keys)) as parts:
        contact = wire(parts, wiring, "start")
        assert (contact.lifted if active_high else contact.grounded) == bool(normally_closed)
        parts.wait(3)
        parts.press("start")
        assert parts.reports == TAP


def test_a_held_button_and_a_broken_wire_are_presses_by_the_time_it_is_up(wiring):
    parts = Parts(**changed(wiring, normally_closed=["stop"]))
    wire(parts, wiring, "start").ground(True)
    wire(parts, wiring, "stop").ground(False)
    with parts:
        assert parts.reports == [("press", "start"), ("press", "stop")]


@pytest.mark.parametrize(("name", "ms"), [("pi", 2), ("interrupt", 2), ("polled", 7)])
def test_a_press_in_play_is_reported_within_so_many_milliseconds(name, ms):
    with Parts(**WIRINGS[name]) as parts:
        for driver in parts.drivers.values():
            driver.listen(True)
        parts.wait(0.0101)
        parts.set("buttons", start=True)
        parts.wait(ms / 1000 + 1e-6)
        assert parts.reports == TAP[:1]
        assert parts.drivers["buttons"].view() == {"start": True, "stop": False, "red": False}


@pytest.mark.parametrize("fault", ["absent", "noise"])
def test_a_fault_presses_nothing_and_a_release_during_it_is_not_lost(parts, fault):
    parts.set("buttons", start=True)
    parts.wait(0.05)
    parts.fault("buttons", fault)
    parts.wait(3)
    parts.set("buttons", start=False)
    parts.wait(3)
    parts.fault("buttons", "none")
    parts.wait(1.1)
    assert state(parts, "buttons") == "ok"
    parts.press("start")
    assert parts.reports == TAP * 2


def test_a_stop_button_on_the_pi_outlives_the_expander():
    with Parts(buttons={"start": "expander.0", "stop": 8}, expander={}) as parts:
        parts.fault("expander", "absent")
        parts.until(lambda: state(parts, "buttons") == "down")
        parts.press("stop")
        assert parts.reports == [("press", "stop"), ("release", "stop")]


def test_a_listener_that_raises_does_not_reach_gpiozeros_thread(caplog):
    with Parts(**WIRINGS["pi"]) as parts:
        parts.board.gpio().watch_edges(5, lambda _grounded, _at: 1 / 0)
        parts.world.pi_wires[5].ground(True)
    assert "the listener of GPIO5 failed" in caplog.text


@pytest.mark.parametrize(
    ("pins", "advice"),
    [
        ({}, "no pin"),
        ({"red": 2, "active_high": ("red",)}, "pulls GPIO2 up"),
        ({"red": 7, "normally_closed": ("stop",)}, "'stop' is not a button on a pin"),
        ({"red": "expander.7"}, "only be an output"),
        ({"red": "expander.15"}, "only"),
    ],
)
def test_wirings_that_cannot_work(pins, advice):
    with pytest.raises(SettingError, match=advice):
        list(read_table(pins, ButtonSettings, "buttons").claims())


def test_the_self_test_asks_for_each_button(parts):
    person = Person(parts, lambda text: parts.press(text[6:-1]))
    person.self_test("buttons")
    assert person.lines == ["Press start.", "Press stop.", "Press red."]


def test_the_self_test_names_a_dead_button_and_crossed_wires():
    with Parts(**WIRINGS["pi"]) as parts:
        with pytest.raises(ProcedureError, match=r"start was not pressed; .* GPIO7"):
            Person(parts).self_test("buttons")
        with pytest.raises(ProcedureError, match="start is wired to GPIO8, but the config says"):
            Person(parts, lambda _text: parts.press("stop")).self_test("buttons")


def test_the_self_tests_take_their_names_from_the_wiring():
    buttons = {"start": 7, "extra": {"mole": "expander.0", "beam": 5}, "sensors": ["beam"]}
    with Parts(expander={}, buttons=buttons, leds={"extra": {"mole": "expander.8"}}) as parts:
        person = Person(parts, lambda text: parts.press(text.split()[-1][:-1]))
        person.self_test("buttons")
        assert person.lines == ["Press start.", "Press mole.", "Set off beam."]
        person = Person(parts)
        person.self_test("leds")
        assert person.lines == ["Is the lamp mole lit, and no other?"]
