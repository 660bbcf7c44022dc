import socket
import threading

import pytest

from funfair.drivers.buses.gatekeeper import BusyError, Gatekeeper, Priority, RealTime
from funfair.drivers.buses.stream import StreamGatekeeper

from live import PATIENCE_SECONDS, until
from rig import FakeTime


@pytest.fixture
def time():
    time = FakeTime()
    yield time
    time.close()


@pytest.fixture(params=[Gatekeeper, StreamGatekeeper])
def bus(request, time):
    bus = request.param("bus", time)
    bus.start()
    return bus


@pytest.fixture(params=[Gatekeeper, StreamGatekeeper])
def threaded(request):
    bus = request.param("bus", RealTime())
    bus.start()
    yield bus
    bus.close()
    bus.closed.result(PATIENCE_SECONDS)


def note(done, name):
    return lambda: done.append(name)


def test_jobs_go_by_priority_and_then_by_arrival(bus, time):
    done = []
    for name in ("BULK 1", "NORMAL 1", "URGENT 1", "BULK 2", "URGENT 2", "NORMAL 2"):
        bus.post(note(done, name), Priority[name[:-2]])
    time.wait()
    assert done == ["URGENT 1", "URGENT 2", "NORMAL 1", "NORMAL 2", "BULK 1", "BULK 2"]


def test_an_urgent_timer_overtakes_the_bulk_work_that_is_queued(bus, time):
    done = []
    bus.post(lambda: bus.call_later(0, note(done, "pump off"), Priority.URGENT), Priority.BULK)
    bus.post(note(done, "pixels"), Priority.BULK)
    time.wait()
    assert done == ["pump off", "pixels"]


def test_a_full_queue_refuses_more_but_leaves_room_for_other_priorities(bus, time):
    done = []
    taken = [bus.post(note(done, "pixels"), Priority.BULK) for _ in range(300)]
    assert taken == [True] * 256 + [False] * 44
    assert isinstance(bus.submit(list, Priority.BULK).exception(0), BusyError)
    assert bus.post(note(done, "pump off"), Priority.URGENT)
    time.wait()
    assert done == ["pump off"] + ["pixels"] * 256
    assert bus.post(list, Priority.BULK)


@pytest.mark.parametrize("offset", [0.0, 0.003, 0.048])
def test_long_periods_fall_on_the_beats_of_short_ones(bus, time, offset):
    bus.beat_offset = offset
    began = time.now() + offset
    time.wait(0.1)
    for beat, slow_beat in ((0.5, 2), (1, 2), (1.5, 2), (2, 2), (2.5, 4)):
        assert bus.next_beat(0.5) - began == pytest.approx(beat)
        assert bus.next_beat(2) - began == pytest.approx(slow_beat)
        time.wait(bus.next_beat(0.5) - time.now())


def test_a_future_gets_the_result_or_the_error(bus, time):
    good, bad = bus.submit(lambda: 7), bus.submit(lambda: 1 / 0)
    time.wait()
    assert good.result(0) == 7
    assert isinstance(bad.exception(0), ZeroDivisionError)


def test_a_request_that_waited_too_long_or_was_cancelled_is_never_run(time):
    bus, done = Gatekeeper("bus", time), []
    late = bus.submit(note(done, "late"), timeout=1)
    bus.submit(note(done, "patient"), timeout=3)
    bus.submit(note(done, "cancelled")).cancel()
    time.wait(2)
    bus.step()
    assert isinstance(late.exception(0), TimeoutError)
    assert done == ["patient"]


def test_a_job_that_raises_is_logged_and_the_next_one_runs(bus, time, caplog):
    bus.post(lambda: 1 / 0)
    following = bus.submit(lambda: "ran")
    time.wait()
    assert following.result(0) == "ran"
    assert "a job on bus failed" in caplog.text


def test_timers_fire_on_time_unless_cancelled(bus, time):
    start, fired = time.now(), []
    timers = [bus.call_later(s, lambda: fired.append(time.now() - start)) for s in (3, 1, 2, 9)]
    timers[2].cancel()
    time.wait(5)
    assert fired == [1, 3]


def test_a_timer_that_is_due_can_still_be_cancelled(bus, time):
    done = []
    bus.call_later(1, lambda: second.cancel())
    second = bus.call_later(1, note(done, "second"))
    time.wait(2)
    assert done == []


def test_closing_finishes_what_is_queued_and_takes_no_more(bus, time):
    done = []
    bus.post(note(done, "queued"), Priority.BULK)
    bus.call_later(1, note(done, "timer"))
    bus.close()
    assert not bus.post(note(done, "late"))
    assert isinstance(bus.submit(list).exception(0), BusyError)
    assert not bus.closed.done()
    time.wait(2)
    assert bus.closed.done()
    assert done == ["queued"]


def test_one_thread_does_the_jobs_of_many_and_loses_none(threaded):
    def client(results):
        for _ in range(200):
            results.append(threaded.submit(threading.current_thread, timeout=60).result(60).name)

    results = []
    clients = [threading.Thread(target=client, args=[results]) for _ in range(4)]
    for each in clients:
        each.start()
    for each in clients:
        each.join()
    assert results == ["bus"] * 800


def test_a_sleeping_thread_wakes_for_an_earlier_timer(threaded):
    fired = threading.Event()
    threaded.call_later(3600, list)
    threaded.submit(list, timeout=60).result(PATIENCE_SECONDS)
    threaded.call_later(0.01, fired.set)
    assert fired.wait(PATIENCE_SECONDS)


def test_a_job_that_does_not_return_shows_from_outside(threaded):
    threaded.hung_after_seconds = 0.01
    let_go = threading.Event()
    assert not threaded.hung
    threaded.post(let_go.wait)
    until(lambda: threaded.hung)
    let_go.set()
    until(lambda: not threaded.hung)


def test_a_stream_gatekeeper_runs_a_job_for_a_readable_file_until_it_is_unwatched(time):
    bus, heard = StreamGatekeeper("bus", time), []
    bus.start()
    ours, theirs = socket.socketpair()
    with ours, theirs:
        bus.watch(ours, lambda: heard.append(ours.recv(9)))
        theirs.send(b"one")
        time.wait()
        bus.unwatch(ours)
        theirs.send(b"two")
        time.wait()
    assert heard == [b"one"]
