"""The fuzzer's seeds, and every input with which it has found a fault."""

from pathlib import Path

import pytest

from fuzz_targets import TARGETS

FOUND = Path(__file__).parent / "fuzz" / "found"


@pytest.mark.parametrize("name", TARGETS)
def test_no_known_input_finds_a_fault(name):
    target, seeds = TARGETS[name]
    inputs = [*seeds(), *(path.read_bytes() for path in FOUND.glob(f"{name}-*"))]
    assert inputs
    for data in inputs:
        target(data)
