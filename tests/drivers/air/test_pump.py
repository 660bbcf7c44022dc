"""The pump and the valve, judged by their pins and by the balloon that those fill."""

import math

import pytest

from funfair.drivers.air.calibration import AirTimes
from funfair.drivers.buses.gatekeeper import Priority
from funfair.drivers.core.operator import ProcedureError

from chips_support import Person
from rig import Parts


class Air(Parts):
    def __init__(self, **pump):
        super().__init__(pump={"pin": 19, **pump}, valve={"pin": 25})
        self.pump, self.valve = self.drivers["pump"], self.drivers["valve"]

    def renew_for(self, seconds):
        for _ in range(round(seconds / 0.05)):
            self.pump.renew()
            self.wait(0.05)

    def puff(self):
        self.pump.inflate(0, 1, 255)
        self.wait(1)
        self.reports.clear()

    def edges(self, pin):
        """From now on, the returned list gets the time of each edge."""
        wire, times, began = self.world.pi_wires[pin], [], self.time.now()
        model = wire.on_level
        wire.on_level = lambda level: (model(level), times.append(self.time.now() - began))
        return times

    def said(self, kind):
        return [report[1:] for report in self.reports if report[0] == kind]

    @property
    def balloon(self):
        return self.get("pump")["balloon"]


def ready(**pump):
    """With an empty balloon, and the pump allowed to run."""
    with Air(**pump) as parts:
        parts.pump.allow(lambda: True, parts.world.thread)
        parts.wait(13)
        parts.reports.clear()
        yield parts


@pytest.fixture
def parts():
    yield from ready()


@pytest.fixture
def roomy():
    yield from ready(max_fill_percent=300)


@pytest.mark.parametrize("intensity", [255, 200, 100, 50, 1])
def test_intensity_slows_the_fill_but_moves_the_same_air(parts, intensity):
    edges = parts.edges(19)

    parts.pump.inflate(1, 100, intensity)
    parts.renew_for(12)

    assert edges[-1] == pytest.approx(9 + 2 * (255 - intensity) / 254, abs=0.05)
    assert parts.get("pump") == {"on": False, "on_seconds": 9, "balloon": 100}
    assert parts.said("stroke_ended") == [(1, 100, "done")]
    assert (len(edges) == 2) == (intensity == 255)


@pytest.mark.parametrize(("intensity", "seconds"), [(255, 7.5), (200, 15), (50, 15)])
def test_the_valve_is_held_open_or_pulsed_half_the_time(parts, intensity, seconds):
    parts.set("pump", balloon=120)
    edges = parts.edges(25)

    parts.valve.deflate(1, 100, intensity)
    parts.wait(20)

    assert edges[-1] == pytest.approx(seconds, abs=0.1)
    assert edges[1] == pytest.approx(0.1 * (255 - intensity) / 254 or seconds)
    assert parts.balloon == 20


def test_late_edges_are_made_up_for(parts):
    parts.pump.inflate(1, 30, 50)
    for _ in range(100):
        parts.pump.renew()
        parts.time._now += 0.03  # a gatekeeper that is often kept waiting
        parts.wait(0.01)

    assert parts.get("pump")["on_seconds"] == pytest.approx(2.7, abs=0.03)


def test_the_lease_ends_250_ms_after_the_last_renewal(parts):
    parts.pump.inflate(7, 100, 255)
    parts.renew_for(1)
    parts.pump.renew()
    parts.wait(5)

    assert parts.get("pump")["on_seconds"] == 1.25
    assert parts.said("stroke_ended") == [(7, 13.889, "lease")]


def test_a_stroke_just_after_the_start_waits_for_the_pumps_first_rest():
    with Parts(pump={"pin": 19}, valve={"pin": 25, "empty_seconds": 0.1}) as parts:
        pump = parts.drivers["pump"]
        pump.allow(lambda: True, parts.world.thread)
        pump.inflate(1, 1, 255)
        parts.wait(1)
        assert parts.reports[-1] == ("stroke_ended", 1, 1, "done")


def test_renewing_restarts_nothing(parts):
    parts.pump.inflate(1, 100, 255)
    parts.wait(1)
    parts.renew_for(1)

    assert parts.get("pump")["on_seconds"] == 0.25


@pytest.mark.parametrize("intensity", [255, 1])
def test_it_is_cut_off_at_the_limit_even_when_pulsing(roomy, intensity):
    parts = roomy
    edges = parts.edges(19)

    parts.pump.inflate(1, 500, intensity)
    parts.renew_for(20)

    assert 14.95 < edges[-1] <= 15.000001
    assert parts.said("stroke_ended")[0][2] == "limit"


@pytest.mark.parametrize(("rest", "cause"), [(0.45, "limit"), (0.55, "done")])
def test_only_half_a_second_low_is_a_rest(roomy, rest, cause):
    parts = roomy
    for stroke in (1, 2):
        parts.pump.inflate(stroke, 100, 255)
        parts.renew_for(9 + rest)

    assert [ended[2] for ended in parts.said("stroke_ended")] == ["done", cause]


def test_asking_again_at_once_does_not_get_round_the_limit(roomy):
    parts = roomy
    parts.pump.inflate(1, 500, 255)
    parts.renew_for(15.1)
    parts.pump.allow(lambda: True, parts.world.thread)
    parts.pump.inflate(2, 10, 255)
    parts.renew_for(1)

    assert parts.said("stroke_ended")[1] == (2, 0, "limit")


def test_a_stop_overtakes_other_work_and_reports_the_air_so_far(parts):
    parts.pump.inflate(3, 50, 255)
    parts.renew_for(0.9)
    seen = []

    parts.pump.bus.post(lambda: seen.append(parts.get("pump")["on"]), Priority.NORMAL)
    parts.pump.halt()
    parts.wait()

    assert seen == [False]
    assert parts.said("stroke_ended") == [(3, 10, "stopped")]


def test_a_bus_that_was_stuck_switches_off_as_soon_as_it_moves(parts):
    parts.pump.inflate(1, 50, 255)
    parts.renew_for(0.5)

    parts.pump.mark_hung()
    parts.renew_for(0.1)

    assert not parts.get("pump")["on"]
    assert parts.said("stroke_ended")[0][2] == "fault"


def test_a_failed_pin_ends_the_stroke_and_refuses_the_next(parts):
    parts.pump.inflate(1, 50, 255)
    parts.renew_for(0.9)
    parts.fault("pump", "absent")
    parts.renew_for(0.1)
    parts.pump.inflate(2, 50, 255)
    parts.fault("pump", "none")
    parts.renew_for(2)

    first, second = parts.said("stroke_ended")
    assert first == (1, pytest.approx(parts.balloon, abs=0.6), "fault")
    assert second == (2, 0, "fault")
    assert (parts.pump.health.state, parts.get("pump")["on"]) == ("ok", False)


def test_shutting_down_leaves_both_low_even_in_mid_vent(parts):
    parts.pump.inflate(1, 50, 255)
    parts.valve.vent()
    parts.wait(0.1)

    for driver in (parts.pump, parts.valve):
        driver.close(lambda: None)
    parts.wait()

    assert (parts.get("pump")["on"], parts.get("valve")["open"]) == (False, False)


def test_a_vent_outlasts_a_halt_but_a_stroke_does_not(parts):
    parts.puff()
    edges = parts.edges(25)
    parts.valve.deflate(1, 50, 255)
    parts.wait(1)
    parts.valve.halt()
    parts.wait(1)
    parts.valve.vent()
    parts.wait(1)
    parts.valve.halt()
    parts.wait(60)

    assert edges == pytest.approx([0, 1, 2, 13.25])
    assert [finished for _, finished in parts.said("vent_state")] == [False, True]


def test_one_vent_after_another_opens_the_valve_once(parts):
    parts.puff()
    edges = parts.edges(25)
    for _ in range(20):
        parts.valve.vent()
        parts.wait(1)
    assert edges == pytest.approx([0, 11.25])


def test_a_vent_that_follows_a_stroke_lets_the_coil_cool(parts):
    parts.puff()
    edges = parts.edges(25)
    parts.valve.deflate(1, 100, 255)
    parts.wait(7)
    parts.valve.vent()
    parts.wait(30)
    assert edges == pytest.approx([0, 7, 7, 11.25, 12.25, 19.25], abs=0.06)
    assert parts.said("vent_state")[-1][1]


def test_a_vent_that_a_fault_cut_short_is_made_up_for(parts):
    parts.pump.inflate(1, 50, 255)
    parts.renew_for(5)
    parts.pump.end_play()
    parts.fault("valve", "absent")
    parts.wait(3)
    parts.fault("valve", "none")
    parts.wait(15)
    assert parts.balloon == 0


def test_a_pump_with_no_valve_is_down():
    with Parts(pump={"pin": 19}) as parts:
        assert "no valve" in parts.drivers["pump"].health.cause


def test_the_self_test_catches_a_relay_board_that_runs_the_pump_while_idle(parts):
    with pytest.raises(ProcedureError, match="active-low"):
        Person(parts, lambda line: "standing still" not in line).self_test("pump")
    assert parts.get("pump")["on_seconds"] == 0


def test_the_valve_is_open_for_a_bounded_time_whatever_is_asked(parts):
    parts.valve.deflate(1, math.inf, 255)
    parts.wait(11.3)

    assert not parts.get("valve")["open"]


class Watcher(Person):
    """Calibrates by eye: to them, the balloon is full at `full` percent."""

    def __init__(self, parts, full):
        super().__init__(parts)
        self._full = full

    def ask(self, question):
        balloon = self._parts.balloon
        assert not self._parts.get("pump")["on"]
        if '"full"' in question:
            return "FULL " if balloon >= self._full else "" if balloon < self._full - 12 else "q"
        return "q" if balloon else "empty"


def test_calibration_measures_both_times_and_strokes_then_follow_them(parts):
    parts.set("pump", balloon=70)

    times = Watcher(parts, full=49.9).calibrate("pump")
    parts.pump.adopt(times)
    parts.pump.allow(lambda: True, parts.world.thread)
    parts.wait(20)

    assert times == AirTimes(4.5, 3.75)
    parts.pump.inflate(1, 100, 255)
    parts.renew_for(6)
    parts.valve.deflate(2, 50, 255)
    parts.wait(6)
    assert parts.balloon == 25
    assert parts.said("pump_state")[-1][0] == 4.5


def test_calibration_stops_pumping_before_a_fill_that_is_too_slow_and_vents(parts):
    with pytest.raises(ProcedureError, match="max_on_seconds is 15"):
        Watcher(parts, full=1000).calibrate("pump")

    assert parts.get("pump")["on_seconds"] == 12
    parts.wait(12)
    assert parts.balloon == 0


def test_a_stored_calibration_that_is_too_slow_is_refused(parts):
    parts.pump.adopt(AirTimes(12.25, 7.5))

    with pytest.raises(ValueError, match=r"slowest fill takes 15\.3 s"):
        parts.pump.adopt(AirTimes(12.5, 7.5))


def test_the_pumps_self_test_fills_a_little_holds_it_and_vents(parts):
    seen = []
    parts.puff()
    parts.set("pump", balloon=100)
    parts.valve.vent()

    Person(parts, lambda _line: seen.append(parts.balloon) or True).self_test("pump")
    parts.wait(12)

    assert (seen[2:], parts.balloon) == ([20, 20], 0)


def test_the_valves_self_test_clicks_three_times(parts):
    edges = parts.edges(25)

    with pytest.raises(ProcedureError, match="transistor on GPIO25"):
        Person(parts, lambda _line: False).self_test("valve")

    assert len(edges) == 6
