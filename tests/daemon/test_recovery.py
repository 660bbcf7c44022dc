"""Whenever a fault strikes, and however briefly, all is well again 3 s after it ends."""

import random

import pytest

from rig import Rig


@pytest.mark.parametrize("fault", ["absent", "noise"])
def test_no_device_is_found_down_long_after_its_fault(tmp_path, fault):
    chance = random.Random(0)
    with Rig(tmp_path) as rig:
        for _ in range(10):
            rig.wait(chance.uniform(0, 4))
            for kind, seconds in ((fault, chance.uniform(0.05, 4)), ("none", 3)):
                for device in rig.models:
                    rig.fault(device, kind)
                rig.wait(seconds)
            for _ in range(50):
                assert [name for name, each in rig.drivers.items() if each.health.cause] == []
                rig.wait(0.1)
