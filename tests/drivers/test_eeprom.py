import struct
import zlib

import pytest

from funfair.drivers.core.operator import ProcedureError
from funfair.drivers.sim.eeprom import EepromModel

from chips_support import Person, cause, exchange, state
from rig import Parts, Rig

OLD = {"mastermind": 5, "maze": 1200, "simon": 9}
NEW = {"mastermind": 4, "maze": 1350, "simon": 21, "tête-à-tête": -3}


def record(body, serial=1, version=1):
    """As docs/devices/eeprom.md gives it."""
    data = b"FFHS" + struct.pack(">BIH", version, serial, len(body)) + body
    return data + zlib.crc32(data).to_bytes(4)


def cabinet(contents=b""):
    """With the smallest pages that it may meet."""
    parts = Parts(eeprom={})
    parts.models["eeprom"].page = 32
    parts.models["eeprom"].memory[: len(contents)] = contents
    return parts


def store(parts, bests):
    parts.drivers["eeprom"].store(bests)
    parts.wait(0.5)


def after_a_power_cut(parts):
    with cabinet(parts.models["eeprom"].memory) as later:
        ((kind, bests),) = later.reports
    assert kind == "stored_bests"
    return bests


@pytest.fixture
def parts():
    with cabinet() as parts:
        yield parts


def test_a_blank_chip_holds_nothing_and_is_left_blank(parts):
    store(parts, {})
    assert parts.reports == [("stored_bests", {})]
    assert parts.get("eeprom") == {"writes": 0}


def test_records_take_the_two_slots_by_turns(parts):
    for best in (7, 8, 9):
        store(parts, {"simon": best})
    memory = parts.models["eeprom"].memory
    assert memory.startswith(record(b'{"simon":9}', serial=3))
    assert memory[1024:].startswith(record(b'{"simon":8}', serial=2))
    assert after_a_power_cut(parts) == {"simon": 9}


def test_nothing_is_written_when_nothing_has_changed():
    with cabinet(record(b'{"maze":3,"simon":7}')) as parts:
        store(parts, {"simon": 7, "maze": 3})
        assert parts.get("eeprom") == {"writes": 0}


@pytest.mark.parametrize("earlier_records", [1, 2])
def test_a_cut_at_any_moment_leaves_the_old_record_or_the_new(earlier_records):
    found = []
    for milliseconds in range(25):
        with cabinet() as parts:
            for bests in [{"maze": 1}, OLD][-earlier_records:]:
                store(parts, bests)
            parts.drivers["eeprom"].store(NEW)
            parts.wait(milliseconds / 1000)
            parts.fault("eeprom", "absent")
            found.append(after_a_power_cut(parts))
    cut_short = found.count(OLD)
    assert 10 < cut_short < 25
    assert found == [OLD] * cut_short + [NEW] * (25 - cut_short)


def test_no_damaged_byte_passes_for_a_result():
    old, new = record(b'{"simon":7}'), record(b'{"simon":8}', serial=2)
    for at in range(len(new)):
        damaged = new[:at] + bytes([new[at] ^ 0x01]) + new[at + 1 :]
        with cabinet(old.ljust(1024) + damaged) as parts:
            assert parts.reports == [("stored_bests", {"simon": 7})]


def test_a_change_in_mid_write_is_written_next(parts):
    parts.drivers["eeprom"].store(OLD)
    parts.wait(0.002)
    store(parts, NEW)
    assert after_a_power_cut(parts) == NEW


def test_shutting_down_finishes_the_write(parts):
    parts.drivers["eeprom"].store(NEW)
    parts.wait(0.002)
    parts.drivers["eeprom"].close(lambda: None)
    parts.wait(0.1)
    assert after_a_power_cut(parts) == NEW


def test_a_slow_part_is_waited_for(parts):
    parts.models["eeprom"].write_seconds = 0.02
    store(parts, NEW)
    assert parts.drivers["eeprom"].bus.errors == 0
    assert after_a_power_cut(parts) == NEW


def test_what_came_while_it_was_away_is_written_when_it_returns(parts):
    parts.fault("eeprom", "absent")
    store(parts, NEW)
    assert "no answer at 0x50" in cause(parts, "eeprom")
    parts.fault("eeprom", "none")
    parts.wait(2)
    assert parts.reports[1:] == [("stored_bests", NEW)]
    assert after_a_power_cut(parts) == NEW


def test_noise_is_not_taken_for_a_blank_chip():
    parts = cabinet(record(b'{"simon":7}'))
    parts.fault("eeprom", "noise")
    with parts:
        parts.wait(5)
        parts.fault("eeprom", "none")
        parts.wait(2)
        assert parts.reports == [("stored_bests", {"simon": 7})]


def test_a_write_protected_chip_stays_down(parts):
    parts.models["eeprom"].write_protected = True
    store(parts, NEW)
    parts.wait(5)
    assert "WP pin" in cause(parts, "eeprom")
    assert len(parts.reports) == 1


def test_a_record_of_a_later_version_is_left_alone():
    with cabinet(record(b"?", version=2)) as parts:
        store(parts, NEW)
        assert "version 2" in cause(parts, "eeprom")
        assert parts.get("eeprom") == {"writes": 0}


def test_results_that_do_not_fit_are_refused_and_harm_nothing(parts):
    store(parts, fitting := {"x" * 1003: 1})
    store(parts, {"x" * 1004: 1})
    assert "over 1009 bytes" in cause(parts, "eeprom")
    assert after_a_power_cut(parts) == fitting
    store(parts, OLD)
    parts.until(lambda: state(parts, "eeprom") == "ok")
    assert after_a_power_cut(parts) == OLD


def test_the_model_is_deaf_while_it_writes_and_wraps_within_a_page():
    with Parts(eeprom={}) as parts:
        model = parts.models["eeprom"]
        exchange(model, "00 10 DE AD")
        with pytest.raises(OSError, match="Remote I/O"):
            exchange(model, "00 10", 2)
        parts.wait(0.006)
        assert exchange(model, "00 10", 2) == "DE AD"
        exchange(model, "00 3F 11 22")
        parts.wait(0.006)
        assert (exchange(model, "00 3F", 2), exchange(model, "00 00", 1)) == ("11 FF", "22")


def test_the_self_test_proves_a_write_and_keeps_the_results():
    with cabinet(record(b'{"simon":7}')) as parts:
        (person := Person(parts)).self_test("eeprom")
        assert person.lines[-1] == "It holds the best results of simon."
        assert after_a_power_cut(parts) == {"simon": 7}
        parts.models["eeprom"].write_protected = True
        with pytest.raises(ProcedureError, match="WP pin"):
            person.self_test("eeprom")


def test_a_cabinet_with_a_new_sd_card_gets_its_bests_back(tmp_path, monkeypatch):
    contents, build = record(b'{"maze":77}'), EepromModel.__init__

    def build_with_contents(model, *arguments):
        build(model, *arguments)
        model.memory[: len(contents)] = contents

    monkeypatch.setattr(EepromModel, "__init__", build_with_contents)
    with Rig(tmp_path, "maze", "devices.eeprom.address=0x50") as rig:
        assert rig.cabinet.scores.bests == {"maze": 77}
